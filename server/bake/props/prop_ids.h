/* The ids by which games know a level's props. */
#ifndef FOOTING_BAKE_PROPS_PROP_IDS_H
#define FOOTING_BAKE_PROPS_PROP_IDS_H

#include "space/level.h"

/* For once all are in. An id depends only on the prop's name, and on how many of that name come
 * before it. */
bool prop_ids_assign(Level *level, Error *error);

#endif
