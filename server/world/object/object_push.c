#include "world/object/object_push.h"

#include "world/object/object_move.h"
#include "world/state/types.h"

/* Meets the first thing in the way, and pushes it by its share of what is left of the move. */
static Id push_first(World *world, Body *body, Trace *trace, Vec2 delta, bool *moved)
{
    const BodySettings *settings = &body->profile->settings;
    /* Lower than its step, a thing is walked over. */
    Sweep sweep = {vec2_of(body->feet), delta, settings->radius,
                   body->feet.y + settings->step + SKIN, body->feet.y + settings->height - SKIN};
    Stop stop;
    probe_sweep(trace, &sweep, &stop);
    Object *object = stop.fraction < 1 ? world_object(world, stop.obstacle.id) : NULL;
    if (!object || object->spec.mass == 0 || object->frame != body->frame)
        return 0;
    double depth = -vec2_dot(delta, stop.gap.away) * (1 - stop.fraction) + SKIN;
    double share = lesser(settings->mass / object->spec.mass, 1);
    Vec2 point = vec2_sub(vec2_add(sweep.from, vec2_scale(delta, stop.fraction)),
                          vec2_scale(stop.gap.away, settings->radius));
    double height =
        clamp(body->feet.y + settings->height / 2, object->bounds.min.y, object->bounds.max.y);
    if (trace->ignored == 0)
        push_note_contact(world, body, object->id);
    *moved |=
        motion_push(world, object, vec2_at(point, height),
                    vec2_at(vec2_scale(stop.gap.away, -depth * share), 0), body->id, &trace->work);
    return object->id;
}

bool push_ahead(World *world, Body *body, Vec2 delta)
{
    Trace trace = body_trace(world, body);
    bool moved = false;
    /* Two at most, as when it walks at the seam between two crates. */
    trace.ignored = push_first(world, body, &trace, delta, &moved);
    if (trace.ignored != 0)
        push_first(world, body, &trace, delta, &moved);
    return moved;
}

void push_note_contact(World *world, Body *body, Id other)
{
    if (other != 0 && other != body->touching)
        body_emit(world, body, (Event){.type = EVENT_CONTACT, .other = other});
    body->touching = other;
}
