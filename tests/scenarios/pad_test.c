/* Pads, flows and one-way floors. */
#include "tests/support/stage.h"
#include "world/collide/query.h"

#define PAD 31

static void open_with(ObjectSpec spec)
{
    stage.settings = settings_default();
    stage.settings.mask = 1;
    stage.shadow_group = 2;
    stage_open();
    put_object(PAD, spec);
}

static ObjectSpec pad(Vec3 launch, bool is_solid)
{
    ObjectSpec spec = box_at(vec3(0, 0.05, 0), vec3(1, 0.05, 1));
    spec.launch = launch;
    spec.sensor = !is_solid;
    return spec;
}

SCENARIO(pad, a_touch_between_two_rows_launches)
{
    add_ground();
    for (int variant = 0; variant < 8; variant++)
        for (int drop = 0; drop < 20; drop++) {
            Vec3 launch = {variant & 1 ? 8 : 0, variant & 1 ? 20 : 10, 0};
            double height = 2 + 0.37 * drop, touch = sqrt(2 * (height - 0.1) / 10),
                   dt = variant & 2 ? 0.1 : 0.05;
            open_with(pad(launch, variant & 4));
            spawn_at(0, height, 0);
            for (int row = 1; row * dt < touch + launch.y / 5 - dt; row++) {
                double time = row * dt, since = time - touch;
                Vec3 feet = since < 0 ? vec3(0, height - 5 * time * time, 0)
                                      : vec3((launch.x + 5) * since,
                                             0.1 + (launch.y - 5 * since) * since, 0);
                wait_ms(1000 * dt);
                assert_verdict(send_claim(feet, 1000 * dt), VERDICT_ACCEPTED);
            }
            cr_assert(stage.events[EVENT_CONTACT] == 1 &&
                      stage.last_event[EVENT_CONTACT].other == PAD);
            cr_assert(stage.events[EVENT_SENSOR_ENTER] == !(variant & 4), "drop %d of %d", drop,
                      variant);
        }
}

SCENARIO(pad, a_row_that_ends_just_over_its_edge_has_touched_it)
{
    add_ground();
    for (int mm = 110; mm <= 125; mm++) {
        open_with(pad(vec3(0, 10, 0), true));
        stage.settings.skin = 0.05;
        spawn_at(1, 5.3, 0);
        for (int row = 1; row <= 20; row++)
            assert_verdict(claim_at(1, 5.3 - 0.0125 * row * row, 0), VERDICT_ACCEPTED);
        for (int row = 0; row < 30; row++) {
            double time = 0.05 * row + mm / 1e4;
            assert_verdict(claim_at(1.25 + 0.25 * row, 0.1 + (10 - 5 * time) * time, 0),
                           VERDICT_ACCEPTED);
        }
    }
}

SCENARIO(pad, it_throws_a_walk_and_a_body_that_only_falls)
{
    add_ground();
    for (int is_solid = 0; is_solid < 2; is_solid++)
        for (int walks = 0; walks < 2; walks++) {
            open_with(pad(vec3(3, 10, 0), is_solid));
            spawn_at(0, 2, 0);
            double highest = 0;
            for (int row = 0; row < 60; row++) {
                walks ? (void)walk_at(0, 0, 0) : wait_ms(ROW_MS);
                highest = greater(highest, player().y);
            }
            assert_near(highest, 5.05, 0.1);
            assert_near(player().x, 6, 0.2);
        }
}

SCENARIO(pad, it_gives_no_more_than_its_launch_and_nothing_from_afar)
{
    add_ground();
    for (int away = 0; away < 6; away++)
        for (int dt_ms = 50; dt_ms <= 800; dt_ms *= 4) {
            open_with(pad(vec3(0, 10, 0), true));
            spawn_at(away ? 1 + 2 * away : 0, away ? 0 : 0.1, 0);
            double x = player().x, highest = 0;
            for (int row = 0; row < 40; row++) {
                wait_ms(dt_ms);
                if (away && row % 5 == 0)
                    send_claim(vec3(-40, 0, 0), 0);
                send_claim(vec3(away ? x : 0, player().y + 0.4, 0), dt_ms);
                highest = greater(highest, player().y);
            }
            cr_assert(highest < (away > 1 ? 1.9 : 5.9), "%g m from %d", highest, away);
        }
}

