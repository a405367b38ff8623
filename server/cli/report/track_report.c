#include "cli/report/track_report.h"

#include <inttypes.h>
#include <stdio.h>

#include "admin/json.h"
#include "scene/printable.h"
#include "wire/reader.h"

#define CELL_SIZE 400

/* ---- The table ---- */

static const Value *member(const Value *map, const char *key)
{
    static const Value nil = {.type = MSGPACK_OBJECT_NIL};
    const Value *value = value_at(map, text_of(key));
    return value ? value : &nil;
}

static const char *cell_of(const Value *value, char cell[CELL_SIZE])
{
    Text text = text_of("-");
    double number;
    Vec3 vector;
    value_text(value, &text);
    snprintf(cell, CELL_SIZE, "%.*s", (int)text.size, text.bytes);
    if (value_number(value, &number))
        snprintf(cell, CELL_SIZE, "%.*g", number == floor(number) ? 16 : 4, number);
    if (value->type == MSGPACK_OBJECT_ARRAY && value_coordinates(value->via.array.ptr, &vector))
        snprintf(cell, CELL_SIZE, "%.2f, %.2f, %.2f", vector.x, vector.y, vector.z);
    make_printable(cell);
    return cell;
}

#define CELL(map, key) cell_of(member(map, key), (char[CELL_SIZE]){0})
#define COLUMNS "%-24s %7s %7s %6s  %-9s %-26s %s"

static void print_explanation(const Value *map)
{
    if (value_at(map, text_of("explanation")))
        printf("    %s\n", CELL(map, "explanation"));
}

static void print_row(TrackReport *report, const Value *row)
{
    Verdict verdict = (Verdict)member(row, "verdict")->via.u64;
    bool walks = value_at(row, text_of("velocity")) != NULL;
    int64_t parent = member(row, "parent")->via.i64;
    char sent[2 * CELL_SIZE];
    snprintf(sent, sizeof sent, "%s%s", CELL(row, walks ? "velocity" : "claimed"),
             walks ? " m/s" : "");
    if (parent)
        snprintf(sent + strlen(sent), CELL_SIZE, " in %" PRId64, parent);
    printf(COLUMNS "\n", CELL(row, "time"), CELL(row, "tick"), CELL(row, "seq"), CELL(row, "dt_ms"),
           verdict_name(verdict), sent, CELL(row, "position"));
    print_explanation(row);
    report->corrected += !walks && verdict != VERDICT_ACCEPTED && verdict < VERDICT_STALE;
}

static void print_event(TrackReport *report, const Value *event)
{
    (void)report;
    printf("%-24s %s %s\n", CELL(event, "time"), CELL(event, "type"),
           value_at(event, text_of("arguments")) ? CELL(event, "arguments") : "");
    print_explanation(event);
}

static void print_each(TrackReport *report, Writer *maps,
                       void (*print)(TrackReport *, const Value *))
{
    msgpack_unpacked map;
    msgpack_unpacked_init(&map);
    for (size_t at = 0; at < maps->bytes.count &&
                        msgpack_unpack_next(&map, maps->bytes.items, maps->bytes.count, &at) > 0;) {
        if (report->printed++ == 0)
            printf(COLUMNS "\n", "time", "tick", "seq", "dt_ms", "verdict", "claimed", "position");
        print(report, &map.data);
    }
    msgpack_unpacked_destroy(&map);
    maps->bytes.count = 0;
}

/* ---- JSON, with a row or an event to each line ---- */

static void print_packed(const char *bytes, size_t size)
{
    char *json = json_from_packed(bytes, size);
    fputs(json ? json : "null", stdout);
    free(json);
}

static void print_items(Writer *maps, size_t *printed)
{
    for (size_t at = 0, size; at < maps->bytes.count; at += size) {
        const char *map = maps->bytes.items + at;
        size = (size_t)(packed_skip(map, 1) - map);
        fputs((*printed)++ ? ",\n" : "\n", stdout);
        print_packed(map, size);
    }
    maps->bytes.count = 0;
}

static void begin_json(const TrackReport *report)
{
    printf("{\"body\":%" PRId64 ",\"rows\":[", report->track.id);
}

static void end_json(TrackReport *report, const ReplayReport *replay, const Error *error)
{
    if (!report->track.id) {
        putchar('{');
    } else {
        if (report->printed == 0)
            begin_json(report);
        fputs("],\n\"events\":[", stdout);
        print_items(&report->track.events.items, &(size_t){0});
        fputs("],\n", stdout);
    }
    printf("\"same\":%s,\"whole\":%s,\"calls\":%" PRIu64 ",\"ticks\":%" PRIu64 ",\"message\":",
           error ? "false" : "true", replay->whole ? "true" : "false", replay->calls,
           replay->ticks);
    Writer message = {0};
    if (error)
        write_text(&message, text_of(error->message));
    print_packed(message.bytes.items, message.failed ? 0 : message.bytes.count);
    writer_free(&message);
    puts("}");
}

void track_report_entry(void *context, msgpack_object_array fields)
{
    TrackReport *report = context;
    Track *track = &report->track;
    track_take_entry(track, fields);
    if (track->rows.items.failed || track->events.items.failed)
        return;
    if (!report->as_json) {
        print_each(report, &track->rows.items, print_row);
        print_each(report, &track->events.items, print_event);
        return;
    }
    if (report->printed == 0 && track->rows.items.bytes.count)
        begin_json(report);
    print_items(&track->rows.items, &report->printed);
}

void track_report_end(TrackReport *report, const ReplayReport *replay, const Error *error)
{
    const Track *track = &report->track;
    bool was_read = !error || replay->different;
    if (track->rows.items.failed || track->events.items.failed)
        fputs("footing: out of memory, so rows are missing\n", stderr);
    else if (report->as_json && (was_read || report->printed))
        end_json(report, replay, error);
    else if (track->id && was_read)
        printf("body %" PRId64 ": %zu rows, %zu of them corrected\n", track->id, track->rows.count,
               report->corrected);
    track_free(&report->track);
}
