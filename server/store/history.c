#include "store/history.h"

#include <float.h>
#include <stdlib.h>

#include "base/order.h"

/* A record's first byte, which is no kind of entity, and its second. */
#define HISTORY_MARK 0xff
#define HISTORY_VERSION 1

#define PART_SHIFT 56

PastCorrection past_correction_of(const Event *event)
{
    Vec3 from = vec3_sub(event->from, event->position);
    return (PastCorrection){.position = event->position,
                            .claimed = event->claimed,
                            .excess = event->amount,
                            .violation = event->violation,
                            .seq = event->seq,
                            .other = event->other,
                            .from = {(float)from.x, (float)from.y, (float)from.z},
                            .seconds = (float)event->seconds,
                            .surface = event->surface,
                            .rule = (uint8_t)event->rule,
                            .verdict = (uint8_t)event->verdict,
                            .observed = event->observed,
                            .excused = event->excused};
}

Event past_correction_event(const PastCorrection *past, Id id)
{
    Vec3 from = vec3(past->from[0], past->from[1], past->from[2]);
    return (Event){.type = EVENT_CORRECTION,
                   .id = id,
                   .position = past->position,
                   .claimed = past->claimed,
                   .amount = past->excess,
                   .violation = past->violation,
                   .seq = past->seq,
                   .other = past->other,
                   .from = vec3_add(past->position, from),
                   .seconds = past->seconds,
                   .surface = past->surface,
                   .rule = past->rule,
                   .verdict = past->verdict,
                   .observed = past->observed,
                   .excused = past->excused};
}

typedef struct {
    double gravity;
    size_t place;
} Rank;

/* Of two that are as grave, the earlier. */
static int gravest_first(const void *first, const void *second)
{
    const Rank *a = first, *b = second;
    return a->gravity != b->gravity ? ORDER(b->gravity, a->gravity) : ORDER(a->place, b->place);
}

void history_thin(History *history, size_t kept)
{
    if (history->count <= kept)
        return;
    size_t grave = kept / 3, older = history->count - (kept - grave), count = 0;
    Rank ranks[LONGEST_HISTORY];
    bool stays[LONGEST_HISTORY] = {0};
    for (size_t i = 0; i < older; i++)
        ranks[i] = (Rank){history->items[i].excused ? -1 : history->items[i].excess, i};
    qsort(ranks, older, sizeof *ranks, gravest_first);
    for (size_t i = 0; i < grave && i < older; i++)
        stays[ranks[i].place] = true;
    for (size_t i = 0; i < history->count; i++)
        if (i >= older || stays[i])
            history->items[count++] = history->items[i];
    history->count = count;
}

int64_t history_record_id(Id id, HistoryPart part)
{
    return ((int64_t)(part + 1) << PART_SHIFT) + id;
}

HistoryPart history_record_part(Record record)
{
    return record.id < history_record_id(-MAX_ID, HISTORY_ENTRIES) ? HISTORY_HOLDER
                                                                   : HISTORY_ENTRIES;
}

Id history_record_owner(Record record)
{
    Id id = record_is_history(record)
                ? record.id - history_record_id(0, history_record_part(record))
                : 0;
    return id >= -MAX_ID && id <= MAX_ID ? id : 0;
}

static void code_number(Codec *codec, double *number)
{
    codec_f64(codec, number, -DBL_MAX, DBL_MAX);
}

static void code_vector(Codec *codec, Vec3 *vector)
{
    code_number(codec, &vector->x);
    code_number(codec, &vector->y);
    code_number(codec, &vector->z);
}

static void code_float(Codec *codec, float *number)
{
    uint32_t bits;
    memcpy(&bits, number, sizeof bits);
    codec_u32(codec, &bits);
    memcpy(number, &bits, sizeof bits);
    codec_require(codec, isfinite(*number), "a number is out of range");
}

static void code_count(Codec *codec, uint64_t *count)
{
    codec_u64(codec, count);
    codec_require(codec, *count <= MAX_ID, "a count is out of range");
}

static void code_entry(Codec *codec, PastCorrection *past)
{
    code_count(codec, &past->number);
    code_count(codec, &past->tick);
    code_number(codec, &past->time_ms);
    codec_f64(codec, &past->utc_ms, 0, MAX_ID);
    code_vector(codec, &past->position);
    code_vector(codec, &past->claimed);
    code_number(codec, &past->excess);
    code_number(codec, &past->violation);
    codec_u64(codec, (uint64_t *)&past->seq);
    codec_u64(codec, (uint64_t *)&past->other);
    for (int i = 0; i < 3; i++)
        code_float(codec, &past->from[i]);
    code_float(codec, &past->seconds);
    codec_u32(codec, &past->surface);
    codec_u8(codec, &past->rule);
    codec_u8(codec, &past->verdict);
    codec_u8(codec, &past->observed);
    codec_u8(codec, &past->excused);
    codec_require(codec, past->rule < RULE_COUNT && past->verdict < VERDICT_COUNT,
                  "it names no known rule");
}

void history_code(Codec *codec, History *history, HistoryPart part)
{
    uint8_t mark = HISTORY_MARK, version = HISTORY_VERSION;
    codec_u8(codec, &mark);
    codec_u8(codec, &version);
    codec_require(codec, mark == HISTORY_MARK && version == HISTORY_VERSION, "it is too new");
    if (part == HISTORY_HOLDER) {
        code_count(codec, &history->first_own);
        codec_f64(codec, &history->removed_ms, 0, MAX_ID);
        if (codec->reading ? !codec->left : !history->count)
            return;
    }
    history->count = codec_below(codec, (uint32_t)history->count, LONGEST_HISTORY + 1);
    for (size_t i = 0; i < history->count; i++) {
        code_entry(codec, &history->items[i]);
        codec_require(codec, i == 0 || history->items[i].number > history->items[i - 1].number,
                      "it is out of order");
    }
}

bool history_read(History *history, Record record)
{
    Codec codec = {.reading = true, .next = record.bytes, .left = record.size};
    history_code(&codec, history, history_record_part(record));
    return !codec.fault;
}
