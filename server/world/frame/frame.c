#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "geometry/convex.h"
#include "world/collide/footprint.h"
#include "world/collide/roof.h"
#include "world/collide/sensor.h"
#include "world/frame/elevator.h"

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
    frame_refile(world, frame);
    place_in_world(world, frame);
    world_note_change(world, ENTITY_FRAME, frame->number - 1, frame->id);
}

void frame_move(World *world, Frame *frame, Vec3 position, Quat rotation, bool jumps)
{
    if (jumps)
        frame->history->count = 0;
    pose_history_add(frame->history, (PastPose){world->now_ms, position, rotation});
    Pose was = frame->local;
    set_pose(world, frame, position, rotation);
    /* An elevator surprises people only by shutting its gates. */
    if (!frame->lift && (jumps || pose_history_is_under_way(frame->history)))
        frame->changed_ms = world->now_ms;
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
        frame->roof = greater(inner.max.y, outer.max.y);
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
    PoseHistory *history = moves ? calloc(1, sizeof *history) : NULL;
    if (!frame || (moves && !history) || !ARRAY_RESERVE(&world->frames, slots) ||
        !broad_phase_reserve(&world->near_frames, slots)) {
        free(frame);
        free(history);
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
                     .history = history,
                     .attached = box_empty(),
                     .changed_ms = world->now_ms,
                     .group = 1,
                     .mask = UINT16_MAX};
    measure(frame);
    if (moves)
        pose_history_add(history, (PastPose){world->now_ms, position, rotation});
    world->frames.items[slot] = frame;
    world->frame_counts[kind]++;
    parent->children++;
    world->frames.count = world_slot_count(world, ENTITY_FRAME);
    set_pose(world, frame, position, rotation);
    if (!moves)
        frame->roof = roof_height(frame);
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
    world->driver_count -= frame->driver != NULL;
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
    free(frame->driver);
    free(frame->history);
    free(frame);
}

size_t frame_count(const World *world, FrameKind kind)
{
    return world->frame_counts[kind];
}

const Frame *frame_in_slot(const World *world, size_t slot)
{
    return world->frames.items[slot];
}
