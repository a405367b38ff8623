/* Each cheat, at once and a little at a time. The cheater takes every correction and tries again.
 * The bounds here are the ones in docs/validation.md, for the default body. */
#include "tests/support/stage.h"

/* Metres of cheating in each row. */
static const double DOSES[] = {0.001, 0.01, 0.05, 0.2, 0.6, 3};

#define FOR_EACH_DOSE() for (const double *dose = DOSES; dose < DOSES + COUNT_OF(DOSES); dose++)

static void use_defaults(void)
{
    stage.gravity = DEFAULT_GRAVITY;
    stage.settings = settings_default();
    stage.settings.mask = 0;
}

static void assert_caught(Rule rule)
{
    cr_assert_gt(stage.events[EVENT_CORRECTION], 0);
    cr_assert_eq(stage.last_event[EVENT_CORRECTION].rule, rule, "rule %d",
                 stage.last_event[EVENT_CORRECTION].rule);
    cr_assert_gt(player_view().violation, 0);
}

/* Claims `step` on from wherever it is, and gives the highest that it got. */
static double creep(Vec3 step, int rows)
{
    double highest = -INFINITY;
    for (int i = 0; i < rows; i++) {
        Vec3 next = vec3_add(player(), step);
        claim_at(next.x, next.y, next.z);
        highest = greater(highest, player().y);
    }
    return highest;
}

SCENARIO(cheat, gets_through_no_wall)
{
    use_defaults();
    add_ground();
    add_wall(vec2(1, -5), vec2(1, 5), 0, 4);
    FOR_EACH_DOSE()
    {
        spawn_at(0.5, 0, 0);
        creep(vec3(*dose, 0, 0), 600);
        cr_assert_leq(player().x, 0.7 + 1e-6);
        assert_caught(RULE_WALL);
    }
}

SCENARIO(cheat, squeezes_between_no_bars)
{
    use_defaults();
    add_ground();
    for (int i = -10; i <= 10; i++)
        add_wall(vec2(1, 0.6 * i + 0.29), vec2(1, 0.6 * i + 0.31), 0, 4);
    FOR_EACH_DOSE()
    {
        spawn_at(0.5, 0, 0);
        creep(vec3(*dose, 0, 0), 600);
        cr_assert_lt(player().x, 1);
    }
}

SCENARIO(cheat, sinks_through_no_floor)
{
    use_defaults();
    add_ground();
    add_floor(3, -5, 5, -5, 5);
    FOR_EACH_DOSE()
    {
        spawn_at(0, 3, 0);
        for (int i = 0; i < 300; i++) {
            creep(vec3(0, -*dose, 0), 1);
            cr_assert_geq(player().y, 3 - 0.103);
        }
        assert_caught(*dose < 0.4 ? RULE_FLOOR : RULE_WALL);
    }
}

SCENARIO(cheat, gains_under_two_percent_by_speed_a_fast_clock_or_both)
{
    use_defaults();
    add_floor(0, -10, 4000, -10, 10);
    const double tricks[][2] = {{1.03, 1}, {1.2, 1},         {5, 1},    {1, 1.03},
                                {1, 3},    {1.0099, 1.0049}, {1.1, 1.1}};
    for (size_t i = 0; i < COUNT_OF(tricks); i++) {
        spawn_at(0, 0, 0);
        double start = world_clock(stage.world);
        while (world_clock(stage.world) - start < 400000) {
            wait_ms(50 / tricks[i][1]);
            send_claim(vec3(player().x + 0.25 * tricks[i][0], 0, 0), 50);
        }
        cr_assert_leq(player().x, 2000 * 1.02, "trick %zu went %f", i, player().x);
    }
}

SCENARIO(cheat, gains_no_speed_by_hopping_along_a_ledge)
{
    use_defaults();
    add_ground();
    add_box(vec3(-5, 0, 0.4), vec3(900, 1, 2));
    spawn_at(0, 0, 0);
    for (int i = 1; i <= 2000; i++) {
        double t = fmod(i * 0.05, 1.05);
        claim_at(player().x + 0.33, greater(5 * t - 4.905 * t * t, 0), 0);
    }
    cr_assert_leq(player().x, 500 * 1.02);
}

