#include "tests/support/stage.h"

#define CROWD 300
#define COLUMNS 20
#define ROOM_HALF 12.0

static RowResult crowd[CROWD];

static Vec3 home(size_t i)
{
    size_t rank = i / COLUMNS;
    return on_stage(1.1 * (double)(i % COLUMNS) - 10.45, 0, 1.5 * (double)rank - 10.5);
}

static void assert_all_apart_and_inside(void)
{
    double radius = stage.settings.radius, nearest = INFINITY, furthest = 0;
    for (size_t i = 0; i < CROWD; i++) {
        Vec3 at = vec3_sub(crowd[i].position, stage.origin);
        furthest = greater(furthest, greater(fabs(at.x), fabs(at.z)));
        for (size_t j = 0; j < i; j++)
            nearest = lesser(nearest,
                             vec2_length(vec2_of(vec3_sub(crowd[i].position, crowd[j].position))));
    }
    cr_assert_geq(nearest, 2 * radius - 0.02);
    cr_assert_leq(furthest, ROOM_HALF - radius + 1e-6);
}

/* At a pace of 5 m/s, or -5 to walk away from it. */
static void all_walk_to(Vec3 goal, double pace, double seconds)
{
    for (int tick = 0; tick < seconds * 1000 / ROW_MS; tick++) {
        Row rows[CROWD];
        wait_ms(ROW_MS);
        stage.seq++;
        for (size_t i = 0; i < CROWD; i++) {
            Vec2 way = vec2_of(vec3_sub(goal, crowd[i].position));
            way = vec2_scale(way, pace / greater(vec2_length(way), 1e-9));
            rows[i] = (Row){(Id)i + 1, stage.seq, crowd[i].epoch, ROW_MS, vec2_at(way, 0), 0};
        }
        world_walk(stage.world, rows, CROWD, crowd);
        if (tick % 5 == 4)
            assert_all_apart_and_inside();
    }
}

static void gather_and_part(Vec3 goal)
{
    add_box(vec3(-ROOM_HALF, 0, -ROOM_HALF), vec3(ROOM_HALF, 3, ROOM_HALF));
    stage_open();
    stage.settings.mask = UINT16_MAX;
    for (size_t i = 0; i < CROWD; i++) {
        Error error;
        crowd[i].position = home(i);
        cr_assert(body_spawn(stage.world, (Id)i + 1, home(i), 0, &stage.settings, &error));
    }
    all_walk_to(goal, 5, 30);
    Vec3 packed[CROWD];
    for (size_t i = 0; i < CROWD; i++) {
        packed[i] = crowd[i].position;
        cr_assert(crowd[i].verdict != VERDICT_ACCEPTED || vec3_distance(packed[i], goal) < 0.5,
                  "body %zu neither arrived nor was stopped", i + 1);
    }
    all_walk_to(goal, -5, 5);
    for (size_t i = 0; i < CROWD; i++)
        cr_assert_gt(vec3_distance(crowd[i].position, packed[i]), 1, "body %zu is stuck", i + 1);
}

SCENARIO(crowd, many_bodies_gather_at_one_point_and_part_again)
{
    gather_and_part(on_stage(0, 0, 0));
}

Test(crowd, a_crowd_presses_nobody_into_a_wall, .fini = stage_end)
{
    stage_begin(vec3(0, 0, 0));
    gather_and_part(on_stage(ROOM_HALF, 0, 0));
}
