/* Players who run and jump, against an oracle that casts rays from an eye to points of a body.
 * SIGHT_PLAYERS sets how many there are, and has the figures printed. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bake/bake.h"
#include "base/random.h"
#include "tests/support/oracle.h"
#include "tests/support/stage.h"
#include "world/sight/lookout.h"

#define MOST_PLAYERS 100
#define TICKS 24
#define LAG_TICKS 5

static Random dice = {7};
static Error error;
static Vec3 feet[TICKS][MOST_PLAYERS];
static bool withheld[TICKS][MOST_PLAYERS][MOST_PLAYERS];

static int player_count(void)
{
    const char *asked = getenv("SIGHT_PLAYERS");
    return asked ? (int)clamp(strtod(asked, NULL), 2, MOST_PLAYERS) : 24;
}

/* A point that pokes through a floor or a wall is no part of the body. */
static bool is_in_view(const Oracle *oracle, Vec3 viewer, Vec3 other)
{
    static const Vec2 RIM[] = {{0, 0}, {0.39, 0}, {-0.39, 0}, {0, 0.39}, {0, -0.39}};
    static const double HEIGHTS[] = {1.75, 0.9, 0.1};
    for (size_t i = 0; i < COUNT_OF(RIM) * COUNT_OF(HEIGHTS); i++) {
        Vec3 point = vec3_add(other, vec2_at(RIM[i / 3], HEIGHTS[i % 3]));
        if (oracle_crossing(oracle, vec3_raised(viewer, 1.6), point) == ORACLE_CLEAR &&
            oracle_crossing(oracle, vec3_raised(other, 0.9), point) == ORACLE_CLEAR)
            return true;
    }
    return false;
}

/* Each is put where it claims, so that the lookout has what a daemon would. */
static void play(int players)
{
    Lookout *lookout = lookout_create();
    for (int tick = 0; tick < TICKS; tick++) {
        world_set_clock(stage.world, world_clock(stage.world) + ROW_MS);
        world_tick(stage.world);
        for (int i = 0; i < players; i++) {
            BodyView view;
            cr_assert(body_get(stage.world, i + 1, &view, &error));
            world_move(stage.world,
                       &(Row){i + 1, view.seq + 1, view.epoch, ROW_MS, feet[tick][i], 0}, 1,
                       &(RowResult){0});
        }
        lookout_begin(lookout, stage.world);
        for (int i = 0; i < players * players; i++)
            withheld[tick][i / players][i % players] =
                lookout_hides(lookout, (size_t)(i / players), (size_t)(i % players));
    }
    lookout_free(lookout);
}

static void judge(const char *level, int players, double least_withheld)
{
    const Space *ground = &world_level(stage.world)->ground;
    Oracle *oracle = oracle_create(ground->triangles.items, ground->triangles.count);
    int in_view = 0, late = 0, hidden = 0, kept = 0;
    play(players);
    for (int tick = LAG_TICKS + 1; tick < TICKS; tick += LAG_TICKS + 3)
        for (int i = 0; i < players * players; i++) {
            int viewer = i / players, other = i % players;
            Vec3 from = feet[tick][viewer], to = feet[tick][other];
            bool shows = viewer == other || is_in_view(oracle, from, to);
            bool is_late = false;
            for (int early = 1; shows && early <= LAG_TICKS; early++)
                is_late |= withheld[tick - early][viewer][other];
            if (shows && withheld[tick][viewer][other])
                cr_assert_fail("(%g, %g, %g) sees (%g, %g, %g)", from.x, from.y, from.z, to.x, to.y,
                               to.z);
            late += is_late;
            in_view += shows && viewer != other;
            hidden += !shows;
            kept += withheld[tick][viewer][other];
        }
    oracle_free(oracle);
    if (getenv("SIGHT_PLAYERS"))
        cr_log_warn("%s: %d pairs in view, %d of them sent late; %d of %d hidden ones withheld",
                    level, in_view, late, kept, hidden);
    /* Only the present is exact. Of so few players as usual, none may be late. */
    cr_assert_leq(late, in_view / 500, "%d of %d were not sent for all of the lag before", late,
                  in_view);
    cr_assert(in_view > players && kept >= least_withheld * hidden && hidden > players,
              "%d in view; %d of %d withheld", in_view, kept, hidden);
}

static void open_stage(void)
{
    stage_begin(vec3(0, 0, 0));
    stage.gravity = DEFAULT_GRAVITY;
    stage.settings = settings_default();
    stage.settings.mask = 0;
    stage.settings.observe = true;
}

