/* Detour's move: a point slides along the navmesh and takes its height. Each walker keeps its
 * polygon, as a game's would, so nothing is searched for. */
#include <recastnavigation/DetourNavMeshQuery.h>

#include "tests/bench/mover.h"
#include "tests/bench/navmesh.h"

namespace
{

struct Walker {
    dtPolyRef polygon;
    float feet[3];
};

struct Detour {
    dtNavMesh *navmesh;
    Vec3 origin;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    Walker walkers[COURSE_WALKERS];
};

bool place(const Detour &detour, Vec3 feet, Walker &walker)
{
    const float reach[3] = {0.05F, 0.4F, 0.05F};
    float wanted[3];
    store_floats(wanted, vec3_sub(feet, detour.origin));
    walker.polygon = 0;
    detour.query.findNearestPoly(wanted, reach, &detour.filter, &walker.polygon, walker.feet);
    /* The search goes by polygons' bounds, so it may return a place well off. */
    return walker.polygon &&
           hypotf(walker.feet[0] - wanted[0], walker.feet[2] - wanted[2]) < 0.05F &&
           fabsf(walker.feet[1] - wanted[1]) < reach[1];
}

bool start(void *self, const Course *course, size_t first)
{
    Detour &detour = *static_cast<Detour *>(self);
    for (size_t i = 0; i < COURSE_WALKERS; i++)
        if (!place(detour, course->starts[first + i], detour.walkers[i]))
            return false;
    return true;
}

void step(void *self, const Stride *strides)
{
    constexpr int MOST_VISITED = 16; /* as in dtPathCorridor */
    Detour &detour = *static_cast<Detour *>(self);
    for (size_t i = 0; i < COURSE_WALKERS; i++) {
        Walker &walker = detour.walkers[i];
        Vec2 way = vec2_scale(strides[i].velocity, COURSE_ROW_MS / 1000);
        float goal[3] = {walker.feet[0] + float(way.x), walker.feet[1],
                         walker.feet[2] + float(way.z)};
        float reached[3];
        dtPolyRef visited[MOST_VISITED];
        int count = 0;
        detour.query.moveAlongSurface(walker.polygon, walker.feet, goal, &detour.filter, reached,
                                      visited, &count, MOST_VISITED);
        if (!count)
            continue;
        float height = walker.feet[1];
        detour.query.getPolyHeight(visited[count - 1], reached, &height);
        walker = {visited[count - 1], {reached[0], height, reached[2]}};
    }
}

Vec3 feet(const void *self, size_t walker)
{
    const Detour &detour = *static_cast<const Detour *>(self);
    const float *at = detour.walkers[walker].feet;
    return vec3_add(detour.origin, vec3(at[0], at[1], at[2]));
}

void destroy(void *self)
{
    Detour *detour = static_cast<Detour *>(self);
    if (detour)
        dtFreeNavMesh(detour->navmesh);
    delete detour;
}

} // namespace

Mover detour_mover(const Venue *venue)
{
    Detour *detour = new Detour();
    detour->origin = venue_origin(venue);
    detour->navmesh = navmesh_build(*venue);
    if (!detour->navmesh || dtStatusFailed(detour->query.init(detour->navmesh, 2048))) {
        destroy(detour);
        detour = nullptr;
    }
    return {"detour", "Detour move and height", COURSE_WALKERS, detour, start, nullptr, step, feet,
            destroy};
}

bool detour_covers(const void *self, Vec3 feet)
{
    Walker walker;
    return place(*static_cast<const Detour *>(self), feet, walker);
}
