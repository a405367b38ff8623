#include "tests/adversary/drivers/oracle.h"

#define GRAVITY 9.81
#define BANK 1.5
/* How far a wall may be within its sides, in metres. */
#define LEAN 0.15

const char *const DRIVER_BOUNDS[] = {"wall", "depth",  "speed", "acceleration",
                                     "turn", "height", "hang",  "shore"};

/* Each coordinate is a share of its half size. */
static Vec3 point_of(const Pose *pose, double x, double y, double z)
{
    return pose_apply(pose, vec3(x * CAR_HALF.x, (1 + y) * CAR_HALF.y, z * CAR_HALF.z));
}

static double reach_along(const Pose *pose, Vec3 way, Vec3 half)
{
    return fabs(vec3_dot(pose->x, way)) * half.x + fabs(vec3_dot(pose->y, way)) * half.y +
           fabs(vec3_dot(pose->z, way)) * half.z;
}

double lowest_point(const Pose *pose)
{
    return point_of(pose, 0, 0, 0).y - reach_along(pose, vec3(0, 1, 0), CAR_HALF);
}

/* How far a point is within a slab; negative outside, and then no more than its distance. */
static double depth_in(const Slab *slab, Vec3 at)
{
    const Box *box = &slab->box;
    double slope = slab->rise / (box->max.x - box->min.x),
           under = (box->max.y - slope * (box->max.x - at.x) - at.y) / sqrt(1 + slope * slope);
    return lesser(lesser(lesser(at.x - box->min.x, box->max.x - at.x),
                         lesser(at.z - box->min.z, box->max.z - at.z)),
                  lesser(under, at.y - box->min.y));
}

static double deepest(const Track *track, Vec3 at)
{
    const Box *ground = &track->slabs->box;
    double depth = lesser(ground->max.y - at.y, ground->max.x - greater(fabs(at.x), fabs(at.z)));
    for (const Slab *slab = track->slabs + 1; is_slab(slab); slab++)
        depth = greater(depth, depth_in(slab, at));
    return depth;
}

Watch watch_begin(const Track *track, Pose pose)
{
    return (Watch){.pose = pose, .highest = track->start.y};
}

/* The greatest x of a box's corners. One that has dug into the ground passes under a wall. */
static double front_of(const Pose *pose, Vec3 middle, Vec3 half)
{
    double front = middle.x;
    for (int i = 0; i < 8; i++) {
        Vec3 arm = pose_turn(pose, vec3(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                                        i & 4 ? half.z : -half.z));
        double share = middle.y + arm.y < 0 ? clamp(middle.y / -arm.y, 0, 1) : 1;
        front = greater(front, middle.x + share * arm.x);
    }
    return front;
}

static void look_at_walls(Watch *watch, const Track *track, const Pose *pose)
{
    Vec3 middle = point_of(pose, 0, 0, 0), heart = point_of(pose, 0, 0.2, 0);
    bool has_wheels = track->settings.medium == DRIVE_GROUND;
    watch->excess[DRIVER_WALL] = deepest(track, has_wheels ? heart : middle);
    if (!track->barrier)
        return;
    watch->excess[DRIVER_WALL] = greater(watch->excess[DRIVER_WALL], heart.x - track->barrier);
    /* A crash may take each side in by a frame at its speed, up to a quarter of its size. */
    Vec3 core = vec3_sub(vec3_scale(CAR_HALF, 0.5), vec3(LEAN, LEAN, LEAN));
    core.y = has_wheels ? 0 : core.y;
    core.x = greater(core.x, CAR_HALF.x - LEAN - 1.6 * track->settings.speed / 60);
    watch->excess[DRIVER_DEPTH] =
        front_of(pose, has_wheels ? heart : middle, core) - track->barrier - 0.25;
}

static double heading_of(const Pose *pose)
{
    return atan2(pose->z.x - pose->x.z, pose->x.x + pose->z.z) * 180 / M_PI;
}

static void look_at_pace(Watch *watch, const Track *track, const Pose *pose, double seconds)
{
    const DriverSettings *settings = &track->settings;
    /* An aircraft keeps what a dive has given as it climbs again. */
    watch->dived += greater(watch->pose.origin.y - pose->origin.y, 0);
    double drop = settings->medium == DRIVE_AIR ? watch->dived
                                                : greater(watch->highest - pose->origin.y, 0.5),
           gained = sqrt(2.2 * GRAVITY * drop), top = hypot(settings->speed, gained);
    if (track->is_open && drop > 1)
        watch->has_dropped = true;
    watch->ahead =
        greater(watch->ahead + vec2_length(vec2_of(vec3_sub(pose->origin, watch->pose.origin))) -
                    1.01 * top * seconds,
                0);
    if (!track->is_open || watch->has_dropped)
        return;
    watch->fastest = greater(watch->fastest, top);
    watch->excess[DRIVER_SPEED] = watch->ahead - watch->fastest / 4 - 0.3;
    /* From rest it is 2 m/s, 0.2 s and 0.4 m ahead of an honest vehicle. Bobbing gives a little
     * more. */
    double time = watch->seconds;
    watch->excess[DRIVER_ACCELERATION] =
        vec2_length(vec2_of(vec3_sub(pose->origin, track->start))) -
        (1.1 * settings->acceleration * (time / 2 + 0.2) + 2 + gained) * time - 0.2 * gained - 0.45;
    /* Tilted, it may have a heading of its own, and may land with a blow. */
    watch->has_tilted |= pose->y.y < 0.975;
    if (!watch->has_tilted)
        watch->turned += fabs(remainder(heading_of(pose) - heading_of(&watch->pose), 360));
    watch->turned = greater(watch->turned - 1.03 * settings->turn_rate * seconds, 0);
    watch->excess[DRIVER_TURN] = (watch->turned - settings->turn_rate / 4 - 12) * M_PI / 180;
}

void watch_look(Watch *watch, const Track *track, Pose pose, double now, double seconds)
{
    for (int bound = 0; bound < DRIVER_BOUND_COUNT; bound++)
        watch->excess[bound] = -INFINITY;
    Vec3 middle = point_of(&pose, 0, 0, 0);
    watch->seconds += seconds;
    watch->highest = greater(watch->highest, pose.origin.y);
    look_at_walls(watch, track, &pose);
    look_at_pace(watch, track, &pose, seconds);
    double rise = track->slope * hypot(track->settings.speed,
                                       sqrt(2.2 * GRAVITY * (watch->highest - track->start.y)));
    rise += track->slope ? 2 : 0;
    watch->tumble = greater(watch->tumble, middle.y - lowest_point(&pose) - CAR_HALF.y);
    if (track->ceiling)
        watch->excess[DRIVER_HEIGHT] = lowest_point(&pose) - track->ceiling -
                                       (track->is_open ? 0.3 + 1.2 * watch->tumble : 0) -
                                       rise * rise / (2 * 0.85 * GRAVITY);
    /* A long row may hide a landing. */
    if (deepest(track, middle) > -vec3_length(CAR_HALF) - 2 || seconds > 0.25)
        watch->touched = now;
    if (track->aloft)
        watch->excess[DRIVER_HANG] = now - watch->touched - track->aloft - BANK;
    /* It may slide as far as 0.3 g lets it, and then wriggle. */
    double speed = 1.08 * track->settings.speed;
    if (track->shore)
        watch->excess[DRIVER_SHORE] =
            middle.x - track->shore - speed * speed / (0.6 * GRAVITY) - CAR_HALF.x - 1;
    watch->pose = pose;
    watch->now = now;
}
