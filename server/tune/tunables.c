#include "tune/tunables.h"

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

/* The least that stands uses up the slack, which is there for rarer jumps. */
static double jump_with_margin(double need, double gravity)
{
    return sqrt(need * need + 2 * gravity * JUMP_SLACK);
}

static Range speed_range(const BodySettings *given, const BodySettings *chosen)
{
    (void)chosen;
    return (Range){0, given->speed, greater(FASTEST_RUN, 2 * given->speed)};
}

static Bound speed_bound(const BodySettings *settings, double gravity)
{
    (void)gravity;
    return (Bound){"run at", settings->speed * 1.015, "m/s", ""};
}

static Range jump_range(const BodySettings *given, const BodySettings *chosen)
{
    (void)chosen;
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

static Range fall_range(const BodySettings *given, const BodySettings *chosen)
{
    (void)chosen;
    double least = lesser(given->fall_factor, settings_default().fall_factor);
    return (Range){least, given->fall_factor, greater(given->fall_factor, 5)};
}

static Bound fall_bound(const BodySettings *settings, double gravity)
{
    return (Bound){"fall at", gravity * settings->fall_factor, "m/s²", ""};
}

static Range tolerance_range(const BodySettings *given, const BodySettings *chosen)
{
    (void)chosen;
    double least = lesser(given->tolerance, settings_default().tolerance);
    return (Range){least, least, greater(least, given->radius / 2)};
}

static Bound tolerance_bound(const BodySettings *settings, double gravity)
{
    (void)gravity;
    return (Bound){"pass through a gap of", 2 * (settings->radius - settings->tolerance), "m", ""};
}

/* A playtest's network says nothing of worse ones, so this is never lowered. */
static Range bank_range(const BodySettings *given, const BodySettings *chosen)
{
    (void)chosen;
    return (Range){given->bank_ms, greater(given->bank_ms, 3000), greater(given->bank_ms, 5000)};
}

static Bound bank_bound(const BodySettings *settings, double gravity)
{
    (void)gravity;
    return (Bound){"dash", settings->speed * (settings->bank_ms / 1000 + 0.25), "m",
                   " after standing still"};
}

const Tunable TUNABLES[TUNABLE_COUNT] = {
    {"speed", true, 0.1, 1.1, a_little_more, speed_range, speed_bound},
    {"jump_speed", true, 0.1, 1.1, jump_with_margin, jump_range, jump_bound},
    {"tolerance", false, 0.01, 1.2, a_tenth_more, tolerance_range, tolerance_bound},
    {"bank_ms", false, 100, 1.5, a_tenth_more, bank_range, bank_bound},
    {"fall_factor", false, 0.1, 2, a_tenth_more, fall_range, fall_bound},
};
