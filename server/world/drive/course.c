#include "world/drive/course.h"

#define MAX_STRETCHES 256
/* Slower than this, in m/s, it may be wedged between walls with nothing under it. */
#define WEDGED_SPEED 0.1

/* One try at a course. */
typedef struct {
    const Course *course;
    Vec3 bend; /* how far its middle is off the straight way */
    bool is_correction;
    double seconds; /* of each stretch */
    Attitude at;
    Trajectory trajectory;
    Vec3 normal;    /* of what stopped it */
    double highest; /* that a correction's fall may be stopped at */
} Way;

/* `left` is the part of the way that it couldn't go. */
static DriveFault fault_of(const Chassis *chassis, ShapeHit hit, Vec3 left)
{
    bool is_envelope =
        world_object(chassis->world, hit.other) || vehicle_behind(chassis->world, hit.other);
    Rule rule = is_envelope                             ? RULE_ENVELOPE
                : hit.normal.y >= chassis->floor_normal ? RULE_FLOOR
                                                        : RULE_WALL;
    return (DriveFault){true, rule,
                        rule == RULE_FLOOR ? fabs(vec3_dot(left, hit.normal)) : vec3_length(left),
                        hit.other};
}

/* Goes to `to`, or if its height is free and a floor is in the way, to a place above that. */
static ShapeHit drive_over(Way *way, Attitude to, bool height_is_free)
{
    Chassis *chassis = way->course->chassis;
    Attitude from = way->at;
    ShapeHit hit = chassis_advance(chassis, &way->at, to);
    /* A fall ends where it is stopped, though its flight would have gone on under the ground. */
    if (way->is_correction && hit.normal.y > 0.05 && to.centre.y < from.centre.y) {
        from = way->at;
        double low = from.centre.y - chassis_depth(chassis, from.rotation);
        way->trajectory.height = greater(way->trajectory.height, lesser(low, way->highest));
    }
    if (!hit.blocked || !height_is_free || hit.normal.y < chassis->floor_normal)
        return hit;
    double run = vec2_length(vec2_of(vec3_sub(to.centre, from.centre))), lowest = to.centre.y;
    static const double slopes[] = {-0.5, 0, 0.5, 1.2};
    for (size_t i = 0; i < COUNT_OF(slopes); i++) {
        Attitude at = from;
        to.centre.y = from.centre.y + slopes[i] * run;
        if (to.centre.y > lowest && !chassis_advance(chassis, &at, to).blocked) {
            way->at = at;
            return (ShapeHit){0};
        }
    }
    return hit;
}

/* Takes the support where the way has got to from `from`. */
static DriveFault stand(Way *way, Attitude from, double seconds_left, bool is_last)
{
    const Course *course = way->course;
    Chassis *chassis = course->chassis;
    Trajectory *trajectory = &way->trajectory;
    Stretch stretch = {way->at,
                       vec3_sub(way->at.centre, from.centre),
                       course->speed,
                       course->thrown,
                       way->seconds,
                       seconds_left,
                       vec3_distance(course->from.centre, course->to.centre) / 2,
                       is_last,
                       course->tumbles};
    Vec2 across = vec2_of(stretch.delta);
    Terrain terrain =
        terrain_under(chassis, way->at, vec2_scale(across, 1 / greater(vec2_length(across), SKIN)),
                      stretch.below, trajectory->sea);
    double inland = chassis->medium == DRIVE_WATER
                        ? trajectory_keep_afloat(trajectory, chassis, &terrain, &stretch)
                        : 0;
    if (inland > 0)
        return (DriveFault){true, RULE_MEDIUM, inland, 0};
    double excess = trajectory_follow(trajectory, chassis, &terrain, &stretch);
    return (DriveFault){excess > 0, RULE_HEIGHT, excess, 0};
}

/* The trajectory has been aged for it. A stretch that fails ends at a wall, or else where it began.
 */
static DriveFault take_stretch(Way *way, Attitude to, double seconds_left, bool is_last)
{
    Chassis *chassis = way->course->chassis;
    bool flies = chassis->medium == DRIVE_AIR,
         height_is_free = !flies && (!is_last || way->is_correction);
    if (height_is_free)
        to.centre.y =
            lesser(to.centre.y, way->trajectory.height + (way->is_correction ? 0 : chassis->gap) +
                                    chassis_depth(chassis, to.rotation));
    Way before = *way;
    ShapeHit hit = drive_over(way, to, height_is_free);
    DriveFault stop = {0}, fault = {0};
    if (hit.blocked) {
        stop = fault_of(chassis, hit, vec3_sub(way->course->to.centre, way->at.centre));
        way->normal = hit.normal;
    }
    if (!flies && (!hit.blocked || way->is_correction))
        fault = stand(way, before.at, seconds_left, is_last);
    if (fault.found)
        *way = before;
    if (fault.found && way->is_correction)
        stand(way, before.at, seconds_left, is_last);
    return stop.found ? stop : fault;
}

