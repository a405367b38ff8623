#include "tests/support/sketch.h"

#include <criterion/criterion.h>
#include <stdio.h>

#define DOME_STEP 15

static FILE *sketch;
static char *text;
static size_t size;

static void add_face(const Vec3 corners[4], bool is_reversed)
{
    sketch = sketch ? sketch : open_memstream(&text, &size);
    cr_assert(sketch);
    for (int i = 0; i < 4; i++)
        fprintf(sketch, "v %.6f %.6f %.6f\n", corners[i].x, corners[i].y, corners[i].z);
    fputs(is_reversed ? "f -1 -2 -3 -4\n" : "f -4 -3 -2 -1\n", sketch);
}

void sketch_box(Box box, bool is_inward)
{
    static const char sides[][5] = {"2673", "0154", "0231", "4576", "0462", "1375"};
    for (size_t side = 0; side < (box.max.y > box.min.y ? COUNT_OF(sides) : 1); side++) {
        Vec3 corners[4];
        for (int i = 0; i < 4; i++) {
            char c = sides[side][i];
            corners[i] = vec3(c & 1 ? box.max.x : box.min.x, c & 2 ? box.max.y : box.min.y,
                              c & 4 ? box.max.z : box.min.z);
        }
        add_face(corners, is_inward);
    }
}

void sketch_ramp(Box box)
{
    add_face(
        (Vec3[]){
            box.min, {box.min.x, box.min.y, box.max.z}, box.max, {box.max.x, box.max.y, box.min.z}},
        false);
}

static Vec3 on_dome(double radius, int down, int round)
{
    double across = radius * sin_degrees(down);
    return vec3(across * cos_degrees(round), radius * cos_degrees(down),
                across * sin_degrees(round));
}

void sketch_dome(double radius, int degrees, bool is_inward)
{
    for (int down = 0; down < degrees; down += DOME_STEP)
        for (int round = 0; round < 360; round += DOME_STEP)
            add_face((Vec3[]){on_dome(radius, down, round),
                              on_dome(radius, down, round + DOME_STEP),
                              on_dome(radius, down + DOME_STEP, round + DOME_STEP),
                              on_dome(radius, down + DOME_STEP, round)},
                     is_inward);
}

void sketch_yard(void)
{
    sketch_box((Box){{-10, -2.5, -10}, {10, 0, 10}}, false);
    for (int side = -1; side <= 1; side += 2) {
        sketch_box(box_between(vec3(10 * side, 0, -10), vec3(9.7 * side, 3, 10)), false);
        sketch_box(box_between(vec3(-10, 0, 10 * side), vec3(10, 3, 9.7 * side)), false);
        sketch_box(box_between(vec3(3 * side, 0, 2), vec3(4 * side, 1, 3)), false);
    }
}

const char *sketch_save(const char *name)
{
    cr_assert(sketch && fclose(sketch) == 0);
    sketch = NULL;
    const char *path = level_text(name, text);
    free(text);
    return path;
}
