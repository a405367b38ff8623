/* The short ways through geometry, against a look at every triangle and against the portable code.
 */
#include <criterion/criterion.h>
#include <limits.h>
#include <string.h>

#include "base/random.h"
#include "geometry/disc.h"
#include "space/scan_avx2.h"
#include "space/step_query.h"
#include "tests/support/faces.h"

static Vec3 near(Random *random, Vec3 centre, Vec3 spread)
{
    double x = random_between(random, -1, 1), y = random_between(random, -1, 1);
    return vec3_add(centre, vec3_times(vec3(x, y, random_between(random, -1, 1)), spread));
}

/* Every other one has its corners on a lattice, so that edges are level or upright, and tie. */
static Triangle any_triangle(Random *random, Vec3 centre, Vec3 spread)
{
    bool snaps = random_below(random, 2);
    for (;;) {
        Vec3 corners[3];
        for (int i = 0; i < 3; i++) {
            Vec3 at = near(random, centre, spread);
            corners[i] =
                snaps ? vec3(round(at.x * 2) / 2, round(at.y * 2) / 2, round(at.z * 2) / 2) : at;
        }
        Triangle triangle;
        if (!triangle_make(&triangle, corners[0], corners[1], corners[2]))
            continue;
        triangle.flags = FACE_SOLID | (triangle.normal.y > 0.7 ? FACE_FLOOR : 0);
        return triangle;
    }
}

/* Three storeys of floors with debris among them, and perhaps one far off that makes cells large.
 */
static Space storeys(Random *random, Vec3 centre, double far)
{
    Space space = {0};
    for (uint32_t i = 0; i < 700; i++) {
        Vec3 at =
            near(random, vec3_raised(centre, 4.0 * (i % 3)), vec3(i ? 9 : far, 0, i ? 9 : far));
        Triangle triangle = i % 2 ? any_triangle(random, at, vec3(2.5, 0.2, 2.5))
                                  : any_triangle(random, vec3_raised(at, 1), vec3(0.6, 1.2, 0.6));
        triangle.surface = i + 1;
        cr_assert(ARRAY_PUSH(&space.triangles, triangle));
    }
    Error error;
    cr_assert(space_index(&space, &error));
    return space;
}

static StepQuery pace_to(Random *random, const Space *space, Vec3 to)
{
    to = near(random, to, vec3(0, 0.15, 0));
    Vec2 from = vec2_of(near(random, to, vec3(0.25, 0, 0.25)));
    return (StepQuery){.space = space,
                       .sweep = {from, vec2_sub(vec2_of(to), from),
                                 random_between(random, 0.05, 0.4), to.y + 0.4, to.y + 1.7},
                       .end = vec2_of(to),
                       .lowest = to.y - 0.12};
}

static StepQuery any_pace(Random *random, const Space *space)
{
    const Triangle *floor = &space->triangles.items[1 + 2 * random_below(random, 349)];
    Vec3 edge = vec3_lerp(floor->b, floor->c, random_between(random, 0, 1));
    return pace_to(random, space, vec3_lerp(floor->a, edge, random_between(random, 0, 1.1)));
}

typedef struct {
    const StepQuery *query;
    StepHit hit;
} Truth;

static bool is_out_of_the_way(void *context, const Triangle *face)
{
    const Sweep *sweep = &((Truth *)context)->query->sweep;
    Section section;
    return sweep_misses_plane(sweep, face) ||
           !section_of_triangle_portably(&section, face, sweep) ||
           !section_touches(&section, sweep);
}

static bool note_floor(void *context, const Triangle *face)
{
    Truth *truth = context;
    double height;
    if (triangle_height_at(face, truth->query->end, &height) && height >= truth->query->lowest &&
        height <= truth->query->sweep.low && height > truth->hit.height)
        truth->hit = (StepHit){height, face->surface, face->flags};
    return true;
}

