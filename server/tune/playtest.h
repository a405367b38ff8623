/* A playtest: play that can be judged again and again, under settings on trial. It comes from a
 * trace or from a recording. The owner frees it with playtest_free. */
#ifndef FOOTING_TUNE_PLAYTEST_H
#define FOOTING_TUNE_PLAYTEST_H

#include "world/world.h"

/* Each is judged about a hundred times, so no more are taken from a recording. */
#define MAX_PLAYTEST_CLAIMS 2000000

/* One bit for each of BODY_SETTINGS. */
typedef uint64_t SettingSet;

typedef struct {
    BodySettings values;
    SettingSet changed;    /* the rest stay as the game set them */
    const Setting *probed; /* one for which each player has a value of its own, or NULL */
} Trial;

typedef struct {
    char name[48];
    double probe; /* its value of the trial's `probed` */
    bool excused; /* it need not be judged in this trial */
    size_t claims, corrected;
    double top_pace;        /* the fastest that it has run steadily on the level, in m/s */
    double pace, pace_held; /* that of its last rows, and for how many seconds */
} Player;

typedef struct {
    size_t player;
    int64_t tick;
    Vec3 place; /* in the game's axes */
    Rule rule;
    double excess;
} Mistake;

typedef struct Playtest Playtest;

struct Playtest {
    bool (*judge)(Playtest *playtest, const Trial *trial, Error *error);
    void (*close)(void *source);
    void *source;

    double gravity;
    BodySettings given; /* those of its first claim */
    SettingSet varied;  /* those that other claims had otherwise */
    bool cut_short;     /* it has more than MAX_PLAYTEST_CLAIMS */
    ARRAY(Player) players;
    ARRAY(Mistake) mistakes; /* of the last trial */
};

/* Fills in each player's counts, and the mistakes. */
bool playtest_judge(Playtest *playtest, const Trial *trial, Error *error);
void playtest_free(Playtest *playtest);
/* Follows its pace through a row that went by `step`, with Y up. */
void player_note_step(Player *player, Vec3 step, double seconds);

static inline SettingSet setting_bit(const Setting *setting)
{
    return (SettingSet)1 << (setting - BODY_SETTINGS);
}

/* The value must be within the setting's range. */
void trial_put(Trial *trial, const Setting *setting, double value);
/* The same, with those that its `engine` fills in, if it has one. */
Trial trial_with_preset(Trial trial);
/* What the trial makes of the settings that the game gave a player. */
BodySettings trial_settings(const Trial *trial, const Player *player, BodySettings given);

#endif
