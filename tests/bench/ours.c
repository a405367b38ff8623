#include "tests/bench/ours.h"

#include <stdlib.h>

typedef struct {
    Level *level;
    World *world;
    bool claims;
    int64_t seq;
    size_t sent, accepted;
    Row rows[COURSE_WALKERS];
    RowResult results[COURSE_WALKERS];
} Ours;

static bool start(void *self, const Course *course, size_t first)
{
    Ours *ours = self;
    if (ours->world)
        world_free(ours->world);
    ours->world = world_create(ours->level);
    ours->seq = 0;
    BodySettings settings = walker_settings();
    Error error;
    for (size_t i = 0; i < COURSE_WALKERS; i++) {
        Vec3 feet = course->starts[first + i];
        ours->results[i] = (RowResult){.position = feet};
        if (!ours->world || !body_spawn(ours->world, (Id)i + 1, feet, 0, &settings, &error))
            return false;
    }
    return true;
}

static void prepare(void *self, const Stride *strides)
{
    Ours *ours = self;
    ours->seq++;
    for (size_t i = 0; i < COURSE_WALKERS; i++)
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
    (ours->claims ? world_move : world_walk)(ours->world, ours->rows, COURSE_WALKERS,
                                             ours->results);
    world_tick(ours->world);
    ours->sent += COURSE_WALKERS;
    for (size_t i = 0; i < COURSE_WALKERS; i++)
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

static Mover our_mover(const char *key, const char *title, Level *level, bool claims)
{
    Ours *ours = calloc(1, sizeof *ours);
    if (ours) {
        ours->level = level;
        ours->claims = claims;
    }
    return (Mover){key, title, COURSE_WALKERS, ours, start, prepare, step, feet, destroy};
}

Mover claim_mover(Level *level)
{
    return our_mover("claim", "Footing claim", level, true);
}

Mover walk_mover(Level *level)
{
    return our_mover("walk", "Footing walk", level, false);
}

double ours_accepted(const Mover *mover)
{
    const Ours *ours = mover->self;
    return (double)ours->accepted / (double)ours->sent;
}