static bool visit_every_face(const Space *space, FieldSplit split, SpaceVisitor *visit,
                             Truth *truth)
{
    for (size_t i = 0; i < space->triangles.count; i++)
        if (!visit(truth, &space->triangles.items[i]))
            return false;
    for (const Field *field = space->fields.items;
         field < space->fields.items + space->fields.count; field++)
        if (!field_scan(field, &field->bounds, split, visit, truth, &(long){LONG_MAX}))
            return false;
    return true;
}

/* Either split of a heightmap is in the way, and the lower one is the floor. */
static StepHit judge_by_every_face(const StepQuery *query)
{
    Truth truth = {query, NO_STEP_HIT};
    if (!visit_every_face(query->space, SPLIT_BOTH, is_out_of_the_way, &truth))
        return STEP_BLOCKED;
    visit_every_face(query->space, SPLIT_LOWER, note_floor, &truth);
    return truth.hit;
}

#ifdef HAS_AVX2
AVX2 static StepHit judge_by_deck(const StepQuery *query)
{
    FloorCursor cursor = {0};
    cursor_find_cell(&cursor, query->space, vec2_at(query->end, query->lowest));
    cursor_find_stack(&cursor);
    cursor_find_floor(&cursor);
    cursor_find_faces(&cursor);
    return step_query_by_cache(query, &cursor);
}
#endif

static StepHit judge(const StepQuery *query)
{
#ifdef HAS_AVX2
    if (simd_is_available())
        return judge_by_deck(query);
#endif
    return step_query_by_scans(query, NULL);
}

Test(query, decks_miss_no_obstacle_and_no_floor)
{
    const double places[][2] = {{0, 9}, {900000, 9}, {-70, 3000}};
    Random random = {21};
    for (size_t p = 0; p < COUNT_OF(places); p++) {
        Space space = storeys(&random, vec3(places[p][0], places[p][0] / 9, 3), places[p][1]);
        int clear = 0, blocked = 0;
        for (int i = 0; i < 2400; i++) {
            StepQuery query = any_pace(&random, &space);
            double truth = judge_by_every_face(&query).height;
            if (judge(&query).height != truth)
                cr_assert_fail("space %zu, query %d", p, i);
            *(truth < INFINITY ? &clear : &blocked) += 1;
        }
        cr_expect(clear > 400 && blocked > 400, "%d clear, %d blocked", clear, blocked);
        space_free(&space);
    }
}

/* Rolling ground with a few spikes, turned, and with a slab that is partly buried in it. */
static Space hills(Random *random)
{
    enum {
        SIDE = 14
    };
    Field field = {SIDE,
                   SIDE,
                   {-3, 20, 5},
                   {0.6, 0.8},
                   .cell = 0.7,
                   .unit = 0.001,
                   .steepest = 700 * 700,
                   .samples = calloc((size_t)SIDE * SIDE, sizeof(uint16_t))};
    cr_assert(field.samples);
    for (int i = 0; i < SIDE * SIDE; i++)
        field.samples[i] = (uint16_t)random_below(random, i % 17 ? 400 : 2500);
    Space space = {0};
    Triangle slab;
    Error error;
    cr_assert(triangle_make(&slab, vec3(-8, 20.2, 8), vec3(0, 20.2, 8), vec3(-4, 20.2, 16)));
    slab.flags = FACE_SOLID | FACE_FLOOR;
    cr_assert(field_index(&field) && ARRAY_PUSH(&space.fields, field) &&
              ARRAY_PUSH(&space.triangles, slab) && space_index(&space, &error));
    return space;
}

Test(query, quick_looks_at_a_heightmap_miss_no_obstacle_and_no_floor)
{
    Random random = {24};
    Space space = hills(&random);
    int clear = 0, blocked = 0;
    for (int i = 0; i < 3000; i++) {
        Triangle face = space_face(&space, random_below(&random, space_face_count(&space)));
        /* Some end on an edge, where two faces tie. */
        Vec3 edge = vec3_lerp(face.b, face.c, random_between(&random, 0, 1));
        StepQuery query = pace_to(
            &random, &space, vec3_lerp(face.a, edge, i % 4 ? random_between(&random, 0, 1) : 1));
        StepHit truth = judge_by_every_face(&query), hit = judge(&query);
        if (hit.height != truth.height || hit.flags != truth.flags)
            cr_assert_fail("query %d", i);
        *(truth.height < INFINITY ? &clear : &blocked) += 1;
    }
    cr_expect(clear > 1000 && blocked > 200, "%d clear, %d blocked", clear, blocked);
    space_free(&space);
}

