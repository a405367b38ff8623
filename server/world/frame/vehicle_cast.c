#include "world/frame/vehicle_cast.h"

/* No trim leaves a shape less than this each way from its middle, in metres. */
#define SLIVER 0.01

/* All the vehicle's parts, each as far as those before it got. */
typedef struct {
    const VehicleCast *cast;
    Pose pose;
    Vec3 delta;
    bool is_sweep;
    ShapeHit stop;
} Parts;

Box shape_bounds(const Shape *shape)
{
    return envelope_bounds(&(Envelope){(Shape *)shape, 1, 1}, &POSE_IDENTITY);
}

static Vec3 magnitudes(Vec3 v)
{
    return vec3(fabs(v.x), fabs(v.y), fabs(v.z));
}

static Vec3 kept_round(ShapeKind kind, Vec3 half)
{
    if (kind == SHAPE_SPHERE)
        half.y = lesser(half.y, lesser(half.x, half.z));
    if (kind == SHAPE_SPHERE || kind == SHAPE_CAPSULE)
        half.x = lesser(half.x, half.y);
    if (kind == SHAPE_SPHERE || kind == SHAPE_CAPSULE || kind == SHAPE_CYLINDER)
        half.x = half.z = lesser(half.x, half.z);
    return half;
}

Shape shape_trimmed(const Shape *shape, const Trim *trim)
{
    Shape trimmed = *shape;
    trimmed.centre = vec3(0, 0, 0);
    trimmed.rotation = QUAT_IDENTITY;
    Box own = shape_bounds(&trimmed);
    Vec3 least = {SLIVER, SLIVER, SLIVER}, middle = vec3_lerp(own.min, own.max, 0.5),
         was = vec3_max(vec3_sub(own.max, middle), least);
    Pose axes = pose_make(shape->centre, shape->rotation);
    Vec3 centre = pose_apply(&axes, middle), up = magnitudes(vec3(axes.x.y, axes.y.y, axes.z.y));
    Vec3 margin = {vec3_dot(vec3_times(axes.x, axes.x), trim->margin),
                   vec3_dot(vec3_times(axes.y, axes.y), trim->margin),
                   vec3_dot(vec3_times(axes.z, axes.z), trim->margin)};
    Vec3 half = vec3_max(vec3_sub(was, margin), least);
    double bottom = trim->is_raised ? trim->bottom : -INFINITY,
           below = greater(bottom - (centre.y - vec3_dot(up, half)), 0);
    half = kept_round(shape->kind, vec3_max(vec3_sub(half, vec3_scale(up, below / 2)), least));
    centre.y = greater(centre.y, bottom + vec3_dot(up, half));

    Vec3 scale = {half.x / was.x, half.y / was.y, half.z / was.z};
    trimmed.half = shape->hull ? vec3_times(shape->half, scale) : half;
    trimmed.centre = vec3_sub(centre, pose_turn(&axes, vec3_times(middle, scale)));
    trimmed.rotation = shape->rotation;
    return trimmed;
}

/* `envelope` is in the vehicle's coordinates. False once an overlap is known. */
static bool cast_envelope(Parts *parts, Envelope envelope, uint16_t group, uint16_t mask)
{
    const VehicleCast *own = parts->cast;
    Object part = {.id = own->vehicle->id,
                   .frame = own->vehicle->parent,
                   .spec = {.envelope = envelope, .group = group, .mask = mask}};
    ShapeCast cast = {own->world,
                      &part,
                      parts->pose,
                      own->work,
                      .passes_bodies = true,
                      .heeds = own->heeds,
                      .context = own->context};
    ShapeHit stop =
        parts->is_sweep ? shape_cast_advance(&cast, parts->delta) : shape_cast_overlap(&cast);
    if (stop.blocked) {
        parts->stop = stop;
        parts->delta = vec3_sub(cast.pose.origin, parts->pose.origin);
    }
    return parts->is_sweep || !stop.blocked;
}

