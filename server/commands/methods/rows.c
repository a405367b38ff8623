#include "commands/handlers.h"

#include <inttypes.h>
#include <stdio.h>

#include "geometry/simd.h"
#include "wire/layout.h"
#include "wire/reader.h"
#include "world/drive/drive.h"

/* Where each value stands in a request's row. */
enum {
    ROW_ID,
    ROW_SEQ,
    ROW_EPOCH,
    ROW_DT,
    ROW_VECTOR,
    ROW_PARENT = ROW_VECTOR + 3,
    ROW_LENGTH,
    /* Of `drive`. */
    ROW_ROTATION = ROW_PARENT,
    DRIVE_ROW_LENGTH = ROW_ROTATION + 4
};

/* [id, seq, verdict, x, y, z, epoch, parent, local, velocity], and for `drive` the rotation */
enum {
    RESULT_LENGTH = 10,
    RESULT_SIZE = 1 + 8 * NUMBER_SIZE + 2 * VECTOR_SIZE
};

/* The world starts each lot with nothing prefetched, so a match's rows should make one. */
#define ROWS_AT_ONCE (2 * (size_t)ROW_CHUNK)

typedef void Mover(World *world, const Row *rows, size_t count, RowResult *results);

/* A call's rows, to be taken in order. They come packed from a connection, and unpacked from the
 * admin port or a recording. */
typedef struct {
    uint32_t count;
    bool is_packed;
    const char *packed;
    const Value *unpacked;
} RowList;

static RowList open_rows(const Call *call)
{
    const Value *rows = arguments_find(&call->arguments, "rows");
    if (rows->type != VALUE_PACKED_LIST) {
        msgpack_object_array list = call_list(call, "rows");
        return (RowList){.count = list.size, .unpacked = list.ptr};
    }
    Value head;
    const char *first = packed_next(rows->via.bin.ptr, &head);
    return (RowList){.count = head.via.array.size, .is_packed = true, .packed = first};
}

/* The next row's values, of which there are none unless it is an array. Those of a packed row are
 * put in `room`, as far as they mean anything. */
INLINE msgpack_object_array take_row(RowList *list, Value room[ROW_LENGTH])
{
    msgpack_object_array none = {0};
    if (!list->is_packed) {
        const Value *row = list->unpacked++;
        return row->type == MSGPACK_OBJECT_ARRAY ? row->via.array : none;
    }
    const char *at = packed_next(list->packed, room);
    if (room->type != MSGPACK_OBJECT_ARRAY) {
        list->packed = packed_skip(list->packed, 1);
        return none;
    }
    uint32_t size = room->via.array.size, kept = size < ROW_LENGTH ? size : ROW_LENGTH;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < ROW_LENGTH; i++)
        if (i < kept)
            at = packed_take(at, &room[i]);
    list->packed = size > kept ? packed_skip(at, size - kept) : at;
    return (msgpack_object_array){kept, room};
}

/* A malformed row keeps whatever id and seq it has, and gets a time that the world refuses. */
static void read_row(msgpack_object_array values, Axes axes, Row *row)
{
    *row = (Row){.dt_ms = NAN};
    const Value *items = values.ptr;
    size_t size = values.size;
    bool has_id = size > ROW_ID && value_integer(&items[ROW_ID], &row->id);
    bool has_seq = size > ROW_SEQ && value_integer(&items[ROW_SEQ], &row->seq);
    Vec3 outer;
    if (!has_id || !has_seq || size < ROW_PARENT ||
        !value_integer(&items[ROW_EPOCH], &row->epoch) ||
        !value_coordinates(&items[ROW_VECTOR], &outer))
        return;
    if (size > ROW_PARENT && !value_is_nil(&items[ROW_PARENT]) &&
        !value_integer(&items[ROW_PARENT], &row->parent))
        return;
    row->vector = axes_in(axes, outer);
    value_number(&items[ROW_DT], &row->dt_ms);
}

static inline bool take_count(const char **at, int64_t *integer)
{
    Value value;
    *at = packed_next(*at, &value);
    *integer = value.via.i64;
    return value.type == MSGPACK_OBJECT_POSITIVE_INTEGER && value.via.u64 <= MAX_ID;
}

INLINE bool take_number(const char **at, double *number)
{
    Value value;
    *at = packed_next(*at, &value);
    return value_number(&value, number);
}

/* A short cut for a packed row of three counts and four numbers. False, and nothing is taken, for
 * any other. */
static bool take_usual_row(RowList *list, const AxesLayout *layout, Row *row)
{
    if (!list->is_packed || (uint8_t)*list->packed != (0x90 | ROW_PARENT))
        return false;
    const char *at = list->packed + 1;
    if (!take_count(&at, &row->id) || !take_count(&at, &row->seq) ||
        !take_count(&at, &row->epoch) || !take_number(&at, &row->dt_ms))
        return false;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        double outer;
        if (!take_number(&at, &outer))
            return false;
        layout_in(layout, &row->vector, i, outer);
    }
    row->parent = 0;
    list->packed = at;
    return true;
}

