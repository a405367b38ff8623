/* The settings that a playtest can decide, with how far each may go and what it gives a cheater. */
#ifndef FOOTING_TUNE_TUNABLES_H
#define FOOTING_TUNE_TUNABLES_H

#include "world/world.h"

typedef struct {
    double least;
    double safe; /* any two players may take it this far */
    double most; /* and a quarter of the players this far */
} Range;

/* The most that a cheater can get: `before`, the amount, then `after`, make a sentence. */
typedef struct {
    const char *before;
    double amount;
    const char *unit, *after;
} Bound;

typedef enum {
    NEED_GAME,  /* the game has a value of its own, which every player shows all the time */
    NEED_SLACK, /* more than the default, all the time, where the game or its network is rough */
    NEED_KNACK, /* some players show it now and then */
    NEED_QUIRK, /* an engine's, which is seldom seen and which some preset allows */
} NeedKind;

typedef struct {
    const char *name;
    NeedKind kind;
    double notch;  /* it is tried in steps of this */
    double spread; /* how many times as much as the common need an honest player may need */
    /* A little more than was needed, for play that the playtest didn't happen to hold. */
    double (*with_margin)(double need, double gravity);
    Range (*range)(const BodySettings *given);
    Bound (*bound)(const BodySettings *settings, double gravity);
} Tunable;

/* The dearest first, so that a cheap setting explains whatever it can. */
#define TUNABLE_COUNT 12
extern const Tunable TUNABLES[TUNABLE_COUNT];

#endif
