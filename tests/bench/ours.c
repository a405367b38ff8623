#include "tests/bench/ours.h"

#include <stdio.h>
#include <stdlib.h>

#include "world/state/types.h"

typedef struct {
    Level *level;
    World *world;
    BodySettings settings;
    const BodySettings *each; /* or NULL */
    size_t walkers;
    bool claims;
    int64_t seq;
    size_t sent, accepted;
    Row rows[MOST_WALKERS];
    RowResult results[MOST_WALKERS];
} Ours;

static bool start(void *self, const Course *course, size_t first)
{
    Ours *ours = self;
    if (ours->world)
        world_free(ours->world);
    ours->world = world_create(ours->level);
    ours->seq = 0;
    Error error;
    for (size_t i = 0; i < ours->walkers; i++) {
        Vec3 feet = course->starts[first + i];
        ours->results[i] = (RowResult){.position = feet};
        const BodySettings *settings = ours->each ? &ours->each[first + i] : &ours->settings;
        if (!ours->world || !body_spawn(ours->world, (Id)i + 1, feet, 0, settings, &error))
            return false;
    }
    return true;
}

static void prepare(void *self, const Stride *strides)
{
    Ours *ours = self;
    ours->seq++;
    for (size_t i = 0; i < ours->walkers; i++)
        ours->rows[i] = (Row){
            .id = (Id)i + 1,
            .seq = ours->seq,
            .epoch = ours->results[i].epoch,
            .dt_ms = COURSE_ROW_MS,
            .vector = ours->claims ? strides[i].reached : vec2_at(strides[i].velocity, 0),
        };
}

static void step(void *self, const Stride *strides)
{
    (void)strides;
    Ours *ours = self;
    world_set_clock(ours->world, (double)ours->seq * COURSE_ROW_MS);
    (ours->claims ? world_move : world_walk)(ours->world, ours->rows, ours->walkers, ours->results);
    world_tick(ours->world);
    ours->sent += ours->walkers;
    for (size_t i = 0; i < ours->walkers; i++)
        ours->accepted += ours->results[i].verdict == VERDICT_ACCEPTED;
}

static Vec3 feet(const void *self, size_t walker)
{
    return ((const Ours *)self)->results[walker].position;
}

static void destroy(void *self)
{
    Ours *ours = self;
    if (ours && ours->world)
        world_free(ours->world);
    free(ours);
}

static Mover our_mover(Level *level, const BodySettings *settings, size_t walkers, bool claims)
{
    Ours *ours = calloc(1, sizeof *ours);
    if (ours) {
        ours->level = level;
        ours->settings = *settings;
        ours->walkers = walkers;
        ours->claims = claims;
    }
    const char *key = claims ? "claim" : "walk", *title = claims ? "Footing claim" : "Footing walk";
    return (Mover){key, title, walkers, ours, start, prepare, step, feet, destroy};
}

Mover claim_mover(Level *level, const BodySettings *settings, size_t walkers)
{
    return our_mover(level, settings, walkers, true);
}

Mover walk_mover(Level *level, const BodySettings *settings, size_t walkers)
{
    return our_mover(level, settings, walkers, false);
}

void ours_vary(Mover *mover, const BodySettings *each)
{
    ((Ours *)mover->self)->each = each;
}

void ours_shares(const Mover *mover, double *steps, double *fast)
{
    const Ours *ours = mover->self;
    double rows = (double)ours->seq * (double)ours->walkers;
    *steps = 1 - (double)ours->world->drafted_rows / rows;
    *fast = 1 - (double)ours->world->searched_rows / rows;
}

bool ours_were_accepted(const Mover *mover, cJSON *json, Error *error)
{
    const Ours *ours = mover->self;
    return claims_were_accepted((double)ours->accepted / (double)ours->sent, json, error);
}

bool claims_were_accepted(double accepted, cJSON *json, Error *error)
{
    cJSON_AddNumberToObject(json, "accepted", accepted);
    printf("Claims accepted: %.4f%%\n", accepted * 100);
    return accepted >= LEAST_ACCEPTED ||
           FAIL(error, ERROR_INVALID, "under %g%% of honest claims were accepted",
                LEAST_ACCEPTED * 100);
}
