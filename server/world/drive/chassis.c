#include "world/drive/chassis.h"

/* In metres, for a vehicle of a car's size or more: how far its sides may be in a wall, the highest
 * kerb that its wheels may stand beside, and how far they may be off the ground or a keel off the
 * water. */
#define MARGIN 0.15
#define KERB 0.45
#define GROUND_GAP 0.5
#define WATER_GAP 1.0
/* An engine's frame, in seconds. */
#define FRAME (1.0 / 60)
/* Engines climb a little more than the level's `slope_limit`, by this many degrees. */
#define SLOPE_SLACK 5
/* Floors stay under this height above a deck, in metres, so that no rider is buried. */
#define WAIST 0.8
#define MAX_TURN_STEPS 32
/* Half the size of what looks down, in metres. It is a box, so that an edge gives no slope. */
#define PLUMB 0.005

#define NO_MOVE ((Vec3){0, 0, 0})

static Vec3 all_ways(double size)
{
    return vec3(size, size, size);
}

static Trim core_trim(const Chassis *chassis)
{
    return (Trim){vec3_add(all_ways(chassis->margin), chassis->give),
                  chassis->medium == DRIVE_GROUND,
                  chassis->box.min.y + chassis->kerb + chassis->give.y};
}

static Shape find_heart(const Chassis *chassis)
{
    const Envelope *envelope = &chassis->vehicle->model->envelope;
    Trim trim = core_trim(chassis);
    Shape largest = {0};
    double most = -1;
    for (size_t i = 0; i < envelope->count; i++) {
        Shape core = shape_trimmed(&envelope->items[i], &trim),
              box = shape_of_box(shape_bounds(&core));
        double size = box.half.x * box.half.y * box.half.z;
        if (size > most) {
            most = size;
            largest = box;
        }
    }
    /* Well within the box, since the shape may not fill that. */
    double radius =
               greater(lesser(largest.half.y, lesser(largest.half.x, largest.half.z)) / 2, 0.01),
           tall = chassis->medium == DRIVE_GROUND ? greater(largest.half.y, radius) : radius;
    return (Shape){SHAPE_CAPSULE, {radius, tall, radius}, largest.centre, QUAT_IDENTITY, NULL};
}

Chassis chassis_of(const World *world, const Frame *vehicle, Vec3 give)
{
    Chassis chassis = {.world = world,
                       .vehicle = vehicle,
                       .medium = vehicle->driver->settings.medium,
                       .work = VEHICLE_MOVE_WORK,
                       .box = envelope_bounds(&vehicle->model->envelope, &POSE_IDENTITY),
                       .floor_normal =
                           cos_degrees(lesser(world->level->slope_limit + SLOPE_SLACK, 87))};
    chassis.box.min.y = lesser(chassis.box.min.y, 0);
    Vec3 size = vec3_sub(chassis.box.max, chassis.box.min);
    chassis.length = greater(size.x, size.z);
    chassis.margin = lesser(MARGIN, chassis.length / 10);
    chassis.kerb = lesser(KERB, greater(size.y / 3, chassis.length / 8));
    chassis.gap = chassis.medium == DRIVE_WATER ? WATER_GAP : GROUND_GAP;
    chassis.heart = find_heart(&chassis);
    Box all = box_union(chassis.box, vehicle->attached);
    chassis.arm = vec3_length(
        vec3_max(vec3_sub(all.max, chassis.heart.centre), vec3_sub(chassis.heart.centre, all.min)));
    chassis.give = give;
    return chassis;
}

Attitude chassis_attitude(const Chassis *chassis, Vec3 origin, Quat rotation)
{
    Pose pose = pose_make(origin, rotation);
    return (Attitude){pose_apply(&pose, chassis->heart.centre), rotation};
}

Pose chassis_pose(const Chassis *chassis, Attitude at)
{
    Pose pose = pose_make(at.centre, at.rotation);
    pose.origin = vec3_sub(at.centre, pose_turn(&pose, chassis->heart.centre));
    return pose;
}

