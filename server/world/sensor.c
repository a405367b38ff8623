#include "world/sensor.h"

#include <limits.h>

#include "geometry/convex.h"
#include "world/state.h"

/* One change, and the place in which its counterparts are being sought. */
typedef struct {
    World *world;
    const Presence *before, *after; /* in one frame, and both sensors or neither */
    const Presence *latest;
    bool swept;
    Box box;
    Box searched; /* what touches this has been dealt with */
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

static Box bounds_of(const Presence *presence)
{
    Box bounds = box_empty();
    for (size_t i = 0; presence && i < presence->shape_count; i++) {
        Convex convex = shape_place(&presence->shapes[i], &presence->pose);
        bounds = box_union(bounds, convex_bounds(&convex));
    }
    return bounds;
}

static bool shapes_meet(const Presence *visitor, Vec3 delta, const Presence *sensor)
{
    for (size_t i = 0; i < visitor->shape_count; i++) {
        Convex mover = shape_place(&visitor->shapes[i], &visitor->pose);
        Box path = convex_bounds(&mover);
        path = box_union(path, (Box){vec3_add(path.min, delta), vec3_add(path.max, delta)});
        for (size_t j = 0; j < sensor->shape_count; j++) {
            Convex zone = shape_place(&sensor->shapes[j], &sensor->pose);
            Box bounds = convex_bounds(&zone);
            if (box_overlaps(&path, &bounds) && convex_passes(&mover, delta, &zone))
                return true;
        }
    }
    return false;
}

/* The sensor always comes second, so that the same two poses give the same answer to the last bit,
 * whichever of them changed. That is what makes enter and leave alternate. */
static bool meets(const Presence *changed, Vec3 delta, const Presence *other)
{
    if (!changed || !groups_meet(changed->group, changed->mask, other->group, other->mask))
        return false;
    return changed->is_sensor ? shapes_meet(other, vec3_scale(delta, -1), changed)
                              : shapes_meet(changed, delta, other);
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

static void compare(const Notice *notice, const Presence *other, Box bounds)
{
    if (other->id == notice->latest->id || !box_overlaps(&bounds, &notice->box) ||
        box_overlaps(&bounds, &notice->searched))
        return;
    const Presence *before = notice->before, *after = notice->after;
    bool was = meets(before, vec3(0, 0, 0), other), is = meets(after, vec3(0, 0, 0), other);
    bool through = !was && !is && notice->swept &&
                   meets(before, vec3_sub(after->pose.origin, before->pose.origin), other);
    if (through || (is && !was))
        tell(notice, other, EVENT_SENSOR_ENTER);
    if (through || (was && !is))
        tell(notice, other, EVENT_SENSOR_LEAVE);
}

static bool visit_object(void *context, uint32_t slot)
{
    const Notice *notice = context;
    const Object *object = &notice->world->objects.items[slot];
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
    compare(notice, &other, bounds_of(&other));
    return true;
}

/* The work has no budget, since an event that was left out could never be made up for. */
static void search(Notice *notice, Box box)
{
    if (box_is_empty(box))
        return;
    const World *world = notice->world;
    uint32_t frame = notice->latest->frame->number;
    long work = LONG_MAX;
    notice->box = box;
    if (notice->latest->is_sensor) {
        nearby_scan(&world->near_bodies, frame, &box, visit_body, notice, &work);
        nearby_scan(&world->near_objects, frame, &box, visit_object, notice, &work);
    } else {
        nearby_scan(&world->near_sensors, frame, &box, visit_object, notice, &work);
    }
    notice->searched = box;
}

static void notice_change(World *world, const Presence *before, const Presence *after, bool swept)
{
    const Presence *latest = after ? after : before;
    if (!latest || (!latest->is_sensor && world->near_sensors.count == 0))
        return;
    Notice notice = {
        world, before, after, latest, swept && before && after, .searched = box_empty()};
    if (notice.swept) {
        search(&notice, box_union(bounds_of(before), bounds_of(after)));
    } else {
        search(&notice, bounds_of(before));
        search(&notice, bounds_of(after));
    }
}

void sensors_notice(World *world, const Presence *before, const Presence *after, bool swept)
{
    if (before && after &&
        (before->frame != after->frame || before->is_sensor != after->is_sensor)) {
        notice_change(world, before, NULL, false);
        notice_change(world, NULL, after, false);
    } else {
        notice_change(world, before, after, swept);
    }
}
