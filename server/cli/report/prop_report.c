#include "cli/report/prop_report.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/report/interior_report.h"
#include "cli/report/parts.h"

static const char *const KIND_NAMES[SHAPE_KIND_COUNT] = {"cylinder", "sphere", "box",
                                                         "capsule",  "hull",   "mesh"};

static ShapeKind kind_of(const Shape *shape)
{
    return shape_has_mesh(shape) ? SHAPE_MESH : shape->kind;
}

static void print_velocity(const Level *level, const char *name, Vec3 velocity)
{
    Vec3 own = axes_out(level->world_axes, velocity);
    if (!vec3_equal(own, vec3(0, 0, 0)))
        printf(", %s %g/%g/%g", name, own.x + 0.0, own.y + 0.0, own.z + 0.0);
}

static void print_behaviour(const Level *level, const Behaviour *behaviour)
{
    if (behaviour->medium)
        printf(", %s", MEDIUM_NAMES[behaviour->medium]);
    print_velocity(level, "launch", behaviour->launch);
    print_velocity(level, "flow", behaviour->flow);
    printf("%s%s", behaviour->one_way ? ", one way" : "",
           behaviour->slips ? ", carries nobody" : "");
}

static bool add_behaviour(cJSON *item, const Level *level, const Behaviour *behaviour)
{
    return behaviours_equal(behaviour, &(Behaviour){0}) ||
           (report_add_point(item, "launch", level, behaviour->launch) &&
            report_add_point(item, "flow", level, behaviour->flow) &&
            cJSON_AddStringToObject(item, "medium", MEDIUM_NAMES[behaviour->medium]) &&
            cJSON_AddBoolToObject(item, "one_way", behaviour->one_way) &&
            cJSON_AddBoolToObject(item, "carries", !behaviour->slips));
}

static void end_line(const Envelope *envelope)
{
    size_t counts[SHAPE_KIND_COUNT] = {0};
    for (size_t i = 0; i < envelope->count; i++)
        counts[kind_of(&envelope->items[i])]++;
    for (int kind = 0; kind < SHAPE_KIND_COUNT; kind++)
        if (counts[kind] > 1)
            printf(", %s x %zu", KIND_NAMES[kind], counts[kind]);
        else if (counts[kind])
            printf(", %s", KIND_NAMES[kind]);
    putchar('\n');
}

/* All of them, since each is a fault of the level. */
static void print_left_out(const World *world)
{
    const Level *level = world_level(world);
    for (size_t i = 0; i < level->props.count; i++)
        if (world_prop_fault(world, i))
            printf("  \"%s\" is left out: %s\n", level->props.items[i].name,
                   world_prop_fault(world, i));
}

void prop_report_text(const World *world, size_t most)
{
    const Level *level = world_level(world);
    if (level->props.count > 0)
        puts("Props");
    for (size_t i = 0; i < level->props.count && i < most; i++) {
        const Prop *prop = &level->props.items[i];
        printf("  %-11s id %" PRId64 "%s", prop->name, prop->id,
               prop->envelope.count ? "" : ", ground");
        print_behaviour(level, &prop->behaviour);
        end_line(&prop->envelope);
    }
    report_rest(2, level->props.count, most);
    print_left_out(world);
    if (level->models.count > 0)
        puts("Models");
    for (size_t i = 0; i < level->models.count && i < most; i++) {
        const Model *model = &level->models.items[i];
        Box box =
            axes_box_out(level->world_axes, envelope_bounds(&model->envelope, &POSE_IDENTITY));
        Vec3 size = vec3_sub(box.max, box.min);
        printf("  %-11s %.2f x %.2f x %.2f m", model->name, size.x, size.y, size.z);
        print_behaviour(level, &model->behaviour);
        end_line(&model->envelope);
        interior_report_text(level, model, most);
    }
    report_rest(2, level->models.count, most);
}

static bool add_envelope(cJSON *item, const Level *level, const Envelope *envelope, Pose pose)
{
    cJSON *kinds = cJSON_AddArrayToObject(item, "envelope");
    bool ok = kinds != NULL;
    for (size_t i = 0; ok && i < envelope->count; i++)
        ok = cJSON_AddItemToArray(kinds,
                                  cJSON_CreateString(KIND_NAMES[kind_of(&envelope->items[i])]));
    return ok && report_add_bounds(item, level, envelope_bounds(envelope, &pose));
}

static bool add_prop(cJSON *list, const Level *level, const Prop *prop, const char *fault)
{
    cJSON *item = report_add_item(list);
    return cJSON_AddStringToObject(item, "name", prop->name) &&
           cJSON_AddStringToObject(item, "type", PHYSICS_TYPE_NAMES[prop->type]) &&
           report_add_id(item, prop->id) && (!fault || report_add_text(item, "left_out", fault)) &&
           report_add_point(item, "position", level, prop->position) &&
           add_behaviour(item, level, &prop->behaviour) &&
           add_envelope(item, level, &prop->envelope, pose_make(prop->position, prop->rotation));
}

static bool add_model(cJSON *list, const Level *level, const Model *model)
{
    cJSON *item = report_add_item(list);
    return cJSON_AddStringToObject(item, "name", model->name) &&
           add_behaviour(item, level, &model->behaviour) &&
           add_envelope(item, level, &model->envelope, POSE_IDENTITY) &&
           interior_report_json(item, level, model);
}

bool prop_report_json(cJSON *root, const World *world)
{
    const Level *level = world_level(world);
    cJSON *props = cJSON_AddArrayToObject(root, "props");
    cJSON *models = cJSON_AddArrayToObject(root, "models");
    bool ok = props && models;
    for (size_t i = 0; ok && i < level->props.count; i++)
        ok = add_prop(props, level, &level->props.items[i], world_prop_fault(world, i));
    for (size_t i = 0; ok && i < level->models.count; i++)
        ok = add_model(models, level, &level->models.items[i]);
    return ok;
}
