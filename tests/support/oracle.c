#include "tests/support/oracle.h"

#include <assert.h>
#include <stdlib.h>

/* Triangles that follow one another in the list share one box, to be passed over together. */
#define RUN 32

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
    Extent *runs;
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

Oracle *oracle_create(const Triangle *triangles, size_t count)
{
    Oracle *oracle = malloc(sizeof *oracle);
    assert(oracle);
    *oracle = (Oracle){calloc(count + 1, sizeof(Face)), calloc(count / RUN + 1, sizeof(Extent)), 0};
    assert(oracle->faces && oracle->runs);
    for (size_t i = 0; i < count; i++) {
        if (!(triangles[i].flags & FACE_BLOCKS_MOVE))
            continue;
        Vec3 a = triangles[i].a, b = triangles[i].b, c = triangles[i].c;
        Face *face = &oracle->faces[oracle->count];
        *face = (Face){{{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}}, NOTHING, (long)i};
        Extent *run = &oracle->runs[oracle->count / RUN];
        if (oracle->count++ % RUN == 0)
            *run = NOTHING;
        for (int corner = 0; corner < 3; corner++) {
            extend(&face->extent, face->corners[corner]);
            extend(run, face->corners[corner]);
        }
    }
    return oracle;
}

void oracle_free(Oracle *oracle)
{
    free(oracle->faces);
    free(oracle->runs);
    free(oracle);
}

long oracle_crossing(const Oracle *oracle, Vec3 from, Vec3 to)
{
    const double start[3] = {from.x, from.y, from.z}, end[3] = {to.x, to.y, to.z};
    Extent line = NOTHING;
    extend(&line, start);
    extend(&line, end);
    for (size_t first = 0; first < oracle->count; first += RUN) {
        if (apart(&line, &oracle->runs[first / RUN]))
            continue;
        for (size_t i = first; i < first + RUN && i < oracle->count; i++) {
            const Face *face = &oracle->faces[i];
            if (!apart(&line, &face->extent) && crosses(face, start, end))
                return face->index;
        }
    }
    return ORACLE_CLEAR;
}
