#include "tests/support/house.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bake/bake.h"

static char drawing[1 << 16];
static size_t drawn;

#define DRAW(...) (drawn += (size_t)snprintf(drawing + drawn, sizeof drawing - drawn, __VA_ARGS__))

static void draw_vertex(Vec3 at)
{
    DRAW("v %.9g %.9g %.9g\n", at.x, at.y, at.z);
    cr_assert_lt(drawn, sizeof drawing - 1000);
}

void house_quad(const char *tags, Vec3 a, Vec3 b, Vec3 c, Vec3 d)
{
    DRAW("o Part%zu[part=interior,%s]\n", drawn, tags);
    draw_vertex(a);
    draw_vertex(b);
    draw_vertex(c);
    draw_vertex(d);
    DRAW("f -4 -3 -2 -1\n");
}

void house_floor(const char *tags, double y, double min_x, double max_x, double min_z, double max_z)
{
    house_quad(tags, vec3(min_x, y, min_z), vec3(min_x, y, max_z), vec3(max_x, y, max_z),
               vec3(max_x, y, min_z));
}

void house_edge(const char *kind, Vec3 from, Vec3 to)
{
    DRAW("o Edge%zu[part=interior,edge=%s]\n", drawn, kind);
    draw_vertex(from);
    draw_vertex(to);
    DRAW("l -2 -1\n");
}

static void write_drawing(const char *folder, const char *name, char path[128])
{
    snprintf(path, 128, "%s/%s", folder, name);
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(drawing, file) >= 0 && fclose(file) == 0);
    drawn = 0;
}

void house_open(bool fixed, double ground_y, double ground_to)
{
    char folder[] = "/tmp/footing-house-XXXXXX", paths[3][128];
    cr_assert(mkdtemp(folder));
    write_drawing(folder, "house.obj", paths[0]);
    for (int i = 0; i < 4; i++)
        draw_vertex(on_stage(i < 2 ? -200 : ground_to, ground_y, i % 3 ? 200 : -200));
    DRAW("f 1 2 3 4\n");
    write_drawing(folder, "plain.obj", paths[1]);
    DRAW("{\"gravity\": %g, \"landscape\": [{\"file\": \"plain.obj\"}], \"models\": {\"house\": "
         "{\"file\": \"house.obj\"}}",
         stage.gravity);
    if (fixed)
        DRAW(", \"buildings\": [{\"id\": %d, \"model\": \"house\", \"position\": [%g, %g, %g]}]",
             HOUSE, stage.origin.x, stage.origin.y, stage.origin.z);
    DRAW("}");
    write_drawing(folder, "world.json", paths[2]);
    Error error;
    Level *level = level_load(paths[2], &(LevelOptions){0}, &error);
    for (int i = 0; i < 3; i++)
        unlink(paths[i]);
    rmdir(folder);
    cr_assert(level, "%s", error.message);
    stage_open_level(level);
}
