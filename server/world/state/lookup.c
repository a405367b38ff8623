#include "world/state/lookup.h"

#include <inttypes.h>

void world_emit(World *world, const Frame *frame, Event event)
{
    if (!world->listener)
        return;
    event.position = frame_to_world(frame, event.position);
    world->listener(world->listener_context, &event);
}

Profile *world_profile(World *world, const BodySettings *settings, Error *error)
{
    if (!settings_check(settings, error))
        return NULL;
    BodySettings shared = *settings;
    shared.lag_ms = 0;
    if (world->last_profile && settings_equal(&shared, &world->last_profile->settings))
        return profile_hold(world->last_profile);
    Profile *profile = profile_create(&shared, world->level);
    if (!profile) {
        error_set(error, ERROR_SYSTEM, "out of memory");
        return NULL;
    }
    profile_release(world->last_profile);
    world->last_profile = profile_hold(profile);
    return profile;
}

Body *body_find(const World *world, Id id, Error *error)
{
    Body *body = world_body(world, id);
    if (!body)
        error_set(error, ERROR_NOT_FOUND, "there is no body with id %" PRId64, id);
    return body;
}

void frame_refile(World *world, Frame *frame)
{
    frame->bounds = pose_box(&frame->local, box_union(frame->reach, frame->attached));
    if (frame->kind == FRAME_BUILDING || frame->kind == FRAME_ELEVATOR) {
        /* Its walls, or its shaft's, have no end. */
        frame->bounds.min.y = -ENDLESS;
        frame->bounds.max.y = ENDLESS;
    }
    broad_phase_file(&world->near_frames, frame->number - 1,
                     broad_phase_key_for(frame->parent->number, frame->bounds));
}

Frame *frame_find(const World *world, Id id)
{
    const IdEntry *entry = id_map_find(&world->ids, id);
    return entry && entry->kind == ENTITY_FRAME ? world->frames.items[entry->slot] : NULL;
}

Frame *world_frame(const World *world, Id parent)
{
    Frame *frame = parent == 0 ? (Frame *)&world->ground : frame_find(world, parent);
    return frame && frame->kind != FRAME_BUILDING &&
                   (!frame->model || model_has_interior(frame->model))
               ? frame
               : NULL;
}

Frame *frame_find_parent(const World *world, Id parent, Error *error)
{
    Frame *frame = world_frame(world, parent);
    if (frame)
        return frame;
    const Frame *named = frame_find(world, parent);
    error_set(error, ERROR_NOT_FOUND, "parent %" PRId64 " is %s", parent,
              named && named->kind == FRAME_VEHICLE
                  ? "a vehicle that carries nothing, since its model has no part=interior"
                  : "no vehicle or elevator");
    return NULL;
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

Pose frame_local_at(const Frame *frame, const Moment *moment)
{
    if (!frame->history || (frame->lift && !moment->cars))
        return frame->local;
    if (moment->ms < pose_history_last_ms(frame->history))
        return pose_history_at(frame->history, moment->ms);
    return frame == moment->vehicle && moment->sails_on
               ? pose_history_ahead(frame->history, moment->ms)
               : frame->local;
}

Pose frame_pose_at(const Frame *frame, const Moment *moment)
{
    if (!frame->parent || moment->ms == INFINITY)
        return frame->pose;
    Pose parent = frame_pose_at(frame->parent, moment), local = frame_local_at(frame, moment);
    return pose_compose(&parent, &local);
}

Vec3 frame_convert_at(const Frame *from, const Frame *to, Vec3 point, const Moment *moment)
{
    if (from == to)
        return point;
    Pose source = frame_pose_at(from, moment), target = frame_pose_at(to, moment);
    return pose_unapply(&target, pose_apply(&source, point));
}

Vec3 frame_velocity(const Frame *frame, Vec3 local, double ms)
{
    if (!frame->parent)
        return vec3(0, 0, 0);
    Vec3 own = frame->history ? pose_history_velocity(frame->history, ms, local) : vec3(0, 0, 0);
    return vec3_add(pose_turn(&frame->parent->pose, own),
                    frame_velocity(frame->parent, pose_apply(&frame->local, local), ms));
}
