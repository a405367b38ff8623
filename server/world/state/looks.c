#include "world/state/looks.h"

#include <stdlib.h>
#include <string.h>

#include "world/state/lookup.h"

/* A landing's gate is no further than this from its elevator's car, in metres. */
#define GATE_REACH 8.0

static const size_t SIZES[ENTITY_KIND_COUNT] = {[ENTITY_BODY] = sizeof(BodyLook),
                                                [ENTITY_OBJECT] = sizeof(ObjectLook),
                                                [ENTITY_FRAME] = sizeof(FrameLook)};

static double reach_of(Box box, Vec3 origin)
{
    return vec3_length(vec3_max(vec3_sub(box.max, origin), vec3_sub(origin, box.min)));
}

static bool look_at_body(const Body *body, BodyLook *look, Vec3 *position)
{
    if (!body->id)
        return false;
    const BodySettings *settings = &body->profile->settings;
    const Frame *frame = body->move.frame;
    *look = (BodyLook){{body->id, frame->pose.y.y == 1 ? QUAT_IDENTITY : frame->turn,
                        settings->radius + settings->height},
                       settings->radius,
                       settings->height,
                       settings->group};
    *position = frame_to_world(frame, body->move.feet);
    return true;
}

static bool look_at_object(const Object *object, ObjectLook *look, Vec3 *position)
{
    if (!object->id || !object_blocks(object, FACE_SOLID))
        return false;
    const ObjectSpec *spec = &object->spec;
    const Frame *frame = object->frame;
    Quat rotation = frame->parent ? quat_after(frame->turn, spec->rotation) : spec->rotation;
    *look = (ObjectLook){{object->id, rotation, reach_of(object->bounds, spec->position)}, *spec};
    look->spec.user = look->spec.model = NULL;
    *position = frame_to_world(frame, spec->position);
    return true;
}

static bool look_at_frame(const Frame *frame, FrameLook *look, Vec3 *position)
{
    if (!frame)
        return false;
    double reach = reach_of(frame->reach, vec3(0, 0, 0)) + (frame->lift ? GATE_REACH : 0);
    *look = (FrameLook){.look = {frame->id, frame->turn, reach}, .frame = *frame};
    look->frame.parent = NULL;
    look->frame.history = NULL;
    if (frame->lift) {
        look->lift = *frame->lift;
        look->owner = frame->parent->number - 1;
    }
    *position = frame->pose.origin;
    return true;
}

bool look_at(const World *world, EntityKind kind, size_t slot, AnyLook *look, Vec3 *position)
{
    if (kind == ENTITY_BODY)
        return look_at_body(&world->bodies.items[slot], &look->body, position);
    if (kind == ENTITY_OBJECT)
        return look_at_object(&world->objects.items[slot], &look->object, position);
    return look_at_frame(world->frames.items[slot], &look->frame, position);
}

static bool quats_equal(Quat a, Quat b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

static bool envelopes_equal(const Envelope *first, const Envelope *second)
{
    for (size_t i = 0; i < first->count && i < second->count; i++) {
        const Shape *a = &first->items[i], *b = &second->items[i];
        if (a->kind != b->kind || a->hull != b->hull || !vec3_equal(a->half, b->half) ||
            !vec3_equal(a->centre, b->centre) || !quats_equal(a->rotation, b->rotation))
            return false;
    }
    return first->count == second->count;
}

bool looks_equal(EntityKind kind, const Look *kept, const AnyLook *look)
{
    if (kept->id != look->look.id || !quats_equal(kept->rotation, look->look.rotation))
        return false;
    if (kind == ENTITY_BODY) {
        const BodyLook *a = (const BodyLook *)kept, *b = &look->body;
        return a->radius == b->radius && a->height == b->height && a->group == b->group;
    }
    if (kind == ENTITY_OBJECT) {
        const ObjectSpec *a = &((const ObjectLook *)kept)->spec, *b = &look->object.spec;
        return a->group == b->group && a->blocks == b->blocks && a->one_way == b->one_way &&
               envelopes_equal(&a->envelope, &b->envelope);
    }
    const FrameLook *a = (const FrameLook *)kept, *b = &look->frame;
    return a->frame.model == b->frame.model && a->frame.kind == b->frame.kind &&
           a->frame.group == b->frame.group && a->frame.docked == b->frame.docked &&
           a->frame.roof == b->frame.roof && a->lift.stop == b->lift.stop && a->owner == b->owner;
}

Look *look_keep(EntityKind kind, const AnyLook *look)
{
    void *kept = malloc(SIZES[kind]);
    if (!kept)
        return NULL;
    memcpy(kept, look, SIZES[kind]);
    if (kind == ENTITY_FRAME && look->frame.frame.lift)
        ((FrameLook *)kept)->frame.lift = &((FrameLook *)kept)->lift;
    if (kind != ENTITY_OBJECT ||
        envelope_copy(&((ObjectLook *)kept)->spec.envelope, &look->object.spec.envelope))
        return kept;
    free(kept);
    return NULL;
}

size_t look_bytes(EntityKind kind, const Look *kept)
{
    size_t shapes = kind == ENTITY_OBJECT ? ((const ObjectLook *)kept)->spec.envelope.count : 0;
    return SIZES[kind] + shapes * sizeof(Shape);
}

void look_free(EntityKind kind, Look *kept)
{
    if (kept && kind == ENTITY_OBJECT)
        envelope_free(&((ObjectLook *)kept)->spec.envelope);
    free(kept);
}
