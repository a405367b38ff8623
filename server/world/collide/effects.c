#include "world/collide/effects.h"

/* The radius of what stands for a point, in metres. Anything thinner only touches. */
#define POINT (2 * TOUCH_DEPTH)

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

static bool is_water_at(const Object *object, Vec3 feet, double radius, double low, double high)
{
    return object->spec.medium == MEDIUM_WATER &&
           object_touches(object, vec2_of(feet), radius, feet.y + low, feet.y + high);
}

bool effects_submerge(const Effects *effects, const Profile *profile, Vec3 feet, double share)
{
    double level = share * profile->settings.height;
    for (int i = 0; effects && i < effects->count; i++)
        if (effects->objects[i]->frame &&
            is_water_at(effects->objects[i], feet, POINT, level - POINT, level + POINT))
            return true;
    return false;
}

bool effects_wet(const Effects *effects, const Profile *profile, Vec3 feet)
{
    for (int i = 0; effects && i < effects->count; i++)
        if (is_water_at(effects->objects[i], feet, profile->core, -POINT, profile->head))
            return true;
    return false;
}
