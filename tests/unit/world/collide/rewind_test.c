/* Rays into the past. REWIND_CASES sets how many are held against brute force. */
#include <stdlib.h>

#include "bake/bake.h"
#include "base/random.h"
#include "tests/support/house.h"
#include "world/collide/query.h"
#include "world/frame/building.h"
#include "world/frame/elevator.h"
#include "world/frame/vehicle.h"
#include "world/state/tick_history.h"

#define KEPT_TICKS 20
#define CASES_A_TICK 40
#define BODIES 24
#define THINGS HOUSE /* ids below it are bodies and then objects, and it is the ship */
#define DECK 6.0

static Random dice = {20};
static Error error;

typedef enum {
    ABSENT,
    POST,
    CRATE,
    BALL,
    SHEET
} Form;

/* What the test itself did to an id, and where the streams would have had it. */
typedef struct {
    Form form;
    Vec3 half;
    uint64_t group;
    Id parent;
    Vec3 position;
    Quat rotation;
} Thing;

static Thing present[THINGS + 1], past[KEPT_TICKS + 1][THINGS + 1];

static Vec3 scatter(double across, double low, double high)
{
    return (Vec3){random_between(&dice, -across, across), random_between(&dice, low, high),
                  random_between(&dice, -across, across)};
}

static Quat any_turn(double tilt)
{
    Vec3 axis = scatter(tilt, -0.3, 0.3);
    return quat_normalized((Quat){axis.x, axis.y, axis.z, 1});
}

static Vec3 any_place(Id parent, double high)
{
    return parent ? scatter(DECK - 1, 0, high) : vec3_add(stage.origin, scatter(25, 0, high));
}

static void stir_body(Id id)
{
    Thing *thing = &present[id];
    Id parent = present[HOUSE].form && random_below(&dice, 2) ? HOUSE : 0;
    BodySettings settings = stage.settings;
    settings.radius = random_between(&dice, 0.2, 0.6);
    settings.height = random_between(&dice, 1.2, 2);
    settings.group = (uint16_t)(1 + random_below(&dice, 3));
    Thing next = {POST, {settings.radius, settings.height / 2, 0}, .group = settings.group};
    BodyView view;
    uint64_t deed = random_below(&dice, 40);
    if (!body_get(stage.world, id, &view, &error)) {
        if (deed < 10 &&
            body_spawn(stage.world, id, any_place(parent, 0), parent, &settings, &error))
            *thing = next;
    } else if (deed == 0) {
        cr_assert(body_remove(stage.world, id, &error));
        thing->form = ABSENT;
    } else if (deed == 1) {
        body_teleport(stage.world, id, any_place(parent, 0), parent, &error);
    } else if (deed == 2 && body_set(stage.world, id, &settings, ANCHOR_FEET, 0, &error)) {
        *thing = next;
    } else if (id % 4) {
        Row row = {id, view.seq + 1, view.epoch, ROW_MS, scatter(3.5, 0, 3), view.parent};
        world_walk(stage.world, &row, 1, &(RowResult){0});
    }
}

static void stir_object(Id id)
{
    Thing *thing = &present[id];
    const Object *object = object_find(stage.world, id, &error);
    uint64_t deed = random_below(&dice, id % 3 ? 12 : 120);
    if (object && deed == 0) {
        cr_assert(object_remove(stage.world, id, &error));
        thing->form = ABSENT;
    } else if (deed < 3) {
        Id parent = present[HOUSE].form && id % 2 ? HOUSE : 0;
        Vec3 half = vec3_add(scatter(0.3, 0, 1), vec3(0.5, 0.1, 0.5));
        Shape shape = {.kind = random_below(&dice, 3) ? SHAPE_BOX : SHAPE_SPHERE, .half = half};
        shape.half = shape.kind == SHAPE_BOX ? half : vec3(half.x, half.x, half.x);
        ObjectSpec spec = object_of(&shape, any_place(parent, 4), parent);
        spec.rotation = any_turn(0.5);
        spec.solid = deed != 1;
        spec.mask = 0;
        spec.group = (uint16_t)(1 + random_below(&dice, 3));
        put_object(id, spec);
        *thing = (Thing){!spec.solid               ? ABSENT
                         : shape.kind == SHAPE_BOX ? CRATE
                                                   : BALL,
                         shape.half, .group = spec.group};
    } else if (object && deed < 8) {
        cr_assert(object_move(stage.world, id, vec3_add(object->spec.position, scatter(0.4, 0, 0)),
                              &(MotionResult){0}, &error));
    }
}

