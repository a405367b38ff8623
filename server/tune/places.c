#include "tune/places.h"

#include <stdlib.h>

#include "tune/search.h"

#define PLACE_RADIUS 2.0

static int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

static int compare_times(const Mistake *a, const Mistake *b)
{
    return a->player != b->player ? compare_numbers((double)a->player, (double)b->player)
                                  : compare_numbers((double)a->tick, (double)b->tick);
}

/* Outliers last, so that one cheater can't use up the places. */
static int compare_mistakes(const void *left, const void *right, void *context)
{
    const Mistake *a = left, *b = right;
    const Player *players = context;
    int order = player_is_outlier(&players[a->player]) - player_is_outlier(&players[b->player]);
    return order ? order : compare_times(a, b);
}

static int compare_places(const void *left, const void *right)
{
    const Place *a = left, *b = right;
    if (a->players != b->players)
        return a->players > b->players ? -1 : 1;
    if (a->of_outliers != b->of_outliers)
        return a->of_outliers - b->of_outliers;
    if (a->corrected != b->corrected)
        return a->corrected > b->corrected ? -1 : 1;
    return compare_times(&a->first, &b->first);
}

static Place *place_of(const Places *places, const Mistake *mistake)
{
    for (size_t i = 0; i < places->count; i++) {
        const Mistake *first = &places->items[i].first;
        if (first->rule == mistake->rule &&
            vec3_length(vec3_sub(first->place, mistake->place)) <= PLACE_RADIUS)
            return &places->items[i];
    }
    return NULL;
}

bool places_find(Playtest *playtest, Places *places)
{
    if (playtest->mistakes.count == 0)
        return true;
    Mistake *mistakes = playtest->mistakes.items;
    qsort_r(mistakes, playtest->mistakes.count, sizeof *mistakes, compare_mistakes,
            playtest->players.items);
    for (const Mistake *mistake = mistakes; mistake < mistakes + playtest->mistakes.count;
         mistake++) {
        Place *place = place_of(places, mistake);
        bool is_outlier = player_is_outlier(&playtest->players.items[mistake->player]);
        if (place) {
            place->corrected++;
            place->players += place->last_player != mistake->player;
            place->last_player = mistake->player;
            place->excess = greater(place->excess, mistake->excess);
        } else if (places->count < MAX_PLACES &&
                   !ARRAY_PUSH(places, (Place){*mistake, 1, 1, mistake->player, mistake->excess,
                                               is_outlier})) {
            return false;
        }
    }
    qsort(places->items, places->count, sizeof *places->items, compare_places);
    return true;
}
