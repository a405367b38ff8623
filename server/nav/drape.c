#include "nav/drape.h"

#include <stdlib.h>

#include "nav/trial_walk.h"

/* The last point that was kept, and the slopes from it that pass near all the floor since. */
typedef struct {
    const NavView *view;
    NavPath draped;
    Vec3 feet;
    double run, least, most;
} Draping;

static bool keep(Draping *draping, bool by_ladder)
{
    draping->run = 0;
    draping->least = -INFINITY;
    draping->most = INFINITY;
    return ARRAY_PUSH(&draping->draped, (Waypoint){draping->feet, by_ladder});
}

/* At the edge of a flight, the floor that carries a body is not the one under its centre. */
static Vec3 walk_to(const NavView *view, Vec3 feet, Vec2 place)
{
    Trial trial = trial_walk(view, (TrialWalk){feet, .to = place}, &(long){0});
    return trial.fell || trial.blocked ? floor_near(view, feet, place)
                                       : vec2_at(place, trial.feet.y);
}

static bool step_to(Draping *draping, Vec2 place, double stride)
{
    Vec3 next = walk_to(draping->view, draping->feet, place);
    const NavPath *draped = &draping->draped;
    double slope = (next.y - draped->items[draped->count - 1].at.y) / (draping->run + stride);
    if ((slope < draping->least || slope > draping->most) && !keep(draping, false))
        return false;
    double rise = next.y - draped->items[draped->count - 1].at.y,
           slack = greater(draping->view->scale.step, draping->view->scale.radius) / 2;
    draping->run += stride;
    draping->least = greater(draping->least, (rise - slack) / draping->run);
    draping->most = lesser(draping->most, (rise + slack) / draping->run);
    draping->feet = next;
    return true;
}

static bool drape_leg(Draping *draping, Waypoint to, bool is_last)
{
    Vec2 from = vec2_of(draping->feet), way = vec2_sub(vec2_of(to.at), from);
    long steps = to.by_ladder ? 0 : (long)ceil(vec2_length(way) / draping->view->scale.radius);
    for (long i = 1; i <= steps; i++) {
        world_pause(draping->view->world);
        if (!step_to(draping, vec2_add(from, vec2_scale(way, (double)i / (double)steps)),
                     vec2_length(way) / (double)steps))
            return false;
    }
    if (is_last || to.by_ladder ||
        fabs(draping->feet.y - to.at.y) > draping->view->scale.height / 2)
        draping->feet = is_last ? to.at : floor_near(draping->view, to.at, vec2_of(to.at));
    return keep(draping, to.by_ladder);
}

bool path_drape(const NavView *view, NavPath *path)
{
    Draping draping = {.view = view, .feet = path->items[0].at};
    bool ok = keep(&draping, false);
    for (size_t i = 1; ok && i < path->count; i++)
        ok = drape_leg(&draping, path->items[i], i + 1 == path->count);
    free(ok ? path->items : draping.draped.items);
    if (ok)
        *path = draping.draped;
    return ok;
}
