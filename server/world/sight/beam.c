/* The eye's picture of the target is a list of convex patches that it may yet see through. A ray
 * through one finds cover, whose outline is cut out of it, until none is left or a ray gets by. */
#include "world/sight/beam.h"

#include "world/sight/hill.h"

/* A glimpse narrower than this at the target, in metres, is a crack between two faces. */
#define CRACK 0.002
#define MAX_CORNERS 16
#define MAX_PATCHES 48
#define MAX_SHADOW_SIDES 5
#define RECENT_SHADOWS 4
#define PATCH_WORK 16

/* A direction from the eye, as its x and y for each metre of z. */
typedef struct {
    double x, y;
} Slope;

typedef struct {
    int count;
    Slope corners[MAX_CORNERS];
} Patch;

/* The directions in which one face is in the way: those with side · (x, y, 1) >= 0 for each. */
typedef struct {
    int count;
    Vec3 sides[MAX_SHADOW_SIDES];
} Shadow;

typedef struct {
    Target *target;
    Vec3 eye;         /* in the world */
    double near, far; /* the target's depths from it */
    int found;
    Shadow *recent;
    Slits *slits;
    /* The plane of the last face that had all of the target behind it, as the points p from the
     * eye with screen · p = 1, in the view's axes. It is zero until there is one. */
    Vec3 screen;
    Slope slope; /* of the ray that is being cast */
} Beam;

void target_aim(Target *target, const Reach *reach, Vec3 origin, Vec3 ahead)
{
    double level = vec2_length(vec2_of(ahead)), near = INFINITY, far = -INFINITY;
    Vec3 side = level > 1e-6 ? vec3(ahead.z / level, 0, -ahead.x / level) : vec3(1, 0, 0);
    Pose view = {side, vec3_cross(ahead, side), ahead, origin};
    Vec3 up = pose_unturn(&view, vec3(0, 1, 0)), *corner = target->corners;
    for (const Column *column = reach->columns; column < reach->columns + reach->count; column++) {
        Vec3 foot = *corner++ = pose_unapply(&view, vec2_at(column->place, column->low));
        Vec3 top = *corner++ = vec3_add(foot, vec3_scale(up, column->high - column->low));
        near = lesser(near, lesser(foot.z, top.z));
        far = greater(far, greater(foot.z, top.z));
    }
    target->reach = reach;
    target->view = view;
    target->near = near;
    target->far = far;
    target->deepest = -INFINITY;
}

static inline double inset(Vec3 side, Slope slope)
{
    return side.x * slope.x + side.y * slope.y + side.z;
}

static Vec3 front_of(const Beam *beam, const Triangle *face)
{
    return vec3_scale(face->normal,
                      copysign(1, vec3_dot(face->normal, vec3_sub(beam->eye, face->a))));
}

static bool is_wholly_behind(const Beam *beam, const Triangle *face)
{
    return reach_span(beam->target->reach, front_of(beam, face), face->a).leave <= 0;
}

static bool is_before_screen(const Beam *beam, double depth)
{
    return !vec3_equal(beam->screen, vec3(0, 0, 0)) && inset(beam->screen, beam->slope) * depth < 1;
}

static bool is_before_target(const void *context, const Triangle *face, double fraction)
{
    const Beam *beam = context;
    return fraction * beam->far < beam->near || is_before_screen(beam, fraction * beam->far) ||
           is_wholly_behind(beam, face);
}

static inline void add_side(Shadow *shadow, Vec3 side)
{
    shadow->sides[shadow->count++] = side;
}

/* Of the face that its ray met at that depth. */
static void cast_shadow(Beam *beam, const Cover *cover, double depth, Shadow *shadow)
{
    const Pose *view = &beam->target->view;
    const Triangle *face = &cover->face;
    Vec3 a = pose_unturn(view, vec3_sub(face->a, beam->eye)),
         b = pose_unturn(view, vec3_sub(face->b, beam->eye)),
         c = pose_unturn(view, vec3_sub(face->c, beam->eye));
    Vec3 normal = pose_unturn(view, face->normal);
    double away = copysign(1, vec3_dot(normal, a)), distance = away * vec3_dot(normal, a);
    normal = vec3_scale(normal, away);
    shadow->count = 0;
    add_side(shadow, vec3_scale(vec3_cross(a, b), away));
    add_side(shadow, vec3_scale(vec3_cross(b, c), away));
    add_side(shadow, vec3_scale(vec3_cross(c, a), away));
    /* A face counts only where it is before the target, and under its own top. */
    if (greater(greater(a.z, b.z), c.z) > beam->near) {
        bool is_screened = depth >= beam->near && is_before_screen(beam, depth);
        Vec3 limit = is_screened ? beam->screen : vec3(0, 0, 1 / beam->near);
        if (distance > 0 && is_wholly_behind(beam, face))
            beam->screen = vec3_scale(normal, 1 / distance);
        else
            add_side(shadow, vec3_sub(normal, vec3_scale(limit, distance)));
    }
    if (cover->top < triangle_peak(face))
        add_side(shadow, vec3_sub(vec3_scale(normal, cover->top - beam->eye.y),
                                  vec3_scale(pose_unturn(view, vec3(0, 1, 0)), distance)));
}

