#include "world/collide/occupants.h"

#include <stdlib.h>

#include "base/order.h"
#include "world/collide/footprint.h"
#include "world/collide/overlap.h"
#include "world/collide/trace_frames.h"

/* One shape, in the coordinates of the frame that is being searched. */
typedef struct {
    const World *world;
    const Placing *placing;
    Occupants *found;
    long *work;
    const Shape *drawn;
    Convex shape;
    Box box;
    const Frame *site; /* the building that it is in, whose outer walls it doesn't meet */
    Id last_frame;     /* whose face was found last; its others need no test */
} Search;

static bool admits(const Search *search, Id id, uint16_t group, uint16_t mask)
{
    const Placing *placing = search->placing;
    return (group & placing->filter.mask) && !is_ignored(placing->filter.ignore, id) &&
           (!placing->group || (mask & *placing->group));
}

static Convex place(const Search *search, const Shape *shape, const Pose *pose)
{
    Convex convex = shape_place(shape, pose);
    convex.work = search->work;
    convex.pacer = search->world->pacer;
    return convex;
}

static void pay(const Search *search, long work)
{
    world_pause(search->world);
    *search->work -= work + convex_work(&search->shape);
}

static bool overlaps(const Search *search, const Convex *other)
{
    Box bounds = convex_bounds(other);
    if (--*search->work < 0 || !box_overlaps(&bounds, &search->box))
        return false;
    pay(search, OVERLAP_WORK + convex_work(other));
    return convex_overlaps(&search->shape, other);
}

static bool note(const Search *search, Id id)
{
    return ARRAY_PUSH(&search->found->ids, id);
}

static bool try_envelope(const Search *search, const Envelope *envelope, const Pose *pose, Id id)
{
    for (size_t i = 0; i < envelope->count; i++) {
        Convex other = place(search, &envelope->items[i], pose);
        if (overlaps(search, &other))
            return note(search, id);
    }
    return true;
}

static bool visit_face(void *context, const Triangle *face, const Frame *of)
{
    Search *search = context;
    const Prop *owner = level_owner(search->world->level, face->flags);
    if (of->id ? of->id == search->last_frame || is_ignored(search->placing->filter.ignore, of->id)
               : search->found->level)
        return true;
    if (!(face->flags & FACE_BLOCKS_MOVE) ||
        ((face->flags & FACE_OUTER) && (of == search->site || of->kind != FRAME_BUILDING)) ||
        (owner && !admits(search, owner->id, owner->group, owner->mask)))
        return true;
    pay(search, 0);
    if (!convex_overlaps_triangle(&search->shape, face))
        return true;
    search->found->level |= !of->id;
    search->last_frame = of->id;
    return !of->id || note(search, of->id);
}

static bool visit_object(void *context, uint32_t slot)
{
    const Search *search = context;
    const Object *other = &search->world->objects.items[slot];
    return !box_overlaps(&other->bounds, &search->box) || !object_blocks(other, FACE_BLOCKS_MOVE) ||
           !admits(search, other->id, other->spec.group, other->spec.mask) ||
           try_envelope(search, &other->spec.envelope, &other->pose, other->id);
}

static bool visit_body(void *context, uint32_t slot)
{
    const Search *search = context;
    const Body *body = &search->world->bodies.items[slot];
    const BodySettings *settings = &body->profile->settings;
    Convex cylinder = convex_standing(body->move.feet, settings->radius, settings->height);
    return !admits(search, body->id, settings->group, settings->mask) ||
           !overlaps(search, &cylinder) || note(search, body->id);
}

/* From outside a vehicle is its envelope. Aboard, it is its floors and walls, if it has any. */
static bool try_frame(Search *search, const Frame *frame)
{
    if (frame->parent && frame->kind != FRAME_VEHICLE)
        return true;
    if (!frame->parent ||
        (frame_is_within(search->placing->frame, frame) && model_has_interior(frame->model))) {
        search->site =
            frame_covering(search->world, frame, vec3_lerp(search->box.min, search->box.max, 0.5));
        return frames_scan(&(FrameScan){search->world, frame, &search->box, visit_face, search,
                                        search->work, .skips_vehicles = true, .stays_inside = true,
                                        .highest_roof = INFINITY});
    }
    return !admits(search, frame->id, frame->group, frame->mask) ||
           try_envelope(search, &frame->model->envelope, &POSE_IDENTITY, frame->id);
}

static Pose pose_in(const Placing *placing, const Frame *frame)
{
    if (frame == placing->frame)
        return placing->pose;
    Pose outer = pose_compose(&placing->frame->pose, &placing->pose),
         inverse = pose_inverse(&frame->pose);
    return pose_compose(&inverse, &outer);
}

static bool search_frame(void *context, const Frame *frame, const Box *box)
{
    (void)box;
    Search *search = context;
    const World *world = search->world;
    Pose pose = pose_in(search->placing, frame);
    search->shape = place(search, search->drawn, &pose);
    search->box = convex_bounds(&search->shape);
    return try_frame(search, frame) &&
           broad_phase_scan(&world->near_objects, frame->number, &search->box, visit_object, search,
                            search->work) &&
           broad_phase_scan(&world->near_bodies, frame->number, &search->box, visit_body, search,
                            search->work);
}

static int by_id(const void *first, const void *second, void *world)
{
    world_pause(world);
    return ORDER(*(const Id *)first, *(const Id *)second);
}

static void sort_out(const World *world, Occupants *found)
{
    Id *ids = found->ids.items;
    size_t kept = 0;
    if (ids)
        qsort_r(ids, found->ids.count, sizeof *ids, by_id, (void *)world);
    for (size_t i = 0; ids && i < found->ids.count; i++)
        if (kept == 0 || ids[i] != ids[kept - 1])
            ids[kept++] = ids[i];
    found->ids.count = kept;
}

bool occupants_find(const World *world, const Placing *placing, Occupants *found, Error *error)
{
    if (!position_check(placing->pose.origin, "position", error))
        return false;
    long work = QUERY_WORK;
    Pose outer = pose_in(placing, &world->ground);
    bool ok = true;
    for (size_t i = 0; ok && i < placing->envelope->count; i++) {
        Search search = {world, placing, found, &work, .drawn = &placing->envelope->items[i]};
        Convex shape = shape_place(search.drawn, &outer);
        Box box = convex_bounds(&shape);
        ok = overlap_frames(world, &box, search_frame, &search, &work);
    }
    if (work < 0)
        return FAIL(error, ERROR_LIMIT,
                    "the overlap takes too much work; ask about smaller shapes");
    sort_out(world, found);
    return ok || FAIL_MEMORY(error);
}
