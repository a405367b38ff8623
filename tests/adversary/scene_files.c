#include "tests/adversary/scene_files.h"

#include <err.h>
#include <limits.h>
#include <stdio.h>

#define CRATE_KG 40

static const Station AT_ORIGIN = {.cos = 1};

static FILE *create(const char *folder, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "w");
    if (!file)
        err(2, "%s", path);
    return file;
}

static FILE *create_mesh(const char *folder, size_t part)
{
    char name[32];
    snprintf(name, sizeof name, "%zu.obj", part);
    return create(folder, name);
}

static void write_corner(FILE *file, const Station *station, Vec3 local)
{
    Vec3 corner = station_to_world(station, local);
    fprintf(file, "v %.9f %.9f %.9f\n", corner.x, corner.y, corner.z);
}

static void write_quad(FILE *file, const Station *station, Box box)
{
    bool faces_z = box.min.z == box.max.z;
    write_corner(file, station, box.min);
    write_corner(file, station, vec3(box.min.x, faces_z ? box.max.y : box.min.y, box.max.z));
    write_corner(file, station, box.max);
    write_corner(file, station, vec3(box.max.x, faces_z ? box.min.y : box.max.y, box.min.z));
    fputs("f -4 -3 -2 -1\n", file);
}

static void write_edge(FILE *file, const char *tag, Box box)
{
    fprintf(file, "o %s[edge=%s]\nusemtl plain\n", tag, tag);
    write_corner(file, &AT_ORIGIN, box.min);
    write_corner(file, &AT_ORIGIN, vec3(box.max.x, box.min.y, box.max.z));
    fputs("l -2 -1\n", file);
}

static void write_interior_side(FILE *file, const Side *side, size_t number)
{
    static const char *const edges[SIDE_ROOF + 1] = {
        [SIDE_WALL] = "wall", [SIDE_DOORWAY] = "door", [SIDE_OPENING] = "open"};
    if (edges[side->kind])
        write_edge(file, edges[side->kind], side->box);
    if (side->kind != SIDE_FLOOR && side->kind != SIDE_LADDER)
        return;
    fprintf(file, "o inside[part=interior]\nusemtl m[room=%zu", number);
    if (side->ceiling > 0)
        fprintf(file, ",ceiling=%g", side->ceiling);
    fputs(side->kind == SIDE_LADDER ? ",walkway=ladder]\n" : "]\n", file);
    write_quad(file, &AT_ORIGIN, side->box);
}

static void write_model(const Scene *scene, size_t number, const char *folder)
{
    const Part *part = &scene->parts[number], *car = part + 1;
    FILE *file = create_mesh(folder, number);
    for (size_t i = 0; i < part->side_count; i++)
        write_interior_side(file, &part->sides[i], i);
    if (number + 1 < scene->part_count && car->kind == PART_ELEVATOR) {
        fprintf(file, "o car[part=interior,walkway=elevator,speed=%g,wait=1,ceiling=%g]\n",
                car->speed, car->sides[0].ceiling);
        fputs("usemtl plain\n", file);
        write_quad(file, &(Station){.position = car->position, .cos = 1}, car->sides[0].box);
    }
    if (part->kind == PART_BUILDING) {
        Box plan = part->bounds;
        plan.min.y = plan.max.y = 0;
        fputs("o outside[part=exterior]\nusemtl plain\n", file);
        write_quad(file, &AT_ORIGIN, plan);
    }
    fclose(file);
}

/* The level's first side is the landscape, which buildings are cut from. */
static void write_level(const Part *level, const char *folder)
{
    Station station = part_station(level, 0);
    FILE *file = create(folder, "land.obj");
    write_quad(file, &station, level->sides[0].box);
    fclose(file);
    file = create(folder, "level.obj");
    for (size_t i = 1; i < level->side_count; i++)
        write_quad(file, &station, level->sides[i].box);
    fclose(file);
}

static void write_crate(const Part *crate, size_t number, const char *folder)
{
    char name[32];
    snprintf(name, sizeof name, "%zu.gltf", number);
    FILE *file = create(folder, name);
    Vec3 size = vec3_sub(crate->bounds.max, crate->bounds.min), at = crate->position;
    fprintf(file,
            "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0]}],\n"
            "\"extensions\": {\"OMI_physics_shape\": {\"shapes\": [{\"type\": \"box\",\n"
            "\"box\": {\"size\": [%g, %g, %g]}}]}},\n"
            "\"nodes\": [{\"name\": \"crate%zu\", \"translation\": [%g, %g, %g],\n"
            "\"extensions\": {\"OMI_physics_body\": {\"collider\": {\"shape\": 0},\n"
            "\"motion\": {\"type\": \"dynamic\", \"mass\": %d}}}}]}\n",
            size.x, size.y, size.z, number, at.x, at.y, at.z, CRATE_KG);
    fclose(file);
}

/* Gives the separator for the next item of a list. */
static const char *comma(int *items)
{
    return (*items)++ ? ", " : "";
}

void scene_write(const Scene *scene, const char *folder)
{
    write_level(&scene->parts[0], folder);
    FILE *file = create(folder, SCENE_MANIFEST);
    int levels = 0, models = 0, buildings = 0;
    fputs("{\"version\": 1, \"landscape\": [{\"file\": \"land.obj\"}],\n\"level\": [", file);
    if (scene->parts[0].side_count > 1)
        fprintf(file, "%s{\"file\": \"level.obj\"}", comma(&levels));
    for (size_t i = 0; i < scene->part_count; i++)
        if (scene->parts[i].kind == PART_CRATE) {
            write_crate(&scene->parts[i], i, folder);
            fprintf(file, "%s{\"file\": \"%zu.gltf\"}", comma(&levels), i);
        }
    fputs("],\n\"models\": {", file);
    for (size_t i = 0; i < scene->part_count; i++)
        if (scene->parts[i].kind == PART_BUILDING || scene->parts[i].kind == PART_VEHICLE) {
            write_model(scene, i, folder);
            fprintf(file, "%s\"%zu\": {\"file\": \"%zu.obj\"}", comma(&models), i, i);
        }
    fputs("},\n\"buildings\": [", file);
    for (size_t i = 0; i < scene->part_count; i++) {
        const Part *part = &scene->parts[i];
        if (part->kind == PART_BUILDING)
            fprintf(file,
                    "%s{\"id\": %zu, \"model\": \"%zu\", \"position\": [%g, %g, %g], \"yaw\": %g}",
                    comma(&buildings), i, i, part->position.x, part->position.y, part->position.z,
                    part->yaw);
    }
    fputs("]}\n", file);
    fclose(file);
}
