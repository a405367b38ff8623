/* Elevators: their running, their riders, their landings, and what they come down on. */
#include <stdlib.h>

#include "bake/bake.h"
#include "base/random.h"
#include "space/file/level_file.h"
#include "tests/support/house.h"
#include "world/frame/building.h"
#include "world/frame/elevator.h"
#include "world/frame/vehicle.h"
#include "world/state/lookup.h"

static const Frame *car;
static Error error;

static void find_car(void)
{
    for (size_t slot = 0; slot < stage.world->frames.count; slot++)
        car = elevator_in_slot(stage.world, slot) ? elevator_in_slot(stage.world, slot) : car;
    cr_assert(car);
    stage_unshadow();
}

/* Landings at 0 and 10 up to x = 0, and the shaft from there to x = 2. */
static void draw_tower(const char *tags, double y)
{
    house_floor("room=low,ceiling=3", 0, -6, 0, -3, 3);
    house_floor("room=high,ceiling=3", 10, -6, 0, -3, 3);
    house_floor(tags, y, 0, 2, -1, 1);
}

static void open_tower(const char *tags, double y)
{
    draw_tower(tags, y);
    house_open(true, 0, 200);
    find_car();
}

static void board(double x, double z)
{
    cr_assert(body_spawn(stage.world, PLAYER, vec3(x, 0, z), car->id, &stage.settings, &error),
              "%s", error.message);
}

static Verdict send(bool claims, Vec3 vector, Id parent)
{
    wait_ms(ROW_MS);
    return send_row(claims ? world_move : world_walk, vector, parent, ROW_MS);
}

static void walk(double vx, double vz, int rows)
{
    for (int i = 0; i < rows; i++)
        send(false, vec3(vx, 0, vz), 0);
}

static Placement placed(void)
{
    Placement placement;
    cr_assert(world_find(stage.world, PLAYER, &placement));
    placement.position = vec3_sub(placement.position, stage.origin);
    return placement;
}

static void call_and_wait(int stop)
{
    cr_assert(elevator_call(stage.world, car->id, stop, &error));
    wait_ms(8000);
    cr_assert(car->docked && car->lift->stop == (uint32_t)stop);
}

SCENARIO(elevator, carries_a_silent_rider_for_100_cycles_without_drift)
{
    open_tower("walkway=elevator,speed=2,wait=0", 0);
    board(0, 0);
    for (int tick = 1; tick <= 100 * 200; tick++) {
        wait_ms(50);
        assert_near(placed().position.y, 10 - abs(tick % 200 - 100) * 0.1, 1e-9);
        cr_assert(placed().parent == car->id && placed().local.y == 0);
    }
    cr_assert(stage.events[EVENT_ARRIVED] == 200 && stage.events[EVENT_DEPARTED] == 200);
    cr_assert_eq(stage.events[EVENT_CRUSH], 0);
}

SCENARIO(elevator, lets_a_rider_jump_as_on_the_ground_while_it_descends)
{
    stage.settings.jump_speed = 3;
    open_tower("walkway=elevator,speed=3,wait=0", 10);
    board(0, 0);
    wait_ms(500);
    double peak = 0;
    int rows = 0;
    while (stage.events[EVENT_LANDED] == 0 && rows < 30) {
        send(false, vec3(0, rows++ ? 0 : 3, 0), car->id);
        peak = greater(peak, placed().local.y);
    }
    assert_near(peak, 0.45, 0.01);
    assert_near(rows * ROW_MS, 600, ROW_MS);
    assert_near(stage.last_event[EVENT_LANDED].amount, 3, 0.05);
}

static void come_down_on_the_player(const char *tags)
{
    house_floor("room=hall,ceiling=3", 0, -6, 6, -3, 3);
    house_floor(tags, 6, 0, 2, -1, 1);
    house_open(true, 0, 200);
    find_car();
    cr_assert(body_spawn(stage.world, PLAYER, on_stage(1, 0, 0), 0, &stage.settings, &error));
    for (int i = 0; i < 100; i++) {
        send(false, vec3(0, 0, 0), 0);
        /* It may step onto a car that has come down to its shins. */
        cr_assert(placed().position.y >= 0 && placed().position.y <= stage.settings.step);
    }
    cr_assert_eq(stage.events[EVENT_CRUSH], 1);
    cr_assert(stage.last_event[EVENT_CRUSH].id == PLAYER &&
              stage.last_event[EVENT_CRUSH].other == car->id);
}

SCENARIO(elevator, stops_over_a_body_until_it_leaves)
{
    come_down_on_the_player("walkway=elevator,speed=3,wait=1.5");
    assert_near(car->local.origin.y, stage.settings.height, 0.02);
    walk(-4, 0, 30);
    assert_near(placed().position.x, -5, 0.01);
    assert_near(car->local.origin.y, 0, 1e-9);
    cr_assert(car->docked);
}

