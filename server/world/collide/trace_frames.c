#include "world/collide/trace_frames.h"

#include "geometry/polygon.h"
#include "world/collide/cutout.h"
#include "world/collide/footprint.h"
#include "world/collide/roof.h"

/* In metres: how far under a vehicle's door its dock may lie, and how far a vehicle may have gone
 * from where a late player sees it. */
#define OUTSIDE_DEPTH 100.0
#define LATE_RANGE 16.0
/* So many are quicker to look at in turn than to find by place. */
#define FEW_FRAMES 32

/* One frame, as the scan's own frame sees it. */
typedef struct {
    const FrameScan *scan;
    const Frame *frame;
    const Pose *pose; /* NULL for the scan's own */
    Box box;          /* in this frame */
    Cutout *cutout;
    bool outside;       /* it is not within the scan's own frame */
    double top;         /* at which its walls end, in this frame */
    const Sweep *sweep; /* the scan's, in this frame; or NULL */
} View;

static bool scan_view(View *view);

static bool show(void *context, const Triangle *triangle)
{
    const View *view = context;
    return view->scan->visit(view->scan->context, triangle, view->frame);
}

static Triangle turned(const Triangle *triangle, const Pose *pose)
{
    Triangle moved = *triangle;
    moved.normal = pose_turn(pose, triangle->normal);
    moved.lean = vec2_length(vec2_of(moved.normal));
    moved.a = pose_apply(pose, triangle->a);
    moved.b = pose_apply(pose, triangle->b);
    moved.c = pose_apply(pose, triangle->c);
    return moved;
}

static bool show_from_space(void *context, const Triangle *triangle)
{
    View *view = context;
    Triangle moved;
    if (view->pose) {
        *view->scan->work -= TURN_WORK;
        moved = turned(triangle, view->pose);
        triangle = &moved;
    }
    /* A vehicle's riders meet nothing of the world within its footprint, whatever it runs into,
     * but for what hangs over its roof. */
    bool is_cut =
        view->cutout->count > 0 &&
        ((view->outside && view->scan->frame->kind == FRAME_VEHICLE &&
          triangle_bounds(triangle).min.y <= view->scan->frame->roof + SKIN) ||
         (view->frame->kind == FRAME_GROUND && (triangle->flags & (FACE_FLOOR | FACE_LANDSCAPE))));
    return is_cut ? cutout_show(view->cutout, triangle, show, view) : show(view, triangle);
}

static bool show_under_top(void *context, const Triangle *triangle)
{
    const View *view = context;
    if (view->scan->only_walkways ? !(triangle->flags & FACE_WALKWAY)
                                  : view->sweep && sweep_misses_plane(view->sweep, triangle))
        return true;
    if (!(triangle->flags & FACE_UNSEEN) || triangle_bounds(triangle).max.y <= view->top + SKIN)
        return show_from_space(context, triangle);
    Polygon whole, low;
    polygon_of(&whole, triangle);
    polygon_clip(&whole, AXIS_Y, -2 * ENDLESS, view->top, &low);
    Triangle part = *triangle;
    for (int i = 2; i < low.count; i++) {
        part.a = low.corners[0];
        part.b = low.corners[i - 1];
        part.c = low.corners[i];
        if (!show_from_space(context, &part))
            return false;
    }
    return true;
}

static bool show_space(const View *view, const Space *space)
{
    if (!space || !space->grid)
        return true;
    Box box = view->scan->only_walkways ? space_walkways_within(space, &view->box) : view->box;
    bool is_near = space->is_endless ? !box_is_empty(box) : box_overlaps(&space->bounds, &box);
    return !is_near || space_scan_split(space, &box, view->scan->split, show_under_top,
                                        (View *)view, view->scan->work);
}

static bool is_level_with(const Frame *car, const Box *box)
{
    return box->max.y >= car->local.origin.y + car->reach.min.y &&
           box->min.y <= car->local.origin.y + car->reach.max.y;
}

/* A gate stands in its owner's coordinates, but it is the elevator that shuts it. */
static bool show_gates(const View *view, const Frame *car)
{
    View gates = *view;
    gates.frame = car;
    for (size_t stop = 0; stop < car->lift->plan->stops.count; stop++)
        if (!show_space(&gates, elevator_gate(car, stop)))
            return false;
    return true;
}

