/* How far a body can drop: as gravity pulls it, and a little more for snapping down steps. */
#ifndef FOOTING_WORLD_CLAIM_FALL_BOUND_H
#define FOOTING_WORLD_CLAIM_FALL_BOUND_H

#include "geometry/simd.h"
#include "world/state/air_bounds.h"

typedef struct {
    double speed;   /* the fastest that it can be falling */
    double reserve; /* spare distance, for snapping down steps */
} Plunge;

/* An engine that sticks to the floor can snap down half a metre in each of several frames. */
#define PLUNGE_RESERVE 1.5

static inline Plunge plunge_at(const Profile *profile, double speed)
{
    return (Plunge){speed, PLUNGE_RESERVE + profile->settings.step};
}

static inline double plunge_free_fall(const Plunge *plunge, const Profile *profile, double seconds)
{
    return (plunge->speed + profile->gravity * profile->settings.fall_factor * seconds / 2) *
           seconds;
}

/* How far it can drop in a row that goes `run` across. */
static inline double plunge_limit(const Plunge *plunge, const Profile *profile, double seconds,
                                  double run)
{
    return greater(plunge_free_fall(plunge, profile, seconds) + plunge->reserve +
                       plunge->speed * ARC_EARLY,
                   0) +
           run * profile->grade;
}

INLINE void plunge_spend(Plunge *plunge, const Profile *profile, double seconds, double drop,
                         bool on_floor)
{
    double gained = profile->gravity * profile->settings.fall_factor * seconds;
    Plunge next = plunge_at(profile, drop < -0.01 ? gained : plunge->speed + gained);
    /* Passing a ledge looks like standing on it, so the speed goes only when the drop does. */
    if (!on_floor)
        next.reserve = clamp(plunge->reserve + plunge_free_fall(plunge, profile, seconds) - drop,
                             -next.speed * ARC_EARLY, next.reserve);
    else
        next.speed = lesser(next.speed, 2 * greater(drop, 0) / greater(seconds, 1e-3) + 1);
    *plunge = next;
}

#endif
