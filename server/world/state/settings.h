/* What a game says about a body: its size, what it can do and whom it meets. */
#ifndef FOOTING_WORLD_STATE_SETTINGS_H
#define FOOTING_WORLD_STATE_SETTINGS_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct {
    double radius, height, step; /* metres */
    double tolerance;            /* metres by which a claim may differ from the cylinder */
    double speed, jump_speed;    /* m/s */
    double fall_speed;           /* m/s at which the game's air stops a fall gaining speed */
    double fall_factor;          /* how much harder than gravity the game may pull a fall */
    double bank_ms;
    double mass; /* kg */
    uint16_t group, mask;
    bool claims_hit_bodies;
    bool fly;
    bool observe; /* report its faults, and correct none */
} BodySettings;

typedef enum {
    SETTING_NUMBER, /* a double */
    SETTING_BITS,   /* a uint16_t */
    SETTING_FLAG,   /* a bool */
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
bool setting_put(BodySettings *settings, const Setting *setting, double value, Error *error);
bool settings_equal(const BodySettings *a, const BodySettings *b);
/* Fails, naming the settings, if they don't make a body together. */
bool settings_check(const BodySettings *settings, Error *error);

#endif
