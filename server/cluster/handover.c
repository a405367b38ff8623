#include "cluster/handover.h"

#include <float.h>

#include "cluster/world_log.h"
#include "store/motion.h"

#define HANDOVER_VERSION 1

static double calendar_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void code_times(Codec *codec, Handover *handover, double *written_ms)
{
    uint32_t version = HANDOVER_VERSION;
    codec_u32(codec, &version);
    codec_require(codec, version == HANDOVER_VERSION, "it is from a newer release");
    codec_u64(codec, &handover->ticks);
    codec_f64(codec, &handover->clock_ms, 0, DBL_MAX);
    codec_f64(codec, written_ms, -DBL_MAX, DBL_MAX);
}

bool handover_write(Service *service, Instance *instance, Codec *bytes)
{
    World *world = instance->world;
    Pacer *pacer = &service->jobs.pacer;
    code_times(bytes, &(Handover){.ticks = world_ticks(world), .clock_ms = world_clock(world)},
               &(double){calendar_ms()});
    Records records = {0};
    bool ok = motion_capture(world, pacer, &records) &&
              ledger_capture(&instance->ledger, world, pacer, &records);
    corrections_copy(instance, true, &records);
    size_t start = field_begin(bytes, "transient");
    RecordCursor cursor = {0};
    for (Record record; records_next(&records, &cursor, &record); pacer_pause(pacer))
        if (record.id > 0 && cursor.kind != RECORD_MOTION &&
            transient_has(&instance->transient, world, record.id))
            codec_u64(bytes, (uint64_t *)&record.id);
    field_end(bytes, start);
    cursor = (RecordCursor){0};
    for (Record record; records_next(&records, &cursor, &record); pacer_pause(pacer))
        changes_add(bytes, record);
    records_free(&records);
    return ok && !bytes->fault;
}

bool handover_read(Record record, Handover *handover)
{
    Codec codec = codec_reader(record.bytes, record.size);
    double written_ms = 0;
    RecordField transient;
    *handover = (Handover){0};
    code_times(&codec, handover, &written_ms);
    if (!field_next(&codec, &transient))
        return false;
    handover->age_ms = calendar_ms() - written_ms;
    handover->transient_ids = transient.value;
    handover->changes = codec;
    return true;
}
