/* What is in the way of a piece, against separating axes that are tried by brute force. */
#include "base/random.h"
#include "tests/support/level_files.h"
#include "tests/support/pieces.h"
#include "world/collide/occupants.h"

#define PLACED 12

/* How a piece is made. */
enum {
    OF_BOXES,
    OF_MESH,
    FORM_COUNT
};

static const Box WALL = {{-1.5, 0, -0.1}, {1.5, 3, 0.1}},
                 FLOOR = {{-1.5, 0, -1.5}, {1.5, 0.5, 1.5}},
                 PEG = {{-0.05, 0.1, -0.05}, {0.05, 0.3, 0.05}};
static const struct {
    const char *name;
    const Box *boxes;
    size_t count;
} KINDS[] = {{"door", DOORWAY, 3}, {"wall", &WALL, 1}, {"floor", &FLOOR, 1}, {"peg", &PEG, 1}};

typedef struct {
    size_t kind;
    Shape shapes[3];
    ObjectSpec spec;
} Made;

static Random dice = {11};

static void begin(void)
{
    stage_begin(vec3(0, 0, 0));
    obj_of_boxes("door.obj", "", DOORWAY, 3);
    obj_of_boxes("wall.obj", "", &WALL, 1);
    obj_of_boxes("floor.obj", "", &FLOOR, 1);
    obj_of_boxes("peg.obj", "", &PEG, 1);
    FILE *open = fopen(level_path("open.obj"), "w");
    obj_write_box(open, WALL, &POSE_IDENTITY, false);
    fclose(open);
    level_text("ramp.obj", "v 0 0 0\nv 3 0 0\nv 3 0.3 0\nv 0 0 1\nv 3 0 1\nv 3 0.3 1\n"
                           "f 1 3 2\nf 4 5 6\nf 1 2 5 4\nf 2 3 6 5\nf 1 4 6 3\n");
    stage_open_with_models("'door': {'file': 'door.obj'}, 'wall': {'file': 'wall.obj'},"
                           "'floor': {'file': 'floor.obj'}, 'peg': {'file': 'peg.obj'},"
                           "'open': {'file': 'open.obj'}, 'ramp': {'file': 'ramp.obj'}");
}

static void end(void)
{
    stage_end();
    level_files_remove();
}

TestSuite(occupants, .init = begin, .fini = end);

static double on_grid(int steps, double step)
{
    return step * (double)random_below(&dice, (uint64_t)steps);
}

/* On a grid most pairs only touch, or share whole faces. */
static void make(Made *made, bool is_snapped)
{
    size_t kind = made->kind = random_below(&dice, COUNT_OF(KINDS));
    Vec3 at = {on_grid(4, 1.5), on_grid(8, 0.5) - 0.5, on_grid(4, 1.5)};
    made->spec = object_of_model(KINDS[kind].name, at, on_grid(4, 90));
    if (!is_snapped) {
        made->spec.position.x += random_between(&dice, -1, 1);
        made->spec.rotation =
            quat_normalized((Quat){random_between(&dice, -0.3, 0.3), random_between(&dice, -1, 1),
                                   random_between(&dice, -0.3, 0.3), 1});
    }
    for (size_t i = 0; i < KINDS[kind].count; i++) {
        Box box = KINDS[kind].boxes[i];
        made->shapes[i] = (Shape){SHAPE_BOX, vec3_scale(vec3_sub(box.max, box.min), 0.5),
                                  vec3_lerp(box.min, box.max, 0.5), .rotation = QUAT_IDENTITY};
    }
    if (random_below(&dice, FORM_COUNT) == OF_BOXES)
        made->spec.envelope = (Envelope){made->shapes, KINDS[kind].count, 3};
}

/* The least and the greatest of its corners along an axis. */
static Vec2 span_of(const Made *made, size_t part, Vec3 axis)
{
    Pose pose = pose_make(made->spec.position, made->spec.rotation);
    Box box = KINDS[made->kind].boxes[part];
    Vec2 span = {INFINITY, -INFINITY};
    for (int i = 0; i < 8; i++) {
        Vec3 corner = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                       i & 4 ? box.max.z : box.min.z};
        double along = vec3_dot(pose_apply(&pose, corner), axis);
        span = vec2(fmin(span.x, along), fmax(span.z, along));
    }
    return span;
}

