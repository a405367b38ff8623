/* The objects that do more to a body than stop it: pads, flows, water, ladders and one-way floors.
 * A row gathers those near it once. It borrows them from the world, but for those that it copies.
 */
#ifndef FOOTING_WORLD_COLLIDE_EFFECTS_H
#define FOOTING_WORLD_COLLIDE_EFFECTS_H

#include "world/state/lookup.h"

/* Near one row. Beyond this many, those furthest from its start are left out. */
#define MAX_EFFECTS 32
#define MAX_COPIES 8
#define MAX_FLOWS 3

typedef struct {
    const Object *objects[MAX_EFFECTS];
    int count;
    /* The velocities that its row is given. Those beyond the last are added to that one. */
    Vec3 flows[MAX_FLOWS];
    int flow_count;
    /* Those aboard another frame, in the row's; and those that are no longer there, in none. */
    Object copies[MAX_COPIES];
    int copy_count;
} Effects;

/* Of those that any claim may meet. */
static inline size_t effects_count(const World *world)
{
    return world->near_effects.count + world->past_objects.effect_count;
}

static inline bool object_has_effect(const ObjectSpec *spec)
{
    return spec->medium || spec->one_way || vec3_length(spec->launch) + vec3_length(spec->flow) > 0;
}

/* How far from a claim's straight way they matter: to the side, and down to where it can have
 * dipped. */
static inline Vec3 effects_margin(const Movement *move, const Profile *profile, double seconds)
{
    double beside = 1 + profile->hover;
    return vec3(beside, beside + fall_bound_free(&move->fall_bound, profile, seconds), beside);
}

/* Those that may touch a body on its way by `step`, or within `margin` of that. */
void effects_find(Effects *effects, const World *world, const Movement *move,
                  const Profile *profile, Vec3 step, Vec3 margin);
/* The same for a claim of that many seconds, with those that its player may still be seeing. */
void effects_find_seen(Effects *effects, const World *world, const Movement *move,
                       const Profile *profile, Vec3 step, double seconds, const Moment *when);
/* Equal flows count once, as at the seam of two belts. */
void effects_add_flow(Effects *effects, Vec3 flow);
Vec3 effects_flow(const Effects *effects);

/* Whether an object shares room with an upright cylinder from `low` to `high`. */
bool object_touches(const Object *object, Vec2 place, double radius, double low, double high);

/* In water less deep than this share of its height, no game lets a body do more than on foot. */
#define SHALLOW 0.35

/* Whether there is water at that share of a body's height, now. */
bool effects_submerge(const Effects *effects, const Profile *profile, Vec3 feet, double share);
/* Whether any of its core, or what is under that, is in water. */
bool effects_wet(const Effects *effects, const Profile *profile, Vec3 feet);

/* Whether its centre is in water. */
bool is_in_water(const World *world, const Movement *move, const Profile *profile);
/* Whether the water that it swims in, or the object that it climbs, is still there. */
bool medium_remains(const World *world, const Movement *move, const Profile *profile);

#endif
