#include "world/collide/shape_cast.h"

#include "geometry/concave.h"
#include "geometry/pair.h"
#include "geometry/span.h"
#include "world/collide/footprint.h"
#include "world/collide/trace_frames.h"

/* A long move is searched in pieces, in metres, which double while they cost less than the first
 * amount of work, and are given up for shorter ones when they would cost more than the second. */
#define SHORTEST_PIECE 2.0
#define CHEAP_WORK 64
#define DEAR_WORK 4096
/* What a falling shape's test costs, in usual ones, if it may start deep within the other. */
#define DEEP_TEST_PRICE 8

/* One shape of the object, against all that is in one box. */
typedef struct {
    const ShapeCast *cast;
    const Frame *site; /* the building that it starts in, whose outer walls it doesn't meet */
    Convex shape;
    Box bounds, box;
    Vec3 delta; /* zero to ask for overlaps */
    long work;
    double fraction;
    ShapeHit stop;
} Search;

static bool is_sweep(const Search *search)
{
    return !vec3_equal(search->delta, vec3(0, 0, 0));
}

static bool meets_group(const Search *search, uint16_t group, uint16_t mask)
{
    const ObjectSpec *spec = &search->cast->object->spec;
    return groups_meet(spec->group, spec->mask, group, mask);
}

static bool is_near_path(const Search *search, Box other)
{
    Box meeting = {vec3_sub(other.min, search->bounds.max),
                   vec3_sub(other.max, search->bounds.min)};
    Span span = {0, search->fraction};
    return box_overlaps(&other, &search->box) &&
           span_clip_box(&span, vec3(0, 0, 0), search->delta, box_grown(meeting, TOUCH_DEPTH));
}

/* Of two things that are met at once, the more level one holds it up. */
static void note(Search *search, const Impact *impact, Id other, bool by_body)
{
    if (impact->fraction > search->fraction ||
        (impact->fraction == search->fraction && search->stop.blocked &&
         impact->normal.y <= search->stop.normal.y))
        return;
    search->fraction = impact->fraction;
    search->stop = (ShapeHit){true, by_body, other, impact->normal};
}

/* A mesh pays for its own faces. */
static Convex place(Search *search, const Shape *shape, const Pose *pose)
{
    Convex convex = shape_place(shape, pose);
    convex.work = &search->work;
    convex.pacer = search->cast->world->pacer;
    return convex;
}

static bool heeds(const Search *search, Id other, Vec3 normal)
{
    return !search->cast->heeds || search->cast->heeds(search->cast->context, other, normal);
}

static bool pay_for_test(Search *search, long work)
{
    world_pause(search->cast->world);
    return (search->work -= work * (1 + search->cast->surcharge)) >= 0;
}

static bool try_triangle(Search *search, const Triangle *triangle, Id id)
{
    if (!is_near_path(search, triangle_bounds(triangle)) || !heeds(search, id, triangle->normal))
        return true;
    Impact impact = {0};
    if (is_sweep(search) ? convex_sweep_triangle(&search->shape, search->delta, triangle, &impact)
                         : convex_overlaps_triangle(&search->shape, triangle))
        note(search, &impact, id, false);
    return pay_for_test(search, convex_work(&search->shape));
}

static bool visit_triangle(void *context, const Triangle *triangle, const Frame *of)
{
    Search *search = context;
    const Prop *owner = level_owner(search->cast->world->level, triangle->flags);
    return !(triangle->flags & FACE_BLOCKS_MOVE) ||
           ((triangle->flags & FACE_OUTER) && (of == search->site || of->kind != FRAME_BUILDING)) ||
           (owner && !meets_group(search, owner->group, owner->mask)) ||
           try_triangle(search, triangle, owner ? owner->id : of->id);
}

typedef struct {
    Search *search;
    Id id;
} MeshSearch;

static bool visit_mesh_face(void *context, const PlacedFace *face)
{
    const MeshSearch *mesh = context;
    return try_triangle(mesh->search, &face->triangle, mesh->id);
}

/* The shortest way out of something convex that it overlaps. */
static Vec3 way_out(const Search *search, const Convex *other)
{
    Convex own = search->shape;
    own.kind = own.kind == SHAPE_MESH ? SHAPE_HULL : own.kind;
    return pair_depth(&(Pair){.mover = &own, .obstacle = other}, -INFINITY, INFINITY).normal;
}

static bool try_convex(Search *search, const Convex *other, Id id, bool is_body)
{
    Box bounds = convex_bounds(other), inside = box_grown(bounds, -2 * TOUCH_DEPTH);
    if (!is_near_path(search, bounds))
        return --search->work >= 0;
    /* A face that doesn't count must not hide those behind it. */
    if (other->kind == SHAPE_MESH && search->cast->heeds)
        return concave_scan(other, search->bounds, search->delta, FACE_BLOCKS_MOVE, visit_mesh_face,
                            &(MeshSearch){search, id});
    long price =
        search->cast->falls && box_overlaps(&search->bounds, &inside) ? DEEP_TEST_PRICE : 1;
    Impact impact = {0};
    bool meets = is_sweep(search) ? convex_sweep(&search->shape, search->delta, other, &impact)
                                  : convex_overlaps(&search->shape, other);
    if (meets && !is_sweep(search) && search->cast->heeds)
        impact.normal = way_out(search, other);
    if (meets && heeds(search, id, impact.normal))
        note(search, &impact, id, is_body);
    return pay_for_test(search, price * (convex_work(&search->shape) + convex_work(other)));
}

