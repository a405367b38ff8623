/* Footing, as a game server sees it. No other file here calls it. There is one world at a time, in
 * the arena. A call that Footing refuses ends the program, unless it returns a bool. */
#ifndef FOOTING_ADVERSARY_SUBJECT_H
#define FOOTING_ADVERSARY_SUBJECT_H

#include "footing.h"
#include "tests/adversary/scene.h"

/* Where Footing says that a body is. */
typedef struct {
    Vec3 feet, local;
    int64_t parent, epoch;
    bool standing;
} Report;

/* What Footing's events have told of a body since they were last taken. */
typedef struct {
    double landed; /* the height from which a fall gives the speeds of its landings, in metres */
    bool displaced, pushed;
} Tidings;

FootingLevel *subject_bake(const Scene *scene);
/* A new world with the scene's vehicles and players. `settings` is a list such as
 * "engine=jolt,lag_ms=1000". Fills in the id of each part. */
void subject_open(FootingLevel *level, const Scene *scene, const char *settings, int64_t *ids);
void subject_close(void);
double subject_setting(int64_t body, const char *name);
/* The names that `engine` takes. NULL past the last. */
const char *subject_engine(size_t number);

void subject_set_clock(double now_ms);
void subject_tick(double now_ms);
void subject_send(bool walks, const FootingRow *rows, size_t count, FootingResult *results);
void subject_impulse(int64_t body, Vec3 velocity, bool enforces);
/* Footing may refuse it, where there is no room. */
void subject_resize(int64_t body, double height, double speed, int64_t from_seq, bool anchors_head);
/* Puts a vehicle or an object there, or takes the object away, as far as Footing lets it. */
void subject_steer(int64_t id, const Part *part, const Station *station);

Station subject_station(int64_t id);
Report subject_report(int64_t body);
Tidings subject_take_tidings(int64_t body);

#endif