static void stir_ship(void)
{
    Vec3 berth = vec3_add(on_stage(0, 8, 0), scatter(0.5, 0, 0.3));
    if (!present[HOUSE].form) {
        VehicleSpec spec = {world_level(stage.world)->models.items, berth, QUAT_IDENTITY, 0, 0};
        cr_assert(vehicle_add(stage.world, HOUSE, &spec, &error), "%s", error.message);
        present[HOUSE] = (Thing){SHEET, {DECK, 0, DECK}, .group = UINT16_MAX};
    } else if (random_below(&dice, 50) == 0) {
        cr_assert(vehicle_remove(stage.world, HOUSE, &error));
        present[HOUSE].form = ABSENT;
    } else {
        cr_assert(
            vehicle_move(stage.world, HOUSE, berth, any_turn(0.1), &(MotionResult){0}, &error));
    }
}

static void note_placements(void)
{
    Thing *things = past[world_ticks(stage.world) % COUNT_OF(past)];
    for (Id id = THINGS; id > 0; id--) {
        Placement placement = {0};
        cr_assert(world_find(stage.world, id, &placement) || !present[id].form);
        things[id] = present[id];
        things[id].parent = placement.parent;
        things[id].position = placement.position;
        things[id].rotation = placement.has_rotation ? placement.rotation
                              : placement.parent     ? things[HOUSE].rotation
                                                     : QUAT_IDENTITY;
    }
    things[0] = (Thing){SHEET, {200, 0, 200}, UINT16_MAX, 0, stage.origin, QUAT_IDENTITY};
}

/* A body's rotation counts only where it tilts. */
static Quat tilt_of(const Thing *thing)
{
    bool is_level = thing->form == POST && thing->rotation.x == 0 && thing->rotation.z == 0;
    return is_level ? QUAT_IDENTITY : thing->rotation;
}

static Thing thing_at(Id id, double tick)
{
    Thing thing = past[(uint64_t)tick % COUNT_OF(past)][id],
          next = past[(uint64_t)ceil(tick) % COUNT_OF(past)][id];
    if (thing.form && next.form && vec3_distance(thing.position, next.position) <= 16) {
        thing.position = vec3_lerp(thing.position, next.position, tick - floor(tick));
        thing.rotation = quat_blend(tilt_of(&thing), tilt_of(&next), tick - floor(tick));
    }
    return thing;
}

/* Negative inside. The point is in the thing's own coordinates. */
static double distance_to(const Thing *thing, Vec3 point)
{
    if (thing->form == BALL)
        return vec3_length(point) - thing->half.x;
    Vec3 out = thing->form == POST
                   ? vec3(hypot(point.x, point.z) - thing->half.x,
                          fabs(point.y - thing->half.y) - thing->half.y, -INFINITY)
                   : vec3_sub(vec3(fabs(point.x), fabs(point.y), fabs(point.z)), thing->half);
    return vec3_length(vec3_max(out, vec3(0, 0, 0))) + fmin(fmax(fmax(out.x, out.y), out.z), 0);
}

/* The fraction at which a line first comes that near, or INFINITY. Distance is convex along it. */
static double first_touch(const Thing *thing, const Ray *ray, double slack)
{
    Pose pose = pose_make(thing->position, thing->rotation);
    Vec3 from = pose_unapply(&pose, ray->from), to = pose_unapply(&pose, ray->to);
    double start = distance_to(thing, from), near = ray->radius + slack, low = 0, high = 1;
    if (thing->form == SHEET && ray->radius == 0) {
        double t = from.y / (from.y - to.y);
        Vec3 at = vec3_lerp(from, to, t);
        return t >= 0 && t <= 1 && fmax(fabs(at.x), fabs(at.z)) <= thing->half.x + slack ? t
                                                                                         : INFINITY;
    }
    if (start < 0 || vec3_length(vec3_cross(from, to)) / vec3_distance(from, to) >
                         2 * vec3_length(thing->half) + near)
        return INFINITY;
    if (start < ray->radius)
        return thing->form == SHEET || distance_to(thing, vec3_lerp(from, to, 1e-8)) < start
                   ? 0
                   : INFINITY;
    for (int i = 0; i < 40; i++) {
        double middle = (low + high) / 2, here = distance_to(thing, vec3_lerp(from, to, middle));
        bool closes = here > near && distance_to(thing, vec3_lerp(from, to, middle + 1e-9)) < here;
        *(closes ? &low : &high) = middle;
    }
    return distance_to(thing, vec3_lerp(from, to, high)) <= near ? high : INFINITY;
}

