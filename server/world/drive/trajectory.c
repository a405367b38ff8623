#include "world/drive/trajectory.h"

/* The upward speed that any floor may give, in m/s, and the share of a landing's that it gives
 * back. */
#define HOP 2.0
#define BOUNCE 0.7
/* The air may hold it up by the rest of gravity, and to this speed of falling in m/s. */
#define PULL 0.85
#define SLOWEST_FALL 12.0
/* The most by which a floor rises in a metre, and a run's speed turns upward. */
#define STEEPEST 1.2
/* A beach slows a boat by at least this share of gravity. Its stern may push it there at this many
 * m/s, and its speed be this much out. */
#define GROUNDING 0.3
#define CRAWL 2.5
#define SPEED_NOISE 1.08

static double pull_of(double gravity)
{
    return greater(PULL * gravity, SKIN);
}

static double height_for(double rise, double gravity)
{
    return rise > 0 ? rise * rise / (2 * pull_of(gravity)) : 0;
}

static double rise_for(double height, double gravity)
{
    return sqrt(2 * pull_of(gravity) * greater(height, 0));
}

void trajectory_age(Trajectory *trajectory, double gravity, double seconds)
{
    double pull = pull_of(gravity),
           gaining = clamp((trajectory->rise + SLOWEST_FALL) / pull, 0, seconds);
    trajectory->height += (trajectory->rise - pull * gaining / 2) * gaining;
    trajectory->rise -= pull * gaining;
    trajectory->height += trajectory->rise * (seconds - gaining);
    trajectory->aloft += seconds;
}

void trajectory_kick(Trajectory *trajectory, double gravity, double rise)
{
    double room = greater(trajectory->cap, trajectory->floor + height_for(rise, gravity)) -
                  trajectory->height;
    if (room > 0)
        trajectory->rise = greater(trajectory->rise, lesser(rise, rise_for(room, gravity)));
}

/* The upward speed with which it may leave the ground at that height. */
static double lift(const Trajectory *trajectory, const Chassis *chassis, double height,
                   double from_slope)
{
    double gravity = chassis->world->level->gravity,
           most = STEEPEST * chassis->vehicle->driver->settings.speed;
    return greater(HOP + lesser(from_slope, most),
                   BOUNCE * rise_for(trajectory->peak - chassis->gap - height, gravity));
}

/* Between a row's ends nothing tells whether it touched a floor, so the better flight counts. */
static void take_floor(Trajectory *trajectory, const Chassis *chassis, const Terrain *terrain,
                       const Stretch *stretch)
{
    double gravity = chassis->world->level->gravity, floor = terrain->floor,
           rise = greater(lift(trajectory, chassis, floor, stretch->speed * terrain->slope),
                          stretch->thrown);
    bool has_landed = terrain->is_firm && stretch->is_last;
    double soon = stretch->seconds_left + 0.25;
    if (has_landed || floor >= trajectory->height) {
        trajectory->rise = greater(trajectory->rise, rise);
    } else if (floor + rise * soon > trajectory->height + trajectory->rise * soon) {
        trajectory->rise = rise;
    } else {
        return;
    }
    double apex = floor + height_for(trajectory->rise, gravity);
    trajectory->height = trajectory->floor = trajectory->peak = floor;
    trajectory->floor_speed = stretch->speed;
    trajectory->cap = has_landed ? apex : greater(trajectory->cap, apex);
}

/* Shifts its flight up to that height, as far as its apex then stays under `top`. */
static void raise_to(Trajectory *trajectory, double height, double top, double gravity)
{
    double apex = trajectory->height + height_for(trajectory->rise, gravity);
    trajectory->height += greater(lesser(height - trajectory->height, top - apex), 0);
}

/* A steep face or an edge holds it, but takes it only as high as its speed at the last floor can.
 */
static void take_loose(Trajectory *trajectory, const Chassis *chassis, const Terrain *terrain,
                       const Stretch *stretch, double low)
{
    double gravity = chassis->world->level->gravity;
    trajectory->cap =
        greater(trajectory->cap,
                trajectory->floor + height_for(trajectory->floor_speed * terrain->slope, gravity));
    raise_to(trajectory, low, trajectory->cap, gravity);
    double rise = lift(trajectory, chassis, low,
                       greater(stretch->speed, trajectory->floor_speed) * terrain->slope);
    trajectory->rise = greater(
        trajectory->rise, lesser(rise, rise_for(trajectory->cap - trajectory->height, gravity)));
    trajectory->peak = low;
}

/* Rolling over a corner lifts its middle, which stays up while it turns flat again. */
static void take_tumble(Trajectory *trajectory, const Chassis *chassis, double low, double middle)
{
    double flat = lesser(chassis->heart.centre.y - chassis->box.min.y,
                         chassis->box.max.y - chassis->heart.centre.y);
    double gravity = chassis->world->level->gravity,
           height = lesser(low, trajectory->floor) + middle - low - flat;
    raise_to(trajectory, height, height + height_for(HOP, gravity), gravity);
}

double trajectory_follow(Trajectory *trajectory, Chassis *chassis, const Terrain *terrain,
                         const Stretch *stretch)
{
    double low = stretch->to.centre.y - chassis_depth(chassis, stretch->to.rotation),
           ceiling = trajectory->height + chassis->gap;
    bool reaches_floor =
        terrain->has_floor &&
        terrain->floor <= ceiling + STEEPEST * vec2_length(vec2_of(stretch->delta));
    if (low > ceiling + SKIN && !(terrain->is_firm && reaches_floor))
        return low - ceiling;
    if (terrain->is_firm || (reaches_floor && !stretch->is_last))
        take_floor(trajectory, chassis, terrain, stretch);
    trajectory->supported = terrain->is_firm || chassis_rests(chassis, stretch->to);
    trajectory->is_firm = terrain->is_firm && !terrain->is_driven;
    if (trajectory->supported && !terrain->is_firm)
        take_loose(trajectory, chassis, terrain, stretch, low);
    if (trajectory->supported && stretch->tumbles)
        take_tumble(trajectory, chassis, low, stretch->to.centre.y);
    trajectory->aloft = trajectory->supported ? 0 : trajectory->aloft;
    trajectory->peak = greater(trajectory->peak, low);
    return 0;
}

double trajectory_keep_afloat(Trajectory *trajectory, const Chassis *chassis,
                              const Terrain *terrain, const Stretch *stretch)
{
    Vec2 place = vec2_of(stretch->to.centre);
    double slowed =
        trajectory->coast - GROUNDING * chassis->world->level->gravity * stretch->seconds;
    if (terrain->is_afloat)
        trajectory->afloat = place;
    trajectory->coast = terrain->is_afloat ? greater(stretch->speed * SPEED_NOISE, CRAWL)
                                           : greater(slowed, terrain->is_wet ? CRAWL : 0);
    double inland = vec2_length(vec2_sub(place, trajectory->afloat));
    if (terrain->is_wet || (trajectory->coast > 0 && stretch->speed <= trajectory->coast))
        trajectory->stranded = inland;
    return greater(inland - trajectory->stranded - chassis->gap, 0);
}
