#include "world/frame/overboard.h"

#include <limits.h>

#include "world/claim/sweep.h"
#include "world/collide/footprint.h"
#include "world/frame/transfer.h"
#include "world/state/types.h"

/* Bodies are gathered this many at a time, since moving one changes the broad phase. */
#define BATCH 256

typedef struct {
    const World *world;
    Frame *vehicle;
    const Pose *was;
    size_t count;
    uint32_t slots[BATCH];
} Lookout;

static bool went_through_a_wall(const Lookout *lookout, const Body *body)
{
    const Frame *vehicle = lookout->vehicle;
    Vec3 from = pose_apply(lookout->was, body->feet), to = pose_apply(&vehicle->local, body->feet);
    Trace trace = trace_of(lookout->world, vehicle->parent, body->profile);
    trace.ignored = vehicle->id;
    trace.feet = from;
    return !frame_meets_disc(vehicle, vec2_of(to), body->profile->settings.radius) &&
           sweep_crosses(&trace, body->profile, from, to);
}

static bool gather(void *context, uint32_t slot)
{
    Lookout *lookout = context;
    const Body *body = &lookout->world->bodies.items[slot];
    if (body->stance != STANCE_AIR)
        return true;
    lookout->vehicle->has_airborne = true;
    if (went_through_a_wall(lookout, body))
        lookout->slots[lookout->count++] = slot;
    return lookout->count < BATCH;
}

void overboard_leave_behind(World *world, Frame *vehicle, const Pose *was)
{
    Box near = box_grown(vehicle->model->bounds, RIDE_LEEWAY);
    Lookout lookout = {world, vehicle, was, .count = BATCH};
    while (vehicle->has_airborne && lookout.count == BATCH) {
        vehicle->has_airborne = false;
        lookout.count = 0;
        broad_phase_scan(&world->near_bodies, vehicle->number, &near, gather, &lookout,
                         &(long){LONG_MAX});
        for (size_t i = 0; i < lookout.count; i++) {
            Body *body = &world->bodies.items[lookout.slots[i]];
            BodyMark before = body_mark(body);
            ride_leave_at(world, body, pose_apply(was, body->feet));
            body_moved(world, body, &before, false);
        }
    }
}
