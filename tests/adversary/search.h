/* The search of one scene: go back to a kept state, try a few moves, and keep what is better. The
 * same seed and number of rows give the same finds. */
#ifndef FOOTING_ADVERSARY_SEARCH_H
#define FOOTING_ADVERSARY_SEARCH_H

#include "tests/adversary/archive.h"

/* The greatest breach of a bound so far. */
typedef struct {
    double excess; /* 0 for none */
    size_t rows;   /* that had been sent by then */
    Script script;
} Find;

typedef struct {
    Game *game;
    Random dice;
    Archive archive;
    Script script;      /* that led to the game's state */
    bool ended;         /* in a gross breach, or at the longest script */
    Checkpoint scratch; /* for trials */
    Find *finds;
    bool walks; /* the game takes its players' velocities, not their places */
} Search;

/* Replaces each find that it outdoes. It goes on from a breach until that is gross, since a small
 * one may be a small fault or the start of a flight. */
void search_run(Game *game, uint64_t seed, size_t rows, bool walks, Find finds[BOUND_COUNT]);

/* For the moves. Adds a step to the script and plays it. False once no more can follow. */
bool search_play(Search *search, Step step);

#endif
