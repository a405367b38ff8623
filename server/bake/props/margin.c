#include "bake/props/margin.h"

#include <stdlib.h>

#include "base/order.h"
#include "geometry/measures.h"

/* In metres: a margin that isn't worth a triangle, how far a chord may sag below its arc, and what
 * a face may give up to share a corner with its neighbour, which saves the strip between them. */
#define LEAST_MARGIN 0.01
#define SAG 0.012
#define SHARING_LOSS 0.001

/* Looking at no more of a corner's edges than this may cost triangles, but never leaves a hole. */
#define MAX_SPOKES 64
#define NOISE 1e-9

/* An edge of a face, seen from one of its ends. */
typedef struct {
    uint32_t from, to, face;
} Spoke;

typedef struct {
    const Mesh *mesh;
    double margin;
    Spoke *spokes;   /* six a face, in order of `from` and then `to` */
    uint32_t *first; /* each point's first spoke, and one more for the end */
    uint32_t flags;  /* of what is being added */
    Soup *soup;
    Error *error;
} Skin;

static Vec3 unit(Vec3 v)
{
    double length = vec3_length(v);
    return length > 0 ? vec3_scale(v, 1 / length) : v;
}

static Vec3 toward(Vec3 v, Vec3 side)
{
    return vec3_dot(v, side) < 0 ? vec3_scale(v, -1) : v;
}

static Vec3 heading(const Skin *skin, uint32_t from, uint32_t to)
{
    return unit(vec3_sub(skin->mesh->points.items[to], skin->mesh->points.items[from]));
}

static uint32_t spokes_end(const Skin *skin, uint32_t point)
{
    return (uint32_t)lesser(skin->first[point + 1], skin->first[point] + MAX_SPOKES);
}

/* The skin's point in a direction from one of the mesh's. All that is added comes through here, so
 * directions that are made one leave no crack. */
static Vec3 lift(const Skin *skin, uint32_t point, Vec3 direction)
{
    for (uint32_t i = skin->first[point]; i < spokes_end(skin, point); i++) {
        Vec3 normal = toward(skin->mesh->faces.items[skin->spokes[i].face].normal, direction);
        if (skin->margin * (1 - vec3_dot(normal, direction)) <= SHARING_LOSS) {
            direction = normal;
            break;
        }
    }
    return vec3_add(skin->mesh->points.items[point], vec3_scale(direction, skin->margin));
}

static bool add(const Skin *skin, Vec3 a, Vec3 b, Vec3 c)
{
    return soup_add_if_solid(skin->soup, a, b, c, skin->flags, skin->error);
}

/* Adds it facing outward, since that tells a top from an underside. */
static bool add_facing(const Skin *skin, Vec3 a, Vec3 b, Vec3 c, Vec3 outward)
{
    bool agrees = vec3_dot(area_normal(a, b, c), outward) > 0;
    return agrees ? add(skin, a, b, c) : add(skin, a, c, b);
}

static bool sags(const Skin *skin, Vec3 a, Vec3 b)
{
    double middle = vec3_length(vec3_add(a, b)) / 2;
    return middle < 0.5 || skin->margin * (1 - middle) > SAG;
}

/* Part of the ball round a point, between three directions. */
static bool add_cap(const Skin *skin, uint32_t point, Vec3 a, Vec3 b, Vec3 c)
{
    double ab = vec3_dot(a, b), bc = vec3_dot(b, c), ca = vec3_dot(c, a);
    const Vec3 ring[5] = {a, b, c, a, b};
    const Vec3 *from = &ring[ab <= bc && ab <= ca ? 0 : bc <= ca ? 1 : 2]; /* the longest side */
    if (!sags(skin, from[0], from[1]))
        return add_facing(skin, lift(skin, point, a), lift(skin, point, b), lift(skin, point, c),
                          a);
    Vec3 middle = unit(vec3_add(from[0], from[1]));
    return add_cap(skin, point, from[0], middle, from[2]) &&
           add_cap(skin, point, middle, from[1], from[2]);
}

/* Closes the end of a strip that lies between two directions, unless another edge hides it or
 * carries it straight on. */
static bool add_end(const Skin *skin, uint32_t point, uint32_t other, Vec3 a, Vec3 b)
{
    Vec3 along = heading(skin, point, other), pole = {0, 0, 0};
    for (uint32_t i = skin->first[point]; i < spokes_end(skin, point); i++) {
        Vec3 edge = heading(skin, point, skin->spokes[i].to);
        if (lesser(vec3_dot(edge, a), vec3_dot(edge, b)) > NOISE ||
            vec3_dot(edge, along) < NOISE - 1)
            return true;
        pole = vec3_sub(pole, edge);
    }
    pole = unit(pole);
    bool is_behind = lesser(vec3_dot(pole, a), vec3_dot(pole, b)) < NOISE - 1;
    return vec3_length(pole) == 0 || is_behind || add_cap(skin, point, pole, a, b);
}

