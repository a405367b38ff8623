#include "nav/tile_cache.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>
#include <uv.h>

#define BUCKETS 16384
/* The pool has other work too, and each order holds a copy of its triangles. */
#define MAX_ORDERS 32
#define ORDER_WORK 1000
#define COPY_WORK 100
#define WAIT_US 100

typedef struct Entry {
    uint64_t key;
    NavTile tile;
    LIST_ENTRY(Entry) in_bucket;
    TAILQ_ENTRY(Entry) by_use;
} Entry;

/* A thread of the pool has its source and its entry's tile until it is done. */
typedef struct {
    uv_work_t work; /* first, to share its address */
    TileSource source;
    size_t triangles;
    Entry *entry; /* or NULL once the cache has taken it */
    bool is_built;
    atomic_bool is_done;
    int holders; /* the cache and the loop */
} Order;

struct TileCache {
    uv_loop_t *loop;
    size_t most_bytes;
    unsigned holders;
    TileFigures figures;
    Order *orders[MAX_ORDERS];
    size_t ordered_triangles;
    TAILQ_HEAD(, Entry) by_use; /* the latest last */
    LIST_HEAD(, Entry) buckets[BUCKETS];
};

TileCache *tile_cache_create(uv_loop_t *loop, size_t most_bytes)
{
    TileCache *cache = calloc(1, sizeof *cache);
    if (!cache)
        return NULL;
    cache->loop = loop;
    cache->most_bytes = most_bytes;
    TAILQ_INIT(&cache->by_use);
    return tile_cache_hold(cache);
}

TileCache *tile_cache_hold(TileCache *cache)
{
    cache->holders++;
    return cache;
}

static void entry_free(Entry *entry)
{
    if (entry)
        free(entry->tile.bytes);
    free(entry);
}

static void order_release(Order *order)
{
    if (--order->holders > 0)
        return;
    tile_source_free(&order->source);
    entry_free(order->entry);
    free(order);
}

static void trim(TileCache *cache, size_t most_bytes)
{
    for (Entry *oldest = TAILQ_FIRST(&cache->by_use), *next;
         oldest && cache->figures.bytes > most_bytes; oldest = next) {
        next = TAILQ_NEXT(oldest, by_use);
        cache->figures.bytes -= sizeof *oldest + oldest->tile.size;
        TAILQ_REMOVE(&cache->by_use, oldest, by_use);
        LIST_REMOVE(oldest, in_bucket);
        entry_free(oldest);
    }
}

void tile_cache_release(TileCache *cache)
{
    if (!cache || --cache->holders > 0)
        return;
    for (size_t i = 0; i < cache->figures.building; i++)
        order_release(cache->orders[i]);
    trim(cache, 0);
    free(cache);
}

static void keep(TileCache *cache, Entry *entry)
{
    trim(cache, cache->most_bytes);
    cache->figures.built++;
    cache->figures.bytes += sizeof *entry + entry->tile.size;
    LIST_INSERT_HEAD(&cache->buckets[entry->key % BUCKETS], entry, in_bucket);
    TAILQ_INSERT_TAIL(&cache->by_use, entry, by_use);
}

/* It doesn't wait for the loop to say so, since a job that waits for a tile may be holding that. */
static void collect(TileCache *cache)
{
    for (size_t i = cache->figures.building; i-- > 0;) {
        Order *order = cache->orders[i];
        if (!atomic_load(&order->is_done))
            continue;
        if (order->is_built) {
            keep(cache, order->entry);
            order->entry = NULL;
        }
        cache->orders[i] = cache->orders[--cache->figures.building];
        cache->ordered_triangles -= order->triangles;
        order_release(order);
    }
}

TileFigures tile_cache_figures(TileCache *cache)
{
    collect(cache);
    return cache->figures;
}

const NavTile *tile_cache_find(TileCache *cache, uint64_t key)
{
    collect(cache);
    Entry *entry = LIST_FIRST(&cache->buckets[key % BUCKETS]);
    while (entry && entry->key != key)
        entry = LIST_NEXT(entry, in_bucket);
    if (!entry)
        return NULL;
    TAILQ_REMOVE(&cache->by_use, entry, by_use);
    TAILQ_INSERT_TAIL(&cache->by_use, entry, by_use);
    return &entry->tile;
}

static void build(uv_work_t *work)
{
    Order *order = (Order *)work;
    order->is_built = tile_build(&order->source, &order->entry->tile);
    tile_source_free(&order->source);
    atomic_store(&order->is_done, true);
}

static void on_built(uv_work_t *work, int status)
{
    (void)status;
    order_release((Order *)work);
}

static bool may_order(const TileCache *cache, uint64_t key)
{
    for (size_t i = 0; i < cache->figures.building; i++)
        if (cache->orders[i]->entry->key == key)
            return false;
    return cache->figures.building < MAX_ORDERS && cache->ordered_triangles < MAX_TILE_TRIANGLES;
}

bool tile_cache_order(TileCache *cache, const NavView *view, TilePlace place, uint64_t key,
                      long *work)
{
    if (!may_order(cache, key))
        return true;
    Order *order = calloc(1, sizeof *order);
    if (!order)
        return false;
    order->holders = 1;
    order->entry = calloc(1, sizeof *order->entry);
    bool is_copied = order->entry && contents_copy(view, place, &order->source);
    /* Copying pauses, and another world may have ordered meanwhile. */
    if (!is_copied || !may_order(cache, key)) {
        order_release(order);
        return is_copied;
    }
    order->entry->key = key;
    order->triangles = order->source.triangles.capacity;
    cache->ordered_triangles += order->triangles;
    cache->orders[cache->figures.building++] = order;
    *work -= ORDER_WORK + COPY_WORK * (long)order->triangles;
    if (cache->loop) {
        order->holders++;
        uv_queue_work(cache->loop, &order->work, build, on_built);
        return true;
    }
    build(&order->work);
    return order->is_built;
}

void tile_cache_wait(Pacer *pacer)
{
    usleep(WAIT_US);
    pacer_pause(pacer);
}
