/* Stairs: floors of any slope, with a speed of their own. */
#include "world/claim/claim.h"
#include "world/mode/modes.h"
#include "world/state/types.h"

Verdict stairs_row(World *world, Body *body, const Row *row, double seconds, RowRule *rule,
                   const Walkway *walkway)
{
    Profile profile = *body->profile;
    profile_fit_grade(&profile, walkway->grade);
    const Surface *under = surface_find(world, body->surface);
    if (!under || under->walkway != WALKWAY_STAIRS || under->speed == 0)
        return walkway_run_as(&profile, world, body, row, seconds, rule);
    Row slowed = *row;
    double asked = vec2_length(vec2_of(row->vector));
    /* The stairs set the pace, so asking for the body's own is no fault. */
    if (rule != claim_row && asked > under->speed && asked <= profile.settings.speed * SPEED_SLACK)
        slowed.vector =
            vec2_at(vec2_scale(vec2_of(row->vector), under->speed / asked), row->vector.y);
    profile.settings.speed = under->speed;
    return walkway_run_as(&profile, world, body, &slowed, seconds, rule);
}
