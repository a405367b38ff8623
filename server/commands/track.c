#include "commands/track.h"

#include <stdio.h>
#include <stdlib.h>

#include "commands/explanation.h"
#include "service/recorder.h"

#define ARGUMENTS_SIZE 400

/* Where each value stands in a row, and in its result. */
enum {
    ROW_SEQ = 1,
    ROW_EPOCH,
    ROW_DT,
    ROW_VECTOR,
    ROW_PARENT = ROW_VECTOR + 3,
    RESULT_ID = 0,
    RESULT_VERDICT = 2,
    RESULT_POSITION,
    RESULT_LENGTH = RESULT_POSITION + 3
};

typedef struct {
    Track *track;
    msgpack_object_array fields;
    char method[64];
} TrackedEntry;

void track_free(Track *track)
{
    writer_free(&track->rows.items);
    writer_free(&track->events.items);
    free(track->corrections.items);
}

void track_hear(void *context, const Event *event)
{
    Track *track = context;
    if (event->type == EVENT_CORRECTION && event->id == track->id)
        track->rows.items.failed |= !ARRAY_PUSH(&track->corrections, *event);
}

static bool is_ours(const TrackedEntry *entry, const Value *id)
{
    int64_t number;
    return id && value_integer(id, &number) && number == entry->track->id;
}

/* These two write nil for what a client got wrong. */
static void copy_number(Map *map, const char *key, msgpack_object_array values, size_t place)
{
    double number;
    if (place < values.size && value_number(&values.ptr[place], &number))
        map_number(map, key, number);
    else
        write_nil(map_key(map, key));
}

static void copy_vector(Map *map, const char *key, msgpack_object_array values, size_t place)
{
    Vec3 vector;
    bool is_one = place + 3 <= values.size && value_coordinates(&values.ptr[place], &vector);
    map_vector(map, key, is_one ? &vector : NULL);
}

static void describe_time(Map *map, const TrackedEntry *entry)
{
    double utc_ms = recorded_utc_ms(entry->fields);
    char time[UTC_SIZE];
    utc_format(utc_ms, time);
    map_text(map, "time", utc_ms > 0 ? time : NULL);
    copy_number(map, "time_ms", entry->fields, FIELD_CLOCK);
}

/* Clears its id, to mark it as told. */
static void describe_fault(Map *map, Event *correction)
{
    char explanation[EXPLANATION_SIZE];
    explain_correction(correction, explanation);
    map_text(map, "rule", rule_name(correction->rule));
    map_number(map, "excess", correction->amount);
    map_text(map, "explanation", explanation);
    correction->id = 0;
}

static void take_row(const TrackedEntry *entry, msgpack_object_array row,
                     msgpack_object_array result)
{
    Track *track = entry->track;
    int64_t verdict = VERDICT_INVALID, seq = 0, tick = 0, parent = 0;
    const Value *ticks = value_at(&entry->fields.ptr[FIELD_RESULT], text_of("tick"));
    value_integer(&result.ptr[RESULT_VERDICT], &verdict);
    value_integer(&result.ptr[ROW_SEQ], &seq);
    if (ticks)
        value_integer(ticks, &tick);
    if (row.size > ROW_PARENT && strcmp(entry->method, "drive") != 0)
        value_integer(&row.ptr[ROW_PARENT], &parent);
    verdict = verdict >= 0 && verdict < VERDICT_COUNT ? verdict : VERDICT_INVALID;

    Map map = write_map(list_item(&track->rows), AXES_IDENTITY);
    map_text(&map, "method", entry->method);
    describe_time(&map, entry);
    map_integer(&map, "tick", tick);
    map_integer(&map, "seq", seq);
    copy_number(&map, "epoch", row, ROW_EPOCH);
    copy_number(&map, "dt_ms", row, ROW_DT);
    copy_vector(&map, strcmp(entry->method, "walk") == 0 ? "velocity" : "claimed", row, ROW_VECTOR);
    map_integer(&map, "parent", parent);
    map_integer(&map, "verdict", verdict);
    copy_vector(&map, "position", result, RESULT_POSITION);
    for (size_t i = 0; i < track->corrections.count; i++) {
        Event *correction = &track->corrections.items[i];
        if (correction->id && correction->seq == seq && correction->verdict == verdict) {
            describe_fault(&map, correction);
            break;
        }
    }
}

