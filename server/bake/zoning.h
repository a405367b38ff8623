/* The check that a zone is a simple polygon, strictly inside one surface of the landscape. */
#ifndef FOOTING_BAKE_ZONING_H
#define FOOTING_BAKE_ZONING_H

#include "space/level.h"

/* Gives the zone its surface, or says why and where it has none. */
bool zone_settle(Zone *zone, const Level *level, Error *error);

#endif
