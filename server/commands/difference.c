#include "commands/difference.h"

#include <inttypes.h>
#include <stdio.h>

static void describe(const Value *value, char text[DIFFERENCE_TEXT_SIZE])
{
    const size_t size = DIFFERENCE_TEXT_SIZE;
    Text string;
    double number;
    if (!value)
        snprintf(text, size, "nothing");
    else if (value_number(value, &number))
        snprintf(text, size, "%.17g", number);
    else if (value_text(value, &string))
        snprintf(text, size, "\"%.*s\"", TEXT_SHOWN(string));
    else if (value->type == MSGPACK_OBJECT_ARRAY)
        snprintf(text, size, "an array of %" PRIu32, value->via.array.size);
    else if (value->type == MSGPACK_OBJECT_MAP)
        snprintf(text, size, "a map");
    else if (value->type == MSGPACK_OBJECT_BOOLEAN)
        snprintf(text, size, value->via.boolean ? "true" : "false");
    else
        snprintf(text, size, value->type == MSGPACK_OBJECT_NIL ? "nil" : "an extension");
}

/* A step on the way from the result to a value: a key, or else an index. */
typedef struct Step {
    const struct Step *before;
    Text key;
    uint32_t index;
} Step;

/* Recursion here is no deeper than the values, which msgpack-c keeps to 32 levels. */
/* NOLINTBEGIN(misc-no-recursion) */
static void name_place(const Step *step, char place[DIFFERENCE_TEXT_SIZE])
{
    *place = '\0';
    if (!step)
        return;
    name_place(step->before, place);
    size_t used = strlen(place);
    if (step->key.bytes)
        snprintf(place + used, DIFFERENCE_TEXT_SIZE - used, "%s%.*s", used ? "." : "",
                 TEXT_SHOWN(step->key));
    else
        snprintf(place + used, DIFFERENCE_TEXT_SIZE - used, "[%" PRIu32 "]", step->index);
}

static bool differ(const Value *recorded, const Value *replayed, const Step *step,
                   Difference *difference);

static bool maps_differ(const Value *recorded, const Value *replayed, const Step *step,
                        Difference *difference)
{
    for (uint32_t i = 0; i < recorded->via.map.size; i++) {
        const msgpack_object_kv *pair = &recorded->via.map.ptr[i];
        Step next = {.before = step, .key = text_of("?")};
        value_text(&pair->key, &next.key);
        /* One counts connections, which a replay lacks, and the other is a message. */
        if (!step && (text_is(next.key, "subscriptions") || text_is(next.key, "note")))
            continue;
        if (differ(&pair->val, value_at(replayed, next.key), &next, difference))
            return true;
    }
    return false;
}

static bool items_differ(msgpack_object_array recorded, msgpack_object_array replayed,
                         const Step *step, Difference *difference)
{
    for (uint32_t i = 0; i < recorded.size; i++)
        if (differ(&recorded.ptr[i], &replayed.ptr[i], &(Step){.before = step, .index = i},
                   difference))
            return true;
    return false;
}

static bool differ(const Value *recorded, const Value *replayed, const Step *step,
                   Difference *difference)
{
    if (replayed && replayed->type == recorded->type) {
        if (recorded->type == MSGPACK_OBJECT_MAP)
            return maps_differ(recorded, replayed, step, difference);
        if (recorded->type == MSGPACK_OBJECT_ARRAY) {
            msgpack_object_array then = recorded->via.array, now = replayed->via.array;
            bool is_row = step && !step->key.bytes;
            if (now.size == then.size || (is_row && now.size > then.size))
                return items_differ(then, now, step, difference);
        } else if (recorded->type == MSGPACK_OBJECT_FLOAT64
                       ? recorded->via.u64 == replayed->via.u64
                       : msgpack_object_equal(*recorded, *replayed)) {
            return false;
        }
    }
    name_place(step, difference->place);
    describe(recorded, difference->recorded);
    describe(replayed, difference->replayed);
    return true;
}
/* NOLINTEND(misc-no-recursion) */

bool difference_find(const Value *recorded, const Value *replayed, Difference *difference)
{
    return differ(recorded, replayed, NULL, difference);
}