static bool try_envelope(Search *search, const Envelope *envelope, const Pose *pose, Id id,
                         bool is_loose)
{
    world_pause(search->cast->world);
    for (size_t i = 0; i < envelope->count; i++) {
        Convex convex = place(search, &envelope->items[i], pose);
        /* Or crates that were put on one spot would jam in the air, and never come to rest. */
        if (is_loose && search->cast->falls && convex_holds_middle(&convex, &search->shape))
            search->work--;
        else if (!try_convex(search, &convex, id, false))
            return false;
    }
    return true;
}

static bool visit_object(void *context, uint32_t slot)
{
    Search *search = context;
    const Object *other = &search->cast->world->objects.items[slot];
    if (other == search->cast->object || !object_blocks(other, FACE_BLOCKS_MOVE) ||
        !meets_group(search, other->spec.group, other->spec.mask) ||
        !is_near_path(search, other->bounds))
        return true;
    return try_envelope(search, &other->spec.envelope, &other->pose, other->id,
                        other->spec.mass > 0);
}

static bool visit_attached(void *context, uint32_t slot)
{
    Search *search = context;
    const Object *other = &search->cast->world->objects.items[slot];
    Pose pose = pose_compose(&other->frame->local, &other->pose);
    return !object_is_attached(other) ||
           !meets_group(search, other->spec.group, other->spec.mask) ||
           try_envelope(search, &other->spec.envelope, &pose, other->id, false);
}

static bool visit_vehicle(void *context, uint32_t slot)
{
    Search *search = context;
    const World *world = search->cast->world;
    const Frame *other = world->frames.items[slot];
    if (other->kind != FRAME_VEHICLE || other->id == search->cast->object->id ||
        !meets_group(search, other->group, other->mask))
        return true;
    Pose inverse = pose_inverse(&other->local);
    Box aboard = pose_box(&inverse, search->box);
    return try_envelope(search, &other->model->envelope, &other->local, other->id, false) &&
           (!box_overlaps(&other->attached, &aboard) ||
            broad_phase_scan(&world->near_objects, other->number, &aboard, visit_attached, search,
                             &search->work));
}

static bool visit_body(void *context, uint32_t slot)
{
    Search *search = context;
    const Body *body = &search->cast->world->bodies.items[slot];
    const BodySettings *settings = &body->profile->settings;
    Convex convex = convex_standing(body->move.feet, settings->radius, settings->height);

    return !meets_group(search, settings->group, settings->mask) ||
           (search->cast->carries && movement_carrier(&body->move) == search->cast->object->id) ||
           try_convex(search, &convex, body->id, true);
}

/* Between two fractions of the move. False if that takes more than `allowed`. */
static bool search_piece(Search *search, double start, double end, long allowed)
{
    const World *world = search->cast->world;
    const Frame *frame = search->cast->object->frame;
    Box way = box_between(vec3_scale(search->delta, start), vec3_scale(search->delta, end));
    Box *box = &search->box;
    long *work = &search->work;
    *box = box_grown(
        (Box){vec3_add(search->bounds.min, way.min), vec3_add(search->bounds.max, way.max)},
        TOUCH_DEPTH);
    *work = allowed - 1;
    bool whole =
        frames_scan(&(FrameScan){world, frame, box, visit_triangle, search, work,
                                 .skips_vehicles = true, .highest_roof = INFINITY}) &&
        broad_phase_scan(&world->near_frames, frame->number, box, visit_vehicle, search, work) &&
        broad_phase_scan(&world->near_objects, frame->number, box, visit_object, search, work) &&
        (search->cast->passes_bodies ||
         broad_phase_scan(&world->near_bodies, frame->number, box, visit_body, search, work));
    *search->cast->work -= allowed - *work;
    return whole && *work >= 0;
}

static void search_path(Search *search)
{
    const long *work = search->cast->work;
    double length = greater(vec3_length(search->delta), SHORTEST_PIECE), piece = SHORTEST_PIECE;
    double reached = 0;
    while (*work >= 0) {
        double end = lesser(reached + piece / length, search->fraction);
        long allowed = piece > SHORTEST_PIECE && *work > DEAR_WORK ? DEAR_WORK : *work;
        if (!search_piece(search, reached, end, allowed)) {
            piece = greater(piece / 4, SHORTEST_PIECE);
            continue;
        }
        if (end >= search->fraction)
            return;
        reached = end;
        if (allowed - search->work < CHEAP_WORK)
            piece *= 2;
    }
    search->fraction = lesser(search->fraction, reached);
    search->stop = (ShapeHit){.blocked = true};
}

static Search search_all(const ShapeCast *cast, Vec3 delta)
{
    const Envelope *envelope = &cast->object->spec.envelope;
    Search search = {.cast = cast, .delta = delta, .fraction = 1};
    if (cast->world->near_frames.count > 0) {
        Box bounds = envelope_bounds(envelope, &cast->pose);
        search.site = frame_covering(cast->world, cast->object->frame,
                                     vec3_lerp(bounds.min, bounds.max, 0.5));
    }
    for (size_t i = 0; i < envelope->count; i++) {
        search.shape = place(&search, &envelope->items[i], &cast->pose);
        search.bounds = convex_bounds(&search.shape);
        search_path(&search);
    }
    return search;
}

ShapeHit shape_cast_advance(ShapeCast *cast, Vec3 delta)
{
    if (vec3_equal(delta, vec3(0, 0, 0)))
        return (ShapeHit){0};
    Search search = search_all(cast, delta);
    cast->pose.origin = vec3_add(cast->pose.origin, vec3_scale(delta, search.fraction));
    return search.stop;
}

ShapeHit shape_cast_overlap(const ShapeCast *cast)
{
    return search_all(cast, vec3(0, 0, 0)).stop;
}