static bool is_trimmed(const Trim *trim)
{
    return trim->is_raised || !vec3_equal(trim->margin, vec3(0, 0, 0));
}

static bool cast_part(Parts *parts, Shape shape, uint16_t group, uint16_t mask)
{
    if (is_trimmed(&parts->cast->trim))
        shape = shape_trimmed(&shape, &parts->cast->trim);
    return cast_envelope(parts, (Envelope){&shape, 1, 1}, group, mask);
}

static bool cast_own_envelope(Parts *parts)
{
    const Frame *vehicle = parts->cast->vehicle;
    const Envelope *envelope = &vehicle->model->envelope;
    if (!is_trimmed(&parts->cast->trim))
        return cast_envelope(parts, *envelope, vehicle->group, vehicle->mask);
    for (size_t i = 0; i < envelope->count; i++)
        if (!cast_part(parts, envelope->items[i], vehicle->group, vehicle->mask))
            return false;
    return true;
}

/* It meets what both it and the vehicle do. */
static bool cast_attached(void *context, uint32_t slot)
{
    Parts *parts = context;
    const Object *object = &parts->cast->world->objects.items[slot];
    const ObjectSpec *spec = &object->spec;
    for (size_t i = 0; object_is_attached(object) && i < spec->envelope.count; i++) {
        Shape shape = spec->envelope.items[i];
        shape.centre = pose_apply(&object->pose, shape.centre);
        shape.rotation = quat_after(spec->rotation, shape.rotation);
        if (!cast_part(parts, shape, spec->group, spec->mask & parts->cast->vehicle->mask))
            return false;
    }
    return true;
}

/* Most moves meet nothing, which the box round them all shows at once. */
static bool attached_may_meet(const Parts *parts)
{
    const VehicleCast *cast = parts->cast;
    const Frame *vehicle = cast->vehicle;
    if (box_is_empty(vehicle->attached))
        return false;
    Box box = vehicle->attached;
    if (cast->trim.is_raised)
        box.max.y = greater(box.max.y, cast->trim.bottom);
    Shape shape = shape_of_box(box_grown(box, greater(-cast->trim.margin.x, 0) + 2 * SLIVER));
    Envelope all = {&shape, 1, 1};
    VehicleCast plain = {.world = cast->world, .vehicle = vehicle, .work = cast->work};
    Parts around = {&plain, parts->pose, parts->delta, false, {0}};
    if (cast_envelope(&around, all, UINT16_MAX, vehicle->mask) && parts->is_sweep) {
        around.is_sweep = true;
        cast_envelope(&around, all, UINT16_MAX, vehicle->mask);
    }
    return around.stop.blocked;
}

static Parts parts_begin(const VehicleCast *cast, const Pose *pose, Vec3 delta)
{
    return (Parts){cast, *pose, delta, !vec3_equal(delta, vec3(0, 0, 0)), {0}};
}

ShapeHit vehicle_cast(const VehicleCast *cast, Pose *pose, Vec3 delta)
{
    const Frame *vehicle = cast->vehicle;
    Parts parts = parts_begin(cast, pose, delta);
    if (cast_own_envelope(&parts) && attached_may_meet(&parts))
        broad_phase_scan(&cast->world->near_objects, vehicle->number, &vehicle->attached,
                         cast_attached, &parts, cast->work);
    if (*cast->work < 0 && !box_is_empty(vehicle->attached))
        return (ShapeHit){.blocked = true};
    pose->origin = vec3_add(pose->origin, parts.delta);
    return parts.stop;
}

ShapeHit vehicle_cast_shape(const VehicleCast *cast, Shape shape, Pose *pose, Vec3 delta)
{
    Parts parts = parts_begin(cast, pose, delta);
    cast_envelope(&parts, (Envelope){&shape, 1, 1}, cast->vehicle->group, cast->vehicle->mask);
    pose->origin = vec3_add(pose->origin, parts.delta);
    return parts.stop;
}
