#include "tests/support/oracle.h"

#include <assert.h>
#include <stdlib.h>

/* Neighbouring triangles share one box, to be passed over together; and so do such runs. */
#define RUN 32
#define STRETCH ((size_t)RUN * RUN)

typedef struct {
    double low[3], high[3];
} Extent;

typedef struct {
    double corners[3][3];
    Extent extent;
    long index;
} Face;

struct Oracle {
    Face *faces;
    Extent *runs, *stretches;
    size_t count;
};

static const Extent NOTHING = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static void extend(Extent *extent, const double point[3])
{
    for (int axis = 0; axis < 3; axis++) {
        extent->low[axis] = fmin(extent->low[axis], point[axis]);
        extent->high[axis] = fmax(extent->high[axis], point[axis]);
    }
}

static bool apart(const Extent *a, const Extent *b)
{
    for (int axis = 0; axis < 3; axis++)
        if (a->low[axis] > b->high[axis] || b->low[axis] > a->high[axis])
            return true;
    return false;
}

/* The side of the plane through a, b and c on which d lies: -1, 0 or 1. */
static int side(const double a[3], const double b[3], const double c[3], const double d[3])
{
    long double volume = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        volume += (d[i] - a[i]) * ((long double)(b[j] - a[j]) * (c[k] - a[k]) -
                                   (long double)(b[k] - a[k]) * (c[j] - a[j]));
    }
    return (volume > 0) - (volume < 0);
}

static bool crosses(const Face *face, const double from[3], const double to[3])
{
    const double(*corner)[3] = face->corners;
    if (side(corner[0], corner[1], corner[2], from) == side(corner[0], corner[1], corner[2], to))
        return false;
    bool left = false, right = false;
    for (int i = 0; i < 3; i++) {
        int turn = side(from, to, corner[i], corner[(i + 1) % 3]);
        left |= turn > 0;
        right |= turn < 0;
    }
    return !(left && right);
}

static int by_place_along(const void *a, const void *b, void *axis)
{
    double first = ((const Face *)a)->corners[0][*(int *)axis],
           second = ((const Face *)b)->corners[0][*(int *)axis];
    return (first > second) - (first < second);
}

/* Halves them along x and z in turn. This only saves time: any order gives the same answers. */
static void gather_neighbours(Face *faces, size_t count, int axis)
{
    if (count <= RUN)
        return;
    qsort_r(faces, count, sizeof *faces, by_place_along, &axis);
    size_t half = RUN;
    while (2 * half < count)
        half *= 2;
    gather_neighbours(faces, half, 2 - axis);
    gather_neighbours(faces + half, count - half, 2 - axis);
}

static Extent *boxes_of(const Oracle *oracle, size_t size)
{
    Extent *boxes = calloc(oracle->count / size + 1, sizeof *boxes);
    assert(boxes);
    for (size_t i = 0; i < oracle->count; i++) {
        if (i % size == 0)
            boxes[i / size] = NOTHING;
        extend(&boxes[i / size], oracle->faces[i].extent.low);
        extend(&boxes[i / size], oracle->faces[i].extent.high);
    }
    return boxes;
}

Oracle *oracle_create(const Triangle *triangles, size_t count)
{
    Oracle *oracle = malloc(sizeof *oracle);
    assert(oracle);
    *oracle = (Oracle){.faces = calloc(count + 1, sizeof(Face))};
    assert(oracle->faces);
    for (size_t i = 0; i < count; i++) {
        if (!(triangles[i].flags & FACE_BLOCKS_MOVE))
            continue;
        Vec3 a = triangles[i].a, b = triangles[i].b, c = triangles[i].c;
        Face *face = &oracle->faces[oracle->count++];
        *face = (Face){{{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}}, NOTHING, (long)i};
        for (int corner = 0; corner < 3; corner++)
            extend(&face->extent, face->corners[corner]);
    }
    gather_neighbours(oracle->faces, oracle->count, 0);
    oracle->runs = boxes_of(oracle, RUN);
    oracle->stretches = boxes_of(oracle, STRETCH);
    return oracle;
}

void oracle_free(Oracle *oracle)
{
    free(oracle->faces);
    free(oracle->runs);
    free(oracle->stretches);
    free(oracle);
}

long oracle_crossing(const Oracle *oracle, Vec3 from, Vec3 to)
{
    const double start[3] = {from.x, from.y, from.z}, end[3] = {to.x, to.y, to.z};
    Extent line = NOTHING;
    extend(&line, start);
    extend(&line, end);
    for (size_t i = 0; i < oracle->count;) {
        const Face *face = &oracle->faces[i];
        if (i % STRETCH == 0 && apart(&line, &oracle->stretches[i / STRETCH]))
            i += STRETCH;
        else if (i % RUN == 0 && apart(&line, &oracle->runs[i / RUN]))
            i += RUN;
        else if (!apart(&line, &face->extent) && crosses(face, start, end))
            return face->index;
        else
            i++;
    }
    return ORACLE_CLEAR;
}
