#include "commands/methods/filter_keys.h"

#include "wire/ids.h"

bool read_ignored(const Value *value, IgnoredRoom *room, Ignored *ignored, Error *error)
{
    if (!value || value_is_nil(value))
        return true;
    msgpack_object_array list;
    if (!value_list(value, &list))
        list = (msgpack_object_array){1, (Value *)value};
    if (list.size > MAX_IGNORED)
        return FAIL(error, ERROR_LIMIT, "\"ignore\" has %u ids, and may have %d", list.size,
                    MAX_IGNORED);
    for (size_t i = 0; i < list.size; i++)
        if (!value_integer(&list.ptr[i], &room->ids[i]))
            return FAIL(error, ERROR_INVALID, "\"ignore\" must be an id, or an array of ids");
    qsort(room->ids, list.size, sizeof(Id), ids_compare);
    *ignored = (Ignored){room->ids, list.size};
    return true;
}

bool read_filter(const Call *call, IgnoredRoom *room, Filter *filter)
{
    *filter = (Filter){.mask = (uint16_t)call_integer(call, "mask", UINT16_MAX)};
    return read_ignored(arguments_find(&call->arguments, "ignore"), room, &filter->ignore,
                        call->error);
}
