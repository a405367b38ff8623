#include "tests/adversary/contact.h"

/* Beyond its radius, a body may be held by what is this far away, or by a ladder, in metres. A long
 * row's way may have strayed by half a radius more. */
#define GRIP 0.15
#define ARM 0.5
/* An edge this far above a step's height may carry a body that stepped up against it. */
#define KNEE_SLACK 0.15
/* With water over this share of its height, a body must swim. */
#define WADING 0.75
/* Rounding: a line must pass this far inside a side to cross it. */
#define HAIR 1e-4

static double hover(const Limits *limits)
{
    return greater(limits->tolerance, limits->skin) + 0.06;
}

static double reach(const Limits *limits)
{
    return ((limits->is_box ? M_SQRT2 : 1) + 0.5) * limits->radius + GRIP +
           greater(limits->skin - limits->tolerance, 0);
}

static double plan_distance(const Box *box, Vec3 point)
{
    return vec2_length(vec2(point.x - clamp(point.x, box->min.x, box->max.x),
                            point.z - clamp(point.z, box->min.z, box->max.z)));
}

/* How far a point is from the outline of a box's plan, inside it or out. */
static double outline_distance(const Box *box, Vec3 point)
{
    double inside = lesser(lesser(point.x - box->min.x, box->max.x - point.x),
                           lesser(point.z - box->min.z, box->max.z - point.z));
    return greater(inside, plan_distance(box, point));
}

static bool is_held_by_walls(const Limits *limits)
{
    return limits->loose_jumps >= 1;
}

/* A room has walls that are in no file and have no top. */
static bool has_unseen_walls(const Part *part, const Limits *limits)
{
    return is_held_by_walls(limits) && (part->kind == PART_BUILDING || part->kind == PART_VEHICLE ||
                                        part->kind == PART_ELEVATOR);
}

static bool is_upright(const Side *side)
{
    return side->grade == 0 && side->box.max.y > side->box.min.y;
}

static bool is_solid(const Side *side)
{
    return side->kind <= SIDE_WALL;
}

size_t contact_ticks_late(const View *view, const Part *part)
{
    /* Rows that were held up saw an older world than `lag_ms` alone allows. */
    double late = part->kind == PART_BODY ? 0 : view->limits->lag + view->limits->bank;
    return part_moves(part) ? (size_t)lesser(ceil(late * 1000 / TICK_MS) + 2, HISTORY_TICKS - 2)
                            : 0;
}

static void gather_at(const Part *part, NearSide at, Box way, NearSides *near)
{
    Vec3 half = vec3_scale(vec3_sub(way.max, way.min), 0.5),
         centre = station_to_local(at.station, vec3_add(way.min, half));
    double across = vec2_length(vec2_of(half)) + at.blur_across;
    half = vec3(across, half.y + at.blur_up, across);
    Box local = {vec3_sub(centre, half), vec3_add(centre, half)};
    if (!box_overlaps(&part->bounds, &local))
        return;
    for (at.side = part->sides; at.side < part->sides + part->side_count; at.side++)
        if (box_overlaps(&at.side->box, &local) && near->count < MAX_NEAR)
            near->sides[near->count++] = at;
}

void contact_gather(const View *view, Box way, NearSides *near)
{
    const Limits *limits = view->limits;
    way = box_grown(way, reach(limits) + greater(ARM, 2 * limits->radius));
    way.max.y += limits->height;
    Box column = {vec2_at(vec2_of(way.min), -1e3), vec2_at(vec2_of(way.max), 1e3)};
    near->count = 0;
    for (size_t i = 0; i < view->scene->part_count; i++) {
        const Part *part = &view->scene->parts[i];
        size_t late = contact_ticks_late(view, part),
               stride = late > 8 && part->course.gone_s == 0 ? 2 : 1;
        double size = vec3_distance(part->bounds.min, part->bounds.max);
        for (size_t ago = 0; ago <= late && i != view->self; ago += stride) {
            const Station *at = history_at(view->history, i, ago),
                          *before = history_at(view->history, i, ago + (late > 0));
            Vec3 moved = before->present ? vec3_sub(at->position, before->position) : vec3(0, 0, 0);
            double turned =
                before->present ? fabs(at->sin * before->cos - at->cos * before->sin) : 0;
            if (at->present && !at->adrift)
                gather_at(part,
                          (NearSide){NULL, at, i,
                                     vec2_length(vec2_of(moved)) + turned * size + at->astray,
                                     fabs(moved.y)},
                          has_unseen_walls(part, limits) || part->traits.carries ? column : way,
                          near);
        }
    }
}

