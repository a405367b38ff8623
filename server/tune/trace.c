#include "tune/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "scene/source_text.h"
#include "tune/csv.h"

/* How far down the file its header may be. */
#define MAX_TITLE_LINES 100
#define MAX_HEADER_BYTES 16384
#define MAX_TICK 1e12
#define LONGEST_GAP_MS 1000.0
#define NO_COLUMN SIZE_MAX

enum {
    COLUMN_BODY,
    COLUMN_TICK,
    COLUMN_X,
    COLUMN_Y,
    COLUMN_Z,
    COLUMN_GROUNDED, /* the only one that may be missing */
    COLUMN_COUNT
};

static const char *const NAMES[COLUMN_COUNT] = {"body", "tick", "x", "y", "z", "grounded"};

typedef struct {
    size_t place[COLUMN_COUNT];
    size_t known; /* how many of those that are needed it has */
    size_t width;
    const char *repeated; /* a name that it has twice, or NULL */
    bool is_data;         /* the file has no header, and this is its first row */
    char separator;
    size_t line;
} Header;

static Header header_of(const CsvRow *row)
{
    Header header = {.width = row->count};
    size_t numbers = 0;
    for (double number; numbers < row->count && csv_number(row->cells[numbers], &number);)
        numbers++;
    header.is_data = numbers == row->count && numbers >= COLUMN_GROUNDED && numbers <= COLUMN_COUNT;
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        size_t *place = &header.place[column];
        *place = header.is_data && column < numbers ? column : NO_COLUMN;
        for (size_t i = 0; i < row->count; i++) {
            if (strcasecmp(row->cells[i], NAMES[column]) != 0)
                continue;
            header.repeated = *place == NO_COLUMN ? header.repeated : NAMES[column];
            *place = i;
        }
        header.known += column != COLUMN_GROUNDED && *place != NO_COLUMN;
    }
    return header;
}

/* The line as a header, with the separator that makes the most of it. */
static Header try_header(const char *line, size_t size)
{
    Header best = {0};
    for (const char *separator = ",;\t|"; *separator && size < MAX_HEADER_BYTES; separator++) {
        char copy[MAX_HEADER_BYTES];
        memcpy(copy, line, size);
        copy[size] = '\0';
        CsvRow row;
        Error ignored;
        if (!csv_read_row(&(CsvReader){copy, *separator, 0}, &row, &ignored))
            continue;
        Header header = header_of(&row);
        header.separator = *separator;
        if (header.known > best.known)
            best = header;
    }
    return best;
}

static bool lacks_header(const Header *nearest, Error *error)
{
    if (nearest->known < 2)
        return FAIL(
            error, ERROR_INVALID,
            "none of its first %d lines is a header with the columns body, tick, x, y and z",
            MAX_TITLE_LINES);
    size_t column = 0;
    while (nearest->place[column] != NO_COLUMN)
        column++;
    return FAIL(error, ERROR_INVALID, "line %zu: the header has no column named %s", nearest->line,
                NAMES[column]);
}

/* Leaves the reader on the first row of data. */
static bool find_header(CsvReader *reader, Header *header, Error *error)
{
    Header nearest = {0};
    while (*reader->at && reader->lines < MAX_TITLE_LINES) {
        size_t size = strcspn(reader->at, "\r\n");
        *header = try_header(reader->at, size);
        header->line = reader->lines + 1;
        reader->separator = header->separator;
        if (header->is_data)
            return nearest.known < 2 || lacks_header(&nearest, error);
        reader->at += size;
        reader->at += *reader->at == '\r';
        reader->at += *reader->at == '\n';
        reader->lines++;
        if (header->known == COLUMN_GROUNDED)
            return !header->repeated ||
                   FAIL(error, ERROR_INVALID, "line %zu: the header has two columns named %s",
                        header->line, header->repeated);
        if (header->known > nearest.known)
            nearest = *header;
    }
    return lacks_header(&nearest, error);
}

static const char *cell_of(const CsvRow *row, const Header *header, size_t column)
{
    return header->place[column] < row->count ? row->cells[header->place[column]] : "";
}

static bool bad_cell(const CsvRow *row, const Header *header, size_t column, const char *wanted,
                     Error *error)
{
    return FAIL(error, ERROR_INVALID, "line %zu: %s must be %s, not \"%.40s\"", row->line,
                NAMES[column], wanted, cell_of(row, header, column));
}

static bool read_grounded(const char *cell, Grounded *grounded)
{
    double number;
    if (!csv_number(cell, &number))
        number = -1;
    *grounded = GROUNDED_UNKNOWN;
    if (number == 1 || strcasecmp(cell, "true") == 0 || strcasecmp(cell, "yes") == 0)
        *grounded = GROUNDED_YES;
    if (number == 0 || strcasecmp(cell, "false") == 0 || strcasecmp(cell, "no") == 0)
        *grounded = GROUNDED_NO;
    return *grounded != GROUNDED_UNKNOWN || !*cell;
}