static void take_rows(const TrackedEntry *entry, msgpack_object_array rows,
                      msgpack_object_array results)
{
    for (size_t i = 0; i < rows.size && i < results.size; i++) {
        msgpack_object_array row = {0}, result;
        value_list(&rows.ptr[i], &row);
        if (value_list(&results.ptr[i], &result) && result.size >= RESULT_LENGTH &&
            is_ours(entry, &result.ptr[RESULT_ID]))
            take_row(entry, row, result);
    }
}

static Map begin_event(const TrackedEntry *entry, const char *type)
{
    Map map = write_map(list_item(&entry->track->events), AXES_IDENTITY);
    map_text(&map, "type", type);
    describe_time(&map, entry);
    map_integer(&map, "before_row", (int64_t)entry->track->rows.count);
    return map;
}

/* False unless it is a flag, a number or a vector. */
static bool spell(const Value *value, char *text, size_t size)
{
    double number;
    Vec3 vector;
    if (value->type == MSGPACK_OBJECT_BOOLEAN)
        return snprintf(text, size, "%s", value->via.boolean ? "true" : "false") > 0;
    if (value_number(value, &number))
        return snprintf(text, size, "%.*g", number == floor(number) ? 16 : 6, number) > 0;
    return value->type == MSGPACK_OBJECT_ARRAY && value->via.array.size == 3 &&
           value_coordinates(value->via.array.ptr, &vector) &&
           snprintf(text, size, "(%.2f, %.2f, %.2f)", vector.x, vector.y, vector.z) > 0;
}

static void take_call(const TrackedEntry *entry, msgpack_object_map keys)
{
    char arguments[ARGUMENTS_SIZE] = "", value[128];
    for (size_t i = 0; i < keys.size; i++) {
        Text name;
        size_t used = strlen(arguments);
        if (value_text(&keys.ptr[i].key, &name) && !text_is(name, "id") &&
            spell(&keys.ptr[i].val, value, sizeof value))
            snprintf(arguments + used, sizeof arguments - used, "%s%.*s %s", used ? ", " : "",
                     TEXT_SHOWN(name), value);
    }
    Map event = begin_event(entry, entry->method);
    map_text(&event, "arguments", arguments);
}

/* A call names it with `id`, or in an item of a batch. */
static void take_calls(const TrackedEntry *entry, const Value *keys)
{
    msgpack_object_map map = {0};
    value_map(keys, &map);
    if (is_ours(entry, value_at(keys, text_of("id"))))
        take_call(entry, map);
    for (size_t i = 0; i < map.size; i++) {
        msgpack_object_array items = {0};
        value_list(&map.ptr[i].val, &items);
        for (size_t k = 0; k < items.size; k++)
            if (is_ours(entry, value_at(&items.ptr[k], text_of("id"))))
                take_call(entry, items.ptr[k].via.map);
    }
}

static bool list_at(const Value *map, const char *key, msgpack_object_array *list)
{
    const Value *value = value_at(map, text_of(key));
    return value && value_list(value, list);
}

static void take_method(TrackedEntry *entry)
{
    const Value *fields = entry->fields.ptr;
    Text method;
    msgpack_object_array rows, results;
    if (!value_text(&fields[FIELD_METHOD], &method) || !value_is_nil(&fields[FIELD_ERROR]))
        return;
    snprintf(entry->method, sizeof entry->method, "%.*s", TEXT_SHOWN(method));
    if (list_at(&fields[FIELD_KEYS], "rows", &rows) &&
        list_at(&fields[FIELD_RESULT], "rows", &results))
        take_rows(entry, rows, results);
    else if (!strstr(entry->method, ".get") && !strstr(entry->method, ".export"))
        take_calls(entry, &fields[FIELD_KEYS]);
}

void track_take_entry(Track *track, msgpack_object_array fields)
{
    TrackedEntry entry = {.track = track, .fields = fields};
    if (fields.size >= CALL_FIELDS && fields.ptr[FIELD_TYPE].via.u64 == ENTRY_CALL)
        take_method(&entry);
    /* A tick corrects whoever hangs in the air. */
    for (size_t i = 0; i < track->corrections.count; i++)
        if (track->corrections.items[i].id) {
            Map event = begin_event(&entry, "correction");
            describe_fault(&event, &track->corrections.items[i]);
        }
    track->corrections.count = 0;
}
