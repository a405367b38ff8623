#include "space/file/props.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

void code_text(Codec *codec, char **text)
{
    uint32_t length = codec->reading ? 0 : (uint32_t)strlen(*text);
    codec_u32(codec, &length);
    const char *bytes = codec_block(codec, *text, length);
    if (!codec->reading || !bytes)
        return;
    for (uint32_t i = 0; i < length; i++)
        codec_require(codec, (uint8_t)bytes[i] >= ' ', "a name is not text");
    *text = strndup(bytes, length);
    codec_require(codec, *text != NULL, "out of memory");
}

void code_rotation(Codec *codec, Quat *q)
{
    double *parts[] = {&q->x, &q->y, &q->z, &q->w}, square = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        codec_f64(codec, parts[i], -2, 2);
        square += *parts[i] * *parts[i];
    }
    codec_require(codec, fabs(square - 1) < 1e-9, "a rotation is not valid");
}

static void code_hull(Codec *codec, Hull *hull)
{
    CODEC_LENGTH(codec, &hull->points, 24);
    CODEC_LENGTH(codec, &hull->corners, 4);
    codec_require(codec,
                  hull->points.count >= 4 && hull->points.count <= MAX_HULL_POINTS &&
                      hull->corners.count >= 12 && hull->corners.count % 3 == 0 &&
                      hull->corners.count <= 6 * hull->points.count,
                  "a hull has too few or too many corners");
    hull->bounds = box_empty();
    for (size_t i = 0; i < hull->points.count; i++) {
        codec_vec3(codec, &hull->points.items[i], MAX_SHAPE_HALF);
        hull->bounds = box_with(hull->bounds, hull->points.items[i]);
    }
    for (size_t i = 0; i < hull->corners.count; i++)
        hull->corners.items[i] = codec_below(codec, hull->corners.items[i], hull->points.count);
}

static void code_mesh(Codec *codec, Hull *hull)
{
    TriMesh *mesh = &hull->mesh;
    CODEC_LENGTH(codec, &mesh->faces, 80);
    codec_require(codec, mesh->faces.count > 0 && mesh->faces.count <= MAX_TRIANGLES,
                  "a mesh has too few or too many faces");
    for (size_t i = 0; i < mesh->faces.count && !codec->fault; i++) {
        TriFace *face = &mesh->faces.items[i];
        codec_vec3(codec, &face->a, MAX_SHAPE_HALF);
        codec_vec3(codec, &face->b, MAX_SHAPE_HALF);
        codec_vec3(codec, &face->c, MAX_SHAPE_HALF);
        face->blocks = (uint8_t)(codec_below(codec, face->blocks, FACE_SOLID + 1) & FACE_SOLID);
        face->closed = codec_below(codec, face->closed, 2);
    }
    if (codec->reading && !codec->fault)
        codec_require(codec, hull_index_mesh(hull), "out of memory");
}

/* A hull that has a mesh is stored as SHAPE_MESH. */
static void code_shape(Codec *codec, Shape *shape, MeshStorage storage)
{
    ShapeKind kind =
        codec_below(codec, shape_has_mesh(shape) ? SHAPE_MESH : shape->kind, SHAPE_KIND_COUNT);
    codec_vec3(codec, &shape->half, MAX_SHAPE_HALF);
    codec_vec3(codec, &shape->centre, MAX_SHAPE_HALF);
    code_rotation(codec, &shape->rotation);
    if (codec->reading)
        shape->kind = kind == SHAPE_MESH ? SHAPE_HULL : kind;
    if (kind < SHAPE_HULL || (kind == SHAPE_MESH && storage == MESHES_LEFT_OUT))
        return;
    if (codec->reading)
        shape->hull = hull_create();
    codec_require(codec, shape->hull != NULL, "out of memory");
    if (shape->hull)
        code_hull(codec, shape->hull);
    if (shape->hull && kind == SHAPE_MESH)
        code_mesh(codec, shape->hull);
}

