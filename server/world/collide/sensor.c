#include "world/collide/sensor.h"

#include <limits.h>

#include "geometry/convex.h"
#include "geometry/span.h"
#include "world/collide/overlap.h"

/* One change, and the place in which its counterparts are being sought. */
typedef struct {
    World *world;
    const Presence *before, *after; /* both sensors or neither */
    const Presence *latest;
    bool swept;
    const Frame *moved; /* the frame whose move is the change, or NULL */
    const Pose *was;    /* its pose in its parent before */
    Box box;            /* in the world */
    bool is_step;       /* a visitor has moved within its frame, and that is all */
    Convex from, to;    /* its first shape, then */
    Box searched;       /* what touches this has been dealt with */
} Notice;

Presence presence_of_object(const Object *object)
{
    const ObjectSpec *spec = &object->spec;
    return (Presence){object->id,           object->frame, object->pose, spec->envelope.items,
                      spec->envelope.count, spec->group,   spec->mask,   spec->sensor};
}

Presence presence_of_body(Id id, const BodyMark *mark, Shape *shape)
{
    *shape = (Shape){SHAPE_CYLINDER,
                     {mark->radius, mark->height / 2, mark->radius},
                     {0, mark->height / 2, 0},
                     QUAT_IDENTITY,
                     NULL};
    Presence presence = {id, mark->frame, POSE_IDENTITY, shape, 1, mark->group, mark->mask, false};
    presence.pose.origin = mark->feet;
    return presence;
}

/* In the world. */
static Box bounds_of(const Presence *presence)
{
    Box bounds = box_empty();
    for (size_t i = 0; presence && i < presence->shape_count; i++) {
        Convex convex = shape_place(&presence->shapes[i], &presence->pose);
        Box box = convex_bounds(&convex);
        bounds = box_union(bounds,
                           presence->frame->parent ? pose_box(&presence->frame->pose, box) : box);
    }
    return bounds;
}

static bool shape_meets(const Convex *mover, Vec3 delta, const Convex *zone)
{
    if (convex_holds_middle(zone, mover))
        return true;
    Box own = convex_bounds(mover), other = convex_bounds(zone);
    Box meeting = {vec3_sub(other.min, own.max), vec3_sub(other.max, own.min)};
    return span_clip_box(&(Span){0, 1}, vec3(0, 0, 0), delta, meeting) &&
           convex_passes(mover, delta, zone);
}

static bool shapes_meet(const World *world, const Presence *visitor, Vec3 delta,
                        const Presence *sensor)
{
    for (size_t i = 0; i < visitor->shape_count; i++) {
        world_pause(world);
        Convex mover = shape_place(&visitor->shapes[i], &visitor->pose);
        for (size_t j = 0; j < sensor->shape_count; j++) {
            Convex zone = shape_place(&sensor->shapes[j], &sensor->pose);
            if (shape_meets(&mover, delta, &zone))
                return true;
        }
    }
    return false;
}

typedef struct {
    Presence visitor, sensor;
} Pair;

/* Gives both the coordinates of the innermost frame that holds them, with `moved` where it `was`.
 * So the same two poses give the same answer to the last bit, whichever of them changed, and
 * however that frame moves. That is what makes enter and leave alternate. */
static Pair pair_of(const Presence *a, const Presence *b, const Frame *moved, const Pose *was)
{
    Pair pair = a->is_sensor ? (Pair){*b, *a} : (Pair){*a, *b};
    while (pair.visitor.frame != pair.sensor.frame) {
        Presence *inner =
            frame_is_within(pair.sensor.frame, pair.visitor.frame) ? &pair.sensor : &pair.visitor;
        inner->pose =
            pose_compose(inner->frame == moved ? was : &inner->frame->local, &inner->pose);
        inner->frame = inner->frame->parent;
    }
    return pair;
}

static bool meets(const Notice *notice, const Pair *pair, Vec3 delta)
{
    const Presence *visitor = &pair->visitor, *sensor = &pair->sensor;
    return groups_meet(visitor->group, visitor->mask, sensor->group, sensor->mask) &&
           shapes_meet(notice->world, visitor, delta, sensor);
}

static Vec3 offset_of(const Pair *pair)
{
    return vec3_sub(pair->visitor.pose.origin, pair->sensor.pose.origin);
}

static void tell(const Notice *notice, const Presence *other, EventType type)
{
    const Presence *sensor = other->is_sensor ? other : notice->latest;
    const Presence *visitor = other->is_sensor ? notice->latest : other;
    world_emit(notice->world, visitor->frame,
               (Event){.type = type,
                       .id = visitor->id,
                       .position = visitor->pose.origin,
                       .other = sensor->id});
}

/* `local` holds the other in its frame. */
static void compare(const Notice *notice, const Presence *other, Box local)
{
    world_pause(notice->world);
    const Frame *moved = notice->moved;
    if (other->id == notice->latest->id ||
        (moved &&
         frame_is_within(other->frame, moved) == frame_is_within(notice->latest->frame, moved)))
        return;
    Box bounds = other->frame->parent ? pose_box(&other->frame->pose, local) : local;
    if (!box_overlaps(&bounds, &notice->box) || box_overlaps(&bounds, &notice->searched))
        return;
    Pair before =
             pair_of(notice->before ? notice->before : notice->latest, other, moved, notice->was),
         after = pair_of(notice->latest, other, NULL, NULL);
    bool was = notice->before && meets(notice, &before, vec3(0, 0, 0)),
         is = notice->after && meets(notice, &after, vec3(0, 0, 0));
    bool through = !was && !is && notice->swept &&
                   meets(notice, &before, vec3_sub(offset_of(&after), offset_of(&before)));
    if (through || (is && !was))
        tell(notice, other, EVENT_SENSOR_ENTER);
    if (through || (was && !is))
        tell(notice, other, EVENT_SENSOR_LEAVE);
}

