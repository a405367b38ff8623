#include <limits.h>
#include <stdlib.h>

#include "world/state.h"

static void set_pose(World *world, Frame *frame, Vec3 position, Quat rotation)
{
    frame->rotation = rotation;
    frame->local = pose_make(position, rotation);
    frame->turn = quat_after(frame->parent->turn, rotation);
    frame->pose = pose_compose(&frame->parent->pose, &frame->local);
    frame->bounds = pose_box(&frame->local, frame->model->bounds);
    /* Its walls have no end. */
    frame->bounds.min.y = -ENDLESS;
    frame->bounds.max.y = ENDLESS;
    nearby_file(&world->near_frames, frame->number - 1,
                nearby_key_for(frame->parent->number, frame->bounds));
}

Frame *frame_add(World *world, Id id, FrameKind kind, const Model *model, Frame *parent,
                 Vec3 position, Quat rotation, Error *error)
{
    size_t slots = world_count(world, ENTITY_FRAME) + 1;
    if (!roster_admit(&world->roster, id, ENTITY_FRAME, error))
        return NULL;
    if (slots > MAX_FRAMES) {
        error_set(error, ERROR_LIMIT, "a world holds up to %d buildings and vehicles", MAX_FRAMES);
        return NULL;
    }
    Frame *frame = malloc(sizeof *frame);
    if (!frame || !ARRAY_RESERVE(&world->frames, slots) ||
        !nearby_reserve(&world->near_frames, slots)) {
        free(frame);
        error_set(error, ERROR_SYSTEM, "out of memory");
        return NULL;
    }
    uint32_t slot = roster_add(&world->roster, id, ENTITY_FRAME);
    *frame = (Frame){.id = id,
                     .number = slot + 1,
                     .kind = kind,
                     .space = &model->space,
                     .model = model,
                     .parent = parent};
    world->frames.items[slot] = frame;
    world->frames.count = world_slot_count(world, ENTITY_FRAME);
    set_pose(world, frame, position, rotation);
    return frame;
}

void frame_remove(World *world, Frame *frame)
{
    nearby_file(&world->near_frames, frame->number - 1, 0);
    world->frames.items[frame->number - 1] = NULL;
    roster_remove(&world->roster, frame->id);
    free(frame);
}

Frame *frame_find(const World *world, Id id)
{
    const RosterEntry *entry = roster_find(&world->roster, id);
    return entry && entry->kind == ENTITY_FRAME ? world->frames.items[entry->slot] : NULL;
}

Frame *frame_of_surface(const World *world, SurfaceRef ref)
{
    Frame *frame = ref >> 32 ? world->frames.items[(ref >> 32) - 1] : NULL;
    return frame ? frame : (Frame *)&world->ground;
}

const Surface *surface_find(const World *world, SurfaceRef ref)
{
    const Plan *plan = &frame_of_surface(world, ref)->space->plan;
    uint32_t number = (uint32_t)ref;
    return number > 0 && number <= plan->surfaces.count ? &plan->surfaces.items[number - 1] : NULL;
}

static bool misses(void *context, const Triangle *piece)
{
    double height;
    return !triangle_height_at(piece, *(const Vec2 *)context, &height);
}

bool frame_covers(const Frame *frame, Vec2 place)
{
    Box box = {vec2_at(place, -1), vec2_at(place, 1)};
    long work = LONG_MAX;
    return !space_scan(&frame->model->footprint, &box, misses, &place, &work);
}

typedef struct {
    Vec3 centre;
    double radius;
} Disc;

static bool is_off_disc(void *context, const Triangle *piece)
{
    const Disc *disc = context;
    return vec3_distance(triangle_closest(piece, disc->centre), disc->centre) >= disc->radius;
}

bool frame_meets_disc(const Frame *frame, Vec2 centre, double radius)
{
    Disc disc = {vec2_at(vec2_of(pose_unapply(&frame->local, vec2_at(centre, 0))), 0), radius};
    Box box = box_grown((Box){disc.centre, disc.centre}, radius);
    long work = LONG_MAX;
    return !space_scan(&frame->model->footprint, &box, is_off_disc, &disc, &work);
}

typedef struct {
    const World *world;
    Vec3 point;
    const Frame *last;
} Covering;

static bool leaves_bare(void *context, uint32_t slot)
{
    Covering *covering = context;
    const Frame *frame = covering->last = covering->world->frames.items[slot];
    return frame->kind != FRAME_BUILDING ||
           !frame_covers(frame, vec2_of(pose_unapply(&frame->local, covering->point)));
}

const Frame *frame_covering(const World *world, const Frame *parent, Vec3 point)
{
    Covering covering = {world, point, NULL};
    long work = LONG_MAX;
    bool bare = nearby_scan(&world->near_frames, parent->number, &(Box){point, point}, leaves_bare,
                            &covering, &work);
    return bare ? NULL : covering.last;
}
