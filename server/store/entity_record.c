#include "store/entity_record.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "space/file/props.h"
#include "world/collide/query.h"
#include "world/frame/building.h"
#include "world/frame/elevator.h"
#include "world/frame/vehicle.h"

/* How far a body whose place has become solid is moved, in metres. */
#define RESCUE_DISTANCE 16.0

/* Each kind uses the fields that it has. Reading allocates `model` and the envelope. */
typedef struct {
    RecordKind kind;
    Placement at;
    Quat rotation; /* in the parent */
    char *model;
    uint16_t group, mask;
    ObjectSpec object;
    BodySettings settings;
    int64_t epoch;
    SavedElevator lift;
} Entity;

static void code_flag(Codec *codec, bool *flag)
{
    *flag = codec_below(codec, *flag, 2);
}

static void code_bits(Codec *codec, uint16_t *bits)
{
    *bits = (uint16_t)codec_below(codec, *bits, UINT16_MAX + 1);
}

static void code_object(Codec *codec, ObjectSpec *spec)
{
    codec_f64(codec, &spec->mass, 0, DBL_MAX);
    spec->blocks = codec_below(codec, spec->blocks, FACE_SOLID + 1);
    code_flag(codec, &spec->solid);
    code_flag(codec, &spec->sensor);
    code_flag(codec, &spec->turns);
    code_envelope(codec, &spec->envelope);
}

static void code_setting(Codec *codec, BodySettings *settings, const Setting *setting)
{
    char *name = codec->reading ? NULL : (char *)setting->name;
    double value = codec->reading ? 0 : setting_get(settings, setting);
    code_text(codec, &name);
    codec_f64(codec, &value, -DBL_MAX, DBL_MAX);
    if (!codec->reading)
        return;
    for (setting = BODY_SETTINGS; name && setting->name; setting++)
        if (strcmp(setting->name, name) == 0)
            codec_require(codec, setting_put(settings, setting, value, &(Error){0}),
                          "a setting is out of range");
    free(name);
}

/* Only those that aren't the default. */
static void code_settings(Codec *codec, BodySettings *settings)
{
    uint32_t count = 0;
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++)
        count += setting_get(settings, setting) != setting->usual;
    codec_u32(codec, &count);
    for (uint32_t i = 0; codec->reading && i < count && !codec->fault; i++)
        code_setting(codec, settings, NULL);
    for (const Setting *setting = BODY_SETTINGS; !codec->reading && setting->name; setting++)
        if (setting_get(settings, setting) != setting->usual)
            code_setting(codec, settings, setting);
}

static void code_lift(Codec *codec, SavedElevator *lift)
{
    lift->running.mode = codec_below(codec, lift->running.mode, ELEVATOR_CALL + 1);
    lift->running.crush = codec_below(codec, lift->running.crush, CRUSH_CONTINUE + 1);
    codec_f64(codec, &lift->running.speed, 0, DBL_MAX);
    codec_f64(codec, &lift->running.wait, 0, DBL_MAX);
    codec_u32(codec, &lift->stop);
    codec_u32(codec, &lift->last_stop);
    codec_u64(codec, &lift->calls);
    code_flag(codec, &lift->descends);
    code_flag(codec, &lift->docked);
    codec_f64(codec, &lift->height, -DBL_MAX, DBL_MAX);
}

static void code_entity(Codec *codec, Entity *entity)
{
    entity->kind = codec_below(codec, entity->kind, RECORD_KIND_COUNT);
    if (entity->kind == RECORD_ELEVATOR)
        code_lift(codec, &entity->lift);
    if (entity->kind == RECORD_GONE || entity->kind == RECORD_ELEVATOR)
        return;
    codec_u64(codec, (uint64_t *)&entity->at.parent);
    codec_vec3(codec, &entity->at.position, DBL_MAX);
    codec_vec3(codec, &entity->at.local, DBL_MAX);
    if (entity->kind == RECORD_BODY) {
        codec_u64(codec, (uint64_t *)&entity->epoch);
        codec_require(codec, entity->epoch >= 0 && entity->epoch <= MAX_ID,
                      "the epoch is out of range");
        code_settings(codec, &entity->settings);
        return;
    }
    code_rotation(codec, &entity->rotation);
    code_rotation(codec, &entity->at.rotation);
    code_bits(codec, &entity->group);
    code_bits(codec, &entity->mask);
    if (entity->kind == RECORD_OBJECT)
        code_object(codec, &entity->object);
    else
        code_text(codec, &entity->model);
}

static bool level_brings(const Level *level, Id id)
{
    for (size_t i = 0; i < level->buildings.count; i++)
        if (level->buildings.items[i].id == id)
            return true;
    return id < 0;
}

static void look_at_frame(const Frame *frame, Entity *entity)
{
    entity->kind = frame->kind == FRAME_BUILDING  ? RECORD_BUILDING
                   : frame->kind == FRAME_VEHICLE ? RECORD_VEHICLE
                                                  : RECORD_ELEVATOR;
    entity->at =
        (Placement){frame->id, 0, frame->pose.origin, frame->local.origin, true, frame->turn};
    entity->rotation = frame->rotation;
    entity->model = frame->model->name;
    entity->group = frame->group;
    entity->mask = frame->mask;
    if (frame->kind == FRAME_ELEVATOR)
        entity->lift = elevator_state(frame);
}

/* A body may walk or be carried beyond the range in which one can be spawned. */
static Vec3 within_range(Vec3 point)
{
    Vec3 most = {MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE};
    return vec3_within(point, MAX_COORDINATE)
               ? point
               : vec3_max(vec3_min(point, most), vec3_scale(most, -1));
}

