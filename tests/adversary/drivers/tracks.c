#include "tests/adversary/drivers/tracks.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bake/bake.h"
#include "world/frame/vehicle.h"
#include "world/object/object.h"

#define FAR 3000
#define GROUND(y)                                                                                  \
    {                                                                                              \
        {{-FAR, (y)-1, -FAR}, {FAR, y, FAR}}, 0                                                    \
    }
#define ACROSS(from, to, low, high, rise)                                                          \
    {                                                                                              \
        {{from, low, -FAR}, {to, high, FAR}}, rise                                                 \
    }
#define SETTINGS(medium, speed)                                                                    \
    {                                                                                              \
        medium, false, speed, 8, 90, 1500, 250                                                     \
    }
#define CAR(speed) .settings = SETTINGS(DRIVE_GROUND, speed)
#define TERRACE(n) ACROSS(12 + 0.35 * (n), 40, 0.9 * (n), 0.9 * (n) + 0.9, 0)

/* In metres, as docs/driving.md gives them: a hop, and what a crash adds. */
#define HOP 0.75
#define CRASH 1.8

const Track TRACKS[] = {
    {"plain", CAR(20), .slabs = {GROUND(0)}, .is_open = true, .ceiling = HOP},
    {"sky", SETTINGS(DRIVE_AIR, 30), {0, 500, 0}, {GROUND(-100000)}, .is_open = true},
    {"fence", CAR(25), .slabs = {GROUND(0), ACROSS(20, 20.002, 0, 6, 0)}, .barrier = 20,
     .ceiling = HOP + CRASH},
    {"built-fence", CAR(25), .slabs = {GROUND(0), ACROSS(20, 20.01, -1, 6, 0)}, .has_objects = true,
     .barrier = 20, .ceiling = HOP + CRASH},
    {"bars", CAR(25),
     .slabs = {GROUND(0),
               {{{20, 0, -FAR}, {20.1, 6, -0.3}}, 0},
               {{{20, 0, 0.3}, {20.1, 6, FAR}}, 0}},
     .barrier = 21.1, .ceiling = HOP + CRASH},
    {"alley", CAR(20), .slabs = {GROUND(0), ACROSS(3, 4, 0, 20, 0), ACROSS(-4, -3, 0, 20, 0)},
     .barrier = 3, .ceiling = HOP + CRASH},
    {"hangar", SETTINGS(DRIVE_AIR, 40),
     .slabs = {GROUND(0), ACROSS(20, 20.002, 0, 9, 0), ACROSS(-FAR, 21, 9, 9.002, 0)},
     .barrier = 20, .ceiling = 9},
    {"cliff", CAR(10), .slabs = {GROUND(0), ACROSS(12, 20, 0, 24, 24)}, .ceiling = HOP + CRASH,
     .slope = 0.42},
    {"bank", CAR(6), .slabs = {GROUND(0), ACROSS(12, 32, 0, 28, 28)}, .ceiling = HOP + CRASH,
     .slope = 0.76},
    {"terraces", CAR(6),
     .slabs = {GROUND(0), TERRACE(0), TERRACE(1), TERRACE(2), TERRACE(3), TERRACE(4), TERRACE(5),
               TERRACE(6), TERRACE(7), TERRACE(8), TERRACE(9), TERRACE(10), TERRACE(11)},
     .ceiling = 1.8 + HOP + CRASH},
    {"kerb", CAR(25), .slabs = {GROUND(0), ACROSS(20, 23, 0, 0.3, 0)}, .ceiling = 0.3 + HOP + CRASH,
     .slope = 0.1},
    {"ramp", CAR(15), .slabs = {GROUND(0), {{{20, 0, -3}, {26, 2, 3}}, 2}},
     .ceiling = 2 + HOP + CRASH, .slope = 0.6, .aloft = 5},
    {"ledge",
     CAR(10),
     {0, 20, 0},
     {GROUND(0), ACROSS(-FAR, 6, 0, 20, 0)},
     .ceiling = 20 + HOP + CRASH,
     .aloft = 4.5},
    {"pair", CAR(10), .slabs = {GROUND(0)}, .has_partner = true, .ceiling = 4.7 + HOP + CRASH},
    {"beach",
     SETTINGS(DRIVE_WATER, 10),
     {0, -0.3, 0},
     {GROUND(-4), ACROSS(0, 44, -4, 0.4, 4.4), ACROSS(44, FAR, -4, 0.4, 0)},
     .water = {{-FAR, -9, -FAR}, {FAR, 0, FAR}},
     .shore = 40,
     .ceiling = 0.4 + 0.5 + HOP + CRASH,
     .slope = 0.25},
    {0},
};

