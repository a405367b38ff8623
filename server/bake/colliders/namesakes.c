#include "bake/colliders/namesakes.h"

#include <stdlib.h>
#include <strings.h>

#include "base/order.h"

static int by_name(const Namesake *a, const Namesake *b)
{
    return a->length != b->length ? ORDER(a->length, b->length)
                                  : strncasecmp(a->name, b->name, a->length);
}

static int by_name_and_left(const void *first, const void *second)
{
    const Namesake *a = first, *b = second;
    int order = by_name(a, b);
    return order ? order : ORDER(a->bounds.min.x, b->bounds.min.x);
}

void namesakes_sort(Namesakes *index)
{
    Namesake *items = index->items;
    if (index->count > 0)
        qsort(items, index->count, sizeof *items, by_name_and_left);
    for (size_t i = 0; i < index->count; i++) {
        bool follows = i > 0 && by_name(&items[i - 1], &items[i]) == 0;
        items[i].right = greater(items[i].bounds.max.x, follows ? items[i - 1].right : -INFINITY);
    }
}

/* How many come before the first that lies wholly to the right of the key. */
static size_t count_up_to(const Namesakes *index, Namesake key)
{
    size_t low = 0, high = index->count;
    key.bounds.min.x = key.bounds.max.x;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (by_name_and_left(&index->items[middle], &key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Namesake *namesakes_next(const Namesakes *index, const Namesake *key, const Namesake *last)
{
    for (size_t i = last ? (size_t)(last - index->items) : count_up_to(index, *key); i-- > 0;) {
        const Namesake *other = &index->items[i];
        if (other->right < key->bounds.min.x || by_name(other, key) != 0)
            break;
        if (box_overlaps(&other->bounds, &key->bounds))
            return other;
    }
    return NULL;
}
