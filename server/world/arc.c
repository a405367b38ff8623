#include "world/arc.h"

/* Without gravity a jump never ends; this keeps its times finite. */
static double pull(const Figure *figure)
{
    return greater(figure->gravity, 1e-9);
}

double arc_rise(const Arc *arc, const Figure *figure, double time)
{
    return greater(arc->speed - figure->gravity * time, -figure->settings.fall_speed);
}

double arc_height(const Arc *arc, const Figure *figure, double time)
{
    /* Below the terminal speed the parabola would have gone further, by this much. */
    double excess = greater(figure->gravity * time - arc->speed - figure->settings.fall_speed, 0);
    double height = arc->base + (arc->speed - figure->gravity * time / 2) * time;
    return lesser(excess > 0 ? height + excess * excess / (2 * pull(figure)) : height, arc->cap);
}

static double apex_time(const Arc *arc, const Figure *figure)
{
    return greater(arc->speed, 0) / pull(figure);
}

double arc_apex(const Arc *arc, const Figure *figure)
{
    return arc_height(arc, figure, apex_time(arc, figure));
}

static double best_height(const Arc *arc, const Figure *figure)
{
    return arc_height(arc, figure,
                      clamp(apex_time(arc, figure), arc_late_time(arc), arc->longest + ARC_EARLY));
}

/* An engine that moves before it applies gravity gains half a frame's rise: here, at 30 Hz. */
static double frame_gain(const Arc *arc)
{
    return greater(arc->speed, 0) / 60;
}

double arc_ceiling(const Arc *arc, const Figure *figure)
{
    return lesser(best_height(arc, figure) + frame_gain(arc), arc->cap) +
           greater(ARC_SLACK, figure->hover);
}

double arc_landing(const Arc *arc, const Figure *figure)
{
    return lesser(best_height(arc, figure), arc->cap - figure->settings.step) + figure->landing +
           frame_gain(arc) / 2;
}

double arc_reach(const Arc *arc, const Figure *figure)
{
    return arc_landing(arc, figure) +
           greater(figure->settings.step + figure->knee + 0.05 - figure->landing, 0);
}

Arc arc_braked(const Arc *arc, const Figure *figure, double height)
{
    Arc next = arc_launch(height + figure->settings.step, figure->settings.jump_speed);
    double cap = arc->cap < INFINITY ? arc->cap : arc_apex(arc, figure) + figure->settings.step;
    next.cap = lesser(cap, arc_apex(&next, figure) + figure->settings.step);
    return next;
}
