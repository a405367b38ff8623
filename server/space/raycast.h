/* The first face that a segment meets in a space. Nothing here allocates. */
#ifndef FOOTING_SPACE_RAYCAST_H
#define FOOTING_SPACE_RAYCAST_H

#include "space/space.h"

typedef struct {
    double fraction; /* of the way along the segment */
    Vec3 normal;     /* of length 1, against the segment */
    uint32_t surface, flags;
} SpaceHit;

/* Counts only faces that have one of `flags`, and takes the effort from `*work`. False if there
 * is no hit, or the work ran out (it is then negative). */
bool space_ray(const Space *space, Vec3 from, Vec3 to, uint32_t flags, SpaceHit *hit, long *work);

/* Whether a face with these flags counts. */
typedef bool FaceTest(const void *context, uint32_t flags);

/* As space_ray, but a face that has an owner, or is unseen or outer, must also pass the test. */
bool space_ray_where(const Space *space, Vec3 from, Vec3 to, uint32_t flags, FaceTest *test,
                     const void *context, SpaceHit *hit, long *work);

#endif
