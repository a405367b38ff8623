#include "world/claim/touch.h"

#include "world/claim/air_rule.h"
#include "world/claim/sweep.h"

/* The most places along a row at which it is tried. */
#define MAX_SAMPLES 64

/* A detour to a pad is tried at so many depths, up to this one in metres. */
#define DETOURS 3
#define DETOUR 0.8

typedef struct {
    const Draft *draft;
    Vec3 from, to;
    int samples;
    bool stays; /* at its height */
} Path;

static double dip_of(const Path *path, double speed)
{
    return path->stays ? INFINITY : flight_dip(path->draft, path->to, speed);
}

static Vec3 sample(const Path *path, int i)
{
    return vec3_lerp(path->from, path->to, (double)i / path->samples);
}

/* How far under the feet an object is touched: wherever it may be taken for their floor. */
static double sole_depth(const Profile *profile)
{
    return profile->hover + 2 * TOUCH_DEPTH;
}

static bool body_touches(const Profile *profile, const Object *object, Vec3 feet, double lowest)
{
    double low = lowest - sole_depth(profile), high = feet.y + profile->settings.height + PADDING;
    return low < high &&
           object_touches(object, vec2_of(feet), profile->rim + profile->hover / 2, low, high);
}

/* Between its ends the row may have dipped and come back up, though not through a floor. */
static double lowest_at(const Path *path, Vec3 feet, double dip)
{
    Trace sight = draft_sight(path->draft);
    return dip >= feet.y
               ? feet.y
               : clamp(probe_axis(&sight, vec2_of(feet), dip, feet.y).centre, dip, feet.y);
}

/* The highest that the row can have got without a pad. It has the slack of a landing only where
 * that leads to the pad's top, or each row in a tall one would gain as much. */
static double highest_reached(const Draft *draft, double top)
{
    Arc arc = arc_after(draft->move.arc, draft->seconds);
    if (top <= greater(arc_landing(&arc, draft->profile), draft->move.feet.y))
        return top + draft->profile->hover;
    return lesser(arc_ceiling(&arc, draft->profile),
                  arc.base + arc.speed * SPEED_SLACK * arc.longest);
}

/* Keeps the pad that throws the body highest. */
static void try_pad(const Path *path, const Object *pad, Touch *touch)
{
    const Draft *draft = path->draft;
    const Profile *profile = draft->profile;
    double speed = pad->spec.launch.y, dip = dip_of(path, speed),
           highest = highest_reached(draft, pad->bounds.max.y);
    for (int i = 0; i <= path->samples; i++) {
        Vec3 feet = sample(path, i), place = vec2_at(vec2_of(feet), lesser(feet.y, highest));
        /* It may not have touched at all, so a jump keeps what it has left. */
        Arc arc = arc_thrown(profile, place.y,
                             greater(speed, arc_left(&draft->move.arc, profile, place.y)));
        arc.shortest = -LAUNCH_DOUBT;
        if ((!touch->pad || arc_apex(&arc, profile) > arc_apex(&touch->arc, profile)) &&
            body_touches(profile, pad, place, lesser(feet.y, dip)) &&
            body_touches(profile, pad, place, lowest_at(path, feet, dip)))
            *touch = (Touch){pad, place, arc, .belt = touch->belt};
    }
}

/* A row that a pad has thrown back went toward it first, and to the side as its ends tell. */
static void try_bumper(const Path *path, const Object *pad, Touch *touch)
{
    const Draft *draft = path->draft;
    const Profile *profile = draft->profile;
    double thrown = vec2_length(vec2_of(pad->spec.launch)),
           speed = profile->settings.speed + profile->surplus +
                   vec2_length(momentum_velocity(&draft->move.momentum)),
           reach = lesser(speed * draft->seconds, lesser(2 * profile->settings.radius, DETOUR));
    if (thrown == 0 || path->stays)
        return;
    Vec2 toward = vec2_scale(vec2_of(pad->spec.launch), -1 / thrown), side = {-toward.z, toward.x};
    double aside = vec2_dot(vec2_of(vec3_sub(path->to, path->from)), side);
    Trace sight = draft_sight(draft);
    sight.ignored = pad->id;
    for (int i = 1; i <= DETOURS && touch->pad != pad; i++) {
        double depth = reach * i / DETOURS, room = sqrt(greater(reach * reach - depth * depth, 0));
        Vec2 ahead = vec2_add(vec2_of(path->from), vec2_scale(toward, depth)),
             beside = vec2_add(ahead, vec2_scale(side, clamp(aside, -room, room)));
        Path detour = {draft, vec2_at(ahead, path->from.y), vec2_at(beside, path->from.y), 2, true};
        Touch found = *touch;
        try_pad(&detour, pad, &found);
        if (found.pad == pad &&
            sweep_is_clear(&sight, profile, path->from, found.place, 0, &(Obstacle){0}))
            *touch = found;
    }
}