static double depth_of_parts(const Made *a, size_t i, const Made *b, size_t k)
{
    Pose p = pose_make(a->spec.position, a->spec.rotation),
         q = pose_make(b->spec.position, b->spec.rotation);
    Vec3 axes[15] = {p.x, p.y, p.z, q.x, q.y, q.z};
    double depth = INFINITY;
    for (int n = 0; n < 15; n++) {
        axes[n] = n < 6 ? axes[n] : vec3_cross(axes[n % 3], axes[3 + (n - 6) / 3]);
        double length = vec3_length(axes[n]);
        Vec2 s = span_of(a, i, axes[n]), t = span_of(b, k, axes[n]);
        depth = length > 1e-6 ? fmin(depth, fmin(s.z - t.x, t.z - s.x) / length) : depth;
    }
    return depth;
}

static double depth_of(const Made *a, const Made *b)
{
    double depth = -INFINITY;
    for (size_t i = 0; i < KINDS[a->kind].count; i++)
        for (size_t k = 0; k < KINDS[b->kind].count; k++)
            depth = fmax(depth, depth_of_parts(a, i, b, k));
    return depth;
}

static double depth_in_ground(const Made *made)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < KINDS[made->kind].count; i++) {
        low = fmin(low, span_of(made, i, vec3(0, 1, 0)).x);
        high = fmax(high, span_of(made, i, vec3(0, 1, 0)).z);
    }
    return fmin(-low, high);
}

/* A bit for each id in the way, and bit 0 for the level. */
static unsigned in_the_way(ObjectSpec given)
{
    ObjectSpec spec;
    Occupants found = {0};
    cr_assert(object_spec_copy(&spec, &given));
    object_spec_choose_meshes(&spec);
    Placing placing = {&spec.envelope, &stage.world->ground,
                       pose_make(spec.position, spec.rotation), .filter = FILTER_NONE};
    cr_assert(occupants_find(stage.world, &placing, &found, &(Error){0}));
    unsigned bits = found.level;
    for (size_t i = 0; i < found.ids.count; i++)
        bits |= 1U << found.ids.items[i];
    free(found.ids.items);
    object_spec_free(&spec);
    return bits;
}

Test(occupants, it_agrees_with_separating_axes_for_boxes_and_meshes)
{
    int overlaps = 0, touches = 0;
    Made placed[PLACED + 1], tried;
    for (int round = 0; round < 900; round++) {
        bool is_snapped = round / 30 % 3 > 0;
        for (Id id = 1; round % 30 == 0 && id <= PLACED; id++) {
            make(&placed[id], is_snapped);
            put_object(id, placed[id].spec);
        }
        make(&tried, is_snapped);
        tried.spec.position.y += round % 2 * random_between(&dice, -0.0009, 0.0009);
        unsigned found = in_the_way(tried.spec);
        for (int id = 0; id <= PLACED; id++) {
            double depth = id ? depth_of(&tried, &placed[id]) : depth_in_ground(&tried);
            cr_assert(found >> id & 1 ? depth > 0.001 : depth < 0.01, "round %d, id %d: %f deep",
                      round, id, depth);
            overlaps += depth > 0.01;
            touches += fabs(depth) < 0.001;
        }
    }
    cr_assert(overlaps > 500 && touches > 200, "%d and %d", overlaps, touches);
}

Test(occupants, a_wall_with_no_bottom_overlaps_its_twin_but_not_its_neighbour)
{
    put_object(1, object_of_model("open", vec3(0, 0, 0), 0));
    cr_assert_eq(in_the_way(object_of_model("open", vec3(0, 0, 0), 180)), 2);
    cr_assert_eq(in_the_way(object_of_model("open", vec3(1.5, 0, 0), 0)), 2);
    cr_assert_eq(in_the_way(object_of_model("open", vec3(0, 0, 0), 90)), 2);
    cr_assert_eq(in_the_way(object_of_model("open", vec3(3, 0, 0), 0)), 0);
    cr_assert_eq(in_the_way(object_of_model("open", vec3(0, 3, 0), 0)), 0);
    cr_assert_eq(in_the_way(object_of_model("open", vec3(0, 0, 0.2), 0)), 0);
}

Test(occupants, the_thin_end_of_a_ramp_only_touches_the_floor_under_it)
{
    put_object(1, object_of_model("floor", vec3(0, 0, 0), 0));
    cr_assert_eq(in_the_way(object_of_model("ramp", vec3(-1, 0.4995, 0), 0)), 0);
    cr_assert_eq(in_the_way(object_of_model("ramp", vec3(-1, 0.49, 0), 0)), 2);
}
