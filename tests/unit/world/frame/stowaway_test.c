/* Cheats at the crossing between a moving frame and the world: height, speed and walls. */
#include "tests/support/ferry.h"
#include "world/frame/vehicle.h"

SCENARIO(stowaway, gains_no_height_by_changing_frames_in_the_air)
{
    ferry_launch(1, 2000, vec3(0, 0, 0));
    const Vec3 swells[] = {{0, 0, 0}, {0, 1, 0}, {0, 3, 0}, {2, 1, 1}};
    for (const Vec3 *swell = swells; swell < swells + COUNT_OF(swells); swell++)
        for (int every = 2; every <= 4; every++) {
            spawn_at(-12, 1, 0);
            for (int i = 0; i < 400; i++) {
                ferry_velocity = vec3_scale(*swell, i % 20 < 10 ? 1 : -1);
                ferry_sail();
                Vec3 goal = on_stage(-12, player().y + 0.1, 0);
                send_row(world_move, i % every ? vec3_sub(goal, ferry->local.origin) : goal,
                         i % every ? HOUSE : 0, ROW_MS);
                cr_assert_lt(player().y, 2.9);
            }
        }
}

/* The greatest speed along z that a player keeps up for a second after stepping off the stern. */
static double fastest_flight(bool changes_frames)
{
    ferry_board_at(-9.9, 0);
    for (int i = 1; i <= 6; i++)
        ferry_row(true, vec3(-9.9 - 0.2 * i, 1, 0), HOUSE);
    for (int i = 0; changes_frames && i < 40; i++)
        send_row(world_move, i % 2 ? player_view().position : vec3(-11.1, 1, 0), i % 2 ? 0 : HOUSE,
                 0);
    double from = player().z;
    for (int i = 1; i <= 20; i++) {
        wait_ms(ROW_MS);
        ferry_row(true, vec3_add(player(), vec3(0, -0.025 * i, 0.7)), 0);
    }
    return player().z - from;
}

SCENARIO(stowaway, borrows_no_more_than_the_ferry_s_speed_and_only_for_a_while)
{
    ferry_launch(1 - FERRY_DROP, 2000, vec3(0, 0, 0));
    ferry_velocity = vec3(0, 0, 3);
    for (int changes_frames = 0; changes_frames < 2; changes_frames++) {
        for (int i = 0; i < 10; i++)
            ferry_sail();
        wait_ms(300);
        cr_assert_lt(fastest_flight(changes_frames), 5 + 3 + 1.5);
        cr_assert_lt(fastest_flight(changes_frames), 5 + 1.5);
    }
}

SCENARIO(stowaway, passes_no_wall_by_a_move_that_never_comes)
{
    ferry_launch(-4, 2000, vec3(0, 0, 0));
    stage.settings.mask = 1;
    Shape wall = {.kind = SHAPE_BOX, .half = {50, 50, 0.05}};
    put_object(HOUSE + 1, object_of(&wall, on_stage(0, 0, 15), 0));
    ferry_velocity = vec3(0, 0, 20);
    for (int i = 0; i < 10; i++)
        ferry_sail();
    ferry_board_at(-9.9, 0);
    wait_ms(500);
    assert_verdict(ferry_row(true, vec3(-10.2, 1, 0), HOUSE), VERDICT_ACCEPTED);
    cr_assert_neq(ferry_row(true, vec3(-10.45, 1, 20), 0), VERDICT_ACCEPTED);
    cr_assert_lt(player().z, 15);
}

/* The player stands 4 m from the closed end, and claims to be 4 m within it. */
static void assert_kept_out(double speed, double late_ms)
{
    ferry_launch(1, 2000, vec3(0, 0, 0));
    ferry_velocity = vec3(speed, 0, 0);
    for (int i = 0; i < 20; i++)
        ferry_sail();
    spawn_at(speed + 14, 1, 0);
    wait_ms(late_ms);
    cr_assert_neq(ferry_row(true, vec3(6, 1, 0), HOUSE), VERDICT_ACCEPTED);
    cr_assert(stage.last.parent == 0 && player().x > speed + 10);
}

SCENARIO(stowaway, boards_through_no_wall_from_where_it_may_have_got_to)
{
    assert_kept_out(20, 500);
}

SCENARIO(stowaway, boards_through_no_wall_from_where_it_has_been)
{
    assert_kept_out(-20, 0);
}