TestSuite(match, .init = open_stage, .fini = stage_end);

/* A row of a trace. */
typedef struct {
    double body, tick, x, y, z, grounded;
} Sample;

static size_t read_samples(const char *path, Sample *samples, size_t most)
{
    FILE *file = fopen(path, "r");
    char line[256];
    size_t count = 0;
    cr_assert(file && fgets(line, sizeof line, file));
    while (count < most && fgets(line, sizeof line, file)) {
        double row[6];
        char *at = line;
        for (size_t i = 0; i < COUNT_OF(row); i++, at++)
            row[i] = strtod(at, &at);
        samples[count++] = (Sample){row[0], row[1], row[2], row[3], row[4], row[5]};
    }
    fclose(file);
    return count;
}

static void judge_traces(const char *level_path, const char *trace_path)
{
    static Sample samples[16000];
    if (access(level_path, R_OK) != 0)
        cr_skip_test("../shared/levels is absent");
    size_t count = read_samples(trace_path, samples, COUNT_OF(samples));
    stage_open_level(level_load(level_path, &(LevelOptions){0}, &error));
    for (int i = 0; i < player_count();) {
        const Sample *run = &samples[random_below(&dice, count - TICKS)];
        for (int tick = 0; tick < TICKS; tick++)
            feet[tick][i] = vec3(run[tick].x, run[tick].y, run[tick].z);
        i += run->grounded && run[TICKS].body == run->body &&
             run[TICKS].tick == run->tick + TICKS &&
             body_spawn(stage.world, i + 1, feet[0][i], 0, &stage.settings, &error);
    }
    judge(level_path, player_count(), 0.7);
}

Test(match, on_zdm2)
{
    judge_traces("../shared/levels/zdm2.glb", "../shared/traces/zdm2.csv");
}

Test(match, on_dungeon)
{
    judge_traces("../shared/levels/dungeon.obj", "../shared/traces/dungeon.csv");
}

/* 10 m of wall from there, along x or z, with a doorway, a window, a slit or nothing in it. */
static void add_partition(Vec3 start, Vec3 along)
{
    static const double OPENINGS[][3] = {{1.2, 0, 2.2}, {1, 1, 2}, {0.03, 0.5, 3}, {0, 0, 0}};
    const double *opening = OPENINGS[random_below(&dice, COUNT_OF(OPENINGS))];
    double at = random_between(&dice, 1, 8), past = at + opening[0];
    const double parts[][4] = {
        {0, at, 0, 4}, {past, 10, 0, 4}, {at, past, opening[2], 4}, {at, past, -1, opening[1]}};
    for (size_t i = 0; i < (opening[0] > 0 ? COUNT_OF(parts) : 2); i++)
        add_box(vec3_add(start, vec3_add(vec3_scale(along, parts[i][0]), vec3(0, parts[i][2], 0))),
                vec3_add(start, vec3_add(vec3_scale(along, parts[i][1]),
                                         vec3(0.2 * along.z, parts[i][3], 0.2 * along.x))));
}

Test(match, in_rooms_with_doorways_windows_and_slits)
{
    add_ground();
    for (int i = 0; i < 12; i++) {
        int line = i / 4 + 1, cell = i % 4;
        add_partition(vec3(10 * line, 0, 10 * cell), vec3(0, 0, 1));
        add_partition(vec3(10 * cell, 0, 10 * line), vec3(1, 0, 0));
    }
    stage_open();
    for (int i = 0; i < player_count();) {
        Vec3 start = {random_between(&dice, 2, 38), 0, random_between(&dice, 2, 38)},
             velocity = {0};
        if (!body_spawn(stage.world, i + 1, start, 0, &stage.settings, &error))
            continue;
        for (int tick = 0; tick < TICKS; tick++) {
            double heading = random_between(&dice, 0, 360);
            velocity =
                tick % 7 ? velocity : vec3(5 * cos_degrees(heading), 0, 5 * sin_degrees(heading));
            velocity.y = random_below(&dice, 12) ? 0 : 5;
            RowResult result;
            world_set_clock(stage.world, world_clock(stage.world) + ROW_MS);
            world_walk(stage.world, &(Row){i + 1, tick + 1, 0, ROW_MS, velocity, 0}, 1, &result);
            feet[tick][i] = result.position;
        }
        cr_assert(body_teleport(stage.world, ++i, start, 0, &error));
    }
    judge("rooms", player_count(), 0.7);
}
