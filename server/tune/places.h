/* The places at which a playtest is still corrected. The caller frees the items. */
#ifndef FOOTING_TUNE_PLACES_H
#define FOOTING_TUNE_PLACES_H

#include "tune/playtest.h"

#define MAX_PLACES 1000

/* The corrections by one rule within 2 m of the first. */
typedef struct {
    Mistake first;
    size_t corrected, players;
    size_t last_player;
    double excess;    /* the greatest */
    bool of_outliers; /* nobody else is corrected there */
} Place;

typedef ARRAY(Place) Places;

/* Those where most players are corrected come first. It reorders the playtest's mistakes. False
 * without memory. */
bool places_find(Playtest *playtest, Places *places);

#endif
