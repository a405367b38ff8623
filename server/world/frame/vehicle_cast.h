/* What is in the way of a vehicle: of its envelope, and of the objects that are attached to it.
 * Bodies never are. Nothing here changes the world, or allocates. */
#ifndef FOOTING_WORLD_FRAME_VEHICLE_CAST_H
#define FOOTING_WORLD_FRAME_VEHICLE_CAST_H

#include "world/collide/shape_cast.h"

/* How its shapes differ from the model's. A zeroed one leaves them as they are. */
typedef struct {
    Vec3 margin; /* what each side loses, along each of the vehicle's axes; it may be negative */
    bool is_raised;
    double bottom; /* then nothing reaches below this height in the vehicle */
} Trim;

typedef struct {
    const World *world;
    const Frame *vehicle;
    long *work;
    Trim trim;
    ShapeFilter *heeds; /* or NULL */
    const void *context;
} VehicleCast;

/* Both are in the vehicle's coordinates. */
Shape shape_trimmed(const Shape *shape, const Trim *trim);
Box shape_bounds(const Shape *shape);

/* Each moves `pose` as far along `delta` as is clear, or for no move at all tells what overlaps
 * there. The second casts one shape, untrimmed, in the vehicle's place. */
ShapeHit vehicle_cast(const VehicleCast *cast, Pose *pose, Vec3 delta);
ShapeHit vehicle_cast_shape(const VehicleCast *cast, Shape shape, Pose *pose, Vec3 delta);

static inline ShapeHit vehicle_cast_advance(const VehicleCast *cast, Pose *pose, Vec3 delta)
{
    return vec3_length(delta) > 0 ? vehicle_cast(cast, pose, delta) : (ShapeHit){0};
}

static inline ShapeHit vehicle_cast_overlap(const VehicleCast *cast, const Pose *pose)
{
    Pose same = *pose;
    return vehicle_cast(cast, &same, vec3(0, 0, 0));
}

static inline Shape shape_of_box(Box box)
{
    return (Shape){SHAPE_BOX, vec3_scale(vec3_sub(box.max, box.min), 0.5),
                   vec3_lerp(box.min, box.max, 0.5), QUAT_IDENTITY, NULL};
}

#endif
