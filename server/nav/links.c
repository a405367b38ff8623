#include "nav/links.h"

#include "world/mode/object_ladder.h"

/* A long ladder has links to this many heights at most. */
#define MAX_LANDINGS 32

/* `out` is level, of length 1 and towards the climber, and `depth` is half the ladder's own. */
static bool add_link(TileSource *source, Vec3 foot, Vec3 top, Vec3 out, double depth)
{
    Box box = tile_box(&source->scale, source->place, -ENDLESS, ENDLESS);
    double clear = source->scale.radius + source->scale.cell;
    Vec3 hold = vec3_scale(out, source->scale.radius - depth);
    NavLink link = {vec3_add(foot, vec3_scale(out, clear)),
                    vec3_sub(top, vec3_scale(out, clear + depth)),
                    {vec3_add(foot, hold), vec3_add(top, hold)}};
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

/* It gets links on each side from which it might be climbed, and to each height at which it might
 * be left. Detour joins only those that have a floor near both ends. */
bool links_add_object(TileSource *source, const Object *ladder)
{
    Rungs rungs = rungs_of(ladder);
    Vec3 rise = vec3_scale(rungs.up.way, 2 * rungs.up.half),
         foot = vec3_sub(rungs.middle, vec3_scale(rise, 0.5));
    double height = source->scale.height;
    int sides = rungs.wide.half < 2 * rungs.thin.half ? 4 : 2;
    for (int i = 0; i < sides * MAX_LANDINGS; i++) {
        int side = i % sides, landing = i / sides;
        double up = rise.y - height * (0.25 + 0.7 * landing);
        if (up <= 0 || (landing > 0 && up < height / 2))
            break;
        Extent axis = side < 2 ? rungs.thin : rungs.wide;
        Vec2 out =
            vec2_scale(vec2_of(axis.way), (side % 2 ? -1 : 1) / vec2_length(vec2_of(axis.way)));
        if (!add_link(source, foot, vec3_add(foot, vec3_scale(rise, up / rise.y)), vec2_at(out, 0),
                      axis.half))
            return false;
    }
    return true;
}
