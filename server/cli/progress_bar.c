#include "cli/progress_bar.h"

#include <stdio.h>
#include <unistd.h>
#include <uv.h>

/* Work quicker than this shows nothing, and slower work is redrawn this often. */
#define REDRAW_NS 100000000U
#define BAR_WIDTH 24
#define CLEAR_LINE "\r\033[K"

typedef struct {
    uint64_t started, drawn;
} Display;

static void draw(void *context, const char *stage, double done)
{
    Display *display = context;
    uint64_t now = uv_hrtime();
    if (now - display->drawn < REDRAW_NS)
        return;
    display->drawn = now;
    fprintf(stderr, CLEAR_LINE "%5.1f s  %-18s", (double)(now - display->started) / 1e9, stage);
    if (done >= 0)
        fprintf(stderr, " [%-*.*s] %3.0f%%", BAR_WIDTH, (int)(done * BAR_WIDTH),
                "########################", done * 100);
}

Level *level_load_showing_progress(const char *path, const LevelOptions *options, Error *error)
{
    uint64_t now = uv_hrtime();
    Display display = {now, now};
    LevelOptions shown = *options;
    if (isatty(STDERR_FILENO))
        shown.progress = (Progress){draw, &display};
    Level *level = level_load(path, &shown, error);
    if (display.drawn != display.started)
        fputs(CLEAR_LINE, stderr);
    return level;
}