/* Walls are baked without a top. They end at the roof for whatever can be on that. */
static double top_of(const View *view, const Frame *child, const Pose *local, const Pose *pose)
{
    if (child->kind == FRAME_ELEVATOR)
        return view->top - local->origin.y;
    bool ends = child->kind == FRAME_VEHICLE
                    ? !view->outside
                    : pose->origin.y + child->roof <= view->scan->highest_roof;
    return ends ? child->roof : INFINITY;
}

/* For one who didn't come from above, a roof is nothing from indoors or from beside the building.
 * It still holds one who is over it, and whose bounds have started afresh there. */
static bool show_roof(void *context, const Triangle *piece)
{
    const View *view = context;
    if (view->top < INFINITY)
        return show_from_space(context, piece);
    Triangle roof = *piece;
    roof.flags |= FACE_OUTER;
    return !frame_covers(view->frame, vec2_of(vec3_lerp(view->box.min, view->box.max, 0.5))) ||
           show_from_space(context, &roof);
}

static bool show_frame_at(const View *view, const Frame *child, const Pose *local)
{
    if (child == view->scan->frame || (child->kind == FRAME_VEHICLE && view->scan->skips_vehicles))
        return true;
    Pose pose = view->pose ? pose_compose(view->pose, local) : *local,
         inverse = pose_inverse(local);
    View inner = {view->scan,
                  child,
                  &pose,
                  pose_box(&inverse, view->box),
                  view->cutout,
                  view->outside,
                  top_of(view, child, local, &pose),
                  NULL};
    Sweep sweep;
    if (view->sweep && local->y.y == 1) {
        sweep = sweep_within(local, view->sweep);
        inner.sweep = &sweep;
    }
    if (view->scan->only_walkways)
        return scan_view(&inner);
    if (child->kind == FRAME_BUILDING && view->scan->highest_roof > -INFINITY &&
        !roof_scan(child, &inner.box, show_roof, &inner, view->scan->work))
        return false;
    if (view->outside && child->kind == FRAME_BUILDING && view->scan->frame->kind == FRAME_VEHICLE)
        return scan_view(&inner);
    return scan_view(&inner) &&
           (child->kind != FRAME_BUILDING || cutout_add(view->cutout, child->model, &pose));
}

static const Frame *late_vehicle(const View *view)
{
    return view->scan->when && !view->frame->parent ? view->scan->when->vehicle : NULL;
}

static bool show_child(void *context, uint32_t slot)
{
    const View *view = context;
    const Frame *child = view->scan->world->frames.items[slot];
    if (child->lift && !show_gates(view, child))
        return false;
    return child == late_vehicle(view) || (child->lift && !is_level_with(child, &view->box)) ||
           !box_overlaps(&child->bounds, &view->box) || show_frame_at(view, child, &child->local);
}

/* The broad phase has it where it is now. */
static bool show_late_vehicle(const View *view)
{
    const Frame *vehicle = late_vehicle(view);
    if (!vehicle)
        return true;
    Pose local = frame_local_at(vehicle, view->scan->when);
    Box bounds = pose_box(&local, vehicle->reach);
    return !box_overlaps(&bounds, &view->box) || show_frame_at(view, vehicle, &local);
}

/* Children come first, since they say what is cut from their parent. */
static bool scan_view(View *view)
{
    const FrameScan *scan = view->scan;
    return (!view->pose || !scan->enter ||
            scan->enter(scan->context, view->frame, view->pose, &view->box)) &&
           broad_phase_scan(&scan->world->near_frames, view->frame->number, &view->box, show_child,
                            view, scan->work) &&
           show_late_vehicle(view) && show_space(view, view->frame->space) &&
           (!view->frame->lift || show_space(view, elevator_walls(view->frame)));
}

/* Whether a box in a frame that moves is where it meets what is outside. */
static bool is_exposed(const Frame *frame, const Box *box)
{
    if (frame->kind == FRAME_ELEVATOR)
        return frame->docked;
    /* From a door, the dock may lie lower than the deck. */
    Box tall = {box->min, vec3_raised(box->max, OUTSIDE_DEPTH)};
    return frame->parent && (frame_opens_near(frame, &tall, 0) ||
                             (box->max.y > frame->roof + SKIN && frame->model->openings.count > 0));
}

