/* What a game says about a body: its size, what it can do and whom it meets. */
#ifndef FOOTING_WORLD_STATE_SETTINGS_H
#define FOOTING_WORLD_STATE_SETTINGS_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct {
    double radius, height, step; /* metres */
    double tolerance;            /* metres by which a claim may differ from the cylinder */
    double skin;                 /* metres above a floor at which the engine may stand */
    double speed, jump_speed;    /* m/s */
    double air_speed;            /* m/s; it counts only where it is more than `speed` */
    double swim_speed;           /* m/s; 0 stands for half of `speed` */
    double loose_jumps;          /* jumps' heights that steep faces, trims and walls may add */
    double fall_speed;           /* m/s at which the game's air stops a fall gaining speed */
    double fall_factor;          /* how much harder than gravity the game may pull a fall */
    double air_drag; /* the share of its speed that the game's air takes from a fall in a second */
    double bank_ms, lag_ms;
    double mass;        /* kg */
    uint16_t air_jumps; /* from nothing, between two firm floors */
    uint16_t group, mask;
    uint16_t engine; /* its place in ENGINE_PRESETS, counted from 1, or 0 */
    bool box;        /* the engine's hull is one, and stands on its corners */
    bool claims_hit_bodies;
    bool fly;
    bool observe; /* report its faults, and correct none */
} BodySettings;

typedef enum {
    SETTING_NUMBER, /* a double */
    SETTING_BITS,   /* a uint16_t */
    SETTING_FLAG,   /* a bool */
    SETTING_ENGINE, /* a uint16_t, which users see as a name */
} SettingType;

/* One field of BodySettings, so that readers and writers need no list of their own. */
typedef struct {
    const char *name;
    SettingType type;
    size_t offset;
    double least, most, usual;
} Setting;

/* Ends with a NULL name. */
extern const Setting BODY_SETTINGS[];

BodySettings settings_default(void);
double setting_get(const BodySettings *settings, const Setting *setting);
/* Fails, naming the setting and its range, if the value is outside it. */
bool setting_check(const Setting *setting, double value, Error *error);
bool setting_put(BodySettings *settings, const Setting *setting, double value, Error *error);
/* What users are told it is, which for `air_speed` and `swim_speed` follows `speed`. */
double setting_shown(const BodySettings *settings, const Setting *setting);
/* NULL if there is none of that name. */
const Setting *setting_named(const char *name);
/* The speed beyond which a claimed fall need gain no more, in m/s. */
double settings_terminal_speed(const BodySettings *settings, double gravity);
static inline double settings_swim_speed(const BodySettings *settings)
{
    return settings->swim_speed > 0 ? settings->swim_speed : settings->speed / 2;
}
bool settings_equal(const BodySettings *a, const BodySettings *b);
/* Fails, naming the settings, if they don't make a body together. */
bool settings_check(const BodySettings *settings, Error *error);

/* The settings that an engine's own quirks call for. */
typedef struct {
    const char *name, *alias;
    double skin, loose_jumps, air_drag;
    bool box;
} EnginePreset;

/* Ends with a NULL name. Saved state holds places in it, so it only grows at its end. */
extern const EnginePreset ENGINE_PRESETS[];

/* The value of `engine` for a name or an alias, or 0 if there is none. */
uint16_t engine_number(const char *name);
/* Sets `engine` and all that its preset has. With 0 those get their defaults. A call's other
 * settings are put afterwards, and so win. */
bool settings_use_engine(BodySettings *settings, double engine, Error *error);

#endif
