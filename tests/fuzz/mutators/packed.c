/* Changes one value inside a series of MessagePack messages, or the series itself. */
#include <math.h>
#include <msgpack.h>

#include "base/array.h"
#include "protocol/bounds.h"
#include "tests/fuzz/mutators/mutant.h"

#define MOST_MESSAGES 64
#define MOST_VALUES 512

typedef msgpack_object Value;

/* Each comes before those that are inside it. */
typedef struct {
    Value *items[MOST_VALUES];
    size_t count;
} Values;

static void gather(Values *values, Value *value)
{
    if (values->count < MOST_VALUES)
        values->items[values->count++] = value;
    for (size_t i = 0; value->type == MSGPACK_OBJECT_ARRAY && i < value->via.array.size; i++)
        gather(values, &value->via.array.ptr[i]);
    for (size_t i = 0; value->type == MSGPACK_OBJECT_MAP && i < value->via.map.size; i++)
        gather(values, &value->via.map.ptr[i].val);
}

static Value word(Mutant *mutant)
{
    const char *text = mutant_word(mutant);
    return (Value){MSGPACK_OBJECT_STR, .via.str = {(uint32_t)strlen(text), text}};
}

static Value number_near(Mutant *mutant, double was)
{
    double number = mutant_vary(mutant, was);
    if (!(fabs(number) < 0x1p63) || number != floor(number) || mutant_below(mutant, 8) == 0)
        return (Value){mutant_below(mutant, 8) ? MSGPACK_OBJECT_FLOAT64 : MSGPACK_OBJECT_FLOAT32,
                       .via.f64 = number};
    return (Value){number < 0 ? MSGPACK_OBJECT_NEGATIVE_INTEGER : MSGPACK_OBJECT_POSITIVE_INTEGER,
                   .via.i64 = (int64_t)number};
}

static Value any_value(Mutant *mutant)
{
    static const Value ODD[] = {
        {.type = MSGPACK_OBJECT_NIL},
        {MSGPACK_OBJECT_BOOLEAN, .via.boolean = true},
        {MSGPACK_OBJECT_BOOLEAN, .via.boolean = false},
        {MSGPACK_OBJECT_POSITIVE_INTEGER, .via.u64 = UINT64_MAX},
        {.type = MSGPACK_OBJECT_ARRAY},
        {.type = MSGPACK_OBJECT_MAP},
        {MSGPACK_OBJECT_STR, .via.str = {0, ""}},
        {MSGPACK_OBJECT_STR, .via.str = {3, "\xff\0\xc3"}},
        {MSGPACK_OBJECT_BIN, .via.bin = {4, "yard"}},
        {MSGPACK_OBJECT_EXT, .via.ext = {0, 1, ""}},
    };
    size_t way = mutant_below(mutant, 4);
    return way == 0   ? word(mutant)
           : way == 1 ? number_near(mutant, 1)
                      : ODD[mutant_below(mutant, COUNT_OF(ODD))];
}

/* Drops an item and gives NULL, or repeats one and gives the copy. */
static void *resize(Mutant *mutant, msgpack_zone *zone, void **items, uint32_t *count, size_t size)
{
    size_t at = mutant_below(mutant, *count);
    char *copy = memcpy(msgpack_zone_malloc(zone, (*count + 1) * size), *items, *count * size);
    *items = copy;
    if (mutant_below(mutant, 3))
        return memcpy(copy + (*count)++ * size, copy + at * size, size);
    memmove(copy + at * size, copy + (at + 1) * size, (--*count - at) * size);
    return NULL;
}

static void vary(Mutant *mutant, msgpack_zone *zone, Value *value)
{
    msgpack_object_array *list = &value->via.array;
    msgpack_object_map *map = &value->via.map;
    if (value->type == MSGPACK_OBJECT_ARRAY && list->size) {
        resize(mutant, zone, (void **)&list->ptr, &list->size, sizeof *list->ptr);
    } else if (value->type == MSGPACK_OBJECT_MAP && map->size) {
        msgpack_object_kv *added =
            resize(mutant, zone, (void **)&map->ptr, &map->size, sizeof *map->ptr);
        if (added && mutant_below(mutant, 16))
            added->key = word(mutant);
        if (added && mutant_below(mutant, 2))
            added->val = any_value(mutant);
    } else if (value->type == MSGPACK_OBJECT_FLOAT64) {
        *value = number_near(mutant, value->via.f64);
    } else if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER) {
        *value = number_near(mutant, (double)value->via.u64);
    } else {
        *value = value->type == MSGPACK_OBJECT_STR ? word(mutant) : any_value(mutant);
    }
}

static void change(Mutant *mutant, msgpack_zone *zone, Value *message)
{
    Values values = {.count = 0};
    gather(&values, message);
    size_t at = mutant_below(mutant, values.count), way = mutant_below(mutant, 8);
    if (way == 0)
        *values.items[at] = any_value(mutant);
    else if (way == 1)
        *values.items[at] = *values.items[at + mutant_below(mutant, values.count - at)];
    else
        vary(mutant, zone, values.items[at]);
}

static bool unpack(const Mutant *mutant, size_t *at, msgpack_zone *zone, Value *value)
{
    Bounds bounds;
    bounds_start(&bounds, mutant->room);
    return bounds_scan(&bounds, mutant->bytes + *at, mutant->size - *at) == BOUNDS_COMPLETE &&
           msgpack_unpack((const char *)mutant->bytes, mutant->size, at, zone, value) > 0;
}

void mutate_packed(Mutant *mutant)
{
    Value messages[MOST_MESSAGES];
    size_t starts[MOST_MESSAGES + 1] = {0}, count = 0;
    msgpack_zone zone;
    msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE);
    for (size_t at = 0; count < MOST_MESSAGES && unpack(mutant, &at, &zone, &messages[count]);)
        starts[++count] = at;
    if (count) {
        size_t at = mutant_below(mutant, count), way = mutant_below(mutant, 12);
        msgpack_sbuffer packed = {0};
        msgpack_packer packer = {&packed, msgpack_sbuffer_write};
        if (way == 0)
            msgpack_pack_object(&packer, messages[mutant_below(mutant, count)]);
        if (way > 1)
            change(mutant, &zone, &messages[at]);
        if (way != 1)
            msgpack_pack_object(&packer, messages[at]);
        mutant_replace(mutant, (Run){starts[at], starts[at + 1]}, packed.data ? packed.data : "",
                       packed.size);
        msgpack_sbuffer_destroy(&packed);
    } else {
        mutate_bytes(mutant);
    }
    msgpack_zone_destroy(&zone);
}
