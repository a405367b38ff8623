/* The connected pieces of a mesh. Triangles are joined by an edge that just two of them have, so
 * boxes that touch stay apart, and it doesn't matter whether they share their vertices. */
#ifndef FOOTING_BAKE_COLLIDERS_PIECES_H
#define FOOTING_BAKE_COLLIDERS_PIECES_H

#include "bake/props/points.h"

typedef ARRAY(size_t) PieceEnds;

/* Reorders triangles, three points each, so that each piece's come together, and lists where each
 * piece's points end. The caller frees the list. False without memory. */
bool pieces_split(Points *corners, PieceEnds *ends);

#endif
