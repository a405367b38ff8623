/* Baked geometry in its own coordinates. It never changes once indexed, so every world that uses
 * it shares it. A space owns all that it points to; a zeroed one is empty. */
#ifndef FOOTING_SPACE_SPACE_H
#define FOOTING_SPACE_SPACE_H

#include "space/grid/floor_cache.h"
#include "space/grid/grid.h"
#include "space/height_field.h"
#include "space/surface.h"

#define MAX_TRIANGLES 20000000

typedef struct {
    ARRAY(Triangle) triangles;
    ARRAY(Field) fields; /* each is indexed before it is added */
    Box bounds;          /* without the far ends of endless walls */
    bool is_endless;     /* it has such walls */
    ARRAY(Box) walkways; /* a few boxes that hold all the faces of its stairs and ladders */
    Grid *grid;
    FloorCache floor_cache;
    struct Bvh *bvh; /* for rays */
    Plan plan;
} Space;

/* Works out the bounds, and builds the grid unless there is one. Call it once the triangles are
 * in; after that only their `surface` may change. */
bool space_index(Space *space, Error *error);
void space_free(Space *space);

/* Of its triangles and its fields' faces together. */
size_t space_face_count(const Space *space);

/* A box round all that its walkways have within `box`; empty if they have nothing. */
Box space_walkways_within(const Space *space, const Box *box);

/* Visits every triangle that touches `box`, and takes the effort from `*work`. False if the
 * visitor ended the scan, or the work ran out (it is then negative). */
bool space_scan(const Space *space, const Box *box, SpaceVisitor *visit, void *context, long *work);
/* The same, with its fields' cells split as that says. */
bool space_scan_split(const Space *space, const Box *box, FieldSplit split, SpaceVisitor *visit,
                      void *context, long *work);
/* The same without its fields. */
bool space_scan_triangles(const Space *space, const Box *box, SpaceVisitor *visit, void *context,
                          long *work);

#endif
