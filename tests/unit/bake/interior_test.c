#include <criterion/criterion.h>

#include "space/file/level_file.h"
#include "tests/support/level_files.h"

#define AS_MODEL ((LevelOptions){.with_interior = true})
#define QUAD "f -4 -3 -2 -1\n"
#define FLOOR(name, x0, x1, z0, z1, y)                                                             \
    "o " name "\nv " #x0 " " #y " " #z0 "\nv " #x0 " " #y " " #z1 "\nv " #x1 " " #y " " #z1        \
    "\nv " #x1 " " #y " " #z0 "\n" QUAD
#define LINE(kind, from, to) "o line[edge=" kind "]\nv " from "\nv " to "\nl -2 -1\n"
#define HALL FLOOR("a[room=hall]", 0, 4, 0, 4, 0)
#define INSIDE 0
#define MOVE FACE_BLOCKS_MOVE

static Level *level;
static const Model *model;

static void clean_up(void)
{
    level_release(level);
    level_files_remove();
}

TestSuite(interior, .fini = clean_up);

static void load(const char *path)
{
    level_release(level);
    level = level_expect(path, AS_MODEL);
    cr_assert_eq(level->models.count, 1);
    model = level->models.items;
}

/* Whether a line meets a face that has the flag, among the outer walls or among the rest. */
static bool meets(Vec3 from, Vec3 to, uint32_t flag, uint32_t side)
{
    for (size_t i = 0; i < model->space.triangles.count; i++) {
        const Triangle *t = &model->space.triangles.items[i];
        if ((t->flags & flag) && (t->flags & FACE_OUTER) == side &&
            triangle_ray(t, from, vec3_sub(to, from), &(double){0}))
            return true;
    }
    return false;
}

static bool has_defect(DefectKind kind, Vec3 place, double within)
{
    for (size_t i = 0; i < model->defects.count; i++)
        if (model->defects.items[i].kind == kind &&
            vec3_distance(model->defects.items[i].place, place) <= within)
            return true;
    return false;
}

static void expect_house(void)
{
    cr_assert_eq(model->space.plan.surfaces.count, 6);
    cr_expect_str_eq(model->space.plan.surfaces.items[0].user, "warm");
    cr_expect_eq(model->defects.count, 0);
    cr_expect_eq(model->outline.count, 4);
    cr_assert_eq(model->ladders.count, 1);
    cr_expect(vec2_equal(model->ladders.items[0].out, vec2(0, 1)));
    const struct {
        const char *what;
        Vec3 from, to;
        uint32_t flag, side;
        bool stops;
    } lines[] = {
        {"partition", {3, 1, 1}, {5, 1, 1}, MOVE, INSIDE, true},
        {"beside the partition", {3, 1, 5}, {5, 1, 5}, MOVE, INSIDE, false},
        {"lintel", {3, 2.2, 5}, {5, 2.2, 5}, MOVE, INSIDE, true},
        {"loft over the partition", {3, 3.1, 1}, {5, 3.1, 1}, MOVE, INSIDE, false},
        {"endless wall", {3, 9e5, 5}, {3, 9e5, 7}, MOVE, INSIDE, true},
        {"sight under the ceiling", {3, 2, 5}, {3, 2, 7}, FACE_BLOCKS_SIGHT, INSIDE, true},
        {"sight over it", {3, 2.7, 5}, {3, 2.7, 7}, FACE_BLOCKS_SIGHT, INSIDE, false},
        {"ceiling", {6, 1, 5}, {6, 2.1, 5}, MOVE, INSIDE, true},
        {"way up the ladder", {1.5, 1, 3.4}, {1.5, 5, 3.4}, MOVE, INSIDE, false},
        {"top of the ladder", {1.5, 3.5, 4}, {1.5, 3.5, 2}, MOVE, INSIDE, false},
        {"beside the ladder's top", {3, 3.5, 4}, {3, 3.5, 2}, MOVE, INSIDE, true},
        {"door", {2, 1, -2}, {2, 1, 1}, MOVE, INSIDE, false},
        {"threshold", {2, 1, -0.3}, {2, -1, -0.3}, FACE_FLOOR, INSIDE, true},
        {"jamb", {2, 1, -0.3}, {3.5, 1, -0.3}, MOVE, INSIDE, true},
        {"door from outside", {2, 1, -2}, {2, 1, 1}, MOVE, FACE_OUTER, false},
        {"over the door", {2, 2.6, -2}, {2, 2.6, 1}, MOVE, FACE_OUTER, true},
        {"beside the door", {3.5, 1, -2}, {3.5, 1, 1}, MOVE, FACE_OUTER, true},
        {"cellar wall", {12, -2, 5}, {12, -2, 7}, MOVE, INSIDE, true},
        {"landscape over the cellar", {12, 0, 5}, {12, 0, 7}, MOVE, INSIDE, false},
        {"way into the cellar", {9.9, -2, 3}, {11, -2, 3}, MOVE, FACE_OUTER, false},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        cr_expect_eq(meets(lines[i].from, lines[i].to, lines[i].flag, lines[i].side),
                     lines[i].stops, "%s", lines[i].what);
}

Test(interior, a_house_is_the_same_from_every_format_and_from_a_baked_file)
{
    const char *paths[] = {"tests/fixtures/house.obj", "tests/fixtures/house.gltf",
                           "tests/fixtures/house.ogex", "tests/fixtures/house.v1.footing"};
    Level *first = level_expect(paths[0], AS_MODEL);
    const Space *space = &first->models.items[0].space;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        load(paths[i]);
        expect_house();
        if (i == 3)
            continue;
        cr_assert_eq(model->space.triangles.count, space->triangles.count, "%s", paths[i]);
        for (size_t k = 0; k < space->triangles.count; k++) {
            const Triangle *a = &space->triangles.items[k], *b = &model->space.triangles.items[k];
            cr_expect(vec3_equal(a->a, b->a) && vec3_equal(a->b, b->b) && vec3_equal(a->c, b->c) &&
                      a->flags == b->flags && a->surface == b->surface);
        }
    }
    level_release(first);
}

