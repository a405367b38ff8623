/* A game server with its players in one scene. It plays a step, and shows the oracle all that came
 * of it. There is one game at a time, since its world is in the arena. */
#ifndef FOOTING_ADVERSARY_GAME_H
#define FOOTING_ADVERSARY_GAME_H

#include "tests/adversary/arena.h"
#include "tests/adversary/oracle.h"
#include "tests/adversary/script.h"

/* Steps whose places are remembered. */
#define TRAIL 8

/* All that changes outside the world, as a plain value. */
typedef struct {
    int now_ms;
    int64_t seq;
    History history;
    Oracle oracles[MAX_PLAYERS];
    Vec3 trail[TRAIL];
    bool accepted;              /* the last row was */
    double excess[BOUND_COUNT]; /* the most of any player, in the last step */
} GameState;

typedef struct {
    GameState state;
    ArenaCopy world;
} Checkpoint;

typedef struct {
    const Scene *scene;
    Limits limits;
    int64_t ids[MAX_PARTS];
    GameState state;
    Checkpoint start;
    size_t rows; /* that it has ever sent */
} Game;

void game_open(Game *game, const Scene *scene, FootingLevel *level, const char *settings);
void game_close(Game *game);

void game_play(Game *game, const Step *step);
/* Whether a claim can name that part as its `parent`. */
bool game_has_parent(const Game *game, size_t part);

/* A checkpoint starts zeroed, and its owner frees `world.bytes`. */
void game_save(const Game *game, Checkpoint *checkpoint);
void game_restore(Game *game, const Checkpoint *checkpoint);

static inline Vec3 game_feet(const Game *game, int player)
{
    return game->state.oracles[player].last.feet;
}

#endif
