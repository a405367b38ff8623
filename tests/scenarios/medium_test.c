/* Water, and ladders that are objects. */
#include "tests/support/stage.h"

#define MEDIUM 32
#define SURFACE 10.0

/* A pool 10 m deep, with a bank 0.3 m above the water from x = 30 on. */
static void open_pool(void)
{
    stage.settings = settings_default();
    stage.settings.mask = 1;
    stage.shadow_group = 2;
    stage_open();
    ObjectSpec spec = box_at(vec3(0, SURFACE / 2, 0), vec3(30, SURFACE / 2, 30));
    spec.medium = MEDIUM_WATER;
    put_object(MEDIUM, spec);
}

static void add_pool(void)
{
    add_ground();
    add_box(vec3(30, 0, -30), vec3(60, SURFACE + 0.3, 30));
}

static const Vec3 WAYS[] = {{1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0.6, 0.8, 0}, {0.6, -0.64, 0.48}};

SCENARIO(swim, it_goes_any_way_at_its_pace_and_stays_where_it_stops)
{
    add_pool();
    for (size_t i = 0; i < COUNT_OF(WAYS); i++) {
        open_pool();
        spawn_at(0, 4.5, 0);
        Vec3 velocity = vec3_scale(WAYS[i], 2.5);
        for (int row = 0; row < 30; row++)
            assert_verdict(walk_at(velocity.x, velocity.y, velocity.z), VERDICT_ACCEPTED);
        wait_ms(5000);
        cr_assert(player_view().stance == STANCE_SWIM);
        assert_near(vec3_distance(player(), vec3_add(vec3(0, 4.5, 0), vec3_scale(velocity, 1.5))),
                    0, 1e-6);
        assert_verdict(walk_at(2 * velocity.x, 2 * velocity.y, 0), VERDICT_TOO_FAST);
    }
}

SCENARIO(swim, claims_get_one_budget_for_all_directions)
{
    add_pool();
    for (size_t i = 0; i < COUNT_OF(WAYS); i++)
        for (int speed = 3; speed <= 24; speed *= 2) {
            open_pool();
            stage.settings.swim_speed = 1;
            spawn_at(0, 4.5, 0);
            for (int row = 0; row < 40; row++) {
                Vec3 feet = vec3_add(player(), vec3_scale(WAYS[i], speed * 0.05));
                claim_at(feet.x, feet.y, feet.z);
            }
            double gone = vec3_distance(player(), vec3(0, 4.5, 0));
            cr_assert(gone > 1 && gone < 2 * 1.02 + 1.3, "%g m along way %zu at %d", gone, i,
                      speed);
        }
}

SCENARIO(swim, nobody_swims_out_into_the_sky_or_runs_on_the_surface)
{
    add_pool();
    for (int i = 0; i < 8; i++) {
        open_pool();
        spawn_at(-25, 8, 0);
        for (int row = 0; row < 100; row++) {
            claim_at(player().x, player().y + 0.05 * (1 + i), 0);
            cr_assert(player().y < SURFACE + 1.9);
        }
        spawn_at(-25, SURFACE - 1.5 + 0.2 * i, 0);
        for (int row = 0; row < 200; row++)
            claim_at(player().x + 0.24, SURFACE - 1.5 + 0.2 * i, 0);
        cr_assert(player().x + 25 < 10 * 2.55 + 3, "%g m at depth %d", player().x + 25, i);
    }
}

SCENARIO(swim, a_diver_slows_down_as_games_have_it_and_lands_nowhere)
{
    add_pool();
    for (int height = 1; height <= 9; height += 4)
        for (int drag = 2; drag <= 32; drag *= 2)
            for (int depth = 0; depth < 3; depth++) {
                open_pool();
                Vec3 feet = {-20, SURFACE + height, 0}, velocity = {5, 0, 0};
                spawn_at(feet.x, feet.y, feet.z);
                for (int frame = 1; frame <= 240; frame++) {
                    if (feet.y + 0.65 * depth < SURFACE)
                        velocity = vec3_lerp(velocity, vec3(2.5, 0, 0), drag / 60.0);
                    else
                        velocity.y -= 10 / 60.0;
                    feet = vec3_add(feet, vec3_scale(velocity, 1 / 60.0));
                    if (frame % 3 == 0)
                        assert_verdict(claim_at(feet.x, feet.y, feet.z), VERDICT_ACCEPTED);
                }
                cr_assert(stage.events[EVENT_LANDED] == 0);
            }
}

