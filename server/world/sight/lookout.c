#include "world/sight/lookout.h"

#include <stdlib.h>
#include <string.h>

#include "world/sight/sight.h"
#include "world/sight/verdicts.h"

/* Lags are rounded up to a step, in ms, so that players can share their answers. */
#define LAG_STEP 125
#define LAG_CLASSES 9
#define MAX_WATCHES 16384
/* The reaches of a body that may still have answers. */
#define MAX_HELD 16
/* A reach is used again until its body has gone this far, in metres, or its velocity has changed by
 * that much, in m/s. */
#define FRESH 0.3
#define FRESH_SPEED 1.0
/* Bodies that may see each other are taken to for one to two times this, in ms. */
#define HOLD_MS 100

/* The work comes from a bank, which fills with the world's time. It is enough for a hundred players
 * who all run, in range of each other, on a detailed level. */
#define WORK_PER_MS 100000
#define BANK_WORK 24000000L

/* What must stay true for the answers that a reach gave. */
typedef struct {
    Leeway leeway;
    uint64_t leans;
    uint32_t round;
} Held;

/* A body, as those with one class of lag look for it. */
typedef struct {
    Id id;
    int64_t epoch;
    uint32_t groups;
    uint32_t slot, lag_class;
    uint32_t born, checked; /* rounds */
    /* Its latest reaches, which all still hold, from the oldest on. */
    Held held[MAX_HELD];
    int count;
    bool is_fresh, is_boundless; /* its newest will do for this round; or it can have none */
    uint32_t settled;            /* the round of its newest, if the body is still right there */
    Reach reach;                 /* the newest */
} Watch;

struct Lookout {
    CoverSearch search;
    long bank;
    uint32_t round; /* counts the calls of lookout_begin */
    double ms;      /* the world's clock at the last */
    ARRAY(Watch *) watches;
    ARRAY(uint16_t) numbers[LAG_CLASSES]; /* of each slot's watch, counted from 1 */
    /* What was cover at the last round, by slot; and the rounds at which that has changed. */
    ARRAY(Id) objects, buildings;
    uint32_t uncovered[64], covered, rebuilt;
    Verdicts verdicts;
};

Lookout *lookout_create(void)
{
    Lookout *lookout = calloc(1, sizeof *lookout);
    if (lookout)
        lookout->bank = BANK_WORK;
    return lookout;
}

void lookout_free(Lookout *lookout)
{
    if (!lookout)
        return;
    for (size_t i = 0; i < lookout->watches.count; i++)
        free(lookout->watches.items[i]);
    free((void *)lookout->watches.items);
    for (int i = 0; i < LAG_CLASSES; i++)
        free(lookout->numbers[i].items);
    free(lookout->objects.items);
    free(lookout->buildings.items);
    verdicts_free(&lookout->verdicts);
    free(lookout);
}

/* Lengthens an array with zeros. */
#define LENGTHEN(array, wanted)                                                                    \
    ((array)->count >= (wanted) ||                                                                 \
     (ARRAY_RESERVE(array, wanted) &&                                                              \
      memset((array)->items + (array)->count, 0,                                                   \
             ((wanted) - (array)->count) * sizeof *(array)->items) &&                              \
      ((array)->count = (wanted))))

static bool review_cover(Lookout *lookout, const World *world)
{
    if (!LENGTHEN(&lookout->objects, world->objects.count) ||
        !LENGTHEN(&lookout->buildings, world->frames.count))
        return false;
    for (size_t slot = 0; slot < world->objects.count; slot++) {
        const Object *object = &world->objects.items[slot];
        Id *was = &lookout->objects.items[slot],
           is = object_is_cover(world, object) ? object->id : 0;
        world_pause(world);
        if (is == *was && object->changed_ms < lookout->ms)
            continue;
        lookout->uncovered[slot % 64] = *was ? lookout->round : lookout->uncovered[slot % 64];
        lookout->covered = is ? lookout->round : lookout->covered;
        *was = is;
    }
    for (size_t slot = 0; slot < world->frames.count; slot++) {
        const Frame *frame = world->frames.items[slot];
        Id *was = &lookout->buildings.items[slot],
           is = frame && frame->kind == FRAME_BUILDING ? frame->id : 0;
        if (is != *was || (is && frame->changed_ms >= lookout->ms))
            lookout->covered = lookout->rebuilt = lookout->round;
        *was = is;
    }
    return true;
}