static bool has_flow(const Object *object)
{
    return vec3_length(object->spec.flow) > 0 && object->spec.medium != MEDIUM_LADDER;
}

/* A belt's flow is the floor's own velocity, which the body keeps when it leaves. */
static bool touches_belt(const Path *path, const Object *belt)
{
    const Profile *profile = path->draft->profile;
    double dip = dip_of(path, profile->settings.jump_speed);
    for (int i = 0; i <= path->samples; i++) {
        Vec3 feet = sample(path, i);
        Vec2 place = vec2_of(feet);
        double low = lowest_at(path, feet, dip) - sole_depth(profile),
               high = feet.y + profile->sunk, knee = feet.y + profile->knee;
        /* Its rim or its middle is on it, unless that is against a side. */
        const double radii[] = {profile->rim, profile->core / 2};
        for (size_t k = 0; k < COUNT_OF(radii); k++)
            if (object_touches(belt, place, radii[k], low, high) &&
                !object_touches(belt, place, radii[k], knee, knee + PADDING))
                return true;
    }
    return false;
}

/* A volume's flow counts for the share of the row that is in it. */
static Vec3 flow_in(const Path *path, const Object *volume)
{
    int inside = 0;
    for (int i = 0; i <= path->samples; i++)
        inside += body_touches(path->draft->profile, volume, sample(path, i), sample(path, i).y);
    return vec3_scale(volume->spec.flow, inside ? lesser((inside + 1.0) / path->samples, 1) : 0);
}

/* How much of the row's way a flow accounts for. Against an upward one the body may be falling. */
static double help_of(const Path *path, Vec3 flow)
{
    Vec3 step = vec3_sub(path->to, path->from), blown = vec3_scale(flow, path->draft->seconds);
    double length = vec2_length(vec2_of(blown));
    return clamp(vec2_dot(vec2_of(step), vec2_of(blown)) / greater(length, SKIN), 0, length) +
           (step.y < 0 ? fabs(blown.y) : greater(blown.y, 0));
}

/* Of the flows that a volume has had, a player sees one. Gives where the upward ones end. */
static double find_flows(const Path *path, Effects *effects)
{
    Vec3 flows[MAX_EFFECTS];
    double top = -INFINITY;
    for (int i = 0; i < effects->count; i++) {
        const Object *object = effects->objects[i];
        flows[i] = has_flow(object) && !object_blocks(object, FACE_BLOCKS_MOVE)
                       ? flow_in(path, object)
                       : vec3(0, 0, 0);
        if (flows[i].y > 0)
            top = greater(top, object->bounds.max.y + sole_depth(path->draft->profile));
        for (int k = 0; k < i; k++)
            if (effects->objects[k]->id == object->id && vec3_length(flows[k]) > 0)
                flows[help_of(path, flows[k]) >= help_of(path, flows[i]) ? i : k] = vec3(0, 0, 0);
    }
    for (int i = 0; i < effects->count; i++)
        if (vec3_length(flows[i]) > 0)
            effects_add_flow(effects, flows[i]);
    return top;
}

/* The bounds of its flight go along with the flows, though no higher than `top`, where those end.
 */
