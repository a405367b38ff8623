#include "tune/recorded_play.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "commands/replay.h"

/* Where the values stand in a row of `move`, and in its result. */
enum {
    ROW_ID,
    ROW_SEQ,
    ROW_EPOCH,
    ROW_DT,
    ROW_PLACE,
    ROW_PARENT = ROW_PLACE + 3
};
enum {
    RESULT_VERDICT = 2,
    RESULT_PLACE,
    RESULT_EPOCH = RESULT_PLACE + 3,
    RESULT_PARENT,
    RESULT_LOCAL,
    RESULT_LENGTH
};

typedef struct {
    Id id;
    size_t player;
    size_t trial;  /* in which it last claimed */
    bool sits_out; /* it was corrected, and has not been on the ground since */
} Claimant;

typedef struct {
    const char *path;
    void *claimants; /* a tree, by id */
    size_t trials;
    size_t most_claims; /* those that the first reading found, since the file may still grow */

    /* Of the trial in hand. */
    Playtest *playtest;
    const Trial *trial;
    size_t claims;
    Event correction;
    bool out_of_memory;
} RecordedPlay;

/* A row that counted when it was recorded. */
typedef struct {
    Row row;
    bool put_back; /* the game was corrected then, so it went on from `place` */
    Vec3 place;
    Id parent;
} Claim;

static bool read_claim(const Value *row, const Value *result, Axes axes, Claim *claim)
{
    msgpack_object_array sent, got, local;
    int64_t verdict, epoch;
    *claim = (Claim){0};
    if (!value_list(row, &sent) || sent.size < ROW_PARENT || !value_list(result, &got) ||
        got.size < RESULT_LENGTH || !value_integer(&got.ptr[RESULT_VERDICT], &verdict) ||
        verdict >= VERDICT_STALE || !value_integer(&sent.ptr[ROW_ID], &claim->row.id) ||
        !value_integer(&sent.ptr[ROW_SEQ], &claim->row.seq) ||
        !value_integer(&sent.ptr[ROW_EPOCH], &claim->row.epoch) ||
        !value_number(&sent.ptr[ROW_DT], &claim->row.dt_ms) ||
        !value_coordinates(&sent.ptr[ROW_PLACE], &claim->row.vector) ||
        !value_coordinates(&got.ptr[RESULT_PLACE], &claim->place) ||
        !value_integer(&got.ptr[RESULT_EPOCH], &epoch))
        return false;
    if (sent.size > ROW_PARENT)
        value_integer(&sent.ptr[ROW_PARENT], &claim->row.parent);
    if (value_list(&got.ptr[RESULT_LOCAL], &local) && local.size == 3 &&
        value_integer(&got.ptr[RESULT_PARENT], &claim->parent))
        value_coordinates(local.ptr, &claim->place);
    claim->row.vector = axes_in(axes, claim->row.vector);
    claim->place = axes_in(axes, claim->place);
    claim->put_back = epoch != claim->row.epoch;
    return true;
}

static int compare_ids(const void *left, const void *right)
{
    Id a = ((const Claimant *)left)->id, b = ((const Claimant *)right)->id;
    return (a > b) - (a < b);
}

/* NULL without memory. */
static Claimant *claimant_of(RecordedPlay *play, Id id)
{
    Claimant **found = tfind(&(Claimant){.id = id}, &play->claimants, compare_ids);
    if (found)
        return *found;
    Player player = {0};
    snprintf(player.name, sizeof player.name, "%" PRId64, id);
    Claimant *claimant = malloc(sizeof *claimant);
    if (claimant) {
        *claimant = (Claimant){.id = id, .player = play->playtest->players.count};
        if (ARRAY_PUSH(&play->playtest->players, player) &&
            tsearch(claimant, &play->claimants, compare_ids))
            return claimant;
    }
    free(claimant);
    return NULL;
}

