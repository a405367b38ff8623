/* Pads, flows, water and ladders that have just changed, or that are aboard a vehicle. */
#include "tests/scenarios/garage.h"
#include "world/object/object_move.h"

GARAGE_SUITE(late_effects);

#define THING 31

typedef enum {
    REMOVED,
    DISARMED,
    MOVED
} Fate;

static ObjectSpec volume(Vec3 middle, Vec3 half)
{
    ObjectSpec spec = box_at(middle, half);
    spec.solid = false;
    return spec;
}

static void befall(Fate fate, ObjectSpec spec)
{
    if (fate == REMOVED)
        cr_assert(object_remove(stage.world, THING, &(Error){0}));
    if (fate == DISARMED) {
        spec.launch = spec.flow = vec3(0, 0, 0);
        spec.medium = MEDIUM_NONE;
        spec.solid = false;
        put_object(THING, spec);
    }
    if (fate == MOVED)
        cr_assert(object_move(stage.world, THING, vec3_add(spec.position, vec3(0, 0, 30)),
                              &(MotionResult){0}, &(Error){0}));
}

/* Walks on to a pad that long after its fate. Gives whether its flight stands. */
static bool is_thrown(Fate fate, bool is_solid, int rows_late)
{
    ObjectSpec spec = box_at(vec3(1, 0.05, 0), vec3(0.5, 0.05, 0.5));
    spec.solid = is_solid;
    spec.launch = vec3(6, 12, 0);
    play_again();
    put_object(THING, spec);
    spawn_in(0, vec3(-3, 0, 0));
    for (int row = -60; row <= 40; row++) {
        if (row == -rows_late)
            befall(fate, spec);
        double time = 0.05 * row;
        Vec3 feet = row <= 0 ? vec3(0.2 + 5 * greater(time, -0.6), 0, 0)
                             : vec3(0.2 + 11 * time, (12 - GRAVITY * time / 2) * time, 0);
        if (!claim_stands(ROW_MS, feet, 0))
            return false;
    }
    return true;
}

Test(late_effects, a_pad_throws_for_as_long_as_a_player_can_be_seeing_it)
{
    add_ground();
    for (Fate fate = REMOVED; fate <= MOVED; fate++)
        FOR_EACH (is_solid, 0, 1) {
            FOR_EACH (rows_late, 0, 2, 3)
                cr_expect(is_thrown(fate, is_solid != 0, (int)rows_late), "%d, %g, %g: %s", fate,
                          is_solid, rows_late, last_fault());
            FOR_EACH (rows_late, 10, 50)
                cr_expect_not(is_thrown(fate, is_solid != 0, (int)rows_late), "%d, %g, %g", fate,
                              is_solid, rows_late);
        }
}

/* Goes on at that velocity after the fate of a volume. Gives the seconds for which that stands. */
static double outlasts(Fate fate, ObjectSpec spec, Vec3 start, Vec3 velocity)
{
    play_again();
    put_object(THING, spec);
    spawn_in(0, start);
    int row = 1;
    for (; row < 100; row++) {
        if (row == 30)
            befall(fate, spec);
        if (!claim_stands(ROW_MS, vec3_add(start, vec3_scale(velocity, 0.05 * row)), 0))
            break;
    }
    return 0.05 * (row - 30);
}

Test(late_effects, a_wind_water_and_a_ladder_last_as_long)
{
    add_ground();
    for (Fate fate = REMOVED; fate <= MOVED; fate++) {
        ObjectSpec spec = volume(vec3(0, 2, 0), vec3(90, 2, 5));
        spec.flow = vec3(20, 0, 0);
        assert_near(outlasts(fate, spec, vec3(-80, 0, 0), vec3(25, 0, 0)), 0.35, 0.16);
        spec = volume(vec3(0, 15, 0), vec3(9, 15, 5));
        spec.medium = MEDIUM_WATER;
        assert_near(outlasts(fate, spec, vec3(0, 1, 0), vec3(0, 2.4, 0)), 0.85, 0.25);
        spec = volume(vec3(0, 15, 0), vec3(0.1, 15, 0.5));
        spec.medium = MEDIUM_LADDER;
        assert_near(outlasts(fate, spec, vec3(-0.6, 0, 0), vec3(0, 1.9, 0)), 0.95, 0.25);
    }
}

Test(late_effects, water_that_has_gone_slows_nobody)
{
    add_ground();
    ObjectSpec spec = volume(vec3(0, 2, 0), vec3(90, 2, 5));
    spec.medium = MEDIUM_WATER;
    play_again();
    put_object(THING, spec);
    spawn_in(0, vec3(0, 0, 0));
    for (int row = 0; row < 40; row++)
        claim_at(player().x + 0.3, 0, 0);
    befall(REMOVED, spec);
    for (int row = 0; row < 20; row++)
        assert_verdict(claim_at(player().x + 0.25, 0, 0), VERDICT_ACCEPTED);
}

