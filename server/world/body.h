/* An upright cylinder that walks. The world owns it; it owns its impulse and waiting changes, and
 * holds its figure. */
#ifndef FOOTING_WORLD_BODY_H
#define FOOTING_WORLD_BODY_H

#include "world/arc.h"
#include "world/budget.h"
#include "world/frame.h"
#include "world/impulse.h"
#include "world/plunge.h"
#include "world/probe.h"
#include "world/violation.h"
#include "world/world.h"

#define MAX_WAITING_CHANGES 32

/* Settings that wait for the row with which the client starts to use them. */
typedef struct Change {
    Figure *figure;
    int64_t from_seq;
    int64_t rows_left; /* so that restarting `seq` can't put it off */
    struct Change *next;
} Change;

struct Body {
    Id id; /* 0 in a free slot */
    Figure *figure;
    Frame *frame;
    int64_t epoch, seq;
    Vec3 feet, velocity; /* in the frame */
    Budget budget;
    Arc arc;
    Plunge plunge;
    double peak;      /* the greatest height since it left the ground */
    double air_clock; /* how far its flight has got on the world's clock, in ms */
    Vec3 placed;      /* where a row or the game last left it, while the ticks move it */
    double placed_ms; /* when the game put it there */
    Violation violation;
    Impulse *impulse;
    Change *changes;
    uint32_t surface;
    Stance stance;
    bool new_epoch; /* no row has counted in this epoch, so any `seq` will do */
    bool claimed;   /* its position came from a claim, so it may overlap by the tolerance */
    bool coasting;  /* its rows are overdue, and the ticks move it */
    bool drifted;   /* the ticks have moved it from `placed` */
    bool dropped;   /* it has fallen from `placed` by the ticks alone, and no row has come yet */
    bool lost;      /* it fell out of the world */
};

/* The body with this id, or NULL and an error. */
Body *body_find(const World *world, Id id, Error *error);
Surroundings body_surroundings(const World *world, const Body *body);
void body_emit(World *world, const Body *body, Event event);
/* Whether its faults are only reported. */
bool body_is_observed(const World *world, const Body *body);
/* Adds a broken rule to its score, and tells of it. */
void body_report(World *world, Body *body, Event correction);
/* Makes the rows in flight stale. */
void body_raise_epoch(Body *body);
/* Starts its bounds afresh from where it is, as it is moving now. */
void body_restart_flight(Body *body);
/* Ends every move: notes where it got to, and tells of a landing at `impact` m/s or of a fall out
 * of the world. */
void body_arrive(World *world, Body *body, Vec3 feet, bool grounded, double impact);
/* Its client starts the fall only on hearing of the place, so its first row starts there too. */
void body_undo_drop(const World *world, Body *body);
/* Takes on the waiting changes that are due at the row numbered `seq`. */
void body_take_changes(World *world, Body *body, int64_t seq);
/* Frees what the body owns. */
void body_release(Body *body);

#endif
