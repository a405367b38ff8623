#include "world/claim/touch.h"

#include "world/claim/air_rule.h"

/* The most places along a row at which it is tried. */
#define MAX_SAMPLES 64

typedef struct {
    const Draft *draft;
    Vec3 from, to;
    int samples;
    bool stays;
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
            *touch = (Touch){pad, place, arc, touch->belt};
    }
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
static void try_volume(Draft *draft, const Path *path, const Object *volume)
{
    int inside = 0;
    for (int i = 0; i <= path->samples; i++)
        inside += body_touches(draft->profile, volume, sample(path, i), sample(path, i).y);
    if (inside > 0)
        effects_add_flow(draft->effects,
                         vec3_scale(volume->spec.flow, lesser((inside + 1.0) / path->samples, 1)));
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
        if (vec3_length(object->spec.launch) > 0)
            try_pad(&path, object, &touch);
        if (vec3_length(object->spec.flow) == 0 || object->spec.medium == MEDIUM_LADDER)
            continue;
        if (!object_blocks(object, FACE_BLOCKS_MOVE)) {
            try_volume(draft, &path, object);
        } else if (touches_belt(&path, object)) {
            touch.belt = vec2_of(object->spec.flow);
            draft_throw(draft, touch.belt, 0);
        }
    }
    if (touch.pad)
        take_pad(&touch, draft, 0);
    for (int i = 0; i < effects->flow_count; i++) {
        double rise = effects->flows[i].y * draft->seconds;
        move->arc.base += greater(rise, 0);
        move->arc.cap += greater(rise, 0);
        move->fall_bound.reserve += greater(-rise, 0);
    }
    return touch;
}

void touch_end(const Touch *touch, Draft *draft)
{
    Movement *move = &draft->move;
    if (!touch->pad && vec2_length(touch->belt) == 0)
        return;
    /* The rules have taken a bounce on either for one on any floor. */
    bool turns_up = draft_take_bounce(draft);

    if (!touch->pad)
        return;
    draft->contact = draft->contact ? draft->contact : touch->pad->id;
    if (move->stance == STANCE_AIR)
        take_pad(touch, draft, draft->seconds);
    if (!turns_up || touch->pad->spec.launch.y <= 0)
        return;
    double top = touch->pad->bounds.max.y;
    move->fall = 0;
    draft->dips = move->feet.y > top + draft->profile->hover;
    draft->dip = vec2_at(vec2_of(touch->place), lesser(touch->place.y, top - 2 * TOUCH_DEPTH));
}
