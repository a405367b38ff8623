#include "nav/contents.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/order.h"
#include "base/random.h"
#include "nav/links.h"
#include "nav/solids.h"
#include "world/collide/trace.h"
#include "world/collide/trace_frames.h"

/* In metres. Sizes are rounded to these on the safe side, so that similar bodies share tiles. */
#define RADIUS_GRAIN 0.025
#define HEIGHT_GRAIN 0.05
#define LEAST_CELL (1.0 / 32)
/* An upright object within these measures may be a door. */
#define DOOR_THICKNESS 0.5
#define DOOR_WIDTH 6.0
#define DOOR_HEIGHT 1.5
/* A box with too many footprints for one scan is halved up to this often. */
#define MAX_HALVINGS 8

static double rounded_up(double length, double grain)
{
    return ceil(length / grain - 1e-6) * grain;
}

NavView nav_view(const World *world, const Frame *frame, const Profile *profile, bool skips_movers)
{
    const BodySettings *settings = &profile->settings;
    NavScale scale = {
        .radius = greater(rounded_up(settings->radius, RADIUS_GRAIN), 2 * LEAST_CELL),
        .height = rounded_up(settings->height, HEIGHT_GRAIN),
        .step = greater(-rounded_up(-settings->step, HEIGHT_GRAIN), LEAST_STEP),
        .cell = LEAST_CELL,
    };
    scale.foot = 0.85 * scale.radius;
    while (4 * scale.cell <= scale.radius + 1e-6)
        scale.cell *= 2;
    Box bounds = frame->space->bounds;
    Vec3 middle = box_is_empty(bounds) ? vec3(0, 0, 0) : vec3_lerp(bounds.min, bounds.max, 0.5);
    scale.origin = vec3(floor(middle.x), floor(middle.y), floor(middle.z));
    return (NavView){world, frame, profile, scale, skips_movers};
}

/* An object, or a vehicle from outside. */
typedef struct {
    Id id;
    const char *model; /* or NULL */
    const Envelope *envelope;
    const Pose *pose;
    bool is_solid, is_one_way, is_panel;
    const Object *ladder; /* if it is one, and so not solid at all */
} Thing;

typedef struct Census Census;
struct Census {
    const NavView *view;
    Box box;
    void (*take_thing)(Census *census, const Thing *thing);
    void (*take_building)(Census *census, const Frame *building);
    bool has_skipped;
};

static bool skips(Census *census, bool has_moved, double changed_ms)
{
    const NavView *view = census->view;
    bool is_skipped = view->skips_movers && is_settling(view->world, has_moved, changed_ms);
    census->has_skipped |= is_skipped;
    return is_skipped;
}

static bool is_panel(const Object *object)
{
    if (object->spec.mass > 0 || object->bounds.max.y - object->bounds.min.y < DOOR_HEIGHT)
        return false;
    Box own = envelope_bounds(&object->spec.envelope, &POSE_IDENTITY);
    Vec3 size = vec3_sub(own.max, own.min);
    double thickness = lesser(size.x, size.z), width = greater(size.x, size.z);
    return object->pose.y.y > 0.999 && thickness <= DOOR_THICKNESS && width <= DOOR_WIDTH &&
           width > 1.5 * thickness;
}

static bool count_object(void *context, uint32_t slot)
{
    Census *census = context;
    const Object *object = &census->view->world->objects.items[slot];
    const ObjectSpec *spec = &object->spec;
    bool is_ladder = spec->medium == MEDIUM_LADDER,
         may_block = spec->medium == MEDIUM_NONE && (spec->blocks & FACE_BLOCKS_MOVE);
    if (box_overlaps(&object->bounds, &census->box) && (is_ladder || may_block) &&
        profile_meets(census->view->profile, spec->group, spec->mask) &&
        !skips(census, object->has_moved, object->changed_ms))
        census->take_thing(census, &(Thing){object->id, spec->model, &spec->envelope, &object->pose,
                                            spec->solid || is_ladder, spec->one_way,
                                            may_block && !spec->one_way && is_panel(object),
                                            is_ladder ? object : NULL});
    return true;
}

static bool count_frame(void *context, uint32_t slot)
{
    Census *census = context;
    const Frame *frame = census->view->world->frames.items[slot];
    if (!box_overlaps(&frame->bounds, &census->box))
        return true;
    if (frame->kind == FRAME_BUILDING)
        census->take_building(census, frame);
    else if (frame->kind == FRAME_VEHICLE &&
             profile_meets(census->view->profile, frame->group, frame->mask) &&
             !skips(census, frame->history->count > 1, frame->changed_ms))
        census->take_thing(census, &(Thing){frame->id, frame->model->name, &frame->model->envelope,
                                            &frame->local, .is_solid = true});
    return true;
}

