/* Builds Detour's navmesh for a level, with Recast. The caller frees it with dtFreeNavMesh. */
#ifndef FOOTING_BENCH_NAVMESH_H
#define FOOTING_BENCH_NAVMESH_H

#include <recastnavigation/DetourNavMesh.h>

#include "tests/bench/course.h"

/* In coordinates about venue_origin. Null if Recast fails or finds nowhere to walk. */
dtNavMesh *navmesh_build(const Venue &venue);
/* One polygon, for a venue that is a level rectangle: the least work that Detour can have. */
dtNavMesh *navmesh_of_plane(const Venue &venue);

inline void store_floats(float *out, Vec3 v)
{
    out[0] = float(v.x);
    out[1] = float(v.y);
    out[2] = float(v.z);
}

#endif