SCENARIO(elevator, reverses_from_a_body)
{
    come_down_on_the_player("walkway=elevator,speed=3,wait=1.5,crush=reverse");
    cr_assert(car->docked && car->local.origin.y == 6);
}

SCENARIO(elevator, goes_on_through_a_body_and_then_carries_it)
{
    come_down_on_the_player("walkway=elevator,speed=3,wait=1.5,crush=continue");
    assert_near(car->local.origin.y, 0, 1e-9);
    wait_ms(2500);
    assert_near(placed().position.y, 6, 1e-6);
}

SCENARIO(elevator, stops_before_it_squeezes_a_rider_against_a_ceiling)
{
    house_floor("room=hall,ceiling=4", 0, -6, 6, -3, 3);
    house_floor("walkway=elevator,stops=0/3,wait=1", 0, 0, 2, -1, 1);
    house_open(true, 0, 200);
    find_car();
    spawn_at(1, 0, 0);
    wait_ms(5000);
    assert_near(placed().position.y, 4 - stage.settings.height, 0.02);
    cr_assert_eq(stage.events[EVENT_CRUSH], 1);
}

SCENARIO(elevator, shuts_a_landing_while_it_is_away_and_takes_a_walker_up)
{
    open_tower("walkway=elevator,mode=call,wait=1", 10);
    spawn_at(-2, 0, 0);
    walk(4, 0, 20);
    assert_near(placed().position.x, -0.3, 0.01);
    call_and_wait(0);
    walk(4, 0, 20);
    assert_near(placed().position.x, 1.7, 0.01);
    cr_assert_eq(placed().parent, car->id);
    cr_assert(elevator_call(stage.world, car->id, 1, &error));
    walk(-4, 0, 20);
    assert_near(placed().position.x, 0.3, 0.01);
    walk(-4, 0, 120);
    assert_near(placed().position.x, -5.7, 0.01);
    assert_near(placed().position.y, 10, 1e-6);
    cr_assert_eq(placed().parent, 0);
}

SCENARIO(elevator, accepts_claims_through_an_open_landing_only)
{
    open_tower("walkway=elevator,mode=call,wait=1", 10);
    spawn_at(-0.4, 0, 0);
    for (int i = 0; i < 10; i++)
        cr_assert_neq(send(true, on_stage(-0.1 + 0.05 * i, 0, 0), 0), VERDICT_ACCEPTED);
    cr_assert_lt(placed().position.x, -0.2);
    call_and_wait(0);
    for (int i = 0; i <= 7; i++)
        assert_verdict(send(true, on_stage(-0.4 + 0.2 * i, 0, 0), 0), VERDICT_ACCEPTED);
    cr_assert(elevator_call(stage.world, car->id, 1, &error));
    for (int i = 0; i < 110; i++)
        assert_verdict(send(true, vec3(0, 0, 0.1 * (i % 2)), car->id), VERDICT_ACCEPTED);
    for (int i = 0; i <= 15; i++)
        assert_verdict(send(true, on_stage(1 - 0.2 * i, 10, 0), 0), VERDICT_ACCEPTED);
    cr_assert_eq(placed().parent, 0);
}

SCENARIO(elevator, leaves_a_body_in_the_gate_on_one_side)
{
    open_tower("walkway=elevator,mode=call,wait=0", 0);
    for (int i = -5; i <= 5; i += 2) {
        spawn_at(0.05 * i, 0, 0);
        call_and_wait(1);
        cr_assert(i > 0 ? placed().position.x >= 0.3 : placed().position.x <= -0.3);
        assert_near(placed().position.y, i > 0 ? 10 : 0, 1e-6);
        call_and_wait(0);
    }
    cr_assert_eq(stage.events[EVENT_CRUSH], 0);
}

SCENARIO(elevator, works_in_a_ship_under_way_and_goes_with_it)
{
    draw_tower("walkway=elevator,wait=2", 0);
    house_open(false, -5, 200);
    VehicleSpec spec = {.model = world_level(stage.world)->models.items,
                        .position = stage.origin,
                        .rotation = QUAT_IDENTITY};
    cr_assert(vehicle_add(stage.world, HOUSE, &spec, &error), "%s", error.message);
    find_car();
    cr_assert(body_spawn(stage.world, PLAYER, vec3(-2, 0, 0), HOUSE, &stage.settings, &error));
    for (int i = 1; i <= 190; i++) {
        cr_assert(vehicle_move(stage.world, HOUSE, on_stage(0.5 * i, 0, 0), quat_from_yaw(i),
                               &(MotionResult){0}, &error));
        send(false, vec3(i < 60 ? 4 : -4, 0, 0), HOUSE);
        cr_assert(i < 30 || i > 130 || placed().parent == car->id);
    }
    cr_assert_eq(placed().parent, HOUSE);
    assert_near(placed().local.x, -5.7, 0.01);
    assert_near(placed().local.y, 10, 1e-6);
    cr_assert(vehicle_remove(stage.world, HOUSE, &error));
    cr_assert(world_count(stage.world, ENTITY_FRAME) == 0);
}

