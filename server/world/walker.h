/* Moves one cylinder through its surroundings: it slides, steps, jumps and falls. It lives on the
 * caller's stack for one row. Nothing ever enters the cylinder above the knee. */
#ifndef FOOTING_WORLD_WALKER_H
#define FOOTING_WORLD_WALKER_H

#include "world/figure.h"
#include "world/probe.h"

typedef struct {
    Vec3 feet;
    double rise; /* upward speed, m/s */
    bool grounded;
    SurfaceRef surface;
    double reach; /* it slips off a floor above this, which its jump can't have reached */

    bool blocked; /* by `obstacle`, at some point */
    Obstacle obstacle;
    double impact; /* speed of the hardest landing, m/s, or 0 */

    Surroundings *around;
    const Figure *figure;
    double gravity;
    double radius, height; /* the figure's, less what a claim was allowed to overlap */
    Vec2 way_out;          /* of what began deeper within it than any claim may be; or zero */
    Ground ground;
} Walker;

/* What a walker that ended whole and on the ground had under it, which spares the next one there
 * from looking. */
typedef struct {
    double top, floor, centre;
} Foothold;

/* `feet` may be anywhere that a claim was accepted. `known` may be NULL. */
void walker_begin(Walker *walker, Surroundings *around, const Figure *figure, Vec3 feet,
                  double rise, bool grounded, const Foothold *known);
static inline bool walker_is_pinned(const Walker *walker)
{
    return walker->way_out.x != 0 || walker->way_out.z != 0;
}
/* Takes a pinned walker clear, in no time, as far as other things allow. */
void walker_back_out(Walker *walker);
void walker_jump(Walker *walker, double speed);
void walker_advance(Walker *walker, Vec2 velocity, double seconds);
/* Lowers an airborne walker by up to `distance`, in no time. */
void walker_drop(Walker *walker, double distance);

/* Where the feet rest on `ground`, which has a floor: on the floor under the centre, or on the edge
 * that the foot still reaches where that floor is too far down. */
double walker_rest_height(const Figure *figure, const Ground *ground);

#endif
