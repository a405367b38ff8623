#include "scene/polygon.h"

#include <stdlib.h>

#include "base/order.h"
#include "geometry/measures.h"

typedef struct {
    Polygon *polygon;
    SceneTriangle face;
    bool is_mirrored;
    size_t left;     /* corners that are not yet cut */
    uint32_t lowest; /* the first of them */
    Scene *scene;
    Error *error;
} Cutter;

static double turn(Vec2 a, Vec2 b, Vec2 c)
{
    return vec2_cross(vec2_sub(b, a), vec2_sub(c, a));
}

static bool is_convex(const PolygonLink *links, uint32_t corner)
{
    const PolygonLink *own = &links[corner];
    return turn(links[own->before].place, own->place, links[own->after].place) > 0;
}

static int by_x(const void *a, const void *b)
{
    return ORDER(((const PolygonDent *)a)->place.x, ((const PolygonDent *)b)->place.x);
}

/* Lays the corners in their plane, so that they run anticlockwise. */
static void link_corners(Polygon *polygon)
{
    const Vec3 *corners = polygon->corners.items;
    uint32_t count = (uint32_t)polygon->corners.count;
    Vec3 normal = {0, 0, 0};
    for (size_t i = 2; i < count; i++)
        normal = vec3_add(normal, area_normal(corners[0], corners[i - 1], corners[i]));
    Vec3 across =
        vec3_cross(normal, fabs(normal.x) > fabs(normal.y) ? vec3(0, 1, 0) : vec3(1, 0, 0));
    Vec3 along = vec3_cross(normal, across);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 offset = vec3_sub(corners[i], corners[0]);
        polygon->links.items[i] =
            (PolygonLink){.place = vec2(vec3_dot(offset, across), vec3_dot(offset, along)),
                          .before = (i + count - 1) % count,
                          .after = (i + 1) % count};
    }
    polygon->dents.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!is_convex(polygon->links.items, i))
            polygon->dents.items[polygon->dents.count++] =
                (PolygonDent){polygon->links.items[i].place, i};
    qsort(polygon->dents.items, polygon->dents.count, sizeof(PolygonDent), by_x);
}

static size_t first_dent_from(const Polygon *polygon, double x)
{
    size_t low = 0, high = polygon->dents.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (polygon->dents.items[middle].place.x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* If any corner lies in a convex corner's triangle, a dent does. */
static bool is_ear(const Polygon *polygon, uint32_t tip)
{
    const PolygonLink *links = polygon->links.items;
    if (!is_convex(links, tip))
        return false;
    Vec2 a = links[links[tip].before].place, b = links[tip].place,
         c = links[links[tip].after].place;
    double right = greater(a.x, greater(b.x, c.x));
    for (size_t i = first_dent_from(polygon, lesser(a.x, lesser(b.x, c.x)));
         i < polygon->dents.count && polygon->dents.items[i].place.x <= right; i++) {
        Vec2 p = polygon->dents.items[i].place;
        if (turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
            !links[polygon->dents.items[i].corner].is_cut && !vec2_equal(p, a) &&
            !vec2_equal(p, b) && !vec2_equal(p, c))
            return false;
    }
    return true;
}

static bool add_triangle(Cutter *cutter, uint32_t a, uint32_t b, uint32_t c)
{
    const Vec3 *corners = cutter->polygon->corners.items;
    cutter->face.corners[0] = corners[a];
    cutter->face.corners[1] = corners[cutter->is_mirrored ? c : b];
    cutter->face.corners[2] = corners[cutter->is_mirrored ? b : c];
    return scene_add_triangle(cutter->scene, &cutter->face, cutter->error);
}

static bool enqueue(Cutter *cutter, uint32_t corner)
{
    Polygon *polygon = cutter->polygon;
    polygon->links.items[corner].turn = polygon->queue.count;
    return ARRAY_PUSH(&polygon->queue, corner) || FAIL_MEMORY(cutter->error);
}

/* The ear's neighbours go to the back of the queue, so that the polygon is pared round and round
 * and doesn't become a fan of slivers. */
static bool cut(Cutter *cutter, uint32_t tip)
{
    PolygonLink *links = cutter->polygon->links.items;
    uint32_t before = links[tip].before, after = links[tip].after;
    links[tip].is_cut = true;
    links[before].after = after;
    links[after].before = before;
    cutter->left--;
    if (tip == cutter->lowest)
        cutter->lowest = after;
    return add_triangle(cutter, before, tip, after) && enqueue(cutter, before) &&
           enqueue(cutter, after);
}

/* Tries each corner that is left, and each again when its neighbour goes. */
static bool cut_ears(Cutter *cutter)
{
    Polygon *polygon = cutter->polygon;
    const PolygonLink *links = polygon->links.items;
    polygon->queue.count = 0;
    uint32_t corner = cutter->lowest;
    for (size_t i = 0; i < cutter->left; i++) {
        corner = links[corner].after;
        if (!enqueue(cutter, corner))
            return false;
    }
    for (size_t next = 0; next < polygon->queue.count && cutter->left > 3; next++) {
        uint32_t tip = polygon->queue.items[next];
        if (links[tip].turn == next && is_ear(polygon, tip) && !cut(cutter, tip))
            return false;
    }
    return true;
}

static bool cut_all(Cutter *cutter)
{
    Polygon *polygon = cutter->polygon;
    if (!ARRAY_RESERVE(&polygon->links, cutter->left) ||
        !ARRAY_RESERVE(&polygon->dents, cutter->left))
        return FAIL_MEMORY(cutter->error);
    link_corners(polygon);
    const PolygonLink *links = polygon->links.items;
    for (size_t before = SIZE_MAX; cutter->left > 3 && cutter->left < before;) {
        before = cutter->left;
        if (!cut_ears(cutter))
            return false;
    }
    /* What has no ear crosses itself or has no area. */
    for (uint32_t tip = links[cutter->lowest].after; cutter->left > 3;
         tip = links[links[tip].after].after)
        if (!cut(cutter, tip))
            return false;
    uint32_t second = links[cutter->lowest].after;
    return add_triangle(cutter, cutter->lowest, second, links[second].after);
}

bool polygon_add(Polygon *polygon, SceneTriangle face, bool is_mirrored, Scene *scene, Error *error)
{
    const Vec3 *corners = polygon->corners.items;
    Cutter cutter = {polygon, face, is_mirrored, polygon->corners.count, 0, scene, error};
    if (cutter.left > MAX_POLYGON_CORNERS)
        return FAIL(error, ERROR_LIMIT, "a face has more than %d corners", MAX_POLYGON_CORNERS);
    if (cutter.left == 2)
        return scene_add_line(scene, &(SceneLine){{corners[0], corners[1]}, face.node, face.tags},
                              error);
    return cutter.left < 2 ||
           (cutter.left == 3 ? add_triangle(&cutter, 0, 1, 2) : cut_all(&cutter));
}

void polygon_free(Polygon *polygon)
{
    free(polygon->corners.items);
    free(polygon->links.items);
    free(polygon->dents.items);
    free(polygon->queue.items);
}
