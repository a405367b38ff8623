/* Stairs: floors of any slope, with a speed of their own. */
#include "world/claim.h"
#include "world/state.h"
#include "world/walkway.h"

Verdict stairs_row(World *world, Body *body, const Row *row, double seconds, Mover *mover,
                   const Walkway *walkway)
{
    Figure figure = *body->figure;
    figure_fit_grade(&figure, walkway->grade);
    const Surface *under = surface_find(world, body->surface);
    if (!under || under->walkway != WALKWAY_STAIRS || under->speed == 0)
        return walkway_run_as(&figure, world, body, row, seconds, mover);
    Row slowed = *row;
    double asked = vec2_length(vec2_of(row->vector));
    /* The stairs set the pace, so asking for the body's own is no fault. */
    if (mover != claim_row && asked > under->speed && asked <= figure.settings.speed * SPEED_SLACK)
        slowed.vector =
            vec2_at(vec2_scale(vec2_of(row->vector), under->speed / asked), row->vector.y);
    figure.settings.speed = under->speed;
    return walkway_run_as(&figure, world, body, &slowed, seconds, mover);
}