double chassis_depth(const Chassis *chassis, Quat rotation)
{
    Pose pose = chassis_pose(chassis, (Attitude){.rotation = rotation});
    return -pose_box(&pose, chassis->box).min.y;
}

double chassis_swing(const Chassis *chassis, Quat from, Quat to)
{
    return quat_degrees_between(from, to) * M_PI / 180 * chassis->arm;
}

const Frame *vehicle_behind(const World *world, Id id)
{
    if (id == 0)
        return NULL;
    const Object *object = world_object(world, id);
    const Frame *frame = object ? object->frame : frame_find(world, id);
    return frame && frame->kind == FRAME_VEHICLE ? frame : NULL;
}

/* Each driver sees the others late, so honest ones overlap here where they never did in a game. */
static bool is_solid(const void *context, Id other, Vec3 normal)
{
    (void)normal;
    const World *world = ((const Chassis *)context)->world;
    const Frame *vehicle = vehicle_behind(world, other);
    return !vehicle || !vehicle_is_driven(world, vehicle);
}

static bool is_floor(const void *context, Id other, Vec3 normal)
{
    return normal.y >= ((const Chassis *)context)->floor_normal && is_solid(context, other, normal);
}

static bool is_wall(const void *context, Id other, Vec3 normal)
{
    return normal.y < ((const Chassis *)context)->floor_normal && is_solid(context, other, normal);
}

/* Two drivers could otherwise take turns on each other's roofs. */
static bool can_bear(const void *context, Id other, Vec3 normal)
{
    (void)normal;
    const Frame *vehicle = vehicle_behind(((const Chassis *)context)->world, other);
    const Driver *driver = vehicle ? vehicle->driver : NULL;
    return !driver || !driver->has_wheel || driver->settings.medium == DRIVE_AIR ||
           driver->driving.trajectory.is_firm;
}

static VehicleCast cast_of(Chassis *chassis, Trim trim, ShapeFilter *heeds)
{
    return (VehicleCast){chassis->world, chassis->vehicle, &chassis->work, trim, heeds, chassis};
}

/* Of the core, the riders' room and the heart, each as far as those before it got. */
static ShapeHit cast_all(Chassis *chassis, Attitude *at, Vec3 delta)
{
    const Model *model = chassis->vehicle->model;
    bool has_wheels = chassis->medium == DRIVE_GROUND, is_sweep = !vec3_equal(delta, NO_MOVE);
    Trim core = core_trim(chassis), room = core;
    room.bottom = greater(core.bottom, model->bounds.min.y + WAIST);
    Shape heart = chassis->heart;
    heart.half.y = greater(heart.half.y - chassis->give.y, heart.half.x);
    VehicleCast casts[] = {cast_of(chassis, core, is_solid),
                           cast_of(chassis, core, has_wheels ? is_wall : is_solid),
                           cast_of(chassis, room, is_floor)};
    size_t count = has_wheels && model_has_interior(model) ? 3 : 2;
    Pose start = chassis_pose(chassis, *at);
    ShapeHit first = {0};
    for (size_t i = 0; i < count && !(first.blocked && vec3_equal(delta, NO_MOVE)); i++) {
        Pose pose = start;
        ShapeHit hit = i == 0 ? vehicle_cast_shape(&casts[i], heart, &pose, delta)
                              : vehicle_cast(&casts[i], &pose, delta);
        first = hit.blocked ? hit : first;
        delta = hit.blocked && is_sweep ? vec3_sub(pose.origin, start.origin) : delta;
    }
    at->centre = vec3_add(at->centre, delta);
    return first;
}

ShapeHit chassis_overlap(Chassis *chassis, Attitude at)
{
    return cast_all(chassis, &at, NO_MOVE);
}

void chassis_fit_give(Chassis *chassis, Attitude at, Vec3 velocity)
{
    Pose pose = chassis_pose(chassis, at);
    Vec3 own = vec3_scale(pose_unturn(&pose, velocity), FRAME), had = chassis->give,
         most = vec3_scale(vec3_sub(chassis->box.max, chassis->box.min), 0.25);
    /* Riders meet nothing of the world, so a wall that came in would be no wall to them. */
    if (model_has_interior(chassis->vehicle->model))
        return;
    chassis->give = vec3_min(vec3_max(own, vec3_scale(own, -1)), most);
    Vec3 both = vec3_max(had, chassis->give);
    if (!vec3_equal(both, chassis->give) && chassis_overlap(chassis, at).blocked)
        chassis->give = both;
}

