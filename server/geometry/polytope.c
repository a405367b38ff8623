/* Each direction that is tried bounds the depth from above, and the polytope's nearest face bounds
 * it from below. So whenever the search has to stop, its answer errs on the deep side. */
#include "geometry/polytope.h"

#define MAX_POINTS 128
#define MAX_FACES (2 * MAX_POINTS)
/* A point this near to a face's plane is in it, in metres. */
#define IN_PLANE 1e-10

typedef struct {
    uint8_t corners[3]; /* anticlockwise from outside */
    Vec3 normal;
    double distance; /* negative while the origin is outside it */
} Face;

typedef struct {
    uint8_t from, to;
} Edge;

typedef struct {
    const Pair *pair;
    Depth best;
    Vec3 points[MAX_POINTS];
    Face faces[MAX_FACES];
    int point_count, face_count;
} Polytope;

static Vec3 try_direction(Polytope *polytope, Vec3 normal)
{
    Vec3 point = pair_support(polytope->pair, normal).at;
    double depth = vec3_dot(point, normal) + pair_rounding(polytope->pair);
    if (depth < polytope->best.depth)
        polytope->best = (Depth){depth, normal};
    return point;
}

/* The point that lies furthest from `base`, either way along any of the axes. False if the core
 * has no thickness there. */
static bool reach_out(Polytope *polytope, const Vec3 *axes, int count)
{
    Vec3 base = polytope->points[0];
    double most = CONTACT_GAP;
    for (int i = 0; i < 2 * count; i++) {
        Vec3 axis = vec3_scale(axes[i / 2], i % 2 ? -1 : 1), point = try_direction(polytope, axis);
        double reach = vec3_dot(vec3_sub(point, base), axis);
        if (reach > most) {
            most = reach;
            polytope->points[polytope->point_count] = point;
        }
    }
    polytope->point_count++;
    return most > CONTACT_GAP;
}

static Vec3 unit(Vec3 v)
{
    return vec3_scale(v, 1 / vec3_length(v));
}

static bool add_face(Polytope *polytope, uint8_t a, uint8_t b, uint8_t c)
{
    const Vec3 *points = polytope->points;
    Vec3 normal = vec3_cross(vec3_sub(points[b], points[a]), vec3_sub(points[c], points[a]));
    if (polytope->face_count == MAX_FACES || vec3_length(normal) < IN_PLANE * IN_PLANE)
        return false;
    normal = unit(normal);
    polytope->faces[polytope->face_count++] =
        (Face){{a, b, c}, normal, vec3_dot(normal, points[a])};
    return true;
}

/* False for a core that is a point, a line or flat, whose way out has then been tried. */
static bool start(Polytope *polytope)
{
    static const Vec3 AXES[3] = {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}};
    Vec3 *points = polytope->points;
    points[polytope->point_count++] = try_direction(polytope, polytope->best.normal);
    if (!reach_out(polytope, AXES, 3))
        return false;
    Vec3 line = unit(vec3_sub(points[1], points[0]));
    Vec3 side = unit(vec3_cross(line, AXES[fabs(line.y) > 0.5]));
    if (!reach_out(polytope, (Vec3[]){side, vec3_cross(line, side)}, 2))
        return false;
    Vec3 normal = unit(vec3_cross(line, vec3_sub(points[2], points[0])));
    if (!reach_out(polytope, &normal, 1))
        return false;
    uint8_t b = vec3_dot(normal, vec3_sub(points[3], points[0])) < 0 ? 1 : 2, c = 3 - b;
    return add_face(polytope, 0, b, c) && add_face(polytope, b, 0, 3) &&
           add_face(polytope, c, b, 3) && add_face(polytope, 0, c, 3);
}

/* An edge between two faces that both go is no part of the rim. Gives the new count. */
static int toggle_edge(Edge *rim, int count, Edge edge)
{
    for (int i = 0; i < count; i++) {
        if (rim[i].from == edge.to && rim[i].to == edge.from) {
            rim[i] = rim[count - 1];
            return count - 1;
        }
    }
    rim[count] = edge;
    return count + 1;
}

static bool add_point(Polytope *polytope, Vec3 point)
{
    Edge rim[3 * MAX_FACES];
    int edges = 0, kept = 0;
    for (int i = 0; i < polytope->face_count; i++) {
        const Face *face = &polytope->faces[i];
        if (vec3_dot(face->normal, point) - face->distance <= IN_PLANE) {
            polytope->faces[kept++] = *face;
            continue;
        }
        for (int n = 0; n < 3; n++)
            edges = toggle_edge(rim, edges, (Edge){face->corners[n], face->corners[(n + 1) % 3]});
    }
    polytope->face_count = kept;
    uint8_t added = (uint8_t)polytope->point_count++;
    polytope->points[added] = point;
    for (int i = 0; i < edges; i++)
        if (!add_face(polytope, rim[i].from, rim[i].to, added))
            return false;
    return edges > 0;
}

static const Face *nearest_face(const Polytope *polytope)
{
    const Face *nearest = polytope->faces;
    for (int i = 1; i < polytope->face_count; i++)
        if (polytope->faces[i].distance < nearest->distance)
            nearest = &polytope->faces[i];
    return nearest;
}

Depth polytope_depth(const Pair *pair, Depth known, double shallow, double deep)
{
    Polytope polytope;
    polytope.pair = pair;
    polytope.best = known;
    polytope.point_count = polytope.face_count = 0;
    bool growing = start(&polytope);
    while (growing && polytope.point_count < MAX_POINTS && polytope.best.depth > shallow) {
        const Face *face = nearest_face(&polytope);
        double least = face->distance + pair_rounding(pair);
        Vec3 point = try_direction(&polytope, face->normal);
        growing = least <= deep && polytope.best.depth - least > CONTACT_GAP &&
                  add_point(&polytope, point);
    }
    return polytope.best;
}
