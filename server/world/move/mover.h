/* Moves one cylinder through its surroundings: it slides, steps, jumps and falls. It lives on the
 * caller's stack for one row. Nothing ever enters the cylinder above the knee. */
#ifndef FOOTING_WORLD_MOVE_MOVER_H
#define FOOTING_WORLD_MOVE_MOVER_H

#include "world/collide/probe.h"

#define TINY 1e-9

typedef struct {
    Vec3 feet;
    double rise; /* upward speed, m/s */
    bool grounded;
    bool launched;   /* it has jumped or landed, so any flight of its is a new one */
    bool precarious; /* it is wedged on another body, or aboard */
    SurfaceRef surface;
    double reach; /* it slips off a floor above this, which its jump can't have reached */

    bool blocked; /* by `obstacle`, at some point */
    Obstacle obstacle;
    double impact; /* speed of the hardest landing, m/s, or 0 */

    Trace *trace;
    const Profile *profile;
    double gravity;
    double radius, height; /* the profile's, less what a claim was allowed to overlap */
    Vec2 way_out;          /* of what began deeper within it than any claim may be; or zero */
    Ground ground;
} Mover;

/* `feet` may be anywhere that a claim was accepted. `known` may be NULL. */
void mover_begin(Mover *mover, Trace *trace, const Profile *profile, Vec3 feet, double rise,
                 bool grounded, const Foothold *known);
static inline bool mover_is_pinned(const Mover *mover)
{
    return mover->way_out.x != 0 || mover->way_out.z != 0;
}
/* Takes a pinned mover clear, in no time, as far as other things allow. */
void mover_back_out(Mover *mover);
void mover_jump(Mover *mover, double speed);

/* Whatever is less than this above the floor under its centre neither stops it nor lifts it. */
static inline double mover_clearance(const Profile *profile)
{
    return 0.99 * lesser(profile->air_step, profile->knee - SKIN);
}

/* The seconds in which it goes as far as it may at once, so that the ground is followed closely. */
static inline double mover_stride(const Profile *profile, Vec2 velocity)
{
    double speed = vec2_length(velocity);
    return speed > 0 ? profile->core / speed : INFINITY;
}

/* Takes the first of as few equal pieces as are no longer than `longest`. */
static inline double mover_take_piece(double *seconds, double longest)
{
    double piece =
        *seconds <= longest ? *seconds : *seconds / greater(ceil(*seconds / longest - TINY), 1);
    *seconds = *seconds - piece > TINY ? *seconds - piece : 0;
    return piece;
}

void mover_advance(Mover *mover, Vec2 velocity, double seconds);
/* Lowers an airborne mover by up to `distance`, in no time. */
void mover_drop(Mover *mover, double distance);

#endif
