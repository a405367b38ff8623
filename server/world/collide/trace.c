#include "world/collide/trace.h"

#include "geometry/convex.h"
#include "world/collide/footprint.h"
#include "world/collide/one_way.h"
#include "world/collide/trace_frames.h"

typedef struct {
    Trace *trace;
    FacetScan facets;
    const Pose *pose; /* of the frame whose objects are shown, or NULL for the body's own */
    const Box *box;   /* in that frame */
} Look;

bool trace_meet(Trace *trace, const Triangle *triangle, const Frame *of)
{
    const Level *level = trace->world->level;
    if ((of->id != 0 && of->id == trace->ignored) ||
        !face_stops(level, triangle->flags, trace->profile) ||
        ((triangle->flags & FACE_OUTER) &&
         (of->kind != FRAME_BUILDING || of == trace->site || of == trace->frame->parent)))
        return false;
    const Prop *owner = level_owner(level, triangle->flags);
    trace->shown =
        (Obstacle){surface_ref(of, triangle->surface), owner ? owner->id : of->id, false};
    return true;
}

static bool show_face(void *context, const Triangle *triangle, const Frame *of)
{
    const Look *look = context;
    return !trace_meet(look->trace, triangle, of) ||
           look->facets.visit(look->facets.context, (Solid){.triangle = triangle});
}

static bool show_own_face(void *context, const Triangle *triangle)
{
    return show_face(context, triangle, ((const Look *)context)->trace->frame);
}

static bool object_stops(const Trace *trace, const Object *object)
{
    return object->id != trace->ignored && object_blocks(object, FACE_BLOCKS_MOVE) &&
           profile_meets(trace->profile, object->spec.group, object->spec.mask);
}

static bool is_elsewhere(const Trace *trace, const Object *object)
{
    for (int i = 0; i < trace->push_count; i++)
        if (trace->pushes[i].object == object)
            return true;
    for (int i = 0; i < trace->carrier_count; i++)
        if (trace->carriers[i].object == object)
            return true;
    return false;
}

static bool show_envelope(const Look *look, const Envelope *envelope, const Pose *pose,
                          bool one_way)
{
    for (size_t i = 0; i < envelope->count; i++) {
        Convex convex = shape_place(&envelope->items[i], pose);
        if ((!one_way || one_way_is_met(look->trace, &convex)) &&
            !facets_of_convex(&look->facets, &convex))
            return false;
    }
    return true;
}

static bool show_object(void *context, uint32_t slot)
{
    const Look *look = context;
    const Object *object = &look->trace->world->objects.items[slot];
    if (!box_overlaps(&object->bounds, look->box) || !object_stops(look->trace, object) ||
        is_elsewhere(look->trace, object))
        return true;
    look->trace->shown = (Obstacle){0, object->id, true};
    Pose pose = look->pose ? pose_compose(look->pose, &object->pose) : object->pose;
    return show_envelope(look, &object->spec.envelope, &pose, object->spec.one_way);
}

static bool show_pushed_objects(const Look *look)
{
    Trace *trace = look->trace;
    for (int i = 0; i < trace->push_count; i++) {
        const ObjectPush *push = &trace->pushes[i];
        Pose pose = pose_make(push->position, push->rotation);
        trace->shown = (Obstacle){0, push->object->id, true};
        if (!show_envelope(look, &push->object->spec.envelope, &pose, push->object->spec.one_way))
            return false;
    }
    return true;
}

/* A row's line may pass through one as it was, so that too holds only a body that is above it. */
static bool show_carriers(const Look *look)
{
    Trace *trace = look->trace;
    for (int i = 0; i < trace->carrier_count; i++) {
        const Object *object = trace->carriers[i].object;
        Pose pose = object->pose;
        pose.origin = vec3_add(pose.origin, trace->carriers[i].shift);
        trace->shown = (Obstacle){0, object->id, true};
        bool one_way = object->spec.one_way ||
                       (trace->seeks_support && !vec3_equal(pose.origin, object->pose.origin));
        if (object_stops(trace, object) &&
            !show_envelope(look, &object->spec.envelope, &pose, one_way))
            return false;
    }
    return true;
}

