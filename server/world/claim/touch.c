#include "world/claim/touch.h"

#include "world/claim/air_rule.h"
#include "world/state/throw.h"

/* The most places along a row at which it is tried. */
#define MAX_SAMPLES 64

typedef struct {
    const Draft *draft;
    Vec3 from, to;
    int samples;
} Path;

static Vec3 sample(const Path *path, int i)
{
    return vec3_lerp(path->from, path->to, (double)i / path->samples);
}

static bool body_touches(const Profile *profile, const Object *object, Vec3 feet, double lowest)
{
    return object_touches(object, vec2_of(feet), profile->rim + profile->hover / 2,
                          lowest - profile->hover, feet.y + profile->settings.height + PADDING);
}

/* Between its ends the row may have dipped to a pad and come back up, though not through a floor.
 */
static bool touches_pad(const Path *path, const Object *pad, int i, double dip)
{
    const Profile *profile = path->draft->profile;
    Vec3 feet = sample(path, i);
    if (!body_touches(profile, pad, feet, lesser(feet.y, dip)))
        return false;
    Trace sight = draft_sight(path->draft);
    Ground floor = probe_axis(&sight, vec2_of(feet), dip, feet.y);
    return body_touches(profile, pad, feet, clamp(floor.centre, lesser(feet.y, dip), feet.y));
}

/* Keeps the pad that throws the body highest. */
static void try_pad(const Path *path, const Object *pad, Touch *touch)
{
    const Draft *draft = path->draft;
    const Profile *profile = draft->profile;
    const Movement *move = &draft->move;
    double speed = pad->spec.launch.y, dip = flight_dip(draft, path->to, speed);
    bool turns_up = speed > 0 && move->velocity.y <= 0 &&

                    path->to.y - path->from.y > move->velocity.y * draft->seconds + PADDING;
    for (int i = 0; i <= path->samples; i++) {
        Vec3 feet = sample(path, i);
        feet.y = lesser(feet.y, pad->bounds.max.y + profile->hover);
        /* It may not have touched at all, so a jump keeps what it has left. */
        Arc arc =
            arc_thrown(profile, feet.y, greater(speed, arc_left(&move->arc, profile, feet.y)));
        arc.shortest = -LAUNCH_DOUBT;
        if ((!touch->pad || arc_apex(&arc, profile) > arc_apex(&touch->arc, profile)) &&
            touches_pad(path, pad, i, dip))
            *touch = (Touch){pad, feet, arc, turns_up};
    }
}

/* A belt's flow is the floor's own velocity, which the body keeps when it leaves. */
static void try_belt(Draft *draft, const Path *path, const Object *belt)
{
    const Profile *profile = draft->profile;
    for (int i = 0; i <= path->samples; i += path->samples) {
        Vec3 feet = sample(path, i);
        if (object_touches(belt, vec2_of(feet), profile->rim, feet.y - profile->hover,
                           feet.y + profile->sunk))
            momentum_widen(&draft->move.momentum, vec2_of(belt->spec.flow), 0);
    }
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

static void take_pad(const Touch *touch, Movement *move, const Profile *profile, double seconds)
{
    Vec3 launch = touch->pad->spec.launch;
    Arc arc = arc_after(touch->arc, seconds);
    if (launch.y > 0 && (arc_apex(&arc, profile) > arc_ceiling(&move->arc, profile) ||
                         arc_rise(&move->arc, profile, arc_late_time(&move->arc)) <= 0))
        move->arc = arc;
    move->fall_bound.speed = greater(move->fall_bound.speed, -launch.y);
    momentum_widen(&move->momentum, vec2_of(launch), 0);
}

Touch touch_begin(Draft *draft, Vec3 to)
{
    const Effects *effects = draft->effects;
    Movement *move = &draft->move;
    double strides = ceil(vec3_distance(move->feet, to) / draft->profile->settings.radius);
    Path path = {draft, move->feet, to, (int)clamp(strides, 1, MAX_SAMPLES)};
    Touch touch = {0};
    for (int i = 0; i < effects->count; i++) {
        const Object *object = effects->objects[i];
        if (vec3_length(object->spec.launch) > 0)
            try_pad(&path, object, &touch);
        if (vec3_length(object->spec.flow) == 0 || object->spec.medium == MEDIUM_LADDER)
            continue;
        if (!object_blocks(object, FACE_BLOCKS_MOVE)) {
            try_volume(draft, &path, object);
            continue;
        }
        try_belt(draft, &path, object);
    }
    if (touch.pad)
        take_pad(&touch, move, draft->profile, 0);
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
    if (!touch->pad)
        return;
    draft->contact = draft->contact ? draft->contact : touch->pad->id;
    /* The rules have taken a solid pad for any other floor. */
    if (move->stance == STANCE_AIR)
        take_pad(touch, move, draft->profile, draft->seconds);
    if (draft->verdict != VERDICT_ACCEPTED || !touch->turns_up)
        return;
    /* Told of any later, that landing would end what the pad has given. */
    draft->impact = greater(draft->impact, move->bounce);
    move->fall = move->bounce = 0;
    double top = touch->pad->bounds.max.y;
    draft->dips = move->feet.y > top + draft->profile->hover;
    draft->dip = vec2_at(vec2_of(touch->place), lesser(touch->place.y, top - 2 * TOUCH_DEPTH));
}
