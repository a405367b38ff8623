#include "store/records.h"

#include <stdlib.h>

void records_free(Records *records)
{
    for (size_t kind = 0; kind < COUNT_OF(records->kinds); kind++)
        free(records->kinds[kind].written.items);
    *records = (Records){0};
}

bool records_add(Records *records, Record record)
{
    Codec *codec = &records->kinds[record_kind(record.bytes, record.size)];
    codec_block(codec, &record, sizeof record);
    codec_block(codec, record.bytes, record.size);
    return !codec->fault;
}

bool records_next(const Records *records, RecordCursor *cursor, Record *record)
{
    for (; cursor->kind < COUNT_OF(records->kinds); *cursor = (RecordCursor){cursor->kind + 1, 0}) {
        const Codec *codec = &records->kinds[cursor->kind];
        if (cursor->offset == codec->written.count)
            continue;
        memcpy(record, codec->written.items + cursor->offset, sizeof *record);
        record->bytes = codec->written.items + cursor->offset + sizeof *record;
        cursor->offset += sizeof *record + record->size;
        return true;
    }
    return false;
}
