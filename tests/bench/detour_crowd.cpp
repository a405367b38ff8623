/* DetourCrowd at its cheapest: agents follow a velocity and are pushed out of each other, with no
 * avoidance, separation or paths. */
#include <recastnavigation/DetourCrowd.h>

#include "tests/bench/mover.h"
#include "tests/bench/navmesh.h"

namespace
{

struct Crowd {
    dtNavMesh *navmesh;
    Vec3 origin;
    int walkers;
    dtCrowdAgentParams params;
    dtCrowd agents;
};

bool start(void *self, const Course *course, size_t first)
{
    Crowd &crowd = *static_cast<Crowd *>(self);
    if (!crowd.agents.init(crowd.walkers, crowd.params.radius, crowd.navmesh))
        return false;
    for (int i = 0; i < crowd.walkers; i++) {
        float at[3];
        store_floats(at, vec3_sub(course->starts[first + i], crowd.origin));
        if (crowd.agents.addAgent(at, &crowd.params) != i ||
            crowd.agents.getAgent(i)->state != DT_CROWDAGENT_STATE_WALKING)
            return false;
    }
    return true;
}

void prepare(void *self, const Stride *strides)
{
    Crowd &crowd = *static_cast<Crowd *>(self);
    for (int i = 0; i < crowd.walkers; i++) {
        float velocity[3];
        store_floats(velocity, vec2_at(strides[i].velocity, 0));
        crowd.agents.requestMoveVelocity(i, velocity);
    }
}

void step(void *self, const Stride *)
{
    static_cast<Crowd *>(self)->agents.update(float(COURSE_ROW_MS / 1000), nullptr);
}

Vec3 feet(const void *self, size_t walker)
{
    /* getAgent changes nothing, but isn't const. */
    Crowd &crowd = *static_cast<Crowd *>(const_cast<void *>(self));
    const float *at = crowd.agents.getAgent(int(walker))->npos;
    return vec3_add(crowd.origin, vec3(at[0], at[1], at[2]));
}

void destroy(void *self)
{
    Crowd *crowd = static_cast<Crowd *>(self);
    if (crowd)
        dtFreeNavMesh(crowd->navmesh);
    delete crowd;
}

} // namespace

Mover detour_crowd_mover(const Venue *venue, size_t walkers)
{
    Crowd *crowd = new Crowd();
    crowd->navmesh = navmesh_of_plane(*venue);
    crowd->origin = venue_origin(venue);
    crowd->walkers = int(walkers);
    crowd->params.radius = float(venue->radius);
    crowd->params.height = float(venue->height);
    /* So high that an agent takes each velocity at once, as a body does. */
    crowd->params.maxAcceleration = crowd->params.maxSpeed = 1000;
    /* Little more than two agents can close in one row. Detour's demo looks three times as far. */
    crowd->params.collisionQueryRange = 4 * crowd->params.radius;
    if (!crowd->navmesh) {
        destroy(crowd);
        crowd = nullptr;
    }
    return {"detour_crowd", "DetourCrowd", walkers, crowd, start, prepare, step, feet, destroy};
}