static bool is_wedged(const Course *course)
{
    return vec3_distance(course->from.centre, course->to.centre) <=
               WEDGED_SPEED * course->seconds &&
           chassis_is_wedged(course->chassis, course->from);
}

static DriveFault take_way(Way *way)
{
    const Course *course = way->course;
    const Chassis *chassis = course->chassis;
    double length =
               vec3_distance(course->from.centre, course->to.centre) + 2 * vec3_length(way->bend),
           stride = greater(chassis->length / 4, 0.25);
    int count =
        (int)clamp(ceil(length / stride), vec3_length(way->bend) > 0 ? 2 : 1, MAX_STRETCHES);
    if (chassis->medium == DRIVE_AIR && count > 4)
        count = vec3_length(way->bend) > 0 ? 4 : 1;
    bool hangs = chassis->medium == DRIVE_AIR || (!way->trajectory.is_firm && is_wedged(course));
    way->seconds = course->seconds / count;
    DriveFault first = {0};
    for (int i = 1; i <= count && (way->is_correction || !first.found); i++) {
        double share = (double)i / count;
        Attitude to = {vec3_add(vec3_lerp(course->from.centre, course->to.centre, share),
                                vec3_scale(way->bend, 4 * share * (1 - share))),
                       quat_blend(course->from.rotation, course->to.rotation, share)};
        /* One that was stopped spends the rest of its time falling. */
        to = first.found ? way->at : i == count ? course->to : to;
        trajectory_age(&way->trajectory, chassis->world->level->gravity, hangs ? 0 : way->seconds);
        DriveFault fault = take_stretch(way, to, course->seconds * (1 - share), i == count);
        first = first.found ? first : fault;
    }
    way->trajectory.supported |= hangs;
    return first;
}

/* The furthest that its middle can have been off the straight way, for a turn, a flight or a
 * bounce, within the length that it has to spare. */
static double most_bend(const Course *course, double chord, double spare)
{
    double swing = chassis_swing(course->chassis, course->from.rotation, course->to.rotation),
           seconds = course->seconds;
    double likely = chord * lesser(2 * seconds, 0.4) + swing / 3 +
                    course->chassis->world->level->gravity * seconds * seconds / 8;
    return lesser(likely, sqrt((2 * chord + spare) * spare * 3 / 16));
}

DriveFault course_judge(const Course *course, Trajectory *trajectory, double *spare)
{
    const Way start = {.course = course, .at = course->from, .trajectory = *trajectory};
    Way way = start;
    DriveFault fault = take_way(&way);
    if (!fault.found) {
        *trajectory = way.trajectory;
        return fault;
    }
    if (chassis_overlap(course->chassis, course->to).blocked)
        return fault;
    Vec3 line = vec3_sub(course->to.centre, course->from.centre);
    double chord = vec3_length(line), most = most_bend(course, chord, *spare);
    Vec3 side = vec3_scale(vec3(-line.z, 0, line.x), 1 / greater(vec2_length(vec2_of(line)), SKIN));
    const Vec3 ways[] = {way.normal, {0, 1, 0}, side, vec3_scale(side, -1)};
    for (size_t i = 0; i < 2 * COUNT_OF(ways) && most > SKIN; i++) {
        double size = i < COUNT_OF(ways) ? most / 3 : most;
        way = start;
        way.bend = vec3_scale(ways[i % COUNT_OF(ways)], size);
        if (vec3_length(way.bend) > 0 && !take_way(&way).found) {
            *trajectory = way.trajectory;
            *spare -= sqrt(chord * chord + size * size * 16 / 3) - chord;
            return (DriveFault){0};
        }
    }
    return fault;
}

/* Its client is to carry on from there, so it isn't left with its wheels in the ground. */
static void lift_on_to_wheels(Way *way)
{
    Chassis *chassis = way->course->chassis;
    Pose pose = chassis_pose(chassis, way->at);
    double height = chassis->heart.centre.y - chassis->box.min.y;
    if (chassis->medium != DRIVE_GROUND || pose.y.y < chassis->floor_normal)
        return;
    Sounding ground = chassis_sound(chassis, way->at.centre, height / pose.y.y);
    Attitude raised = way->at;
    raised.centre.y = ground.height + height / pose.y.y;
    if (ground.found && ground.normal.y >= chassis->floor_normal)
        chassis_advance(chassis, &way->at, raised);
}

DriveFault course_follow(const Course *course, Trajectory *trajectory, Attitude *reached)
{
    Way way = {.course = course,
               .is_correction = true,
               .at = course->from,
               .trajectory = *trajectory,
               .highest = greater(trajectory->height, trajectory->cap)};
    DriveFault stop = take_way(&way);
    lift_on_to_wheels(&way);
    *trajectory = way.trajectory;
    *reached = way.at;
    return stop;
}
