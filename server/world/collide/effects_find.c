/* The search for the effects near a body: in its frame, aboard others, and in the recent past. */
#include "world/collide/effects.h"

typedef struct {
    Effects *effects;
    const World *world;
    const Movement *move;
    const Profile *profile;
    const Moment *when;
    double since_ms; /* from when those count that have changed */
    Box box;
    Vec3 centre;
} Gathering;

static double distance_to(const Object *object, Vec3 point)
{
    const Box *box = &object->bounds;
    return vec3_distance(point, vec3(clamp(point.x, box->min.x, box->max.x),
                                     clamp(point.y, box->min.y, box->max.y),
                                     clamp(point.z, box->min.z, box->max.z)));
}

/* Keeps them by distance and then by id, so that their order owes nothing to the broad phase. */
static void keep(const Gathering *gathering, const Object *object)
{
    Effects *effects = gathering->effects;
    double distance = distance_to(object, gathering->centre);
    int at = effects->count;
    for (; at > 0; at--) {
        const Object *other = effects->objects[at - 1];
        double further = distance_to(other, gathering->centre) - distance;
        if (further < 0 || (further == 0 && other->id <= object->id))
            break;
        if (at < MAX_EFFECTS)
            effects->objects[at] = other;
    }
    if (at < MAX_EFFECTS)
        effects->objects[at] = object;
    effects->count += effects->count < MAX_EFFECTS;
}

static bool is_near(const Gathering *gathering, const Box *bounds, uint16_t group, uint16_t mask)
{
    return box_overlaps(bounds, &gathering->box) && profile_meets(gathering->profile, group, mask);
}

static bool gather(void *context, uint32_t slot)
{
    const Gathering *gathering = context;
    const Object *object = &gathering->world->objects.items[slot];
    if (is_near(gathering, &object->bounds, object->spec.group, object->spec.mask))
        keep(gathering, object);
    return true;
}

static bool is_alike(const Object *a, const Object *b)
{
    return a->id == b->id && a->spec.medium == b->spec.medium &&
           vec3_equal(a->spec.launch, b->spec.launch) && vec3_equal(a->spec.flow, b->spec.flow);
}

static bool is_nearer(const Gathering *gathering, const Object *a, const Object *b)
{
    return distance_to(a, gathering->centre) < distance_to(b, gathering->centre);
}

/* Of the places where one has been, the nearest counts. */
static void offer_copy(const Gathering *gathering, const Object *copy)
{
    Effects *effects = gathering->effects;
    for (int i = 0; i < effects->count; i++)
        if (is_alike(effects->objects[i], copy) && !is_nearer(gathering, copy, effects->objects[i]))
            return;
    int at = 0;
    while (at < effects->copy_count && !is_alike(&effects->copies[at], copy))
        at++;
    if (at < effects->copy_count ? is_nearer(gathering, copy, &effects->copies[at])
                                 : at < MAX_COPIES) {
        effects->copies[at] = *copy;
        effects->copy_count += at == effects->copy_count;
    }
}

static bool gather_past(void *context, uint32_t slot)
{
    const Gathering *gathering = context;
    const PastObject *past = &gathering->world->past_objects.entries.items[slot];
    if (past->until_ms <= gathering->since_ms || !past_has_effect(past) ||
        !is_near(gathering, &past->bounds, past->group, past->mask))
        return true;
    ObjectSpec spec = {.envelope = past->envelope,
                       .blocks = FACE_BLOCKS_MOVE,
                       .solid = past->is_solid,
                       .medium = past->medium,
                       .launch = past->launch,
                       .flow = past->flow};
    offer_copy(gathering, &(Object){past->id, spec, NULL, past->pose, .bounds = past->bounds});
    return true;
}

/* A frame within the row's, with its pose there and the row's box in its own coordinates. */
typedef struct {
    const Gathering *gathering;
    const Frame *frame;
    Pose pose;
    Box box;
} Aboard;

static bool gather_aboard(void *context, uint32_t slot)
{
    const Aboard *aboard = context;
    const Object *object = &aboard->gathering->world->objects.items[slot];
    if (!box_overlaps(&object->bounds, &aboard->box))
        return true;
    Object copy = *object;
    copy.pose = pose_compose(&aboard->pose, &object->pose);
    copy.bounds = envelope_bounds(&copy.spec.envelope, &copy.pose);
    copy.spec.launch = pose_turn(&aboard->pose, object->spec.launch);
    copy.spec.flow = pose_turn(&aboard->pose, object->spec.flow);
    if (is_near(aboard->gathering, &copy.bounds, copy.spec.group, copy.spec.mask))
        offer_copy(aboard->gathering, &copy);
    return true;
}

