/* The fast claim in and beside buildings, which are asked in their own coordinates. Whatever
 * depends on who asks, or on a cut, is left to the full search. */
#include "world/claim/fast_claim.h"
#include "world/collide/footprint.h"
#include "world/collide/roof.h"
#include "world/collide/trace_frames.h"

typedef struct {
    const World *world;
    StepQuery query;
    Box near;        /* in which anything that is no plain room counts */
    StepHit hit;     /* the highest in any building */
    const Frame *of; /* that building */
    bool is_cut;     /* the ground under the end may be */
} Indoors;

static bool is_nothing(void *context, uint32_t slot)
{
    (void)context, (void)slot;
    return false;
}

static bool has_only_rooms(const Indoors *indoors, const Frame *building)
{
    const World *world = indoors->world;
    Pose inverse = pose_inverse(&building->local);
    Box near = pose_box(&inverse, indoors->near);
    return indoors->query.sweep.high + SKIN < roof_in_parent(building) &&
           box_is_empty(space_walkways_within(building->space, &near)) &&
           frame_children_are_away(world, building, &near) &&
           broad_phase_scan(&world->near_objects, building->number, &near, is_nothing, NULL,
                            &(long){SIGHT_WORK});
}

/* Only a level floor has the same height, to the bit, in both coordinates. */
static bool is_level_floor(const Space *space, StepHit hit)
{
    const Box *bounds = hit.surface ? &space->plan.surfaces.items[hit.surface - 1].bounds : NULL;
    return bounds && bounds->min.y == bounds->max.y;
}

static bool passes_frame(void *context, uint32_t slot)
{
    Indoors *indoors = context;
    const Frame *frame = indoors->world->frames.items[slot];
    const StepQuery *query = &indoors->query;
    if (!box_overlaps(&frame->bounds, &indoors->near))
        return true;
    if (frame->kind != FRAME_BUILDING || !has_only_rooms(indoors, frame))
        return false;
    Vec3 end = pose_unapply(&frame->local, vec2_at(query->end, query->lowest - SKIN));
    StepHit hit = step_query_by_scans(
        &(StepQuery){frame->space, sweep_within(&frame->local, &query->sweep), vec2_of(end), end.y},
        NULL);
    indoors->is_cut |= frame_may_cut(frame, vec2_of(end));
    if (isinf(hit.height))
        return hit.height < 0;
    hit.height += frame->local.origin.y;
    if (indoors->of || hit.height < query->lowest || !is_level_floor(frame->space, hit))
        return false;
    indoors->hit = hit;
    indoors->of = frame;
    return true;
}

bool fast_claim_indoors(Draft *draft, const Row *row)
{
    const World *world = draft->world;
    const Body *body = draft->body;
    const Profile *profile = body->profile;
    Vec3 to = row->vector;
    if (!world->has_fast_paths || body->move.frame->parent || !fast_claim_is_short(body, row))
        return false;
    Indoors indoors = {
        world,
        {world->ground.space, fast_claim_core(body, to), vec2_of(to),
         fast_claim_lowest(profile, to).y},
        box_grown(box_union(profile_bounds(profile, body->move.feet), profile_bounds(profile, to)),
                  greater(WALKWAY_RANGE, profile->knee) + SKIN),
        NO_STEP_HIT,
        NULL,
        false};
    if (!broad_phase_scan(&world->near_frames, 0, &indoors.near, passes_frame, &indoors,
                          &(long){SIGHT_WORK}))
        return false;
    StepHit hit = step_query_by_scans(&indoors.query, NULL);
    bool is_outside = hit.height > indoors.hit.height;
    hit = is_outside ? hit : indoors.hit;
    return !(is_outside && indoors.is_cut) && fast_claim_can_stand(world, NULL, profile, hit, to) &&
           fast_claim_meets_nobody(world, body, row, NULL) &&
           fast_claim_judge(draft, hit, is_outside || !indoors.of ? &world->ground : indoors.of);
}
