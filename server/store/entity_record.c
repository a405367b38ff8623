#include "store/entity_record.h"

#include <assert.h>
#include <float.h>
#include <stdlib.h>

#include "space/file/props.h"

/* In m/s: beyond anything that a body can reach. */
#define FASTEST 1e12

typedef void Coder(Codec *codec, Entity *entity);

static void code_flag(Codec *codec, bool *flag)
{
    *flag = codec_below(codec, *flag, 2);
}

/* Defines the coder of a field that is one statement. */
#define CODER(name, statement)                                                                     \
    static void code_##name(Codec *codec, Entity *entity)                                          \
    {                                                                                              \
        statement;                                                                                 \
    }
#define BELOW(member, limit) entity->member = codec_below(codec, entity->member, limit)
#define POSITIVE(member) codec_f64(codec, &entity->member, 0, DBL_MAX)

CODER(replaces, code_flag(codec, &entity->replaces))
CODER(parent, codec_u64(codec, (uint64_t *)&entity->parent))
CODER(turn, code_rotation(codec, &entity->rotation))
CODER(in_world, codec_vec3(codec, &entity->in_world, DBL_MAX))
CODER(group, BELOW(object.group, UINT16_MAX + 1))
CODER(mask, BELOW(object.mask, UINT16_MAX + 1))
CODER(mass, POSITIVE(object.mass))
CODER(blocks, BELOW(object.blocks, FACE_SOLID + 1))
CODER(solid, code_flag(codec, &entity->object.solid))
CODER(sensor, code_flag(codec, &entity->object.sensor))
CODER(turns, code_flag(codec, &entity->object.turns))
CODER(carries, code_flag(codec, &entity->object.carries))
CODER(one_way, code_flag(codec, &entity->object.one_way))
CODER(medium, BELOW(object.medium, MEDIUM_COUNT))
CODER(launch, codec_vec3(codec, &entity->object.launch, MAX_OBJECT_SPEED))
CODER(flow, codec_vec3(codec, &entity->object.flow, MAX_OBJECT_SPEED))
CODER(mode, BELOW(lift.running.mode, ELEVATOR_CALL + 1))
CODER(crush, BELOW(lift.running.crush, CRUSH_CONTINUE + 1))
CODER(speed, POSITIVE(lift.running.speed))
CODER(wait, POSITIVE(lift.running.wait))

static void code_position(Codec *codec, Entity *entity)
{
    code_parent(codec, entity);
    codec_vec3(codec, &entity->local, DBL_MAX);
}

static void code_fall(Codec *codec, Entity *entity)
{
    codec_vec3(codec, &entity->fall.from, DBL_MAX);
    codec_vec3(codec, &entity->fall.to, DBL_MAX);
}

static void code_surroundings(Codec *codec, Entity *entity)
{
    code_flag(codec, &entity->surroundings.has_floor);
    POSITIVE(surroundings.above);
    POSITIVE(surroundings.beside);
}

static void code_posture(Codec *codec, Entity *entity)
{
    code_flag(codec, &entity->posture.is_known);
    code_flag(codec, &entity->posture.grounded);
    code_flag(codec, &entity->posture.claimed);
    code_flag(codec, &entity->posture.fitted);
    code_flag(codec, &entity->posture.stood);
    codec_f64(codec, &entity->posture.rise, -DBL_MAX, DBL_MAX);
}

static void code_play(Codec *codec, Entity *entity)
{
    codec_vec3(codec, &entity->play.velocity, FASTEST);
    codec_f64(codec, &entity->play.fall, 0, FASTEST);
    POSITIVE(play.violation);
}

static void code_model(Codec *codec, Entity *entity)
{
    codec_require(codec, !codec->reading || !entity->owns_model, "a field is repeated");
    if (codec->fault)
        return;
    if (codec->reading) {
        entity->model = NULL;
        entity->owns_model = true;
    }
    code_text(codec, &entity->model);
}

/* It is all of its field, and unlike a name may hold control characters. */
static void code_user(Codec *codec, Entity *entity)
{
    size_t size = codec->reading ? codec->left : strlen(entity->user);
    codec_require(codec, !codec->reading || !entity->owns_user, "a field is repeated");
    codec_require(codec, size <= MAX_USER_BYTES, "a text is too long");
    const char *bytes = size ? codec_block(codec, entity->user, size) : "";
    if (!codec->reading || codec->fault)
        return;
    entity->user = strndup(bytes, size);
    entity->owns_user = true;
    codec_require(codec, entity->user != NULL, "out of memory");
}

static void code_shapes(Codec *codec, Entity *entity)
{
    codec_require(codec, !codec->reading || !entity->owns_envelope, "a field is repeated");
    if (codec->fault)
        return;
    if (codec->reading) {
        entity->object.envelope = (Envelope){0};
        entity->owns_envelope = true;
    }
    code_envelope(codec, &entity->object.envelope, MESHES_LEFT_OUT);
}

