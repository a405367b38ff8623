#include "tests/adversary/drivers/script.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "world/world.h"

/* A shrinking plays no more rows than this. */
#define MOST_SHRINKING 60000

static double rounded(double value)
{
    return round(value * 1e5) / 1e5;
}

Attempt attempt_rounded(Attempt attempt)
{
    Vec3 move = attempt.move;
    Quat turn = attempt.rotation;
    return (Attempt){attempt.driver,
                     round(attempt.after_ms),
                     attempt.dt_ms,
                     {rounded(move.x), rounded(move.y), rounded(move.z)},
                     {rounded(turn.x), rounded(turn.y), rounded(turn.z), rounded(turn.w)}};
}

void driver_script_write(const DriverScript *script, const Track *track, const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file)
        err(2, "%s", path);
    fprintf(file, "%s\n", track->name);
    for (const Attempt *at = script->attempts; at < script->attempts + script->count; at++)
        fprintf(file, "%d %g %g  %.10g %.10g %.10g  %g %g %g %g\n", at->driver, at->after_ms,
                at->dt_ms, at->move.x, at->move.y, at->move.z, at->rotation.x, at->rotation.y,
                at->rotation.z, at->rotation.w);
    if (fclose(file) != 0)
        err(2, "%s", path);
}

static bool read_attempt(char *line, const Track *track, Attempt *attempt)
{
    double n[10];
    for (size_t i = 0; i < COUNT_OF(n); i++) {
        const char *start = line;
        n[i] = strtod(start, &line);
        if (line == start || !isfinite(n[i]))
            return false;
    }
    *attempt = (Attempt){n[0] == 1, n[1], n[2], {n[3], n[4], n[5]}, {n[6], n[7], n[8], n[9]}};
    return n[0] == attempt->driver && attempt->driver < track_drivers(track) && n[1] >= 0;
}

const Track *driver_script_read(DriverScript *script, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        err(2, "%s", path);
    const Track *track = NULL;
    char line[256];
    script->count = 0;
    for (int number = 1; fgets(line, sizeof line, file); number++) {
        line[strcspn(line, "#\r\n")] = '\0';
        if (!*line)
            continue;
        if (!track && !(track = track_named(line)))
            errx(2, "%s:%d: no scene is named \"%s\"", path, number, line);
        if (strcmp(line, track->name) != 0 &&
            (script->count == MAX_ATTEMPTS ||
             !read_attempt(line, track, &script->attempts[script->count++])))
            errx(2, "%s:%d: a row is ten numbers, and a script has at most %d", path, number,
                 MAX_ATTEMPTS);
    }
    fclose(file);
    if (!track)
        errx(2, "%s: it names no scene", path);
    return track;
}

typedef struct {
    DriverGame game;
    DriverBound bound;
    double excess;
    /* Just before the rows that are being left out. */
    Race race;
    ArenaCopy world;
} Shrinking;

/* Plays the rows from `first` on. Gives the end of those that it takes to break the bound, or 0. */
static size_t breach_from(Shrinking *shrinking, const DriverScript *script, size_t first)
{
    DriverGame *game = &shrinking->game;
    for (size_t i = first; i < script->count; i++) {
        const Attempt *attempt = &script->attempts[i];
        driver_game_play(game, attempt);
        if (game->race.watches[attempt->driver].excess[shrinking->bound] >= shrinking->excess)
            return i + 1;
    }
    return 0;
}

static void leave_out_runs(Shrinking *shrinking, DriverScript *script, size_t length)
{
    DriverGame *game = &shrinking->game;
    for (size_t at = 0; at + length < script->count && game->rows < MOST_SHRINKING;) {
        shrinking->race = game->race;
        arena_save(&shrinking->world);
        size_t end = breach_from(shrinking, script, at + length);
        game->race = shrinking->race;
        arena_restore(&shrinking->world);
        if (end > 0) {
            memmove(&script->attempts[at], &script->attempts[at + length],
                    (end - at - length) * sizeof(Attempt));
            script->count = end - length;
            continue;
        }
        for (size_t last = at + length; at < last; at++)
            driver_game_play(game, &script->attempts[at]);
    }
}

void driver_script_shrink(DriverScript *script, const Track *track, Level *level, bool observes,
                          DriverBound bound, double excess)
{
    Shrinking shrinking = {.bound = bound, .excess = excess};
    size_t rows = 0;
    for (size_t length = script->count / 2; length > 0 && rows < MOST_SHRINKING; length /= 2) {
        driver_game_open(&shrinking.game, track, level, observes);
        shrinking.game.rows = rows;
        leave_out_runs(&shrinking, script, length);
        rows = shrinking.game.rows;
        world_free(shrinking.game.world);
    }
    free(shrinking.world.bytes);
}
