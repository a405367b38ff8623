/* A driven vehicle as the world meets it: what stops it, what holds it up, and what it runs into.
 *
 * Its core is its shapes less a margin. On wheels the core starts above a kerb, and floors don't
 * stop it, since an honest nose digs into a slope. They stop its heart, an upright capsule in the
 * middle of its largest shape, which therefore never crosses anything. */
#ifndef FOOTING_WORLD_DRIVE_CHASSIS_H
#define FOOTING_WORLD_DRIVE_CHASSIS_H

#include "world/frame/vehicle_cast.h"
#include "world/state/driver.h"

typedef struct {
    const World *world;
    const Frame *vehicle;
    DriveMedium medium;
    long work;
    Box box;     /* round its envelope and its wheels, in its own coordinates */
    Shape heart; /* likewise */
    Vec3 give;
    /* In metres. */
    double margin, kerb;
    double gap;          /* how far above a floor it may be and still stand on it */
    double length, arm;  /* its greatest size across, and the furthest from its heart */
    double floor_normal; /* the least upward part of a floor's */
} Chassis;

/* A pose, by the middle of the heart, which a turn leaves where it is. */
typedef struct {
    Vec3 centre;
    Quat rotation;
} Attitude;

Chassis chassis_of(const World *world, const Frame *vehicle, Vec3 give);
Attitude chassis_attitude(const Chassis *chassis, Vec3 origin, Quat rotation);
Pose chassis_pose(const Chassis *chassis, Attitude at);
/* How far its lowest point is below its centre. */
double chassis_depth(const Chassis *chassis, Quat rotation);
/* How far its furthest point goes in a turn, in metres. */
double chassis_swing(const Chassis *chassis, Quat from, Quat to);

/* Engines let a fast body into a wall for a frame. This gives it room for that at `velocity`, and
 * takes back the room that it no longer uses. */
void chassis_fit_give(Chassis *chassis, Attitude at, Vec3 velocity);

ShapeHit chassis_overlap(Chassis *chassis, Attitude at);
/* Moves it as far toward `to` as is clear. One that already overlaps something turns freely. */
ShapeHit chassis_advance(Chassis *chassis, Attitude *at, Attitude to);
/* What its outside would meet along `delta`. Floors count only if
 * `floors` is set, and then nothing else does. */
ShapeHit chassis_brush(Chassis *chassis, Attitude at, Vec3 delta, bool floors);

/* A look straight down. */
typedef struct {
    bool found;
    double height;
    Vec3 normal;
    bool is_driven; /* it is another vehicle that a player drives */
} Sounding;

Sounding chassis_sound(Chassis *chassis, Vec3 from, double reach);
/* Whether a line meets anything that could bear it. */
bool chassis_sights(Chassis *chassis, Vec3 from, Vec3 delta);
/* Whether anything at all is close under its core. */
bool chassis_rests(Chassis *chassis, Attitude at);

/* Whether its rim is on something, or walls press it from two sides. */
bool chassis_is_wedged(Chassis *chassis, Attitude at);

/* The vehicle that has that id, or that the object with it is on; or NULL. */
const Frame *vehicle_behind(const World *world, Id id);

#endif