ShapeHit chassis_advance(Chassis *chassis, Attitude *at, Attitude to)
{
    Attitude from = *at;
    double swing = chassis_swing(chassis, from.rotation, to.rotation);
    int steps = (int)clamp(ceil(swing / chassis->margin), 1, MAX_TURN_STEPS);
    for (int i = 1; i <= steps; i++) {
        double share = (double)i / steps;
        Vec3 delta = vec3_sub(vec3_lerp(from.centre, to.centre, share), at->centre);
        ShapeHit hit = vec3_length(delta) > 1e-9 ? cast_all(chassis, at, delta) : (ShapeHit){0};
        if (hit.blocked)
            return hit;
        Attitude turned = {at->centre, i == steps ? to.rotation
                                                  : quat_blend(from.rotation, to.rotation, share)};
        hit = swing > 1e-9 ? chassis_overlap(chassis, turned) : hit;
        if (hit.blocked && (chassis->work < 0 || !chassis_overlap(chassis, *at).blocked))
            return hit;
        *at = turned;
    }
    return (ShapeHit){0};
}

ShapeHit chassis_brush(Chassis *chassis, Attitude at, Vec3 delta, bool floors)
{
    VehicleCast cast =
        cast_of(chassis, (Trim){.margin = all_ways(-chassis->margin)}, floors ? is_floor : is_wall);
    Pose pose = chassis_pose(chassis, at);
    return vehicle_cast(&cast, &pose, delta);
}

static ShapeHit cast_plumb(Chassis *chassis, Pose *pose, Vec3 delta)
{
    VehicleCast cast = cast_of(chassis, (Trim){0}, can_bear);
    return vehicle_cast_shape(&cast, shape_of_box(box_grown((Box){0}, PLUMB)), pose, delta);
}

bool chassis_sights(Chassis *chassis, Vec3 from, Vec3 delta)
{
    Pose pose = pose_make(from, QUAT_IDENTITY);
    return cast_plumb(chassis, &pose, delta).blocked;
}

Sounding chassis_sound(Chassis *chassis, Vec3 from, double reach)
{
    Pose pose = pose_make(from, QUAT_IDENTITY);
    ShapeHit hit = cast_plumb(chassis, &pose, vec3(0, -reach, 0));
    const Frame *vehicle = vehicle_behind(chassis->world, hit.other);
    return (Sounding){hit.blocked && hit.normal.y > 0, pose.origin.y - PLUMB, hit.normal,
                      vehicle && vehicle->driver && vehicle->driver->has_wheel};
}

bool chassis_rests(Chassis *chassis, Attitude at)
{
    Trim trim = {all_ways(chassis->margin), false, 0};
    VehicleCast cast = cast_of(chassis, trim, can_bear);
    Pose pose = chassis_pose(chassis, at);
    double wheels = envelope_bounds(&chassis->vehicle->model->envelope, &POSE_IDENTITY).min.y -
                    chassis->box.min.y;
    return vehicle_cast(&cast, &pose, vec3(0, -(wheels + chassis->margin + chassis->gap), 0))
               .normal.y > 0.05;
}

bool chassis_is_wedged(Chassis *chassis, Attitude at)
{
    double near = chassis->margin / 2;
    Vec3 down = {0, -near, 0};
    if (chassis_brush(chassis, at, down, true).blocked ||
        chassis_brush(chassis, at, down, false).blocked)
        return true;
    const Vec3 sides[] = {{near, 0, 0}, {-near, 0, 0}, {0, 0, near}, {0, 0, -near}};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        Vec3 away = chassis_brush(chassis, at, sides[i], false).normal;
        if (vec3_length(away) > 0 &&
            chassis_brush(chassis, at, vec3_scale(away, near), false).blocked)
            return true;
    }
    return false;
}