/* `middle` is halfway from a to b, which may be opposite. */
static bool add_strip(const Skin *skin, Spoke edge, Vec3 a, Vec3 middle, Vec3 b)
{
    if (sags(skin, a, b))
        return add_strip(skin, edge, a, unit(vec3_add(a, middle)), middle) &&
               add_strip(skin, edge, middle, unit(vec3_add(middle, b)), b);
    Vec3 near = lift(skin, edge.from, a), far = lift(skin, edge.to, b);
    return add_facing(skin, near, lift(skin, edge.from, b), far, middle) &&
           add_facing(skin, near, far, lift(skin, edge.to, a), middle) &&
           add_end(skin, edge.from, edge.to, a, b) && add_end(skin, edge.to, edge.from, a, b);
}

/* The direction from an edge into its face. */
static Vec3 inward(const Skin *skin, const Spoke *spoke)
{
    const MeshFace *face = &skin->mesh->faces.items[spoke->face];
    uint32_t third =
        face->corners[0] + face->corners[1] + face->corners[2] - spoke->from - spoke->to;
    return toward(vec3_cross(face->normal, heading(skin, spoke->from, spoke->to)),
                  heading(skin, spoke->from, third));
}

static const Spoke *most_opposed(const Skin *skin, const Spoke *edge, size_t count, Vec3 direction)
{
    const Spoke *best = edge;
    for (size_t i = 1; i < count; i++)
        if (vec3_dot(vec3_sub(inward(skin, &edge[i]), inward(skin, best)), direction) < 0)
            best = &edge[i];
    return best;
}

/* `count` faces share the edge. The strip fills the gap between the outermost two. */
static bool add_edge(Skin *skin, const Spoke *edge, size_t count)
{
    const Spoke *one = most_opposed(skin, edge, count, inward(skin, edge));
    const Spoke *two = most_opposed(skin, edge, count, inward(skin, one));
    Vec3 middle = vec3_scale(vec3_add(inward(skin, one), inward(skin, two)), -1);
    if (vec3_length(middle) < NOISE)
        return true;
    middle = unit(middle);
    Vec3 side = toward(vec3_cross(heading(skin, edge->from, edge->to), middle),
                       vec3_sub(inward(skin, one), inward(skin, two)));
    const MeshFace *a = &skin->mesh->faces.items[one->face];
    const MeshFace *b = &skin->mesh->faces.items[two->face];
    skin->flags = a->flags | b->flags;
    return add_strip(skin, *edge, toward(a->normal, vec3_add(middle, side)), middle,
                     toward(b->normal, vec3_sub(middle, side)));
}

static bool add_face(Skin *skin, const MeshFace *face, double side)
{
    Vec3 normal = vec3_scale(face->normal, side);
    const uint32_t *c = face->corners;
    skin->flags = face->flags;
    return add_facing(skin, lift(skin, c[0], normal), lift(skin, c[1], normal),
                      lift(skin, c[2], normal), normal);
}

static int by_ends(const void *left, const void *right)
{
    const Spoke *a = left, *b = right;
    if (a->from != b->from)
        return ORDER(a->from, b->from);
    if (a->to != b->to)
        return ORDER(a->to, b->to);
    return ORDER(a->face, b->face);
}

static bool add_skin(Skin *skin)
{
    const Mesh *mesh = skin->mesh;
    uint32_t count = (uint32_t)(6 * mesh->faces.count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *c = mesh->faces.items[i / 6].corners;
        skin->spokes[i] = (Spoke){c[i % 3], c[(i + 1 + i % 6 / 3) % 3], i / 6};
    }
    qsort(skin->spokes, count, sizeof(Spoke), by_ends);
    for (uint32_t i = 0; i < count; i++)
        skin->first[skin->spokes[i].from + 1] = i + 1;
    bool ok = true;
    for (size_t i = 0; ok && i < 2 * mesh->faces.count; i++)
        ok = add_face(skin, &mesh->faces.items[i / 2], i % 2 ? -1 : 1);
    for (uint32_t i = 0, end = 0; ok && i < count; i = end) {
        const Spoke *edge = &skin->spokes[i];
        while (end < skin->first[edge->from + 1] && skin->spokes[end].to == edge->to)
            end++;
        ok = edge->from > edge->to || add_edge(skin, edge, end - i);
    }
    return ok;
}

static bool add_bare(const Mesh *mesh, Soup *soup, Error *error)
{
    const Vec3 *at = mesh->points.items;
    for (size_t i = 0; i < mesh->faces.count; i++) {
        const uint32_t *c = mesh->faces.items[i].corners;
        if (!soup_add(soup, at[c[0]], at[c[1]], at[c[2]], mesh->faces.items[i].flags, error))
            return false;
    }
    return true;
}

bool margin_grow(const Mesh *mesh, double margin, Soup *soup, Error *error)
{
    if (margin <= LEAST_MARGIN)
        return add_bare(mesh, soup, error);
    Skin skin = {.mesh = mesh,
                 .margin = margin,
                 .spokes = calloc(6 * mesh->faces.count + 1, sizeof(Spoke)),
                 .first = calloc(mesh->points.count + 1, sizeof(uint32_t)),
                 .soup = soup,
                 .error = error};
    bool ok = skin.spokes && skin.first ? add_skin(&skin) : FAIL_MEMORY(error);
    free(skin.spokes);
    free(skin.first);
    return ok;
}