SCENARIO(pad, one_above_the_best_jump_gives_nothing)
{
    add_ground();
    for (int height = 4; height <= 12; height++) {
        ObjectSpec spec = pad(vec3(0, 20, 0), false);
        spec.position.y += height;
        open_with(spec);
        spawn_at(0, 0, 0);
        wait_ms(400);
        assert_verdict(send_claim(vec3(0, height, 0), 400), VERDICT_TOO_HIGH);
    }
}

SCENARIO(pad, one_under_a_floor_gives_nothing)
{
    add_ground();
    add_floor(0.6, -5, 5, -5, 5);
    open_with(pad(vec3(0, 10, 0), true));
    spawn_at(0, 0.6, 0);
    for (int row = 0; row < 30; row++) {
        wait_ms(300);
        send_claim(vec3(0, player().y + (row % 2 ? 2 : 0.5), 0), 300);
        cr_assert(player().y < 2.5);
    }
}

SCENARIO(pad, a_bumper_that_is_touched_between_two_rows_throws_a_runner_back)
{
    add_ground();
    for (int dt_ms = 50; dt_ms <= 200; dt_ms *= 2)
        for (int phase = 0; phase < 10; phase++) {
            ObjectSpec bumper = box_at(vec3(0.9, 1, 0), vec3(0.5, 1, 5));
            bumper.launch = vec3(-15, 4, 0);
            open_with(bumper);
            double touch = 0.6 + phase * dt_ms / 1e4;
            spawn_at(-5 * touch, 0, 0);
            for (int ms = dt_ms; ms < 1000 * touch + 750; ms += dt_ms) {
                double since = ms / 1e3 - touch;
                wait_ms(dt_ms);
                assert_verdict(send_claim(since < 0 ? vec3(5 * since, 0, 0)
                                                    : vec3(-15 * since, (4 - 5 * since) * since, 0),
                                          dt_ms),
                               VERDICT_ACCEPTED);
            }
        }
}

SCENARIO(pad, a_bumper_behind_a_wall_gives_nothing)
{
    add_ground();
    add_wall(vec2(0.4, -9), vec2(0.4, 9), 0, 9);
    ObjectSpec bumper = box_at(vec3(1.3, 1, 0), vec3(0.4, 1, 5));
    bumper.launch = vec3(-15, 0, 0);
    open_with(bumper);
    spawn_at(0, 0, 0);
    wait_ms(500);
    assert_verdict(send_claim(vec3(-8, 0, 0), 500), VERDICT_TOO_FAST);
}

SCENARIO(pad, one_in_shallow_water_throws_as_high)
{
    add_ground();
    for (int cm = 20; cm <= 120; cm += 25)
        for (int drop = 0; drop < 6; drop++) {
            open_with(pad(vec3(0, 14, 0), true));
            ObjectSpec water = box_at(vec3(0, cm / 200.0, 0), vec3(9, cm / 200.0, 9));
            water.medium = MEDIUM_WATER;
            put_object(PAD + 1, water);
            /* It swims down to the pad. */
            double touch = 1.5 + 0.01 * drop;
            spawn_at(3, 0, 0);
            for (int row = 1; row < 80; row++) {
                double since = 0.05 * row - touch;
                Vec3 feet = since < 0 ? vec3(1.2 - 1.2 * since, lesser(cm / 100.0 - 0.02, 0.5), 0)
                                      : vec3(1.2, 0.1 + (14 - 5 * since) * since, 0);
                feet.y = since < 0 ? lesser(lesser(feet.y, 0.1 - 2 * since), 0.1 * row) : feet.y;
                assert_verdict(claim_at(feet.x, feet.y, 0), VERDICT_ACCEPTED);
            }
        }
}

static void open_with_flow(Vec3 flow, bool is_belt)
{
    ObjectSpec spec = box_at(vec3(0, is_belt ? 0.25 : 3, 0), vec3(90, is_belt ? 0.25 : 3, 90));
    spec.flow = flow;
    spec.solid = is_belt;
    open_with(spec);
    spawn_at(0, is_belt ? 0.5 : 0, 0);
}

SCENARIO(flow, it_is_added_to_a_walk_and_to_its_jumps)
{
    add_ground();
    for (int is_belt = 0; is_belt < 2; is_belt++)
        for (int speed = 1; speed <= 16; speed *= 4) {
            open_with_flow(vec3(speed, 0, 0), is_belt);
            for (int row = 0; row < 60; row++)
                assert_verdict(walk_at(5, row % 30 == 5 ? 5 : 0, 0), VERDICT_ACCEPTED);
            assert_near(player().x, 3 * (5 + speed), 1e-3);
        }
}