SCENARIO(swim, one_who_keeps_swimming_up_leaps_or_bobs_and_steers_as_in_the_air)
{
    add_pool();
    for (int pace = 2; pace <= 8; pace += 2)
        for (int frames = 1; frames <= 6; frames += 2) {
            open_pool();
            stage.settings.swim_speed = pace;
            Vec3 feet = {-25, SURFACE - 3, 0}, velocity = {0, 0, 0};
            spawn_at(feet.x, feet.y, feet.z);
            for (int frame = 1; frame <= 360; frame++) {
                velocity = feet.y + 0.9 < SURFACE ? vec3(0.3 * pace, 0.95 * pace, 0)
                                                  : vec3(5, velocity.y - 10 / 60.0, 0);
                feet = vec3_add(feet, vec3_scale(velocity, 1 / 60.0));
                if (frame % frames)
                    continue;
                wait_ms(frames * 1000 / 60.0);
                assert_verdict(send_claim(feet, frames * 1000 / 60.0), VERDICT_ACCEPTED);
            }
        }
}

SCENARIO(swim, a_walk_floats_and_jumps_out_on_to_the_bank)
{
    add_pool();
    open_pool();
    spawn_at(28, SURFACE + 3, 0);
    walk_for(40, 0, 0, 0);
    cr_assert(player_view().stance == STANCE_SWIM && stage.events[EVENT_LANDED] == 0);
    walk_for(60, 1, 2, 0);
    cr_assert(player_view().stance == STANCE_SWIM);
    assert_near(player().y, SURFACE - 0.95, 0.06);
    walk_at(2, 5, 0);
    walk_for(25, 2, 0, 0);
    cr_assert(player_view().stance == STANCE_GROUND);
    assert_near(player().y, SURFACE + 0.3, 1e-9);
}

SCENARIO(swim, a_refused_claim_toward_water_is_no_flight)
{
    add_ground();
    stage.settings = settings_default();
    stage.settings.mask = 1;
    stage.shadow_group = 2;
    ObjectSpec spec = box_at(vec3(0, 12, 0), vec3(30, 6, 30));
    spec.medium = MEDIUM_WATER;
    put_object(MEDIUM, spec);
    spawn_at(0, 0, 0);
    for (int row = 0; row < 60; row++) {
        wait_ms(row % 2 ? 50 : 1400);
        send_claim(vec3(0, 4.6 + row % 5, 0), row % 2 ? 50 : 1400);
        cr_assert(player().y < 1.9);
    }
}

SCENARIO(swim, a_body_falls_once_its_water_has_gone)
{
    add_pool();
    open_pool();
    spawn_at(0, 5, 0);
    cr_assert(object_remove(stage.world, MEDIUM, &(Error){0}));
    wait_ms(3000);
    assert_near(player().y, 0, 0);
}

/* A wall at x = 0 that is 6 m high, with a ladder of that depth before it. */
static void open_ladder(double depth, double top)
{
    stage.settings = settings_default();
    stage.settings.mask = 1;
    stage.shadow_group = 2;
    stage_open();
    ObjectSpec spec = box_at(vec3(-depth / 2, top / 2, 0), vec3(depth / 2, top / 2, 0.4));
    spec.medium = MEDIUM_LADDER;
    put_object(MEDIUM, spec);
}

SCENARIO(object_ladder, it_leads_up_to_the_floor_and_down_again)
{
    add_ground();
    add_box(vec3(0, 0, -5), vec3(9, 6, 5));
    for (int i = 0; i < 8; i++) {
        open_ladder(0.1 + 0.3 * floor(i / 2.0), i % 2 ? 6 : 6.5);
        spawn_at(-0.6, 0, 0);
        walk_for(30, 0, 2, 0);
        assert_near(player().y, 3, 0.01);
        wait_ms(4000);
        cr_assert(player_view().stance == STANCE_WALKWAY &&
                  player_view().walkway == WALKWAY_LADDER);
        for (int row = 0; row < 100 && player_view().stance != STANCE_GROUND; row++)
            walk_at(player().y > 6.4 ? 1 : 0, 2, 0);
        cr_assert(player().x > -0.35, "%g with ladder %d", player().x, i);
        assert_near(player().y, 6, 1e-9);
        for (int row = 0; row < 150; row++)
            walk_at(player().x > -0.45 ? -0.4 : 0, -2, 0);
        cr_assert(player().y == 0, "%g with ladder %d", player().y, i);
    }
}

