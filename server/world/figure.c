#include "world/figure.h"

#include <stdlib.h>

/* Seconds of movement that a body may save up. Honest rows overshoot, when an engine steps up a
 * stair or fits an extra frame into one. */
#define RESERVE_SECONDS 0.25

/* A ledge must lie this far inside the radius to carry a walking body, so trims don't. */
#define FOOT_INSET 0.06

/* How far a corner rounded by `radius` has left one side where it is `inset` from the other. */
static double rounding(double radius, double inset)
{
    double across = greater(radius - inset, 0);
    return radius - sqrt(radius * radius - across * across);
}

/* The centre stays inside the slab that a piece's ends share, so it can cross nothing. */
static double piece_rise(const Figure *figure)
{
    double half = figure->settings.height / 2;
    return 0.9 * lesser(half - figure->knee, figure->head - half);
}

static void measure_core(Figure *figure, const BodySettings *settings)
{
    double third = settings->height / 3, cap = lesser(settings->radius, settings->height / 2);
    /* A squat capsule is still rounding off a third of the way up, so its core is thinner. */
    double inset = greater(settings->tolerance, rounding(cap, third * 2 / 3));
    figure->core = greater(settings->radius - greater(inset, 2 * SKIN), settings->radius / 4);
    figure->knee = lesser(greater(settings->step, settings->radius), third);
    figure->head =
        settings->height -
        lesser(greater(1.5 * rounding(cap, inset), settings->tolerance + 2 * SKIN), third);
    figure->piece_rise = piece_rise(figure);
}

Figure *figure_create(const BodySettings *settings, const Level *level)
{
    Figure *figure = malloc(sizeof *figure);
    if (!figure)
        return NULL;
    double radius = settings->radius, upright = level_floor_normal(level);
    *figure = (Figure){
        .hover = settings->tolerance + 0.02,
        .landing = settings->step + radius * (1 - upright) + 0.05,
        .reserve = greater(settings->speed * RESERVE_SECONDS, radius + settings->tolerance),
        .gravity = level->gravity,
        .grade = sqrt(1 - upright * upright) / upright,
        .upright = upright,
        .girth = radius,
        .settings = *settings,
        .holders = 1,
    };
    measure_core(figure, settings);
    figure->sunk = lesser(settings->tolerance + 0.002, figure->knee / 2);
    /* Any higher, and the feet could pass under a face that is too steep to stand on. */
    figure->air_step =
        clamp(settings->step, LEAST_STEP, lesser(figure->knee, radius * figure->grade));
    figure->foot =
        radius - lesser(lesser(FOOT_INSET, radius / 4), figure->air_step / figure->grade / 2);
    return figure;
}

void figure_fit_grade(Figure *figure, double grade)
{
    if (grade <= figure->grade)
        return;
    const BodySettings *settings = &figure->settings;
    figure->grade = grade;
    figure->knee =
        clamp(settings->radius * grade + figure->sunk, figure->knee, 0.46 * settings->height);
    /* Where the knee can't rise enough, the core narrows. */
    figure->core = clamp((figure->knee - 0.02) / grade, settings->radius / 4, figure->core);
    figure->piece_rise = piece_rise(figure);
}

void figure_narrow(Figure *figure, double radius)
{
    double share = clamp(radius / figure->settings.radius, 0.25, 1);
    figure->settings.radius *= share;
    figure->core *= share;
    figure->foot *= share;
}

Figure *figure_hold(Figure *figure)
{
    figure->holders++;
    return figure;
}

void figure_release(Figure *figure)
{
    if (figure && --figure->holders == 0)
        free(figure);
}
