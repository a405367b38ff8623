#include "bake/sites.h"

#include <string.h>

/* The most that a building's rotation may lean, as a part of its quaternion: a rounded one's. */
#define MAX_TILT 1e-4

static bool add_building(const ManifestBuilding *given, Level *level, Error *error)
{
    const Placement *at = &given->placement;
    const Model *model = &level->models.items[given->model];
    Quat turn = axes_rotation_in(level->world_axes, at->rotation);
    if (!model_has_interior(model))
        return FAIL(error, ERROR_INVALID,
                    "the model \"%s\" has no interior: tag its floors part=interior", model->name);
    if (fabs(turn.x) > MAX_TILT || fabs(turn.z) > MAX_TILT)
        return FAIL(error, ERROR_INVALID,
                    "\"rotation\" tilts it, but a building may only turn about the up axis");
    turn = at->yaw != 0 ? (Quat){0, sin_degrees(at->yaw / 2), 0, cos_degrees(at->yaw / 2)}
                        : quat_normalized((Quat){0, turn.y, 0, turn.w});
    FixedBuilding building = {given->id, given->model, axes_in(level->world_axes, at->position),
                              turn};
    return ARRAY_PUSH(&level->buildings, building) || FAIL_MEMORY(error);
}

static bool add_zone(const ManifestZone *given, Level *level, Error *error)
{
    if (!ARRAY_PUSH(&level->zones, (Zone){0}))
        return FAIL_MEMORY(error);
    Zone *zone = &level->zones.items[level->zones.count - 1];
    zone->name = strdup(given->name);
    if (!zone->name || !ARRAY_RESERVE(&zone->outline, given->outline.count))
        return FAIL_MEMORY(error);
    bool is_y_up = level->world_axes.from[1] == 1;
    Vec2 *corners = zone->outline.items;
    size_t count = 0;
    for (size_t i = 0; i < given->outline.count; i++) {
        Vec2 corner = given->outline.items[i];
        corner.z = is_y_up ? corner.z : 0 - corner.z;
        if (count == 0 || vec2_length(vec2_sub(corner, corners[count - 1])) > 0)
            corners[count++] = corner;
    }
    /* Many tools close an outline by repeating its first point. */
    zone->outline.count = count - (vec2_length(vec2_sub(corners[0], corners[count - 1])) == 0);
    return true;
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
