/* The public calls on bodies, and their rows. */
#include <string.h>

#include "library/handles.h"

typedef void RowRunner(World *world, const Row *rows, size_t count, RowResult *results);

/* An engine's preset comes first, so that the list's other settings win. */
static bool change_settings(const FootingSetting *changes, BodySettings *settings, Anchor *anchor,
                            Error *error)
{
    for (const FootingSetting *change = changes; change && change->name; change++)
        if (strcmp(change->name, "engine") == 0 &&
            !settings_use_engine(settings, change->value, error))
            return false;
    for (; changes && changes->name; changes++) {
        if (anchor && strcmp(changes->name, "anchor") == 0) {
            if (changes->value != FOOTING_ANCHOR_FEET && changes->value != FOOTING_ANCHOR_HEAD)
                return FAIL(error, ERROR_INVALID, "anchor must be a FootingAnchor");
            *anchor = changes->value == FOOTING_ANCHOR_HEAD ? ANCHOR_HEAD : ANCHOR_FEET;
            continue;
        }
        const Setting *setting = setting_named(changes->name);
        if (!setting)
            return FAIL(error, ERROR_INVALID, "there is no setting \"%s\"", changes->name);
        if (!setting_put(settings, setting, changes->value, error))
            return false;
    }
    return true;
}

FootingStatus footing_body_spawn(FootingWorld *world, int64_t id, const double position[3],
                                 int64_t parent, const FootingSetting *settings,
                                 FootingError *error)
{
    Error cause;
    BodySettings all = settings_default();
    bool ok =
        check_new_id(id, &cause) && change_settings(settings, &all, NULL, &cause) &&
        body_spawn(world_of(world), id, vector_in(axes_of(world), position), parent, &all, &cause);
    return status_of(ok, &cause, error);
}

FootingStatus footing_body_get(const FootingWorld *world, int64_t id, FootingBody *body,
                               FootingError *error)
{
    Error cause;
    BodyView view;
    if (!body_get(world_of(world), id, &view, &cause))
        return status_of(false, &cause, error);
    *body = (FootingBody){.parent = view.parent,
                          .epoch = view.epoch,
                          .seq = view.seq,
                          .state = stance_name(view.stance),
                          .room = view.room,
                          .user = view.user};
    vector_out(axes_of(world), view.position, body->position);
    vector_out(axes_of(world), view.velocity, body->velocity);
    if (view.parent)
        vector_out(axes_of(world), view.local, body->local);
    return FOOTING_OK;
}

FootingStatus footing_body_set(FootingWorld *world, int64_t id, const FootingSetting *settings,
                               int64_t from_seq, FootingError *error)
{
    Error cause;
    BodyView view;
    Anchor anchor = ANCHOR_FEET;
    bool ok = body_get(world_of(world), id, &view, &cause) &&
              change_settings(settings, &view.settings, &anchor, &cause) &&
              body_set(world_of(world), id, &view.settings, anchor, from_seq, &cause);
    return status_of(ok, &cause, error);
}

static FootingStatus push(FootingWorld *world, int64_t id, ImpulseSpec spec, FootingError *error)
{
    Error cause;
    return status_of(body_impulse(world_of(world), id, &spec, &cause), &cause, error);
}

FootingStatus footing_body_impulse(FootingWorld *world, int64_t id, const double velocity[3],
                                   int64_t from_seq, double duration_ms, FootingError *error)
{
    return push(world, id,
                (ImpulseSpec){vector_in(axes_of(world), velocity), from_seq, duration_ms, false},
                error);
}

FootingStatus footing_body_enforce_impulse(FootingWorld *world, int64_t id,
                                           const double velocity[3], int64_t from_seq,
                                           double duration_ms, FootingError *error)
{
    return push(world, id,
                (ImpulseSpec){vector_in(axes_of(world), velocity), from_seq, duration_ms, true},
                error);
}

FootingStatus footing_body_teleport(FootingWorld *world, int64_t id, const double position[3],
                                    int64_t parent, FootingError *error)
{
    Error cause;
    bool ok =
        body_teleport(world_of(world), id, vector_in(axes_of(world), position), parent, &cause);
    return status_of(ok, &cause, error);
}

FootingStatus footing_body_rewind(FootingWorld *world, const FootingResult *result,
                                  FootingError *error)
{
    Axes axes = axes_of(world);
    Error cause;
    RowResult inner = {.verdict = (Verdict)result->verdict,
                       .epoch = result->epoch,
                       .parent = result->parent,
                       .position = vector_in(axes, result->position),
                       .local = vector_in(axes, result->local),
                       .velocity = vector_in(axes, result->velocity)};
    bool ok = body_reconcile(world_of(world), result->id, result->seq, &inner, &cause);
    return status_of(ok, &cause, error);
}

void give_result(Axes axes, const Row *row, const RowResult *inner, FootingResult *outer)
{
    *outer = (FootingResult){.id = row->id,
                             .seq = row->seq,
                             .verdict = (FootingVerdict)inner->verdict,
                             .has_velocity = inner->has_velocity,
                             .epoch = inner->epoch,
                             .parent = inner->parent};
    vector_out(axes, inner->position, outer->position);
    if (inner->parent)
        vector_out(axes, inner->local, outer->local);
    if (inner->has_velocity)
        vector_out(axes, inner->velocity, outer->velocity);
}

static void run_rows(FootingWorld *world, const FootingRow *rows, size_t count,
                     FootingResult *results, RowRunner *run)
{
    Axes axes = axes_of(world);
    for (size_t first = 0; first < count; first += ROW_CHUNK) {
        Row inner[ROW_CHUNK];
        RowResult outcomes[ROW_CHUNK];
        size_t size = count - first < ROW_CHUNK ? count - first : ROW_CHUNK;
        for (size_t i = 0; i < size; i++) {
            const FootingRow *row = &rows[first + i];
            inner[i] =
                (Row){row->id,    row->seq, row->epoch, row->dt_ms, vector_in(axes, row->vector),
                      row->parent};
        }
        run(world_of(world), inner, size, outcomes);
        for (size_t i = 0; i < size; i++)
            give_result(axes, &inner[i], &outcomes[i], &results[first + i]);
    }
}

void footing_move(FootingWorld *world, const FootingRow *rows, size_t count, FootingResult *results)
{
    run_rows(world, rows, count, results, world_move);
}

void footing_walk(FootingWorld *world, const FootingRow *rows, size_t count, FootingResult *results)
{
    run_rows(world, rows, count, results, world_walk);
}
