#include "commands/handlers.h"

#include <inttypes.h>

#include "commands/methods/object_view.h"
#include "commands/methods/pose_keys.h"
#include "commands/methods/shape_keys.h"
#include "commands/methods/views.h"

#define MAX_MASS 1e9 /* kg */
/* An answer that holds this many shapes, about 15 MB of them, takes no further object. */
#define SHAPES_PER_LIST 100000
#define BYTES_PER_BATCH ((size_t)16 << 20)

static bool read_nature(const Call *call, ObjectSpec *spec)
{
    spec->mass = call_number(call, "mass", spec->mass);
    spec->group = (uint16_t)call_integer(call, "group", spec->group);
    spec->mask = (uint16_t)call_integer(call, "mask", spec->mask);
    spec->solid = call_flag(call, "solid", spec->solid);
    spec->sensor = call_flag(call, "sensor", spec->sensor);
    spec->turns = call_flag(call, "turns", spec->turns);
    if (call_has(call, "mass") && (spec->mass < 0 || spec->mass > MAX_MASS))
        return FAIL(call->error, ERROR_INVALID, "key \"mass\" must be from 0 to %g", MAX_MASS);
    if (call_has(call, "blocks"))
        spec->blocks = blocks_named(call_text(call, "blocks"));
    return true;
}

/* Changes what the call gives. The spec gets an envelope of its own, which the caller frees also
 * after a failure: the call's, or else a copy of `kept`. Without `kept` the call must give one. */
static bool read_spec(const Call *call, const Envelope *kept, ObjectSpec *spec)
{
    spec->envelope = (Envelope){0};
    if (!read_pose(call, &spec->parent, &spec->position, &spec->rotation) ||
        !read_nature(call, spec))
        return false;
    if (!kept || call_has_envelope(call))
        return read_envelope(call, &spec->envelope);
    return envelope_copy(&spec->envelope, kept) || FAIL_MEMORY(call->error);
}

static bool check_spec(const Call *call, const Envelope *kept)
{
    ObjectSpec spec = object_defaults();
    bool ok = read_spec(call, kept, &spec);
    envelope_free(&spec.envelope);
    return ok;
}

bool check_object_add(Call *call)
{
    return check_spec(call, NULL);
}

bool check_object_change(Call *call)
{
    return check_spec(call, &(Envelope){0});
}

static bool answer(Call *call, bool with_shapes)
{
    ObjectView view;
    if (!object_view_find(call->world, call_id(call), &view, call->error))
        return false;
    describe_object(&call->result, call->world, &view);
    if (with_shapes)
        describe_envelope(&call->result, object_view_envelope(&view));
    return true;
}

/* NULL, with an error, unless the call names an object proper. */
static const Object *find_changeable(const Call *call)
{
    ObjectView view;
    if (object_view_find(call->world, call_id(call), &view, call->error) && view.prop)
        error_set(call->error, ERROR_INVALID, "%" PRId64 " is %s", view.id,
                  view.prop->type == PROP_CHARACTER ? "a body: use the body methods"
                                                    : "part of the level, and can't be changed");
    return view.object;
}

bool handle_object_add(Call *call)
{
    if (!call_may_add(call, "objects", world_count(call->world, ENTITY_OBJECT),
                      call->service->limits.objects_per_world))
        return false;
    ObjectSpec spec = object_defaults();
    bool ok =
        read_spec(call, NULL, &spec) && object_add(call->world, call_id(call), &spec, call->error);
    envelope_free(&spec.envelope);
    return ok && answer(call, !call->in_batch);
}

bool handle_object_get(Call *call)
{
    if (call->result.writer->bytes.count > BYTES_PER_BATCH)
        return FAIL(call->error, ERROR_LIMIT, "the answer is full: ask for this one again");
    return answer(call, true);
}

bool handle_object_set(Call *call)
{
    const Object *object = find_changeable(call);
    if (!object)
        return false;
    ObjectSpec spec = object->spec;
    bool ok = read_spec(call, &object->spec.envelope, &spec) &&
              resize_envelope(call, &spec.envelope) &&
              object_set(call->world, object->id, &spec, call->error) && call_keep_keys(call);
    envelope_free(&spec.envelope);
    return ok && answer(call, !call->in_batch);
}

bool handle_object_move(Call *call)
{
    const Object *object = find_changeable(call);
    MotionResult motion;
    Placement reached;
    if (!object ||
        !object_move(call->world, object->id, call_vector(call, "position"), &motion, call->error))
        return false;
    world_find(call->world, object->id, &reached);
    motion.normal = pose_turn(&object->frame->pose, motion.normal);
    describe_placement(&call->result, &reached);
    describe_motion(&call->result, &motion);
    return true;
}

bool handle_object_remove(Call *call)
{
    map_integer(&call->result, "id", call_id(call));
    return (find_changeable(call) && object_remove(call->world, call_id(call), call->error)) ||
           call_remove_waiting(call, RECORD_OBJECT);
}

static void describe_page(Call *call, const ObjectViews *views, size_t limit)
{
    size_t count = 0;
    for (size_t shapes = 0; count < views->count && count < limit && shapes < SHAPES_PER_LIST;)
        shapes += object_view_envelope(&views->items[count++])->count;
    Writer *objects = map_key(&call->result, "objects");
    write_array(objects, count);
    for (size_t i = 0; i < count; i++) {
        world_pause(call->world);
        Map map = write_map(objects, call->result.axes);
        describe_object(&map, call->world, &views->items[i]);
        describe_envelope(&map, object_view_envelope(&views->items[i]));
    }
    map_flag(&call->result, "more", count < views->count);
}

bool handle_object_list(Call *call)
{
    size_t limit;
    if (!CALL_LIMIT(call, objects_per_call, &limit))
        return false;
    Text name = call_text(call, "name");
    ObjectViews views = {0};
    bool ok = object_views_list(call->world, call_integer(call, "after", INT64_MIN),
                                call_has(call, "name") ? &name : NULL, limit, &views, call->error);
    if (ok)
        describe_page(call, &views, limit);
    free(views.items);
    return ok;
}
