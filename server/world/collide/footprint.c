#include "world/collide/footprint.h"

#include <limits.h>

#include "world/collide/cutout.h"

static bool misses(void *context, const Triangle *piece)
{
    double height;
    return !triangle_height_at(piece, *(const Vec2 *)context, &height);
}

bool frame_covers(const Frame *frame, Vec2 place)
{
    Box box = {vec2_at(place, -1), vec2_at(place, 1)};
    long work = LONG_MAX;
    return frame->model->footprint.grid &&
           !space_scan(&frame->model->footprint, &box, misses, &place, &work);
}

static bool is_no_piece(void *context, const Triangle *piece)
{
    (void)context, (void)piece;
    return false;
}

bool frame_may_cut(const Frame *frame, Vec2 place)
{
    Box box = box_grown((Box){vec2_at(place, 0), vec2_at(place, 0)}, 2 * CUT_MARGIN);
    return !space_scan(&frame->model->footprint, &box, is_no_piece, NULL, &(long){LONG_MAX});
}

bool frame_opens_near(const Frame *frame, const Box *box, double range)
{
    Vec3 centre = vec3_lerp(box->min, box->max, 0.5);
    double reach = vec2_length(vec2_of(vec3_sub(box->max, centre))) + range;
    for (size_t i = 0; i < frame->model->openings.count; i++) {
        const Segment *opening = &frame->model->openings.items[i];
        Vec2 along = vec2_of(vec3_sub(opening->to, opening->from)),
             apart = vec2_of(vec3_sub(centre, opening->from));
        double t = clamp(vec2_dot(apart, along) / greater(vec2_dot(along, along), 1e-30), 0, 1);
        apart = vec2_sub(apart, vec2_scale(along, t));
        double floor = opening->from.y + (opening->to.y - opening->from.y) * t;
        if (vec2_dot(apart, apart) <= reach * reach && box->max.y >= floor &&
            box->min.y <= floor + WALL_HEIGHT)
            return true;
    }
    return false;
}

typedef struct {
    Vec3 centre;
    double radius;
} Disc;

static bool is_off_disc(void *context, const Triangle *piece)
{
    const Disc *disc = context;
    return vec3_distance(triangle_closest(piece, disc->centre), disc->centre) >= disc->radius;
}

bool frame_meets_disc(const Frame *frame, Vec2 centre, double radius)
{
    Disc disc = {vec2_at(vec2_of(pose_unapply(&frame->local, vec2_at(centre, 0))), 0), radius};
    Box box = box_grown((Box){disc.centre, disc.centre}, radius);
    long work = LONG_MAX;
    return frame->model->footprint.grid &&
           !space_scan(&frame->model->footprint, &box, is_off_disc, &disc, &work);
}

typedef struct {
    const World *world;
    Vec3 point;
    const Frame *last;
} Covering;

static bool leaves_bare(void *context, uint32_t slot)
{
    Covering *covering = context;
    const Frame *frame = covering->last = covering->world->frames.items[slot];
    return frame->kind != FRAME_BUILDING ||
           !frame_covers(frame, vec2_of(pose_unapply(&frame->local, covering->point)));
}

const Frame *frame_covering(const World *world, const Frame *parent, Vec3 point)
{
    Covering covering = {world, point, NULL};
    long work = LONG_MAX;
    bool bare = broad_phase_scan(&world->near_frames, parent->number, &(Box){point, point},
                                 leaves_bare, &covering, &work);
    return bare ? NULL : covering.last;
}

bool frame_is_way_in(const Frame *frame, Vec3 feet, const Profile *profile, double range)
{
    Box shins = {feet, vec3_raised(feet, profile->settings.step + profile->hover)};
    return frame_opens_near(frame, &shins, profile->settings.radius + frame->overhang + range);
}
