#include "tune/tunables.h"

#include "world/state/air_bounds.h"

/* Beyond these a game has to say so itself, in m/s. */
#define FASTEST_RUN 50.0
#define FASTEST_JUMP 20.0

/* What the rules add to a jump's height, in metres. */
#define JUMP_SLACK 0.24

static double a_little_more(double need, double gravity)
{
    (void)gravity;
    return need * 1.03;
}

static double a_tenth_more(double need, double gravity)
{
    (void)gravity;
    return need * 1.1;
}

static double a_quarter_more(double need, double gravity)
{
    (void)gravity;
    return need * 1.25;
}

static double part_of_a_jump_more(double need, double gravity)
{
    (void)gravity;
    return need + 0.6;
}

/* The least that stands uses up the slack, which is there for rarer jumps. */
static double jump_with_margin(double need, double gravity)
{
    return sqrt(need * need + 2 * gravity * JUMP_SLACK);
}

static Range speed_range(const BodySettings *given)
{
    return (Range){0, given->speed, greater(FASTEST_RUN, 2 * given->speed)};
}

static Bound speed_bound(const BodySettings *settings, double gravity)
{
    (void)gravity;
    return (Bound){"run at", settings->speed * 1.015, "m/s", ""};
}

static Range jump_range(const BodySettings *given)
{
    return (Range){0, given->jump_speed, greater(FASTEST_JUMP, 2 * given->jump_speed)};
}

static double apex(const BodySettings *settings, double gravity)
{
    return settings->jump_speed * settings->jump_speed / (2 * gravity);
}

static Bound jump_bound(const BodySettings *settings, double gravity)
{
    return (Bound){"jump", apex(settings, gravity) + JUMP_SLACK, "m", " high"};
}

/* A game that gives none has half of `speed`, so that is tried first. */
static Range swim_range(const BodySettings *given)
{
    return (Range){lesser(given->swim_speed, 0.1), given->swim_speed,
                   greater(FASTEST_RUN, 2 * given->swim_speed)};
}

static Bound swim_bound(const BodySettings *settings, double gravity)
{
    (void)gravity;
    return (Bound){"swim at", settings_swim_speed(settings) * 1.015, "m/s", ""};
}

/* It counts only above `speed`, so a need is either none or more than that. */
static Range air_speed_range(const BodySettings *given)
{
    return (Range){0, given->air_speed,
                   greater(FASTEST_RUN, 2 * greater(given->speed, given->air_speed))};
}

static Bound air_speed_bound(const BodySettings *settings, double gravity)
{
    (void)gravity;
    return (Bound){"hop along at", greater(settings->speed, settings->air_speed) * 1.015, "m/s",
                   ""};
}

/* From the strictest preset to the loosest, whose price is known. */
static Range preset_range(const char *name)
{
    Range range = {INFINITY, 0, 0};
    for (int engine = 1; ENGINE_PRESETS[engine - 1].name; engine++) {
        BodySettings settings = settings_default();
        settings_use_engine(&settings, engine, &(Error){0});
        range.least = lesser(range.least, setting_get(&settings, setting_named(name)));
        range.safe = range.most = greater(range.most, setting_get(&settings, setting_named(name)));
    }
    return range;
}

static Range loose_range(const BodySettings *given)
{
    (void)given;
    return preset_range("loose_jumps");
}

static Bound loose_bound(const BodySettings *settings, double gravity)
{
    return (Bound){
        "climb", (1 + settings->loose_jumps) * apex(settings, gravity) + settings->step + ARC_SLACK,
        "m", settings->loose_jumps < 1 ? " up a steep face" : " up a steep face or a wall"};
}

static Range box_range(const BodySettings *given)
{
    (void)given;
    return preset_range("box");
}

static Bound box_bound(const BodySettings *settings, double gravity)
{
    (void)gravity;
    return (Bound){"stand", settings->radius * (settings->box ? M_SQRT2 : 1), "m",
                   " beyond an edge"};
}

static Range skin_range(const BodySettings *given)
{
    Range range = preset_range("skin");
    return (Range){lesser(range.least, given->skin), range.safe, greater(range.most, given->skin)};
}

static Bound skin_bound(const BodySettings *settings, double gravity)
{
    (void)gravity;
    return (Bound){"stand", greater(settings->skin, settings->tolerance + 0.02), "m",
                   " above a floor"};
}

static Range drag_range(const BodySettings *given)
{
    Range range = preset_range("air_drag");
    return (Range){0, range.safe, greater(2 * range.most, given->air_drag)};
}

static Bound drag_bound(const BodySettings *settings, double gravity)
{
    return (Bound){"glide down at", settings_terminal_speed(settings, gravity), "m/s", ""};
}

static Range fall_range(const BodySettings *given)
{
    double least = lesser(given->fall_factor, settings_default().fall_factor);
    return (Range){least, given->fall_factor, greater(given->fall_factor, 5)};
}

static Bound fall_bound(const BodySettings *settings, double gravity)
{
    return (Bound){"fall at", gravity * settings->fall_factor, "m/s²", ""};
}

static Range tolerance_range(const BodySettings *given)
{
    double least = lesser(given->tolerance, settings_default().tolerance);
    return (Range){least, least, greater(least, given->radius / 2)};
}

static Bound tolerance_bound(const BodySettings *settings, double gravity)
{
    (void)gravity;
    return (Bound){"pass through a gap of", 2 * (settings->radius - settings->tolerance), "m", ""};
}

/* A playtest's network says nothing of worse ones, so this is never lowered. */
static Range bank_range(const BodySettings *given)
{
    return (Range){given->bank_ms, greater(given->bank_ms, 3000), greater(given->bank_ms, 5000)};
}

static Bound bank_bound(const BodySettings *settings, double gravity)
{
    (void)gravity;
    return (Bound){"dash", settings->speed * (settings->bank_ms / 1000 + 0.25), "m",
                   " after standing still"};
}

static Range lag_range(const BodySettings *given)
{
    return (Range){given->lag_ms, INFINITY, INFINITY};
}

static Bound lag_bound(const BodySettings *settings, double gravity)
{
    (void)gravity;
    return (Bound){"stand for", settings->lag_ms / 1000, "s", " on what has gone"};
}

const Tunable TUNABLES[TUNABLE_COUNT] = {
    {"speed", NEED_GAME, 0.1, 1.1, a_little_more, speed_range, speed_bound},
    {"jump_speed", NEED_GAME, 0.1, 1.1, jump_with_margin, jump_range, jump_bound},
    {"swim_speed", NEED_GAME, 0.1, 1.1, a_little_more, swim_range, swim_bound},
    {"air_speed", NEED_KNACK, 0.5, 2, a_quarter_more, air_speed_range, air_speed_bound},
    {"tolerance", NEED_SLACK, 0.01, 1.2, a_tenth_more, tolerance_range, tolerance_bound},
    {"loose_jumps", NEED_QUIRK, 0.25, 1, part_of_a_jump_more, loose_range, loose_bound},
    {"box", NEED_SLACK, 1, 1, a_little_more, box_range, box_bound},
    {"skin", NEED_QUIRK, 0.005, 1.2, a_tenth_more, skin_range, skin_bound},
    {"air_drag", NEED_QUIRK, 0.05, 1.5, a_quarter_more, drag_range, drag_bound},
    {"lag_ms", NEED_SLACK, 50, 1, a_quarter_more, lag_range, lag_bound},
    {"bank_ms", NEED_SLACK, 100, 1.5, a_tenth_more, bank_range, bank_bound},
    {"fall_factor", NEED_SLACK, 0.1, 2, a_tenth_more, fall_range, fall_bound},
};
