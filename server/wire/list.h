/* A list in an answer, whose length is not known until its end. A zeroed one is empty. */
#ifndef FOOTING_WIRE_LIST_H
#define FOOTING_WIRE_LIST_H

#include "wire/writer.h"

typedef struct {
    Writer items;
    size_t count;
} List;

/* The writer for one more. */
static inline Writer *list_item(List *list)
{
    list->count++;
    return &list->items;
}

/* Frees it too. */
static inline void map_list(Map *map, const char *key, List *list)
{
    write_array(map_key(map, key), list->count);
    if (list->items.bytes.count)
        write_bytes(map->writer, list->items.bytes.items, list->items.bytes.count);
    map->writer->failed |= list->items.failed;
    writer_free(&list->items);
    *list = (List){0};
}

#endif
