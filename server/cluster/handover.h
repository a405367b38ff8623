/* All of a world as it was when its holder stopped: its clock, its records with what is never
 * saved, and everything's motion. It travels as one record of the journal. */
#ifndef FOOTING_CLUSTER_HANDOVER_H
#define FOOTING_CLUSTER_HANDOVER_H

#include "service/service.h"

/* No entity can have it. */
#define HANDOVER_ID INT64_MIN

/* Appends it. False without memory. */
bool handover_write(Service *service, Instance *instance, Codec *bytes);

/* It points into the record. */
typedef struct {
    uint64_t ticks;
    double clock_ms;
    double age_ms; /* by the two machines' calendars, which may disagree */
    Codec transient_ids, changes;
} Handover;

/* False if it is from a newer release, or damaged. */
bool handover_read(Record record, Handover *handover);

#endif