static void stand_on(const View *view, const NearSide *near, double height, Touch *touch)
{
    const Part *part = &view->scene->parts[near->part];
    touch->firm = greater(touch->firm, height);
    touch->grounded |= part->kind != PART_BODY;
    if (part_moves(part) && part->kind != PART_BODY) {
        touch->carrier = near->part;
        touch->carrier_y = lesser(touch->carrier_y, near->station->position.y);
    }
}

/* `height` is the highest that its feet can have been as it touched the part. */
static void feel_traits(const View *view, const NearSide *near, double height, Touch *touch)
{
    const Traits *traits = &view->scene->parts[near->part].traits;
    bool throws = traits->launch.y > 0;
    if (vec3_length(traits->launch) + vec3_length(traits->flow) > 0)
        touch->felt |= 1U << near->part;
    if (throws) {
        touch->launch = greater(touch->launch, traits->launch.y);
        touch->pad = greater(touch->pad, height + hover(view->limits));
    }
    if (traits->flow.y > 0 && !traits->is_volume && !traits->medium) {
        touch->launch = greater(touch->launch, view->limits->jump_speed + traits->flow.y);
        touch->pad = greater(touch->pad, height + hover(view->limits));
    }
    if (throws || traits->medium == FOOTING_MEDIUM_WATER) {
        stand_on(view, near, height, touch);
        touch->ladder = touch->braked = touch->held = true;
    }
}

static void touch_side(const View *view, const NearSide *near, Place place, Touch *touch)
{
    const Limits *limits = view->limits;
    const Side *side = near->side;
    Vec3 feet = station_to_local(near->station, place.feet);
    double distance = plan_distance(&side->box, feet), base = near->station->position.y,
           range = reach(limits) + near->blur_across + (side->kind == SIDE_LADDER ? ARM : 0);
    const Part *part = &view->scene->parts[near->part];
    range += vec2_length(vec2_of(part->traits.launch)) > 0 ? place.detour : 0;
    if (distance > range || side->kind == SIDE_DOORWAY || side->kind == SIDE_OPENING)
        return;
    bool is_at_outline = outline_distance(&side->box, feet) <= range;
    if (is_at_outline && (side->kind == SIDE_FLOOR || side->kind == SIDE_ROOF) &&
        has_unseen_walls(part, limits))
        touch->loose = touch->held = true;
    double low = side->box.min.y, high = side->box.max.y;
    if (side->grade > 0) {
        low = greater(low, side_height(side, feet.x - range));
        high = lesser(high, side_height(side, feet.x + range));
    }
    if (part->kind == PART_BODY)
        base += limits->height - HEAD_HEIGHT;
    low += base - near->blur_up;
    high += base + near->blur_up;
    double knee = greater(limits->step, limits->radius) + KNEE_SLACK;
    bool carries = side->kind == SIDE_FLOOR && low <= place.highest + knee,
         pushes =
             side->kind == SIDE_WALL && high > place.lowest && low < place.highest + limits->height;
    if (part->traits.carries && (carries || pushes))
        touch->felt |= 1U << near->part;
    if (part->kind == PART_BUILDING && side->kind == SIDE_ROOF && high > place.roof)
        return;
    if (high < place.lowest - (side->kind == SIDE_LADDER ? knee : hover(limits)) ||
        low > place.highest + limits->height)
        return;
    bool is_floor = (side->kind == SIDE_FLOOR || side->kind == SIDE_ROOF) && near->station->firm;
    /* Within a row, it may have stepped on to a platform as that passed. */
    double height = lesser(high, place.highest + (part->traits.carries ? knee : 0));
    double climbed =
        part->traits.medium == FOOTING_MEDIUM_WATER ? greater(place.rung, place.start) : place.rung;
    if (low - limits->height <= climbed)
        feel_traits(view, near, lesser(height, climbed), touch);
    if (side->kind == SIDE_VOLUME)
        return;
    if (is_floor && low <= place.highest + knee && lesser(low, height) <= place.reach)
        stand_on(view, near, lesser(height, place.reach), touch);
    if (side->kind == SIDE_LADDER)
        stand_on(view, near, lesser(height, place.rung), touch);
    touch->wall |= side->kind == SIDE_WALL &&
                   (!(touch->felt >> near->part & 1) || vec3_length(part->traits.launch) > 0);
    touch->ladder |= side->kind == SIDE_LADDER;
    bool is_plain = is_floor ? distance == 0 && side->grade == 0 && near->blur_up == 0 &&
                                   side->kind == SIDE_FLOOR
                             : side->kind == SIDE_WALL && !is_held_by_walls(limits);
    /* The middle of a ceiling has nothing to catch on. */
    is_plain |= side->kind == SIDE_EDGE && !is_at_outline;
    touch->loose |= !is_plain;
    touch->held |= near->station->firm && (is_floor || !is_plain);
    touch->steep |= !is_plain && side->kind != SIDE_WALL && side->kind != SIDE_LADDER;
}

