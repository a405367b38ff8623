#include "tests/support/pieces.h"

#include <string.h>

#include "tests/support/level_files.h"

const Box DOORWAY[3] = {{{-1.5, 0, -0.1}, {-0.6, 3, 0.1}},
                        {{0.6, 0, -0.1}, {1.5, 3, 0.1}},
                        {{-0.6, 2.2, -0.1}, {0.6, 3, 0.1}}};

void obj_write_box(FILE *obj, Box box, const Pose *pose, bool has_bottom)
{
    static const int faces[6][4] = {{0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1},
                                    {4, 5, 7, 6}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    for (int i = 0; i < 8; i++) {
        Vec3 at =
            pose_apply(pose, vec3(i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                                  i & 4 ? box.max.z : box.min.z));
        fprintf(obj, "v %.17g %.17g %.17g\n", at.x, at.y, at.z);
    }
    for (int i = !has_bottom; i < 6; i++) {
        const int *f = faces[i];
        fprintf(obj, "f %d %d %d\nf %d %d %d\n", f[0] - 8, f[1] - 8, f[2] - 8, f[0] - 8, f[2] - 8,
                f[3] - 8);
    }
}

const char *obj_of_boxes(const char *name, const char *statements, const Box *boxes, size_t count)
{
    const char *path = level_path(name);
    FILE *obj = fopen(path, "w");
    cr_assert(obj);
    fprintf(obj, "%s\n", statements);
    for (size_t i = 0; i < count; i++)
        obj_write_box(obj, boxes[i], &POSE_IDENTITY, true);
    fclose(obj);
    return path;
}

void stage_open_with_models(const char *models)
{
    char manifest[1024];
    level_text("plain.obj", "v -200 0 -200\nv -200 0 200\nv 200 0 200\nv 200 0 -200\nf 1 2 3 4\n");
    snprintf(manifest, sizeof manifest,
             "{'gravity': 10, 'level': [{'file': 'plain.obj', 'position': [%.17g, %.17g, %.17g]}], "
             "'models': {%s}}",
             stage.origin.x, stage.origin.y, stage.origin.z, models);
    stage_open_level(level_expect(level_json("plain.json", manifest), PLAIN));
}

ObjectSpec object_of_model(const char *name, Vec3 position, double yaw)
{
    Error error;
    const Model *model = level_model(world_level(stage.world), name, strlen(name), &error);
    cr_assert(model, "%s", error.message);
    ObjectSpec spec = object_defaults();
    spec.envelope = model->envelope;
    spec.position = vec3_add(stage.origin, position);
    spec.rotation = quat_from_yaw(yaw);
    return spec;
}
