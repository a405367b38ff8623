/* `footing inspect`: reports what a level holds, and draws its plan. */
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <string.h>

#include "base/file.h"
#include "cli/level_flags.h"
#include "cli/plan/floor_plan.h"
#include "cli/progress_bar.h"
#include "cli/report/level_report.h"
#include "cli/usage.h"
#include "scene/printable.h"
#include "scene/source_text.h"

static const char HELP[] =
    "Usage: footing inspect FILE [options]\n\n"
    "Say what was read from a level, a manifest or a baked file, what was built,\n"
    "and where its defects are.\n\n"
    "  --json               print one JSON object\n"
    "  --all                list every defect, prop and model, not the first few\n"
    "  --svg OUT            also draw a floor plan\n"
    "  --below HEIGHT       cut the plan at this height, to see under roofs\n" LEVEL_FLAGS_HELP;

static const struct option FLAGS[] = {{"json", no_argument, NULL, 'j'},
                                      {"all", no_argument, NULL, 'a'},
                                      {"svg", required_argument, NULL, 's'},
                                      {"below", required_argument, NULL, 'b'},
                                      {"help", no_argument, NULL, 'h'},
                                      LEVEL_FLAGS,
                                      {0}};

typedef struct {
    const char *path, *svg;
    bool json, all;
    double below;
    LevelOptions options;
    Level *level;
    World *world; /* a new one on it, which shows what it has no room for */
} Inspection;

static void write_plan(FILE *stream, const void *context)
{
    const Inspection *job = context;
    char title[NAME_MAX + 1];
    printable_copy(title, sizeof title, basename(job->path));
    floor_plan_write(stream, job->level, title, job->below);
}

static bool report(const Inspection *job, Error *error)
{
    if (job->svg && !file_replace(job->svg, write_plan, job, error))
        return false;
    if (!job->json)
        level_report_text(job->world, job->all);
    else if (!level_report_json(job->world, error))
        return false;
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           FAIL(error, ERROR_SYSTEM, "standard output: %s", strerror(errno));
}

/* Its first element is <svg>, after any declarations and comments. */
static bool is_svg(const void *start, size_t size)
{
    const char *text = (const char *)start + byte_order_mark_size(start, size);
    for (text += strspn(text, " \t\r\n"); text[0] == '<' && (text[1] == '?' || text[1] == '!');)
        text = strchrnul(text + 1, '<');
    return strncmp(text, "<svg", strlen("<svg")) == 0;
}

static bool inspect(Inspection *job, Error *error)
{
    if (job->svg && !file_check_output(job->path, job->svg, "an SVG image", is_svg, error))
        return false;
    job->level = level_load_showing_progress(job->path, &job->options, error);
    if (!job->level)
        return false;
    job->world = world_create(job->level);
    bool ok = job->world ? report(job, error) : FAIL_MEMORY(error);
    world_free(job->world);
    level_release(job->level);
    return ok;
}

static bool take_flag(Inspection *job, int flag, Error *error)
{
    switch (flag) {
    case 'j':
        job->json = true;
        return true;
    case 'a':
        job->all = true;
        return true;
    case 's':
        job->svg = optarg;
        return true;
    case 'b':
        return parse_number(optarg, -DBL_MAX, DBL_MAX, &job->below) ||
               FAIL(error, ERROR_INVALID, "--below takes a height in metres, not \"%s\"", optarg);
    default:
        return level_flag_take(&job->options, flag, optarg, error);
    }
}

int inspect_main(int argc, char **argv)
{
    Inspection job = {.options.with_interior = true, .below = INFINITY};
    Error error;
    for (int flag; (flag = getopt_long(argc, argv, "h", FLAGS, NULL)) != -1;) {
        if (flag == 'h')
            return show_help(HELP);
        if (flag == '?')
            return complain_of_usage(argv[0], NULL);
        if (!take_flag(&job, flag, &error))
            return complain_of_usage(argv[0], error.message);
    }
    if (optind != argc - 1)
        return complain_of_usage(argv[0], "give one level, manifest or baked file");
    if (isfinite(job.below) && !job.svg)
        return complain_of_usage(argv[0], "--below needs --svg");
    job.path = argv[optind];
    return inspect(&job, &error) ? STATUS_DONE : complain_of_failure(&error);
}