static void code_goal(Codec *codec, Entity *entity)
{
    code_flag(codec, &entity->goal.is_set);
    codec_u64(codec, (uint64_t *)&entity->goal.target);
    codec_u64(codec, (uint64_t *)&entity->goal.parent);
    codec_vec3(codec, &entity->goal.position, MAX_COORDINATE);
}

static void code_epoch(Codec *codec, Entity *entity)
{
    codec_u64(codec, (uint64_t *)&entity->epoch);
    codec_require(codec, entity->epoch >= 0 && entity->epoch <= MAX_ID,
                  "the epoch is out of range");
}

static void code_driver(Codec *codec, Entity *entity)
{
    SavedDriver *driver = &entity->driver;
    code_flag(codec, &driver->exists);
    code_flag(codec, &driver->has_wheel);
    code_flag(codec, &driver->settings.observe);
    BELOW(driver.settings.medium, DRIVE_MEDIUM_COUNT);
    for (const Setting *setting = DRIVER_NUMBERS; driver->exists && setting->name; setting++)
        codec_f64(codec, driver_number(&driver->settings, setting), setting->least, setting->most);
}

static void code_round(Codec *codec, Entity *entity)
{
    SavedElevator *lift = &entity->lift;
    codec_u32(codec, &lift->stop);
    codec_u32(codec, &lift->last_stop);
    codec_u64(codec, &lift->calls);
    code_flag(codec, &lift->descends);
    code_flag(codec, &lift->docked);
    codec_f64(codec, &lift->height, -DBL_MAX, DBL_MAX);
}

enum {
    BUILDING = 1 << RECORD_BUILDING,
    VEHICLE = 1 << RECORD_VEHICLE,
    ELEVATOR = 1 << RECORD_ELEVATOR,
    OBJECT = 1 << RECORD_OBJECT,
    BODY = 1 << RECORD_BODY,
};

/* A body's settings are fields too, under their own names. */
static const struct {
    const char *name;
    Coder *code;
    unsigned kinds;
    bool is_key; /* the game can set it */
} FIELDS[] = {
    {"position", code_position, BUILDING | VEHICLE | OBJECT | BODY, true},
    {"rotation", code_turn, BUILDING | VEHICLE | OBJECT, true},
    {"model", code_model, BUILDING | VEHICLE | OBJECT, true},
    {"group", code_group, VEHICLE | OBJECT, true},
    {"mask", code_mask, VEHICLE | OBJECT, true},
    {"shapes", code_shapes, OBJECT, true},
    {"mass", code_mass, OBJECT, true},
    {"blocks", code_blocks, OBJECT, true},
    {"solid", code_solid, OBJECT, true},
    {"sensor", code_sensor, OBJECT, true},
    {"turns", code_turns, OBJECT, true},
    {"carries", code_carries, OBJECT, true},
    {"one_way", code_one_way, OBJECT, true},
    {"medium", code_medium, OBJECT, true},
    {"launch", code_launch, OBJECT, true},
    {"flow", code_flow, OBJECT, true},
    {"user", code_user, OBJECT, true},
    {"mode", code_mode, ELEVATOR, true},
    {"crush", code_crush, ELEVATOR, true},
    {"speed", code_speed, ELEVATOR, true},
    {"wait", code_wait, ELEVATOR, true},
    {"owner", code_parent, ELEVATOR, false},
    {"round", code_round, ELEVATOR, false},
    {"replaces", code_replaces, BUILDING | VEHICLE | OBJECT | BODY, false},
    {"fall", code_fall, OBJECT | BODY, false},
    {"surroundings", code_surroundings, OBJECT | BODY, false},
    {"in_world", code_in_world, BODY, false},
    {"epoch", code_epoch, VEHICLE | BODY, false},
    {"posture", code_posture, BODY, false},
    {"goal", code_goal, BODY, false},
    {"play", code_play, VEHICLE | BODY, false},
    {"driver", code_driver, VEHICLE, false},
};

static bool has_field(RecordKind kind, size_t index)
{
    return FIELDS[index].kinds >> kind & 1;
}

static FieldSet bit_of_field(size_t index)
{
    return (FieldSet)FIELDS[index].is_key << index;
}

static FieldSet bit_of_setting(const Setting *setting)
{
    size_t index = COUNT_OF(FIELDS) + (size_t)(setting - BODY_SETTINGS);
    assert(index < 64);
    return (FieldSet)1 << index;
}

FieldSet entity_field_named(RecordKind kind, const char *key)
{
    key = strcmp(key, "yaw") == 0 ? "rotation" : key;
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        if (has_field(kind, i) && strcmp(FIELDS[i].name, key) == 0)
            return bit_of_field(i);
    for (const Setting *setting = BODY_SETTINGS; kind == RECORD_BODY && setting->name; setting++)
        if (strcmp(setting->name, key) == 0)
            return bit_of_setting(setting);
    return 0;
}

