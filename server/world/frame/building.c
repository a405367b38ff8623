#include "world/frame/building.h"

#include <inttypes.h>
#include <limits.h>

#include "geometry/convex.h"
#include "space/footprint.h"
#include "world/body/displace.h"
#include "world/collide/footprint.h"
#include "world/collide/roof.h"
#include "world/frame/clearance.h"
#include "world/frame/elevator.h"

/* The most that a rotation may lean, as a part of its quaternion: what rounding gives. */
#define MAX_LEAN 1e-4

/* A body has left the world once it is this far below the lowest triangle, in metres. */
#define ABYSS_DEPTH 50

static double world_abyss_under(const Frame *building)
{
    return building->local.origin.y + building->model->bounds.min.y - ABYSS_DEPTH;
}

void world_find_abyss(World *world)
{
    const Level *level = world->level;
    world->abyss =
        (box_is_empty(level->ground.bounds) ? 0 : level->ground.bounds.min.y) - ABYSS_DEPTH;
    for (size_t i = 0; i < level->props.count; i++)
        world->abyss = lesser(world->abyss, level->props.items[i].position.y - ABYSS_DEPTH);
    for (size_t i = 0; i < world->frames.count; i++)
        if (building_in_slot(world, i))
            world->abyss = lesser(world->abyss, world_abyss_under(world->frames.items[i]));
}

const Frame *building_in_slot(const World *world, size_t slot)
{
    const Frame *frame = world->frames.items[slot];
    return frame && frame->kind == FRAME_BUILDING ? frame : NULL;
}

Frame *building_find(const World *world, Id id, Error *error)
{
    Frame *frame = frame_find(world, id);
    if (frame && frame->kind == FRAME_BUILDING)
        return frame;
    error_set(error, ERROR_NOT_FOUND, "there is no building with id %" PRId64, id);
    return NULL;
}

const Zone *building_zone(const Level *level, const Model *model, const Pose *pose)
{
    for (size_t i = 0; i < level->zones.count; i++)
        if (footprint_within(model, pose, &level->zones.items[i]))
            return &level->zones.items[i];
    return NULL;
}

/* A footprint where a building is wanted. */
typedef struct {
    const World *world;
    const Model *model;
    Pose pose;
    Box bounds;
    Error *error;
} Plot;

static bool spares_building(void *context, uint32_t slot)
{
    const Plot *plot = context;
    const Frame *other = building_in_slot(plot->world, slot);
    return !other || !box_overlaps(&other->bounds, &plot->bounds) ||
           !footprints_overlap(plot->model, &plot->pose, other->model, &other->local) ||
           FAIL(plot->error, ERROR_BLOCKED, "the footprint overlaps building %" PRId64, other->id);
}

/* With each edge moved in by TOUCH_DEPTH, or by half of what a sliver has. */
static Triangle inset(const Triangle *piece)
{
    double a = vec3_distance(piece->b, piece->c), b = vec3_distance(piece->c, piece->a),
           c = vec3_distance(piece->a, piece->b), round = a + b + c;
    Vec3 ab = vec3_sub(piece->b, piece->a), ac = vec3_sub(piece->c, piece->a);
    Vec3 centre =
        vec3_add(piece->a, vec3_add(vec3_scale(ab, b / round), vec3_scale(ac, c / round)));
    double share = lesser(TOUCH_DEPTH * round / vec3_length(vec3_cross(ab, ac)), 0.5);
    Triangle smaller = *piece;
    smaller.a = vec3_lerp(piece->a, centre, share);
    smaller.b = vec3_lerp(piece->b, centre, share);
    smaller.c = vec3_lerp(piece->c, centre, share);
    return smaller;
}

/* Drops the shape through the piece, which it meets just if they share area in the plan. */
static bool is_beside(void *context, const Triangle *piece)
{
    const Convex *shape = context;
    Box bounds = convex_bounds(shape);
    Triangle below = inset(piece);
    below.a.y = below.b.y = below.c.y = bounds.min.y - 1;
    Impact impact;
    return !convex_sweep_triangle(shape, vec3(0, below.a.y - bounds.max.y - 1, 0), &below, &impact);
}

static bool spares_object(void *context, uint32_t slot)
{
    const Plot *plot = context;
    const Object *object = &plot->world->objects.items[slot];
    if (!object_blocks(object, FACE_BLOCKS_MOVE) || !box_overlaps(&object->bounds, &plot->bounds))
        return true;
    Pose inverse = pose_inverse(&plot->pose), local = pose_compose(&inverse, &object->pose);
    for (size_t i = 0; i < object->spec.envelope.count; i++) {
        Convex shape = shape_place(&object->spec.envelope.items[i], &local);
        Box near = convex_bounds(&shape);
        near.min.y = -1;
        near.max.y = 1;
        long work = LONG_MAX;
        if (!space_scan(&plot->model->footprint, &near, is_beside, &shape, &work))
            return FAIL(plot->error, ERROR_BLOCKED, "object %" PRId64 " is in the footprint",
                        object->id);
    }
    return true;
}