typedef struct {
    long cases, hits, riders, removed;
} Tally;

static void check_one_ray(Tally *tally)
{
    double now = (double)world_ticks(stage.world),
           tick = random_between(&dice, fmax(now - KEPT_TICKS, 1), now);
    tick = random_below(&dice, 3) ? tick : round(tick);
    Thing aim = thing_at(1 + (Id)random_below(&dice, THINGS), tick);
    Id ignored = 1 + (Id)random_below(&dice, THINGS);
    Ray ray = {.from = vec3_add(stage.origin, scatter(20, 0.5, 14)),
               .faces = FACE_BLOCKS_SIGHT,
               .filter = {(uint16_t)(1 + random_below(&dice, 3)), {&ignored, 1}},
               .radius = random_below(&dice, 2) ? random_between(&dice, 0.01, 0.7) : 0,
               .is_rewound = true,
               .tick = tick};
    Vec3 target = vec3_add(aim.form ? aim.position : stage.origin, scatter(0.6, 0, 1.5));
    ray.to = vec3_lerp(ray.from, target, random_between(&dice, 0.9, 2));
    RayHit hit;
    if (!query_ray(stage.world, &ray, &hit, &(long){QUERY_WORK}, &error))
        cr_assert_fail("%s", error.message);
    /* Nothing that it surely touches comes sooner, and it can have touched what it names. */
    double got = hit.hit ? hit.distance / vec3_distance(ray.from, ray.to) : INFINITY;
    for (Id id = 0; id <= THINGS; id++) {
        Thing thing = thing_at(id, tick);
        bool counts = thing.form && id != ignored && (thing.group & ray.filter.mask);
        double latest = counts ? first_touch(&thing, &ray, -1e-5) : INFINITY;
        bool is_named = hit.hit && hit.id == id;
        if (got > latest + 1e-7 ||
            (is_named && (!counts || got < first_touch(&thing, &ray, 1e-5) - 1e-7)))
            cr_assert_fail("case %ld, radius %g, tick %g: id %d at %g, but id %d at %g",
                           tally->cases, ray.radius, tick, (int)hit.id, got, (int)id, latest);
        tally->riders += is_named && thing.parent;
        tally->removed += is_named && id && !present[id].form;
    }
    tally->cases++;
    tally->hits += hit.id != 0;
}

SCENARIO(rewind, rays_and_spheres_agree_with_brute_force)
{
    house_floor("room=deck", 0, -DECK, DECK, -DECK, DECK);
    const Vec3 rim[] = {{-DECK, 0, -DECK}, {DECK, 0, -DECK}, {DECK, 0, DECK}, {-DECK, 0, DECK}};
    for (int i = 0; i < 4; i++)
        house_edge("open", rim[i], rim[(i + 1) % 4]);
    house_open(false, 0, 200);
    cr_assert(world_keep_history(stage.world, KEPT_TICKS * ROW_MS, &error));
    const char *asked = getenv("REWIND_CASES");
    long cases = asked ? strtol(asked, NULL, 10) : 3000;
    Tally tally = {0};
    while (tally.cases < cases) {
        stir_ship();
        for (Id id = 1; id < THINGS; id++)
            (id <= BODIES ? stir_body : stir_object)(id);
        wait_ms(ROW_MS);
        note_placements();
        for (int i = 0; i < CASES_A_TICK; i++)
            check_one_ray(&tally);
    }
    cr_assert(tally.hits > cases / 4 && tally.riders > cases / 40 && tally.removed > cases / 100,
              "%ld hits, %ld on riders, %ld on what is gone", tally.hits, tally.riders,
              tally.removed);
    if (asked)
        cr_log_warn("%ld cases: %ld hits, %ld on riders, %ld on what is gone", tally.cases,
                    tally.hits, tally.riders, tally.removed);
}

#define TOWER 7
#define RAFT 8
#define SHOTS 60

static const Model *model_named(const char *name)
{
    return level_model(world_level(stage.world), name, strlen(name), &error);
}

