#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "geometry/convex.h"
#include "world/collide/sensor.h"
#include "world/frame/elevator.h"
#include "world/state/types.h"

static bool follow_parent(void *context, uint32_t slot);

static void place_in_world(World *world, Frame *frame)
{
    frame->turn = quat_after(frame->parent->turn, frame->rotation);
    frame->pose = pose_compose(&frame->parent->pose, &frame->local);
    long work = LONG_MAX;
    if (frame->children > 0)
        broad_phase_scan(&world->near_frames, frame->number, &frame->reach, follow_parent, world,
                         &work);
}

static bool follow_parent(void *context, uint32_t slot)
{
    World *world = context;
    place_in_world(world, world->frames.items[slot]);
    return true;
}

static void set_pose(World *world, Frame *frame, Vec3 position, Quat rotation)
{
    frame->rotation = rotation;
    frame->local = pose_make(position, rotation);
    frame->bounds = pose_box(&frame->local, frame->reach);
    if (frame->kind == FRAME_BUILDING || frame->kind == FRAME_ELEVATOR) {
        /* Its walls, or its shaft's, have no end. */
        frame->bounds.min.y = -ENDLESS;
        frame->bounds.max.y = ENDLESS;
    }
    broad_phase_file(&world->near_frames, frame->number - 1,
                     broad_phase_key_for(frame->parent->number, frame->bounds));
    place_in_world(world, frame);
    world_note_change(world, ENTITY_FRAME, frame->number - 1, frame->id);
}

void frame_move(World *world, Frame *frame, Vec3 position, Quat rotation, bool jumps)
{
    if (jumps)
        frame->wake->count = 0;
    wake_add(frame->wake, (WakePose){world->now_ms, position, rotation});
    Pose was = frame->local;
    set_pose(world, frame, position, rotation);
    sensors_notice_frame(world, frame, &was, !jumps);
}

static void measure(Frame *frame)
{
    const Model *model = frame->model;
    Box inner = model->bounds, outer = envelope_bounds(&model->envelope, &POSE_IDENTITY);
    frame->reach = inner;
    if (frame->kind == FRAME_BUILDING)
        return;
    if (model_has_interior(model)) {
        frame->reach.max.y += WALL_HEIGHT;
        frame->overhang =
            greater(greater(greater(outer.max.x - inner.max.x, inner.min.x - outer.min.x),
                            greater(outer.max.z - inner.max.z, inner.min.z - outer.min.z)),
                    0);
    }
    frame->reach = model_has_interior(model) ? box_union(frame->reach, outer) : outer;
}

Frame *frame_add(World *world, Id id, FrameKind kind, const Model *model, Frame *parent,
                 Vec3 position, Quat rotation, Error *error)
{
    size_t slots = world_count(world, ENTITY_FRAME) + 1;
    if (!id_map_admit(&world->ids, id, ENTITY_FRAME, error))
        return NULL;
    if (slots > MAX_FRAMES) {
        error_set(error, ERROR_LIMIT, "a world holds up to %d buildings and vehicles", MAX_FRAMES);
        return NULL;
    }
    Frame *frame = malloc(sizeof *frame);
    bool moves = kind != FRAME_BUILDING;
    Wake *wake = moves ? calloc(1, sizeof *wake) : NULL;
    if (!frame || (moves && !wake) || !ARRAY_RESERVE(&world->frames, slots) ||
        !broad_phase_reserve(&world->near_frames, slots)) {
        free(frame);
        free(wake);
        error_set(error, ERROR_SYSTEM, "out of memory");
        return NULL;
    }
    uint32_t slot = id_map_add(&world->ids, id, ENTITY_FRAME);
    *frame = (Frame){.id = id,
                     .number = slot + 1,
                     .kind = kind,
                     .space = &model->space,
                     .model = model,
                     .parent = parent,
                     .wake = wake,
                     .group = 1,
                     .mask = UINT16_MAX};
    measure(frame);
    if (moves)
        wake_add(wake, (WakePose){world->now_ms, position, rotation});
    world->frames.items[slot] = frame;
    world->frame_counts[kind]++;
    parent->children++;
    world->frames.count = world_slot_count(world, ENTITY_FRAME);
    set_pose(world, frame, position, rotation);
    if (elevators_add(world, frame, error))
        return frame;
    frame_remove(world, frame);
    return NULL;
}

void frame_remove(World *world, Frame *frame)
{
    /* They are usually in the next slots. */
    for (size_t i = 0, left = frame->model->elevators.count; left && i < world->frames.count; i++) {
        Frame *car = world->frames.items[(frame->number + i) % world->frames.count];
        if (car && car->parent == frame) {
            frame_remove(world, car);
            left--;
        }
    }
    broad_phase_file(&world->near_frames, frame->number - 1, 0);
    world->frames.items[frame->number - 1] = NULL;
    world->frame_counts[frame->kind]--;
    frame->parent->children--;
    world_note_removal(world, frame->id);
    id_map_remove(&world->ids, frame->id);
    frame_free(frame);
}

void frame_free(Frame *frame)
{
    if (!frame)
        return;
    free(frame->lift);
    free(frame->wake);
    free(frame);
}

Frame *frame_find(const World *world, Id id)
{
    const IdEntry *entry = id_map_find(&world->ids, id);
    return entry && entry->kind == ENTITY_FRAME ? world->frames.items[entry->slot] : NULL;
}

Frame *frame_find_parent(World *world, Id parent, Error *error)
{
    Frame *frame = world_frame(world, parent);
    if (!frame)
        error_set(error, ERROR_NOT_FOUND, "parent %" PRId64 " is no vehicle or elevator", parent);
    return frame;
}

size_t frame_count(const World *world, FrameKind kind)
{
    return world->frame_counts[kind];
}

const Frame *frame_in_slot(const World *world, size_t slot)
{
    return world->frames.items[slot];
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

Pose frame_pose_at(const Frame *frame, double ms)
{
    if (!frame->parent)
        return frame->pose;
    Pose parent = frame_pose_at(frame->parent, ms),
         local = frame->wake ? wake_at(frame->wake, ms) : frame->local;
    return pose_compose(&parent, &local);
}

Vec3 frame_velocity(const Frame *frame, Vec3 local, double ms)
{
    if (!frame->parent)
        return vec3(0, 0, 0);
    Vec3 own = frame->wake ? wake_velocity(frame->wake, ms, local) : vec3(0, 0, 0);
    return vec3_add(pose_turn(&frame->parent->pose, own),
                    frame_velocity(frame->parent, pose_apply(&frame->local, local), ms));
}

Vec3 frame_convert_at(const Frame *from, const Frame *to, Vec3 point, double ms)
{
    Pose source = frame_pose_at(from, ms), target = frame_pose_at(to, ms);
    return pose_unapply(&target, pose_apply(&source, point));
}

void frame_rewind(Frame *frame, double ms)
{
    if (!frame->parent)
        return;
    frame_rewind(frame->parent, ms);
    if (frame->wake)
        frame->local = wake_at(frame->wake, ms);
    frame->pose = pose_compose(&frame->parent->pose, &frame->local);
}

bool frame_envelope_overlaps(const Frame *frame, const Convex *convex)
{
    return envelope_overlaps(&frame->model->envelope, &frame->local, convex);
}
