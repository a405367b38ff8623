#include "world/collide/support.h"

#include "world/collide/probe.h"
#include "world/collide/trace_search.h"

/* Engines go further round a floor's edge than up a slope. This is taken off the upward part of
 * the limit's normal there: at 45°, it is 8°. */
#define EDGE_SLACK 0.1

/* A contact whose normal points up by less than this is a wall. */
#define LEAST_BRAKE 0.05

/* A contact this near to another face lies on it, in metres. */
#define SEAM_WIDTH 0.01

#define MAX_CONTACTS 24

/* Whether it has touched nothing loose since its last firm floor. */
static bool is_unaided(const Body *body)
{
    return body->move.arc.cap >= body->move.arc.base + body->profile->climb - SKIN;
}

/* Or two bodies in the air could hold each other up for ever. */
static bool holds_nobody(const Trace *trace, Solid solid)
{
    return solid_is_body(solid) && !is_unaided(world_body(trace->world, trace->shown.id));
}

static bool shows_the_past(const Trace *trace)
{
    return trace->shown.envelope && trace->shown.id == 0;
}

typedef struct {
    Trace *trace;
    Vec3 feet;
    Sweep cylinder;
    Support best;
} FloorSearch;

INLINE bool visit_backing(void *context, Solid solid)
{
    const Sweep *ledge = context;
    Section section;
    Sweep sweep;
    return solid_is_body(solid) || (solid.triangle && (solid.triangle->flags & FACE_FLOOR)) ||
           !solid_section(solid, ledge, &section, &sweep) || !section_touches(&section, &sweep);
}

/* Whether something steep rises right behind the nearest point of a ledge, and above the ledge's
 * own slope. `face` may be NULL. */
static bool is_trim(Trace *trace, const Triangle *face, Vec3 edge)
{
    if (face && (face->flags & FACE_FLOOR))
        edge.y += LEAST_LEDGE * face->lean / greater(face->normal.y, 0.5);
    Sweep ledge = {.from = vec2_of(edge),
                   .radius = LEAST_LEDGE,
                   .low = edge.y + LEAST_LEDGE / 4,
                   .high = edge.y + LEAST_LEDGE / 2};
    trace->work -= EXACT_WORK;
    return !search_sweep(trace, &ledge, visit_backing, &ledge);
}

/* A floor that begins behind a wall is no ledge, and nor is the underside of a slab. */
static bool is_behind_a_wall(Trace *trace, Vec3 feet, Vec3 edge)
{
    double height = greater(feet.y, edge.y) + LEAST_LEDGE / 4;
    return vec2_length(vec2_sub(vec2_of(edge), vec2_of(feet))) > LEAST_LEDGE &&
           probe_line(trace, vec2_at(vec2_of(feet), height), vec2_at(vec2_of(edge), height));
}

INLINE bool visit_floor(void *context, Solid solid)
{
    FloorSearch *search = context;
    const Sweep *cylinder = &search->cylinder;
    if (!solid_is_floor(solid, cylinder->from, cylinder->radius))
        return true;
    search->trace->work -= EXACT_WORK;
    Heights heights = solid_heights_in_disc(solid, cylinder->from, cylinder->radius);
    if (heights.high < cylinder->low || (solid.round ? heights.high : heights.low) > cylinder->high)
        return true;
    double height = lesser(lesser(heights.high, cylinder->high), search->feet.y);
    if (height <= search->best.height)
        return true;
    Vec3 edge = solid_closest(solid, search->feet);
    if (is_trim(search->trace, solid.triangle, edge) ||
        is_behind_a_wall(search->trace, search->feet, edge))
        search->best.kind = search->best.kind == SUPPORT_FIRM ? SUPPORT_FIRM : SUPPORT_SNAG;
    else
        search->best = (Support){SUPPORT_FIRM, shows_the_past(search->trace), height,
                                 .surface = search->trace->shown.surface};
    return search->best.height < search->feet.y;
}

static Support find_floor(Trace *trace, const Profile *profile, Footing footing, double reach)
{
    Vec3 feet = footing.feet;
    Sweep cylinder = {
        .from = vec2_of(feet),
        .radius = profile->rim + footing.spread,
        .low = footing.lowest - profile->hover,
        .high = lesser(feet.y + profile->knee + profile->settings.tolerance + 0.02, reach)};
    FloorSearch search = {trace, feet, cylinder, {.height = -INFINITY}};
    /* A one-way floor that it has come up through is a floor here, and nothing to catch on. */
    const Vec3 *sole = trace->sole;
    trace->sole = &footing.feet;
    if (cylinder.low <= cylinder.high)
        search_sweep(trace, &cylinder, visit_floor, &search);
    trace->sole = sole;
    return search.best;
}

