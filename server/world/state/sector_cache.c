#include "world/state/sector_cache.h"

#include <stdlib.h>

#include "world/state/lookup.h"

/* Demand is counted in the triangles that could be built in the time that is lost without a sector.
 * One is built at the first amount, which its empty cells cost, and after a change only once it is
 * worth its own triangles. */
#define ENOUGH_DEMAND 160
#define BODY_DEMAND 16
#define RAY_DEMAND 2
#define SEARCH_DEMAND 128

/* In triangles, of which one takes about 2 microseconds. */
#define BUILT_EACH_TICK 3000
#define MOST_DEBT 8000

/* Each body is looked at once in this many ticks. */
#define BODY_TICKS 4
#define SWEEP_MS 5000.0
#define UNUSED_MS 30000.0
#define LEAST_SLOTS 16
#define MOST_SLOTS ((size_t)1 << 18)

static void empty(SectorCache *cache, SectorSlot *slot)
{
    if (!slot->sector)
        return;
    slot->demand = -(long)slot->sector->space.triangles.count;
    cache->bytes -= slot->sector->bytes;
    sector_free(slot->sector);
    slot->sector = NULL;
}

/* Moves the slots that were used since that time to a new table with room for as many again. */
static void rehash(World *world, double since_ms)
{
    SectorCache *cache = &world->sectors, old = *cache;
    size_t kept = 0, size = LEAST_SLOTS;
    for (size_t i = 0; i < old.size; i++)
        kept += old.slots[i].key && old.slots[i].used_ms >= since_ms;
    while (size < 4 * kept && size < MOST_SLOTS)
        size *= 2;
    SectorSlot *slots = calloc(size, sizeof *slots);
    if (!slots)
        return;
    cache->slots = slots;
    cache->size = size;
    cache->count = kept;
    for (SectorSlot *slot = old.slots; slot && slot < old.slots + old.size; slot++) {
        if (slot->key && slot->used_ms >= since_ms)
            *sector_slot(cache, slot->key) = *slot;
        else
            empty(cache, slot);
        world_pause(world);
    }
    free(old.slots);
}

/* NULL if there is no room for it. */
static SectorSlot *enter(World *world, SectorKey key)
{
    SectorCache *cache = &world->sectors;
    SectorSlot *slot = cache->size ? sector_slot(cache, key) : NULL;
    if (slot && slot->key)
        return slot;
    if (2 * cache->count >= cache->size && cache->size < MOST_SLOTS)
        rehash(world, -INFINITY);
    if (2 * cache->count >= cache->size)
        return NULL;
    cache->count++;
    slot = sector_slot(cache, key);
    slot->key = key;
    return slot;
}

/* False if the place had no sector. */
static bool want(World *world, Vec2 place, long demand)
{
    SectorCache *cache = &world->sectors;
    SectorSlot *slot = enter(world, sector_key(place));
    if (!slot)
        return false;
    slot->used_ms = world->now_ms;
    if (slot->sector)
        return true;
    slot->demand += slot->demand < ENOUGH_DEMAND ? demand : 0;
    if (slot->demand < ENOUGH_DEMAND || cache->debt >= MOST_DEBT || cache->bytes >= MAX_CACHE_BYTES)
        return false;
    slot->sector = sector_build(world, sector_corner(slot->key), &cache->debt);
    cache->debt += slot->sector && slot->sector->bytes > 0 ? ENOUGH_DEMAND : 1;
    if (slot->sector)
        cache->bytes += slot->sector->bytes;
    else
        slot->demand = -MAX_SECTOR_TRIANGLES;
    return false;
}

static void repay(SectorCache *cache, long triangles)
{
    cache->debt = cache->debt > triangles ? cache->debt - triangles : 0;
}

static bool has_pieces(const World *world)
{
    return world->near_objects.count > world->near_loose.count;
}

void sectors_tick(World *world)
{
    SectorCache *cache = &world->sectors;
    repay(cache, BUILT_EACH_TICK);
    if (cache->count > 0 && world->now_ms >= cache->swept_ms + SWEEP_MS) {
        cache->swept_ms = world->now_ms;
        rehash(world, world->now_ms - UNUSED_MS);
    }
    if (!has_pieces(world))
        return;
    for (size_t slot = world->ticks % BODY_TICKS; slot < world->bodies.count; slot += BODY_TICKS) {
        const Body *body = &world->bodies.items[slot];
        if (body->id && body->move.frame == &world->ground &&
            !want(world, vec2_of(body->move.feet), BODY_DEMAND))
            world_pause(world);
    }
}

void sectors_note_ray(World *world, Vec3 from, Vec3 to)
{
    Vec2 start = vec2_of(from), delta = vec2_of(vec3_sub(to, from));
    for (double done = 0; done < 1 && has_pieces(world);) {
        Vec2 place = vec2_add(start, vec2_scale(delta, done));
        if (!want(world, place, RAY_DEMAND)) {
            repay(&world->sectors, RAY_DEMAND);
            return;
        }
        done = sector_exit(place, start, delta);
    }
}

void sectors_note_search(World *world, Vec3 place)
{
    for (int corner = 0; corner < 4 && has_pieces(world); corner++)
        if (!want(world, vec2(place.x + (corner & 1 ? 1 : -1), place.z + (corner & 2 ? 1 : -1)),
                  SEARCH_DEMAND / 4))
            repay(&world->sectors, SEARCH_DEMAND / 4);
}

void sectors_drop(SectorCache *cache, Box bounds)
{
    bounds = box_grown(bounds, SECTOR_REACH + 2 * TOUCH_DEPTH);
    SectorKey low = sector_key(vec2_of(bounds.min)), high = sector_key(vec2_of(bounds.max));
    uint64_t columns = (high >> 32) - (low >> 32) + 1, rows = (uint32_t)high - (uint32_t)low + 1;
    if (columns * rows <= cache->size) {
        for (uint64_t i = 0; i < columns * rows; i++)
            empty(cache, sector_slot(cache, low + (i / rows << 32) + i % rows));
        return;
    }
    for (size_t i = 0; i < cache->size; i++) {
        SectorKey key = cache->slots[i].key;
        if (key >= low && key <= high && (uint32_t)key - (uint32_t)low < rows)
            empty(cache, &cache->slots[i]);
    }
}

void sectors_free(SectorCache *cache)
{
    for (size_t i = 0; i < cache->size; i++)
        sector_free(cache->slots[i].sector);
    free(cache->slots);
}
