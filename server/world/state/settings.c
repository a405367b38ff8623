#include "world/state/settings.h"

#include <math.h>
#include <string.h>

#include "base/array.h"

#define FIELD(name, type) #name, type, offsetof(BodySettings, name)

/* docs/validation.md gives what each engine does to need its row, and what that costs. */
const EnginePreset ENGINE_PRESETS[] = {
    {"jolt", NULL, 0.05, 0.75, 0, false},   {"rapier", NULL, 0.05, 2.9, 0, false},
    {"physx", "unity", 0.1, 2, 0, false},   {"godot", NULL, 0.05, 2.9, 0, false},
    {"three", NULL, 0.05, 2.9, 0.4, false}, {"havok", NULL, 0.22, 0.75, 0, false},
    {"quake", NULL, 0.05, 1, 0, true},      {0},
};

enum {
    LAST_ENGINE = COUNT_OF(ENGINE_PRESETS) - 1
};

const Setting BODY_SETTINGS[] = {
    {FIELD(radius, SETTING_NUMBER), 0.02, 20, 0.4},
    {FIELD(height, SETTING_NUMBER), 0.1, 100, 1.8},
    {FIELD(step, SETTING_NUMBER), 0, 50, 0.4},
    {FIELD(tolerance, SETTING_NUMBER), 0, 20, 0.1},
    {FIELD(skin, SETTING_NUMBER), 0, 20, 0.155},
    {FIELD(speed, SETTING_NUMBER), 0, 100000, 5},
    {FIELD(air_speed, SETTING_NUMBER), 0, 100000, 0},
    {FIELD(swim_speed, SETTING_NUMBER), 0, 100000, 0},
    {FIELD(jump_speed, SETTING_NUMBER), 0, 1000, 5},
    {FIELD(air_jumps, SETTING_BITS), 0, 100, 0},
    {FIELD(loose_jumps, SETTING_NUMBER), 0, 100, 0.9},
    {FIELD(fall_speed, SETTING_NUMBER), 0.1, 10000, 50},
    {FIELD(fall_factor, SETTING_NUMBER), 1, 100, 1.1},
    {FIELD(air_drag, SETTING_NUMBER), 0, 0.8, 0},
    {FIELD(bank_ms, SETTING_NUMBER), 1, 3600000, 1500},
    {FIELD(lag_ms, SETTING_NUMBER), 0, 1000, 250},
    {FIELD(mass, SETTING_NUMBER), 0.001, 1e9, 80},
    {FIELD(group, SETTING_BITS), 0, 65535, 1},
    {FIELD(mask, SETTING_BITS), 0, 65535, 65535},
    {FIELD(engine, SETTING_ENGINE), 0, LAST_ENGINE, 0},
    {FIELD(box, SETTING_FLAG), 0, 1, 0},
    {FIELD(claims_hit_bodies, SETTING_FLAG), 0, 1, 0},
    {FIELD(fly, SETTING_FLAG), 0, 1, 0},
    {FIELD(observe, SETTING_FLAG), 0, 1, 0},
    {0},
};

static void store(BodySettings *settings, const Setting *setting, double value)
{
    void *field = (char *)settings + setting->offset;
    if (setting->type == SETTING_NUMBER)
        *(double *)field = value;
    else if (setting->type == SETTING_FLAG)
        *(bool *)field = value != 0;
    else
        *(uint16_t *)field = (uint16_t)value;
}

BodySettings settings_default(void)
{
    BodySettings settings = {0};
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++)
        store(&settings, setting, setting->usual);
    return settings;
}

double setting_get(const BodySettings *settings, const Setting *setting)
{
    const void *field = (const char *)settings + setting->offset;
    if (setting->type == SETTING_NUMBER)
        return *(const double *)field;
    return setting->type == SETTING_FLAG ? *(const bool *)field : *(const uint16_t *)field;
}

double setting_shown(const BodySettings *settings, const Setting *setting)
{
    if (setting->offset == offsetof(BodySettings, swim_speed))
        return settings_swim_speed(settings);
    return setting->offset == offsetof(BodySettings, air_speed)
               ? fmax(settings->air_speed, settings->speed)
               : setting_get(settings, setting);
}

const Setting *setting_named(const char *name)
{
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++)
        if (strcmp(setting->name, name) == 0)
            return setting;
    return NULL;
}

bool setting_check(const Setting *setting, double value, Error *error)
{
    bool whole = setting->type != SETTING_NUMBER;
    if (value >= setting->least && value <= setting->most && (!whole || value == floor(value)))
        return true;
    bool is_size = strcmp(setting->name, "radius") == 0 || strcmp(setting->name, "height") == 0;
    return FAIL(error, ERROR_INVALID, "%s must be a %snumber from %.10g to %.10g, not %g%s",
                setting->name, whole ? "whole " : "", setting->least, setting->most, value,
                is_size && value > setting->most ? "; lengths are in metres, not centimetres" : "");
}

bool setting_put(BodySettings *settings, const Setting *setting, double value, Error *error)
{
    if (!setting_check(setting, value, error))
        return false;
    store(settings, setting, value);
    return true;
}

/* Under drag a fall is within the arc's slack of a free one until it is about this fast. */
double settings_terminal_speed(const BodySettings *settings, double gravity)
{
    double drag = settings->air_drag;
    return drag > 0 ? fmin(gravity * sqrt(0.6 / drag), settings->fall_speed) : settings->fall_speed;
}

bool settings_equal(const BodySettings *a, const BodySettings *b)
{
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++)
        if (setting_get(a, setting) != setting_get(b, setting))
            return false;
    return true;
}

bool settings_check(const BodySettings *settings, Error *error)
{
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++)
        if (!setting_check(setting, setting_get(settings, setting), error))
            return false;
    if (settings->tolerance > settings->radius)
        return FAIL(error, ERROR_INVALID, "tolerance %g is more than radius %g",
                    settings->tolerance, settings->radius);
    if (settings->step > settings->height * 2 / 3)
        return FAIL(
            error, ERROR_INVALID,
            "step %g leaves too little of height %g to collide with; it may be two thirds of it",
            settings->step, settings->height);
    return true;
}

uint16_t engine_number(const char *name)
{
    for (const EnginePreset *preset = ENGINE_PRESETS; preset->name; preset++)
        if (strcmp(preset->name, name) == 0 || (preset->alias && strcmp(preset->alias, name) == 0))
            return (uint16_t)(preset - ENGINE_PRESETS + 1);
    return 0;
}

bool settings_use_engine(BodySettings *settings, double engine, Error *error)
{
    if (!setting_put(settings, setting_named("engine"), engine, error))
        return false;
    BodySettings usual = settings_default();
    EnginePreset preset = {.skin = usual.skin, .loose_jumps = usual.loose_jumps, .box = usual.box};
    if (settings->engine != 0)
        preset = ENGINE_PRESETS[settings->engine - 1];
    settings->skin = preset.skin;
    settings->loose_jumps = preset.loose_jumps;
    settings->air_drag = preset.air_drag;
    settings->box = preset.box;
    return true;
}