/* It blocks nothing, so it holds only a body that is above it, and not one on its way through. */
static bool show_past_object(void *context, uint32_t slot)
{
    const Look *look = context;
    Trace *trace = look->trace;
    const PastObject *past = &trace->world->past_objects.entries.items[slot];
    trace->shown = (Obstacle){.envelope = true};
    return !past->is_solid || past->until_ms <= trace->earliest_ms ||
           !box_overlaps(&past->bounds, look->box) ||
           !profile_meets(trace->profile, past->group, past->mask) ||
           show_envelope(look, &past->envelope, &past->pose, true);
}

static bool show_frame(void *context, const Frame *frame, const Pose *pose, const Box *box)
{
    const Look *look = context;
    Trace *trace = look->trace;
    if (trace->baked_only || (frame->id != 0 && frame->id == trace->ignored))
        return true;
    Look inside = {trace, look->facets, pose, box};
    if (!broad_phase_scan(&trace->world->near_objects, frame->number, box, show_object, &inside,
                          &trace->work))
        return false;
    if (frame->kind != FRAME_VEHICLE || frame == trace->frame->parent ||
        !profile_meets(trace->profile, frame->group, frame->mask) ||
        frame_is_way_in(frame, pose_unapply(pose, trace->feet), trace->profile, GANGWAY))
        return true;
    trace->shown = (Obstacle){0, frame->id, true};
    return show_envelope(look, &frame->model->envelope, pose, false);
}

static bool show_near_plane(void *context, Solid solid)
{
    const TraceQuery *query = context;
    return (solid.triangle && sweep_misses_plane(query->sweep, solid.triangle)) ||
           query->visit(query->context, solid);
}

static inline Look look_for(Trace *trace, TraceQuery *query)
{
    FacetScan facets = {&query->box, trace->profile->upright,
                        query->sweep ? show_near_plane : query->visit,
                        query->sweep ? query : query->context, .work = &trace->work};
    return (Look){trace, facets, NULL, &query->box};
}

/* On foot, a body gets on to a roof from a floor that is as high, or by being thrown. Its own jump
 * doesn't count, since a room with no ceiling doesn't say how high its walls are drawn. */
static double highest_roof(const Trace *trace)
{
    const Profile *profile = trace->profile;
    return profile->settings.fly ? INFINITY : trace->cap - profile->climb + profile->knee;
}

bool trace_scan_faces(Trace *trace, TraceQuery query)
{
    if (trace->alone)
        return true;
    Look look = look_for(trace, &query);
    if (trace->world->near_frames.count == 0)
        return space_scan_split(trace->frame->space, look.box, trace->split, show_own_face, &look,
                                &trace->work);
    return frames_scan(&(FrameScan){trace->world, trace->frame, look.box, show_face, &look,
                                    &trace->work, show_frame, false, trace->when, trace->split,
                                    trace->stays_inside, highest_roof(trace), query.sweep, false});
}

static bool show_body(void *context, uint32_t slot)
{
    const Look *look = context;
    Trace *trace = look->trace;
    const Body *body = &trace->world->bodies.items[slot];
    const BodySettings *own = &trace->profile->settings, *other = &body->profile->settings;
    Box bounds = body_bounds(body);
    if (!box_overlaps(&bounds, look->facets.box) || body->id == trace->self ||
        !groups_meet(own->group, own->mask, other->group, other->mask))
        return true;
    Round round = {
        vec2_of(body->move.feet), bounds.min.y, bounds.max.y, other->radius, -1, false, true};
    trace->shown = (Obstacle){0, body->id, true};
    return look->facets.visit(look->facets.context, (Solid){.round = &round});
}

typedef struct {
    Look look;
    const Sector *sector;
} PieceLook;

static bool show_piece(void *context, const Triangle *face)
{
    const PieceLook *pieces = context;
    const FacetScan *facets = &pieces->look.facets;
    return !(face->flags & FACE_PIECE) ||
           !trace_meet_piece(pieces->look.trace, pieces->sector, face->flags) ||
           facets->visit(facets->context, (Solid){.triangle = face});
}

bool trace_scan_pieces(Trace *trace, TraceQuery query, const Sector *sector)
{
    return sector->pieces.count == 0 ||
           space_scan_triangles(&sector->space, &query.box, show_piece,
                                &(PieceLook){look_for(trace, &query), sector}, &trace->work);
}

