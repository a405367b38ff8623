#include "tune/playback.h"

#define WORLD_TICK_MS 50.0
#define STALL_EVERY_MS 4000.0
#define BODY 1

typedef struct {
    Playback *playback;
    const Run *run;
    World *world;
    double stall_phase_ms;
    const Sample *last; /* where the body is, or NULL while it sits out */
    int64_t epoch;
    Fault fault;
} Sender;

static void hear(void *context, const Event *event)
{
    Sender *sender = context;
    if (event->type != EVENT_CORRECTION)
        return;
    sender->fault.rule = event->rule;
    sender->fault.excess = event->amount;
}

static void wait_for(Sender *sender, const Sample *sample)
{
    const Network *network = &sender->playback->network;
    double ms = (double)(sample->tick - sender->run->samples->tick) * sender->run->tick_ms +
                random_between(&sender->playback->random, 0, network->jitter_ms);
    ms += greater(network->stall_ms - fmod(ms + sender->stall_phase_ms, STALL_EVERY_MS), 0);
    World *world = sender->world;
    while ((double)(world_ticks(world) + 1) * WORLD_TICK_MS <= ms) {
        world_set_clock(world, (double)(world_ticks(world) + 1) * WORLD_TICK_MS);
        world_tick(world);
    }
    world_set_clock(world, ms);
}

static Vec3 feet_of(const Sender *sender, const Sample *sample)
{
    return axes_in(sender->playback->level->wire_axes, sample->feet);
}

static void place(Sender *sender, const Sample *sample)
{
    Error error;
    BodyView body;
    body_remove(sender->world, BODY, &error);
    if (!body_spawn(sender->world, BODY, feet_of(sender, sample), 0, &sender->playback->settings,
                    &error) ||
        !body_get(sender->world, BODY, &body, &error)) {
        sender->playback->unplaced++;
    } else if (sample->grounded == GROUNDED_YES || body.stance != STANCE_AIR) {
        sender->last = sample;
        sender->epoch = body.epoch;
    }
}

static bool claim(Sender *sender, const Sample *sample)
{
    Row row = {.id = BODY,
               .seq = sample - sender->run->samples,
               .epoch = sender->epoch,
               .dt_ms = (double)(sample->tick - sender->last->tick) * sender->run->tick_ms,
               .vector = feet_of(sender, sample)};
    /* A row is stale, and has no event, if the ticks dropped the body while it was on its way. */
    sender->fault = (Fault){.sample = sample, .rule = RULE_AIR_TIME};
    RowResult result;
    world_move(sender->world, &row, 1, &result);
    sender->playback->claims++;
    sender->last = result.verdict == VERDICT_ACCEPTED ? sample : NULL;
    return sender->last || ARRAY_PUSH(&sender->playback->faults, sender->fault);
}

static bool send_from(Playback *playback, const Run *run, size_t first)
{
    Sender sender = {.playback = playback,
                     .run = run,
                     .world = world_create(playback->level),
                     .stall_phase_ms = random_between(&playback->random, 0, STALL_EVERY_MS)};
    if (!sender.world)
        return false;
    world_listen(sender.world, hear, &sender);
    bool ok = true;
    for (size_t i = first; ok && i < run->count; i += playback->network.skipped + 1) {
        const Sample *sample = &run->samples[i];
        if (sender.last && random_between(&playback->random, 0, 1) < playback->network.loss)
            continue;
        wait_for(&sender, sample);
        ok = !sender.last || claim(&sender, sample);
        if (!sender.last && sample->grounded != GROUNDED_NO)
            place(&sender, sample);
    }
    world_free(sender.world);
    return ok;
}

bool playback_run(Playback *playback, const Run *run, Error *error)
{
    for (size_t first = 0; first <= playback->network.skipped; first++)
        if (!send_from(playback, run, first))
            return FAIL_MEMORY(error);
    return true;
}
