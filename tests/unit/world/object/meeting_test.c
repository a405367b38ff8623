/* Bodies against objects and against each other. */
#include "tests/support/stage.h"
#include "world/object/object.h"

#define THING 100

static ObjectSpec thing(Shape *shape, double x, double y)
{
    return object_of(shape, on_stage(x, y, 0), 0);
}

static void add(const ObjectSpec *spec)
{
    Error error;
    object_remove(stage.world, THING, &error);
    cr_assert(object_add(stage.world, THING, spec, &error), "%s", error.message);
}

static void begin_on_a_plain(void)
{
    add_ground();
    stage.settings.mask = UINT16_MAX;
    spawn_at(0, 0, 0);
    stage_unshadow();
}

static double walk_east(int rows)
{
    walk_for(rows, 5, 0, 0);
    return player().x;
}

SCENARIO(meeting, stops_where_each_shape_is_at_any_speed)
{
    begin_on_a_plain();
    stage.settings.speed = 2000;
    Quat lying = {sqrt(0.5), 0, 0, sqrt(0.5)};
    struct {
        Shape shape;
        double y, stop;
    } cases[] = {
        {{.kind = SHAPE_CYLINDER, .half = {1, 1, 1}}, 1, 3.7},
        {{.kind = SHAPE_SPHERE, .half = {1, 1, 1}}, 1, 3.7},
        {{.kind = SHAPE_SPHERE, .half = {1, 1, 1}}, 2.4, 3.9},
        {{.kind = SHAPE_CAPSULE, .half = {0.5, 2, 0.5}}, 2, 4.2},
        {{.kind = SHAPE_BOX, .half = {0.001, 1, 1}}, 1, 4.699},
        {{.kind = SHAPE_CYLINDER, .half = {1, 3, 1}, .rotation = lying}, 1, 3.7},
        {{.kind = SHAPE_CAPSULE, .half = {1, 3, 1}, .rotation = lying}, 1, 3.7},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        spawn_at(0, 0, 0);
        stage_unshadow();
        ObjectSpec spec = thing(&cases[i].shape, 5, cases[i].y);
        add(&spec);
        assert_verdict(walk_at(2000, 0, 0), VERDICT_ENVELOPE);
        assert_near(player().x, cases[i].stop, 0.006);
        cr_assert(stage.events[EVENT_CONTACT] == 1 &&
                  stage.last_event[EVENT_CONTACT].other == THING);
        spawn_at(0, 0, 0);
        assert_verdict(claim_at(100, 0, 0), VERDICT_ENVELOPE);
        assert_near(player().x, cases[i].stop, 0.006);
        cr_assert_eq(stage.last_event[EVENT_CORRECTION].other, THING);
    }
}

SCENARIO(meeting, passes_what_is_open_a_sensor_or_of_another_group)
{
    begin_on_a_plain();
    Shape box = {.kind = SHAPE_BOX, .half = {0.5, 1, 1}};
    for (int way = 0; way < 4; way++) {
        spawn_at(0, 0, 0);
        ObjectSpec spec = thing(&box, 2, 1);
        spec.solid = way != 0;
        spec.sensor = way == 1;
        spec.mask = way == 2 ? 2 : 1;
        spec.blocks = way == 3 ? FACE_BLOCKS_SIGHT : FACE_SOLID;
        add(&spec);
        assert_near(walk_east(16), 4, 1e-6);
        cr_assert_eq(stage.events[EVENT_SENSOR_LEAVE], way == 1);
    }
}

SCENARIO(meeting, stands_on_a_crate_or_a_drum_until_it_goes)
{
    begin_on_a_plain();
    Shape shapes[] = {{.kind = SHAPE_BOX, .half = {1, 0.5, 1}},
                      {.kind = SHAPE_CYLINDER, .half = {1, 0.5, 1}}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        for (int claims = 0; claims < 2; claims++) {
            spawn_at(0, 0, 0);
            stage_unshadow();
            ObjectSpec spec = thing(&shapes[i], 3.5, 0.5);
            add(&spec);
            for (int row = 1; row <= 60; row++) {
                double x = 0.25 * lesser(row, 14),
                       y = greater(0.25 * row - 0.0125 * row * row, row > 10);
                assert_verdict(claims ? claim_at(x, y, 0)
                                      : walk_at(row <= 14 ? 5 : 0, row == 1 ? 5 : 0, 0),
                               VERDICT_ACCEPTED);
            }
            assert_near(player().y, 1, 1e-6);
            cr_assert(object_remove(stage.world, THING, &(Error){0}));
            wait_ms(1100);
            assert_near(player().y, 0, 1e-6);
        }
    }
}