static bool scan_outside(const FrameScan *scan, Cutout *cutout)
{
    const Frame *frame = scan->frame, *host = frame_host(frame->parent);
    Pose own =
        scan->when && frame->kind == FRAME_VEHICLE ? frame_pose_at(frame, scan->when) : frame->pose;
    Pose inverse = pose_inverse(&own), pose = pose_compose(&inverse, &host->pose),
         back = pose_inverse(&pose);
    View view = {scan, host, &pose, pose_box(&back, *scan->box), cutout, true, INFINITY, NULL};
    return (frame->kind != FRAME_VEHICLE || cutout_add(cutout, frame->model, &POSE_IDENTITY)) &&
           scan_view(&view);
}

bool frames_scan(const FrameScan *scan)
{
    Cutout cutout;
    cutout.box = *scan->box;
    cutout.work = scan->work;
    cutout.count = 0;
    View view = {scan, scan->frame, NULL, *scan->box, &cutout, false, INFINITY, scan->sweep};
    const Frame *frame = scan->frame;
    if (!scan_view(&view))
        return false;
    bool meets_outside =
        frame->parent && !scan->stays_inside &&
        (is_exposed(frame, scan->box) ||
         !frame_covers(frame, vec2_of(vec3_lerp(scan->box->min, scan->box->max, 0.5))));
    return !meets_outside || scan_outside(scan, &cutout);
}

typedef struct {
    const World *world;
    const Box *box;
} Look;

static bool is_away(void *context, uint32_t slot)
{
    const Look *look = context;
    return !box_overlaps(&look->world->frames.items[slot]->bounds, look->box);
}

bool frame_children_are_away(const World *world, const Frame *frame, const Box *box)
{
    if (frame->children == 0)
        return true;
    if (world->frames.count > FEW_FRAMES)
        return broad_phase_scan(&world->near_frames, frame->number, box, is_away,
                                &(Look){world, box}, &(long){ROW_WORK});
    for (size_t i = 0; i < world->frames.count; i++) {
        const Frame *child = world->frames.items[i];
        if (child && box_overlaps(&child->bounds, box) && child->parent == frame &&
            broad_phase_holds(&world->near_frames, i))
            return false;
    }
    return true;
}

bool frames_are_away(const World *world, const Frame *frame, const Box *box)
{
    return !(frame->parent && is_exposed(frame, box)) && frame_children_are_away(world, frame, box);
}

static bool is_at_rest(void *context, uint32_t slot)
{
    const Look *look = context;
    const Frame *frame = look->world->frames.items[slot];
    if (is_away(context, slot) || frame->kind != FRAME_BUILDING)
        return is_away(context, slot);
    Pose inverse = pose_inverse(&frame->local);
    Box box = pose_box(&inverse, *look->box);
    return frame_children_are_away(look->world, frame, &box);
}

bool frames_are_at_rest(const World *world, const Box *box)
{
    return broad_phase_scan(&world->near_frames, 0, box, is_at_rest, &(Look){world, box},
                            &(long){ROW_WORK});
}

/* An elevator's gates may stand anywhere. */
static bool shows_nothing(void *context, uint32_t slot)
{
    const Look *look = context;
    return !look->world->frames.items[slot]->lift && is_away(context, slot);
}

long frames_search_cost(const World *world, Box box, long most)
{
    long work = most;
    return broad_phase_scan(&world->near_frames, 0, &box, shows_nothing, &(Look){world, &box},
                            &work)
               ? most - work
               : -1;
}

typedef struct {
    const World *world;
    Vec3 point;
    double since_ms, distance;
    const Frame *nearest;
} Traffic;

static bool note_vehicle(void *context, uint32_t slot)
{
    Traffic *traffic = context;
    const Frame *frame = traffic->world->frames.items[slot];
    if (frame->kind != FRAME_VEHICLE || frame->changed_ms <= traffic->since_ms)
        return true;
    double distance = vec3_distance(
        traffic->point, vec3_max(frame->bounds.min, vec3_min(traffic->point, frame->bounds.max)));
    if (distance < traffic->distance) {
        traffic->distance = distance;
        traffic->nearest = frame;
    }
    return true;
}

const Frame *vehicle_moving_near(const World *world, Vec3 point, double since_ms)
{
    Traffic traffic = {world, point, since_ms, LATE_RANGE, NULL};
    Box box = box_grown((Box){point, point}, LATE_RANGE);
    if (world->frame_counts[FRAME_VEHICLE] > 0)
        broad_phase_scan(&world->near_frames, 0, &box, note_vehicle, &traffic, &(long){ROW_WORK});
    return traffic.nearest;
}