static Verdict verdict_of(const Row *row, const RowResult *result)
{
    return result->verdict == VERDICT_NO_BODY && isnan(row->dt_ms) ? VERDICT_INVALID
                                                                   : result->verdict;
}

INLINE char *put_result(char *at, Axes axes, const Row *row, const RowResult *result,
                        unsigned length)
{
    at = put_short_array(at, length);
    at = put_integer(at, row->id);
    at = put_integer(at, row->seq);
    if (result->verdict == VERDICT_NO_BODY) {
        at = put_integer(at, verdict_of(row, result));
        at = put_nil(put_nil(put_nil(at)));
    } else {
        at = put_integer(at, result->verdict);
        at = put_coordinates(at, axes, result->position);
    }
    at = put_integer(at, result->epoch);
    at = put_integer(at, result->parent);
    at = put_vector(at, axes, result->parent ? &result->local : NULL);
    return put_vector(at, axes, result->has_velocity ? &result->velocity : NULL);
}

/* A short cut for an accepted claim of a body that rides nothing. */
static inline char *put_usual_result(char *at, const AxesLayout *layout, const Row *row,
                                     const RowResult *result)
{
    at = put_integer(put_integer(put_short_array(at, RESULT_LENGTH), row->id), row->seq);
    at = put_integer(at, VERDICT_ACCEPTED);
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++)
        at = put_number(at, layout_out(layout, &result->position, i));
    return put_nil(put_nil(put_integer(put_integer(at, result->epoch), 0)));
}

/* These two are out of line, so that each loop has the registers to itself. */
__attribute__((noinline)) static void take_rows(RowList *list, Axes axes, Row *rows, size_t count)
{
    AxesLayout layout = axes_layout(axes);
    for (Row *row = rows; row < rows + count; row++) {
        Value room[ROW_LENGTH];
        if (__builtin_expect(!take_usual_row(list, &layout, row), false))
            read_row(take_row(list, room), axes, row);
    }
}

__attribute__((noinline)) static char *put_results(char *at, Axes axes, const Row *rows,
                                                   const RowResult *results, size_t count,
                                                   uint64_t verdicts[VERDICT_COUNT])
{
    AxesLayout layout = axes_layout(axes);
    verdicts[VERDICT_ACCEPTED] += count;
    for (size_t i = 0; i < count; i++) {
        const RowResult *result = &results[i];
        if (result->verdict == VERDICT_ACCEPTED && !result->parent && !result->has_velocity) {
            at = put_usual_result(at, &layout, &rows[i], result);
        } else {
            verdicts[VERDICT_ACCEPTED]--;
            verdicts[verdict_of(&rows[i], result)]++;
            at = put_result(at, axes, &rows[i], result, RESULT_LENGTH);
        }
    }
    return at;
}

/* What is wrong with the form of a row, or NULL. */
static const char *malformation(msgpack_object_array values)
{
    static const char *const faults[ROW_LENGTH] = {
        "id must be a whole number", "seq must be a whole number", "epoch must be a whole number",
        "dt_ms must be a number",    "x must be a number",         "y must be a number",
        "z must be a number",        "parent must be an id or nil"};
    if (values.size < ROW_PARENT)
        return "it must be an array of id, seq, epoch, dt_ms and three coordinates";
    for (size_t i = 0; i < values.size && i < ROW_LENGTH; i++) {
        const Value *value = &values.ptr[i];
        bool fits = i >= ROW_DT && i < ROW_PARENT ? value_number(value, &(double){0})
                                                  : value_integer(value, &(int64_t){0});
        if (!fits && !(i == ROW_PARENT && value_is_nil(value)))
            return faults[i];
    }
    return NULL;
}

/* Why the world refused a row that is well formed. */
static const char *misfit(const Row *row, const RowResult *result)
{
    if (row->seq < 1)
        return "seq must be from 1";
    if (!vec3_within(row->vector, MAX_COORDINATE))
        return "its coordinates must be finite, and within 1,000 km of the origin";
    if (row->epoch < 0 || row->epoch > result->epoch)
        return "epoch must be one that it has had";
    if (!(row->dt_ms >= 0 && row->dt_ms <= MAX_DT_MS))
        return "dt_ms must be from 0 to a day";
    return "parent must be a vehicle or elevator that can be ridden";
}

/* The first row of a call that was invalid. */
typedef struct {
    bool found;
    size_t index;
    Row row;
    RowResult result;
} InvalidRow;

static void find_invalid(InvalidRow *invalid, size_t first, const Row *rows,
                         const RowResult *results, size_t count)
{
    for (size_t i = 0; i < count && !invalid->found; i++)
        if (verdict_of(&rows[i], &results[i]) == VERDICT_INVALID)
            *invalid = (InvalidRow){true, first + i, rows[i], results[i]};
}

