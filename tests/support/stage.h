/* A small scene with one player in it, for tests of the mover. All coordinates are relative to the
 * stage's origin, so a test can be run far from the world's. Criterion gives each test a process
 * of its own, and so its own stage. */
#ifndef FOOTING_TESTS_STAGE_H
#define FOOTING_TESTS_STAGE_H

#include <criterion/criterion.h>

#include "world/object/object.h"
#include "world/world.h"

#define PLAYER 1
#define ROW_MS 50.0

typedef struct {
    Vec3 origin;
    double gravity;        /* 10 */
    BodySettings settings; /* radius 0.3, step 0.35, bank_ms 1000, mask 0 */
    uint16_t shadow_group; /* of the second body, which meets nothing unless it has one */
    Anchor anchor;         /* for changes of those */
    World *world;
    int64_t seq, epoch;
    RowResult last; /* of the player's last row */
    int events[EVENT_TYPE_COUNT];
    Event last_event[EVENT_TYPE_COUNT];
} Stage;

extern Stage stage;

void stage_begin(Vec3 origin);
void stage_end(void);

/* Runs one body of code as two tests: at the origin, and 10 km from it. */
#define SCENARIO(suite, name)                                                                      \
    static void name(void);                                                                        \
    Test(suite, name##_at_the_origin, .fini = stage_end)                                           \
    {                                                                                              \
        stage_begin(vec3(0, 0, 0));                                                                \
        name();                                                                                    \
    }                                                                                              \
    Test(suite, name##_10_km_away, .fini = stage_end)                                              \
    {                                                                                              \
        stage_begin(vec3(10000, 250, -10000));                                                     \
        name();                                                                                    \
    }                                                                                              \
    static void name(void)

#define assert_near(value, expected, slack)                                                        \
    do {                                                                                           \
        double seen_ = (value);                                                                    \
        cr_assert(fabs(seen_ - (expected)) <= (slack), "%s is %.4f, not %.4f", #value, seen_,      \
                  (double)(expected));                                                             \
    } while (0)
#define assert_verdict(call, expected)                                                             \
    do {                                                                                           \
        Verdict seen_ = (call);                                                                    \
        cr_assert(seen_ == (expected), "verdict %d, not %d, at row %ld (%.3f, %.3f, %.3f)", seen_, \
                  expected, (long)stage.seq, player().x, player().y, player().z);                  \
    } while (0)

void add_quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d);
void add_floor(double y, double min_x, double max_x, double min_z, double max_z);
/* A floor at 0 that is large enough for any test. */
void add_ground(void);
void add_wall(Vec2 from, Vec2 to, double low, double high);
void add_box(Vec3 min, Vec3 max);

/* Bakes what was added into a new world, in place of any earlier one. */
void stage_open(void);
/* The same with a level that was made elsewhere, which it takes over. */
void stage_open_level(Level *level);
/* Puts the player there with the stage's settings, opening the stage first if need be. */
void spawn_at(double x, double y, double z);
/* Gives the player the stage's settings. */
bool apply_settings(int64_t from_seq, Error *error);
Vec3 on_stage(double x, double y, double z);

/* An object of that one shape, which it borrows. A shape with no rotation is upright. */
ObjectSpec object_of(Shape *shape, Vec3 position, Id parent);
/* Adds it, or sets it if the id is taken, opening the stage first if need be. */
void put_object(Id id, ObjectSpec spec);

/* A box about that middle, which is good until the next call. */
ObjectSpec box_at(Vec3 middle, Vec3 half);

/* Lets time pass, a tick every 50 ms. */
void wait_ms(double ms);
/* A row at once; the client takes the epoch of each result. The first takes `world_move` or
 * `world_walk`, and a vector that is not relative to the stage. */
typedef void RowMethod(World *world, const Row *rows, size_t count, RowResult *results);
Verdict send_row(RowMethod *method, Vec3 vector, Id parent, double dt_ms);
Verdict send_claim(Vec3 position, double dt_ms);
/* These first wait for the row's 50 ms. A second body claims each position that `walk` gives, and
 * the test fails unless that is accepted. */
Verdict claim_at(double x, double y, double z);
Verdict walk_at(double vx, double vy, double vz);
void walk_for(int rows, double vx, double vy, double vz);

/* For walks that the second body isn't meant to be able to follow. */
void stage_unshadow(void);

Vec3 player(void);
BodyView player_view(void);

#endif