static void drop_idle_watches(Lookout *lookout)
{
    size_t kept = 0;
    for (size_t i = 0; i < lookout->watches.count; i++) {
        Watch *watch = lookout->watches.items[i];
        bool stays = watch->checked + 1 == lookout->round;
        lookout->watches.items[kept] = watch;
        kept += stays;
        lookout->numbers[watch->lag_class].items[watch->slot] = stays ? (uint16_t)kept : 0;
        if (!stays)
            free(watch);
    }
    lookout->watches.count = kept;
}

void lookout_begin(Lookout *lookout, const World *world)
{
    lookout->round++;
    lookout->search.world = world;
    lookout->bank = (long)lesser(
        (double)lookout->bank + (world->now_ms - lookout->ms) * WORK_PER_MS, (double)BANK_WORK);
    drop_idle_watches(lookout);
    if (!review_cover(lookout, world))
        lookout->rebuilt = lookout->round + 1;
    lookout->ms = world->now_ms;
}

/* Whether what was found at that round can still lean on those objects. */
static bool cover_stands(const Lookout *lookout, uint64_t leans, uint32_t round)
{
    for (; leans; leans &= leans - 1)
        if (lookout->uncovered[__builtin_ctzll(leans)] > round)
            return false;
    return round >= lookout->rebuilt;
}

static double seconds_of(const Watch *watch)
{
    return watch->lag_class * LAG_STEP / 1000.0;
}

static void forget_oldest(Watch *watch, int count)
{
    watch->count -= count;
    memmove(watch->held, watch->held + count, (size_t)watch->count * sizeof *watch->held);
}

/* Forgets the reaches that its body has left, and any older ones. */
static void check(const Lookout *lookout, Watch *watch)
{
    const World *world = lookout->search.world;
    const Body *body = &world->bodies.items[watch->slot];
    uint32_t groups = (uint32_t)body->profile->settings.group << 16 | body->profile->settings.mask;
    if (watch->id != body->id || watch->epoch != body->epoch || watch->groups != groups) {
        watch->id = body->id;
        watch->epoch = body->epoch;
        watch->groups = groups;
        watch->born = lookout->round;
        watch->count = 0;
    }
    Leeway now = leeway_of(world, body, seconds_of(watch));
    int first = watch->count;
    while (first > 0 && leeway_holds(&watch->held[first - 1].leeway, &now) &&
           cover_stands(lookout, watch->held[first - 1].leans, watch->held[first - 1].round))
        first--;
    forget_oldest(watch, first);
    uint32_t newest = watch->count > 0 ? watch->held[watch->count - 1].round : 0;
    double moved = vec3_distance(eye_of(body), watch->reach.eye);
    watch->is_fresh =
        newest > 0 && newest >= lookout->covered && moved < FRESH &&
        vec2_length(vec2_sub(now.velocity, watch->reach.leeway.velocity)) < FRESH_SPEED;
    watch->is_boundless = false;
    watch->settled = moved == 0 ? newest : UINT32_MAX;
    watch->checked = lookout->round;
}

static Watch *watch_of(Lookout *lookout, uint32_t lag_class, size_t slot)
{
    if (!LENGTHEN(&lookout->numbers[lag_class], slot + 1))
        return NULL;
    uint16_t *number = &lookout->numbers[lag_class].items[slot];
    if (!*number) {
        Watch *watch = lookout->watches.count < MAX_WATCHES ? calloc(1, sizeof *watch) : NULL;
        if (!watch || !ARRAY_PUSH(&lookout->watches, watch)) {
            free(watch);
            return NULL;
        }
        watch->slot = (uint32_t)slot;
        watch->lag_class = lag_class;
        *number = (uint16_t)lookout->watches.count;
    }
    Watch *watch = lookout->watches.items[*number - 1];
    if (watch->checked != lookout->round)
        check(lookout, watch);
    return watch;
}

