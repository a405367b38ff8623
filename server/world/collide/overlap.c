#include "world/collide/overlap.h"

typedef struct {
    const World *world;
    const Box *box;
    FrameBoxVisitor *visit;
    void *context;
    long *work;
} Descent;

static bool descend(Descent *descent, const Frame *frame);

static bool descend_to_child(void *context, uint32_t slot)
{
    Descent *descent = context;
    return descend(descent, descent->world->frames.items[slot]);
}

static bool descend(Descent *descent, const Frame *frame)
{
    const World *world = descent->world;
    Box box = *descent->box;
    if (frame->parent) {
        Pose inverse = pose_inverse(&frame->pose);
        box = box_grown(pose_box(&inverse, box), TOUCH_DEPTH);
    }
    if (frame->kind != FRAME_BUILDING && !descent->visit(descent->context, frame, &box))
        return false;
    Box wide = box_grown(box, overlap_margin(world));
    return frame->children == 0 ||
           world->near_frames.count == world->frame_counts[FRAME_BUILDING] ||
           broad_phase_scan(&world->near_frames, frame->number, &wide, descend_to_child, descent,
                            descent->work);
}

bool overlap_frames(const World *world, const Box *box, FrameBoxVisitor *visit, void *context,
                    long *work)
{
    return descend(&(Descent){world, box, visit, context, work}, &world->ground);
}

typedef struct {
    const World *world;
    const Box *box; /* in the frame that is being searched */
    BodyVisitor *visit;
    void *context;
    long *work;
} Search;

static bool show(void *context, uint32_t slot)
{
    const Search *search = context;
    world_pause(search->world);
    const Body *body = &search->world->bodies.items[slot];
    Box bounds = body_bounds(body);
    return !box_overlaps(search->box, &bounds) ||
           search->visit(search->context, body, frame_to_world(body->move.frame, body->move.feet));
}

static bool search_frame(void *context, const Frame *frame, const Box *box)
{
    Search *search = context;
    search->box = box;
    return broad_phase_scan(&search->world->near_bodies, frame->number, box, show, search,
                            search->work);
}

bool overlap_bodies(const World *world, const Box *box, BodyVisitor *visit, void *context,
                    long *work)
{
    return overlap_frames(world, box, search_frame, &(Search){world, box, visit, context, work},
                          work);
}
