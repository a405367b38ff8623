#include "world/drive/knock.h"

#include "world/drive/trajectory.h"

/* A change of velocity that is no blow, in m/s: at a wall, at a floor, and at a floor that it meets
 * on its springs, with the cosine of its tilt above the last. */
#define WALL_TOUCH 0.5
#define FLOOR_TOUCH 2.0
#define SPRUNG_TOUCH 4.5
#define SQUARE_ON 0.97
/* The share of a blow that may go upward, and the most in m/s. */
#define KICK 0.3
#define MOST_KICK 5.0
/* Its ends may spin at this many times the speed of a blow. */
#define SPIN 2.5
/* In seconds: how long a rebound may take, how long a push by a vehicle, and how long after it has
 * left the ground that push may turn out to have thrown it. */
#define BOUNCE_SECONDS 0.3
#define PUSH_SECONDS 0.5
#define THROW_SECONDS 1.0
/* How far away another vehicle is sought, in metres. */
#define TRAFFIC_RANGE 64.0

static void take_blow(Driving *driving, const Chassis *chassis, double speed, bool throws)
{
    Pace *pace = &driving->pace;
    pace->spin = greater(pace->spin, SPIN * speed / chassis->arm * 180 / M_PI);
    pace->bounce_seconds = BOUNCE_SECONDS;
    if (throws)
        trajectory_kick(&driving->trajectory, chassis->world->level->gravity,
                        lesser(KICK * speed, MOST_KICK));
}

void knock_by_world(Driving *driving, Chassis *chassis, Attitude at, const Leg *leg)
{
    Vec3 velocity = driving->pace.velocity;
    double seconds = greater(leg->seconds, 0.01), speed = vec3_length(velocity);
    Vec3 change = vec3_sub(vec3_scale(leg->delta, 1 / seconds), velocity);
    for (int floors = 0; floors < 2; floors++) {
        double touch = floors ? FLOOR_TOUCH : WALL_TOUCH;
        if (lesser(vec3_length(change), speed) <= touch)
            return;
        Vec3 normal =
            chassis_brush(chassis, at, vec3_scale(velocity, seconds + chassis->gap / speed), floors)
                .normal;
        if (floors && vec3_dot(chassis_pose(chassis, at).y, normal) > SQUARE_ON)
            touch = SPRUNG_TOUCH;
        double blow = lesser(vec3_dot(change, normal), -vec3_dot(velocity, normal)) - touch;
        if (blow > 0)
            take_blow(driving, chassis, blow, !floors);
    }
}

typedef struct {
    const Chassis *chassis;
    double speed;   /* its own */
    double seconds; /* for which it, and what its driver saw, may have gone on */
    bool found;
    double fastest;
} Traffic;

static bool note_vehicle(void *context, uint32_t slot)
{
    Traffic *traffic = context;
    const World *world = traffic->chassis->world;
    const Frame *own = traffic->chassis->vehicle, *other = world->frames.items[slot];
    if (other == own || other->kind != FRAME_VEHICLE ||
        !groups_meet(own->group, own->mask, other->group, other->mask))
        return true;
    double speed = vec2_length(vec2_of(frame_velocity(other, vec3(0, 0, 0), world->now_ms))),
           unseen = 0;
    if (vehicle_is_driven(world, other)) {
        speed = lesser(other->driver->driving.pace.recent, other->driver->settings.speed);
        unseen = (world->now_ms - other->driver->row_ms) / 1000;
    } else if (speed == 0) {
        return true;
    }
    Box near =
        box_grown(own->bounds, 1 + (speed + traffic->speed) * traffic->seconds + speed * unseen);
    if (box_overlaps(&near, &other->bounds)) {
        traffic->found = true;
        traffic->fastest = greater(traffic->fastest, speed);
    }
    return true;
}

bool knock_by_vehicles(Driving *driving, Chassis *chassis, const Leg *leg)
{
    const World *world = chassis->world;
    Pace *pace = &driving->pace;
    Traffic traffic = {.chassis = chassis,
                       .speed = pace->recent,
                       .seconds = leg->seconds + (world->now_ms - driving->earliest_ms) / 1000};
    Box range = box_grown(chassis->vehicle->bounds, TRAFFIC_RANGE);
    broad_phase_scan(&world->near_frames, 0, &range, note_vehicle, &traffic, &chassis->work);
    if (!traffic.found)
        return false;
    take_blow(driving, chassis, traffic.fastest + pace->recent,
              driving->trajectory.aloft < THROW_SECONDS);
    if (pace->push_seconds <= 0 || traffic.fastest >= pace->push) {
        pace->push = traffic.fastest;
        pace->push_rise = 0;
        pace->push_seconds = PUSH_SECONDS;
    }
    return true;
}
