/* Surfaces: connected floor faces, outlined by chains of segments. The space owns the memory. */
#ifndef FOOTING_SPACE_SURFACE_H
#define FOOTING_SPACE_SURFACE_H

#include <stdint.h>

#include "base/array.h"
#include "geometry/vec.h"

typedef enum {
    SEGMENT_WALL,
    SEGMENT_LEDGE,
    SEGMENT_PORTAL,
} SegmentKind;

extern const char *const SEGMENT_NAMES[SEGMENT_PORTAL + 1];

typedef struct {
    Vec3 from, to;
    SegmentKind kind;
    uint32_t neighbour; /* the surface beyond a portal, counted from 1, or 0 */
} Segment;

/* Segments that follow one another round an outline or a hole. */
typedef struct {
    uint32_t first_segment, segment_count;
} Chain;

/* These values are in baked files. */
typedef enum {
    WALKWAY_NONE,
    WALKWAY_STAIRS,
    WALKWAY_LADDER,
    WALKWAY_ELEVATOR,
    WALKWAY_KIND_COUNT
} WalkwayKind;

typedef struct {
    uint32_t first_chain, chain_count;
    uint32_t face_count;
    double area; /* square metres */
    Box bounds;
    bool underside;    /* mostly drawn facing down, as ceilings are */
    char *room, *user; /* from tags, or NULL */
    double ceiling;    /* head room above it, in metres, or 0 for no end */
    WalkwayKind walkway;
    double speed; /* a walkway's own, in m/s, or 0 */
} Surface;

typedef struct {
    ARRAY(Surface) surfaces; /* surface number n is items[n - 1] */
    ARRAY(Chain) chains;
    ARRAY(Segment) segments;
} Plan;

void plan_free(Plan *plan);

#endif