SCENARIO(elevator, sets_its_rider_on_the_land_when_its_building_goes)
{
    open_tower("walkway=elevator,wait=0", 0);
    board(0, 0);
    wait_ms(2000);
    cr_assert(building_remove(stage.world, HOUSE, &error));
    cr_assert(placed().parent == 0 && world_count(stage.world, ENTITY_FRAME) == 0);
    assert_near(placed().position.y, 0, 1e-6);
}

SCENARIO(elevator, connects_rooms_and_keeps_its_id_through_a_baked_file)
{
    open_tower("walkway=elevator,room=lift,mode=call,speed=4", 0);
    cr_assert_eq(car->parent->model->defects.count, 0);
    Id id = car->id;
    size_t size;
    void *bytes = level_encode(world_level(stage.world), &size, &error);
    Level *level = level_create();
    cr_assert(bytes && level_decode(bytes, size, level, &error), "%s", error.message);
    free(bytes);
    stage_open_level(level);
    find_car();
    cr_assert(id < 0 && car->id == id && car->lift->running.speed == 4);
    cr_assert_str_eq(car->model->name, "lift");
    cr_assert(!elevator_gate(car, 0) && elevator_gate(car, 1));
}

SCENARIO(elevator, opens_from_a_baked_file_of_version_1)
{
    Level *level = level_load("tests/fixtures/tower.v1.footing", &(LevelOptions){0}, &error);
    cr_assert(level, "%s", error.message);
    stage_open_level(level);
    find_car();
    cr_assert(car->lift->running.crush == CRUSH_REVERSE && car->lift->running.wait == 0.5);
    call_and_wait(1);
    assert_near(car->local.origin.y, 4, 0);
}

SCENARIO(elevator, never_lets_random_rows_into_its_shaft)
{
    open_tower("walkway=elevator,speed=8,wait=0.7", 0);
    spawn_at(-1, 0, 0);
    Random random = {6};
    Vec3 way = {0};
    int rides = 0;
    for (int i = 0; i < 20000; i++) {
        uint64_t bits = random_bits(&random);
        Vec3 at = placed().position;
        if (i % 8 == 0)
            way = vec3((double)(bits % 91) / 10 - 4, bits >> 20 & 3 ? 0 : 4,
                       (double)((bits >> 8) % 41) / 10 - 2 - at.z);
        if (i / 200 % 2)
            send(true,
                 vec3_add(on_stage(at.x, at.y, at.z), vec2_at(vec2_scale(vec2_of(way), 0.05), 0)),
                 0);
        else
            send(false, way, 0);
        at = placed().position;
        rides += !car->docked && placed().parent == car->id;
        bool in_car = at.x > 0 && at.x < 2 && fabs(at.z) < 1 && at.y > car->local.origin.y - 0.11,
             on_landing =
                 at.x <= 0 && at.x > -6 && fabs(at.z) < 3 && fabs(fmod(at.y + 1, 10) - 2) < 1.11;
        cr_assert(in_car || on_landing, "row %d is at (%g, %g, %g), and the car at %g", i, at.x,
                  at.y, at.z, car->local.origin.y);
    }
    cr_assert_gt(rides, 1000);
}

SCENARIO(elevator, a_rider_that_is_brought_into_an_object_is_moved_clear_and_never_corrected)
{
    open_tower("walkway=elevator,speed=2,mode=call", 0);
    Shape ball = {.kind = SHAPE_SPHERE, .half = {0.3, 0.3, 0.3}};
    put_object(777, object_of(&ball, on_stage(1.5, 11, 0.5), 0));
    stage.settings = settings_default();
    board(0.5, 0.5);
    cr_assert(elevator_call(stage.world, car->id, 1, &error));
    for (int i = 0; i < 400; i++) {
        Verdict verdict = send(true, placed().local, car->id);
        cr_assert(verdict == VERDICT_ACCEPTED || verdict == VERDICT_STALE, "row %d got %d", i,
                  verdict);
    }
    cr_expect(fabs(placed().position.y - 10) < 0.01);
    cr_expect_gt(vec2_length(vec2_sub(vec2_of(placed().position), vec2(1.5, 0.5))), 0.59);
}
