/* A body's settings, with the measures that the mover derives from them. Bodies with the same
 * settings share one profile, which is freed with its last holder. Lengths are in metres, and
 * heights are above the feet. */
#ifndef FOOTING_WORLD_STATE_PROFILE_H
#define FOOTING_WORLD_STATE_PROFILE_H

#include "geometry/section.h"
#include "space/level.h"
#include "world/state/settings.h"

/* Even a body with no step gets over a seam this high, and so up a slope. */
#define LEAST_STEP 0.02

/* Engines keep a gap of about this round their shapes, in metres. */
#define PADDING 0.03

/* Without gravity a jump never ends; this keeps its height and its times finite. */
#define LEAST_GRAVITY 1e-9

typedef struct {
    /* A capsule, a cylinder and a ray-footed mover all keep the core, from knee to head, clear. */
    double core, knee, head;
    double piece_rise; /* the most that one piece of a claim's path climbs or drops */
    double hover;      /* feet this far above a floor still stand on it */
    double sunk;       /* and this far below it */
    double landing;    /* what stepping up adds to a jump that ends on a floor */
    double reserve;    /* the most distance that can be saved up */
    double surplus;    /* m/s by which it may be faster in the air than on the ground */
    double climb;      /* the most that it gets above its last firm floor */
    double loose;      /* the part of that which only loose support gives */
    bool climbs_walls; /* and whatever it is against counts as that, not only what is under it */
    double gravity;    /* m/s² */
    double pull;       /* the hardest that a fall is pulled, in m/s² */
    double terminal;   /* m/s beyond which a fall need gain no speed */
    double grade;      /* rise over run of the steepest floor */
    double upright;    /* the least upward part of a floor's normal */
    double firm;       /* and of a contact's that carries it, since engines round the limit */
    double rim;        /* how far from its centre a floor may carry it */
    double girth;      /* its radius, even in a copy that was narrowed */
    double foot;       /* radius of the disc by which `walk` stands */
    double air_step;   /* what `walk` steps onto in mid-air */
    BodySettings settings;
    unsigned holders;
} Profile;

static inline double profile_step(const Profile *profile)
{
    return greater(profile->settings.step, LEAST_STEP);
}

/* How far the floor under the centre can lie below the highest that the foot touches, on stairs. */
static inline double profile_stair_depth(const Profile *profile)
{
    return profile_step(profile) + profile->foot * profile->grade;
}

/* How high that upward speed takes it. */
static inline double profile_apex(const Profile *profile, double speed)
{
    return greater(speed, 0) * speed / (2 * greater(profile->gravity, LEAST_GRAVITY));
}

/* The settings have passed settings_check. NULL without memory. */
Profile *profile_create(const BodySettings *settings, const Level *level);
/* The core that the body would have with another radius. */
Profile profile_with_radius(const Profile *profile, double radius);
/* Lets a copy of a profile walk floors as steep as `grade`, by raising its knee. */
void profile_fit_grade(Profile *profile, double grade);
/* Lets a copy of a profile through a gap, by making its radius no more than this. */
void profile_narrow(Profile *profile, double radius);
Profile *profile_hold(Profile *profile);
void profile_release(Profile *profile);

#endif
