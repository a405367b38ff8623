#include "nav/links.h"

#include "world/mode/object_ladder.h"

/* `out` is level, of length 1 and towards the climber, and `depth` is half the ladder's own. */
static bool add_link(TileSource *source, Vec3 foot, Vec3 top, Vec3 out, double depth)
{
    Box box = tile_box(&source->scale, source->place, -ENDLESS, ENDLESS);
    double clear = source->scale.radius + source->scale.cell;
    NavLink link = {vec3_add(foot, vec3_scale(out, clear)),
                    vec3_sub(top, vec3_scale(out, clear + depth))};
    return !(box_overlaps(&box, &(Box){link.foot, link.foot}) ||
             box_overlaps(&box, &(Box){link.top, link.top})) ||
           ARRAY_PUSH(&source->links, link);
}

bool links_add_model(TileSource *source, const Model *model, const Pose *pose)
{
    for (size_t i = 0; model && i < model->ladders.count; i++) {
        const Ladder *ladder = &model->ladders.items[i];
        if (!add_link(source, pose_apply(pose, ladder->foot), pose_apply(pose, ladder->top),
                      pose_turn(pose, vec2_at(ladder->out, 0)), 0))
            return false;
    }
    return true;
}

/* It gets a link on each side from which it might be climbed, and Detour joins only those that
 * have a floor near both ends. Its rails may stand well above the upper one. */
bool links_add_object(TileSource *source, const Object *ladder)
{
    Rungs rungs = rungs_of(ladder);
    Vec3 rise = vec3_scale(rungs.up.way, rungs.up.half), foot = vec3_sub(rungs.middle, rise),
         top = vec3_raised(vec3_add(rungs.middle, rise), -source->scale.height / 4);
    int sides = rungs.wide.half < 2 * rungs.thin.half ? 4 : 2;
    for (int side = 0; side < sides; side++) {
        Extent axis = side < 2 ? rungs.thin : rungs.wide;
        Vec2 out =
            vec2_scale(vec2_of(axis.way), (side % 2 ? -1 : 1) / vec2_length(vec2_of(axis.way)));
        if (!add_link(source, foot, top, vec2_at(out, 0), axis.half))
            return false;
    }
    return true;
}