SCENARIO(flow, it_adds_speed_in_its_own_direction_only)
{
    add_ground();
    const Vec3 ways[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}};
    for (int is_belt = 0; is_belt < 2; is_belt++)
        for (size_t i = 0; i < COUNT_OF(ways); i++) {
            open_with_flow(vec3(4, 0, 0), is_belt);
            double floor = player().y;
            for (int row = 0; row < 100; row++) {
                Vec3 feet = vec3_add(player(), vec3_scale(ways[i], 0.7));
                claim_at(feet.x, floor + (row % 3 ? 0 : 0.2), feet.z);
            }
            double gone = vec3_dot(player(), ways[i]);
            cr_assert(gone < 5 * 1.02 * (i ? 5 : 9) + 1.3, "%g m along way %zu", gone, i);
        }
}

SCENARIO(flow, a_body_that_a_wind_has_lifted_drops_out_of_it_at_its_own_speed)
{
    add_ground();
    for (int lift = 6; lift <= 12; lift += 3) {
        ObjectSpec wind = box_at(vec3(0, 30, 0), vec3(2, 30, 2));
        wind.flow = vec3(0, lift, 0);
        wind.solid = false;
        open_with(wind);
        spawn_at(-1.5, 30, 0);
        double y = 30;
        for (int row = 1; row <= 40; row++) {
            double time = 0.05 * row, x = -1.5 + 4 * time;
            y += 0.05 * ((x < 2 ? lift : 0) - 10 * (time - 0.025));
            assert_verdict(claim_at(x, y, 0), VERDICT_ACCEPTED);
        }
    }
}

SCENARIO(flow, a_stay_in_a_wind_saves_no_height_up)
{
    add_ground();
    for (int lift = 10; lift <= 40; lift *= 2)
        for (int waits = 10; waits <= 40; waits *= 2) {
            ObjectSpec wind = box_at(vec3(0, 1.5, 0), vec3(2, 1.5, 2));
            wind.flow = vec3(0, lift, 0);
            wind.solid = false;
            open_with(wind);
            spawn_at(0, 0, 0);
            double highest = 0;
            for (int row = 0; row < 100; row++) {
                claim_at(0, row < waits ? lesser(0.3 * (row + 1), 2.5) : player().y + 1, 0);
                highest = greater(highest, player().y);
            }
            cr_assert(highest > 2.9 && highest < 3.2 + 1.9, "%g m at %d m/s", highest, lift);
        }
}

SCENARIO(flow, a_wind_carries_a_jump_to_its_top_and_the_jump_goes_on)
{
    add_ground();
    for (int lift = 5; lift <= 40; lift *= 2)
        for (int frames = 3; frames <= 12; frames *= 2) {
            ObjectSpec wind = box_at(vec3(0, 1.5, 0), vec3(2, 1.5, 2));
            wind.flow = vec3(0, lift, 0);
            wind.solid = false;
            open_with(wind);
            spawn_at(0, 0, 0);
            double y = 0;
            for (int tick = 1; tick <= 1200; tick++) {
                y = greater(y + (5 - 10 * tick / 600.0 + (y < 3 ? lift : 0)) / 600, 0);
                if (tick % (10 * frames))
                    continue;
                wait_ms(frames * 1000 / 60.0);
                assert_verdict(send_claim(vec3(0, y, 0), frames * 1000 / 60.0), VERDICT_ACCEPTED);
            }
        }
}

SCENARIO(flow, a_jump_from_an_escalator_has_its_rise_too)
{
    add_ground();
    for (int rise = 1; rise <= 4; rise *= 2) {
        double apex = 0.5 + (5 + rise) * (5 + rise) / 20.0, highest = 0;
        open_with_flow(vec3(2, rise, 0), true);
        for (int row = 0; row < 80; row++) {
            assert_verdict(walk_at(0, row % 40 == 1 ? 5 : 0, 0), VERDICT_ACCEPTED);
            highest = greater(highest, player().y);
        }
        assert_near(highest, apex, 0.3);
        stage_unshadow();
        for (int row = 0; row < 200; row++) {
            claim_at(0, row % 50 < 25 ? player().y + 0.2 : 0.5 + 0.1 * (row % 3), 0);
            cr_assert(player().y < apex + 0.7, "%g m", player().y);
        }
    }
}