Test(interior, a_house_is_stored_whole)
{
    load("tests/fixtures/house.obj");
    size_t size;
    void *bytes = level_encode(level, &size, &(Error){0});
    load(level_bytes("house.footing", bytes, size));
    free(bytes);
    expect_house();
}

Test(interior, steps_join_floors_but_furniture_opens_no_outer_wall)
{
    load(level_text("steps.obj",
                    HALL FLOOR("b[room=hall]", 4, 8, 0, 4,
                               0.2) "o riser\nv 4 0 0\nv 4 0 4\nv 4 0.2 4\nv 4 0.2 0\n" QUAD
                                    "o panel\nv 0 0 0\nv 0 0 4\nv 0 1 4\nv 0 1 0\n" QUAD));
    cr_expect_eq(model->space.plan.surfaces.count, 1);
    cr_expect_eq(model->space.plan.chains.count, 1);
    cr_expect_not(meets(vec3(1, 0.5, 2), vec3(7, 0.5, 2), MOVE, INSIDE));
    cr_expect(meets(vec3(1, 5, 2), vec3(-1, 5, 2), MOVE, INSIDE));
}

Test(interior, a_ceiling_never_pokes_through_the_floor_above)
{
    load(level_text("tall.obj",
                    FLOOR("a[ceiling=4]", 0, 8, 0, 4, 0) FLOOR("b[room=loft]", 0, 4, 0, 4, 3)));
    cr_expect_not(meets(vec3(2, 3.1, 1), vec3(2, 9, 1), MOVE, INSIDE));
    cr_expect(meets(vec3(6, 3.1, 1), vec3(6, 9, 1), MOVE, INSIDE));
}

Test(interior, a_footprint_covers_holes_and_a_door_into_one_is_shut)
{
    load(level_text("ring.obj", HALL FLOOR("b", 6, 10, 0, 4, 0) FLOOR("c", 0, 10, 4, 6, 0)
                                    FLOOR("d", 0, 10, -2, 0, 0) LINE("door", "4 0 1", "4 0 3")));
    cr_expect_eq(model->outline.count, 4);
    cr_expect(has_defect(DEFECT_DEAD_DOOR, vec3(4, 0, 2), 0.01));
    cr_expect(meets(vec3(3, 1, 2), vec3(5, 1, 2), MOVE, INSIDE));
}

Test(interior, defects_are_reported_where_they_are)
{
    load(level_text("bad.obj", HALL FLOOR("b[room=nook]", 4, 6, 0, 2, 0) FLOOR(
                                   "c[room=shed]", 0, 4, 4.02, 8, 0) LINE("door", "1 0 0", "3 0 0")
                                   LINE("door", "4 0 0", "4 0 2") LINE("wall", "1 0 2", "1 0 3")));
    cr_expect(has_defect(DEFECT_T_JUNCTION, vec3(4, 0, 2), 0.01));
    cr_expect_not(meets(vec3(3, 1, 1), vec3(5, 1, 1), MOVE, INSIDE));
    cr_expect(has_defect(DEFECT_CRACK, vec3(2, 0, 4), 0.05));
    cr_expect(has_defect(DEFECT_UNREACHABLE, vec3(2, 0, 6), 2));
    cr_expect(has_defect(DEFECT_DEAD_DOOR, vec3(4, 0, 1), 0.01));
    cr_expect(has_defect(DEFECT_STRAY_LINE, vec3(1, 0, 2.5), 0.01));
    cr_expect_eq(model->defects.count, 5);
}
