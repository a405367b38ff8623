#include "bake/plausibility.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/order.h"

/* How many triangles are measured. */
#define POLL_SIZE 2000
/* A face that leans more than this is part of a wall. */
#define UPRIGHT_LEAN 0.9

/* All of these are in metres. */
#define USUAL_WIDTH 60.0
#define USUAL_WALL 1.5

typedef struct {
    double width, height; /* of the level, without any backdrop */
    double wall;          /* the median height of its upright faces, or 0 if it has none */
    double edge;          /* the median length of an edge */
    size_t triangles;
} Sizes;

typedef struct {
    double scale;
    const char *unit;
} Unit;

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, order_doubles);
    return count ? values[count / 2] : 0;
}

static Sizes measure(const Level *level)
{
    const Space *space = &level->ground;
    Box box = box_is_empty(level->play_bounds) ? space->bounds : level->play_bounds;
    Vec3 size = vec3_sub(box.max, box.min);
    Sizes sizes = {greater(size.x, size.z), size.y, .triangles = space->triangles.count};
    double walls[POLL_SIZE], edges[POLL_SIZE];
    size_t polled = sizes.triangles < POLL_SIZE ? sizes.triangles : POLL_SIZE, wall_count = 0,
           edge_count = 0;
    for (size_t i = 0; i < polled; i++) {
        const Triangle *face = &space->triangles.items[i * sizes.triangles / polled];
        Box own = triangle_bounds(face);
        if (!box_overlaps(&own, &box))
            continue;
        edges[edge_count++] = vec3_distance(face->a, face->b);
        if (face->lean > UPRIGHT_LEAN)
            walls[wall_count++] = own.max.y - own.min.y;
    }
    sizes.wall = median(walls, wall_count);
    sizes.edge = median(edges, edge_count);
    return sizes;
}

/* No wider than a body is tall, or all fine detail that a body would step over. */
static bool is_too_small(const Sizes *sizes)
{
    bool is_fine = sizes->wall > 0 && sizes->wall < 0.1 && sizes->edge < 0.3;
    return sizes->width < 2 || (is_fine && sizes->width < 100 && sizes->height < 1);
}

/* Width alone says nothing: a plain may be as wide as it likes. */
static bool is_too_large(const Sizes *sizes)
{
    if (sizes->wall > 0)
        return sizes->width > 200 && sizes->wall > (sizes->width > 2000 ? 8 : 50);
    return sizes->width > 2000 && sizes->triangles > 100 && sizes->edge > 50;
}

/* The unit in which its sizes come nearest to the usual ones. The first is the commonest, and is
 * taken unless another fits three times as well. */
static Unit likeliest(const Sizes *sizes, const Unit *units, size_t count)
{
    double excess = sizes->width / USUAL_WIDTH;
    if (sizes->wall > 0)
        excess = sqrt(excess * sizes->wall / USUAL_WALL);
    Unit best = units[0];
    double least = fabs(log(excess * best.scale)) - log(3);
    for (size_t i = 1; i < count; i++)
        if (fabs(log(excess * units[i].scale)) < least) {
            best = units[i];
            least = fabs(log(excess * best.scale));
        }
    return best;
}

static bool has_floor(const Level *level)
{
    return level->ground.plan.surfaces.count > 0 || level->props.count > 0 ||
           level->models.count > 0;
}

bool level_is_implausible(const Level *level, char text[static DOUBT_SIZE])
{
    static const Unit smaller[] = {{0.01, "is in centimetres"}, {0.001, "is in millimetres"}};
    static const Unit larger[] = {{100, "was taken for centimetres"},
                                  {1000, "was taken for millimetres"}};
    /* A heightmap's size is what its manifest says. */
    if (level->ground.fields.count > 0)
        return false;
    Sizes sizes = measure(level);
    bool is_small = sizes.triangles > 0 && is_too_small(&sizes);
    if (is_small || is_too_large(&sizes)) {
        Unit unit = likeliest(&sizes, is_small ? larger : smaller, COUNT_OF(smaller));
        snprintf(
            text, DOUBT_SIZE,
            "the level is %.*f m wide and %.*f m high, which seems too %s for a body of 1.8 m; "
            "if it %s, give --scale %g",
            is_small ? 3 : 0, sizes.width, is_small ? 3 : 0, sizes.height,
            is_small ? "small" : "large", unit.unit, unit.scale * level->survey.scale);
        return true;
    }
    const char *cause = "there is no floor to stand on; if Z is up in the file, give --up z";
    if (sizes.triangles == 0)
        cause =
            level->survey.triangles == 0
                ? "the level has no triangles"
                : "nothing that the level draws is solid; `footing inspect` lists its colliders";
    snprintf(text, DOUBT_SIZE, "%s", cause);
    return !has_floor(level);
}
