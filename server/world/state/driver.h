/* What a vehicle that a player drives has beside its frame, which owns it. Places and velocities
 * are in the world. */
#ifndef FOOTING_WORLD_STATE_DRIVER_H
#define FOOTING_WORLD_STATE_DRIVER_H

#include "world/state/lookup.h"

/* These values are stored. */
typedef enum {
    DRIVE_GROUND,
    DRIVE_WATER,
    DRIVE_AIR,
    DRIVE_MEDIUM_COUNT
} DriveMedium;

/* Ends with NULL. */
extern const char *const DRIVE_MEDIA[];

typedef struct {
    DriveMedium medium;
    bool observe;
    double speed, acceleration; /* across, in m/s and m/s² */
    double turn_rate;           /* degrees a second */
    double bank_ms, lag_ms;
} DriverSettings;

/* Those of its settings that are numbers, in the order in which they are stored. Ends with a NULL
 * name. */
extern const Setting DRIVER_NUMBERS[];

static inline double *driver_number(const DriverSettings *settings, const Setting *setting)
{
    return (double *)((char *)settings + setting->offset);
}

DriverSettings driver_defaults(void);
bool driver_settings_check(const DriverSettings *settings, Error *error);

/* What bounds its speed, its acceleration and its turning. */
typedef struct {
    Vec3 velocity;       /* a running mean of its rows' */
    double age;          /* how far that mean lags, in seconds */
    double last_seconds; /* of its last row */
    /* What it has used of each reserve: in metres across, and up or down; in m/s; in degrees. */
    double run_used, climb_used, gain_used, turn_used;
    double surplus; /* m/s above `speed` that lost height has given */
    double low;     /* the height from which a descent counts */
    Quat upright;   /* its rotation when it last had a heading */
    double recent;  /* its greatest speed lately, fading, with which it may have rammed another */
    /* From outside: a spin in degrees a second, and the time for which it may rebound anywhere. */
    double spin, bounce_seconds;
    /* And a speed across and upward, which it may take up within `push_seconds`. */
    double push, push_rise, push_seconds;
} Pace;

/* What bounds its height. Heights are those of its lowest point. */
typedef struct {
    double height, rise;       /* of the best flight that it can be in, now */
    double cap;                /* the highest that loose support can take it */
    double floor, floor_speed; /* where it last had a firm floor, and its speed there */
    double peak;               /* the highest that it has been since */
    double aloft;              /* seconds since it had any support */
    bool supported;
    bool is_firm; /* on a floor that is no driven vehicle's */
    /* For a boat. */
    double sea;      /* the water's height in a world that has no water */
    Vec2 afloat;     /* where its middle was last over water */
    double coast;    /* the fastest that it can still be sliding ashore */
    double stranded; /* how far from there that has taken it */
} Trajectory;

/* All that a row changes, as one plain value. */
typedef struct {
    Budget budget;
    double earliest_ms, air_clock; /* as a body's */
    Pace pace;
    Trajectory trajectory;
    Vec3 give; /* how far a crash may take it into something, along each of its own axes */
} Driving;

typedef struct Driver {
    DriverSettings settings;
    Driving driving;
    int64_t epoch, seq;
    bool new_epoch, resumed; /* as a body's */
    bool has_wheel; /* the game hasn't moved it by `vehicle.move` since it was set or driven */
    bool falling;   /* its rows are overdue, and the ticks move it */
    double row_ms;  /* when its last row came */
    double score, scored_ms;
    PastMotion motions[HISTORY_POSES];
} Driver;

static inline double driver_patience(const World *world, const Driver *driver)
{
    return driver->settings.bank_ms + world->excused_ms;
}

/* Whether its rows are coming, so that it may really be some way from where the last one put it. */
static inline bool vehicle_is_driven(const World *world, const Frame *vehicle)
{
    const Driver *driver = vehicle->driver;
    return driver && driver->has_wheel &&
           world->now_ms - driver->row_ms <= driver_patience(world, driver);
}

void driver_raise_epoch(Driver *driver);
/* Has it judged afresh from where the vehicle is, and at that velocity. */
void driver_restart(const World *world, Frame *vehicle, Vec3 velocity);

#endif
