#include "world/move/push.h"
#include "world/object/object_move.h"

#include "base/random.h"
#include "tests/support/stage.h"
#include "world/collide/query.h"

enum {
    CRATE = 10,
    OTHER,
    ZONE
};

static Error error;
static Shape cube = {SHAPE_BOX, {0.5, 0.5, 0.5}, {0, 0, 0}, {0, 0, 0, 1}, NULL};

static ObjectSpec cube_at(double x, double y, double z, double mass)
{
    ObjectSpec spec = object_of(&cube, on_stage(x, y, z), 0);
    spec.mass = mass;
    return spec;
}

static Object *get(Id id)
{
    return object_find(stage.world, id, &error);
}

static Vec3 place_of(Id id)
{
    return vec3_sub(get(id)->pose.origin, stage.origin);
}

static MotionResult move_to(Id id, double x, double y, double z)
{
    MotionResult result;
    cr_assert(object_move(stage.world, id, on_stage(x, y, z), &result, &error));
    return result;
}

static void push(Vec3 arm, Vec3 delta, int times)
{
    for (int i = 0; i < times; i++) {
        long work = ROW_WORK;
        ObjectPush planned = push_object(stage.world, get(CRATE),
                                         vec3_add(get(CRATE)->pose.origin, arm), delta, &work);
        object_take_push(stage.world, &planned, PLAYER);
        wait_ms(50);
    }
}

SCENARIO(motion, a_move_stops_at_walls_objects_and_bodies)
{
    add_ground();
    add_wall(vec2(10, -5), vec2(10, 5), 0, 3);
    stage.settings.mask = 1;
    spawn_at(0, 0, 4);
    put_object(CRATE, cube_at(0, 0.5, 0, 0));
    ObjectSpec other = cube_at(-5, 0.5, 0, 0);
    put_object(OTHER, other);
    cr_assert(move_to(CRATE, 0, 0.5, 9).other == PLAYER);
    assert_near(place_of(CRATE).z, 3.2, 0.001);
    cr_assert(!move_to(CRATE, 0, 0.5, 0).blocked);
    for (int i = 0; i < 3; i++)
        assert_near(move_to(CRATE, 5e5, 0.5, 0).normal.x, -1, 1e-9);
    assert_near(place_of(CRATE).x, 9.5, 0.001);
    cr_assert(stage.events[EVENT_CONTACT] == 2);
    cr_assert(move_to(CRATE, -9, 0.5, 0).other == OTHER);
    other.mask = 2;
    put_object(OTHER, other);
    cr_assert(!move_to(CRATE, -5e5, 0.5, 0).blocked);
}

SCENARIO(motion, crates_stack_sleep_and_fall_when_their_support_goes)
{
    add_ground();
    for (int i = 0; i < 5; i++)
        put_object(CRATE + i, cube_at(0.1 * i, 2 + 1.5 * i, 0, 10));
    wait_ms(3000);
    for (int i = 0; i < 5; i++) {
        assert_near(place_of(CRATE + i).y, 0.5 + i, 0.005);
        cr_assert(!get(CRATE + i)->awake);
    }
    cr_assert(stage.events[EVENT_CONTACT] == 5);
    cr_assert(object_remove(stage.world, CRATE, &error));
    wait_ms(1000);
    assert_near(place_of(CRATE + 4).y, 3.5, 0.005);
}

SCENARIO(motion, crates_that_are_put_on_one_spot_fall_together_and_come_to_rest)
{
    add_ground();
    for (int i = 0; i < 250; i++)
        put_object(CRATE + i, cube_at(0.001 * i, 3, 0, 10));
    wait_ms(1500);
    for (int i = 0; i < 250; i++) {
        assert_near(place_of(CRATE + i).y, 0.5, 0.005);
        cr_assert(!get(CRATE + i)->awake);
    }
}

SCENARIO(motion, only_steep_slopes_shed_a_crate)
{
    add_ground();
    for (int i = 0; i < 20; i++) {
        double x = i * 0.2, next = x + 0.2;
        add_quad(vec3(x, 2 * x, -2), vec3(x, 2 * x, 2), vec3(next, 2 * next, 2),
                 vec3(next, 2 * next, -2));
    }
    add_quad(vec3(0, 0, 8), vec3(0, 0, 12), vec3(4, 2, 12), vec3(4, 2, 8));
    put_object(CRATE, cube_at(3, 9, 0, 10));
    put_object(OTHER, cube_at(3, 9, 10, 10));
    wait_ms(4000);
    assert_near(place_of(CRATE).y, 0.5, 0.003);
    assert_near(place_of(OTHER).x, 3, 1e-6);
    cr_assert(!get(CRATE)->awake && !get(OTHER)->awake);
}

SCENARIO(motion, a_crate_falls_out_of_the_world_once)
{
    add_floor(0, 5, 6, 5, 6);
    put_object(CRATE, cube_at(0, 1, 0, 10));
    wait_ms(8000);
    cr_assert(stage.events[EVENT_FELL_OUT] == 1 && !get(CRATE)->awake);
}

SCENARIO(motion, a_vast_object_falls_while_that_is_cheap_and_is_otherwise_left_where_it_is)
{
    add_ground();
    for (int x = 0; x < 60; x++)
        for (int z = 0; z < 60; z++)
            add_floor(20 + (x + z) % 2 * 0.1, x, x + 1, z, z + 1);
    cube.half = vec3(1e4, 0.5, 1e4);
    put_object(CRATE, cube_at(0, 5, 0, 10));
    cube.kind = SHAPE_SPHERE;
    cube.half = vec3(1e4, 1e4, 1e4);
    ObjectSpec ball = cube_at(0, 20, 0, 10);
    ball.mask = 0;
    put_object(OTHER, ball);
    wait_ms(2000);
    assert_near(place_of(CRATE).y, 0.5, 0.02);
    assert_near(place_of(OTHER).y, 20, 0);
    cr_assert_not(get(OTHER)->awake);
    cr_assert(object_remove(stage.world, CRATE, &error));
    wait_ms(50);
    cr_assert_not(get(OTHER)->awake);

    ball.position = on_stage(0, 1e4 + 100, 0);
    put_object(OTHER, ball);
    wait_ms(1000);
    assert_near(place_of(OTHER).y, 1e4 + 95, 0.01);
}

