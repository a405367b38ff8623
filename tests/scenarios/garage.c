#include "tests/scenarios/garage.h"

#include <unistd.h>

DriveResult driven;
static int64_t seq;

void garage_open(void)
{
    sketch_save("land.obj");
    if (access(level_path("piece.obj"), F_OK) != 0)
        level_text("piece.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n");
    level_text("car.obj",
               "o Hull[part=envelope,shape=box]\nv -2 0 -1\nv 2 0 1\nv 2 1.5 1\nf 1 2 3\n");
    level_text("van.obj",
               "o Floor[part=interior,ceiling=2.4]\nv -2 .5 -1\nv -2 .5 1\nv 2 .5 1\n"
               "v 2 .5 -1\nf 1 2 3 4\no Door[part=interior,edge=door]\nl 3 4\n"
               "o Hull[part=envelope,shape=box]\nv -2 .3 -1\nv 2 .3 1\nv 2 3 1\nf 5 6 7\n");
    level_text("raft.obj", "o Floor[part=interior]\nv -2 0 -1\nv -2 0 1\nv 2 0 1\nv 2 0 -1\n"
                           "f 1 2 3 4\no Rim[part=interior,edge=open]\nl 1 2 3 4 1\n");
    stage_open_level(level_expect(
        level_json("garage.json",
                   "{'level': [{'file': 'land.obj'}], 'models': {'piece': {'file': 'piece.obj'}, "
                   "'car': {'file': "
                   "'car.obj'}, 'van': {'file': 'van.obj'}, 'raft': {'file': 'raft.obj'}}}"),
        PLAIN));
}

void garage_end(void)
{
    stage_end();
    level_files_remove();
}

void sketch_plain(void)
{
    sketch_box((Box){{-2000, 0, -2000}, {2000, 0, 2000}}, false);
}

void add_vehicle(Id id, const char *model, Vec3 at)
{
    Error error;
    VehicleSpec spec = {level_model(world_level(stage.world), model, strlen(model), &error), at,
                        QUAT_IDENTITY, 1, UINT16_MAX};
    cr_assert(spec.model && vehicle_add(stage.world, id, &spec, &error), "%s", error.message);
}

void add_piece(Id id)
{
    Error error;
    const Model *model = level_model(world_level(stage.world), "piece", 5, &error);
    ObjectSpec spec = object_defaults();
    spec.envelope = model->envelope;
    cr_assert(object_add(stage.world, id, &spec, &error), "%s", error.message);
    cr_assert_eq(world_object(stage.world, id)->spec.envelope.items->kind, SHAPE_MESH);
}

void add_water(Id id, Box box)
{
    Shape shape = {.kind = SHAPE_BOX, .half = vec3_scale(vec3_sub(box.max, box.min), 0.5)};
    ObjectSpec spec = object_of(&shape, vec3_lerp(box.min, box.max, 0.5), 0);
    spec.medium = MEDIUM_WATER;
    put_object(id, spec);
}

void car_begin(const char *model, Vec3 at, DriveMedium medium, double speed, double acceleration,
               double turn_rate)
{
    play_again();
    add_vehicle(CAR, model, at);
    DriverSettings settings = {medium, false, speed, acceleration, turn_rate, 1500, 250};
    Error error;
    cr_assert(vehicle_set(stage.world, CAR, &settings, NULL, &error), "%s", error.message);
    memset(stage.events, 0, sizeof stage.events);
    driven = (DriveResult){0};
}

const Frame *car(void)
{
    return frame_find(stage.world, CAR);
}

Vec3 car_at(void)
{
    return car()->local.origin;
}

Verdict drive_now(double dt_ms, Vec3 place, Quat rotation)
{
    driven = world_drive(stage.world,
                         &(DriveRow){{CAR, ++seq, driven.row.epoch, dt_ms, place, 0}, rotation});
    return driven.row.verdict;
}

Verdict drive_after(double dt_ms, Vec3 place, Quat rotation)
{
    wait_ms(dt_ms);
    return drive_now(dt_ms, place, rotation);
}

Rule last_rule(void)
{
    return stage.last_event[EVENT_CORRECTION].rule;
}

void drive_honestly(double dt_ms, Vec3 place, Quat rotation)
{
    Verdict verdict = drive_after(dt_ms, place, rotation);
    cr_assert_eq(verdict, VERDICT_ACCEPTED,
                 "verdict %d, %s by %.2f, at (%.2f, %.2f, %.2f) after %g ms", verdict,
                 rule_name(last_rule()), stage.last_event[EVENT_CORRECTION].amount, place.x,
                 place.y, place.z, dt_ms);
    cr_assert(vec3_equal(driven.row.position, place));
}

void drive_up_to(double x, double speed, double acceleration)
{
    for (double now = 0; car_at().x < x;) {
        double next = lesser(now + acceleration * 0.05, speed);
        drive_honestly(50, vec3_add(car_at(), vec3((now + next) / 2 * 0.05, 0, 0)), QUAT_IDENTITY);
        now = next;
    }
}

int drive_on(double seconds, double dt_ms, Vec3 velocity)
{
    int refused = 0;
    for (int rows = (int)(seconds * 1000 / dt_ms); rows > 0; rows--)
        refused += drive_after(dt_ms, vec3_add(car_at(), vec3_scale(velocity, dt_ms / 1000)),
                               car()->rotation) != VERDICT_ACCEPTED;
    return refused;
}

Quat pitched(double slope)
{
    return (Quat){0, 0, sin(atan(slope) / 2), cos(atan(slope) / 2)};
}