static void launch_with(ObjectSpec spec)
{
    car_begin("raft", vec3(0, 1, 0), DRIVE_WATER, 5, 50, 90);
    spec.parent = CAR;
    put_object(THING, spec);
}

Test(late_effects, a_pad_on_a_deck_throws_one_who_falls_on_it_from_outside)
{
    sketch_plain();
    garage_open();
    for (int drop = 0; drop < 10; drop++) {
        ObjectSpec spec = box_at(vec3(0, 0.05, 0), vec3(1, 0.05, 1));
        spec.launch = vec3(0, 12, 0);
        launch_with(spec);
        double height = 6 + 0.37 * drop, touch = sqrt(2 * (height - 1.1) / GRAVITY);
        spawn_in(0, vec3(0, height, 0));
        for (int row = 1; 0.05 * row < touch + 2; row++) {
            double time = 0.05 * row, since = time - touch,
                   y = since < 0 ? height - GRAVITY * time * time / 2
                                 : 1.1 + (12 - GRAVITY * since / 2) * since;
            cr_assert(claim_stands(ROW_MS, vec3(0, y, 0), 0), "%d: %s", drop, last_fault());
        }
    }
}

Test(late_effects, a_pool_on_a_deck_holds_one_who_falls_into_it)
{
    sketch_plain();
    garage_open();
    ObjectSpec spec = volume(vec3(0, 2.5, 0), vec3(1, 2.5, 1));
    spec.medium = MEDIUM_WATER;
    launch_with(spec);
    spawn_in(0, vec3(0, 8, 0));
    for (int row = 1; row <= 100; row++) {
        double time = 0.05 * row, y = greater(8 - GRAVITY * time * time / 2, 4.5);
        cr_assert(claim_stands(ROW_MS, vec3(0, y, 0), 0), "%s", last_fault());
    }
}

Test(late_effects, the_sea_is_not_in_a_hull)
{
    open_shipyard(0, 10);
    ship_launch(vec3(0, 1, 0));
    ObjectSpec sea = volume(vec3(0, 2, 0), vec3(50, 2, 50));
    sea.medium = MEDIUM_WATER;
    put_object(THING, sea);
    spawn_in(SHIP, vec3(9, 0, 0));
    for (int row = 1; row <= 70; row++)
        cr_assert(claim_stands(ROW_MS, vec3(9 - 0.25 * row, 0, 0), SHIP), "%s", last_fault());
}

Test(late_effects, a_gusting_wind_gives_no_more_than_its_strongest)
{
    add_ground();
    FOR_EACH (every, 1000, 10, 1)
        FOR_EACH (speed, 15, 24, 40, 60) {
            play_again();
            spawn_in(0, vec3(-90, 0, 0));
            int stood = 0;
            for (int row = 0; row < 60; row++) {
                ObjectSpec wind = box_at(vec3(0, 2, 0), vec3(99, 2, 5));
                wind.solid = false;
                wind.flow = vec3(10 - 0.01 * row, 0, 0);
                if (row % (int)every == 0)
                    put_object(THING, wind);
                bool ok =
                    claim_stands(ROW_MS, vec3(player().x + (row < 20 ? 0 : speed / 20), 0, 0), 0);
                stood += ok && row >= 20;
            }
            cr_expect(speed <= 15 || stood < 4, "set every %g rows: %d of 40 rows at %g m/s stand",
                      every, stood, speed);
        }
}

Test(late_effects, a_changing_wind_crowds_out_no_pad_that_has_just_gone)
{
    add_ground();
    FOR_EACH (winds, 0, 1, 2) {
        ObjectSpec pad = box_at(vec3(1, 0.05, 0), vec3(0.5, 0.05, 0.5));
        pad.launch = vec3(6, 12, 0);
        play_again();
        put_object(THING, pad);
        spawn_in(0, vec3(-2.8, 0, 0));
        bool ok = true;
        for (int row = -60; row <= 40 && ok; row++) {
            for (int i = 0; i < winds; i++) {
                ObjectSpec wind = box_at(vec3(0, 2, 0), vec3(4, 2, 4));
                wind.solid = false;
                wind.flow = vec3(0, 0, 0.2 + 0.001 * row);
                put_object(THING + 1 + i, wind);
            }
            if (row == -2)
                cr_assert(object_remove(stage.world, THING, &(Error){0}));
            double time = 0.05 * row;
            Vec3 feet = row <= 0 ? vec3(0.2 + 5 * greater(time, -0.6), 0, 0)
                                 : vec3(0.2 + 11 * time, (12 - GRAVITY * time / 2) * time, 0);
            ok = claim_stands(ROW_MS, feet, 0);
        }
        cr_expect(ok, "%g winds: %s", winds, last_fault());
    }
}
