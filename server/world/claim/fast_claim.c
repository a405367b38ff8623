#include "world/claim/fast_claim.h"

#include "geometry/simd.h"
#include "world/claim/claim.h"
#include "world/collide/trace_frames.h"

typedef struct {
    const World *world;
    const Body *body;
    const Sweep *core;
    Box box; /* in which an object is near */
} Passing;

static bool passes_object(void *context, uint32_t slot)
{
    const Passing *passing = context;
    return !box_overlaps(&passing->world->objects.items[slot].bounds, &passing->box);
}

static bool passes_body(void *context, uint32_t slot)
{
    const Passing *passing = context;
    const Body *other = &passing->world->bodies.items[slot];
    Vec2 apart = vec2_sub(vec2_of(other->move.feet), passing->core->from),
         delta = passing->core->delta;
    double t = clamp(vec2_dot(apart, delta) / greater(vec2_dot(delta, delta), 1e-30), 0, 1);
    double reach = passing->core->radius + other->profile->settings.radius;
    apart = vec2_sub(apart, vec2_scale(delta, t));
    return vec2_dot(apart, apart) >= reach * reach || other == passing->body;
}

static bool passes_past_object(void *context, uint32_t slot)
{
    const Passing *passing = context;
    return !box_overlaps(&passing->world->past_objects.entries.items[slot].bounds, &passing->box);
}

/* A late player may see one where it has been. */
static bool passes_objects(Passing *passing, const BroadPhase *objects, Box box)
{
    const BodySettings *settings = &passing->body->profile->settings;
    Vec3 margin = {settings->radius, settings->height, settings->radius};
    passing->box = (Box){vec3_sub(box.min, margin), vec3_add(box.max, margin)};
    return broad_phase_scan(objects, passing->body->move.frame->number, &passing->box,
                            passes_object, passing, &(long){SIGHT_WORK}) &&
           (passing->world->now_ms >= passing->world->carriers_rest_ms ||
            broad_phase_scan(&passing->world->past_objects.near, passing->body->move.frame->number,
                             &passing->box, passes_past_object, passing, &(long){SIGHT_WORK}));
}

/* A pad may lie under the way, where the row can have dipped. */
static bool passes_effects(const World *world, const Body *body, const Row *row)
{
    const Movement *move = &body->move;
    Effects effects;
    double seconds = lesser(row->dt_ms, world_patience(world, body->profile)) / 1000;
    effects_find_seen(&effects, world, move, body->profile, vec3_sub(row->vector, move->feet),
                      seconds, &PRESENT);
    return effects.count == 0;
}

static bool passes_bodies(Passing *passing, const Box *box)
{
    const World *world = passing->world;
    uint32_t frame = passing->body->move.frame->number;
    BroadPhaseList list;
    if (!broad_phase_list(&world->near_bodies, frame, box,
                          (uint32_t)(passing->body - world->bodies.items), &list))
        return broad_phase_scan(&world->near_bodies, frame, box, passes_body, passing,
                                &(long){SIGHT_WORK});
    for (size_t i = 0; i < list.count; i++)
        if (!passes_body(passing, list.slots[i]))
            return false;
    return true;
}

bool fast_claim_meets_nobody(const World *world, const Body *body, const Row *row,
                             const Sector *sector)
{
    const BroadPhase *objects = objects_beside(sector, world);
    Sweep core = fast_claim_core(body, row->vector);
    Box box = sweep_bounds(&core);
    Passing passing = {.world = world, .body = body, .core = &core};
    return (effects_count(world) == 0 || passes_effects(world, body, row)) &&
           (objects->count == 0 || passes_objects(&passing, objects, box)) &&
           (!body->profile->settings.claims_hit_bodies || passes_bodies(&passing, &box));
}

bool fast_claim_is_far_from_frames(const World *world, const Body *body, const Row *row)
{
    const Movement *move = &body->move;
    if (move->surface >> 32 != move->frame->number)
        return false;
    if (frame_is_shut_in(move->frame))
        return true;
    const BodySettings *settings = &body->profile->settings;
    Sweep core = fast_claim_core(body, row->vector);
    Box wide = box_grown(sweep_bounds(&core), greater(settings->height, settings->radius));
    return frames_are_away(world, move->frame, &wide);
}

bool fast_claim_judge(Draft *draft, StepHit hit, const Frame *of)
{
    const World *world = draft->world;
    const Movement *move = &draft->move;
    bool is_floor = hit.flags & FACE_FLOOR;
    Ground axis = {.centre = hit.height,
                   .centre_is_floor = is_floor,
                   .surface = is_floor ? surface_ref(of, hit.surface) : 0};
    /* A flight may leave its frame, or end on a deck that its player sees late. */
    if (!is_floor &&
        (move->frame->parent || vehicle_moving_near(world, move->feet, world->now_ms - HISTORY_MS)))
        return false;
    return claim_clear_way(draft, &axis);
}