/* The tower has an elevator, and a footprint that is cut from the ground. */
static void stir_yard(int tick, Vec3 site)
{
    Quat turn = quat_from_yaw(tick * 7);
    VehicleSpec raft = {model_named("raft"), vec3_add(site, vec3(-11, 1 + tick % 3, 0)), turn, 1,
                        0};
    if (tick % 100 == 5)
        cr_assert(building_place(stage.world, TOWER, model_named("tower"), site, turn, &error),
                  "%s", error.message);
    if (tick % 100 == 95)
        cr_assert(building_remove(stage.world, TOWER, &error));
    for (size_t slot = 0; slot < world_slot_count(stage.world, ENTITY_FRAME); slot++)
        if (elevator_in_slot(stage.world, slot) && tick % 20 == 10)
            cr_assert(elevator_call(stage.world, elevator_in_slot(stage.world, slot)->id,
                                    tick % 40 == 10, &error));
    cr_assert(tick ? vehicle_teleport(stage.world, RAFT, raft.position, turn, &error)
                   : vehicle_add(stage.world, RAFT, &raft, &error));
    wait_ms(4 * ROW_MS);
}

Test(rewind, a_ray_meets_the_buildings_elevators_and_vehicles_that_it_met_then, .fini = stage_end)
{
    static Ray rays[2][SHOTS];
    static RayHit hits[2][SHOTS];
    const Vec3 site = {-20, 0.5, -20};
    stage_begin(vec3(0, 0, 0));
    stage_open_level(level_load("protocol/vectors/yard.json", &(LevelOptions){0}, &error));
    cr_assert(world_keep_history(stage.world, 4 * ROW_MS, &error));
    int on_tower = 0, on_raft = 0, on_car = 0;
    for (int tick = 0; tick < 200; tick++) {
        stir_yard(tick, site);
        for (int i = 0; i < SHOTS; i++) {
            Ray *ray = &rays[tick % 2][i], *old = &rays[!(tick % 2)][i];
            RayHit again, *then = &hits[!(tick % 2)][i];
            *ray = (Ray){.from = vec3_add(site, scatter(i % 2 ? 12 : 4, -1, 6)),
                         .to = vec3_add(site, scatter(i % 2 ? 12 : 4, -1, 6)),
                         .faces = i % 3 ? FACE_BLOCKS_MOVE : FACE_BLOCKS_SIGHT,
                         .filter = FILTER_NONE,
                         .radius = i % 5 ? 0 : 0.2,
                         .tick = (double)world_ticks(stage.world)};
            query_ray(stage.world, ray, &hits[tick % 2][i], &(long){QUERY_WORK}, &error);
            old->is_rewound = true;
            if (tick && !(query_ray(stage.world, old, &again, &(long){QUERY_WORK}, &error) &&
                          again.hit == then->hit && again.id == then->id &&
                          fabs(again.distance - then->distance) < 1e-6))
                cr_assert_fail("tick %d, ray %d: id %lld at %g, not %lld at %g", tick, i,
                               (long long)again.id, again.distance, (long long)then->id,
                               then->distance);
            on_tower += then->id == TOWER;
            on_raft += then->id == RAFT;
            on_car += then->id < 0;
        }
    }
    cr_assert(on_tower > 500 && on_raft > 50 && on_car > 5, "%d, %d, %d", on_tower, on_raft,
              on_car);
}

SCENARIO(rewind, what_is_not_kept_is_an_error_that_says_what_is)
{
    add_ground();
    stage_open();
    cr_assert_not(tick_history_check(stage.world, 0, &error));
    cr_assert(strstr(error.message, "history_ms is 0"));
    cr_assert_not(world_keep_history(stage.world, MAX_HISTORY_MS + 1, &error));
    cr_assert(world_keep_history(stage.world, 120, &error));
    cr_assert_not(tick_history_check(stage.world, 0, &error));
    wait_ms(10 * ROW_MS);
    cr_assert(tick_history_check(stage.world, 7, &error));
    cr_assert(tick_history_check(stage.world, 10, &error));
    cr_assert_not(tick_history_check(stage.world, 10.01, &error));
    cr_assert_not(tick_history_check(stage.world, NAN, &error));
    cr_assert_not(tick_history_check(stage.world, 6.99, &error));
    cr_assert(strstr(error.message, "ticks 7 to 10"), "%s", error.message);
}