SCENARIO(cheat, hovers_no_higher_than_the_tolerance)
{
    use_defaults();
    add_ground();
    FOR_EACH_DOSE()
    {
        spawn_at(0, 0, 0);
        cr_assert_leq(creep(vec3(0, *dose, 0), 400), 1.52);
        assert_caught(RULE_HEIGHT);
    }
    spawn_at(0, 0, 0);
    for (int i = 0; i < 40; i++)
        claim_at(0, 0.19, 0);
    assert_caught(RULE_HEIGHT);
}

SCENARIO(cheat, glides_no_further_than_a_jump)
{
    use_defaults();
    add_ground();
    add_box(vec3(-5, 0, -5), vec3(0, 30, 5));
    const double sinks[] = {0, 0.05, 0.2, 0.4};
    for (size_t i = 0; i < COUNT_OF(sinks); i++) {
        spawn_at(0, 30, 0);
        while (player().y > 0.2)
            creep(vec3(0.25, -lesser(sinks[i], player().y), 0), 1);
        /* A jump from the very edge is in the air for 3.03 s. */
        cr_assert_leq(player().x, 0.45 + 5 * (3.03 + 0.3), "glided %f", player().x);
        assert_caught(RULE_HEIGHT);
    }
}

SCENARIO(cheat, crosses_no_wide_gap_in_one_long_row)
{
    use_defaults();
    add_floor(0, -5, 0, -5, 5);
    add_floor(0, 9.5, 30, -5, 5);
    stage.settings.bank_ms = 3000;
    spawn_at(-4, 0, 0);
    assert_verdict(send_claim(vec3(11, 0, 0), 3000), VERDICT_TOO_HIGH);
    spawn_at(10, 0, 0);
    assert_verdict(send_claim(vec3(25, 0, 0), 3000), VERDICT_ACCEPTED);
}

SCENARIO(cheat, slows_a_fall_by_no_more_than_the_bank)
{
    use_defaults();
    add_ground();
    add_box(vec3(-5, 0, -5), vec3(0, 45, 5));
    const double paces[] = {0.001, 0.1, 0.4};
    for (size_t i = 0; i < COUNT_OF(paces); i++) {
        spawn_at(0.3, 45, 0);
        int rows = 0;
        for (; player().y > 0; rows++) {
            double t = rows * 0.05 * paces[i];
            wait_ms(50);
            send_claim(vec3(0.6, greater(45 - 4.905 * t * t, 0), 0), 50 * paces[i]);
        }
        cr_assert_leq(rows * 0.05, 3.03 + 1.5);
        cr_assert_gt(player_view().violation, 0);
    }
}

SCENARIO(cheat, gains_no_height_by_jumping_again_in_the_air)
{
    use_defaults();
    add_ground();
    for (int every = 2; every <= 18; every += 2) {
        spawn_at(0, 0, 0);
        for (int i = 0; i < 200; i++) {
            double rise = 5 - 9.81 * 0.05 * (i % every + 0.5);
            cr_assert_leq(creep(vec3(0, greater(rise * 0.05, -player().y), 0), 1), 1.52);
        }
        assert_caught(RULE_HEIGHT);
    }
}

/* Gives the highest that a body may then get above its last firm floor. */
static double use_loose_jumps(double loose_jumps)
{
    stage.settings.loose_jumps = loose_jumps;
    return 1.85 + loose_jumps * 1.275;
}

