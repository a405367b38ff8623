/* Finds the tightest settings under which a playtest stands. They start as loose as they may be,
 * and are tightened one at a time. Each player's need is found apart, and then the players vote, so
 * that no few of them can open a cheat. */
#ifndef FOOTING_TUNE_SEARCH_H
#define FOOTING_TUNE_SEARCH_H

#include "tune/playtest.h"
#include "tune/tunables.h"

typedef enum {
    CHOICE_FOUND,
    CHOICE_UNUSED, /* the play makes no use of it, so it stays */
    CHOICE_VARIED, /* the game changes it, so it stays */
    CHOICE_FIXED,  /* by the user */
} ChoiceKind;

typedef struct {
    const Setting *setting;
    ChoiceKind kind;
    double needed;   /* before the margin */
    size_t outvoted; /* players who need more than was chosen */
    size_t neediest; /* the first of those, and what it needs */
    double most_needed;
} Choice;

typedef struct {
    size_t claims, corrected;
} Tally;

typedef struct {
    BodySettings before, after;
    Tally tally_before, tally_after;
    Choice choices[TUNABLE_COUNT];
} Tuning;

/* `fixed` has the settings that the user gave. The playtest is left as judged under the result. */
bool search_settings(Playtest *playtest, const Trial *fixed, Tuning *tuning, Error *error);

/* Whether it is corrected more often than rare faults of a level or an engine explain. */
bool player_is_outlier(const Player *player);

#endif