static void blow(Draft *draft, double top)
{
    const Profile *profile = draft->profile;
    Movement *move = &draft->move;
    Arc *arc = &move->arc;
    double up = 0;
    for (int i = 0; i < draft->effects->flow_count; i++) {
        double rise = draft->effects->flows[i].y * draft->seconds;
        up += greater(rise, 0);
        move->fall_bound.reserve += greater(-rise, 0);
    }
    if (up == 0)
        return;
    Arc after = arc_after(*arc, draft->seconds);
    double late = arc_late_time(arc),
           lowest = lesser(arc_height(arc, profile, late),
                           arc_height(arc, profile, arc_late_time(&after))),
           left = profile_apex(profile, greater(arc_rise(arc, profile, late), 0));
    arc->base += clamp(top - lowest, 0, up);
    arc->cap += clamp(top + left + profile->climb - arc->cap, 0, up);
}

static void take_pad(const Touch *touch, Draft *draft, double seconds)
{
    Movement *move = &draft->move;
    Vec3 launch = touch->pad->spec.launch;
    if (launch.y > 0)
        arc_prefer(&move->arc, arc_after(touch->arc, seconds), draft->profile);
    move->fall_bound.speed = greater(move->fall_bound.speed, -launch.y);
    draft_throw(draft, vec2_of(launch), 0);
}

Touch touch_begin(Draft *draft, Vec3 to, bool stays)
{
    const Effects *effects = draft->effects;
    Movement *move = &draft->move;
    double strides = ceil(vec3_distance(move->feet, to) / draft->profile->settings.radius);
    Path path = {draft, move->feet, to, (int)clamp(strides, 1, MAX_SAMPLES), stays};
    Touch touch = {0};
    for (int i = 0; i < effects->count; i++) {
        const Object *object = effects->objects[i];
        if (vec3_length(object->spec.launch) > 0) {
            try_pad(&path, object, &touch);
            try_bumper(&path, object, &touch);
        }
        if (has_flow(object) && object_blocks(object, FACE_BLOCKS_MOVE) &&
            touches_belt(&path, object)) {
            touch.belt = object->spec.flow;
            draft_throw(draft, vec2_of(touch.belt), 0);
            move->fall_bound.speed = greater(move->fall_bound.speed, -touch.belt.y);
        }
    }
    if (touch.pad)
        take_pad(&touch, draft, 0);
    blow(draft, find_flows(&path, draft->effects));
    /* The row may hold the start of a jump from an escalator. */
    if (move->stance == STANCE_GROUND && touch.belt.y > 0 && !touch.pad && !stays) {
        touch.floor = move->arc.base;
        touch.raised = touch.belt.y * lesser(draft->seconds, 2 * LAUNCH_DOUBT);
        move->arc.base += touch.raised;
        move->arc.cap += touch.raised;
    }
    return touch;
}

/* A bounce on a belt is a landing, and a jump from one has its rise. */
static void leave_belt(const Touch *touch, Draft *draft)
{
    Movement *move = &draft->move;
    Arc *arc = &move->arc;
    Vec3 flow = touch->belt;
    if (move->stance != STANCE_AIR)
        return;
    double lent = clamp(arc->base - touch->floor, 0, touch->raised);
    arc->base -= lent;
    arc->cap -= lent;
    if (draft->impact > 0)
        move->momentum.seconds = (float)lesser(move->momentum.seconds, FADE_SECONDS);
    if (flow.y > 0 && arc->speed == draft->profile->settings.jump_speed && arc->jumps == 0 &&
        !arc->loosened && arc_late_time(arc) == 0)
        *arc = arc_boosted(arc, draft->profile, flow.y);
}

void touch_end(const Touch *touch, Draft *draft)
{
    Movement *move = &draft->move;
    if (!touch->pad && vec3_length(touch->belt) == 0)
        return;
    /* The rules have taken a bounce on either for one on any floor. */
    bool turns_up = draft_take_bounce(draft);
    if (!touch->pad) {
        leave_belt(touch, draft);
        return;
    }
    draft->contact = draft->contact ? draft->contact : touch->pad->id;
    if (move->stance == STANCE_AIR || move->stance == STANCE_SWIM)
        take_pad(touch, draft, draft->seconds);
    if (!turns_up || touch->pad->spec.launch.y <= 0)
        return;
    double top = touch->pad->bounds.max.y;
    move->fall = 0;
    draft->dips = move->feet.y > top + draft->profile->hover;
    draft->dip = vec2_at(vec2_of(touch->place), lesser(touch->place.y, top - 2 * TOUCH_DEPTH));
}
