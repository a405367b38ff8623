/* Rays between players' eyes: our whole query beside Embree's search for the nearest hit. */
#include <embree3/rtcore.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/bench.h"
#include "tests/bench/race.h"
#include "tests/support/places.h"
#include "world/collide/query.h"

#define EYES 1000
#define EYE_HEIGHT 1.6
#define RAYS 20000
/* Embree works in floats, and lets a few rays through seams. */
#define LEAST_AGREEING 0.99

typedef struct {
    World *world;
    RTCScene scene;
    Vec3 origin; /* of Embree's coordinates */
    Vec3 ends[RAYS][2];
    double distances[2][RAYS]; /* ours and Embree's, or -1 for a miss */
} Range;

static bool pick_ends(Range *range, Level *level)
{
    Places places;
    if (!places_open(&places, level))
        return false;
    Random random = {24};
    BodySettings settings = settings_default();
    Vec3 eyes[EYES];
    size_t count = 0;
    for (BodyView body;
         count < EYES && places_spawn(&places, &random, range->world, 1, &settings, &body);) {
        eyes[count++] = vec3_raised(body.position, EYE_HEIGHT);
        body_remove(range->world, 1, &(Error){0});
    }
    places_free(&places);
    for (size_t i = 0; count == EYES && i < RAYS; i++) {
        size_t first = random_below(&random, EYES);
        range->ends[i][0] = eyes[first];
        range->ends[i][1] = eyes[(first + 1 + random_below(&random, EYES - 1)) % EYES];
    }
    return count == EYES;
}

static RTCScene scene_of(RTCDevice device, const Space *space, Vec3 origin)
{
    size_t count = space->triangles.count;
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    float *points = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                            3 * sizeof(float), 3 * count);
    unsigned *corners = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                3 * sizeof(unsigned), count);
    for (size_t i = 0; points && corners && i < 3 * count; i++) {
        const Triangle *face = &space->triangles.items[i / 3];
        Vec3 point = vec3_sub(i % 3 == 0 ? face->a : i % 3 == 1 ? face->b : face->c, origin);
        points[3 * i] = (float)point.x;
        points[3 * i + 1] = (float)point.y;
        points[3 * i + 2] = (float)point.z;
        corners[i] = face->flags & FACE_BLOCKS_SIGHT ? (unsigned)i : 0;
    }
    rtcCommitGeometry(mesh);
    RTCScene scene = rtcNewScene(device);
    rtcAttachGeometry(scene, mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(scene);
    return scene;
}

static void cast_ours(Range *range)
{
    for (size_t i = 0; i < RAYS; i++) {
        Ray ray = {.from = range->ends[i][0],
                   .to = range->ends[i][1],
                   .faces = FACE_BLOCKS_SIGHT,
                   .filter = FILTER_NONE};
        RayHit hit;
        Error error;
        bool ok = query_ray(range->world, &ray, &hit, &(long){QUERY_WORK}, &error);
        range->distances[0][i] = ok && hit.hit ? hit.distance : -1;
    }
}

static void cast_embrees(Range *range)
{
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    for (size_t i = 0; i < RAYS; i++) {
        Vec3 from = vec3_sub(range->ends[i][0], range->origin),
             delta = vec3_sub(range->ends[i][1], range->ends[i][0]);
        struct RTCRayHit cast = {.ray = {(float)from.x, (float)from.y, (float)from.z, 0,
                                         (float)delta.x, (float)delta.y, (float)delta.z, .tfar = 1,
                                         .mask = UINT32_MAX},
                                 .hit.geomID = RTC_INVALID_GEOMETRY_ID};
        rtcIntersect1(range->scene, &context, &cast);
        range->distances[1][i] =
            cast.hit.geomID == RTC_INVALID_GEOMETRY_ID ? -1 : cast.ray.tfar * vec3_length(delta);
    }
}

static bool race(Bench *bench, Range *range, Error *error)
{
    Timing timings[2];
    for (size_t round = 0; round < RACE_ROUNDS; round++)
        for (size_t turn = round; turn < round + 2; turn++) {
            double began = thread_ns();
            (turn % 2 ? cast_embrees : cast_ours)(range);
            timings[turn % 2].ns[round] = (thread_ns() - began) / RAYS;
        }
    double hits = 0, agreeing = 0;
    for (size_t i = 0; i < RAYS; i++) {
        hits += range->distances[0][i] >= 0;
        agreeing += fabs(range->distances[0][i] - range->distances[1][i]) < 0.01;
    }
    printf("\nRays between eyes\n");
    cJSON *json = cJSON_AddObjectToObject(bench->report, "rays");
    bench_figure(json, "ns_per_ray", race_median(timings[0].ns));
    bench_figure(json, "embree_ns_per_ray", race_median(timings[1].ns));
    bench_figure(json, "hitting", hits / RAYS);
    bench_figure(json, "agreeing", agreeing / RAYS);
    bench_figure(bench->ratios, "embree", race_ratio(&timings[0], &timings[1]));
    /* Embree is given only the level's own triangles. */
    bool has_more = bench->level->ground.fields.count || world_count(range->world, ENTITY_OBJECT) ||
                    world_count(range->world, ENTITY_FRAME);
    return has_more || agreeing >= LEAST_AGREEING * RAYS ||
           FAIL(error, ERROR_INVALID, "only %.0f of %d rays agree with Embree's", agreeing, RAYS);
}

bool bench_rays(Bench *bench, Error *error)
{
    const Space *ground = &bench->level->ground;
    Range *range = calloc(1, sizeof *range);
    World *world = world_create(bench->level);
    RTCDevice device = rtcNewDevice("threads=1");
    bool ok = (range && world && device) || FAIL_MEMORY(error);
    if (ok) {
        range->world = world;
        range->origin = vec3_lerp(ground->bounds.min, ground->bounds.max, 0.5);
        range->scene = scene_of(device, ground, range->origin);
        ok = (pick_ends(range, bench->level) ||
              FAIL(error, ERROR_INVALID, "the level has too little floor for players")) &&
             race(bench, range, error);
        rtcReleaseScene(range->scene);
    }
    if (device)
        rtcReleaseDevice(device);
    world_free(world);
    free(range);
    return ok;
}