typedef struct {
    Triangle triangle; /* zeroed for something round, which has no seams */
    Vec3 point, normal;
    double distance;
    Id body; /* or 0 */
    bool is_past;
} Contact;

/* The nearest contacts of the ball at a capsule's foot. */
typedef struct {
    Trace *trace;
    Vec3 centre;
    double range;
    double lowest; /* a box or a detour reaches further out, but no further down */
    int count;
    Contact contacts[MAX_CONTACTS];
} Ball;

INLINE bool visit_contact(void *context, Solid solid)
{
    Ball *ball = context;
    const Triangle *triangle = solid.triangle;
    if ((triangle && (triangle->flags & FACE_UNSEEN) && triangle->lean < 0.99) ||
        holds_nobody(ball->trace, solid))
        return true;
    if (triangle &&
        fabs(vec3_dot(triangle->normal, vec3_sub(ball->centre, triangle->a))) > ball->range)
        return true;
    ball->trace->work -= EXACT_WORK;
    Vec3 point = solid_closest(solid, ball->centre);
    double distance = vec3_distance(point, ball->centre);
    /* Only what has gone can pass through the centre, and then its seams would look like edges. */
    if (distance < SKIN) {
        ball->count = 0;
        return false;
    }
    if (distance > ball->range || point.y < ball->lowest)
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
        (Contact){.triangle = triangle ? *triangle : (Triangle){.flags = 0},
                  .point = point,
                  .normal = vec3_scale(vec3_sub(ball->centre, point), 1 / distance),
                  .distance = distance,
                  .body = solid_is_body(solid) ? ball->trace->shown.id : 0,
                  .is_past = shows_the_past(ball->trace)};
    return true;
}

/* A seam between two triangles of one wall is no edge: the wall goes on, nearer, right beside it.
 */
