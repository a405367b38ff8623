/* At which time a claim's player was seeing the vehicles, as far as the claim itself tells. */
#ifndef FOOTING_WORLD_FRAME_READING_H
#define FOOTING_WORLD_FRAME_READING_H

#include "world/body/draft.h"

typedef struct {
    const Draft *draft; /* as the row began */
    const Frame *named;
    const Frame *vehicle; /* the one that the player may see late, or NULL */
    bool is_overdue;      /* its last move took it somewhere, so the next may be on its way */
    double horizon_ms;    /* up to which poses are known */
    double guess_ms;      /* the time seen, if the player is as late as at its last row */
    double oldest_ms;     /* that the claim may be read against */
    bool settles;         /* it is the first claim to tell when the body left that vehicle */
} Reading;

/* It borrows the draft, whose vector is in `named`. */
Reading reading_of(const Draft *draft, const Frame *named);

Moment reading_moment(const Reading *reading, double ms, bool cars);
/* The claimed place in the body's own frame, if its player saw the poses of that time. */
Vec3 reading_goal(const Reading *reading, double ms);
/* Where a body that has left the vehicle is, if it saw that at `ms` and not at the guess. */
Vec3 reading_start(const Reading *reading, double ms);

/* The time between those two that makes the row shortest. */
double reading_best_fit(const Reading *reading, double from_ms, double to_ms);
double reading_likeliest_time(const Reading *reading);

#endif
