/* A space's floors as pieces that don't overlap themselves, and how those lie to one another. A
 * zeroed graph is empty, and its owner calls floor_graph_free. It borrows the space. */
#ifndef FOOTING_ATLAS_FLOOR_GRAPH_H
#define FOOTING_ATLAS_FLOOR_GRAPH_H

#include "space/space.h"

/* One floor is over another if it leaves this much room, in metres. */
#define STOREY_HEAD_ROOM 1.5

/* A surface, or the part of one that has so many layers of itself under it. */
typedef struct {
    const Surface *surface;
    Box bounds;
    double area;
    double covered; /* of the floors under it */
    size_t first_tie;
    int storey;
    bool is_backdrop; /* a plane that only surrounds the level, and has no ties */
    bool is_ground;
} FloorPiece;

typedef enum {
    TIE_JOINS, /* a portal leads to it, or one lies on the other */
    TIE_ABOVE,
    TIE_BELOW,
    TIE_KIND_COUNT
} TieKind;

typedef struct {
    uint32_t piece, other;
    TieKind kind; /* of the other */
    double area;  /* that the two share, roughly */
} FloorTie;

typedef struct {
    const Space *space;
    bool is_inside_out;     /* its floors are drawn facing down */
    uint8_t *layers;        /* of each triangle */
    uint32_t *first_pieces; /* by the number of the surface; one more ends the last */
    ARRAY(FloorPiece) pieces;
    ARRAY(FloorTie) ties; /* one each way for a pair, by piece; one more piece ends the last's */
} FloorGraph;

/* These are false without memory. Backdrops may be marked between the two. */
bool floor_graph_split(FloorGraph *graph, const Space *space);
bool floor_graph_tie(FloorGraph *graph);
void floor_graph_free(FloorGraph *graph);

/* NULL for a wall, a steep face or a ceiling. */
FloorPiece *floor_piece_of(const FloorGraph *graph, const Triangle *face);
/* That of the highest floor under a point, or NULL. */
const FloorPiece *floor_piece_under(const FloorGraph *graph, Vec3 point);

#endif
