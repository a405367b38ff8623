#include "tune/traced_play.h"

#include <stdlib.h>
#include <string.h>

#include "scene/printable.h"
#include "tune/playback.h"

typedef struct {
    Trace trace;
    Level *level;
} TracedPlay;

static bool starts_player(const Trace *trace, size_t run)
{
    const Run *runs = trace->runs.items;
    return run == 0 || strcmp(runs[run].samples->body, runs[run - 1].samples->body) != 0;
}

static bool judge_run(Playtest *playtest, const Trial *trial, size_t number, const Run *run,
                      Error *error)
{
    const TracedPlay *play = playtest->source;
    Player *player = &playtest->players.items[number];
    Playback playback = {.level = play->level,
                         .settings = trial_settings(trial, player, playtest->given)};
    bool ok = playback_run(&playback, run, error);
    player->claims += playback.claims;
    for (size_t i = 0; ok && i < playback.faults.count; i++) {
        const Fault *fault = &playback.faults.items[i];
        ok = ARRAY_PUSH(&playtest->mistakes,
                        (Mistake){number, fault->sample->tick, fault->sample->feet, fault->rule,
                                  fault->excess}) ||
             FAIL_MEMORY(error);
    }
    free(playback.faults.items);
    return ok;
}

static bool judge(Playtest *playtest, const Trial *trial, Error *error)
{
    const Trace *trace = &((const TracedPlay *)playtest->source)->trace;
    for (size_t i = 0, players = 0; i < trace->runs.count; i++) {
        players += starts_player(trace, i);
        if (!playtest->players.items[players - 1].excused &&
            !judge_run(playtest, trial, players - 1, &trace->runs.items[i], error))
            return false;
    }
    return true;
}

static void close_play(void *source)
{
    TracedPlay *play = source;
    trace_free(&play->trace);
    level_release(play->level);
    free(play);
}

static void note_steps(Player *player, const Run *run, const Level *level)
{
    for (const Sample *to = run->samples + 1; to < run->samples + run->count; to++)
        player_note_step(player, axes_in(level->wire_axes, vec3_sub(to->feet, to[-1].feet)),
                         (double)(to->tick - to[-1].tick) * run->tick_ms / 1000);
}

bool traced_play_open(Playtest *playtest, const char *path, double tick_hz, Level *level,
                      Error *error)
{
    TracedPlay *play = calloc(1, sizeof *play);
    if (!play)
        return FAIL_MEMORY(error);
    play->level = level_hold(level);
    *playtest = (Playtest){.judge = judge,
                           .close = close_play,
                           .source = play,
                           .gravity = level->gravity,
                           .given = settings_default()};
    if (!trace_read(path, tick_hz, &play->trace, error))
        return false;
    for (size_t i = 0; i < play->trace.runs.count; i++) {
        Player player = {0};
        printable_copy(player.name, sizeof player.name, play->trace.runs.items[i].samples->body);
        if (starts_player(&play->trace, i) && !ARRAY_PUSH(&playtest->players, player))
            return FAIL_MEMORY(error);
        note_steps(&playtest->players.items[playtest->players.count - 1],
                   &play->trace.runs.items[i], level);
    }
    return true;
}
