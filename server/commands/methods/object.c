#include "commands/handlers.h"

#include <inttypes.h>

#include "commands/methods/object_view.h"
#include "commands/methods/overlap.h"
#include "commands/methods/pose_keys.h"
#include "commands/methods/shape_keys.h"
#include "commands/methods/views.h"

/* An answer that holds this many shapes, about 15 MB of them, takes no further object. */
#define SHAPES_PER_LIST 100000
#define BYTES_PER_BATCH ((size_t)16 << 20)

/* Puts a copy of the text in place of what was there. An empty one is none. */
static bool replace_text(const Call *call, char **own, Text text)
{
    free(*own);
    *own = text.size ? strndup(text.bytes, text.size) : NULL;
    return *own || !text.size || FAIL_MEMORY(call->error);
}

static bool read_user(const Call *call, ObjectSpec *spec)
{
    Text user = call_text(call, "user");
    if (user.size > MAX_USER_BYTES)
        return FAIL(call->error, ERROR_LIMIT, "key \"user\" has %zu bytes, and may have %d",
                    user.size, MAX_USER_BYTES);
    if (user.size && (text_valid_size(user) < user.size || memchr(user.bytes, 0, user.size)))
        return FAIL(call->error, ERROR_INVALID,
                    "key \"user\" must be UTF-8 without zero characters");
    return !call_has(call, "user") || replace_text(call, &spec->user, user);
}

static void read_properties(const Call *call, ObjectSpec *spec)
{
    spec->mass = call_number(call, "mass", spec->mass);
    spec->group = (uint16_t)call_integer(call, "group", spec->group);
    spec->mask = (uint16_t)call_integer(call, "mask", spec->mask);
    spec->solid = call_flag(call, "solid", spec->solid);
    spec->sensor = call_flag(call, "sensor", spec->sensor);
    spec->turns = call_flag(call, "turns", spec->turns);
    spec->carries = call_flag(call, "carries", spec->carries);
    spec->one_way = call_flag(call, "one_way", spec->one_way);
    spec->medium = (Medium)call_choice(call, "medium", MEDIUM_NAMES, spec->medium);
    if (call_has(call, "launch"))
        spec->launch = call_vector(call, "launch");
    if (call_has(call, "flow"))
        spec->flow = call_vector(call, "flow");
    if (call_has(call, "blocks"))
        spec->blocks = blocks_named(call_text(call, "blocks"));
}

/* A model brings its own, unless it is that of the model that it replaces. */
static bool read_behaviour_of_model(const Call *call, ObjectSpec *spec)
{
    const Model *model = call_model(call),
                *old = spec->model ? level_model(world_level(call->world), spec->model,
                                                 strlen(spec->model), &(Error){0})
                                   : NULL;
    if (model && !behaviours_equal(&model->behaviour, old ? &old->behaviour : &(Behaviour){0}))
        object_spec_take_behaviour(spec, &model->behaviour);
    return model;
}

/* Makes `spec` a copy of `old`, with what the call changes. Without `old` the call must give an
 * envelope. The caller frees the spec, also after a failure. */
static bool read_spec(const Call *call, const ObjectSpec *old, ObjectSpec *spec)
{
    *spec = object_defaults();
    if (old && !object_spec_copy(spec, old))
        return FAIL_MEMORY(call->error);
    if (call_has(call, "model") && !call_has(call, "shapes") &&
        !read_behaviour_of_model(call, spec))
        return false;
    read_properties(call, spec);
    if (!read_pose(call, &spec->parent, &spec->position, &spec->rotation) ||
        !read_user(call, spec) || !object_spec_check(spec, call->error))
        return false;
    if (old && !call_has_envelope(call))
        return true;
    envelope_free(&spec->envelope);
    return read_envelope(call, &spec->envelope) &&
           replace_text(call, &spec->model, call_text(call, "model"));
}

static bool check_spec(const Call *call, const ObjectSpec *old)
{
    ObjectSpec spec;
    bool ok = read_spec(call, old, &spec);
    object_spec_free(&spec);
    return ok;
}

bool check_object_add(Call *call)
{
    return check_spec(call, NULL);
}

bool check_object_change(Call *call)
{
    ObjectSpec any = object_defaults();
    return check_spec(call, &any);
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
    ObjectSpec spec;
    bool ok = read_spec(call, NULL, &spec) &&
              (world_object(call->world, call_id(call)) || check_if_free(call, &spec)) &&
              object_add(call->world, call_id(call), &spec, call->error);
    object_spec_free(&spec);
    return ok && call_note_transient(call, call_id(call)) && answer(call, !call->in_batch);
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
    ObjectSpec spec;
    bool ok = read_spec(call, &object->spec, &spec) && resize_envelope(call, &spec.envelope) &&
              check_if_free(call, &spec) &&
              object_set(call->world, object->id, &spec, call->error) && call_keep_keys(call);
    object_spec_free(&spec);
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