/* Values are compared as they are stored. */
static void write_field(Codec *codec, size_t index, Entity *entity, Entity *base, FieldSet *set)
{
    size_t before = codec->written.count, start = field_begin(codec, FIELDS[index].name);
    FIELDS[index].code(codec, entity);
    field_end(codec, start);
    size_t end = codec->written.count;
    FIELDS[index].code(codec, base);
    const uint8_t *bytes = codec->written.items;
    bool is_usual = !codec->fault && !(*set & bit_of_field(index)) &&
                    codec->written.count - end == end - start &&
                    memcmp(bytes + start, bytes + end, end - start) == 0;
    codec->written.count = is_usual ? before : end;
    *set |= is_usual ? 0 : bit_of_field(index);
}

static void write_settings(Codec *codec, const Entity *entity, const Entity *base, FieldSet *set)
{
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++) {
        double value = setting_get(&entity->settings, setting);
        if (value != setting_get(&base->settings, setting))
            *set |= bit_of_setting(setting);
        if (!(*set & bit_of_setting(setting)))
            continue;
        size_t start = field_begin(codec, setting->name);
        codec_f64(codec, &value, -DBL_MAX, DBL_MAX);
        field_end(codec, start);
    }
}

bool entity_record_write(Codec *codec, const Entity *entity, const Entity *base, FieldSet *set)
{
    Entity own = *entity, usual = *base;
    codec_u8(codec, &(uint8_t){RECORD_HAS_NAMES | entity->kind});
    size_t start = codec->written.count;
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        if (has_field(entity->kind, i))
            write_field(codec, i, &own, &usual, set);
    if (entity->kind == RECORD_BODY)
        write_settings(codec, entity, base, set);
    return codec->written.count > start;
}

static FieldSet read_setting(RecordField *field, Entity *entity)
{
    double value = 0;
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++) {
        if (!field_is(field, setting->name))
            continue;
        codec_f64(&field->value, &value, -DBL_MAX, DBL_MAX);
        codec_require(&field->value, setting_put(&entity->settings, setting, value, &(Error){0}),
                      "a setting is out of range");
        return bit_of_setting(setting);
    }
    return 0;
}

static FieldSet read_field(RecordField *field, Entity *entity)
{
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        if (has_field(entity->kind, i) && field_is(field, FIELDS[i].name)) {
            FIELDS[i].code(&field->value, entity);
            return bit_of_field(i);
        }
    return entity->kind == RECORD_BODY ? read_setting(field, entity) : 0;
}

static void code_in_turn(Codec *codec, Entity *entity, Coder *const *coders)
{
    for (; *coders; coders++)
        (*coders)(codec, entity);
}
#define IN_TURN(...) code_in_turn(codec, entity, (Coder *const[]){__VA_ARGS__, NULL})

static void read_settings_of_version_1(Codec *codec, Entity *entity)
{
    entity->settings = settings_default();
    for (uint32_t left = codec_below(codec, 0, 64); left > 0 && !codec->fault; left--) {
        RecordField field = {.name_size = codec_below(codec, 0, 64)};
        field.name = codec_block(codec, NULL, field.name_size);
        field.value = (Codec){.reading = true, .next = codec_block(codec, NULL, 8), .left = 8};
        if (!codec->fault)
            read_setting(&field, entity);
        codec_require(codec, !field.value.fault, field.value.fault);
    }
}

/* It holds every value, and so can't tell which of them the game set. */
static void read_version_1(Codec *codec, Entity *entity)
{
    codec_below(codec, 0, RECORD_KIND_COUNT);
    entity->replaces = entity->kind == RECORD_BUILDING;
    if (entity->kind == RECORD_ELEVATOR)
        IN_TURN(code_mode, code_crush, code_speed, code_wait, code_round);
    if (entity->kind == RECORD_GONE || entity->kind == RECORD_ELEVATOR)
        return;
    IN_TURN(code_parent, code_in_world);
    codec_vec3(codec, &entity->local, DBL_MAX);
    if (entity->kind == RECORD_BODY) {
        IN_TURN(code_epoch, read_settings_of_version_1);
        return;
    }
    code_turn(codec, entity);
    code_rotation(codec, &entity->turn_in_world);
    IN_TURN(code_group, code_mask);
    if (entity->kind == RECORD_OBJECT)
        IN_TURN(code_mass, code_blocks, code_solid, code_sensor, code_turns, code_shapes);
    else
        code_model(codec, entity);
}

const char *entity_record_read(const void *bytes, size_t size, Entity *entity, FieldSet *set)
{
    Codec codec = {.reading = true, .next = bytes, .left = size};
    *set = 0;
    if (entity->kind == RECORD_WORLD || entity->kind == RECORD_KIND_COUNT)
        return "it is of no known kind";
    if (record_is_version_1(bytes)) {
        read_version_1(&codec, entity);
        return codec.fault;
    }
    codec_u8(&codec, &(uint8_t){0});
    for (RecordField field; field_next(&codec, &field);) {
        *set |= read_field(&field, entity);
        codec_require(&codec, !field.value.fault, field.value.fault);
    }
    return codec.fault;
}