/* Most steps near a sensor stay well within it, which is quick to see. */
static bool stays_within(const Notice *notice, const Object *sensor)
{
    if (!notice->is_step || sensor->frame != notice->latest->frame)
        return false;
    Convex zone = shape_place(sensor->spec.envelope.items, &sensor->pose);
    return convex_holds_middle(&zone, &notice->from) && convex_holds_middle(&zone, &notice->to);
}

static bool visit_object(void *context, uint32_t slot)
{
    const Notice *notice = context;
    const Object *object = &notice->world->objects.items[slot];
    if (stays_within(notice, object))
        return true;
    Presence other = presence_of_object(object);
    compare(notice, &other, object->bounds);
    return true;
}

static bool visit_body(void *context, uint32_t slot)
{
    const Notice *notice = context;
    Shape shape;
    const Body *body = &notice->world->bodies.items[slot];
    BodyMark mark = body_mark(body);
    Presence other = presence_of_body(body->id, &mark, &shape);
    compare(notice, &other, body_bounds(body));
    return true;
}

/* The work has no budget, since an event that was left out could never be made up for. */
static bool search_frame(void *context, const Frame *frame, const Box *box)
{
    Notice *notice = context;
    const World *world = notice->world;
    long work = LONG_MAX;
    if (!notice->latest->is_sensor)
        return broad_phase_scan(&world->near_sensors, frame->number, box, visit_object, notice,
                                &work);
    return broad_phase_scan(&world->near_bodies, frame->number, box, visit_body, notice, &work) &&
           broad_phase_scan(&world->near_objects, frame->number, box, visit_object, notice, &work);
}

/* Searches two places, and if the change was swept what lies between them. */
static void search(Notice *notice, Box from, Box to, FrameBoxVisitor *visit)
{
    Box boxes[] = {notice->swept ? box_union(from, to) : from, notice->swept ? box_empty() : to};
    notice->searched = box_empty();
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        if (box_is_empty(boxes[i]))
            continue;
        long work = LONG_MAX;
        notice->box = boxes[i];
        overlap_frames(notice->world, &boxes[i], visit, notice, &work);
        notice->searched = boxes[i];
    }
}

static void notice_change(World *world, const Presence *before, const Presence *after, bool swept)
{
    const Presence *latest = after ? after : before;
    if (!latest || (!latest->is_sensor && world->near_sensors.count == 0))
        return;
    Notice notice = {world, before, after, latest,
                     .swept = swept && before && after && before->frame == after->frame};
    notice.is_step = notice.swept && !latest->is_sensor && before->group == after->group &&
                     before->mask == after->mask;
    if (notice.is_step) {
        notice.from = shape_place(before->shapes, &before->pose);
        notice.to = shape_place(after->shapes, &after->pose);
    }
    world_pause(world);
    search(&notice, bounds_of(before), bounds_of(after), search_frame);
}

static void note_stray(World *world, const Presence *presence)
{
    const Box *reach = &presence->frame->reach;
    for (size_t i = 0; i < presence->shape_count; i++) {
        Convex convex = shape_place(&presence->shapes[i], &presence->pose);
        Box box = convex_bounds(&convex);
        Vec3 out = vec3_max(vec3_sub(box.max, reach->max), vec3_sub(reach->min, box.min));
        world->stray = greater(world->stray, vec3_length(vec3_max(out, vec3(0, 0, 0))));
    }
}

void sensors_notice(World *world, const Presence *before, const Presence *after, bool swept)
{
    if (after && after->frame->parent)
        note_stray(world, after);
    if (before && after && before->is_sensor != after->is_sensor) {
        notice_change(world, before, NULL, false);
        notice_change(world, NULL, after, false);
    } else {
        notice_change(world, before, after, swept);
    }
}

/* A sensor near a frame that has moved: its counterparts are those on the frame's other side. */
static bool review_sensor(void *context, uint32_t slot)
{
    Notice notice = *(const Notice *)context;
    Presence sensor = presence_of_object(&notice.world->objects.items[slot]);
    Box bounds = bounds_of(&sensor);
    if (!box_overlaps(&bounds, &notice.box) || box_overlaps(&bounds, &notice.searched))
        return true;
    Pose then = pose_compose(&notice.moved->parent->pose, notice.was), now = notice.moved->pose;
    bool is_aboard = frame_is_within(sensor.frame, notice.moved);
    Pose inverse = pose_inverse(is_aboard ? &now : &then),
         shift = pose_compose(is_aboard ? &then : &now, &inverse);
    notice.before = notice.after = notice.latest = &sensor;
    search(&notice, box_grown(pose_box(&shift, bounds), TOUCH_DEPTH), bounds, search_frame);
    return true;
}

static bool review_frame(void *context, const Frame *frame, const Box *box)
{
    const Notice *notice = context;
    long work = LONG_MAX;
    return broad_phase_scan(&notice->world->near_sensors, frame->number, box, review_sensor,
                            context, &work);
}

void sensors_notice_frame(World *world, const Frame *frame, const Pose *was, bool swept)
{
    if (world->near_sensors.count == 0)
        return;
    Pose then = pose_compose(&frame->parent->pose, was);
    Box reach = box_grown(frame->reach, overlap_margin(world));
    Notice notice = {world, .swept = swept, .moved = frame, .was = was};
    search(&notice, pose_box(&then, reach), pose_box(&frame->pose, reach), review_frame);
}
