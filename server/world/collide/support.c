#include "world/collide/support.h"

#include "world/collide/trace_search.h"

/* A ledge shallower than this, with a wall behind it, is a trim and carries nobody. In metres. */
#define LEAST_LEDGE 0.05

/* Engines keep a gap of about this round their shapes, in metres. */
#define PADDING 0.03

/* Engines differ in where steep begins, and round an edge they go further. This is taken off the
 * upward part of the limit's normal: at 45°, it is 8°. */
#define SLOPE_SLACK 0.1

/* A contact whose normal points up by less than this is a wall. */
#define LEAST_BRAKE 0.05

#define MAX_CONTACTS 24
#define SEARCH_WORK 12

typedef struct {
    Trace *trace;
    const Profile *profile;
    Vec3 feet;
    Sweep cylinder;
    Support best;
} FloorSearch;

static bool is_trim(const FloorSearch *search, Solid floor)
{
    const Profile *profile = search->profile;
    Vec3 edge = solid_closest(floor, search->feet);
    Vec2 toward = vec2_sub(vec2_of(edge), search->cylinder.from);
    double distance = vec2_length(toward);
    if (distance < greater(profile->core - LEAST_LEDGE, SKIN))
        return false;
    Vec3 waist = vec3_raised(search->feet, profile->settings.height / 2);
    return probe_line(search->trace, waist,
                      vec3_add(waist, vec2_at(vec2_scale(toward, 1 + LEAST_LEDGE / distance), 0)));
}

INLINE bool visit_floor(void *context, Solid solid)
{
    FloorSearch *search = context;
    const Sweep *cylinder = &search->cylinder;
    if (!solid_is_floor(solid, cylinder->from, cylinder->radius))
        return true;
    search->trace->work -= SEARCH_WORK;
    Heights heights = solid_heights_in_disc(solid, cylinder->from, cylinder->radius);
    if (heights.high < cylinder->low || (solid.round ? heights.high : heights.low) > cylinder->high)
        return true;
    double height = lesser(lesser(heights.high, cylinder->high), search->feet.y);
    if (height > search->best.height && !is_trim(search, solid))
        search->best = (Support){
            .kind = SUPPORT_FIRM, .height = height, .surface = search->trace->shown.surface};
    return search->best.height < search->feet.y;
}

static Support find_floor(Trace *trace, const Profile *profile, Footing footing, double reach)
{
    Vec3 feet = footing.feet;
    Sweep cylinder = {.from = vec2_of(feet),
                      .radius = profile->settings.radius + PADDING + footing.spread,
                      .low = footing.lowest - profile->hover,
                      .high = lesser(feet.y + profile->knee + profile->hover, reach)};
    FloorSearch search = {trace, profile, feet, cylinder, {.height = -INFINITY}};
    if (cylinder.low <= cylinder.high)
        search_sweep(trace, &cylinder, visit_floor, &search);
    return search.best;
}

typedef struct {
    Triangle triangle; /* zeroed for something round, which has no seams */
    Vec3 point, normal;
    double distance;
} Contact;

/* The nearest contacts of the ball at a capsule's foot. */
typedef struct {
    Trace *trace;
    Vec3 centre;
    double range;
    int count;
    Contact contacts[MAX_CONTACTS];
} Ball;

INLINE bool visit_contact(void *context, Solid solid)
{
    Ball *ball = context;
    const Triangle *triangle = solid.triangle;
    if (triangle && (triangle->flags & FACE_UNSEEN) && triangle->lean < 0.99)
        return true;
    if (triangle &&
        fabs(vec3_dot(triangle->normal, vec3_sub(ball->centre, triangle->a))) > ball->range)
        return true;
    ball->trace->work -= SEARCH_WORK;
    Vec3 point = solid_closest(solid, ball->centre);
    double distance = vec3_distance(point, ball->centre);
    if (distance > ball->range || distance < SKIN)
        return true;
    int slot = ball->count;
    if (slot == MAX_CONTACTS) {
        slot = 0;
        for (int i = 1; i < MAX_CONTACTS; i++)
            if (ball->contacts[i].distance > ball->contacts[slot].distance)
                slot = i;
        if (distance >= ball->contacts[slot].distance)
            return true;
    } else {
        ball->count++;
    }
    ball->contacts[slot] =
        (Contact){triangle ? *triangle : (Triangle){.flags = 0}, point,
                  vec3_scale(vec3_sub(ball->centre, point), 1 / distance), distance};
    return true;
}

/* A seam between two triangles of one wall is no edge: the wall goes on, nearer, right beside it.
 */
static bool is_seam(const Ball *ball, const Contact *contact)
{
    for (const Contact *other = ball->contacts; other < ball->contacts + ball->count; other++) {
        if (other->distance >= contact->distance - 1e-6 || !other->triangle.flags)
            continue;
        ball->trace->work -= SEARCH_WORK / 2;
        if (vec3_distance(triangle_closest(&other->triangle, contact->point), contact->point) <
            0.01)
            return true;
    }
    return false;
}

