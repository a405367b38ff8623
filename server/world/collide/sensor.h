/* Tells who enters and leaves sensors. It keeps no lists of who is inside: each change of anything
 * is shown to it as before and after. It allocates nothing.
 *
 * A body or an object is inside a sensor, in any frame, while their groups and masks meet and
 * they share more than TOUCH_DEPTH. It needn't be solid or moving, but is never another sensor.
 * For each pair, enter and leave alternate, whichever of the two is added, moved, changed or
 * removed. A swept move right through gives both; a jump across gives neither. */
#ifndef FOOTING_WORLD_COLLIDE_SENSOR_H
#define FOOTING_WORLD_COLLIDE_SENSOR_H

#include "world/state/lookup.h"

/* Where a body is, and its size. */
typedef struct {
    const Frame *frame;
    Vec3 feet;
    double radius, height;
    uint16_t group, mask;
} BodyMark;

static inline BodyMark body_mark(const Body *body)
{
    const BodySettings *settings = &body->profile->settings;
    return (BodyMark){body->move.frame, body->move.feet, settings->radius,
                      settings->height, settings->group, settings->mask};
}

/* A body or an object, as sensors see it. */
typedef struct {
    Id id;
    const Frame *frame;
    Pose pose; /* in the frame */
    const Shape *shapes;
    size_t shape_count;
    uint16_t group, mask;
    bool is_sensor;
} Presence;

/* These borrow the object's envelope, or `*shape`, which is filled in. */
Presence presence_of_object(const Object *object);
Presence presence_of_body(Id id, const BodyMark *mark, Shape *shape);

/* `before` is NULL for one that has come, and `after` for one that has gone. With `swept`, it went
 * straight from one to the other; without, it jumped. Everything else must be as it was
 * last shown. */
void sensors_notice(World *world, const Presence *before, const Presence *after, bool swept);
/* Call it once a frame has moved from the pose `was` in its parent. */
void sensors_notice_frame(World *world, const Frame *frame, const Pose *was, bool swept);

#endif
