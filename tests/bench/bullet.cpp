/* Bullet's character controller: a capsule on a static triangle mesh. Only the controller's own
 * update runs, with no dynamics step, and capsules pass through each other. */
#include <memory>
#include <vector>

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletDynamics/Character/btKinematicCharacterController.h>
#include <btBulletCollisionCommon.h>

#include "tests/bench/mover.h"

namespace
{

constexpr size_t WALKERS = 25;
/* Bullet's collision margin, in metres; a capsule starts this far above its floor. */
constexpr double MARGIN = 0.04;

btVector3 to_bullet(Vec3 v)
{
    return {btScalar(v.x), btScalar(v.y), btScalar(v.z)};
}

struct Walker {
    btCollisionWorld &world;
    btPairCachingGhostObject ghost;
    btKinematicCharacterController controller;

    Walker(btCollisionWorld &in, btCapsuleShape &capsule, const Venue &venue, Vec3 centre)
        : world(in), controller(&ghost, &capsule, btScalar(venue.step), btVector3(0, 1, 0))
    {
        ghost.setCollisionShape(&capsule);
        ghost.setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
        controller.setGravity(to_bullet(vec3(0, -venue.gravity, 0)));
        controller.setMaxSlope(btRadians(btScalar(venue.slope_limit)));
        controller.warp(to_bullet(centre));
        world.addCollisionObject(&ghost, btBroadphaseProxy::CharacterFilter,
                                 btBroadphaseProxy::StaticFilter);
    }

    ~Walker()
    {
        world.removeCollisionObject(&ghost);
    }
};

struct Bullet {
    Venue venue;
    btTriangleMesh triangles;
    std::unique_ptr<btBvhTriangleMeshShape> shape;
    btCollisionObject ground;
    btCapsuleShape capsule;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btGhostPairCallback ghost_pairs;
    btDbvtBroadphase broadphase;
    btCollisionWorld world{&dispatcher, &broadphase, &configuration};
    std::vector<std::unique_ptr<Walker>> walkers;

    explicit Bullet(const Venue &at)
        : venue(at), capsule(btScalar(at.radius), btScalar(at.height - 2 * at.radius))
    {
        Vec3 origin = venue_origin(&venue);
        for (size_t i = 0; i < venue.triangle_count; i++) {
            const Triangle &face = venue.triangles[i];
            if (face.flags & FACE_BLOCKS_MOVE)
                triangles.addTriangle(to_bullet(vec3_sub(face.a, origin)),
                                      to_bullet(vec3_sub(face.b, origin)),
                                      to_bullet(vec3_sub(face.c, origin)));
        }
        shape = std::make_unique<btBvhTriangleMeshShape>(&triangles, true);
        ground.setCollisionShape(shape.get());
        broadphase.getOverlappingPairCache()->setInternalGhostPairCallback(&ghost_pairs);
        world.addCollisionObject(&ground, btBroadphaseProxy::StaticFilter,
                                 btBroadphaseProxy::CharacterFilter);
    }

    /* The feet of a capsule whose centre is at Bullet's origin. */
    Vec3 offset() const
    {
        return vec3_raised(venue_origin(&venue), -venue.height / 2 - MARGIN);
    }
};

bool start(void *self, const Course *course, size_t first)
{
    Bullet &bullet = *static_cast<Bullet *>(self);
    bullet.walkers.clear();
    for (size_t i = 0; i < WALKERS; i++)
        bullet.walkers.push_back(
            std::make_unique<Walker>(bullet.world, bullet.capsule, bullet.venue,
                                     vec3_sub(course->starts[first + i], bullet.offset())));
    return true;
}

void step(void *self, const Stride *strides)
{
    constexpr double SECONDS = COURSE_ROW_MS / 1000;
    Bullet &bullet = *static_cast<Bullet *>(self);
    for (size_t i = 0; i < WALKERS; i++) {
        btKinematicCharacterController &controller = bullet.walkers[i]->controller;
        controller.setWalkDirection(
            to_bullet(vec2_at(vec2_scale(strides[i].velocity, SECONDS), 0)));
        controller.updateAction(&bullet.world, btScalar(SECONDS));
    }
}

Vec3 feet(const void *self, size_t walker)
{
    const Bullet &bullet = *static_cast<const Bullet *>(self);
    const btVector3 &centre = bullet.walkers[walker]->ghost.getWorldTransform().getOrigin();
    return vec3_add(bullet.offset(), vec3(centre.x(), centre.y(), centre.z()));
}

void destroy(void *self)
{
    delete static_cast<Bullet *>(self);
}

} // namespace

Mover bullet_mover(const Venue *venue)
{
    return {"bullet", "Bullet character controller",
            WALKERS,  new Bullet(*venue),
            start,    nullptr,
            step,     feet,
            destroy};
}
