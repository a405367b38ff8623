#include "world/scenery.h"

#include "world/cutout.h"
#include "world/state.h"

#define TURN_WORK 3

/* One frame, as the scan's own frame sees it. */
typedef struct {
    const Scenery *scenery;
    const Frame *frame;
    const Pose *pose; /* NULL for the scan's own */
    Box box;          /* in this frame */
    Cutout *cutout;
} View;

static bool scan_view(View *view);

static bool show(void *context, const Triangle *triangle)
{
    const View *view = context;
    return view->scenery->visit(view->scenery->context, triangle, view->frame);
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
        *view->scenery->work -= TURN_WORK;
        moved = turned(triangle, view->pose);
        triangle = &moved;
    }
    bool is_cut = view->cutout->count > 0 && view->frame->kind == FRAME_GROUND &&
                  (triangle->flags & (FACE_FLOOR | FACE_LANDSCAPE));
    return is_cut ? cutout_show(view->cutout, triangle, show, view) : show(view, triangle);
}

static bool show_child(void *context, uint32_t slot)
{
    const View *view = context;
    const Frame *child = view->scenery->world->frames.items[slot];
    if (!box_overlaps(&child->bounds, &view->box))
        return true;
    Pose pose = view->pose ? pose_compose(view->pose, &child->local) : child->local,
         inverse = pose_inverse(&child->local);
    View inner = {view->scenery, child, &pose, pose_box(&inverse, view->box), view->cutout};
    return scan_view(&inner) && cutout_add(view->cutout, child->model, &pose);
}

/* Children come first, since they say what is cut from their parent. */
static bool scan_view(View *view)
{
    const Scenery *scenery = view->scenery;
    return nearby_scan(&scenery->world->near_frames, view->frame->number, &view->box, show_child,
                       view, scenery->work) &&
           space_scan(view->frame->space, &view->box, show_from_space, view, scenery->work);
}

bool scenery_scan(const Scenery *scenery)
{
    Cutout cutout;
    cutout.box = *scenery->box;
    cutout.work = scenery->work;
    cutout.count = 0;
    View view = {scenery, scenery->frame, NULL, *scenery->box, &cutout};
    return scan_view(&view);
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

bool scenery_is_plain(const World *world, const Frame *frame, const Box *box)
{
    Look look = {world, box};
    long work = ROW_WORK;
    return nearby_scan(&world->near_frames, frame->number, box, is_away, &look, &work);
}
