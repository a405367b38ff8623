#include "world/frame/disembark.h"

#include "world/body/location.h"
#include "world/collide/free_place.h"
#include "world/frame/transfer.h"

#define DISEMBARK_WORK 40000000L

static void take_out_objects(World *world, const Frame *frame, const Frame *host)
{
    Quat back = {-host->turn.x, -host->turn.y, -host->turn.z, host->turn.w};
    for (size_t slot = 0; slot < world->objects.count; slot++) {
        const Object *object = &world->objects.items[slot];
        if (!object->id || !frame_is_within(object->frame, frame))
            continue;
        ObjectSpec spec = object->spec;
        spec.parent = host->id;
        spec.position = pose_unapply(&host->pose, frame_to_world(object->frame, spec.position));
        spec.rotation =
            quat_normalized(quat_after(back, quat_after(object->frame->turn, spec.rotation)));
        Error error;
        if (!object_set(world, object->id, &spec, &error))
            object_remove(world, object->id, &error);
    }
}

static void take_out_body(World *world, Body *body, const Frame *frame, Frame *host)
{
    if (frame_is_within(frame_of_surface(world, body->surface), frame)) {
        room_announce(world, body, body->surface, 0);
        body->surface = 0;
    }
    if (!frame_is_within(body->frame, frame))
        return;
    BodyMark before = body_mark(body);
    body->stance = STANCE_AIR;
    ride_transfer(world, body, host);
    body->stranded = true;
    body_refile(world, body);
    body_tell_sensors(world, body, &before);
}

static void set_down(World *world, Body *body, Id cause, long *work)
{
    FreeSearch search = {.position = body->feet, .within = MAX_FREE_DISTANCE, .ignore = body->id};
    FreePlace place = free_place_find(world, body->frame, body->profile, &search, work);
    body->stranded = false;
    if (place.found) {
        body_displace(world, body, place.position, place.surface, cause);
        return;
    }
    body->coasting = true;
    body->air_clock = world->now_ms;
    body_restart_flight(body);
    body_raise_epoch(body);
    body_emit(world, body, (Event){.type = EVENT_DISPLACED, .other = cause});
}

void disembark_and_remove(World *world, Frame *frame)
{
    Frame *host = frame_host(frame->parent);
    Id id = frame->id;
    Box vacated = pose_box(&frame->pose, frame->reach);
    take_out_objects(world, frame, host);
    for (size_t slot = 0; slot < world->bodies.count; slot++)
        if (world->bodies.items[slot].id)
            take_out_body(world, &world->bodies.items[slot], frame, host);
    frame_remove(world, frame);
    long work = DISEMBARK_WORK;
    for (size_t slot = 0; slot < world->bodies.count; slot++)
        if (world->bodies.items[slot].stranded)
            set_down(world, &world->bodies.items[slot], id, &work);
    if (!host->parent)
        objects_disturb(world, host, vacated);
}
