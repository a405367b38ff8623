/* A square of the ground's plan, in which the triangles of the level and of the objects at rest are
 * one space. A search there runs the code that it would if the objects were baked. A sector owns
 * its space, but borrows the level's heightmaps. */
#ifndef FOOTING_WORLD_STATE_SECTOR_H
#define FOOTING_WORLD_STATE_SECTOR_H

#include "space/space.h"
#include "world/state/views.h"

/* In metres: its side, and how far outside that its grid's cells go, and all that it holds. */
#define SECTOR_SIDE 8.0
#define SECTOR_BORDER 0.5
#define SECTOR_REACH (SECTOR_BORDER + GRID_MARGIN)
/* With more it would take too long to build in one go. */
#define MAX_SECTOR_TRIANGLES 20000

/* The flags that only a piece's faces have. Their owner is the piece, counted from 1. */
enum {
    FACE_PIECE_SHIFT =
        6, /* FACE_SOLID is shifted by this, so that a ray can ask for pieces alone */
    FACE_PIECE = FACE_SOLID << FACE_PIECE_SHIFT,
    FACE_OUTWARD = 1 << 9, /* it is a convex shape's, and its normal points out of that */
    FACE_INWARD = 1 << 10,
};

/* An object at rest. */
typedef struct {
    Id id;
    uint32_t slot;
    uint16_t group, mask;
} Piece;

typedef struct {
    ARRAY(Piece) pieces;
    Space space; /* empty if there are no pieces: the level's own then serves */
    Box *bounds; /* of each piece */
    size_t bytes;
} Sector;

/* The sector whose lowest corner is there. NULL if it has too many triangles, or without memory.
 * Either way it adds the triangles that it handled to `*effort`. */
Sector *sector_build(const World *world, Vec2 corner, long *effort);
void sector_free(Sector *sector);

static inline const Piece *sector_piece(const Sector *sector, uint32_t flags)
{
    return &sector->pieces.items[(flags >> FACE_OWNER_SHIFT) - 1];
}

#endif
