/* Moves one cylinder through its surroundings: it slides, steps, jumps and falls. It lives on the
 * caller's stack for one row. Nothing ever enters the cylinder above the knee. */
#ifndef FOOTING_WORLD_MOVE_MOVER_H
#define FOOTING_WORLD_MOVE_MOVER_H

#include "world/collide/probe.h"
#include "world/state/profile.h"

typedef struct {
    Vec3 feet;
    double rise; /* upward speed, m/s */
    bool grounded;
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

/* What a mover that ended whole and on the ground had under it, which spares the next one there
 * from looking. */
typedef struct {
    double top, floor, centre;
} Foothold;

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
void mover_advance(Mover *mover, Vec2 velocity, double seconds);
/* Lowers an airborne mover by up to `distance`, in no time. */
void mover_drop(Mover *mover, double distance);

/* Where the feet rest on `ground`, which has a floor: on the floor under the centre, or on the edge
 * that the foot still reaches where that floor is too far down. */
double mover_rest_height(const Profile *profile, const Ground *ground);

#endif
