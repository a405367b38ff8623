#include "world/object/rest.h"

#include <limits.h>

#include "world/collide/effects.h"

/* An object that has moved is likely to move again within this time. */
#define RESTLESS_MS 2000.0
_Static_assert((int)RESTLESS_MS > (int)POSE_SPACING_MS * HISTORY_POSES,
               "a late rider still sees it move");
/* How far outside its own bounds a body may have looked for its floor, across, in metres. */
#define LOOKED 0.25

static bool may_rest(const World *world, const Object *object)
{
    const ObjectSpec *spec = &object->spec;
    if (spec->mass > 0 || (object->has_moved && world->now_ms < object->changed_ms + RESTLESS_MS) ||
        object->frame->parent || object_has_effect(spec))
        return false;
    /* A body meets a round shape as it is, and not as triangles. */
    for (size_t i = 0; i < spec->envelope.count; i++)
        if (spec->envelope.items[i].kind != SHAPE_BOX && !spec->envelope.items[i].hull)
            return false;
    return true;
}

static bool quats_equal(Quat a, Quat b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

/* So that a change to its `user` text costs no sector. */
static bool are_one_piece(const ObjectSpec *a, const ObjectSpec *b)
{
    bool same = vec3_equal(a->position, b->position) && quats_equal(a->rotation, b->rotation) &&
                a->group == b->group && a->mask == b->mask && a->blocks == b->blocks &&
                a->solid == b->solid && a->envelope.count == b->envelope.count;
    for (size_t i = 0; same && i < a->envelope.count; i++) {
        const Shape *s = &a->envelope.items[i], *t = &b->envelope.items[i];
        same = s->kind == t->kind && s->hull == t->hull && vec3_equal(s->half, t->half) &&
               vec3_equal(s->centre, t->centre) && quats_equal(s->rotation, t->rotation);
    }
    return same;
}

static bool forget_floor(void *world, uint32_t slot)
{
    Movement *move = &((World *)world)->bodies.items[slot].move;
    if (move->known == KNOWN_IDLE || move->known == KNOWN_FOOTHOLD)
        move->known = KNOWN_NOTHING;
    return true;
}

/* Bodies remember what they found among pieces, as they do on the level. */
static void unsettle(World *world, Box bounds)
{
    Box near = box_grown(bounds, LOOKED);
    sectors_drop(&world->sectors, bounds);
    broad_phase_scan(&world->near_bodies, world->ground.number, &near, forget_floor, world,
                     &(long){LONG_MAX});
}

static void file(BroadPhase *phase, uint32_t slot, const Object *object)
{
    if (object)
        broad_phase_file_box(phase, slot, object->frame->number, object->bounds);
    else
        broad_phase_file(phase, slot, 0);
}

void rest_file(World *world, const Object *object, const Object *before)
{
    uint32_t slot = (uint32_t)(object - world->objects.items);
    bool rested = object_rests(world, slot), is_filed = object->id && !object->spec.sensor,
         rests = is_filed && may_rest(world, object);
    file(&world->near_objects, slot, is_filed ? object : NULL);
    file(&world->near_loose, slot, is_filed && !rests ? object : NULL);
    if (rested && rests && are_one_piece(&before->spec, &object->spec))
        return;
    if (rested)
        unsettle(world, before->bounds);
    if (rests)
        unsettle(world, object->bounds);
}

void rest_review(World *world, const Object *object)
{
    if (may_rest(world, object))
        rest_file(world, object, object);
}