SCENARIO(cheat, climbs_no_wall_however_it_is_tessellated_or_trimmed)
{
    use_defaults();
    add_ground();
    for (int i = 0; i < 100; i++) {
        add_wall(vec2(0.3, -2), vec2(0.3, 2), 0.2 * i, 0.2 * (i + 1));
        add_wall(vec2(0.43, 8), vec2(0.43, 12), 0.5 * i, 0.5 * (i + 1));
        add_box(vec3(0.4, 0.5 * i + 0.4, 8), vec3(0.43, 0.5 * i + 0.5, 12));
        add_box(vec3(0.4, 0.5 * i, 18), vec3(2, 0.5 * (i + 1), 22));
    }
    /* Trims that are just too shallow to stand on, and far enough apart to lean in between. */
    add_wall(vec2(0.459, 28), vec2(0.459, 32), 0, 50);
    for (int i = 1; i < 30; i++)
        add_box(vec3(0.4, 1.7 * i - 0.05, 28), vec3(0.459, 1.7 * i, 32));
    FOR_EACH_DOSE()
    {
        for (int trial = 0; trial < 12; trial++) {
            int wall = trial % 6;
            double most = use_loose_jumps(trial < 6 ? 0 : settings_default().loose_jumps);
            spawn_at(-0.1, 0, 10.0 * (wall % 3));
            claim_at(wall == 3 ? -0.001 : wall > 3 ? 0.099 : 0, 0, player().z);
            /* Only the second has trims. */
            cr_assert_leq(creep(vec3(0, *dose, 0), 300), wall % 3 == 1 ? most : 1.85,
                          "wall %d by %g", wall, *dose);
        }
        spawn_at(-0.1, 0, 30);
        for (int i = 0; i < 300; i++) {
            double y = player().y + *dose, under = 1.7 * ceil(y / 1.7) - y;
            claim_at(under < 0.3 && under > 0.1 ? 0.157 : 0.098, y, 30);
            cr_assert_leq(player().y, 6, "the trims by %g", *dose);
        }
    }
}

SCENARIO(cheat, climbs_no_wall_by_the_floors_behind_it)
{
    use_defaults();
    add_ground();
    add_wall(vec2(0.301, -2), vec2(0.301, 2), 0, 30);
    for (int i = 1; i < 30; i++)
        add_floor(i, 0.38, 5, -2, 2);
    FOR_EACH_DOSE()
    {
        spawn_at(-0.1, 0, 0);
        claim_at(0, 0, 0);
        cr_assert_leq(creep(vec3(0, *dose, 0), 300), use_loose_jumps(stage.settings.loose_jumps));
    }
}

/* Whether five seconds of running along z at that speed stand, on a floor of that grade. */
static bool sustains(double x, double speed, double grade)
{
    spawn_at(x, 0, 0);
    int before = (int)stage.events[EVENT_CORRECTION];
    for (int row = 1; row <= 100; row++)
        claim_at(x, grade * speed * 0.05 * row, speed * 0.05 * row);
    return (int)stage.events[EVENT_CORRECTION] == before;
}

SCENARIO(cheat, keeps_its_air_speed_only_on_a_hillside_or_as_a_box_along_a_wall)
{
    use_defaults();
    add_floor(0, -10, 10, -10, 90);
    add_wall(vec2(5, -10), vec2(5, 90), 0, 3);
    add_quad(vec3(20, -1, -2), vec3(20, 45, 90), vec3(24, 45, 90), vec3(24, -1, -2));
    add_quad(vec3(30, -0.4, -2), vec3(30, 18, 90), vec3(34, 18, 90), vec3(34, -0.4, -2));
    cr_assert(!sustains(22, 7, 0.5));
    cr_assert(settings_use_engine(&stage.settings, engine_number("three"), &(Error){0}));
    stage.settings.air_speed = 12;
    cr_assert(sustains(22, 7, 0.5) && !sustains(32, 7, 0.2) && !sustains(4.6, 6.4, 0));
    cr_assert(settings_use_engine(&stage.settings, engine_number("quake"), &(Error){0}));
    cr_assert(sustains(4.6, 6.4, 0) && !sustains(4.6, 13, 0) && !sustains(0, 6.4, 0));
}

/* Whether a fall from 150 m stands, in air that takes that share of its speed in a second. */
static bool falls_freely(double drag)
{
    spawn_at(0, 150, 0);
    int before = (int)stage.events[EVENT_CORRECTION];
    double y = 150, speed = 0;
    for (int row = 0; row < 130; row++) {
        speed += (DEFAULT_GRAVITY - drag * speed) * 0.05;
        y -= speed * 0.05;
        claim_at(0, y, 0);
    }
    return (int)stage.events[EVENT_CORRECTION] == before;
}

SCENARIO(cheat, slows_its_fall_only_as_far_as_its_air_drag)
{
    use_defaults();
    add_ground();
    cr_assert(!falls_freely(0.4));
    for (int tenths = 4; tenths <= 8; tenths += 2) {
        stage.settings.air_drag = tenths / 10.0;
        cr_assert(falls_freely(tenths / 10.0) && !falls_freely(1.5), "%d", tenths);
    }
}

/* Leaps at a plain wall of that height in rows of each length, and gives the highest that it got.
 */