static bool shadow_holds(const Shadow *shadow, Slope slope)
{
    bool holds = true;
    for (int i = 0; i < shadow->count; i++)
        holds &= inset(shadow->sides[i], slope) > 0;
    return holds;
}

/* Gives false, and fills neither part, if all of the patch is within the side. */
static bool split(const Patch *patch, Vec3 side, Patch *inside, Patch *outside)
{
    double insets[MAX_CORNERS], least = 0;
    int count = patch->count, in = 0, out = 0;
    for (int i = 0; i < count; i++)
        least = lesser(least, insets[i] = inset(side, patch->corners[i]));
    if (least == 0)
        return false;
    for (int i = 0, last = count - 1; i < count; last = i++) {
        Slope from = patch->corners[last], to = patch->corners[i];
        if ((insets[last] < 0) != (insets[i] < 0)) {
            double t = insets[last] / (insets[last] - insets[i]);
            inside->corners[in++] = outside->corners[out++] =
                (Slope){from.x + (to.x - from.x) * t, from.y + (to.y - from.y) * t};
        }
        inside->corners[in] = outside->corners[out] = to;
        out += insets[i] < 0;
        in += insets[i] >= 0;
    }
    inside->count = in;
    outside->count = out;
    return true;
}

static Slope middle_of(const Patch *patch)
{
    Slope sum = {0, 0};
    for (int i = 0; i < patch->count; i++)
        sum = (Slope){sum.x + patch->corners[i].x, sum.y + patch->corners[i].y};
    return (Slope){sum.x / patch->count, sum.y / patch->count};
}

/* A rectangle round the target. */
static void outline_of(const Target *target, Vec3 eye, Patch *patch)
{
    Slope min = {INFINITY, INFINITY}, max = {-INFINITY, -INFINITY};
    for (int i = 0; i < 2 * target->reach->count; i++) {
        Vec3 way = vec3_sub(target->corners[i], eye);
        double per_metre = 1 / way.z;
        Slope slope = {way.x * per_metre, way.y * per_metre};
        min = (Slope){lesser(min.x, slope.x), lesser(min.y, slope.y)};
        max = (Slope){greater(max.x, slope.x), greater(max.y, slope.y)};
    }
    patch->count = 4;
    for (int i = 0; i < 4; i++)
        patch->corners[i] = (Slope){i % 3 ? max.x : min.x, i / 2 ? max.y : min.y};
}

static const Shadow *shadow_over(CoverSearch *search, Beam *beam, Slope slope)
{
    for (int i = 0; i < beam->found && i < RECENT_SHADOWS; i++)
        if (shadow_holds(&beam->recent[i], slope))
            return &beam->recent[i];
    Vec3 way = pose_turn(&beam->target->view, vec3_scale(vec3(slope.x, slope.y, 1), beam->far));
    Cover cover;
    beam->slope = slope;
    double fraction = cover_find(
        search, &(CoverRay){beam->eye, way, NULL, is_before_target, beam, false}, &cover);
    if (fraction > 1)
        return NULL;
    Target *target = beam->target;
    Vec3 end = vec3_add(beam->eye, vec3_scale(way, fraction));
    double depth = target->far - (1 - fraction) * beam->far;
    target->deepest = greater(target->deepest, depth);
    if (beam->slits)
        slits_notice(beam->slits, search, end, front_of(beam, &cover.face));
    Shadow *shadow = &beam->recent[beam->found++ % RECENT_SHADOWS];
    cast_shadow(beam, &cover, fraction * beam->far, shadow);
    return shadow;
}

/* Puts in the place of the last patch what the shadow leaves of it. False if there is no room. */
static bool cut_out(Patch *patches, int *count, const Shadow *shadow, double crack)
{
    Patch parts[2], *last = &patches[--*count];
    parts[0].count = last->count;
    for (int i = 0; i < last->count; i++)
        parts[0].corners[i] = last->corners[i];
    for (int i = 0, now = 0; i < shadow->count; i++) {
        /* Rounding may bend a sliver, and each bend gives one more corner. */
        if (*count == MAX_PATCHES || parts[now].count + parts[now].count / 2 >= MAX_CORNERS)
            return false;
        Vec3 side = shadow->sides[i];
        side.z += crack * (fabs(side.x) + fabs(side.y));
        if (split(&parts[now], side, &parts[!now], &patches[*count])) {
            now = !now;
            ++*count;
        }
    }
    return true;
}

bool beam_is_blocked(CoverSearch *search, Target *target, Vec3 eye, Slits *slits)
{
    Vec3 own = pose_unapply(&target->view, eye);
    Shadow recent[RECENT_SHADOWS];
    Beam beam = {target, eye, target->near - own.z, target->far - own.z, 0, recent, .slits = slits};
    if (beam.near < LEAST_DEPTH)
        return false;
    if (hill_hides(search, eye, target->reach))
        return true;
    Patch patches[MAX_PATCHES];
    outline_of(target, own, patches);
    for (int count = 1; count > 0;) {
        const Shadow *shadow = shadow_over(search, &beam, middle_of(&patches[count - 1]));
        if (!shadow || (search->work -= PATCH_WORK) < 0 ||
            !cut_out(patches, &count, shadow, CRACK / beam.far))
            return false;
    }
    return true;
}