/* Two steep faces carry a ball that presses on both, if the crease between them is walkable. */
static bool is_cradle(Vec3 a, Vec3 b, double upright)
{
    double alike = vec3_dot(a, b), spread = 1 - alike * alike;
    if (spread < 1e-6 || a.y - alike * b.y <= 0 || b.y - alike * a.y <= 0)
        return false;
    double crease = vec3_cross(a, b).y;
    return crease * crease <= (1 - upright * upright) * spread;
}

/* Three carry it if they surround it. */
static bool is_pit(const Vec3 *normals, int count, Vec3 a, Vec3 b)
{
    double turn = vec2_cross(vec2_of(a), vec2_of(b));
    for (int i = 0; i < count; i++)
        if (turn * vec2_cross(vec2_of(b), vec2_of(normals[i])) > 1e-6 &&
            turn * vec2_cross(vec2_of(normals[i]), vec2_of(a)) > 1e-6)
            return true;
    return false;
}

static bool carries(const Vec3 *normals, int count, Vec3 normal, double upright)
{
    if (normal.y >= upright)
        return true;
    for (int i = 0; i < count; i++)
        if (is_cradle(normal, normals[i], upright) || is_pit(normals, count, normal, normals[i]))
            return true;
    return false;
}

static Support find_contact(Trace *trace, const Profile *profile, Vec3 feet, double spread,
                            double reach)
{
    double radius = lesser(profile->settings.radius, profile->settings.height / 2);
    Ball ball;
    ball.trace = trace;
    ball.centre = vec3_raised(feet, radius);
    ball.range = profile->settings.radius + profile->hover + spread;
    ball.count = 0;
    Box box = box_grown((Box){ball.centre, ball.centre}, ball.range);
    box.max.y = ball.centre.y + 0.01;
    search_box(trace, &box, visit_contact, &ball);

    Vec3 normals[MAX_CONTACTS], points[MAX_CONTACTS];
    int count = 0;
    double nearest = INFINITY;
    for (int i = 0; i < ball.count; i++)
        nearest = lesser(nearest, ball.contacts[i].distance);
    for (const Contact *contact = ball.contacts; contact < ball.contacts + ball.count; contact++) {
        /* Behind a nearer wall, a trim is out of the ball's reach however it were placed. */
        bool hidden = contact->distance >
                      nearest + PADDING +
                          (contact->normal.y < profile->upright - SLOPE_SLACK ? profile->hover : 0);
        hidden |= (contact->triangle.flags & FACE_UNSEEN) && contact->normal.y >= LEAST_BRAKE;
        if (!hidden && contact->normal.y > -LEAST_BRAKE && !is_seam(&ball, contact)) {
            normals[count] = contact->normal;
            points[count++] = contact->point;
        }
    }
    Support support = {.height = feet.y};
    for (int i = 0; i < count; i++) {
        if (normals[i].y < LEAST_BRAKE)
            continue;
        if (points[i].y <= reach &&
            carries(normals, count, normals[i], profile->upright - SLOPE_SLACK))
            return (Support){.kind = SUPPORT_FIRM, .height = lesser(feet.y, points[i].y)};
        support.kind = SUPPORT_STEEP;
        if (normals[i].y > support.slope.y && normals[i].y < profile->upright)
            support.slope = normals[i];
    }
    return support;
}

INLINE bool visit_snag(void *context, Solid solid)
{
    const Sweep *trunk = context;
    Section section;
    Sweep sweep;
    bool plain = solid.triangle ? solid.triangle->normal.y < LEAST_BRAKE ||
                                      (solid.triangle->flags & FACE_UNSEEN)
                                : solid.round->low < trunk->low && solid.round->high > trunk->high;
    return plain || !solid_section(solid, trunk, &section, &sweep) ||
           !section_touches(&section, &sweep);
}

/* Engines catch on edges at any height of the body. Only a plain upright wall never holds one. */
static bool is_snagged(Trace *trace, const Profile *profile, Footing footing)
{
    Sweep trunk = {.from = vec2_of(footing.feet),
                   .radius = profile->settings.radius + profile->hover / 2 + footing.spread,
                   .low = footing.lowest + profile->knee / 2,
                   .high = footing.feet.y + (profile->head + profile->settings.height) / 2};
    return !search_sweep(trace, &trunk, visit_snag, &trunk) && !trace_spent(trace);
}

Support support_find(Trace *trace, const Profile *profile, Footing footing, double reach)
{
    Vec3 feet = footing.feet;
    double lowest = footing.lowest;
    Support floor = find_floor(trace, profile, footing, reach);
    if (floor.kind == SUPPORT_FIRM)
        return floor;
    /* Steps of the ball's own size leave nothing out between the feet and `lowest`. */
    Support best = {0};
    double stride = profile->settings.radius / 2;
    for (int i = 0; i < 8 && feet.y - i * stride > lowest - stride + SKIN; i++) {
        Support found = find_contact(trace, profile,
                                     vec2_at(vec2_of(feet), greater(feet.y - i * stride, lowest)),
                                     footing.spread, reach);
        if (found.kind == SUPPORT_FIRM)
            return found;
        if (found.kind > best.kind)
            best = found;
    }
    if (best.kind == SUPPORT_NONE && is_snagged(trace, profile, footing))
        best.kind = SUPPORT_STEEP;
    return best;
}
