#include "world/collide/effects.h"

/* The radius of what stands for a point, in metres. Anything thinner only touches. */
#define POINT (2 * TOUCH_DEPTH)

typedef struct {
    Effects *effects;
    const World *world;
    const Profile *profile;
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
static bool gather(void *context, uint32_t slot)
{
    const Gathering *gathering = context;
    Effects *effects = gathering->effects;
    const Object *object = &gathering->world->objects.items[slot];
    if (!box_overlaps(&object->bounds, &gathering->box) ||
        !profile_meets(gathering->profile, object->spec.group, object->spec.mask))
        return true;
    double distance = distance_to(object, gathering->centre);
    int at = effects->count;
    for (; at > 0; at--) {
        const Object *other = effects->objects[at - 1];
        double further = distance_to(other, gathering->centre) - distance;
        if (further < 0 || (further == 0 && other->id < object->id))
            break;
        if (at < MAX_EFFECTS)
            effects->objects[at] = other;
    }
    if (at < MAX_EFFECTS)
        effects->objects[at] = object;
    effects->count += effects->count < MAX_EFFECTS;
    return true;
}

void effects_find(Effects *effects, const World *world, const Movement *move,
                  const Profile *profile, Vec3 step, Vec3 margin)
{
    effects->count = effects->flow_count = 0;
    if (world->near_effects.count == 0)
        return;
    Box box = box_union(profile_bounds(profile, move->feet),
                        profile_bounds(profile, vec3_add(move->feet, step)));
    Gathering gathering = {effects,
                           world,
                           profile,
                           {vec3_sub(box.min, margin), vec3_add(box.max, margin)},
                           vec3_raised(move->feet, profile->settings.height / 2)};
    broad_phase_scan(&world->near_effects, move->frame->number, &gathering.box, gather, &gathering,
                     &(long){ROW_WORK});
}

void effects_add_flow(Effects *effects, Vec3 flow)
{
    for (int i = 0; i < effects->flow_count; i++)
        if (vec3_equal(effects->flows[i], flow))
            return;
    if (effects->flow_count < MAX_FLOWS)
        effects->flows[effects->flow_count++] = flow;
    else
        effects->flows[MAX_FLOWS - 1] = vec3_add(effects->flows[MAX_FLOWS - 1], flow);
}

Vec3 effects_flow(const Effects *effects)
{
    Vec3 sum = {0, 0, 0};
    for (int i = 0; effects && i < effects->flow_count; i++)
        sum = vec3_add(sum, effects->flows[i]);
    return sum;
}

bool object_touches(const Object *object, Vec2 place, double radius, double low, double high)
{
    Convex column = convex_standing(vec2_at(place, low), radius, high - low);
    Box bounds = convex_bounds(&column);
    return box_overlaps(&bounds, &object->bounds) && object_overlaps(object, &column);
}

static bool has_water(const Effects *effects, Vec3 feet, double radius, double low, double high)
{
    for (int i = 0; effects && i < effects->count; i++)
        if (effects->objects[i]->spec.medium == MEDIUM_WATER &&
            object_touches(effects->objects[i], vec2_of(feet), radius, feet.y + low, feet.y + high))
            return true;
    return false;
}

bool effects_submerge(const Effects *effects, const Profile *profile, Vec3 feet, double share)
{
    double level = share * profile->settings.height;
    return has_water(effects, feet, POINT, level - POINT, level + POINT);
}

bool effects_wet(const Effects *effects, const Profile *profile, Vec3 feet)
{
    return has_water(effects, feet, profile->core, -POINT, profile->head);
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
    effects_find(&effects, world, move, profile, vec3(0, 0, 0), vec3(reach, reach, reach));
    if (move->stance == STANCE_SWIM)
        return effects_wet(&effects, profile, move->feet);
    for (int i = 0; i < effects.count; i++)
        if (effects.objects[i]->spec.medium == MEDIUM_LADDER)
            return true;
    return false;
}