static Entity look_at(const World *world, Id id)
{
    Entity entity = {.kind = RECORD_GONE};
    Error none;
    BodyView body;
    const Frame *frame = frame_find(world, id);
    bool placed = world_find(world, id, &entity.at);
    if (frame) {
        look_at_frame(frame, &entity);
    } else if (placed && !entity.at.has_rotation && body_get(world, id, &body, &none)) {
        entity.kind = RECORD_BODY;
        entity.settings = body.settings;
        entity.epoch = body.epoch;
    } else if (placed) {
        entity.kind = RECORD_OBJECT;
        entity.object = object_find(world, id, &none)->spec;
        entity.rotation = entity.object.rotation;
        entity.group = entity.object.group;
        entity.mask = entity.object.mask;
    }
    entity.at.position = within_range(entity.at.position);
    entity.at.local = within_range(entity.at.local);
    if (entity.kind != RECORD_GONE && entity.kind != RECORD_BODY) {
        entity.rotation = quat_normalized(entity.rotation);
        entity.at.rotation = quat_normalized(entity.at.rotation);
    }
    return entity;
}

bool entity_record_write(Codec *codec, const World *world, Id id, RecordKind *kind)
{
    Entity entity = look_at(world, id);
    if (entity.kind == RECORD_GONE && !level_brings(world_level(world), id))
        return false;
    code_entity(codec, &entity);
    *kind = entity.kind;
    return true;
}

static void remove_any(World *world, Id id)
{
    Error none;
    (void)(body_remove(world, id, &none) || object_remove(world, id, &none) ||
           building_remove(world, id, &none) || vehicle_remove(world, id, &none));
}

/* What rode something that is gone is put where it was in the world. */
static void leave_missing_parent(const World *world, Entity *entity, Error *error)
{
    if (entity->at.parent == 0 || frame_find(world, entity->at.parent))
        return;
    error_set(error, ERROR_NOT_FOUND, "its parent %" PRId64 " is gone, so it was put on the ground",
              entity->at.parent);
    entity->at.parent = 0;
    entity->at.local = entity->at.position;
    entity->rotation = entity->at.rotation;
}

static bool restore_body(World *world, Id id, Entity *entity, Error *error)
{
    FreeSearch search = {.position = entity->at.position, .within = RESCUE_DISTANCE};
    FreePlace place;
    Error other;
    if (!body_spawn(world, id, entity->at.local, entity->at.parent, &entity->settings, error)) {
        if (error->code != ERROR_BLOCKED ||
            !query_free(world, &search, &entity->settings, &place, &other) || !place.found ||
            !body_spawn(world, id, place.position, 0, &entity->settings, error))
            return false;
        error_set(error, ERROR_BLOCKED, "its place is no longer free, so it was moved %.2f m",
                  place.distance);
    }
    return body_resume(world, id, entity->epoch, &other);
}

static bool restore_object(World *world, Id id, Entity *entity, Error *error)
{
    const Object *own = object_find(world, id, &(Error){0});
    ObjectSpec spec = entity->object;
    spec.parent = entity->at.parent;
    spec.position = entity->at.local;
    spec.rotation = entity->rotation;
    spec.group = entity->group;
    spec.mask = entity->mask;
    spec.name = own ? own->spec.name : NULL;
    spec.type = own ? own->spec.type : PROP_PLAIN;
    return (own ? object_set : object_add)(world, id, &spec, error);
}

static bool restore_frame(World *world, Id id, Entity *entity, Error *error)
{
    VehicleSpec spec = {
        level_model(world_level(world), entity->model, strlen(entity->model), error),
        entity->at.local, entity->rotation, entity->group, entity->mask};
    if (!spec.model)
        return false;
    if (entity->kind == RECORD_VEHICLE)
        return vehicle_add(world, id, &spec, error);
    return building_place(world, id, spec.model, spec.position, spec.rotation, error);
}

static bool restore(World *world, Id id, Entity *entity, Error *error)
{
    bool is_from_level = id < 0 && world_find(world, id, &(Placement){0});
    /* An elevator goes with its owner, whose own record tells of that. */
    if (entity->kind == RECORD_ELEVATOR)
        return !is_from_level || elevator_resume(world, id, &entity->lift, error);
    if (id < 0 && !is_from_level && entity->kind != RECORD_GONE)
        return FAIL(error, ERROR_NOT_FOUND, "the level no longer has it");

    if (entity->kind != RECORD_OBJECT || !is_from_level)
        remove_any(world, id);
    if (entity->kind == RECORD_GONE)
        return true;
    leave_missing_parent(world, entity, error);
    if (entity->kind == RECORD_BODY)
        return restore_body(world, id, entity, error);
    return (entity->kind == RECORD_OBJECT ? restore_object : restore_frame)(world, id, entity,
                                                                            error);
}

bool entity_record_restore(World *world, Id id, const void *bytes, size_t size, Error *error)
{
    Codec codec = {.reading = true, .next = bytes, .left = size};
    Entity entity = {.settings = settings_default()};
    *error = (Error){0};
    code_entity(&codec, &entity);
    codec_require(&codec, entity.kind != RECORD_WORLD, "it is of no known kind");
    bool ok = codec.fault ? FAIL(error, ERROR_INVALID, "its record is not valid: %s", codec.fault)
                          : restore(world, id, &entity, error);
    free(entity.model);
    envelope_free(&entity.object.envelope);
    return ok;
}