static Plot plot_at(const World *world, const Model *model, Pose pose, Error *error)
{
    Plot plot = {world, model, pose, pose_box(&pose, model->bounds), error};
    plot.bounds.min.y = -ENDLESS;
    plot.bounds.max.y = ENDLESS;
    return plot;
}

static bool check_plot(const World *world, const Model *model, Pose pose, Error *error)
{
    Plot plot = plot_at(world, model, pose, error);
    if (!building_zone(world->level, model, &pose))
        return FAIL(error, ERROR_BLOCKED, "the footprint is not wholly inside a zone%s",
                    world->level->zones.count ? "" : ": this world has none");
    uint32_t ground = world->ground.number;
    long work = LONG_MAX;
    return broad_phase_scan(&world->near_frames, ground, &plot.bounds, spares_building, &plot,
                            &work) &&
           broad_phase_scan(&world->near_objects, ground, &plot.bounds, spares_object, &plot,
                            &work);
}

static bool check_model(const Model *model, Error *error)
{
    if (!model_has_interior(model) || model->footprint.triangles.count == 0)
        return FAIL(error, ERROR_INVALID, "model \"%s\" has no interior, so it is no building",
                    model->name);
    return true;
}

static bool check_pose(Vec3 position, Quat *rotation, Error *error)
{
    if (!position_check(position, "position", error))
        return false;
    if (!(fabs(rotation->x) <= MAX_LEAN && fabs(rotation->z) <= MAX_LEAN))
        return FAIL(error, ERROR_INVALID,
                    "rotation tilts it, but a building may only turn about the up axis");
    if (!(fabs(rotation->y * rotation->y + rotation->w * rotation->w - 1) < 1e-6))
        return FAIL(error, ERROR_INVALID, "rotation must be a quaternion of length 1");
    if (rotation->x != 0 || rotation->z != 0)
        *rotation = quat_normalized((Quat){0, rotation->y, 0, rotation->w});
    return true;
}

static bool is_in_the_way(const void *context, const Body *body)
{
    return !body->move.lost && body->move.feet.y < roof_in_parent(context) &&
           frame_meets_disc(context, vec2_of(body->move.feet), body_clear_radius(body));
}

static void tell(World *world, const Frame *frame, EventType type)
{
    world_emit(world, frame->parent,
               (Event){.type = type, .id = frame->id, .position = frame->local.origin});
}

bool building_place(World *world, Id id, const Model *model, Vec3 position, Quat rotation,
                    Error *error)
{
    if (!check_model(model, error) || !check_pose(position, &rotation, error) ||
        !id_map_admit(&world->ids, id, ENTITY_FRAME, error) ||
        !check_plot(world, model, pose_make(position, rotation), error))
        return false;
    Frame *frame =
        frame_add(world, id, FRAME_BUILDING, model, &world->ground, position, rotation, error);
    if (!frame)
        return false;
    Eviction eviction = {.cause = id,
                         .frame = frame->parent,
                         .bounds = frame->bounds,
                         .is_in_the_way = is_in_the_way,
                         .context = frame};
    if (!eviction_plan(world, &eviction, error)) {
        frame_remove(world, frame);
        return false;
    }
    world->abyss = lesser(world->abyss, world_abyss_under(frame));
    tell(world, frame, EVENT_SPAWNED);
    eviction_carry_out(world, &eviction);
    return true;
}

bool building_resume(World *world, Id id, const Model *model, Vec3 position, Quat rotation,
                     Error *error)
{
    Plot plot = plot_at(world, model, pose_make(position, rotation), error);
    long work = LONG_MAX;
    if (!check_model(model, error) || !check_pose(position, &rotation, error) ||
        !broad_phase_scan(&world->near_frames, world->ground.number, &plot.bounds, spares_building,
                          &plot, &work))
        return false;
    const Frame *frame =
        frame_add(world, id, FRAME_BUILDING, model, &world->ground, position, rotation, error);
    if (!frame)
        return false;
    world->abyss = lesser(world->abyss, world_abyss_under(frame));
    tell(world, frame, EVENT_SPAWNED);
    return true;
}

bool building_remove(World *world, Id id, Error *error)
{
    Frame *frame = building_find(world, id, error);
    if (!frame)
        return false;
    bool was_deepest = world_abyss_under(frame) <= world->abyss;
    elevators_remove(world, frame);
    /* The mover stops seeing it now, but its surfaces last until everyone has left them. */
    broad_phase_file(&world->near_frames, frame->number - 1, 0);
    clearance_empty(world, frame);
    tell(world, frame, EVENT_REMOVED);
    frame_remove(world, frame);
    if (was_deepest)
        world_find_abyss(world);
    return true;
}
