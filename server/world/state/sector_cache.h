/* The sectors where a world's bodies and rays are. They only speed a search up: where there is
 * none, it looks at each object by itself, and finds the same triangles. What is cached follows
 * from the world's calls and ticks alone. A zeroed cache is empty. */
#ifndef FOOTING_WORLD_STATE_SECTOR_CACHE_H
#define FOOTING_WORLD_STATE_SECTOR_CACHE_H

#include "geometry/simd.h"
#include "world/state/sector.h"

#define MAX_CACHE_BYTES ((size_t)256 << 20)

/* A column and a row, counted from far outside any world. 0 is none. */
typedef uint64_t SectorKey;

typedef struct {
    SectorKey key;
    Sector *sector; /* or NULL */
    long demand;    /* for it while there is none */
    double used_ms; /* when it was last wanted */
} SectorSlot;

typedef struct {
    SectorSlot *slots; /* open-addressed, and at most half full */
    size_t size, count, bytes;
    long debt; /* triangles built that ticks and queries have yet to make up for */
    double swept_ms;
} SectorCache;

#define SECTOR_ORIGIN 0x1p22

INLINE SectorKey sector_key(Vec2 place)
{
    return (uint64_t)(int64_t)((clamp(place.x, -2e6, 2e6) + SECTOR_ORIGIN) / SECTOR_SIDE) << 32 |
           (uint64_t)(int64_t)((clamp(place.z, -2e6, 2e6) + SECTOR_ORIGIN) / SECTOR_SIDE);
}

INLINE Vec2 sector_corner(SectorKey key)
{
    return vec2((int32_t)(key >> 32) * SECTOR_SIDE - SECTOR_ORIGIN,
                (int32_t)key * SECTOR_SIDE - SECTOR_ORIGIN);
}

/* The slot with that key, or the free one where it belongs. The cache has slots. */
INLINE SectorSlot *sector_slot(const SectorCache *cache, SectorKey key)
{
    for (size_t at = (size_t)(key * 0x9e3779b97f4a7c15U >> 40);; at++) {
        SectorSlot *slot = &cache->slots[at & (cache->size - 1)];
        if (slot->key == key || !slot->key)
            return slot;
    }
}

/* The sector of a place, or NULL. */
INLINE const Sector *sector_at(const SectorCache *cache, Vec2 place)
{
    return cache->size ? sector_slot(cache, sector_key(place))->sector : NULL;
}

/* The same, but NULL too unless it has all that touches the box. */
INLINE const Sector *sector_holding(const SectorCache *cache, Vec2 place, Box box)
{
    Vec2 corner = sector_corner(sector_key(place));
    double beyond = greater(greater(corner.x - box.min.x, corner.z - box.min.z),
                            greater(box.max.x - corner.x, box.max.z - corner.z) - SECTOR_SIDE);
    return beyond <= SECTOR_REACH ? sector_at(cache, place) : NULL;
}

/* The fraction of a segment at which it leaves what the sector of that place holds. */
static inline double sector_exit(Vec2 place, Vec2 from, Vec2 delta)
{
    Vec2 low = vec2_sub(sector_corner(sector_key(place)), from);
    double x = low.x + (delta.x > 0 ? SECTOR_SIDE + SECTOR_REACH : -SECTOR_REACH),
           z = low.z + (delta.z > 0 ? SECTOR_SIDE + SECTOR_REACH : -SECTOR_REACH);
    return lesser(delta.x != 0 ? x / delta.x : INFINITY, delta.z != 0 ? z / delta.z : INFINITY);
}

/* These three build a sector once it has been wanted often enough, and may pause. */
void sectors_tick(World *world);
/* After a ray that went that far. */
void sectors_note_ray(World *world, Vec3 from, Vec3 to);
/* Before many searches round a place. */
void sectors_note_search(World *world, Vec3 place);

/* For an object at rest that has come, changed or gone within those bounds. */
void sectors_drop(SectorCache *cache, Box bounds);
void sectors_free(SectorCache *cache);

#endif
