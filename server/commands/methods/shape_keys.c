#include "commands/methods/shape_keys.h"

#include "commands/handlers.h"
#include "commands/methods/pose_keys.h"

enum {
    RADIUS = 1 << 0,
    HEIGHT = 1 << 1,
    HALF_EXTENTS = 1 << 2,
    SCALE = 1 << 3
};

/* In the order of those bits. */
static const char *const SIZES[] = {"radius", "height", "half_extents", "scale"};

static const struct {
    const char *name;
    unsigned sizes;
} KINDS[SHAPE_KIND_COUNT] = {
    [SHAPE_CYLINDER] = {"cylinder", RADIUS | HEIGHT},
    [SHAPE_SPHERE] = {"sphere", RADIUS},
    [SHAPE_BOX] = {"box", HALF_EXTENTS},
    [SHAPE_CAPSULE] = {"capsule", RADIUS | HEIGHT},
    [SHAPE_HULL] = {"hull", SCALE},
    [SHAPE_MESH] = {"mesh", SCALE},
};

static unsigned sizes_given(const Call *call)
{
    unsigned given = 0;
    for (size_t i = 0; i < COUNT_OF(SIZES); i++)
        given |= (unsigned)call_has(call, SIZES[i]) << i;
    return given;
}

static Vec3 size_at(const Call *call, const char *key)
{
    double all = call_number(call, key, 0);
    Vec3 outer = {all, all, all};
    msgpack_object_array list = call_list(call, key);
    if (list.size == 3)
        value_coordinates(list.ptr, &outer);
    return axes_in(axes_for_sizes(call->result.axes), outer);
}

/* Takes the sizes that the call gives, and keeps the shape's offset. */
static bool resize(const Call *call, Shape *shape)
{
    unsigned given = sizes_given(call), foreign = given & ~KINDS[shape->kind].sizes;
    if (foreign)
        return FAIL(call->error, ERROR_INVALID, "a %s has no key \"%s\"", KINDS[shape->kind].name,
                    SIZES[__builtin_ctz(foreign)]);
    Vec3 before = shape_rise(shape);
    if (given & RADIUS)
        shape->half.x = shape->half.z = call_number(call, "radius", 0);
    if (given & HEIGHT)
        shape->half.y = call_number(call, "height", 0) / 2;
    if (given & (HALF_EXTENTS | SCALE))
        shape->half = size_at(call, SIZES[__builtin_ctz(given)]);
    if (shape->kind == SHAPE_SPHERE)
        shape->half.y = shape->half.x;
    shape->centre = vec3_add(shape->centre, vec3_sub(shape_rise(shape), before));
    return true;
}

static bool read_shape(const Call *outer, const Value *value, Shape *shape)
{
    Call call;
    if (!call_enter(outer, value, SHAPE_KEYS, &call))
        return false;
    Text type = call_text(&call, "type");
    *shape = (Shape){.centre = call_vector(&call, "offset"), .rotation = QUAT_IDENTITY};
    while (shape->kind < SHAPE_HULL && !text_is(type, KINDS[shape->kind].name))
        shape->kind++;
    if (shape->kind == SHAPE_HULL)
        return FAIL(call.error, ERROR_INVALID, "only a scene or a model can give a hull or a mesh");
    unsigned missing = KINDS[shape->kind].sizes & ~sizes_given(&call);
    if (missing)
        return FAIL(call.error, ERROR_INVALID, "key \"%s\" is missing",
                    SIZES[__builtin_ctz(missing)]);
    return read_rotation(&call, &shape->rotation) && resize(&call, shape);
}

static bool read_shapes(const Call *call, Envelope *envelope)
{
    msgpack_object_array list = call_list(call, "shapes");
    if (list.size > MAX_SHAPES)
        return FAIL(call->error, ERROR_LIMIT, "key \"shapes\" has %u shapes, and may have %d",
                    list.size, MAX_SHAPES);
    for (size_t i = 0; i < list.size; i++) {
        Shape shape;
        if (!read_shape(call, &list.ptr[i], &shape)) {
            error_prefix(call->error, "shapes[%zu]", i);
            return false;
        }
        if (!ARRAY_PUSH(envelope, shape))
            return FAIL_MEMORY(call->error);
    }
    return envelope_check(envelope, call->error);
}

bool read_envelope(const Call *call, Envelope *envelope)
{
    if (call_has(call, "shapes") == call_has(call, "model"))
        return FAIL(call->error, ERROR_INVALID, "give one of the keys \"shapes\" and \"model\"");
    if (call_has(call, "shapes"))
        return read_shapes(call, envelope);
    const Model *model = call_model(call);
    return model && (envelope_copy(envelope, &model->envelope) || FAIL_MEMORY(call->error));
}

bool resize_envelope(const Call *call, Envelope *envelope)
{
    if (!sizes_given(call))
        return !call_has(call, "shape") ||
               FAIL(call->error, ERROR_INVALID, "key \"shape\" needs a size to change");
    size_t index = (size_t)call_integer(call, "shape", 0);
    if (index >= envelope->count || (envelope->count > 1 && !call_has(call, "shape")))
        return FAIL(call->error, ERROR_INVALID,
                    "key \"shape\" must say which of its %zu shapes to change, counted from 0",
                    envelope->count);
    return resize(call, &envelope->items[index]) && envelope_check(envelope, call->error);
}

static void describe_shape(Map *map, const Shape *shape)
{
    unsigned sizes = KINDS[shape->kind].sizes;
    map_text(map, "type", KINDS[shape->kind].name);
    if (sizes & RADIUS)
        map_number(map, "radius", shape->half.x);
    if (sizes & HEIGHT)
        map_number(map, "height", 2 * shape->half.y);
    if (sizes & (HALF_EXTENTS | SCALE)) {
        Axes axes = map->axes;
        map->axes = axes_for_sizes(axes);
        map_vector(map, SIZES[__builtin_ctz(sizes)], &shape->half);
        map->axes = axes;
    }
    Vec3 offset = vec3_sub(shape->centre, shape_rise(shape));
    map_vector(map, "offset", &offset);
    map_rotation(map, "rotation", shape->rotation);
}

void describe_envelope(Map *map, const Envelope *envelope)
{
    Writer *shapes = map_key(map, "shapes");
    write_array(shapes, envelope->count);
    for (size_t i = 0; i < envelope->count; i++) {
        Map shape = write_map(shapes, map->axes);
        describe_shape(&shape, &envelope->items[i]);
    }
}