static void note_given(RecordedPlay *play, const World *world, const BodySettings *settings)
{
    Playtest *playtest = play->playtest;
    if (play->claims == 0) {
        playtest->given = *settings;
        playtest->gravity = world_level(world)->gravity;
    }
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++)
        if (setting_get(settings, setting) != setting_get(&playtest->given, setting))
            playtest->varied |= setting_bit(setting);
}

static void hear(void *context, const Event *event)
{
    RecordedPlay *play = context;
    if (event->type == EVENT_CORRECTION)
        play->correction = *event;
}

static bool judge_claim(RecordedPlay *play, Instance *instance, Claim claim, const BodyView *body)
{
    World *world = instance->world;
    Claimant *claimant = claimant_of(play, body->id);
    if (!claimant)
        return false;
    Player *player = &play->playtest->players.items[claimant->player];
    Error ignored;
    BodySettings settings = trial_settings(play->trial, player, body->settings);
    if (!settings_equal(&settings, &body->settings))
        body_set(world, body->id, &settings, ANCHOR_FEET, 0, &ignored);
    claimant->sits_out &= claimant->trial == play->trials && body->stance == STANCE_AIR;
    claimant->trial = play->trials;

    if (play->trials == 1 && claim.row.parent == 0)
        player_note_step(player, vec3_sub(claim.row.vector, body->position),
                         claim.row.dt_ms / 1000);
    RowResult result;
    claim.row.epoch = body->epoch;
    play->correction.id = 0;
    world_move(world, &claim.row, 1, &result);
    const Event *fault = &play->correction;
    bool counts = !claimant->sits_out;
    player->claims += counts;
    if (counts && fault->id &&
        !ARRAY_PUSH(&play->playtest->mistakes,
                    (Mistake){claimant->player, (int64_t)world_ticks(world),
                              axes_out(instance->axes, fault->position), fault->rule,
                              fault->amount}))
        return false;
    claimant->sits_out |= fault->id || claim.put_back;
    if (claim.put_back)
        body_teleport(world, body->id, claim.place, claim.parent, &ignored);
    return true;
}

static bool take_rows(void *context, Instance *instance, msgpack_object_array rows,
                      msgpack_object_array results)
{
    RecordedPlay *play = context;
    world_set_observe(instance->world, true);
    for (size_t i = 0; i < rows.size && i < results.size; i++) {
        Claim claim;
        BodyView body;
        Error ignored;
        if (!read_claim(&rows.ptr[i], &results.ptr[i], instance->axes, &claim) ||
            !body_get(instance->world, claim.row.id, &body, &ignored))
            continue;
        if (play->claims == play->most_claims) {
            play->playtest->cut_short = play->claims == MAX_PLAYTEST_CLAIMS;
            return false;
        }
        if (play->trials == 1)
            note_given(play, instance->world, &body.settings);
        play->claims++;
        play->out_of_memory = !judge_claim(play, instance, claim, &body);
        if (play->out_of_memory)
            return false;
    }
    return true;
}

static bool judge(Playtest *playtest, const Trial *trial, Error *error)
{
    RecordedPlay *play = playtest->source;
    play->playtest = playtest;
    play->trial = trial;
    play->trials++;
    play->claims = 0;
    return replay_with_claims(play->path, &(ClaimTaker){take_rows, hear, play}, error) &&
           (!play->out_of_memory || FAIL_MEMORY(error));
}

static void close_play(void *source)
{
    tdestroy(((RecordedPlay *)source)->claimants, free);
    free(source);
}

bool recorded_play_open(Playtest *playtest, const char *path, Error *error)
{
    RecordedPlay *play = calloc(1, sizeof *play);
    if (!play)
        return FAIL_MEMORY(error);
    *play = (RecordedPlay){.path = path, .most_claims = MAX_PLAYTEST_CLAIMS};
    *playtest = (Playtest){.judge = judge, .close = close_play, .source = play};
    if (!playtest_judge(playtest, &(Trial){0}, error))
        return false;
    play->most_claims = play->claims;
    return play->claims > 0 ||
           FAIL(error, ERROR_INVALID, "%s: the recording has no claims, which are rows of move",
                path);
}