SCENARIO(motion, a_push_crosses_a_lip_and_slides_along_a_wall)
{
    add_ground();
    add_box(vec3(1, 0, -9), vec3(9, 0.015, 9));
    add_wall(vec2(3, -9), vec2(3, 9), 0, 3);
    put_object(CRATE, cube_at(0, 0.5, 0, 10));
    push(vec3(-0.5, 0, 0), vec3(0.1, 0, 0.05), 60);
    assert_near(place_of(CRATE).x, 2.5, 0.002);
    assert_near(place_of(CRATE).z, 3, 0.02);
    cr_assert(stage.events[EVENT_CONTACT] == 1);
}

SCENARIO(motion, an_off_centre_push_turns_a_crate_but_never_into_a_wall)
{
    add_ground();
    add_wall(vec2(-9, 0.55), vec2(9, 0.55), 0, 3);
    add_wall(vec2(-9, -0.55), vec2(9, -0.55), 0, 3);
    ObjectSpec spec = cube_at(0, 0.5, 0, 10);
    spec.turns = true;
    put_object(CRATE, spec);
    push(vec3(-0.5, 0, 0.4), vec3(0.03, 0, 0), 40);
    cr_assert(get(CRATE)->spec.rotation.y > 0.02);
    cr_assert(get(CRATE)->bounds.max.z - stage.origin.z <= 0.552);
    assert_near(place_of(CRATE).x, 1.2, 0.01);
}

SCENARIO(motion, rays_and_ground_meet_solid_objects_by_mask)
{
    add_ground();
    ObjectSpec spec = cube_at(0, 0.5, 0, 0);
    spec.blocks = FACE_BLOCKS_MOVE;
    put_object(CRATE, spec);
    RayHit hit;
    cr_assert(query_ground(stage.world, on_stage(0, 5, 0), FILTER_NONE, &hit, &error));
    cr_assert(hit.id == CRATE && hit.is_floor);
    assert_near(hit.distance, 4, 1e-6);
    for (int i = 0; i < 4; i++) {
        Ray ray = {.from = on_stage(-3, 0.5, 0),
                   .to = on_stage(3, 0.5, 0),
                   .faces = i & 1 ? FACE_BLOCKS_SIGHT : FACE_BLOCKS_MOVE,
                   .filter = {.mask = i & 2 ? 2 : 1}};
        long work = QUERY_WORK;
        cr_assert(query_ray(stage.world, &ray, &hit, &work, &error));
        cr_assert(hit.hit == (i == 0));
    }
}

SCENARIO(sensor, a_fast_pass_by_either_gives_enter_then_leave)
{
    add_ground();
    ObjectSpec zone = cube_at(0, 1, 0, 0);
    zone.sensor = true;
    put_object(ZONE, zone);
    put_object(CRATE, cube_at(-50, 1, 0, 0));
    move_to(CRATE, 50, 1, 0);
    cr_assert(stage.events[EVENT_SENSOR_ENTER] == 1 && stage.events[EVENT_SENSOR_LEAVE] == 1);
    move_to(ZONE, 100, 1, 0);
    cr_assert(stage.events[EVENT_SENSOR_ENTER] == 2 && stage.events[EVENT_SENSOR_LEAVE] == 2);
    Event last = stage.last_event[EVENT_SENSOR_LEAVE];
    cr_assert(last.id == CRATE && last.other == ZONE);
}

static bool inside[4][4];
static int crossings;

static void track(void *context, const Event *event)
{
    (void)context;
    if (event->type != EVENT_SENSOR_ENTER && event->type != EVENT_SENSOR_LEAVE)
        return;
    bool *is_inside = &inside[event->id - 1][event->other - 1];
    cr_assert(*is_inside == (event->type == EVENT_SENSOR_LEAVE));
    *is_inside = !*is_inside;
    crossings++;
}

SCENARIO(sensor, enter_and_leave_alternate_through_any_changes)
{
    Random dice = {7};
    add_ground();
    stage_open();
    world_listen(stage.world, track, NULL);
    stage.settings.mask = 1;
    cr_assert(body_spawn(stage.world, 1, on_stage(0, 0, 0), 0, &stage.settings, &error));
    for (int i = 0; i < 3000; i++) {
        Id id = 1 + (Id)random_below(&dice, 4);
        double x = random_between(&dice, -2, 2);
        ObjectSpec spec = cube_at(x, 0.5, 0, 0);
        spec.solid = false;
        spec.sensor = random_below(&dice, 2);
        spec.group = 1 + random_below(&dice, 3);
        cube.half.x = random_between(&dice, 0.1, 1);
        if (id == 1)
            cr_assert(body_teleport(stage.world, id, on_stage(x, 0, 0), 0, &error));
        else if (!get(id) || i % 3 == 0)
            put_object(id, spec);
        else if (i % 3 == 1)
            move_to(id, x, 0.5, 0);
        else
            cr_assert(object_remove(stage.world, id, &error));
    }
    for (Id id = 2; id <= 4; id++)
        object_remove(stage.world, id, &error);
    for (int i = 0; i < 16; i++)
        cr_assert(!inside[i / 4][i % 4]);
    cr_assert(crossings > 500);
}
