#include "tests/scenarios/play.h"

#include <stdio.h>

#include "bake/bake.h"
#include "world/frame/vehicle.h"

void play_begin(void)
{
    stage_begin(vec3(0, 0, 0));
    stage.gravity = GRAVITY;
    stage.settings = settings_default();
}

void play_again(void)
{
    if (stage.world)
        stage_open_level(level_hold(world_level(stage.world)));
    else
        stage_open();
    wait_ms(0);
}

void use_setting(const char *name, double value)
{
    const Setting *setting = BODY_SETTINGS;
    while (setting->name && strcmp(setting->name, name) != 0)
        setting++;
    cr_assert(setting->name, "there is no setting called %s", name);
    Error error;
    cr_assert(setting_put(&stage.settings, setting, value, &error), "%s", error.message);
}

void spawn_in(Id parent, Vec3 place)
{
    if (!stage.world)
        stage_open();
    Error error;
    body_remove(stage.world, PLAYER, &error);
    cr_assert(body_spawn(stage.world, PLAYER, place, parent, &stage.settings, &error),
              "(%g, %g, %g): %s", place.x, place.y, place.z, error.message);
    stage_unshadow();
    stage.seq = stage.epoch = 0;
    memset(stage.events, 0, sizeof stage.events);
}

Vec3 place_of(Id id)
{
    Placement placement;
    cr_assert(world_find(stage.world, id, &placement));
    return placement.position;
}

double jump_height(double seconds)
{
    return (5 - GRAVITY * seconds / 2) * seconds;
}

Verdict claim_after(double dt_ms, Vec3 place, Id parent)
{
    wait_ms(dt_ms);
    return send_row(world_move, place, parent, dt_ms);
}

bool claim_stands(double dt_ms, Vec3 place, Id parent)
{
    int64_t epoch = stage.epoch;
    return claim_after(dt_ms, place, parent) == VERDICT_ACCEPTED && stage.epoch == epoch;
}

const char *last_fault(void)
{
    static char text[200];
    const Event *event = &stage.last_event[EVENT_CORRECTION];
    Vec3 at = player();
    snprintf(text, sizeof text,
             "row %ld got %s at (%.2f, %.2f, %.2f) in %ld; %d displaced, %d corrections, the last "
             "by rule %d and %.2f",
             (long)stage.seq, verdict_name(stage.last.verdict), at.x, at.y, at.z,
             (long)player_view().parent, stage.events[EVENT_DISPLACED],
             stage.events[EVENT_CORRECTION], event->rule, event->amount);
    return text;
}

Id open_demo(void)
{
    Error error;
    Level *level = level_load("configs/demo.json", &(LevelOptions){0}, &error);
    cr_assert(level, "%s", error.message);
    stage_open_level(level);
    Placement car;
    for (size_t slot = 0; slot < world_slot_count(stage.world, ENTITY_FRAME); slot++)
        if (world_placement(stage.world, ENTITY_FRAME, slot, &car) && car.id < 0)
            return car.id;
    cr_assert_fail("the demo has no elevator");
    return 0;
}

void open_shipyard(double ground_y, double half_length)
{
    house_floor("room=deck", 0, -half_length, half_length, -4, 4);
    house_edge("door", vec3(-3, 0, -4), vec3(3, 0, -4));
    house_edge("open", vec3(-half_length, 0, -4), vec3(-half_length, 0, 4));
    house_open(false, ground_y, 2000);
}

void ship_launch(Vec3 position)
{
    play_again();
    Error error;
    VehicleSpec spec = {.model = level_model(world_level(stage.world), "house", 5, &error),
                        .position = position,
                        .rotation = QUAT_IDENTITY,
                        .group = 1,
                        .mask = UINT16_MAX};
    cr_assert(spec.model && vehicle_add(stage.world, SHIP, &spec, &error), "%s", error.message);
}

void ship_move(Vec3 position)
{
    Error error;
    MotionResult motion;
    cr_assert(vehicle_move(stage.world, SHIP, position, QUAT_IDENTITY, &motion, &error), "%s",
              error.message);
    cr_assert_not(motion.blocked, "the ship ran into %ld", (long)motion.other);
}