static bool enter_child(void *context, uint32_t slot);

static void enter(const Aboard *outer, const Frame *child)
{
    const World *world = outer->gathering->world;
    const Moment *when = outer->gathering->when;
    Pose local = child == when->vehicle ? frame_local_at(child, when) : child->local,
         inverse = pose_inverse(&local);
    Aboard aboard = {outer->gathering, child, pose_compose(&outer->pose, &local),
                     pose_box(&inverse, outer->box)};
    long work = SIGHT_WORK;
    broad_phase_scan(&world->near_effects, child->number, &aboard.box, gather_aboard, &aboard,
                     &work);
    if (child->children > 0)
        broad_phase_scan(&world->near_frames, child->number, &aboard.box, enter_child, &aboard,
                         &work);
}

static bool enter_child(void *context, uint32_t slot)
{
    const Aboard *outer = context;
    const Frame *child = outer->gathering->world->frames.items[slot];
    if (child != outer->gathering->when->vehicle && box_overlaps(&child->bounds, &outer->box))
        enter(outer, child);
    return true;
}

/* A body meets what is aboard a frame before it has boarded that. Once aboard it meets nothing of
 * what is outside, or the sea would be in every hull. */
static void find(Gathering gathering, Vec3 step, Vec3 margin)
{
    Effects *effects = gathering.effects;
    const World *world = gathering.world;
    const Frame *frame = gathering.move->frame, *late = gathering.when->vehicle;
    const Profile *profile = gathering.profile;
    Vec3 feet = gathering.move->feet;
    effects->count = effects->flow_count = effects->copy_count = 0;
    if (effects_count(world) == 0)
        return;
    Box box =
        box_union(profile_bounds(profile, feet), profile_bounds(profile, vec3_add(feet, step)));
    gathering.box = box = (Box){vec3_sub(box.min, margin), vec3_add(box.max, margin)};
    gathering.centre = vec3_raised(feet, profile->settings.height / 2);
    long work = ROW_WORK;
    broad_phase_scan(&world->near_effects, frame->number, &box, gather, &gathering, &work);
    Aboard own = {&gathering, frame, POSE_IDENTITY, box};
    if (late && late->parent == frame)
        enter(&own, late);
    if (frame->children > 0)
        broad_phase_scan(&world->near_frames, frame->number, &box, enter_child, &own, &work);
    if (world->past_objects.effect_count > 0 && gathering.since_ms < INFINITY)
        broad_phase_scan(&world->past_objects.near, frame->number, &box, gather_past, &gathering,
                         &work);
    for (int i = 0; i < effects->copy_count; i++)
        keep(&gathering, &effects->copies[i]);
}

void effects_find(Effects *effects, const World *world, const Movement *move,
                  const Profile *profile, Vec3 step, Vec3 margin)
{
    find((Gathering){effects, world, move, profile, &PRESENT, .since_ms = INFINITY}, step, margin);
}

void effects_find_seen(Effects *effects, const World *world, const Movement *move,
                       const Profile *profile, Vec3 step, double seconds, const Moment *when)
{
    double since_ms = move->earliest_ms - 1000 * seconds;
    find((Gathering){effects, world, move, profile, when, .since_ms = since_ms}, step,
         effects_margin(move, profile, seconds));
}

bool is_in_water(const World *world, const Movement *move, const Profile *profile)
{
    Effects effects;
    effects_find(&effects, world, move, profile, vec3(0, 0, 0), vec3(0, 0, 0));
    return !profile->settings.fly && effects_submerge(&effects, profile, move->feet, 0.5);
}

bool medium_remains(const World *world, const Movement *move, const Profile *profile)
{
    Effects effects;
    double reach = profile->settings.height;
    double since_ms = move->claimed ? move->earliest_ms : INFINITY;
    find((Gathering){&effects, world, move, profile, &PRESENT, .since_ms = since_ms}, vec3(0, 0, 0),
         vec3(reach, reach, reach));
    if (move->stance == STANCE_SWIM)
        return effects_wet(&effects, profile, move->feet);
    for (int i = 0; i < effects.count; i++)
        if (effects.objects[i]->spec.medium == MEDIUM_LADDER)
            return true;
    return false;
}