static double scale_wall(double height)
{
    double highest = 0;
    for (int ms = 50; ms <= 800; ms *= 2)
        FOR_EACH_DOSE()
        {
            spawn_at(-0.31, 0, 10 * height);
            for (int i = 0; i < 60; i++) {
                wait_ms(ms);
                send_claim(
                    vec3(player().y >= height ? 0.5 : -0.31, player().y + *dose, 10 * height), ms);
                highest = greater(highest, player().y);
            }
        }
    return highest;
}

SCENARIO(cheat, gets_up_a_plain_wall_only_as_far_as_its_engine_does)
{
    use_defaults();
    add_ground();
    add_box(vec3(0, 0, 22), vec3(5, 2.5, 28));
    add_box(vec3(0, 0, 57), vec3(5, 6, 63));
    cr_assert_leq(scale_wall(2.5), 1.85);
    cr_assert(settings_use_engine(&stage.settings, engine_number("jolt"), &(Error){0}));
    cr_assert_leq(scale_wall(2.5), 1.85);
    for (int engine = 1; ENGINE_PRESETS[engine - 1].name; engine++) {
        cr_assert(settings_use_engine(&stage.settings, engine, &(Error){0}));
        cr_assert_leq(scale_wall(6), 5.55, "%s", ENGINE_PRESETS[engine - 1].name);
    }
}

SCENARIO(cheat, climbs_no_cliff)
{
    use_defaults();
    add_ground();
    const double slopes[] = {47.2, 50, 52, 55, 65, 85};
    for (int i = 0; i < (int)COUNT_OF(slopes); i++) {
        double run = 0.5 * cos_degrees(slopes[i]) / sin_degrees(slopes[i]), z = 10.0 * i;
        for (int k = 0; k < 60; k++)
            add_quad(vec3(run * k, 0.5 * k, z - 2), vec3(run * k, 0.5 * k, z + 2),
                     vec3(run * (k + 1), 0.5 * (k + 1), z + 2),
                     vec3(run * (k + 1), 0.5 * (k + 1), z - 2));
    }
    FOR_EACH_DOSE()
    {
        for (int i = 0; i < (int)COUNT_OF(slopes); i++) {
            double across = cos_degrees(slopes[i]) / sin_degrees(slopes[i]);
            const double loose[] = {0, settings_default().loose_jumps, 2.9};
            for (size_t k = 0; k < COUNT_OF(loose); k++) {
                double most = use_loose_jumps(loose[k]);
                spawn_at(-0.4 * (1 - cos_degrees(slopes[i])) / sin_degrees(slopes[i]), 0, 10.0 * i);
                cr_assert_leq(creep(vec3(*dose * across, *dose, 0), 400), most, "%g° by %g",
                              slopes[i], *dose);
            }
        }
    }
}

SCENARIO(cheat, falls_little_faster_than_gravity)
{
    use_defaults();
    add_ground();
    add_box(vec3(-5, 0, -5), vec3(0, 45, 5));
    const double pulls[] = {1.5, 3, 1000};
    for (size_t i = 0; i < COUNT_OF(pulls); i++) {
        spawn_at(0.3, 45, 0);
        claim_at(0.55, 45, 0);
        int rows = 1;
        for (; player().y > 0; rows++)
            creep(vec3(0, -lesser(pulls[i] * 9.81 * rows * 0.0025, player().y), 0), 1);
        cr_assert_geq(rows * 0.05, 0.8 * 3.03, "%d rows", rows);
        assert_caught(RULE_FALL);
    }
}

SCENARIO(cheat, gains_nothing_by_replaying_rows)
{
    use_defaults();
    add_ground();
    spawn_at(0, 0, 0);
    Row rows[20];
    RowResult results[20];
    for (int i = 0; i < 20; i++)
        rows[i] = (Row){PLAYER, i + 1, 0, 50, on_stage(0.25 * (i + 1), 0, 0), 0};
    world_move(stage.world, rows, 20, results);
    for (int round = 0; round < 2; round++) {
        world_move(stage.world, rows, 20, results);
        for (int i = 0; i < 20; i++)
            assert_verdict(results[i].verdict, VERDICT_STALE);
        assert_near(player().x, 5, 0.3);
        stage.seq = 20;
        send_claim(vec3(50, 0, 0), 0);
    }
}