bool trace_scan_envelopes(Trace *trace, TraceQuery query, const Sector *sector)
{
    const World *world = trace->world;
    uint32_t frame = trace->frame->number;
    long *work = &trace->work;
    Look look = look_for(trace, &query);
    const BroadPhase *objects = objects_beside(sector, world), *past = &world->past_objects.near;
    if (trace->alone)
        return show_carriers(&look);
    if (trace->bodies &&
        !broad_phase_scan(&world->near_bodies, frame, look.box, show_body, &look, work))
        return false;
    return trace->baked_only ||
           ((objects->count == 0 ||
             broad_phase_scan(objects, frame, look.box, show_object, &look, work)) &&
            show_pushed_objects(&look) && show_carriers(&look) &&
            (!trace->seeks_support || past->count == 0 ||
             broad_phase_scan(past, frame, look.box, show_past_object, &look, work)));
}

typedef struct {
    Vec2 centre;
    double radius;
    int count;
} Crowd;

static bool count_body(void *context, Solid solid)
{
    Crowd *crowd = context;
    crowd->count += vec2_length(vec2_sub(solid.round->place, crowd->centre)) <
                    crowd->radius + solid.round->radius - SKIN;
    return crowd->count < 2;
}

bool trace_is_in_a_crowd(Trace *trace, double radius)
{
    Crowd crowd = {vec2_of(trace->feet), radius, 0};
    TraceQuery query = {box_grown(profile_bounds(trace->profile, trace->feet), -SKIN), NULL,
                        count_body, &crowd};
    Look look = look_for(trace, &query);
    Obstacle shown = trace->shown;
    broad_phase_scan(&trace->world->near_bodies, trace->frame->number, look.box, show_body, &look,
                     &trace->work);
    trace->shown = shown;
    return crowd.count > 1;
}

typedef struct {
    Trace *trace;
    Convex core;
    Box box, middle; /* no skin crosses the core, so it is inside whatever its middle is */
} Inside;

static bool leaves_room(void *context, uint32_t slot)
{
    const Inside *inside = context;
    const Object *object = &inside->trace->world->objects.items[slot];
    if (!box_overlaps(&object->bounds, &inside->middle) || !object_stops(inside->trace, object) ||
        object->spec.one_way)
        return true;
    for (size_t i = 0; i < object->spec.envelope.count; i++) {
        Convex shape = shape_place(&object->spec.envelope.items[i], &object->pose);
        inside->trace->work -= shape.hull ? OVERLAP_WORK : TURN_WORK;
        if (shape.hull ? convex_overlaps(&shape, &inside->core)
                       : convex_holds_middle(&shape, &inside->core))
            return false;
    }
    return true;
}

/* Over a vehicle's own floor there is room, unless it is the vehicle that is to be left. */
static bool vehicle_leaves_room(void *context, uint32_t slot)
{
    const Inside *inside = context;
    const Trace *trace = inside->trace;
    const Frame *frame = trace->world->frames.items[slot];
    Vec3 local = pose_unapply(&frame->local, inside->core.pose.origin);
    return frame->kind != FRAME_VEHICLE || !box_overlaps(&frame->bounds, &inside->box) ||
           !profile_meets(trace->profile, frame->group, frame->mask) ||
           (frame->id != trace->shunned && frame_covers(frame, vec2_of(local)) &&
            local.y > frame->model->bounds.min.y) ||
           !frame_envelope_overlaps(frame, &inside->core);
}

bool trace_engulf(Trace *trace, Vec3 feet)
{
    const Profile *profile = trace->profile;
    Inside inside = {.trace = trace,
                     .core = convex_standing(vec3_raised(feet, profile->knee), profile->core,
                                             profile->head - profile->knee)};
    inside.box = convex_bounds(&inside.core);
    inside.middle = (Box){inside.core.pose.origin, inside.core.pose.origin};
    const Sector *sector = world_sector(trace->world, trace->frame, vec2_of(feet), inside.box);
    for (size_t i = 0; sector && i < sector->pieces.count; i++)
        if (box_overlaps(&sector->bounds[i], &inside.middle) &&
            !leaves_room(&inside, sector->pieces.items[i].slot))
            return true;
    return !broad_phase_scan(objects_beside(sector, trace->world), trace->frame->number,
                             &inside.box, leaves_room, &inside, &trace->work) ||
           !broad_phase_scan(&trace->world->near_frames, trace->frame->number, &inside.box,
                             vehicle_leaves_room, &inside, &trace->work);
}
