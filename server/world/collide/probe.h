/* The questions that the mover asks of a body's surroundings. */
#ifndef FOOTING_WORLD_COLLIDE_PROBE_H
#define FOOTING_WORLD_COLLIDE_PROBE_H

#include "geometry/section.h"
#include "world/collide/trace.h"

typedef struct {
    double fraction; /* 1 if nothing stops the sweep */
    Gap gap;         /* there; its direction is zero if there is nothing to slide along */
    Obstacle obstacle;
} Stop;

/* The highest things at or below the top of a cylinder, or -INFINITY. */
typedef struct {
    double top;     /* anything within its radius */
    double floor;   /* a floor within the foot's radius */
    double grade;   /* that floor's rise over run */
    double centre;  /* anything on its axis */
    Obstacle under; /* what that is */
    bool centre_is_floor, centre_is_unseen;
    SurfaceRef surface; /* of the floor on the axis, or else of `floor` */
} Ground;

/* Whether anything is within the swept cylinder. True, too, if the work runs out. */
bool probe_touches(Trace *trace, const Sweep *sweep, Obstacle *obstacle);
/* Whether nothing is, and no body is even near. */
bool probe_is_empty(Trace *trace, const Sweep *sweep);
void probe_sweep(Trace *trace, const Sweep *sweep, Stop *stop);
/* The nearest thing within a standing cylinder; the distance is its radius if there is none. */
Gap probe_gap(Trace *trace, const Sweep *cylinder);
/* `top` may leave out steep faces that are less than `trifle` above a floor on the axis. */
void probe_ground(Trace *trace, const Sweep *cylinder, double foot, double trifle, Ground *ground);
/* Fills in only what is on the axis, which is much cheaper. */
Ground probe_axis(Trace *trace, Vec2 place, double low, double high);
/* The lowest thing within a standing cylinder, or its top. */
double probe_ceiling(Trace *trace, const Sweep *cylinder);
/* Whether a line crosses anything. True, too, if the work runs out. */
bool probe_line(Trace *trace, Vec3 from, Vec3 to);

/* Whether a body's core is clear where it stands. */
bool probe_has_room(Trace *trace, const Profile *profile, Vec3 feet, Obstacle *obstacle);
/* Whether the straight line between a body's centres at two places crosses anything. */
bool probe_crosses(Trace *trace, const Profile *profile, Vec3 from, Vec3 to);
/* Whether its feet are further under something than they may be. */
bool probe_is_sunk(Trace *trace, const Profile *profile, Vec3 feet);
/* Whether its core is clear, in objects too, and its feet are under nothing. */
bool probe_fits(Trace *trace, const Profile *profile, Vec3 feet);

/* Where the feet rest on `ground`, which has a floor: on the floor under the centre, or on the edge
 * that the foot still reaches where that floor is too far down. */
double ground_rest_height(const Profile *profile, const Ground *ground);

#endif