typedef struct {
    const Sweep *sweep;
    const long *work;
    Finds finds;
} Listing;

static bool list_near_plane(void *context, const Triangle *triangle)
{
    Listing *listing = context;
    if (!sweep_misses_plane(listing->sweep, triangle) && listing->finds.count < MOST_FINDS)
        listing->finds.items[listing->finds.count++] = (Find){triangle, LONG_MAX - *listing->work};
    return true;
}

Test(query, a_sieve_lists_what_the_portable_scan_shows_and_at_the_same_cost)
{
    if (!simd_is_available())
        cr_skip_test("there is no sieve without AVX2");
    Random random = {23};
    Space space = storeys(&random, vec3(40, 7, -3), 9);
    size_t found = 0;
    for (int i = 0; i < 3000; i++) {
        Sweep sweep = any_pace(&random, &space).sweep;
        Finds finds;
        grid_use_vectors(space.grid, true);
        if (!grid_list_sweep(&finds, &space, &sweep))
            continue;
        long work = LONG_MAX;
        Listing scanned = {&sweep, &work, {0}};
        Box box = sweep_bounds(&sweep);
        grid_use_vectors(space.grid, false);
        space_scan(&space, &box, list_near_plane, &scanned, &work);
        if (finds.count != scanned.finds.count || finds.work != LONG_MAX - work ||
            memcmp(finds.items, scanned.finds.items, finds.count * sizeof(Find)) != 0)
            cr_assert_fail("sweep %d", i);
        found += finds.count;
    }
    cr_expect_gt(found, 1000, "only %zu were found", found);
    space_free(&space);
}

static bool heights_agree(Heights a, Heights b)
{
    return a.low == b.low && a.high == b.high;
}

static bool sections_agree(const Triangle *triangle, const Sweep *sweep, Vec2 point)
{
    Section fast, portable;
    bool meets = section_of_triangle(&fast, triangle, sweep);
    if (meets != section_of_triangle_portably(&portable, triangle, sweep))
        return false;
    if (!meets)
        return true;
    Gap gap = section_gap(&fast, point), wanted = section_gap_portably(&portable, point);
    bool same = fast.count == portable.count && gap.distance == wanted.distance &&
                vec2_equal(gap.away, wanted.away);
    for (int i = 0; same && i < fast.count; i++)
        same = vec2_equal(fast.corners[i], portable.corners[i]);
    return same;
}

Test(query, the_vector_geometry_gives_the_portable_codes_bits)
{
    Random random = {22};
    for (int i = 0; i < 100000; i++) {
        Triangle triangle = any_triangle(&random, vec3(0, 0, 0), vec3(1, 1, 1));
        Vec3 at = any_triangle(&random, vec3(0, 0, 0), vec3(1, 1, 1)).a;
        Sweep sweep = {.from = vec2_of(at), .radius = 0.5, .low = at.y, .high = at.y + 1};
        Heights pair[2], one = triangle_heights_in_disc(&triangle, sweep.from, 0.5);
        triangle_heights_in_discs(&triangle, sweep.from, 0.5, 0.25, pair);
        Heights outer = triangle_heights_portably(&triangle, sweep.from, 0.5),
                inner = triangle_heights_portably(&triangle, sweep.from, 0.25);
        if (!heights_agree(one, outer) || !heights_agree(pair[0], outer) ||
            !heights_agree(pair[1], inner) ||
            !vec3_equal(triangle_closest(&triangle, at),
                        triangle_closest_portably(&triangle, at)) ||
            !sections_agree(&triangle, &sweep, vec2(i % 2 * 0.25, 0)))
            cr_assert_fail("case %d", i);
    }
}