SCENARIO(meeting, pushes_a_light_crate_at_its_pace_and_a_heavy_one_slowly)
{
    begin_on_a_plain();
    Shape box = {.kind = SHAPE_BOX, .half = {0.5, 0.5, 0.5}};
    const double masses[] = {20, 320};
    for (size_t i = 0; i < COUNT_OF(masses); i++) {
        for (int claims = 0; claims < 2; claims++) {
            spawn_at(0, 0, 0);
            stage_unshadow();
            ObjectSpec spec = thing(&box, 0.8, 0.5);
            spec.mass = masses[i];
            add(&spec);
            for (int row = 0; row < 40; row++)
                claims ? claim_at(player().x + 0.25, 0, 0) : walk_at(5, 0, 0);
            assert_near(player().x, 10 * lesser(80 / masses[i], 1), 0.1);
            assert_near(object_find(stage.world, THING, &(Error){0})->spec.position.x -
                            stage.origin.x,
                        player().x + 0.8, 0.1);
        }
    }
}

SCENARIO(meeting, is_moved_clear_of_a_new_object_but_never_through_a_wall)
{
    add_wall(vec2(-0.5, -50), vec2(-0.5, 50), 0, 9);
    add_box(vec3(20, -1, -1), vec3(22, 3, 1));
    begin_on_a_plain();
    Shape box = {.kind = SHAPE_BOX, .half = {3, 5, 9}};
    ObjectSpec spec = thing(&box, 2.5, 5);
    add(&spec);
    assert_near(player().x, 5.8, 0.02);
    cr_assert(player_view().epoch == 1 && stage.last_event[EVENT_DISPLACED].other == THING);

    Error error;
    cr_assert_not(body_teleport(stage.world, PLAYER, on_stage(2.5, 0, 0), 0, &error));
    spawn_at(21, 0, 0);
    spec.position = on_stage(21, 4, 0);
    cr_assert_not(object_set(stage.world, THING, &spec, &error));
    cr_assert_eq(error.code, ERROR_BLOCKED);
    cr_assert(player().x == 21 &&
              object_find(stage.world, THING, &error)->spec.position.y == stage.origin.y + 5);
}

SCENARIO(meeting, bodies_stop_walks_always_and_claims_only_when_asked_and_without_blame)
{
    begin_on_a_plain();
    Error error;
    cr_assert(body_spawn(stage.world, THING, on_stage(2, 0, 0), 0, &stage.settings, &error));
    assert_near(walk_east(20), 1.4, 0.002);
    assert_verdict(stage.last.verdict, VERDICT_ENVELOPE);
    for (int i = 1; i <= 3; i++)
        assert_verdict(claim_at(1.4 + 0.2 * i, 0, 0), VERDICT_ACCEPTED);
    assert_near(walk_east(8), 4, 0.01);

    stage.settings.claims_hit_bodies = true;
    spawn_at(0, 0, 0);
    for (int i = 0; i < 20; i++)
        claim_at(player().x + 0.25, 0, 0);
    assert_verdict(stage.last.verdict, VERDICT_ENVELOPE);
    cr_assert(player().x < 1.51 && player_view().violation == 0);
}

SCENARIO(meeting, slips_off_another_body_s_head)
{
    begin_on_a_plain();
    Error error;
    cr_assert(body_spawn(stage.world, THING, on_stage(5, 0, 0), 0, &stage.settings, &error));
    spawn_at(5.1, 3, 0);
    wait_ms(2000);
    assert_near(player().y, 0, 1e-6);
    cr_assert_geq(player().x, 5.59);
}
