#include "world/surroundings.h"

#include "geometry/convex.h"
#include "world/footprint.h"
#include "world/scenery.h"
#include "world/state.h"

/* What an exact test of two shapes costs. */
#define OVERLAP_WORK 100

/* How far from a vehicle's way in a row may start and still pass its envelope, in metres. */
#define GANGWAY 1.5

typedef struct {
    Surroundings *around;
    FacetScan facets;
    const Pose *pose; /* of the frame whose objects are shown, or NULL for the body's own */
    const Box *box;   /* in that frame */
} Look;

bool surroundings_meet(Surroundings *around, const Triangle *triangle, const Frame *of)
{
    const Level *level = around->world->level;
    if ((of->id != 0 && of->id == around->ignored) ||
        !face_stops(level, triangle->flags, &around->figure->settings) ||
        ((triangle->flags & FACE_OUTER) &&
         (of->kind != FRAME_BUILDING || of == around->site || of == around->frame->parent)))
        return false;
    const Prop *owner = level_owner(level, triangle->flags);
    around->shown =
        (Obstacle){surface_ref(of, triangle->surface), owner ? owner->id : of->id, false};
    return true;
}

static bool show_face(void *context, const Triangle *triangle, const Frame *of)
{
    const Look *look = context;
    return !surroundings_meet(look->around, triangle, of) ||
           look->facets.visit(look->facets.context, (Solid){.triangle = triangle});
}

static bool show_own_face(void *context, const Triangle *triangle)
{
    return show_face(context, triangle, ((const Look *)context)->around->frame);
}

static bool object_stops(const Surroundings *around, const Object *object, const Box *box)
{
    const BodySettings *settings = &around->figure->settings;
    return box_overlaps(&object->bounds, box) && object->id != around->ignored &&
           object_blocks(object, FACE_BLOCKS_MOVE) &&
           groups_meet(object->spec.group, object->spec.mask, settings->group, settings->mask);
}

static bool show_envelope(const Look *look, const Envelope *envelope, const Pose *pose)
{
    for (size_t i = 0; i < envelope->count; i++) {
        Convex convex = shape_place(&envelope->items[i], pose);
        if (!facets_of_convex(&look->facets, &convex))
            return false;
    }
    return true;
}

static bool show_object(void *context, uint32_t slot)
{
    const Look *look = context;
    const Object *object = &look->around->world->objects.items[slot];
    if (!object_stops(look->around, object, look->box))
        return true;
    look->around->shown = (Obstacle){0, object->id, true};
    Pose pose = look->pose ? pose_compose(look->pose, &object->pose) : object->pose;
    return show_envelope(look, &object->spec.envelope, &pose);
}

static bool show_frame(void *context, const Frame *frame, const Pose *pose, const Box *box)
{
    const Look *look = context;
    Surroundings *around = look->around;
    const BodySettings *settings = &around->figure->settings;
    if (around->baked_only || (frame->id != 0 && frame->id == around->ignored))
        return true;
    Look inside = {around, look->facets, pose, box};
    if (!nearby_scan(&around->world->near_objects, frame->number, box, show_object, &inside,
                     &around->work))
        return false;
    if (frame->kind != FRAME_VEHICLE || frame == around->frame->parent ||
        !groups_meet(frame->group, frame->mask, settings->group, settings->mask) ||
        frame_is_way_in(frame, pose_unapply(pose, around->feet), around->figure, GANGWAY))
        return true;
    around->shown = (Obstacle){0, frame->id, true};
    return show_envelope(look, &frame->model->envelope, pose);
}

static bool show_near_plane(void *context, Solid solid)
{
    const Quest *quest = context;
    return (solid.triangle && sweep_misses_plane(quest->sweep, solid.triangle)) ||
           quest->visit(quest->context, solid);
}

static inline Look look_for(Surroundings *around, Quest *quest)
{
    FacetScan facets = {&quest->box, around->figure->upright,
                        quest->sweep ? show_near_plane : quest->visit,
                        quest->sweep ? quest : quest->context, &around->work};
    return (Look){around, facets, NULL, &quest->box};
}

bool surroundings_scan_faces(Surroundings *around, Quest quest)
{
    Look look = look_for(around, &quest);
    if (around->world->near_frames.count == 0)
        return space_scan(around->frame->space, look.box, show_own_face, &look, &around->work);
    return scenery_scan(&(Scenery){around->world, around->frame, look.box, show_face, &look,
                                   &around->work, show_frame, false});
}

static bool show_body(void *context, uint32_t slot)
{
    const Look *look = context;
    Surroundings *around = look->around;
    const Body *body = &around->world->bodies.items[slot];
    const BodySettings *own = &around->figure->settings, *other = &body->figure->settings;
    Box bounds = body_bounds(body);
    if (!box_overlaps(&bounds, look->facets.box) || body->id == around->self ||
        !groups_meet(own->group, own->mask, other->group, other->mask))
        return true;
    Round round = {vec2_of(body->feet), bounds.min.y, bounds.max.y, other->radius, -1, false, true};
    around->shown = (Obstacle){0, body->id, true};
    return look->facets.visit(look->facets.context, (Solid){.round = &round});
}

bool surroundings_scan_envelopes(Surroundings *around, Quest quest)
{
    const World *world = around->world;
    uint32_t frame = around->frame->number;
    long *work = &around->work;
    Look look = look_for(around, &quest);
    return (world->near_objects.count == 0 || around->baked_only ||
            nearby_scan(&world->near_objects, frame, look.box, show_object, &look, work)) &&
           (!around->bodies ||
            nearby_scan(&world->near_bodies, frame, look.box, show_body, &look, work));
}

typedef struct {
    Surroundings *around;
    Convex core;
    Box box;
} Inside;

static bool leaves_room(void *context, uint32_t slot)
{
    const Inside *inside = context;
    const Object *object = &inside->around->world->objects.items[slot];
    if (!object_stops(inside->around, object, &inside->box))
        return true;
    inside->around->work -= OVERLAP_WORK * (long)object->spec.envelope.count;
    return !object_overlaps(object, &inside->core);
}

/* Over a vehicle's own floor there is room, unless it is the vehicle that is to be left. */
static bool vehicle_leaves_room(void *context, uint32_t slot)
{
    const Inside *inside = context;
    const Surroundings *around = inside->around;
    const Frame *frame = around->world->frames.items[slot];
    const BodySettings *settings = &around->figure->settings;
    Vec3 local = pose_unapply(&frame->local, inside->core.pose.origin);
    return frame->kind != FRAME_VEHICLE || !box_overlaps(&frame->bounds, &inside->box) ||
           !groups_meet(frame->group, frame->mask, settings->group, settings->mask) ||
           (frame->id != around->shunned && frame_covers(frame, vec2_of(local)) &&
            local.y > frame->model->bounds.min.y) ||
           !frame_envelope_overlaps(frame, &inside->core);
}

bool surroundings_engulf(Surroundings *around, Vec3 feet)
{
    const Figure *figure = around->figure;
    Inside inside = {.around = around,
                     .core = convex_standing(vec3_raised(feet, figure->knee), figure->core,
                                             figure->head - figure->knee)};
    inside.box = convex_bounds(&inside.core);
    return !nearby_scan(&around->world->near_objects, around->frame->number, &inside.box,
                        leaves_room, &inside, &around->work) ||
           !nearby_scan(&around->world->near_frames, around->frame->number, &inside.box,
                        vehicle_leaves_room, &inside, &around->work);
}
