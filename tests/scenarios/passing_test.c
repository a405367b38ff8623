/* Platforms that pass one another, or come toward a player who sees them 200 ms late. */
#include "tests/support/stage.h"
#include "world/object/object_move.h"

#define SLAB 30
#define OTHER 31
#define TOP 20.0
#define LAG 0.2

static void begin(void)
{
    stage.settings = settings_default();
    stage_open();
}

static void put_slab(Id id, Vec3 top, double half_x, double half_z)
{
    put_object(id, box_at(vec3_raised(top, -0.1), vec3(half_x, 0.1, half_z)));
}

static void move_slab(Id id, Vec3 top)
{
    cr_assert(object_move(stage.world, id, on_stage(top.x, top.y - 0.1, top.z), &(MotionResult){0},
                          &(Error){0}));
}

SCENARIO(passing, a_jump_from_a_lift_keeps_its_throw_beside_another_platform)
{
    add_ground();
    for (int i = 0; i < 120; i++) {
        double other = TOP + 2.6 + 0.05 * (i % 20), leaves = 0.8 + 0.008 * floor(i / 20.0),
               z = -0.42;
        begin();
        put_slab(SLAB, vec3(0, TOP, -2.1), 2, 2);
        put_slab(OTHER, vec3(0, other, 2.1), 9, 2);
        spawn_at(0, TOP, z);
        for (int tick = 1; tick <= 44; tick++) {
            double time = 0.05 * tick, seen = greater(time - LAG, 0),
                   air = greater(seen - leaves, 0);
            wait_ms(ROW_MS);
            move_slab(SLAB, vec3(0, TOP + 3 * time, -2.1));
            move_slab(OTHER, vec3(time, other, 2.1));
            double y = TOP + 3 * seen + (5 - 5 * air) * air;
            /* It heads for the other one once it can step up on to that. */
            z = lesser(z + (y > other - 0.3 ? 0.25 : 0), 1);
            assert_verdict(send_claim(vec3(0, z > -0.3 ? greater(y, other) : y, z), ROW_MS),
                           VERDICT_ACCEPTED);
        }
    }
}

SCENARIO(passing, a_jump_from_one_platform_keeps_its_speed_over_the_edge_of_the_next)
{
    add_ground();
    for (int speed = -3; speed <= 3; speed += 2)
        for (int cm = 40; cm <= 80; cm += 10) {
            begin();
            put_slab(SLAB, vec3(0, TOP, -2.05), 3, 2);
            put_slab(OTHER, vec3(0, TOP + 0.3, 2.05), 40, 2);
            spawn_at(0, TOP, -cm / 100.0);
            for (int tick = 1; tick <= 30; tick++) {
                double time = 0.05 * tick, seen = greater(time - LAG, 0),
                       air = greater(seen - 0.4, 0);
                wait_ms(ROW_MS);
                move_slab(SLAB, vec3(7 * time, TOP, -2.05));
                move_slab(OTHER, vec3(speed * time, TOP + 0.3, 2.05));
                Vec3 feet = {7 * seen + 4 * air, TOP + (5 - 5 * air) * air, 3 * air - cm / 100.0};
                assert_verdict(send_claim(feet, ROW_MS), VERDICT_ACCEPTED);
            }
        }
}

SCENARIO(passing, a_late_player_boards_a_lift_that_is_by_now_at_its_chest)
{
    add_floor(TOP, -20, -2.05, -5, 5);
    for (int speed = 3; speed <= 5; speed++)
        for (int cm = 0; cm < 50; cm += 5) {
            double start = -6 + cm / 100.0, boards = (-2.1 - start) / 5;
            begin();
            put_slab(SLAB, vec3(0, TOP + speed * (LAG - boards), 0), 2, 2);
            spawn_at(start, TOP, 0);
            for (int tick = 1; tick <= 24; tick++) {
                double time = 0.05 * tick, floor = TOP + speed * (time - boards);
                wait_ms(ROW_MS);
                move_slab(SLAB, vec3(0, floor + speed * LAG, 0));
                Vec3 feet = {lesser(start + 5 * time, -1), greater(floor, TOP), 0};
                if (tick % 2 == 0)
                    assert_verdict(send_claim(feet, 2 * ROW_MS), VERDICT_ACCEPTED);
            }
        }
}

SCENARIO(passing, a_late_player_falls_past_a_slab_that_comes_but_not_through_a_lid)
{
    for (int is_lid = 0; is_lid < 2; is_lid++)
        for (int cm = 10; cm <= 50; cm += 20) {
            add_floor(-50, -30, 30, -30, 30);
            if (is_lid)
                add_floor(TOP - 0.25, 0.55, 9, -9, 9);
            /* Its front is so far past the player by the time that the feet come down to it. */
            double start = cm / 100.0 - 2 - 7 * 1.75;
            begin();
            put_slab(SLAB, vec3(start, TOP, 0), 2, 2);
            spawn_at(0, TOP + 5 * 1.76 * 1.76, 0);
            Verdict verdict = VERDICT_ACCEPTED;
            for (int tick = 1; tick <= 45 && verdict == VERDICT_ACCEPTED; tick++) {
                double time = 0.05 * tick;
                wait_ms(ROW_MS);
                move_slab(SLAB, vec3(start + 7 * lesser(time, 1.75), TOP, 0));
                verdict = send_claim(vec3(0, TOP + 5 * (1.76 * 1.76 - time * time), 0), ROW_MS);
            }
            assert_verdict(verdict, is_lid ? VERDICT_ENVELOPE : VERDICT_ACCEPTED);
        }
}

SCENARIO(passing, nobody_runs_through_a_bar_that_comes_at_the_chest)
{
    add_ground();
    for (int cm = 5; cm <= 25; cm += 5) {
        begin();
        put_slab(SLAB, vec3(-9, 1, 0), 0.1, 9);
        spawn_at(0, 0, 0);
        for (int tick = 1; tick <= 40; tick++) {
            wait_ms(ROW_MS);
            const Object *bar = world_object(stage.world, SLAB);
            move_slab(SLAB, vec3(bar->pose.origin.x - stage.origin.x + 0.35, 1, 0));
            send_claim(vec3(player().x - (tick > 15 ? cm / 100.0 : 0), 0, 0), ROW_MS);
            cr_assert(player().x > bar->bounds.min.x - stage.origin.x - 0.01, "at tick %d", tick);
        }
    }
}