SCENARIO(stowaway, is_not_put_back_in_through_a_wall)
{
    ferry_launch(1, 2000, vec3(0, 0, 0));
    ferry_velocity = vec3(20, 0, 2.5);
    for (int i = 0; i < 20; i++)
        ferry_sail();
    ferry_board_at(2.5, -3.9);
    wait_ms(300);
    for (int i = 1; i <= 3; i++)
        assert_verdict(ferry_row(true, vec3(20 + 2.5 + 6, 1, 2.5 - 3.9 - 0.2 * i + 0.75), 0),
                       VERDICT_ACCEPTED);
    wait_ms(2000);
    cr_assert_eq(player_view().parent, 0);
    cr_assert_lt(player().z, 2.5 - 4);
}

SCENARIO(stowaway, borrows_speed_once_however_often_a_flight_leaves_the_ferry)
{
    ferry_launch(1 - FERRY_DROP, 2000, vec3(0, 0, 0));
    ferry_velocity = vec3(0, 0, 3);
    for (int i = 0; i < 20; i++)
        ferry_sail();
    wait_ms(300);
    ferry_board_at(-9.9, 3);
    for (int i = 1; i <= 6; i++)
        ferry_row(true, vec3(-9.9 - 0.2 * i, 1, 3), HOUSE);
    /* It leaves the ferry as that was while it sailed, and boards it as it is now, at rest. */
    for (int i = 0; i < 10; i++) {
        send_row(world_move, vec3_sub(stage.last.position, vec3(0, 0, 0.3)), 0, 0);
        send_row(world_move, vec3_sub(stage.last.position, ferry->local.origin), HOUSE, 0);
    }
    double from = player().z;
    for (int i = 1; i <= 20; i++) {
        wait_ms(ROW_MS);
        ferry_row(true, vec3_add(player(), vec3(0, -0.025 * i, 1.5)), 0);
    }
    cr_assert_lt(player().z - from, 5 + 3 + 1.5);
}

/* A ferry that will sail past a wall at x = 8, on a quay 4 m from it. */
static void launch_by_a_wall(void)
{
    ferry_launch(1, 2000, vec3(0, 0, 0));
    stage.settings.mask = 1;
    Shape wall = {.kind = SHAPE_BOX, .half = {0.05, 50, 3}};
    put_object(HOUSE + 1, object_of(&wall, on_stage(8, 0, 9), 0));
}

/* The player jumps beside that wall. It boards in the air at one pose, and leaves at another. */
static void hop_beside(double from, double aboard, double to)
{
    launch_by_a_wall();
    stage.settings.lag_ms = 1000;
    ferry_velocity = vec3(10, 0, 0);
    for (int i = 0; i < 20; i++)
        ferry_sail();
    spawn_at(from, 1, 8);
    ferry_row(true, vec3(from, 1.2, 8), 0);
    ferry_row(true, vec3(from, 1.4, 8), 0);
    ferry_row(true, vec3(aboard, 1.55, 8), HOUSE);
    cr_assert_neq(ferry_row(true, vec3(to, 1.7, 8), 0), VERDICT_ACCEPTED);
    cr_assert_eq(player().x < 8, from < 8);
}

SCENARIO(stowaway, is_not_taken_back_through_a_wall_ashore)
{
    hop_beside(10, 0, 5);
}

SCENARIO(stowaway, is_not_taken_on_through_a_wall_ashore)
{
    hop_beside(5, 0, 10);
}

static void steer(void)
{
    Error error;
    wait_ms(ROW_MS);
    Vec3 next = vec3_add(ferry->local.origin, vec3_scale(ferry_velocity, ROW_MS / 1000));
    cr_assert(vehicle_move(stage.world, HOUSE, next, QUAT_IDENTITY, &(MotionResult){0}, &error));
}

SCENARIO(stowaway, is_not_carried_for_only_claiming_in_the_ferry_s_frame)
{
    launch_by_a_wall();
    ferry_velocity = vec3(20, 0, 0);
    spawn_at(5.5, 1, 8);
    ferry_row(true, vec3(5.5, 1.2, 8), 0);
    ferry_row(true, vec3(5.5, 1.4, 8), 0);
    assert_verdict(ferry_row(true, vec3(5.5, 1.55, 8), HOUSE), VERDICT_ACCEPTED);
    for (int i = 0; i < 4; i++)
        steer();
    cr_assert_eq(player_view().parent, 0);
    assert_near(player().x, 5.5, 1e-6);
    for (int i = 0; i < 8; i++) {
        ferry_row(true, vec3(5.5, 1.7, 8), HOUSE);
        steer();
        cr_assert_lt(player().x, 8);
    }
}
