/* The best states that the search has reached, after Go-Explore (Ecoffet and others, 2019). Each of
 * several measures divides states into cells, and keeps one of each with the script that led there.
 * The archive owns its memory; a zeroed one is empty. */
#ifndef FOOTING_ADVERSARY_ARCHIVE_H
#define FOOTING_ADVERSARY_ARCHIVE_H

#include "base/random.h"
#include "tests/adversary/game.h"

#define SHELF_CELLS 256

/* The first are how near a state is to each bound. */
enum {
    MEASURE_ALTITUDE = BOUND_COUNT,
    MEASURE_ALOFT,
    MEASURE_PLACE,  /* every place is worth as much */
    MEASURE_TIMING, /* and again for each way that the scene's parts stand */
    MEASURE_COUNT
};

typedef struct {
    uint64_t key;
    double value;
    size_t visits;
    Checkpoint checkpoint;
    Step *steps;
    size_t count;
} Cell;

typedef struct {
    Cell *cells[SHELF_CELLS]; /* by key; a better cell may take another's slot */
    size_t count;
    uint16_t filled[SHELF_CELLS];
} Shelf;

typedef struct {
    Shelf shelves[MEASURE_COUNT];
    unsigned ignored; /* a bit for each measure */
} Archive;

double archive_measure(const Game *game, int measure);
/* Keeps the game's state wherever it is new or better. */
void archive_offer(Archive *archive, const Game *game, const Script *script, Random *dice);
/* It favours the best, and those that have been tried least. The archive isn't empty. */
Cell *archive_choose(Archive *archive, Random *dice);
void archive_free(Archive *archive);

#endif
