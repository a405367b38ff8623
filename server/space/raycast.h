/* The first face that a segment, or a sphere that goes along it, meets in a space. Nothing here
 * allocates. */
#ifndef FOOTING_SPACE_RAYCAST_H
#define FOOTING_SPACE_RAYCAST_H

#include "base/pacer.h"
#include "space/space.h"

typedef struct {
    double fraction; /* of the way along the segment */
    Vec3 normal;     /* of length 1, against the segment */
    uint32_t surface, flags;
    double gap; /* from a sphere's centre: its radius, or less if it starts on the face */
} SpaceHit;

/* Whether a face counts, which the ray would meet like that. */
typedef bool FaceTest(const void *context, const Triangle *face, const SpaceHit *hit);

typedef struct {
    Vec3 from, delta;
    double radius;  /* of the sphere, or 0 */
    double reach;   /* the fraction beyond which nothing counts, up to 1 */
    uint32_t flags; /* a face counts only if it has one of these */
    FaceTest *test; /* and passes this, unless it is NULL. The last face to pass is the hit. */
    const void *context;
    /* With one, any hit will do. It is 0 at first, and then says where in this space the last was,
     * which is tried before the rest. */
    uint32_t *hint;
    bool skips_fields;
    Pacer *pacer; /* for a sphere, which may have every face to try; or NULL */
} SpaceRay;

/* Takes the effort from `*work`. False if there is no hit, or the work ran out (it is then
 * negative). */
bool space_cast(const Space *space, const SpaceRay *ray, SpaceHit *hit, long *work);
/* The same for a whole segment, with no radius and no test. */
bool space_ray(const Space *space, Vec3 from, Vec3 to, uint32_t flags, SpaceHit *hit, long *work);

#endif
