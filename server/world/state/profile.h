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

typedef struct {
    /* A capsule, a cylinder and a ray-footed mover all keep the core, from knee to head, clear. */
    double core, knee, head;
    double piece_rise; /* the most that one piece of a claim's path climbs or drops */
    double hover;      /* feet this far above a floor still stand on it */
    double sunk;       /* and this far below it */
    double landing;    /* what stepping up adds to a jump that ends on a floor */
    double reserve;    /* the most distance that can be saved up */
    double gravity;    /* m/s² */
    double grade;      /* rise over run of the steepest floor */
    double upright;    /* the least upward part of a floor's normal */
    double girth;      /* its radius, even in a copy that was narrowed */
    double foot;       /* radius of the disc by which `walk` stands */
    double air_step;   /* what `walk` steps onto in mid-air */
    BodySettings settings;
    unsigned holders;
} Profile;

/* The settings have passed settings_check. NULL without memory. */
Profile *profile_create(const BodySettings *settings, const Level *level);
/* Lets a copy of a profile walk floors as steep as `grade`, by raising its knee. */
void profile_fit_grade(Profile *profile, double grade);
/* Lets a copy of a profile through a gap, by making its radius no more than this. */
void profile_narrow(Profile *profile, double radius);
Profile *profile_hold(Profile *profile);
void profile_release(Profile *profile);

#endif
