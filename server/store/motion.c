#include "store/motion.h"

#include <stdlib.h>

#include "store/body_motion.h"
#include "world/object/rest.h"
#include "world/state/driver.h"

static void write_history(Codec *record, const PoseHistory *history)
{
    for (unsigned back = history ? history->count : 0; back-- > 0;) {
        unsigned slot = (history->newest + HISTORY_POSES - back) % HISTORY_POSES;
        members_write(record, "pose", POSE_MEMBERS, &history->poses[slot]);
        if (history->motions)
            members_write(record, "pose_motion", POSE_MOTION_MEMBERS, &history->motions[slot]);
    }
}

static void write_thing(Codec *record, const World *world, Id id)
{
    const Body *body = world_body(world, id);
    const Object *object = world_object(world, id);
    const Frame *frame = frame_find(world, id);
    if (body) {
        body_motion_write(record, world, body);
        return;
    }
    Placement place;
    world_find(world, id, &place);
    MotionHead head = {.clock_ms = world->now_ms, .parent = place.parent, .local = place.local};
    members_write(record, "head", HEAD_MEMBERS, &head);
    if (object)
        members_write(record, "object", OBJECT_MEMBERS, object);
    if (frame)
        members_write(record, "frame", FRAME_MEMBERS, frame);
    if (frame && frame->lift)
        members_write(record, "elevator", ELEVATOR_MEMBERS, frame->lift);
    if (frame && frame->driver)
        members_write(record, "driver", DRIVER_MEMBERS, frame->driver);
    write_history(record, frame ? frame->history : object ? object->history : NULL);
}

static void drop_changes(Body *body)
{
    for (Change *change; body && (change = body->changes); free(change)) {
        body->changes = change->next;
        profile_release(change->profile);
    }
}

bool motion_capture(World *world, Pacer *pacer, Records *records)
{
    Codec record = {0};
    bool ok = true;
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        for (size_t slot = 0; ok && slot < world_slot_count(world, kind); slot++) {
            Id id = world_id_in_slot(world, kind, slot);
            pacer_pause(pacer);
            if (!id)
                continue;
            record.written.count = 0;
            codec_u8(&record, &(uint8_t){RECORD_HAS_NAMES | RECORD_MOTION});
            write_thing(&record, world, id);
            drop_changes(world_body(world, id));
            ok = !record.fault &&
                 records_add(records, (Record){id, record.written.items, record.written.count});
        }
    free(record.written.items);
    return ok;
}

static void read_pose(Codec *value, double later_ms, PoseHistory *history)
{
    if (history->count == HISTORY_POSES)
        return;
    history->newest = history->count++;
    members_read(value, POSE_MEMBERS, later_ms, &history->poses[history->newest]);
}

/* It is of the pose that was read last. */
static void read_pose_motion(Codec *value, double later_ms, Driver *driver, PoseHistory *history)
{
    members_read(value, POSE_MOTION_MEMBERS, later_ms, &driver->motions[history->newest]);
    history->motions = driver->motions;
}

static const char *read_thing(Codec record, World *world, Id id, double later_ms)
{
    Object *object = world_object(world, id);
    Frame *frame = frame_find(world, id);
    PoseHistory history = {0};
    for (RecordField field; field_next(&record, &field);) {
        if (object && field_is(&field, "object"))
            members_read(&field.value, OBJECT_MEMBERS, later_ms, object);
        else if (frame && field_is(&field, "frame"))
            members_read(&field.value, FRAME_MEMBERS, later_ms, frame);
        else if (frame && frame->lift && field_is(&field, "elevator"))
            members_read(&field.value, ELEVATOR_MEMBERS, later_ms, frame->lift);
        else if (frame && frame->driver && field_is(&field, "driver"))
            members_read(&field.value, DRIVER_MEMBERS, later_ms, frame->driver);
        else if (field_is(&field, "pose"))
            read_pose(&field.value, later_ms, &history);
        else if (frame && frame->driver && field_is(&field, "pose_motion"))
            read_pose_motion(&field.value, later_ms, frame->driver, &history);
        codec_require(&record, !field.value.fault, field.value.fault);
    }
    if (object)
        rest_file(world, object, object);
    if (frame && frame->history && history.count && !record.fault)
        *frame->history = history;
    if (object && history.count && !record.fault &&
        (object->history || (object->history = malloc(sizeof history)))) {
        *object->history = history;
        world->carriers_rest_ms = world->now_ms + HISTORY_MS;
    }
    return record.fault;
}

bool motion_restore(World *world, Record record, Error *error)
{
    Codec codec = {
        .reading = true, .next = (const uint8_t *)record.bytes + 1, .left = record.size - 1};
    BodyMotion motion;
    Placement place;
    Body *body = world_body(world, record.id);
    const char *fault = body_motion_read(codec, world, &motion);
    if (!fault && (!world_find(world, record.id, &place) || place.parent != motion.head.parent ||
                   !vec3_equal(place.local, motion.head.local)))
        return true;
    if (!fault && body)
        return body_motion_apply(world, body, &motion, error);
    if (!fault)
        fault = read_thing(codec, world, record.id, world->now_ms - motion.head.clock_ms);
    if (fault)
        error_set(error, ERROR_INVALID, "it starts at rest, since its motion is not valid: %s",
                  fault);
    return true;
}