Touch contact_touch(const View *view, const NearSides *near, Place place)
{
    Touch touch = {.firm = -INFINITY, .carrier_y = INFINITY, .pad = -INFINITY};
    for (size_t i = 0; i < near->count; i++)
        touch_side(view, &near->sides[i], place, &touch);
    return touch;
}

size_t contact_floor(const View *view, Vec3 feet)
{
    for (size_t i = view->scene->part_count; i-- > 0;) {
        const Part *part = &view->scene->parts[i];
        const Station *station = history_at(view->history, i, 0);
        Vec3 local = station_to_local(station, feet);
        for (const Side *side = part->sides; side < part->sides + part->side_count; side++)
            if (side->kind == SIDE_FLOOR && station->present &&
                fabs(local.y - side_height(side, local.x)) <= view->limits->tolerance + 0.02 &&
                plan_distance(&side->box, local) == 0)
                return i;
    }
    return MAX_PARTS;
}

bool contact_is_submerged(const View *view, Vec3 feet)
{
    const Limits *limits = view->limits;
    for (size_t i = 0; i < view->scene->part_count; i++) {
        const Part *part = &view->scene->parts[i];
        Vec3 local = station_to_local(history_at(view->history, i, 0), feet);
        if (part->traits.medium == FOOTING_MEDIUM_WATER &&
            plan_distance(&part->bounds, local) == 0 &&
            outline_distance(&part->bounds, local) > limits->radius &&
            local.y > part->bounds.min.y &&
            local.y + WADING * limits->height + GRIP < part->bounds.max.y)
            return true;
    }
    return false;
}

/* How far a point is to one side of the plane. */
static double offset(const Side *side, Vec3 point)
{
    if (!is_upright(side))
        return point.y - side_height(side, point.x);
    return side->box.min.x == side->box.max.x ? point.x - side->box.min.x
                                              : point.z - side->box.min.z;
}

static bool is_between(double value, double low, double high)
{
    return low == high || (value > low + HAIR && value < high - HAIR);
}

static bool line_crosses(const Part *part, Vec3 from, Vec3 to)
{
    for (const Side *side = part->sides; side < part->sides + part->side_count; side++) {
        double before = offset(side, from), after = offset(side, to);
        if (!is_solid(side) || (before < 0) == (after < 0))
            continue;
        Vec3 at = vec3_lerp(from, to, before / (before - after));
        const Box *box = &side->box;
        if (is_between(at.x, box->min.x, box->max.x) && is_between(at.y, box->min.y, box->max.y) &&
            is_between(at.z, box->min.z, box->max.z))
            return true;
    }
    return false;
}

bool contact_crosses(const Part *part, const Limits *limits, Vec3 from, Vec3 to)
{
    double waist = limits->height / 2, lower = CROUCH * waist;
    return line_crosses(part, vec3_raised(from, waist), vec3_raised(to, waist)) &&
           line_crosses(part, vec3_raised(from, lower), vec3_raised(to, lower));
}

bool contact_is_sealed_in(const Part *part, const Limits *limits, Vec3 feet)
{
    Vec3 centre = vec3_raised(feet, CROUCH * limits->height / 2);
    for (const Side *side = part->sides; side < part->sides + part->side_count; side++)
        if (side->sealed && plan_distance(&side->box, centre) == 0 &&
            is_between(centre.y - side->box.min.y, 0, side->ceiling))
            return true;
    return false;
}

double contact_depth(const Part *part, const Limits *limits, Vec3 feet)
{
    double depth = 0, knee = feet.y + greater(limits->step, limits->radius) + KNEE_SLACK,
           chin = feet.y + CROUCH * limits->height - limits->radius;
    for (const Side *side = part->sides; side < part->sides + part->side_count; side++) {
        double distance = plan_distance(&side->box, feet), under = -offset(side, feet);
        if (side->kind == SIDE_WALL && side->box.max.y > knee && side->box.min.y < chin)
            depth = greater(depth, limits->radius - distance);
        else if (side->kind == SIDE_FLOOR && distance == 0 &&
                 outline_distance(&side->box, feet) > HAIR && under < CROUCH * limits->height / 2)
            depth = greater(depth, under);
    }
    return depth;
}
