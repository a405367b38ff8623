/* Where a claim meets the objects that the game moves. Its player sees them late, so each is sought
 * along the way that it has come. */
#ifndef FOOTING_WORLD_CLAIM_PERCH_H
#define FOOTING_WORLD_CLAIM_PERCH_H

#include "world/body/draft.h"
#include "world/state/pose_history.h"

/* Of the objects that have moved near a claim, this many are tried. */
#define MAX_CARRIERS 6

/* How a claim lies to one of them. */
typedef struct {
    Carrier carrier; /* without an object if there is none */
    bool is_over, stands;
    bool touches; /* it stands, or its row may have dipped to it */
    double floor; /* its height under the feet, if they are over it */
} Perch;

/* What a row meets. */
typedef struct {
    Perch best, second; /* it may have a foot on each of two */
    Carrier seen[MAX_CARRIERS];
    int count; /* of those */
} Perches;

/* A carrier's way is tried at no more places than this. */
#define MAX_PLACES 160

/* A game may send no rows for a player who stands still. A silence counts as that once it is this
 * much longer than the row, in ms. */
#define IDLE_MS 100

/* Where a carrier has been, from now back, as shifts from where it is. */
typedef struct {
    Vec3 shifts[MAX_PLACES + HISTORY_POSES];
    int count;
} Way;

/* The oldest time at which the row may have seen a carrier. */
double perch_seen_since(const Draft *draft);
void perch_way(Way *way, const Object *object, double since_ms);
/* Whether the body gets from its spot on the carrier to that of `feet` without passing through the
 * carrier itself. */
bool perch_gets_about(Trace *trace, const Carrier *carrier, Vec3 spot, Vec3 feet);
/* `own` is the carrier that the body rides, or NULL. */
void perch_find(Perches *found, Draft *draft, const Object *own, Vec3 start, Vec3 feet);

#endif
