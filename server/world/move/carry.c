#include "world/move/carry.h"

#include "world/move/mover.h"

/* An upward speed too small to matter, which keeps a mover from settling on a floor. */
#define AFLOAT 1e-12

static void glide(Mover *mover, Vec3 delta)
{
    double seconds = 0.05;
    mover_jump(mover, greater(delta.y, 0) / seconds + AFLOAT);
    mover_advance(mover, vec2_scale(vec2_of(delta), 1 / seconds), seconds);
}

Vec3 carry_along(const Draft *draft, const Object *object, Vec3 delta)
{
    Trace trace = draft_trace(draft);
    trace.ignored = object->id;
    trace.work = CLEARING_WORK / 8;
    Mover mover;
    mover_begin(&mover, &trace, draft->profile, draft->move.feet, 0, false, NULL);
    mover.gravity = 0;
    /* Up first, since a ceiling that stops a glide also ends its rise. */
    if (delta.y > 0)
        glide(&mover, vec3(0, delta.y, 0));
    if (delta.x != 0 || delta.z != 0)
        glide(&mover, vec2_at(vec2_of(delta), 0));
    if (delta.y < 0)
        mover_drop(&mover, -delta.y);
    Vec3 whole = vec3_add(draft->move.feet, delta);
    Trace sight = draft_sight(draft);
    sight.ignored = object->id;
    if (vec3_distance(mover.feet, whole) < 1e-6)
        return whole;
    /* A slide may round a corner, but the others must never see the body cross one. */
    return probe_crosses(&sight, draft->profile, draft->move.feet, mover.feet) ? draft->move.feet
                                                                               : mover.feet;
}
