#include "store/world_record.h"

#include <stdlib.h>

#include "world/state/tick_history.h"

static const struct {
    const char *name;
    size_t offset;
} TEXTS[] = {{"name", offsetof(WorldRecord, name)},
             {"origin", offsetof(WorldRecord, origin)},
             {"source", offsetof(WorldRecord, source)},
             {"given", offsetof(WorldRecord, given)}};

static char **text_at(const WorldRecord *record, size_t index)
{
    return (char **)((const char *)record + TEXTS[index].offset);
}

void world_record_free(WorldRecord *record)
{
    free(record->key);
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
        free(*text_at(record, i));
    *record = (WorldRecord){0};
}

bool world_record_set_level(WorldRecord *record, const char *origin, const char *source,
                            const char *given)
{
    WorldRecord other = {.origin = origin ? strdup(origin) : NULL,
                         .source = source ? strdup(source) : NULL,
                         .given = given ? strdup(given) : NULL};
    bool ok = !origin == !other.origin && !source == !other.source && !given == !other.given;
    if (ok) {
        WorldRecord old = {
            .origin = record->origin, .source = record->source, .given = record->given};
        record->origin = other.origin;
        record->source = other.source;
        record->given = other.given;
        other = old;
    }
    world_record_free(&other);
    return ok;
}

static void write_number(Codec *codec, const char *name, uint64_t number)
{
    size_t start = field_begin(codec, name);
    codec_u64(codec, &number);
    field_end(codec, start);
}

void world_record_write(Codec *codec, const WorldRecord *record)
{
    codec_u8(codec, &(uint8_t){RECORD_HAS_NAMES | RECORD_WORLD});
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++) {
        const char *text = *text_at(record, i);
        if (!text)
            continue;
        size_t start = field_begin(codec, TEXTS[i].name);
        codec_block(codec, text, strlen(text));
        field_end(codec, start);
    }
    write_number(codec, "serial", record->serial);
    write_number(codec, "observe", record->observe);
    if (record->history_ms > 0) {
        size_t start = field_begin(codec, "history_ms");
        codec_f64(codec, &(double){record->history_ms}, 0, MAX_HISTORY_MS);
        field_end(codec, start);
    }
}

static void read_text(Codec *codec, size_t size, char **text)
{
    const char *bytes = codec_block(codec, NULL, size);
    char *copy = bytes && size ? strndup(bytes, size) : NULL;
    codec_require(codec, copy || !size, "out of memory");
    if (copy) {
        free(*text);
        *text = copy;
    }
}

static void read_field(RecordField *field, WorldRecord *record)
{
    uint64_t observe = record->observe;
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
        if (field_is(field, TEXTS[i].name))
            read_text(&field->value, field->value.left, text_at(record, i));
    if (field_is(field, "serial"))
        codec_u64(&field->value, &record->serial);
    if (field_is(field, "observe"))
        codec_u64(&field->value, &observe);
    record->observe = observe != 0;
    if (field_is(field, "history_ms"))
        codec_f64(&field->value, &record->history_ms, 0, MAX_HISTORY_MS);
}

static void read_version_1(Codec *codec, WorldRecord *record)
{
    codec_below(codec, 0, RECORD_WORLD + 1);
    record->observe = codec_below(codec, 0, 2);
    read_text(codec, codec_below(codec, 0, UINT32_MAX), &record->origin);
    if (codec->left > 0)
        read_text(codec, codec_below(codec, 0, UINT32_MAX), &record->source);
}

const char *world_record_read(WorldRecord *record, const void *bytes, size_t size)
{
    Codec codec = {.reading = true, .next = bytes, .left = size};
    if (record_kind(bytes, size) != RECORD_WORLD)
        return "it is of no known kind";
    if (record_is_version_1(bytes)) {
        read_version_1(&codec, record);
    } else {
        codec_u8(&codec, &(uint8_t){0});
        for (RecordField field; field_next(&codec, &field);) {
            read_field(&field, record);
            codec_require(&codec, !field.value.fault, field.value.fault);
        }
    }
    if (record->origin) {
        free(record->given);
        record->given = NULL;
    }
    return codec.fault;
}
