#include "world/move/stall.h"

#include "world/state/types.h"

/* What a look for other bodies may spend, and the most that a walk may have to be kept. Both are so
 * far under ROW_WORK that the walk could not run out of it another time. */
#define LOOK_WORK 200L
#define STALL_WORK 3200

typedef struct {
    const Body *bodies, *self;
} Company;

static bool is_self(void *context, uint32_t slot)
{
    const Company *company = context;
    return &company->bodies[slot] == company->self;
}

/* Whether a walk at that pace can meet nothing but the level. */
static bool is_alone(const World *world, const Body *body, Vec2 pace, double seconds)
{
    const BodySettings *settings = &body->profile->settings;
    if (body->known < KNOWN_FOOTHOLD || body->impulse || settings->fly || !world_is_bare(world))
        return false;
    if (settings->mask == 0 || settings->group == 0)
        return true;
    Box reach = box_grown(body_bounds(body), vec2_length(pace) * seconds + settings->radius);
    return broad_phase_scan(&world->near_bodies, 0, &reach, is_self,
                            &(Company){world->bodies.items, body}, &(long){LOOK_WORK});
}

static bool ends_as_it_began(const Body *body, const Mover *mover)
{
    const Ground *ground = &mover->ground;
    return vec3_equal(mover->feet, body->feet) && mover->grounded && mover->impact == 0 &&
           ground->top == body->foothold.top && ground->floor == body->foothold.floor &&
           ground->centre == body->foothold.centre;
}

bool stall_note(const World *world, Body *body, const Mover *mover, Vec3 velocity, double seconds)
{
    if (velocity.y != 0 || !ends_as_it_began(body, mover) ||
        mover->trace->work <= ROW_WORK - STALL_WORK ||
        !is_alone(world, body, vec2_of(velocity), seconds))
        return false;
    body->stall = (Stall){vec2_of(velocity), seconds};
    body->blocked = mover->blocked;
    return true;
}

bool stall_repeats(const World *world, const Body *body, Vec3 velocity, double seconds)
{
    const Stall *stall = &body->stall;
    return body->known == KNOWN_STALL && velocity.y == 0 && seconds == stall->seconds &&
           vec2_equal(vec2_of(velocity), stall->velocity) &&
           is_alone(world, body, stall->velocity, seconds);
}