static void census_take(Census *census, TilePlace place)
{
    const NavView *view = census->view;
    long work = LONG_MAX;
    census->box = tile_box(&view->scale, place, -ENDLESS, ENDLESS);
    broad_phase_scan(&view->world->near_frames, view->frame->number, &census->box, count_frame,
                     census, &work);
    broad_phase_scan(&view->world->near_objects, view->frame->number, &census->box, count_object,
                     census, &work);
}

/* ---- Stamps ---- */

/* Things are added up, since the order in which they are found says nothing about them. */
typedef struct {
    Census census;
    uint64_t buildings, others, panels, solid_panels;
    size_t panel_count;
    Thing doors[MAX_TILE_DOORS];
} Stamping;

static uint64_t mix(uint64_t sum, uint64_t value)
{
    return random_bits(&(Random){sum ^ value});
}

/* Of a value that is all doubles. */
static uint64_t mix_numbers(uint64_t sum, const void *numbers, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof sum) {
        uint64_t bits;
        memcpy(&bits, (const char *)numbers + at, sizeof bits);
        sum = mix(sum, bits);
    }
    return sum;
}
#define MIX(sum, value) mix_numbers(sum, &(value), sizeof(value))

/* A sample will do, since the thing's id and its model's name have all but said which it is. */
static uint64_t digest_hull(uint64_t sum, const Hull *hull)
{
    sum = mix(mix(sum, hull->corners.count), hull->mesh.faces.count);
    for (size_t i = 0; i < hull->points.count; i += 1 + hull->points.count / 8)
        sum = MIX(sum, hull->points.items[i]);
    return sum;
}

static uint64_t digest_thing(const Thing *thing)
{
    uint64_t sum =
        MIX(mix(mix(thing->is_one_way, !thing->ladder), (uint64_t)thing->id), *thing->pose);
    for (const char *letter = thing->model; letter && *letter; letter++)
        sum = mix(sum, (uint8_t)*letter);
    for (size_t i = 0; i < thing->envelope->count; i++) {
        const Shape *shape = &thing->envelope->items[i];
        sum = MIX(MIX(MIX(mix(sum, shape->kind), shape->half), shape->centre), shape->rotation);
        sum = shape->hull ? digest_hull(sum, shape->hull) : sum;
    }
    return sum;
}

static void stamp_thing(Census *census, const Thing *thing)
{
    Stamping *stamping = (Stamping *)census;
    uint64_t digest = digest_thing(thing);
    if (!thing->is_panel) {
        stamping->others += thing->is_solid ? digest : 0;
        return;
    }
    stamping->panels += ~digest;
    stamping->solid_panels += thing->is_solid ? digest : 0;
    if (stamping->panel_count++ < MAX_TILE_DOORS)
        stamping->doors[stamping->panel_count - 1] = *thing;
}

/* Their order is that in which their footprints are cut, so it does count. */
static void stamp_building(Census *census, const Frame *building)
{
    Stamping *stamping = (Stamping *)census;
    stamping->buildings =
        MIX(mix(stamping->buildings, (uintptr_t)building->model), building->local);
}

static int by_id(const void *a, const void *b)
{
    return ORDER(((const Thing *)a)->id, ((const Thing *)b)->id);
}

TileStamp contents_stamp(const NavView *view, TilePlace place)
{
    Stamping stamping = {.census = {view, .take_thing = stamp_thing, stamp_building}};
    census_take(&stamping.census, place);
    TileStamp stamp = {.has_skipped = stamping.census.has_skipped};
    bool has_doors = stamping.panel_count <= MAX_TILE_DOORS;
    if (has_doors)
        qsort(stamping.doors, stamping.panel_count, sizeof(Thing), by_id);
    for (size_t i = 0; has_doors && i < stamping.panel_count; i++)
        stamp.shut |= stamping.doors[i].is_solid << i;
    const BodySettings *settings = &view->profile->settings;
    uint64_t layers =
        view->world->level->props.count ? settings->group * 65536U + settings->mask : 0;
    uint64_t key = mix(mix(MIX(layers, view->scale), (uint32_t)place.x), (uint32_t)place.z);
    key = mix(mix(key, (uintptr_t)view->frame->model), stamping.buildings);
    stamp.key = mix(key, stamping.others + (has_doors ? stamping.panels : stamping.solid_panels));
    return stamp;
}

/* ---- Copies ---- */

typedef struct {
    Census census;
    TileSource *source;
    Trace trace;
    IdMap seen; /* the digests of faces */
    ARRAY(Thing) things;
    size_t panel_count;
    uint32_t role; /* of the thing whose faces are being shown */
    bool is_short; /* of memory */
} Copying;

static bool copy_triangle(Copying *copying, Triangle triangle, uint32_t role)
{
    triangle.surface = role;
    if (copying->source->triangles.count > MAX_TILE_TRIANGLES)
        return false;
    copying->is_short |= !ARRAY_PUSH(&copying->source->triangles, triangle);
    return !copying->is_short;
}

