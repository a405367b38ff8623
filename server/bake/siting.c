#include "bake/siting.h"

#include "space/space.h"

static Vec3 site_axis(const Siting *siting, const Pose *frame, Axes axes, Vec3 axis)
{
    return pose_turn(&siting->pose, axes_in(siting->own, pose_turn(frame, axes_out(axes, axis))));
}

Pose siting_pose(const Siting *siting, const Transform *rigid, Axes axes)
{
    Pose frame = {transform_column(rigid, 0), transform_column(rigid, 1),
                  transform_column(rigid, 2), transform_column(rigid, 3)};
    return (Pose){site_axis(siting, &frame, axes, vec3(1, 0, 0)),
                  site_axis(siting, &frame, axes, vec3(0, 1, 0)),
                  site_axis(siting, &frame, axes, vec3(0, 0, 1)),
                  siting_point(siting, frame.origin)};
}

Pose siting_node(const Siting *siting, uint32_t node)
{
    Transform rigid = transform_rigid(&siting->scene->nodes.items[node].transform, &(Vec3){0});
    return siting_pose(siting, &rigid, siting->own);
}

static bool fail_coordinate(const Scene *scene, uint32_t node, Vec3 drawn, Error *error)
{
    if (!vec3_within(drawn, 1e308))
        return FAIL(error, ERROR_INVALID,
                    "node \"%.200s\" has a vertex that is not a finite number",
                    scene_node_name(scene, node));
    return FAIL(error, ERROR_LIMIT,
                "the vertex (%g, %g, %g) of node \"%.200s\" lies more than %g km from the origin; "
                "if its unit isn't the metre, give a scale",
                drawn.x, drawn.y, drawn.z, scene_node_name(scene, node), MAX_COORDINATE / 1000);
}

bool siting_triangle(const Siting *siting, const SceneTriangle *triangle, Vec3 corners[3],
                     Error *error)
{
    for (int i = 0; i < 3; i++) {
        corners[i] = siting_point(siting, triangle->corners[i]);
        if (!vec3_within(corners[i], MAX_COORDINATE))
            return fail_coordinate(siting->scene, triangle->node, triangle->corners[i], error);
    }
    return true;
}

uint32_t tags_blocks(const Scene *scene, uint32_t tags)
{
    if (tags_say(scene, tags, TAG_BLOCKS, "move"))
        return FACE_BLOCKS_MOVE;
    return tags_say(scene, tags, TAG_BLOCKS, "sight") ? FACE_BLOCKS_SIGHT : FACE_SOLID;
}
