#include "world/state/profile.h"

#include <stdlib.h>

#include "geometry/pose.h"

/* Seconds of movement that a body may save up. Honest rows overshoot, when an engine steps up a
 * stair or fits an extra frame into one. */
#define RESERVE_SECONDS 0.25

/* A ledge must lie this far inside the radius to carry a walking body, so trims don't. */
#define FOOT_INSET 0.06

/* A face may be this many degrees over the slope limit, and still be firm. */
#define FIRM_SLACK 1.5

/* How far a corner rounded by `radius` has left one side where it is `inset` from the other. */
static double rounding(double radius, double inset)
{
    double across = greater(radius - inset, 0);
    return radius - sqrt(radius * radius - across * across);
}

/* The centre stays inside the slab that a piece's ends share, so it can cross nothing. */
static double piece_rise(const Profile *profile)
{
    double half = profile->settings.height / 2;
    return 0.9 * lesser(half - profile->knee, profile->head - half);
}

static void measure_core(Profile *profile, const BodySettings *settings)
{
    double third = settings->height / 3, cap = lesser(settings->radius, settings->height / 2);
    /* A squat capsule is still rounding off a third of the way up, so its core is thinner. */
    double inset = greater(settings->tolerance, rounding(cap, third * 2 / 3));
    profile->core = greater(settings->radius - greater(inset, 2 * SKIN), settings->radius / 4);
    profile->knee = lesser(greater(settings->step, settings->radius), third);
    profile->head =
        settings->height -
        lesser(greater(1.7 * rounding(cap, inset), settings->tolerance + 2 * SKIN), third);
    profile->piece_rise = piece_rise(profile);
}

static void measure_jumps(Profile *profile, const BodySettings *settings)
{
    double apex = profile_apex(profile, settings->jump_speed), loose = settings->loose_jumps * apex;
    profile->climb = apex + loose + settings->step;
    profile->loose = loose;
    profile->climbs_walls = settings->loose_jumps >= 1;
}

Profile *profile_create(const BodySettings *settings, const Level *level)
{
    Profile *profile = malloc(sizeof *profile);
    if (!profile)
        return NULL;
    double radius = settings->radius, upright = level_floor_normal(level);
    *profile = (Profile){
        .hover = greater(settings->tolerance + 0.02, settings->skin),
        .landing = settings->step + radius * (1 - upright) + 0.05,
        .reserve = greater(settings->speed * RESERVE_SECONDS, radius + settings->tolerance),
        .surplus = greater(settings->air_speed - settings->speed, 0),
        .gravity = level->gravity,
        .terminal = settings_terminal_speed(settings, level->gravity),
        .pull = level->gravity * settings->fall_factor,
        .grade = sqrt(1 - upright * upright) / upright,
        .upright = upright,
        .firm = upright * cos_degrees(FIRM_SLACK) -
                sqrt(1 - upright * upright) * sin_degrees(FIRM_SLACK),
        .rim = (settings->box ? M_SQRT2 : 1) * radius + PADDING,
        .girth = radius,
        .settings = *settings,
        .holders = 1,
    };
    measure_core(profile, settings);
    measure_jumps(profile, settings);
    profile->sunk = lesser(settings->tolerance + 0.002, profile->knee / 2);
    /* Any higher, and the feet could pass under a face that is too steep to stand on. */
    profile->air_step =
        clamp(settings->step, LEAST_STEP, lesser(profile->knee, radius * profile->grade));
    profile->foot =
        radius - lesser(lesser(FOOT_INSET, radius / 4), profile->air_step / profile->grade / 2);
    return profile;
}

Profile profile_with_radius(const Profile *profile, double radius)
{
    Profile other = *profile;
    other.settings.radius = radius;
    measure_core(&other, &other.settings);
    return other;
}

void profile_fit_grade(Profile *profile, double grade)
{
    if (grade <= profile->grade)
        return;
    const BodySettings *settings = &profile->settings;
    profile->grade = grade;
    profile->knee =
        clamp(settings->radius * grade + profile->sunk, profile->knee, 0.46 * settings->height);
    /* Where the knee can't rise enough, the core narrows. */
    profile->core = clamp((profile->knee - 0.02) / grade, settings->radius / 4, profile->core);
    profile->piece_rise = piece_rise(profile);
}

void profile_narrow(Profile *profile, double radius)
{
    double share = clamp(radius / profile->settings.radius, 0.25, 1);
    profile->settings.radius *= share;
    profile->core *= share;
    profile->foot *= share;
}

Profile *profile_hold(Profile *profile)
{
    profile->holders++;
    return profile;
}

void profile_release(Profile *profile)
{
    if (profile && --profile->holders == 0)
        free(profile);
}
