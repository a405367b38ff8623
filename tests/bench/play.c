#include "tests/bench/play.h"

#include "tests/bench/ours.h"
#include "tests/support/places.h"

/* The mean number of rows between two turns, in the open and at a wall, and between two jumps. */
#define ROWS_TO_A_TURN 40
#define ROWS_AT_A_WALL 4
#define ROWS_TO_A_JUMP 200
#define TRIES_FOR_EACH_PLAYER 200
#define ELEVATOR_REACH 3.0 /* metres */

/* The daemon's clock would have its car elsewhere. */
static bool is_near_elevator(const World *world, Vec3 feet)
{
    Placement car;
    for (size_t slot = 0; slot < world_slot_count(world, ENTITY_FRAME); slot++)
        if (world_placement(world, ENTITY_FRAME, slot, &car) &&
            vec2_length(vec2_of(vec3_sub(feet, car.position))) < ELEVATOR_REACH)
            return true;
    return false;
}

/* False if it left the level, or came near an elevator. */
static bool plan_run(Play *play, size_t player, World *world, Random *random)
{
    Vec2 velocity = any_velocity(random);
    RowResult result = {0};
    for (int seq = 1; seq <= PLAY_ROWS; seq++) {
        double up = random_below(random, ROWS_TO_A_JUMP) ? 0 : settings_default().jump_speed;
        Row walk = {(Id)player + 1, seq, result.epoch, PLAY_ROW_MS, vec2_at(velocity, up), 0};
        world_set_clock(world, world_clock(world) + PLAY_ROW_MS);
        world_walk(world, &walk, 1, &result);
        if (is_near_elevator(world, result.position) ||
            result.position.y < world_level(world)->ground.bounds.min.y - 0.01)
            return false;
        play->feet[seq][player] = result.position;
        if (!random_below(random, result.verdict ? ROWS_AT_A_WALL : ROWS_TO_A_TURN))
            velocity = any_velocity(random);
    }
    return true;
}

/* The earlier players stand at their starts, so that no two start in one place. */
static bool plan_play(Play *play, World *world, const Places *places, Random *random)
{
    BodySettings settings = settings_default();
    Error error;
    size_t planned = 0;
    for (int tries = PLAYERS * TRIES_FOR_EACH_PLAYER; planned < PLAYERS && tries; tries--) {
        Id id = (Id)planned + 1;
        BodyView body;
        if (!places_spawn(places, random, world, id, &settings, &body))
            break;
        play->feet[0][planned] = body.position;
        bool stays = plan_run(play, planned, world, random);
        body_remove(world, id, &error);
        planned += stays && body_spawn(world, id, body.position, 0, &settings, &error);
    }
    return planned == PLAYERS;
}

bool plays_plan(Play *plays, size_t count, Level *level, Error *error)
{
    Places places;
    Random random = {1};
    bool ok = places_open(&places, level);
    for (size_t i = 0; ok && i < count; i++) {
        World *world = world_create(level);
        ok = world && plan_play(&plays[i], world, &places, &random);
        world_free(world);
    }
    places_free(&places);
    return ok || FAIL(error, ERROR_INVALID, "the level has no room for %d players", PLAYERS);
}