void code_envelope(Codec *codec, Envelope *envelope, MeshStorage storage)
{
    CODEC_LENGTH(codec, envelope, 84);
    for (size_t i = 0; i < envelope->count && !codec->fault; i++)
        code_shape(codec, &envelope->items[i], storage);
    Error cause;
    codec_require(codec,
                  envelope->count == 0 || storage == MESHES_LEFT_OUT ||
                      envelope_check(envelope, &cause),
                  "a shape is out of range");
}

static void code_prop(Codec *codec, Prop *prop)
{
    codec_u64(codec, (uint64_t *)&prop->id);
    codec_require(codec, prop->id < 0 && prop->id >= LEAST_PROP_ID, "an id is out of range");
    code_text(codec, &prop->name);
    prop->type = codec_below(codec, prop->type, PROP_TYPE_COUNT);
    codec_vec3(codec, &prop->position, MAX_COORDINATE);
    code_rotation(codec, &prop->rotation);
    codec_f64(codec, &prop->mass, -DBL_MAX, DBL_MAX);
    prop->group = (uint16_t)codec_below(codec, prop->group, UINT16_MAX + 1);
    prop->mask = (uint16_t)codec_below(codec, prop->mask, UINT16_MAX + 1);
    code_envelope(codec, &prop->envelope, MESHES_STORED);
}

static int by_value(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static void check_ids(Codec *codec, const Level *level)
{
    int64_t *ids = calloc(level->props.count + 1, sizeof *ids);
    codec_require(codec, ids != NULL, "out of memory");
    if (!ids)
        return;
    for (size_t i = 0; i < level->props.count; i++)
        ids[i] = level->props.items[i].id;
    qsort(ids, level->props.count, sizeof *ids, by_value);
    for (size_t i = 1; i < level->props.count; i++)
        codec_require(codec, ids[i] != ids[i - 1], "an id is used twice");
    free(ids);
}

void code_props(Codec *codec, Level *level)
{
    CODEC_LENGTH(codec, &level->props, 92);
    codec_require(codec, level->props.count <= MAX_PROPS, "it has too many props");
    for (size_t i = 0; i < level->props.count && !codec->fault; i++)
        code_prop(codec, &level->props.items[i]);
    check_ids(codec, level);
}

void code_models(Codec *codec, Level *level)
{
    CODEC_LENGTH(codec, &level->models, 92);
    codec_require(codec, level->models.count <= MAX_MODELS, "it has too many models");
    for (size_t i = 0; i < level->models.count && !codec->fault; i++) {
        Model *model = &level->models.items[i];
        code_text(codec, &model->name);
        code_envelope(codec, &model->envelope, MESHES_STORED);
        codec_require(codec, model->envelope.count > 0, "a model has no shapes");
    }
}

static Behaviour *behaviour_at(const Level *level, size_t index)
{
    return index < level->props.count ? &level->props.items[index].behaviour
                                      : &level->models.items[index - level->props.count].behaviour;
}

void code_behaviour(Codec *codec, Level *level)
{
    for (size_t i = 0; i < level->props.count + level->models.count && !codec->fault; i++) {
        Behaviour *behaviour = behaviour_at(level, i);
        codec_vec3(codec, &behaviour->launch, MAX_OBJECT_SPEED);
        codec_vec3(codec, &behaviour->flow, MAX_OBJECT_SPEED);
        behaviour->medium = codec_below(codec, behaviour->medium, MEDIUM_COUNT);
        behaviour->one_way = codec_below(codec, behaviour->one_way, 2);
        behaviour->slips = codec_below(codec, behaviour->slips, 2);
    }
}

bool level_has_behaviour(const Level *level)
{
    for (size_t i = 0; i < level->props.count + level->models.count; i++)
        if (!behaviours_equal(behaviour_at(level, i), &(Behaviour){0}))
            return true;
    return false;
}

void codec_vec3(Codec *codec, Vec3 *value, double limit)
{
    codec_f64(codec, &value->x, -limit, limit);
    codec_f64(codec, &value->y, -limit, limit);
    codec_f64(codec, &value->z, -limit, limit);
}