static bool read_sample(const CsvRow *row, const Header *header, Sample *sample, Error *error)
{
    if (row->count > header->width)
        return FAIL(error, ERROR_INVALID, "line %zu has %zu cells, but line %zu has %zu%s",
                    row->line, row->count, header->line, header->width,
                    header->separator == ',' ? "; a number with a decimal comma needs quotes" : "");
    double numbers[COLUMN_GROUNDED];
    for (size_t column = COLUMN_TICK; column <= COLUMN_Z; column++)
        if (!csv_number(cell_of(row, header, column), &numbers[column]))
            return bad_cell(row, header, column, "a number", error);
    /* "1,000" is a thousand or one, depending on who saved it. */
    const char *mark = strpbrk(cell_of(row, header, COLUMN_TICK), ".,");
    double tick = numbers[COLUMN_TICK];
    if (tick != floor(tick) || fabs(tick) > MAX_TICK || (mark && strlen(mark + 1) == 3))
        return bad_cell(row, header, COLUMN_TICK, "a whole number of up to 12 plain digits", error);
    *sample = (Sample){.body = cell_of(row, header, COLUMN_BODY),
                       .tick = (int64_t)tick,
                       .feet = vec3(numbers[COLUMN_X], numbers[COLUMN_Y], numbers[COLUMN_Z]),
                       .line = (uint32_t)row->line};
    if (!*sample->body)
        return bad_cell(row, header, COLUMN_BODY, "a name or a number", error);
    return read_grounded(cell_of(row, header, COLUMN_GROUNDED), &sample->grounded) ||
           bad_cell(row, header, COLUMN_GROUNDED, "1, 0, true or false", error);
}

/* Files that were joined end to end have one each. */
static bool repeats_header(const CsvRow *row, const Header *header)
{
    for (size_t column = 0; column < COLUMN_GROUNDED; column++)
        if (strcasecmp(cell_of(row, header, column), NAMES[column]) != 0)
            return false;
    return true;
}

static bool read_samples(Trace *trace, Error *error)
{
    CsvReader reader = {.at = trace->text};
    Header header;
    if (!find_header(&reader, &header, error))
        return false;
    while (*reader.at) {
        CsvRow row;
        Sample sample;
        if (!csv_read_row(&reader, &row, error))
            return false;
        if (row.count == 0 || repeats_header(&row, &header))
            continue;
        if (!read_sample(&row, &header, &sample, error))
            return false;
        if (!ARRAY_PUSH(&trace->samples, sample))
            return FAIL_MEMORY(error);
    }
    return trace->samples.count > 0 ||
           FAIL(error, ERROR_INVALID, "it has no rows under its header");
}

static int compare_samples(const void *left, const void *right)
{
    const Sample *a = left, *b = right;
    int bodies = strverscmp(a->body, b->body);
    if (bodies)
        return bodies;
    return a->tick != b->tick ? (a->tick > b->tick ? 1 : -1) : (a->line > b->line ? 1 : -1);
}

static bool split_runs(Trace *trace, double tick_ms, Error *error)
{
    Sample *samples = trace->samples.items;
    qsort(samples, trace->samples.count, sizeof *samples, compare_samples);
    for (size_t i = 0; i < trace->samples.count; i++) {
        bool same_body = i > 0 && strcmp(samples[i].body, samples[i - 1].body) == 0;
        int64_t gap = same_body ? samples[i].tick - samples[i - 1].tick : INT64_MAX;
        if (gap == 0)
            return FAIL(error, ERROR_INVALID,
                        "lines %" PRIu32 " and %" PRIu32 " both have body %.40s at tick %" PRId64,
                        samples[i - 1].line, samples[i].line, samples[i].body, samples[i].tick);
        if ((double)gap * tick_ms > LONGEST_GAP_MS &&
            !ARRAY_PUSH(&trace->runs, (Run){&samples[i], 0, tick_ms}))
            return FAIL_MEMORY(error);
        trace->runs.items[trace->runs.count - 1].count++;
    }
    return true;
}

bool trace_read(const char *path, double tick_hz, Trace *trace, Error *error)
{
    *trace = (Trace){0};
    size_t size;
    char *bytes = file_read(path, MAX_TRACE_BYTES, &size, error);
    if (!bytes)
        return false;
    trace->text = text_decode(bytes, size, error);
    free(bytes);
    if (trace->text && read_samples(trace, error) && split_runs(trace, 1000 / tick_hz, error))
        return true;
    error_prefix(error, "%s", path);
    trace_free(trace);
    return false;
}

void trace_free(Trace *trace)
{
    free(trace->text);
    free(trace->samples.items);
    free(trace->runs.items);
    *trace = (Trace){0};
}
