#include "world/surroundings.h"

#include "geometry/convex.h"
#include "world/scenery.h"
#include "world/state.h"

/* What starting a scan costs, and an exact test of two shapes. */
#define SCAN_WORK 6
#define OVERLAP_WORK 100

typedef struct {
    Surroundings *around;
    FacetScan facets;
} Look;

static inline bool show_face(void *context, const Triangle *triangle, const Frame *of)
{
    const Look *look = context;
    Surroundings *around = look->around;
    const Level *level = around->world->level;
    if ((of->id != 0 && of->id == around->ignored) ||
        !face_stops(level, triangle->flags, &around->figure->settings) ||
        ((triangle->flags & FACE_OUTER) && of == around->site))
        return true;
    const Prop *owner = level_owner(level, triangle->flags);
    around->shown =
        (Obstacle){surface_ref(of, triangle->surface), owner ? owner->id : of->id, false};

    return look->facets.visit(look->facets.context, (Solid){.triangle = triangle});
}

static bool show_own_face(void *context, const Triangle *triangle)
{
    return show_face(context, triangle, ((const Look *)context)->around->frame);
}

static bool scan_faces(Look *look)
{
    Surroundings *around = look->around;
    if (around->world->near_frames.count == 0)
        return space_scan(around->frame->space, look->facets.box, show_own_face, look,
                          &around->work);
    return scenery_scan(
        &(Scenery){around->world, around->frame, look->facets.box, show_face, look, &around->work});
}

static bool object_stops(const Surroundings *around, const Object *object, const Box *box)
{
    const BodySettings *settings = &around->figure->settings;
    return box_overlaps(&object->bounds, box) && object->id != around->ignored &&
           object_blocks(object, FACE_BLOCKS_MOVE) &&
           groups_meet(object->spec.group, object->spec.mask, settings->group, settings->mask);
}

static bool show_object(void *context, uint32_t slot)
{
    const Look *look = context;
    const Object *object = &look->around->world->objects.items[slot];
    if (!object_stops(look->around, object, look->facets.box))
        return true;
    look->around->shown = (Obstacle){0, object->id, true};
    for (size_t i = 0; i < object->spec.envelope.count; i++) {
        Convex convex = shape_place(&object->spec.envelope.items[i], &object->pose);
        if (!facets_of_convex(&look->facets, &convex))
            return false;
    }
    return true;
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

bool surroundings_scan(Surroundings *around, const Box *box, SolidVisitor *visit, void *context)
{
    const World *world = around->world;
    uint32_t frame = around->frame->number;
    long *work = &around->work;
    Look look = {around, {box, around->figure->upright, visit, context, work}};
    /* A visitor may start a scan of its own. */
    Obstacle outer = around->shown;
    bool whole =
        (*work -= SCAN_WORK) >= 0 && scan_faces(&look) &&
        (world->near_objects.count == 0 || around->baked_only ||
         nearby_scan(&world->near_objects, frame, box, show_object, &look, work)) &&
        (!around->bodies || nearby_scan(&world->near_bodies, frame, box, show_body, &look, work));
    around->shown = outer;
    return whole;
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

bool surroundings_engulf(Surroundings *around, Vec3 feet)
{
    const Figure *figure = around->figure;
    Inside inside = {.around = around,
                     .core = convex_standing(vec3_raised(feet, figure->knee), figure->core,
                                             figure->head - figure->knee)};
    inside.box = convex_bounds(&inside.core);
    return !nearby_scan(&around->world->near_objects, around->frame->number, &inside.box,
                        leaves_room, &inside, &around->work);
}
