/* Cuts a polygon into triangles. assimp's own step leaves out the rest of a polygon in which it
 * finds no ear, which would be a hole in a wall. */
#ifndef FOOTING_SCENE_POLYGON_H
#define FOOTING_SCENE_POLYGON_H

#include "scene/scene.h"

#define MAX_POLYGON_CORNERS 32768

typedef struct {
    Vec2 place; /* in the polygon's plane */
    uint32_t before, after;
    size_t turn; /* its latest place in the queue */
    bool is_cut;
} PolygonLink;

typedef struct {
    Vec2 place;
    uint32_t corner;
} PolygonDent;

/* A zeroed one is empty. A reader fills `corners` anew for each face, and the rest is room to work
 * in. */
typedef struct {
    ARRAY(Vec3) corners;
    ARRAY(PolygonLink) links;
    ARRAY(PolygonDent) dents; /* the corners that aren't convex, in order of x */
    ARRAY(uint32_t) queue;    /* the corners that may be the tip of an ear */
} Polygon;

/* Adds n - 2 triangles like `face` for n corners, which may be concave or bent. Two corners make a
 * line, and one makes nothing. */
bool polygon_add(Polygon *polygon, SceneTriangle face, bool is_mirrored, Scene *scene,
                 Error *error);
void polygon_free(Polygon *polygon);

#endif
