#include <criterion/criterion.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "space/space.h"

#define TRIANGLES 3000

static Vec3 near(Random *random, Vec3 centre, double spread)
{
    return vec3_add(centre, vec3(random_between(random, -spread, spread),
                                 random_between(random, -spread, spread),
                                 random_between(random, -spread, spread)));
}

/* Mostly a dense clump, within a few huge triangles, so that cells are cut again. */
static Space scattered(Random *random, double extent)
{
    Space space = {0};
    for (int i = 0; i < TRIANGLES; i++) {
        bool huge = i % 100 == 0;
        Vec3 centre = near(random, vec3(10000, 0, -500), huge ? extent : 8);
        double size = huge ? extent : 0.6;
        Triangle triangle;
        cr_assert(triangle_make(&triangle, near(random, centre, size), near(random, centre, size),
                                near(random, centre, size)));
        cr_assert(ARRAY_PUSH(&space.triangles, triangle));
    }
    Error error;
    cr_assert(space_index(&space, &error));
    return space;
}

typedef struct {
    const Triangle *first, *wanted;
    bool found;
    uint64_t order;
} Sighting;

static bool note(void *context, const Triangle *triangle)
{
    Sighting *sighting = context;
    sighting->found |= triangle == sighting->wanted;
    sighting->order = sighting->order * 1000003 + (uint64_t)(triangle - sighting->first) + 1;
    return true;
}

static Sighting scan(Space *space, const Box *box, const Triangle *wanted, bool vectors)
{
    Sighting sighting = {space->triangles.items, wanted, false, 0};
    long work = LONG_MAX;
    grid_use_vectors(space->grid, vectors);
    cr_assert(space_scan(space, box, note, &sighting, &work));
    sighting.order ^= (uint64_t)work;
    return sighting;
}

Test(grid, finds_a_triangle_from_any_box_that_holds_a_point_of_it_on_both_paths)
{
    const double extents[] = {10, 3000, 300000};
    Random random = {7};
    for (size_t e = 0; e < COUNT_OF(extents); e++) {
        Space space = scattered(&random, extents[e]);
        cr_assert_eq(grid_size(space.grid).tiles > 1, e > 0);
        for (int i = 0; i < 20000; i++) {
            const Triangle *triangle =
                &space.triangles.items[i % 3 ? random_below(&random, TRIANGLES)
                                             : 100 * random_below(&random, TRIANGLES / 100)];
            Vec3 point = vec3_lerp(
                triangle->a, vec3_lerp(triangle->b, triangle->c, random_between(&random, 0, 1)),
                i % 5 ? random_between(&random, 0, 1) : 0);
            Box box = box_between(point, near(&random, point, i % 4));
            Sighting fast = scan(&space, &box, triangle, true),
                     portable = scan(&space, &box, triangle, false);
            if (!fast.found || fast.order != portable.order)
                cr_assert_fail("extent %g, box %d", extents[e], i);
        }
        space_free(&space);
    }
}

Test(grid, opens_its_own_bytes_and_never_reads_outside_damaged_ones)
{
    Random random = {8};
    Space space = scattered(&random, 3000);
    Grid *built = space.grid;
    size_t size = grid_size(built).bytes;
    unsigned char *bytes = malloc(size);
    Box box = box_grown((Box){{10000, 0, -500}, {10000, 0, -500}}, 20);
    uint64_t order = scan(&space, &box, NULL, true).order;
    int refused = 0;
    for (int i = 0; i < 60; i++) {
        Error error;
        memcpy(bytes, grid_bytes(built), size);
        for (int flips = 0; flips < i / 4; flips++)
            bytes[random_below(&random, size)] ^= 0x40;
        space.grid = grid_open(bytes, size, TRIANGLES, &error);
        refused += !space.grid;
        if (space.grid && i < 4)
            cr_assert_eq(scan(&space, &box, NULL, true).order, order);
        else if (space.grid)
            scan(&space, &box, NULL, true);
        grid_free(space.grid);
    }
    cr_assert(refused > 0 && refused < 57);
    free(bytes);
    space.grid = built;
    space_free(&space);
}