static bool is_seam(const Ball *ball, const Contact *contact)
{
    for (const Contact *other = ball->contacts; other < ball->contacts + ball->count; other++) {
        if (other->distance >= contact->distance - 1e-6 || !other->triangle.flags ||
            fabs(vec3_dot(other->triangle.normal, vec3_sub(contact->point, other->triangle.a))) >=
                SEAM_WIDTH)
            continue;
        ball->trace->work -= EXACT_WORK / 2;
        if (vec3_distance(triangle_closest(&other->triangle, contact->point), contact->point) <
            SEAM_WIDTH)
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

/* Whether the ball could stay on a contact, with the help of the others. */
static bool carries(Trace *trace, const Profile *profile, const Contact *contact,
                    const Vec3 *normals, int count)
{
    if (contact->body) {
        const Movement *other = &world_body(trace->world, contact->body)->move;
        if (other->stance != STANCE_GROUND || other->precarious)
            return false;
    }
    Vec3 normal = contact->normal;
    bool is_edge = !contact->triangle.flags || (contact->triangle.flags & FACE_FLOOR);
    if (normal.y >= (is_edge ? profile->upright - EDGE_SLACK : profile->firm) &&
        !is_trim(trace, &contact->triangle, contact->point))
        return true;
    for (int i = 0; i < count && normal.y < profile->firm; i++)
        if (is_cradle(normal, normals[i], profile->firm) ||
            is_pit(normals, count, normal, normals[i]))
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
    ball.lowest = feet.y - profile->hover - SKIN;
    ball.range = profile->rim - PADDING + profile->hover + spread;
    ball.count = 0;
    Box box = box_grown((Box){ball.centre, ball.centre}, ball.range);
    box.max.y = ball.centre.y + 0.01;
    search_box(trace, &box, visit_contact, &ball);

    Vec3 normals[MAX_CONTACTS];
    const Contact *touched[MAX_CONTACTS];
    int count = 0;
    double nearest = INFINITY, flattest = 0;
    for (int i = 0; i < ball.count; i++) {
        nearest = lesser(nearest, ball.contacts[i].distance);
        flattest = greater(flattest, ball.contacts[i].normal.y);
    }
    if (flattest < LEAST_BRAKE)
        return (Support){.height = feet.y};
    for (const Contact *contact = ball.contacts; contact < ball.contacts + ball.count; contact++) {
        /* Behind a nearer wall, a trim is out of the ball's reach however it were placed. */
        bool hidden = contact->distance >
                      nearest + PADDING +
                          (contact->normal.y < profile->upright - EDGE_SLACK ? profile->hover : 0);
        hidden |= (contact->triangle.flags & FACE_UNSEEN) && contact->normal.y >= LEAST_BRAKE;
        if (!hidden && contact->normal.y > -LEAST_BRAKE && !is_seam(&ball, contact)) {
            normals[count] = contact->normal;
            touched[count++] = contact;
        }
    }
    Support support = {.height = feet.y};
    bool at_ledge = false;
    for (int i = 0; i < count; i++) {
        if (normals[i].y < LEAST_BRAKE)
            continue;
        const Contact *contact = touched[i];
        if (contact->point.y <= reach && carries(trace, profile, contact, normals, count))
            return (Support){.kind = SUPPORT_FIRM,
                             .may_go = contact->body != 0 || contact->is_past,
                             .height = lesser(feet.y, contact->point.y)};
        support.kind = SUPPORT_LOOSE;
        at_ledge |= (contact->triangle.flags & FACE_FLOOR) &&
                    !is_trim(trace, &contact->triangle, contact->point);
        if (normals[i].y > support.slope.y && normals[i].y < profile->upright)
            support.slope = normals[i];
    }
    /* Or the top of every wall would be a step up it. */
    if (at_ledge)
        support.kind = SUPPORT_SNAG;
    return support;
}

typedef struct {
    Sweep trunk;
    bool on_walls;
    const Trace *trace;
    Vec3 crown; /* a face that is over this is a ceiling */
} Snag;

INLINE bool visit_snag(void *context, Solid solid)
{
    const Snag *snag = context;
    const Sweep *trunk = &snag->trunk;
    Section section;
    Sweep sweep;
    bool is_wall =
        solid.triangle
            ? solid.triangle->normal.y < LEAST_BRAKE || (solid.triangle->flags & FACE_UNSEEN)
            : solid.round->low < trunk->low && solid.round->high > trunk->high;
    bool is_ceiling =
        solid.triangle && solid.triangle->normal.y >= LEAST_BRAKE &&
        vec3_dot(solid.triangle->normal, vec3_sub(snag->crown, solid.triangle->a)) < 0;
    return (is_wall && !snag->on_walls) || is_ceiling || holds_nobody(snag->trace, solid) ||
           !solid_section(solid, trunk, &section, &sweep) || !section_touches(&section, &sweep);
}

/* Engines catch on edges at any height of the body. A plain upright wall holds only one that may
 * jump from loose support. */
bool support_snags(Trace *trace, const Profile *profile, Footing footing)
{
    Snag snag = {
        {.from = vec2_of(footing.feet),
         .radius = profile->rim - PADDING + profile->hover / 2 + footing.spread,
         .low = footing.lowest + profile->knee / 2,
         .high = footing.feet.y + (profile->head + profile->settings.height) / 2},
        profile->climbs_walls,
        trace,
        vec2_at(vec2_of(footing.feet),
                greater(footing.lowest, footing.feet.y - profile->knee) + profile->head - SKIN)};
    return !search_sweep(trace, &snag.trunk, visit_snag, &snag) && !trace_spent(trace);
}

static Support find_best(Trace *trace, const Profile *profile, Footing footing, double reach)
{
    Vec3 feet = footing.feet;
    double lowest = footing.lowest;
    Support best = find_floor(trace, profile, footing, reach);
    /* Steps of the ball's own size leave nothing out between the feet and `lowest`. */
    double stride = profile->settings.radius / 2;
    for (int i = 0;
         i < 8 && best.kind != SUPPORT_FIRM && feet.y - i * stride > lowest - stride + SKIN; i++) {
        Support found = find_contact(trace, profile,
                                     vec2_at(vec2_of(feet), greater(feet.y - i * stride, lowest)),
                                     footing.spread, reach);
        if (found.kind > best.kind || (found.kind == best.kind && best.slope.y == 0))
            best = found;
    }
    /* What has gone may lie across the body, as it never does for a player who still sees it. */
    trace->seeks_support = false;
    if (best.kind == SUPPORT_NONE && support_snags(trace, profile, footing))
        best.kind = SUPPORT_SNAG;
    return best;
}

Support support_find(Trace *trace, const Profile *profile, Footing footing, double reach)
{
    uint8_t split = trace->split;
    trace->seeks_support = true;
    trace->split = split == SPLIT_OWN ? SPLIT_OWN : SPLIT_BOTH;
    Support support = find_best(trace, profile, footing, reach);
    trace->split = split;
    /* A search that ran out takes any floor for a trim. */
    return trace_spent(trace) ? (Support){.height = footing.feet.y} : support;
}
