/* Each body's eye looks at the other's whole reach, which finds whatever one of them can bring into
 * view by itself. For what takes both, one looks from a few posts in its own reach too, and both
 * look along each slit that those looks have come upon. */
#include "world/sight/sight.h"

#include "world/sight/beam.h"

#define AIM_WORK 4L /* for each column */

/* A place for an eye: toward a side of the reach, or its front, by a share of the way. */
typedef struct {
    double side, front, share;
    bool jumps;
} Post;

/* Each list ends with no share. */
static const Post CORNERS[] = {{1, 0, 1, false}, {-1, 0, 1, false}, {0, 1, 1, true}, {.share = 0}};
static const Post HALF_WAYS[] = {{1, 0, 0.5, false}, {-1, 0, 0.5, false}, {.share = 0}};

static Vec3 eye_at(const Reach *reach, const Pose *view, const Post *post)
{
    Vec2 way = vec2_of(vec3_add(vec3_scale(view->x, post->side), vec3_scale(view->z, post->front)));
    const Column *best = reach->columns;
    for (const Column *column = best + 1; column < reach->columns + reach->count; column++)
        best = vec2_dot(vec2_sub(column->place, best->place), way) > 0 ? column : best;
    double height = post->jumps ? best->high : lesser(best->low + reach->eye_height, best->high);
    return vec3_lerp(reach->eye, vec2_at(best->place, height), post->share);
}

static bool posts_are_blocked(CoverSearch *search, const Reach *own, Target *target,
                              const Post *posts, Slits *slits)
{
    for (const Post *post = posts; post->share > 0; post++)
        if (!beam_is_blocked(search, target, eye_at(own, &target->view, post), slits))
            return false;
    return true;
}

static bool slits_are_blocked(CoverSearch *search, Target targets[2], const Slits *slits)
{
    if (slits->count > MAX_SLITS)
        return false;
    for (int i = 0; i < 2 * slits->count; i++) {
        Vec3 eye;
        if (slit_eye(&slits->items[i / 2], search, slits->reaches[i % 2], &eye) &&
            !beam_is_blocked(search, &targets[i % 2], eye, NULL))
            return false;
    }
    return search->work >= 0;
}

/* Makes each a target for the other. False unless they are apart along `ahead`. */
static bool face_off(const Reach *const reaches[2], Vec3 ahead, Target targets[2])
{
    target_aim(&targets[0], reaches[1], reaches[0]->eye, ahead);
    target_aim(&targets[1], reaches[0], reaches[0]->eye, vec3_scale(ahead, -1));
    return targets[0].near + targets[1].near >= LEAST_DEPTH;
}

bool sight_is_blocked(CoverSearch *search, const Reach *first, const Reach *second)
{
    const Reach *const reaches[] = {first, second};
    Vec3 way = vec3_sub(second->eye, first->eye);
    Cover cover;
    search->leans = first->leans | second->leans;
    if (cover_find(search, &(CoverRay){.from = first->eye, .delta = way}, &cover) > 1)
        return false;
    /* Neighbours on the two sides of a wall are apart only straight across it. */
    Target targets[2];
    Vec3 across = vec3_scale(cover.face.normal, copysign(1, vec3_dot(cover.face.normal, way)));
    search->work -= AIM_WORK * (first->count + second->count);
    if (!face_off(reaches, vec3_scale(way, 1 / vec3_length(way)), targets) &&
        !face_off(reaches, across, targets))
        return false;
    Slits slits;
    slits.reaches[0] = first;
    slits.reaches[1] = second;
    slits.count = 0;
    long costs[2];
    for (int side = 0; side < 2; side++) {
        long before = search->work;
        if (!beam_is_blocked(search, &targets[side], reaches[side]->eye, &slits))
            return false;
        costs[side] = before - search->work;
    }
    int side = costs[1] < costs[0];
    if (!posts_are_blocked(search, reaches[side], &targets[side], CORNERS, &slits))
        return false;
    /* Where each sees past some of the other's cover, two openings may line up. */
    bool interlocks = targets[0].deepest + targets[1].deepest > 0;
    return (!interlocks ||
            posts_are_blocked(search, reaches[side], &targets[side], HALF_WAYS, &slits)) &&
           slits_are_blocked(search, targets, &slits);
}

/* The body is a card through its axis, as large as its outline. */
bool sight_is_blocked_now(CoverSearch *search, const Body *viewer, const Body *other)
{
    const BodySettings *settings = &other->profile->settings;
    Vec3 eye = eye_of(viewer), feet = frame_to_world(other->move.frame, other->move.feet),
         way = vec3_sub(feet, eye);
    double radius = settings->radius, run = vec2_length(vec2_of(way)), gap = run - radius;
    /* One that is right above or below has no such outline, and its reach has decided. */
    if (gap < radius)
        return true;
    Vec2 ahead = vec2_scale(vec2_of(way), 1 / run),
         side = vec2_scale(vec2(-ahead.z, ahead.x), radius * run / sqrt(gap * (run + radius)));
    double low = way.y + LEAST_DEPTH, high = way.y + settings->height;
    low = eye.y + low * run / (low < 0 ? gap : run + radius);
    high = eye.y + high * run / (high > 0 ? gap : run + radius);
    Reach card;
    card.count = 2;
    card.columns[0] = (Column){vec2_sub(vec2_of(feet), side), low, high};
    card.columns[1] = (Column){vec2_add(vec2_of(feet), side), low, high};
    Target target;
    target_aim(&target, &card, eye, vec2_at(ahead, 0));
    return beam_is_blocked(search, &target, eye, NULL);
}
