/* Makes a ladder of an object. It has no face, so it is given one on the side that is open. */
#ifndef FOOTING_WORLD_MODE_OBJECT_LADDER_H
#define FOOTING_WORLD_MODE_OBJECT_LADDER_H

#include "world/body/draft.h"

/* One of the object's own axes. */
typedef struct {
    Vec3 way;
    double half; /* its extent from the middle */
} Extent;

typedef struct {
    Vec3 middle;
    Extent up, thin, wide;
} Rungs;

Rungs rungs_of(const Object *object);

/* As the draft's body meets it. False if a wall is between them. */
bool object_ladder(const Draft *draft, const Object *object, Ladder *ladder);

#endif
