#include "world/sight/cover.h"

#include "geometry/facets.h"
#include "geometry/span.h"
#include "space/raycast.h"
#include "world/collide/footprint.h"

#define RAY_WORK 8L

typedef struct {
    CoverSearch *search;
    const CoverRay *ray;
    const Frame *building; /* whose faces are being tried, or NULL */
    bool is_outside;       /* both ends of the ray are off its footprint */
    uint64_t trying;       /* the bit of the object that is */
    double *fraction;      /* of the nearest so far, or 1 */
    uint64_t *leans;       /* its bit, or 0 */
    Cover *cover;
} Finding;

bool object_is_cover(const World *world, const Object *object)
{
    return object->id && object_blocks(object, FACE_SOLID) && !object->frame->parent &&
           !object->spec.one_way && vec3_equal(object->velocity, vec3(0, 0, 0)) &&
           (!object->history ||
            vec3_equal(pose_history_velocity(object->history, world->now_ms, vec3(0, 0, 0)),
                       vec3(0, 0, 0)));
}

static bool offer(const Finding *finding, const Triangle *face, double fraction)
{
    const CoverRay *ray = finding->ray;
    const Frame *building = finding->building;
    if (fraction >= *finding->fraction ||
        (ray->accepts && !ray->accepts(ray->context, face, fraction)))
        return false;
    finding->cover->face = *face;
    finding->cover->top = building && (face->flags & FACE_UNSEEN)
                              ? building->pose.origin.y + building->roof
                              : INFINITY;
    *finding->fraction = fraction;
    *finding->leans = finding->trying;
    return true;
}

static uint32_t flags_of(const CoverRay *ray)
{
    return ray->mover ? FACE_BLOCKS_MOVE : FACE_BLOCKS_SIGHT;
}

static bool counts_for(const CoverRay *ray, uint16_t group, uint16_t mask)
{
    return ray->mover ? profile_meets(ray->mover, group, mask) : group != 0;
}

typedef struct {
    const World *world;
    Box box;
} Plot;

static bool leaves_plot_whole(void *context, uint32_t slot)
{
    const Plot *plot = context;
    const Frame *frame = plot->world->frames.items[slot];
    return frame->kind != FRAME_BUILDING || !box_overlaps(&frame->bounds, &plot->box);
}

/* Sight takes a face whole, so for it a footprint must be nowhere on that. */
static bool is_cut_away(const Finding *finding, const Triangle *face, double fraction)
{
    const World *world = finding->search->world;
    const CoverRay *ray = finding->ray;
    if (world->frame_counts[FRAME_BUILDING] == 0 || !(face->flags & (FACE_FLOOR | FACE_LANDSCAPE)))
        return false;
    if (ray->mover)
        return frame_covering(world, &world->ground,
                              vec3_add(ray->from, vec3_scale(ray->delta, fraction)));
    Plot plot = {world, triangle_bounds(face)};
    return !broad_phase_scan(&world->near_frames, 0, &plot.box, leaves_plot_whole, &plot,
                             &finding->search->work);
}

static bool try_level_face(const void *context, const Triangle *face, const SpaceHit *hit)
{
    const Finding *finding = context;
    const Prop *owner = level_owner(finding->search->world->level, face->flags);
    return (!owner || counts_for(finding->ray, owner->group, owner->mask)) &&
           !is_cut_away(finding, face, hit->fraction) && offer(finding, face, hit->fraction);
}

static bool try_building_face(const void *context, const Triangle *face, const SpaceHit *hit)
{
    const Finding *finding = context;
    const Pose *pose = &finding->building->pose;
    double height = finding->ray->from.y + finding->ray->delta.y * hit->fraction - pose->origin.y;
    if (((face->flags & FACE_OUTER) && !finding->is_outside) ||
        ((face->flags & FACE_UNSEEN) && height > finding->building->roof))
        return false;
    Triangle placed = *face;
    placed.a = pose_apply(pose, face->a);
    placed.b = pose_apply(pose, face->b);
    placed.c = pose_apply(pose, face->c);
    placed.normal = pose_turn(pose, face->normal);
    return offer(finding, &placed, hit->fraction);
}

static bool passes_through(const Finding *finding, Box box)
{
    Span span = {0, *finding->fraction};
    return span_clip_box(&span, finding->ray->from, finding->ray->delta,
                         box_grown(box, TOUCH_DEPTH));
}

