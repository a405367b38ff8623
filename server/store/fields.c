#include "store/fields.h"

#include <endian.h>

RecordKind record_kind(const void *bytes, size_t size)
{
    unsigned kind = size ? *(const uint8_t *)bytes & (RECORD_HAS_NAMES - 1) : RECORD_KIND_COUNT;
    return kind < RECORD_KIND_COUNT ? kind : RECORD_KIND_COUNT;
}

size_t field_begin(Codec *record, const char *name)
{
    uint8_t name_size = (uint8_t)strlen(name);
    codec_u8(record, &name_size);
    codec_block(record, name, name_size);
    codec_u32(record, &(uint32_t){0});
    return record->written.count;
}

void field_end(Codec *record, size_t start)
{
    uint32_t size = htole32((uint32_t)(record->written.count - start));
    if (!record->fault)
        memcpy(record->written.items + start - sizeof size, &size, sizeof size);
}

bool field_next(Codec *record, RecordField *field)
{
    uint8_t name_size = 0;
    uint32_t size = 0;
    if (record->left == 0)
        return false;
    codec_u8(record, &name_size);
    const char *name = codec_block(record, NULL, name_size);
    codec_u32(record, &size);
    const uint8_t *value = codec_block(record, NULL, size);
    *field = (RecordField){name, name_size, {.reading = true, .next = value, .left = size}};
    return !record->fault;
}
