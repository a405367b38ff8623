#include "tests/fuzz/tour.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "space/file/level_file.h"
#include "tests/fuzz/input.h"
#include "tests/support/faces.h"
#include "world/collide/query.h"
#include "world/frame/building.h"
#include "world/frame/vehicle.h"
#include "world/world.h"

#define STOPS_IN_A_SPACE 3
#define ROWS_AT_A_STOP 4
#define MODELS_VISITED 2
#define ROW_MS 200
/* Props and buildings are unlikely to have taken these. */
#define VISITOR 777000777
#define SITE 777000778

static Vec3 scatter(Random *random, double reach)
{
    double x = random_between(random, -reach, reach), z = random_between(random, -reach, reach);
    return vec3(x, 0, z);
}

static void pass_time(World *world)
{
    world_set_clock(world, world_clock(world) + ROW_MS);
    world_tick(world);
}

static void wander(World *world, Random *random)
{
    for (int seq = 1; seq <= ROWS_AT_A_STOP; seq++) {
        BodyView body;
        Error error;
        REQUIRE(body_get(world, VISITOR, &body, &error), "%s", error.message);
        bool walks = seq % 2;
        Vec3 claim = vec3_add(body.parent ? body.local : body.position, scatter(random, 1));
        Row row = {VISITOR,    seq, body.epoch, ROW_MS, walks ? scatter(random, 5) : claim,
                   body.parent};
        RowResult result;
        pass_time(world);
        (walks ? world_walk : world_move)(world, &row, 1, &result);
        REQUIRE(result.verdict < VERDICT_NO_BODY && vec3_within(result.position, ENDLESS * 2),
                "a row got verdict %d at (%g, %g, %g)", result.verdict, result.position.x,
                result.position.y, result.position.z);
    }
}

static void look_around(World *world, Vec3 place, Random *random)
{
    Vec3 eye = vec3_add(place, vec3(0, 1, 0));
    Ray ray = {.from = eye,
               .to = vec3_add(place, scatter(random, 8)),
               .faces = FACE_BLOCKS_SIGHT,
               .filter = FILTER_NONE};
    RayHit hit;
    Error error;
    if (query_ray(world, &ray, &hit, &(long){QUERY_WORK}, &error))
        REQUIRE(isfinite(hit.distance), "a ray hit something at %g m", hit.distance);
    if (query_ground(world, eye, FILTER_NONE, &hit, &error))
        REQUIRE(isfinite(hit.position.y), "the ground is at %g m", hit.position.y);
}

/* `space` lies at `origin`, and is the frame `parent` if that isn't 0. */
static void visit(World *world, const Space *space, Vec3 origin, Id parent, Random *random)
{
    size_t faces = space_face_count(space);
    BodySettings settings = settings_default();
    for (size_t stop = 0; stop < STOPS_IN_A_SPACE && stop < faces; stop++) {
        Triangle face = space_face(space, random_below(random, faces));
        Vec3 local = vec3_scale(vec3_add(face.a, vec3_add(face.b, face.c)), 1.0 / 3);
        Vec3 place = vec3_add(origin, local);
        if (!vec3_within(place, MAX_COORDINATE - 10))
            continue;
        look_around(world, place, random);
        Error error;
        if (!body_spawn(world, VISITOR, parent ? local : place, parent, &settings, &error))
            continue;
        wander(world, random);
        body_remove(world, VISITOR, &error);
    }
}

static void visit_model(World *world, const Model *model, Random *random)
{
    Error error;
    VehicleSpec spec = {model, vec3(0, 5, 0), QUAT_IDENTITY, 1, UINT16_MAX};
    if (vehicle_add(world, SITE, &spec, &error)) {
        visit(world, &model->space, spec.position, SITE, random);
        vehicle_move(world, SITE, vec3(1, 4, 0), QUAT_IDENTITY, &(MotionResult){0}, &error);
        vehicle_remove(world, SITE, &error);
    }
    const Level *level = world_level(world);
    if (level->zones.count == 0)
        return;
    const Vec2 *corners = level->zones.items[0].outline.items;
    Vec2 middle = vec2_scale(vec2_add(corners[0], corners[2]), 0.5);
    Vec3 place = vec3(middle.x, 0, middle.z);
    if (building_place(world, SITE, model, place, QUAT_IDENTITY, &error)) {
        visit(world, &model->space, place, 0, random);
        building_remove(world, SITE, &error);
    }
}

void tour_level(Level *level)
{
    Random random = {1};
    World *world = world_create(level);
    REQUIRE(world, "the level opens, but makes no world");
    pass_time(world);
    visit(world, &level->ground, vec3(0, 0, 0), 0, &random);
    for (size_t i = 0; i < level->buildings.count && i < MODELS_VISITED; i++) {
        const FixedBuilding *building = &level->buildings.items[i];
        visit(world, &level->models.items[building->model].space, building->position, 0, &random);
    }
    for (size_t i = 0; i < level->models.count && i < MODELS_VISITED; i++)
        visit_model(world, &level->models.items[i], &random);
    world_free(world);
}

static void require_storable(const Level *level)
{
    Error error;
    size_t size, size_again;
    void *bytes = level_encode(level, &size, &error);
    REQUIRE(bytes, "%s", error.message);
    Level *opened = level_create();
    REQUIRE(level_decode(bytes, size, opened, &error), "what was baked %s", error.message);
    void *again = level_encode(opened, &size_again, &error);
    REQUIRE(again && size == size_again && memcmp(bytes, again, size) == 0,
            "a baked file changes when it is opened");
    level_release(opened);
    free(again);
    free(bytes);
}

void tour_source(const char *path)
{
    Error error = {0};
    Level *level = level_load(path, &(LevelOptions){.with_interior = true}, &error);
    if (!require_explained(level != NULL, &error))
        return;
    require_storable(level);
    tour_level(level);
    level_release(level);
}