static void open_with_shelf(double top, double thickness)
{
    ObjectSpec spec = box_at(vec3(0, top - thickness / 2, 0), vec3(2, thickness / 2, 2));
    spec.one_way = true;
    open_with(spec);
}

SCENARIO(one_way, a_body_passes_from_the_side_and_below_and_lands_on_top)
{
    add_ground();
    for (int i = 0; i < 12; i++) {
        double top = 0.7 + 0.1 * floor(i / 2.0);
        open_with_shelf(top, i % 2 ? 0.05 : 0.6);
        spawn_at(-3, 0, 0);
        for (int row = 0; row < 12; row++)
            assert_verdict(walk_at(5, 0, 0), VERDICT_ACCEPTED);
        assert_near(player().y, 0, 0);
        for (int row = 0; row < 30; row++)
            assert_verdict(walk_at(0, row ? 0 : 5, 0), VERDICT_ACCEPTED);
        assert_near(player().y, top, 1e-9);
    }
}

SCENARIO(one_way, a_jump_that_just_fails_to_clear_it_comes_down_again)
{
    add_ground();
    for (int i = 0; i < 10; i++) {
        open_with_shelf(1.27 + 0.05 * i, 0.2);
        spawn_at(0, 0, 0);
        for (int row = 0; row < 30; row++)
            assert_verdict(walk_at(0, row ? 0 : 5, 0), VERDICT_ACCEPTED);
        assert_near(player().y, 0, 0);
    }
}

SCENARIO(one_way, a_fall_past_its_edge_goes_on_into_its_side)
{
    add_ground();
    for (int i = 0; i < 20; i++) {
        open_with_shelf(3, i % 2 ? 0.05 : 0.6);
        /* The feet pass its top after 0.4 s, with the centre just short of it. */
        double start = -4.01 - 0.02 * i;
        spawn_at(start, 3.8, 0);
        for (int row = 0; row < 16; row++) {
            double time = 0.05 * row + 0.0025 * i;
            assert_verdict(claim_at(start + 5 * time, 3.8 - 5 * time * time, 0), VERDICT_ACCEPTED);
        }
    }
}

SCENARIO(one_way, a_capsule_falls_past_its_edge_or_catches_on_it)
{
    add_ground();
    for (int i = 0; i < 20; i++) {
        bool catches = i % 2;
        double beside = 0.1 + 0.01 * i, x = catches ? 2 + beside : 2.45,
               passes = catches ? 29.6 + sqrt(0.16 - beside * beside) : 30.05;
        open_with_shelf(30, 0.2);
        spawn_at(x, passes + 11.25, 0);
        for (int row = 1; row <= 50; row++) {
            double time = 0.05 * row, since = time - 1.5;
            Vec3 feet = {x, passes + 11.25 - 5 * time * time, 0};
            if (row > 30)
                feet = catches ? vec3(x + 4 * since, passes - 5 * since * since, 0)
                               : vec3(2.2, feet.y, 0);
            assert_verdict(claim_at(feet.x, feet.y, 0), VERDICT_ACCEPTED);
        }
    }
}

SCENARIO(one_way, nobody_sinks_through_it)
{
    add_ground();
    for (int i = 1; i <= 64; i *= 2) {
        open_with_shelf(3, 0.05);
        spawn_at(0, 3, 0);
        for (int row = 0; row < 60; row++)
            claim_at(0, player().y - 0.02 * i, 0);
        cr_assert(player().y > 2.89, "%g", player().y);
    }
}

SCENARIO(one_way, it_stops_a_move_ray_from_above_and_sight_from_anywhere)
{
    add_ground();
    open_with_shelf(3, 0.5);
    const Vec3 starts[] = {{0, 5, 0}, {0, 1, 0}, {-5, 2.75, 0}};
    for (size_t i = 0; i < 2 * COUNT_OF(starts); i++) {
        Ray ray = {.from = vec3_add(stage.origin, starts[i / 2]),
                   .to = on_stage(0, 2.75, 0),
                   .faces = i % 2 ? FACE_BLOCKS_SIGHT : FACE_BLOCKS_MOVE,
                   .filter = FILTER_NONE};
        RayHit hit;
        cr_assert(query_ray(stage.world, &ray, &hit, &(long){QUERY_WORK}, &(Error){0}));
        cr_assert(hit.hit == (i < 2 || i % 2), "ray %zu", i);
    }
}
