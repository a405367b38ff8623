#include <string.h>

#include "base/random.h"
#include "tests/support/stage.h"

SCENARIO(body, spawns_standing_falling_or_not_at_all)
{
    add_ground();
    add_wall(vec2(5, -5), vec2(5, 5), 0, 3);
    spawn_at(0, 0.3, 0);
    cr_assert(player().y == 0 && player_view().stance == STANCE_GROUND &&
              player_view().surface > 0);
    spawn_at(0, 4, 0);
    cr_assert_eq(player_view().stance, STANCE_AIR);
    wait_ms(500);
    assert_near(player().y, 2.75, 1e-6);
    assert_verdict(send_claim(vec3(0, 3.99, 0), 50), VERDICT_ACCEPTED);
    wait_ms(2000);
    cr_assert(player().y == 0 && player_view().stance == STANCE_GROUND);

    Error error;
    cr_assert_not(body_spawn(stage.world, 7, on_stage(5.1, 0, 0), 0, &stage.settings, &error));
    cr_assert_eq(error.code, ERROR_BLOCKED);
    cr_assert_not(body_spawn(stage.world, 7, on_stage(0, -1, 0), 0, &stage.settings, &error));
    cr_assert_eq(error.code, ERROR_BLOCKED);
    cr_assert_not(body_spawn(stage.world, PLAYER, stage.origin, 0, &stage.settings, &error));
    cr_assert_eq(error.code, ERROR_EXISTS);
    cr_assert_not(body_spawn(stage.world, 7, stage.origin, 31, &stage.settings, &error));
    cr_assert(error.code == ERROR_NOT_FOUND && strstr(error.message, "31"));
    cr_assert_not(body_teleport(stage.world, PLAYER, on_stage(5, 0, 0), 0, &error));
    cr_assert(player().x == 0 && player_view().epoch == 0);
}

SCENARIO(body, refuses_settings_that_leave_nothing_to_collide)
{
    add_ground();
    spawn_at(0, 0, 0);
    Error error;
    stage.settings.height = 0.5;
    cr_assert_not(apply_settings(0, &error));
    cr_assert(strstr(error.message, "step") && strstr(error.message, "height"));
    stage.settings.height = 1.8;
    stage.settings.tolerance = 0.5;
    cr_assert_not(apply_settings(0, &error));
    cr_assert(strstr(error.message, "tolerance"));
}

SCENARIO(body, is_found_by_its_id_however_others_come_and_go)
{
    add_ground();
    stage_open();
    bool present[500] = {0};
    size_t count = 0;
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        Error error;
        Placement placement;
        int n = (int)random_below(&random, COUNT_OF(present));
        Id id = ((Id)n << 32) + 3;
        cr_assert_eq(world_find(stage.world, id, &placement), present[n]);
        if (present[n])
            cr_assert(placement.position.x == stage.origin.x + n &&
                      body_remove(stage.world, id, &error));
        else
            cr_assert(body_spawn(stage.world, id, on_stage(n, 0, 0), 0, &stage.settings, &error));
        present[n] = !present[n];
        count = present[n] ? count + 1 : count - 1;
    }
    cr_assert_eq(world_count(stage.world, ENTITY_BODY), count);
    cr_assert_leq(world_slot_count(stage.world, ENTITY_BODY), COUNT_OF(present));
}