const Track *track_named(const char *name)
{
    const Track *track = TRACKS;
    while (track->name && strcmp(track->name, name) != 0)
        track++;
    return track->name ? track : NULL;
}

static void draw_slab(FILE *file, const Slab *slab)
{
    const Box *box = &slab->box;
    for (int corner = 0; corner < 8; corner++) {
        double x = corner & 1 ? box->max.x : box->min.x;
        fprintf(file, "v %.9g %.9g %.9g\n", x, corner & 2 ? slab_top(slab, x) : box->min.y,
                corner & 4 ? box->max.z : box->min.z);
    }
    fputs("f -6 -2 -1 -5\nf -8 -7 -3 -4\nf -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -4 -2 -6\nf -7 -5 -1 "
          "-3\n",
          file);
}

static FILE *create(const char *folder, const char *name, char path[64])
{
    snprintf(path, 64, "%s/%s", folder, name);
    FILE *file = fopen(path, "w");
    if (!file)
        err(2, "%s", path);
    return file;
}

Level *track_bake(const Track *track)
{
    char folder[] = "/tmp/footing-track-XXXXXX", paths[3][64];
    if (!mkdtemp(folder))
        err(2, "%s", folder);
    FILE *land = create(folder, "land.obj", paths[0]), *car = create(folder, "car.obj", paths[1]),
         *manifest = create(folder, "track.json", paths[2]);
    for (const Slab *slab = track->slabs; is_slab(slab); slab++)
        if (slab == track->slabs || !track->has_objects)
            draw_slab(land, slab);
    fputs("o Car[part=envelope,shape=box]\n", car);
    draw_slab(
        car, &(Slab){{{-CAR_HALF.x, 0, -CAR_HALF.z}, {CAR_HALF.x, 2 * CAR_HALF.y, CAR_HALF.z}}, 0});
    fputs("{\"level\": [{\"file\": \"land.obj\"}], \"models\": {\"car\": {\"file\": \"car.obj\"}}}",
          manifest);
    fclose(land);
    fclose(car);
    fclose(manifest);
    fflush(NULL);
    Error error;
    Level *level = level_load(paths[2], &(LevelOptions){0}, &error);
    for (int i = 0; i < 3; i++)
        unlink(paths[i]);
    rmdir(folder);
    if (!level)
        errx(2, "%s: %s", track->name, error.message);
    return level;
}

static bool add_box(World *world, Id id, Box box, Medium medium, Error *error)
{
    Shape shape = {SHAPE_BOX, vec3_scale(vec3_sub(box.max, box.min), 0.5),
                   .rotation = QUAT_IDENTITY};
    ObjectSpec spec = object_defaults();
    spec.position = vec3_lerp(box.min, box.max, 0.5);
    spec.envelope = (Envelope){&shape, 1, 1};
    spec.medium = medium;
    return object_add(world, id, &spec, error);
}

void track_populate(const Track *track, World *world)
{
    Error error;
    bool ok = !track->shore || add_box(world, 100, track->water, MEDIUM_WATER, &error);
    for (int i = 1; ok && track->has_objects && is_slab(&track->slabs[i]); i++)
        ok = add_box(world, 100 + i, track->slabs[i].box, MEDIUM_NONE, &error);
    for (int i = 0; ok && i < track_drivers(track); i++) {
        VehicleSpec spec = {world->level->models.items, vec3_add(track->start, vec3(0, 0, 3 * i)),
                            QUAT_IDENTITY, 1, UINT16_MAX};
        ok = vehicle_add(world, i + 1, &spec, &error) &&
             vehicle_set(world, i + 1, &track->settings, NULL, &error);
    }
    if (!ok)
        errx(2, "%s: %s", track->name, error.message);
}
