#include "world/move/drift.h"

#include "world/collide/carrier.h"

/* A mover touches what is this near, in metres. */
#define GRAZE 0.01

#define MAX_SAMPLES 64

Vec3 drift_find_flows(Draft *draft)
{
    Effects *effects = draft->effects;
    const Profile *profile = draft->profile;
    Vec3 feet = draft->move.feet, belt = {0, 0, 0};
    double middle = feet.y + profile->settings.height / 2;
    effects->flow_count = 0;
    /* Under the centre first, so that of two belts the body follows the one that it is more on. */
    for (int wide = 0; wide < 2 && vec3_length(belt) == 0; wide++)
        for (int i = 0; i < effects->count; i++) {
            const Object *object = effects->objects[i];
            if (vec3_length(object->spec.flow) == 0 || object->spec.medium == MEDIUM_LADDER)
                continue;
            if (!object_blocks(object, FACE_BLOCKS_MOVE)) {
                if (!wide && object_touches(object, vec2_of(feet), GRAZE, feet.y, middle))
                    effects_add_flow(effects, object->spec.flow);
            } else if (draft->move.stance == STANCE_GROUND &&
                       object_touches(object, vec2_of(feet), wide ? profile->foot : GRAZE,
                                      feet.y - GRAZE, feet.y + GRAZE)) {
                belt = object->spec.flow;
            }
        }
    if (vec2_length(vec2_of(belt)) > 0)
        effects_add_flow(effects, vec2_at(vec2_of(belt), 0));
    return belt;
}

/* The velocity of the object that it stood on there, if that is under way. */
static Vec3 floor_velocity(const Draft *draft, Vec3 feet)
{
    const World *world = draft->world;
    const Profile *profile = draft->profile;
    Trace sight = draft_sight(draft);
    sight.feet = feet;
    Id under =
        probe_axis(&sight, vec2_of(feet), feet.y - profile->hover, feet.y + profile->sunk).under.id;
    const Object *object =
        world_object(world, under ? under : movement_carrier(&draft->body->move));
    return carrier_has_moved(object, world->now_ms - HISTORY_MS)
               ? pose_history_velocity(object->history, world->now_ms, vec3(0, 0, 0))
               : vec3(0, 0, 0);
}

void drift_take_off(Draft *draft, Vec3 from, Vec3 belt)
{
    Movement *move = &draft->move;
    Vec3 gained = vec3_add(belt, floor_velocity(draft, from));
    if (vec3_length(gained) == 0)
        return;
    move->momentum = (Momentum){(float)gained.x, (float)gained.z, .seconds = INFINITY};
    move->velocity.y += gained.y;
    move->fall = (float)greater(-move->velocity.y, 0);
    draft_restart_bounds(draft);
}

static const Object *find_pad(const Draft *draft, Vec3 from)
{
    const BodySettings *settings = &draft->profile->settings;
    Vec3 to = draft->move.feet;
    int samples = (int)clamp(ceil(vec3_distance(from, to) / settings->radius), 1, MAX_SAMPLES);
    for (int i = samples; i > 0; i--) {
        Vec3 feet = vec3_lerp(from, to, (double)i / samples);
        for (int k = 0; k < draft->effects->count; k++) {
            const Object *object = draft->effects->objects[k];
            if (vec3_length(object->spec.launch) > 0 &&
                object_touches(object, vec2_of(feet), settings->radius + GRAZE, feet.y - GRAZE,
                               feet.y + settings->height + GRAZE))
                return object;
        }
    }
    return NULL;
}

static void launch(Draft *draft, const Object *pad)
{
    Movement *move = &draft->move;
    Vec3 velocity = pad->spec.launch;
    draft->contact = draft->contact ? draft->contact : pad->id;
    if (velocity.x != 0 || velocity.z != 0)
        move->momentum = (Momentum){(float)velocity.x, (float)velocity.z, .seconds = INFINITY};
    if (velocity.y == 0 || (velocity.y < 0 && move->stance == STANCE_GROUND))
        return;
    draft_arrive(draft, move->feet, false);
    move->velocity.y = velocity.y;
    move->fall = (float)greater(-velocity.y, 0);
    draft_restart_bounds(draft);
}

void drift_arrive(Draft *draft, Vec3 from)
{
    const Movement *move = &draft->move;
    const Object *pad = draft->profile->settings.fly ? NULL : find_pad(draft, from);
    if (pad)
        launch(draft, pad);
    if (!draft->profile->settings.fly && (move->stance != STANCE_AIR || move->velocity.y <= 0) &&
        effects_submerge(draft->effects, draft->profile, move->feet, 0.5))
        draft_swim(draft);
}

void drift_alone(Draft *draft, Vec3 from)
{
    Movement *move = &draft->move;
    Effects effects;
    effects_find(&effects, draft->world, move, draft->profile, vec3_sub(from, move->feet),
                 vec3(GRAZE, GRAZE, GRAZE));
    draft->effects = &effects;
    bool stood = move->stance == STANCE_GROUND;
    drift_arrive(draft, from);
    move->coasting |= stood && move->stance == STANCE_AIR;
    draft->effects = NULL;
}
