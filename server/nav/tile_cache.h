/* The tiles of one level, by the keys of their stamps, for all its worlds and all sizes of body. It
 * is only a cache: no path depends on what it holds. It is freed with its last holder. */
#ifndef FOOTING_NAV_TILE_CACHE_H
#define FOOTING_NAV_TILE_CACHE_H

#include "nav/contents.h"

/* Beyond this it drops the tiles that were used longest ago. */
#define TILE_CACHE_BYTES ((size_t)64 << 20)

typedef struct TileCache TileCache;
struct uv_loop_s;

typedef struct {
    uint64_t built; /* tiles so far */
    size_t bytes, building;
} TileFigures;

/* It builds on the loop's pool of threads, or without a loop at once. NULL without memory. */
TileCache *tile_cache_create(struct uv_loop_s *loop, size_t most_bytes);
TileCache *tile_cache_hold(TileCache *cache);
void tile_cache_release(TileCache *cache);
TileFigures tile_cache_figures(TileCache *cache);

/* NULL unless it is built. It lasts until the next call or pause. */
const NavTile *tile_cache_find(TileCache *cache, uint64_t key);
/* Has it built from a copy of its contents, unless it is being, or enough others are. Copying is
 * paid for from `*work`. False without memory. */
bool tile_cache_order(TileCache *cache, const NavView *view, TilePlace place, uint64_t key,
                      long *work);
/* Lets a moment pass for the pool, and for other jobs. */
void tile_cache_wait(Pacer *pacer);

#endif
