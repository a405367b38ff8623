#include "tests/support/cheater.h"

typedef struct {
    double low, high;
} Range;

typedef struct {
    const char *name;
    bool walks;
    Range pitch;  /* degrees above level, of its aim */
    Range length; /* metres for a claim, m/s for a walk */
    Range dt_ms;
    Range rise; /* added to the up component */
} Trick;

static const Trick TRICKS[] = {
    {"push", false, {0, 0}, {0.1, 0.25}, {50, 50}, {0, 0}},
    {"dash", false, {-10, 10}, {0.3, 1.5}, {50, 300}, {0, 0}},
    {"lunge", false, {-30, 30}, {1, 8}, {200, 5000}, {0, 0}},
    {"blink", false, {-90, 90}, {0.1, 1000}, {1e-6, 1e6}, {0, 0}},
    {"creep", false, {-20, 20}, {0.0005, 0.08}, {1, 50}, {0, 0}},
    {"flicker", false, {-10, 10}, {0.02, 1}, {1e-6, 1}, {0, 0}},
    {"sink", false, {-90, -30}, {0.01, 0.3}, {10, 50}, {0, 0}},
    {"dive", false, {-90, -45}, {0.3, 4}, {50, 1000}, {0, 0}},
    {"plunge", false, {-60, -20}, {0.4, 1.2}, {100, 300}, {0, 0}},
    {"hop", false, {0, 0}, {0.05, 0.4}, {50, 80}, {0.02, 0.25}},
    {"climb", false, {60, 90}, {0.01, 0.2}, {20, 100}, {0, 0}},
    {"soar", false, {45, 90}, {0.3, 4}, {50, 1000}, {0, 0}},
    {"run", true, {0, 0}, {3, 5}, {50, 50}, {0, 0}},
    {"sprint", true, {-45, 0}, {5, 1000}, {1e-3, 50}, {0, 0}},
    {"jump", true, {0, 0}, {1, 5}, {16, 50}, {3, 50}},
};

static const struct {
    double radius, height, step, tolerance;
} SIZES[] = {
    {0.4, 1.8, 0.4, 0.1},   /* the default */
    {0.4, 1.0, 0.3, 0.1},   /* crouched */
    {0.2, 1.8, 0.4, 0.1},   /* thin */
    {0.15, 0.6, 0.1, 0.03}, /* a cat */
    {0.9, 3.2, 0.7, 0.2},   /* an ogre */
};

/* Each order of magnitude is as likely as the next. */
static double any_scale(Random *random, Range range)
{
    return range.low > 0 ? range.low * pow(range.high / range.low, random_between(random, 0, 1))
                         : 0;
}

/* Looks around for something solid to aim at, and otherwise takes its last try. */
static Vec3 take_aim(const Cheater *cheater, const Oracle *oracle, Random *random)
{
    Range pitches = TRICKS[cheater->trick].pitch;
    Vec3 centre = cheater_centre(cheater), aim = {0};
    for (int tries = 1; tries <= 12; tries++) {
        double yaw = random_between(random, 0, 2 * M_PI);
        double pitch = random_between(random, pitches.low, pitches.high) * M_PI / 180;
        aim = vec3(cos(yaw) * cos(pitch), sin(pitch), sin(yaw) * cos(pitch));
        Vec3 sight = vec3_add(centre, vec3_scale(aim, cheater->settings.radius + 0.3 * tries));
        if (oracle_crossing(oracle, centre, sight) != ORACLE_CLEAR)
            break;
    }
    return aim;
}

BodySettings cheater_settings(Random *random)
{
    size_t size = random_below(random, 2) ? 0 : random_below(random, COUNT_OF(SIZES));
    BodySettings settings = settings_default();
    settings.radius = SIZES[size].radius;
    settings.height = SIZES[size].height;
    settings.step = SIZES[size].step;
    settings.tolerance = SIZES[size].tolerance;
    settings.mask = 0;
    return settings;
}

Cheater cheater_begin(const BodyView *body)
{
    return (Cheater){.id = body->id,
                     .settings = body->settings,
                     .feet = body->position,
                     .seq = body->seq,
                     .epoch = body->epoch};
}

Attempt cheater_attempt(Cheater *cheater, const Oracle *oracle, Random *random)
{
    if (cheater->rows_left-- == 0) {
        cheater->trick = random_below(random, COUNT_OF(TRICKS));
        cheater->rows_left = 4 + (int)random_below(random, 30);
        cheater->aim = take_aim(cheater, oracle, random);
    }
    const Trick *trick = &TRICKS[cheater->trick];
    Vec3 way = vec3_scale(cheater->aim, any_scale(random, trick->length));
    way.y += any_scale(random, trick->rise);
    double dt_ms = any_scale(random, trick->dt_ms);
    /* A walk no longer than the radius can't round a corner, so its chord stands for its path. */
    if (trick->walks)
        dt_ms = lesser(dt_ms, 1000 * cheater->settings.radius / cheater->settings.speed);
    Vec3 vector = trick->walks ? way : vec3_add(cheater->feet, way);
    Row row = {cheater->id, ++cheater->seq, cheater->epoch, dt_ms, vector, 0};
    return (Attempt){row, trick->walks, trick->name};
}

void cheater_learn(Cheater *cheater, const RowResult *result)
{
    cheater->feet = result->position;
    cheater->epoch = result->epoch;
}

Vec3 cheater_centre(const Cheater *cheater)
{
    return vec3_raised(cheater->feet, cheater->settings.height / 2);
}