/* It makes all its jumps, `gap` frames apart, catches the ladder at their top, and starts again. */
static void leap_up(int jumps, int gap, int frames)
{
    stage.settings.air_jumps = (uint16_t)jumps;
    spawn_at(-0.6, 0, 0);
    double y = 0, rise = 0;
    for (int frame = 1; y < 35; frame++) {
        int phase = (frame - 1) % (jumps * gap + 30 + 24);
        rise = phase % gap == 0 && phase <= jumps * gap ? 5 : rise;
        rise = greater(rise - 10 / 60.0, 0);
        y += rise / 60;
        if (frame % frames)
            continue;
        wait_ms(frames * 1000 / 60.0);
        cr_assert(send_claim(vec3(-0.6, y, 0), frames * 1000 / 60.0) == VERDICT_ACCEPTED,
                  "at %g m, with %d jumps %d apart and rows of %d", y, jumps, gap, frames);
    }
}

SCENARIO(object_ladder, it_is_caught_and_left_by_jumps_in_the_air)
{
    add_ground();
    open_ladder(0.1, 50);
    for (int jumps = 1; jumps <= 4; jumps++)
        for (int gap = 15; gap <= 30; gap += 5)
            for (int frames = 3; frames <= 6; frames *= 2)
                leap_up(jumps, gap, frames);
}

SCENARIO(object_ladder, it_is_climbed_at_its_pace_and_not_from_behind_a_wall)
{
    add_ground();
    add_wall(vec2(0, -5), vec2(0, 5), 0, 30);
    for (int i = 0; i < 3; i++) {
        open_ladder(0.2, 30);
        double x = i == 0 ? -0.5 : i == 1 ? 0.41 : -2;
        spawn_at(x, 0, 0);
        for (int row = 0; row < 100; row++)
            claim_at(x, player().y + (row % 2 ? 0.1 : 0.3), 0);
        cr_assert(player().y < (i == 0 ? 5 * 2.02 + 1.9 : 1.9), "%g from %g", player().y, x);
    }
}

SCENARIO(object_ladder, one_who_has_jumped_on_to_it_may_jump_from_it)
{
    add_ground();
    for (int caught = 12; caught <= 42; caught += 6)
        for (int climbs = 0; climbs <= 20; climbs += 10) {
            open_ladder(0.2, 30);
            spawn_at(-0.6, 0, 0);
            double y = 0, rise = 0;
            for (int frame = 0; frame < caught + climbs + 40; frame++) {
                bool holds = frame >= caught && frame < caught + climbs;
                rise = frame == 0 || frame == caught + climbs ? 5 : holds ? 2 : rise - 10 / 60.0;
                y += rise / 60;
                if (frame % 3 == 2)
                    assert_verdict(claim_at(-0.6, y, 0), VERDICT_ACCEPTED);
            }
        }
}

SCENARIO(object_ladder, it_is_held_from_its_side_as_from_its_front)
{
    add_ground();
    for (int cm = 30; cm <= 110; cm += 10) {
        open_ladder(0.2, 30);
        double z = 0.4 + cm / 100.0;
        spawn_at(-0.3, 0, z);
        for (int row = 0; row < 60; row++)
            claim_at(-0.3, player().y + 0.1, z);
        cr_assert(cm <= 85 ? player().y > 5.9 : player().y < 1.9, "%g m from %d cm", player().y,
                  cm);
    }
}

SCENARIO(object_ladder, a_climber_falls_once_it_has_gone)
{
    add_ground();
    open_ladder(0.2, 9);
    spawn_at(-0.6, 0, 0);
    walk_for(40, 0, 2, 0);
    cr_assert(player().y > 3.9 && object_remove(stage.world, MEDIUM, &(Error){0}));
    wait_ms(3000);
    assert_near(player().y, 0, 0);
}