static void tell_invalid(Call *call, size_t index, const char *noun, Id id, const char *fault)
{
    char reason[160];
    snprintf(reason, sizeof reason, "rows[%zu], for %s %" PRId64 ": %s", index, noun, id, fault);
    map_text(&call->result, "invalid", reason);
    if (call->peer && call->peer->hear_invalid_row)
        call->peer->hear_invalid_row(call->peer, reason);
}

static void explain(Call *call, const InvalidRow *invalid)
{
    RowList list = open_rows(call);
    Value room[ROW_LENGTH];
    for (size_t i = 0; i < invalid->index; i++)
        take_row(&list, room);
    const char *fault = malformation(take_row(&list, room));
    tell_invalid(call, invalid->index, "body", invalid->row.id,
                 fault ? fault : misfit(&invalid->row, &invalid->result));
}

/* Begins the result, with room for that many rows of up to `size` bytes. NULL on failure. */
static char *begin_results(Call *call, uint32_t count, size_t size, Writer **writer)
{
    size_t most = call->service->limits.rows_per_call;
    if (count > most) {
        error_set(call->error, ERROR_LIMIT,
                  "key \"rows\" has %u rows, and may have %zu (limits.rows_per_call)", count, most);
        return NULL;
    }
    map_integer(&call->result, "tick", (int64_t)world_ticks(call->world));
    *writer = map_key(&call->result, "rows");
    write_array(*writer, count);
    char *at = writer_room(*writer, count * size);
    if (!at)
        error_set(call->error, ERROR_SYSTEM, "out of memory");
    return at;
}

static bool handle_rows(Call *call, Mover *move)
{
    RowList list = open_rows(call);
    Writer *writer;
    char *at = begin_results(call, list.count, RESULT_SIZE, &writer);
    if (!at)
        return false;

    Axes axes = call->result.axes;
    InvalidRow invalid = {0};
    uint64_t invalid_before = call->instance->verdicts[VERDICT_INVALID];
    for (size_t first = 0; first < list.count; first += ROWS_AT_ONCE) {
        Row rows[ROWS_AT_ONCE];
        RowResult results[ROWS_AT_ONCE];
        size_t count = list.count - first < ROWS_AT_ONCE ? list.count - first : ROWS_AT_ONCE;
        take_rows(&list, axes, rows, count);
        world_pause(call->world);
        move(call->world, rows, count, results);
        at = put_results(at, axes, rows, results, count, call->instance->verdicts);
        if (call->instance->verdicts[VERDICT_INVALID] != invalid_before)
            find_invalid(&invalid, first, rows, results, count);
    }
    writer_advance(writer, at);
    if (invalid.found)
        explain(call, &invalid);
    return true;
}

bool handle_move(Call *call)
{
    return handle_rows(call, world_move);
}

bool handle_walk(Call *call)
{
    return handle_rows(call, world_walk);
}

/* Gives what is wrong with its form, or NULL. */
static const char *read_drive_row(const Value *value, Axes axes, DriveRow *row)
{
    msgpack_object_array values =
        value->type == MSGPACK_OBJECT_ARRAY ? value->via.array : (msgpack_object_array){0};
    msgpack_object_array start = {values.size < ROW_ROTATION ? values.size : ROW_ROTATION,
                                  values.ptr};
    read_row(start, axes, &row->row);
    Quat outer;
    if (values.size >= DRIVE_ROW_LENGTH &&
        value_rotation(&(Value){MSGPACK_OBJECT_ARRAY, .via.array = {4, values.ptr + ROW_ROTATION}},
                       &outer)) {
        row->rotation = axes_rotation_in(axes, outer);
        return malformation(start);
    }
    row->row.dt_ms = NAN;
    row->rotation = QUAT_IDENTITY;
    return values.size < DRIVE_ROW_LENGTH
               ? "it must be an array of id, seq, epoch, dt_ms, three coordinates and a quaternion"
               : "qx, qy, qz and qw must be finite numbers, and not all 0";
}

bool handle_drive(Call *call)
{
    msgpack_object_array rows = call_list(call, "rows");
    Writer *writer;
    char *at = begin_results(call, rows.size, RESULT_SIZE + ROTATION_SIZE, &writer);
    if (!at)
        return false;
    Axes axes = call->result.axes;
    InvalidRow invalid = {0};
    const char *reason = NULL;
    for (size_t i = 0; i < rows.size; i++) {
        DriveRow row;
        const char *fault = read_drive_row(&rows.ptr[i], axes, &row);
        DriveResult result = world_drive(call->world, &row);
        call->instance->verdicts[verdict_of(&row.row, &result.row)]++;
        at = put_result(at, axes, &row.row, &result.row, RESULT_LENGTH + 1);
        at = result.row.verdict == VERDICT_NO_BODY ? put_nil(at)
                                                   : put_rotation(at, axes, result.rotation);
        find_invalid(&invalid, i, &row.row, &result.row, 1);
        if (invalid.found && !reason)
            reason = fault ? fault : misfit(&row.row, &result.row);
    }
    writer_advance(writer, at);
    if (invalid.found)
        tell_invalid(call, invalid.index, "vehicle", invalid.row.id, reason);
    return true;
}