/* A scan shows a face once for each cell of the grid that it crosses. */
static bool is_new(Copying *copying, const Triangle *triangle)
{
    uint64_t sum = MIX(MIX(MIX(triangle->flags, triangle->a), triangle->b), triangle->c);
    Id digest = (Id)(sum & MAX_ID) | 1;
    if (id_map_find(&copying->seen, digest))
        return false;
    if (id_map_admit(&copying->seen, digest, ENTITY_OBJECT, &(Error){0}))
        id_map_add(&copying->seen, digest, ENTITY_OBJECT);
    return true;
}

/* An elevator's floor comes and goes, and a sky box would spread the voxels over its height. */
static bool copy_face(void *context, const Triangle *triangle, const Frame *of)
{
    Copying *copying = context;
    const NavView *view = copying->census.view;
    world_pause(view->world);
    Box play = view->world->level->play_bounds, bounds = triangle_bounds(triangle);
    if (!trace_meet(&copying->trace, triangle, of) || (of->lift && of != view->frame) ||
        (!of->parent && !box_is_empty(play) && !box_overlaps(&play, &bounds)) ||
        !is_new(copying, triangle))
        return true;
    return copy_triangle(copying, *triangle,
                         triangle->flags & FACE_OUTER ? ROLE_OUTER
                         : of->kind == FRAME_BUILDING ? ROLE_INDOOR
                                                      : ROLE_SOLID);
}

static void copy_faces(Copying *copying, Box box, int halvings)
{
    const NavView *view = copying->census.view;
    size_t before = copying->source->triangles.count;
    long work = LONG_MAX;
    frames_scan(&(FrameScan){view->world, view->frame, &box, copy_face, copying, &work,
                             .skips_vehicles = true, .stays_inside = true,
                             .highest_roof = INFINITY});
    if (work >= 0 || halvings == MAX_HALVINGS)
        return;
    copying->source->triangles.count = before;
    id_map_free(&copying->seen);
    copying->seen = (IdMap){0};
    Box first = box, second = box;
    if (halvings % 2)
        first.max.x = second.min.x = (box.min.x + box.max.x) / 2;
    else
        first.max.z = second.min.z = (box.min.z + box.max.z) / 2;
    copy_faces(copying, first, halvings + 1);
    copy_faces(copying, second, halvings + 1);
}

static bool copy_facet(void *context, const Triangle *triangle)
{
    Copying *copying = context;
    return (copying->role == ROLE_ONE_WAY && !(triangle->flags & FACE_FLOOR)) ||
           copy_triangle(copying, *triangle, copying->role);
}

static void list_thing(Census *census, const Thing *thing)
{
    Copying *copying = (Copying *)census;
    copying->panel_count += thing->is_panel;
    copying->is_short |= !ARRAY_PUSH(&copying->things, *thing);
}

static void copy_things(Copying *copying)
{
    if (copying->things.count)
        qsort(copying->things.items, copying->things.count, sizeof(Thing), by_id);
    uint32_t door = ROLE_DOOR;
    for (size_t i = 0; i < copying->things.count; i++) {
        const Thing *thing = &copying->things.items[i];
        bool is_door = thing->is_panel && copying->panel_count <= MAX_TILE_DOORS;
        copying->role = is_door ? door++ : thing->is_one_way ? ROLE_ONE_WAY : ROLE_SOLID;
        if (thing->ladder)
            copying->is_short |= !links_add_object(copying->source, thing->ladder);
        else if (is_door || thing->is_solid)
            solids_show_triangles(thing->envelope, thing->pose, &copying->census.box,
                                  copying->trace.profile->upright, copy_facet, copying);
    }
}

static void list_building(Census *census, const Frame *building)
{
    Copying *copying = (Copying *)census;
    copying->is_short |= !links_add_model(copying->source, building->model, &building->local);
}

bool contents_copy(const NavView *view, TilePlace place, TileSource *source)
{
    *source = (TileSource){.scale = view->scale, .place = place};
    Copying copying = {.census = {view, .take_thing = list_thing, list_building},
                       .source = source,
                       .trace = trace_of(view->world, view->frame, view->profile)};
    census_take(&copying.census, place);
    copying.is_short |= !links_add_model(source, view->frame->model, &POSE_IDENTITY);
    copy_faces(&copying, copying.census.box, 0);
    copy_things(&copying);
    free(copying.things.items);
    id_map_free(&copying.seen);
    if (source->triangles.count > MAX_TILE_TRIANGLES)
        source->triangles.count = 0;
    return !copying.is_short;
}

void tile_source_free(TileSource *source)
{
    free(source->triangles.items);
    free(source->links.items);
    *source = (TileSource){0};
}