static bool refresh(Lookout *lookout, Watch *watch)
{
    if (watch->is_fresh || watch->is_boundless)
        return watch->is_fresh;
    CoverSearch *search = &lookout->search;
    search->work = REACH_WORK;
    watch->is_fresh = reach_find(search, &search->world->bodies.items[watch->slot],
                                 seconds_of(watch), &watch->reach);
    lookout->bank -= REACH_WORK - search->work;
    watch->is_boundless = !watch->is_fresh;
    watch->settled = lookout->round;
    forget_oldest(watch, watch->is_boundless ? watch->count : watch->count == MAX_HELD);
    if (watch->is_fresh)
        watch->held[watch->count++] =
            (Held){watch->reach.leeway, watch->reach.leans, lookout->round};
    return watch->is_fresh;
}

static bool holds(const Lookout *lookout, const SightVerdict *verdict, const Watch *a,
                  const Watch *b)
{
    uint32_t round = verdict->round;
    if (!verdict->is_hidden)
        return round >= a->born && round >= b->born && round >= lookout->covered &&
               lookout->ms < verdict->until_ms;
    return a->count > 0 && b->count > 0 && round >= a->held[0].round && round >= b->held[0].round &&
           cover_stands(lookout, verdict->leans, round);
}

/* Holds of different lengths keep their ends from falling on one tick. */
static SightVerdict in_sight(const Lookout *lookout, uint64_t key)
{
    double hold = HOLD_MS * (1 + (double)((key + (key >> 30)) % 4) / 4);
    return (SightVerdict){.key = key,
                          .until_ms = lookout->ms + hold,
                          .round = lookout->round,
                          .asked = lookout->round};
}

static SightVerdict judge(Lookout *lookout, uint64_t key, Watch *a, Watch *b)
{
    if (!refresh(lookout, a) || !refresh(lookout, b))
        return in_sight(lookout, key);
    CoverSearch *search = &lookout->search;
    search->work = PAIR_WORK;
    bool is_hidden = sight_is_blocked(search, &a->reach, &b->reach);
    lookout->bank -= PAIR_WORK - search->work;
    return is_hidden ? (SightVerdict){.key = key,
                                      .leans = search->leans,
                                      .round = lookout->round,
                                      .asked = lookout->round,
                                      .is_hidden = true}
                     : in_sight(lookout, key);
}

/* Reaches are looked at from a few places only, so the eye looks again from wherever it has got. */
static void confirm(Lookout *lookout, SightVerdict *verdict, size_t viewer, size_t other)
{
    CoverSearch *search = &lookout->search;
    const Body *bodies = search->world->bodies.items;
    uint32_t *hint = &verdict->hints[viewer < other];
    search->work = PAIR_WORK;
    search->hint = *hint;
    bool is_hidden = sight_is_blocked_now(search, &bodies[viewer], &bodies[other]);
    lookout->bank -= PAIR_WORK - search->work;
    *hint = search->hint;
    if (!is_hidden)
        *verdict = in_sight(lookout, verdict->key);
}

bool lookout_hides(Lookout *lookout, size_t viewer, size_t other)
{
    const World *world = lookout->search.world;
    uint32_t lag_class = (uint32_t)lesser(
        ceil((double)world->bodies.items[viewer].lag_ms / LAG_STEP), LAG_CLASSES - 1);
    Watch *a = watch_of(lookout, lag_class, viewer < other ? viewer : other),
          *b = watch_of(lookout, lag_class, viewer < other ? other : viewer);
    if (!a || !b || a == b)
        return false;
    uint64_t key = (uint64_t)lag_class << 60 | (uint64_t)a->slot << 30 | b->slot;
    SightVerdict *verdict = verdicts_find(&lookout->verdicts, key, lookout->round);
    world_pause(world);
    if (!verdict || !holds(lookout, verdict, a, b))
        verdict =
            lookout->bank > 0 ? verdicts_keep(&lookout->verdicts, judge(lookout, key, a, b)) : NULL;
    if (!verdict || !verdict->is_hidden)
        return false;
    if ((viewer < other ? a : b)->settled <= verdict->round)
        return true;
    if (lookout->bank <= 0)
        return false;
    confirm(lookout, verdict, viewer, other);
    return verdict->is_hidden;
}