static bool try_building(void *context, uint32_t slot)
{
    Finding inner = *(const Finding *)context;
    const Frame *building = inner.building = inner.search->world->frames.items[slot];
    if (building->kind != FRAME_BUILDING || !passes_through(&inner, building->bounds))
        return true;
    SpaceRay ray = {.from = pose_unapply(&building->pose, inner.ray->from),
                    .delta = pose_unturn(&building->pose, inner.ray->delta),
                    .reach = *inner.fraction,
                    .flags = flags_of(inner.ray),
                    .test = try_building_face,
                    .context = &inner};
    inner.is_outside = !frame_covers(building, vec2_of(ray.from)) &&
                       !frame_covers(building, vec2_of(vec3_add(ray.from, ray.delta)));
    inner.search->work -= 3 * RAY_WORK;
    space_cast(building->space, &ray, &(SpaceHit){0}, &inner.search->work);
    return true;
}

static void try_triangle(const Finding *finding, const Triangle *face)
{
    double fraction;
    if (triangle_ray(face, finding->ray->from, finding->ray->delta, &fraction))
        offer(finding, face, fraction);
}

/* A round thing counts as a card inside it, which faces the ray. */
static void try_round(const Finding *finding, const Round *round)
{
    Vec2 way = vec2_of(finding->ray->delta);
    double half = round->radius * (round->rounded ? M_SQRT1_2 : 1), cap = round->rounded ? half : 0;
    Vec2 side = vec2_scale(vec2(-way.z, way.x), half / greater(vec2_length(way), 1e-9));
    Vec2 ends[] = {vec2_sub(round->place, side), vec2_add(round->place, side)};
    for (int i = 0; i < 2; i++) {
        Triangle face;
        if (triangle_make(&face, vec2_at(ends[0], round->low - cap),
                          vec2_at(ends[1], round->high + cap),
                          vec2_at(ends[i], i ? round->low - cap : round->high + cap)))
            try_triangle(finding, &face);
    }
}

static bool try_solid(void *context, Solid solid)
{
    const Finding *finding = context;
    if (solid.round)
        try_round(finding, solid.round);
    else if (solid.triangle->flags & flags_of(finding->ray))
        try_triangle(finding, solid.triangle);
    return true;
}

static bool try_object(void *context, uint32_t slot)
{
    Finding inner = *(const Finding *)context;
    const CoverRay *ray = inner.ray;
    const Object *object = &inner.search->world->objects.items[slot];
    Span span = {0, *inner.fraction};
    if (!object_is_cover(inner.search->world, object) || !object_blocks(object, flags_of(ray)) ||
        !counts_for(ray, object->spec.group, object->spec.mask) ||
        !span_clip_box(&span, ray->from, ray->delta, box_grown(object->bounds, TOUCH_DEPTH)))
        return true;
    inner.trying = cover_bit(slot);
    Box way = box_grown(box_between(vec3_add(ray->from, vec3_scale(ray->delta, span.enter)),
                                    vec3_add(ray->from, vec3_scale(ray->delta, span.leave))),
                        TOUCH_DEPTH);
    FacetScan scan = {.box = &way,
                      .visit = try_solid,
                      .context = &inner,
                      .work = &inner.search->work,
                      .with_sight = true};
    for (size_t i = 0; i < object->spec.envelope.count; i++) {
        Convex convex = shape_place(&object->spec.envelope.items[i], &object->pose);
        if (!facets_of_convex(&scan, &convex))
            return false;
    }
    return true;
}

double cover_find(CoverSearch *search, const CoverRay *ray, Cover *cover)
{
    const World *world = search->world;
    double fraction = 1;
    uint64_t leans = 0;
    Finding finding = {search, ray, .fraction = &fraction, .leans = &leans, .cover = cover};
    search->work -= RAY_WORK;
    space_cast(world->ground.space,
               &(SpaceRay){ray->from, ray->delta, 0, 1, flags_of(ray), try_level_face, &finding,
                           .hint = ray->wants_first ? NULL : &search->hint},
               &(SpaceHit){0}, &search->work);
    if (fraction < 1 && !ray->wants_first)
        return fraction;
    BroadPhaseRay line = {vec2_of(ray->from), vec2_of(ray->delta), TOUCH_DEPTH, &fraction};
    if (world->frame_counts[FRAME_BUILDING] > 0)
        broad_phase_cast(&world->near_frames, 0, &line, try_building, &finding, &search->work);
    if (world->near_objects.count > 0)
        broad_phase_cast(&world->near_objects, 0, &line, try_object, &finding, &search->work);
    search->leans |= leans;
    return fraction < 1 && search->work >= 0 ? fraction : INFINITY;
}
