#include "bake/sites.h"

#include <inttypes.h>
#include <string.h>

#include "bake/ground/beyond.h"
#include "bake/ground/landscape.h"
#include "bake/limits.h"
#include "bake/zoning.h"
#include "space/footprint.h"

/* The most that a building's rotation may lean, as a part of its quaternion: a rounded one's. */
#define MAX_TILT 1e-4

/* How far from a door a body needs ground, in metres. */
#define DOORSTEP 0.1

static double reach_of(const Model *model)
{
    Box box = model->footprint.bounds;
    return vec2_length(vec2(greater(-box.min.x, box.max.x), greater(-box.min.z, box.max.z)));
}

static bool check_clear(const FixedBuilding *building, const Level *level, Error *error)
{
    const Model *model = &level->models.items[building->model];
    Pose pose = pose_make(building->position, building->rotation);
    for (size_t i = 0; i < level->buildings.count; i++) {
        const FixedBuilding *other = &level->buildings.items[i];
        const Model *its = &level->models.items[other->model];
        double apart = vec2_length(vec2_of(vec3_sub(other->position, building->position)));
        if (apart > reach_of(model) + reach_of(its))
            continue;
        Pose its_pose = pose_make(other->position, other->rotation);
        Vec3 at = axes_out(level->world_axes, other->position);
        if (footprints_overlap(model, &pose, its, &its_pose))
            return FAIL(error, ERROR_INVALID,
                        "building %" PRId64 " overlaps building %" PRId64 " at (%g, %g, %g)",
                        building->id, other->id, at.x, at.y, at.z);
    }
    return true;
}

/* False without memory. */
static bool note_stranded_doors(const FixedBuilding *building, Level *level)
{
    const Model *model = &level->models.items[building->model];
    Pose pose = pose_make(building->position, building->rotation);
    for (size_t i = 0; i < model->openings.count; i++) {
        const Segment *door = &model->openings.items[i];
        Vec3 along = vec3_sub(door->to, door->from), middle = vec3_lerp(door->from, door->to, 0.5);
        Vec3 out =
            vec3_scale(vec3(-along.z, 0, along.x), DOORSTEP / greater(vec3_length(along), 1e-9));
        Vec3 place = pose_apply(&pose, vec3_add(middle, out));
        double height;
        if (door->kind == SEGMENT_LEDGE ||
            (ground_nearest(&level->ground, place, FACE_FLOOR, &(Triangle){0}, &height) &&
             fabs(height - place.y) <= USUAL_STEP))
            continue;
        if (!survey_note(&level->survey, DEFECT_STRANDED_DOOR, pose_apply(&pose, middle)))
            return false;
    }
    return true;
}

static bool add_building(const ManifestBuilding *given, Level *level, Error *error)
{
    const ManifestPlacement *at = &given->placement;
    const Model *model = &level->models.items[given->model];
    Quat turn = axes_rotation_in(level->world_axes, at->rotation);
    if (!model_has_interior(model))
        return FAIL(error, ERROR_INVALID,
                    "the model \"%s\" has no interior: tag its floors part=interior", model->name);
    if (fabs(turn.x) > MAX_TILT || fabs(turn.z) > MAX_TILT)
        return FAIL(error, ERROR_INVALID,
                    "\"rotation\" tilts it, but a building may only turn about the up axis");
    turn = at->yaw != 0 ? quat_from_yaw(fmod(at->yaw, 360))
                        : quat_normalized((Quat){0, turn.y, 0, turn.w});
    FixedBuilding building = {given->id, given->model, axes_in(level->world_axes, at->position),
                              turn};
    if (!vec3_within(building.position, MAX_COORDINATE - reach_of(model)))
        return FAIL_TOO_FAR(error);
    return check_clear(&building, level, error) &&
           ((note_stranded_doors(&building, level) && ARRAY_PUSH(&level->buildings, building)) ||
            FAIL_MEMORY(error));
}

static bool add_zone(const ManifestZone *given, Level *level, Error *error)
{
    if (!ARRAY_PUSH(&level->zones, (Zone){0}))
        return FAIL_MEMORY(error);
    Zone *zone = &level->zones.items[level->zones.count - 1];
    zone->name = strdup(given->name);
    if (!zone->name || !ARRAY_RESERVE(&zone->outline, given->outline.count))
        return FAIL_MEMORY(error);
    Vec2 *corners = zone->outline.items;
    size_t count = 0;
    for (size_t i = 0; i < given->outline.count; i++) {
        Vec2 corner = level_plan_across(level, given->outline.items[i]);
        if (count == 0 || vec2_length(vec2_sub(corner, corners[count - 1])) > 0)
            corners[count++] = corner;
    }
    /* Many tools close an outline by repeating its first point. */
    zone->outline.count = count - (vec2_length(vec2_sub(corners[0], corners[count - 1])) == 0);
    return zone_settle(zone, level, error);
}

bool sites_bake(const Manifest *manifest, Level *level, Error *error)
{
    for (size_t i = 0; i < manifest->buildings.count; i++)
        if (!add_building(&manifest->buildings.items[i], level, error)) {
            error_prefix(error, "buildings[%zu]", i);
            return false;
        }
    for (size_t i = 0; i < manifest->zones.count; i++)
        if (!add_zone(&manifest->zones.items[i], level, error)) {
            error_prefix(error, "zones[%zu] \"%s\"", i, manifest->zones.items[i].name);
            return false;
        }
    return true;
}
