/* What the ground and interiors alike do to a space while they bake it. The space owns what is
 * added. */
#ifndef FOOTING_BAKE_DRAFT_H
#define FOOTING_BAKE_DRAFT_H

#include <limits.h>

#include "space/space.h"

/* Passes over a face that has no area. False without memory. */
bool draft_add_face(Space *space, Vec3 a, Vec3 b, Vec3 c, uint32_t flags);
/* Builds the grid anew, once the triangles have changed. */
bool draft_reindex(Space *space, Error *error);

/* Adds a face to a surface's count, area and bounds, and gives that face's area. */
double draft_count_face(Surface *surface, const Triangle *face);
/* A surface's chains must be added one after another. False without memory. */
bool draft_add_chain(Plan *plan, uint32_t surface, Chain chain);

/* As space_scan, with no limit on the work: only a move must end in time. */
static inline bool space_scan_all(const Space *space, const Box *box, SpaceVisitor *visit,
                                  void *context)
{
    return space_scan(space, box, visit, context, &(long){LONG_MAX});
}

#endif
