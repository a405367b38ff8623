/* How far a body can drop: as gravity pulls it, and a little more for snapping down steps. */
#ifndef FOOTING_WORLD_PLUNGE_H
#define FOOTING_WORLD_PLUNGE_H

#include "geometry/simd.h"
#include "world/arc.h"

typedef struct {
    double speed;   /* the fastest that it can be falling */
    double reserve; /* spare distance, for snapping down steps */
} Plunge;

/* An engine that sticks to the floor can snap down half a metre in each of several frames. */
#define PLUNGE_RESERVE 1.5

static inline Plunge plunge_at(const Figure *figure, double speed)
{
    return (Plunge){speed, PLUNGE_RESERVE + figure->settings.step};
}

static inline double plunge_free_fall(const Plunge *plunge, const Figure *figure, double seconds)
{
    return (plunge->speed + figure->gravity * figure->settings.fall_factor * seconds / 2) * seconds;
}

/* How far it can drop in a row that goes `run` across. */
static inline double plunge_limit(const Plunge *plunge, const Figure *figure, double seconds,
                                  double run)
{
    return greater(plunge_free_fall(plunge, figure, seconds) + plunge->reserve +
                       plunge->speed * ARC_EARLY,
                   0) +
           run * figure->grade;
}

INLINE void plunge_spend(Plunge *plunge, const Figure *figure, double seconds, double drop,
                         bool on_floor)
{
    double gained = figure->gravity * figure->settings.fall_factor * seconds;
    Plunge next = plunge_at(figure, drop < -0.01 ? gained : plunge->speed + gained);
    /* Passing a ledge looks like standing on it, so the speed goes only when the drop does. */
    if (!on_floor)
        next.reserve = clamp(plunge->reserve + plunge_free_fall(plunge, figure, seconds) - drop,
                             -next.speed * ARC_EARLY, next.reserve);
    else
        next.speed = lesser(next.speed, 2 * greater(drop, 0) / greater(seconds, 1e-3) + 1);
    *plunge = next;
}

#endif
