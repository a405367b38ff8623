/* The one way in which a world comes back from its records: at a start, and at a reload. */
#ifndef FOOTING_SERVICE_RESTORE_H
#define FOOTING_SERVICE_RESTORE_H

#include "service/service.h"

/* Hears of a record that waits, or that came back with a change. The id is 0 for a whole world. */
typedef void MisfitListener(void *context, const char *world, Id id, bool kept,
                            const char *message);

/* Its owner sets the listener, which hears of the first MISFITS_TOLD. */
#define MISFITS_TOLD 1000
typedef struct {
    MisfitListener *listener;
    void *context;
    size_t kept, misfits;
} RestoreReport;

void restore_report(RestoreReport *report, const char *world, Id id, bool kept,
                    const char *message);

/* A world, and the level that it is to have. All of it is borrowed. */
typedef struct {
    const char *name;
    const char
        *key; /* of a world that waits, to take the place of any that has the name; or NULL */
    Level *level;
    const char *source, *given; /* where that is from, or both NULL if the world's record says */
    uint64_t ticks;             /* with `clock_ms`, how far it had got on another node */
    double clock_ms;
} WorldOnLevel;

/* Gives the world that level, and brings back all that the game has done in it. The world is made
 * if there is none. Its time, scores and subscriptions go on. NULL, with an error, without memory,
 * or with `not_found` if neither a source nor a record says any longer where its level is from. */
Instance *restore_world(Service *service, const WorldOnLevel *wanted, RestoreReport *report,
                        Error *error);

/* One record, as the method world.restore. `error` may hold a message after a success too. */
bool restore_entity(Instance *instance, Record record, Map *result, Error *error);

#endif
