/* Each slot has a track, which holds its newest sample. When that changes, the old one goes to the
 * page of that tick, so what stands still costs nothing more, and pages are freed whole. */
#include "world/state/tick_history.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define SLOTS_BETWEEN_PAUSES 1024
#define STEP_WORK 2 /* going one sample back */
#define NUMBER_BITS 24

typedef struct {
    Vec3 position;
    Look *look;                      /* NULL while the slot holds nothing */
    uint64_t since : 39;             /* the first tick that it holds for */
    uint64_t previous : NUMBER_BITS; /* the one before, in that tick's page */
    uint64_t owns_look : 1;          /* no later one has it */
} Sample;

typedef struct {
    Vec2 min, max;
} Rect;

static const Rect NOWHERE = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

typedef struct {
    Sample newest;
    Rect lately, before; /* where it has been since the history's `renewed`, and until then */
} Track;

typedef struct {
    double ms;
    size_t bytes;
    ARRAY(Sample) replaced[ENTITY_KIND_COUNT];
} Page;

typedef struct TickHistory {
    double keep_ms;
    uint64_t first; /* the tick of the first page, which is empty */
    uint64_t renewed;
    size_t bytes; /* of the pages */
    ARRAY(Page) pages;
    ARRAY(Track) tracks[ENTITY_KIND_COUNT];
    BroadPhase near[ENTITY_KIND_COUNT]; /* each track, by all the places that it keeps */
} TickHistory;

static void empty_page(const World *world, Page *page)
{
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++) {
        for (size_t i = 0; i < page->replaced[kind].count; i++)
            if (page->replaced[kind].items[i].owns_look) {
                look_free(kind, page->replaced[kind].items[i].look);
                world_pause(world);
            }
        free(page->replaced[kind].items);
    }
    world->history->bytes -= page->bytes;
    *page = (Page){.ms = page->ms};
    world_pause(world);
}

static void forget_all(const World *world)
{
    TickHistory *history = world->history;
    for (size_t i = 0; i < history->pages.count; i++)
        empty_page(world, &history->pages.items[i]);
    free(history->pages.items);
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++) {
        for (size_t slot = 0; slot < history->tracks[kind].count; slot++) {
            look_free(kind, history->tracks[kind].items[slot].newest.look);
            world_pause(world);
        }
        free(history->tracks[kind].items);
        broad_phase_free(&history->near[kind]);
    }
    *history = (TickHistory){.keep_ms = history->keep_ms};
}

bool world_keep_history(World *world, double ms, Error *error)
{
    if (!(ms >= 0 && ms <= MAX_HISTORY_MS))
        return FAIL(error, ERROR_INVALID, "history_ms must be from 0 to %.0f", MAX_HISTORY_MS);
    if (ms > 0) {
        world->history = world->history ? world->history : calloc(1, sizeof(TickHistory));
        if (!world->history)
            return FAIL_MEMORY(error);
        world->history->keep_ms = ms;
    } else if (world->history) {
        forget_all(world);
        free(world->history);
        world->history = NULL;
    }
    return true;
}

double world_history_ms(const World *world)
{
    return world->history ? world->history->keep_ms : 0;
}

static Rect rect_union(Rect a, Rect b)
{
    return (Rect){{lesser(a.min.x, b.min.x), lesser(a.min.z, b.min.z)},
                  {greater(a.max.x, b.max.x), greater(a.max.z, b.max.z)}};
}

static void refile(BroadPhase *near, size_t slot, Track *track)
{
    const Sample *sample = &track->newest;
    if (sample->look) {
        Vec2 place = vec2_of(sample->position),
             reach = vec2(sample->look->reach, sample->look->reach);
        track->lately =
            rect_union(track->lately, (Rect){vec2_sub(place, reach), vec2_add(place, reach)});
    }
    Rect all = rect_union(track->lately, track->before);
    if (all.min.x > all.max.x) {
        broad_phase_file(near, (uint32_t)slot, 0);
        return;
    }
    Vec2 centre = vec2_scale(vec2_add(all.min, all.max), 0.5);
    double reach = greater(all.max.x - all.min.x, all.max.z - all.min.z) / 2;
    broad_phase_file(near, (uint32_t)slot, broad_phase_key(0, centre, reach));
    broad_phase_pin(near, (uint32_t)slot, centre, reach);
}

/* Most objects never change, and this spares reading their shapes. */
static bool has_rested(const World *world, size_t slot, const Sample *newest)
{
    const Object *object = &world->objects.items[slot];
    const TickHistory *history = world->history;
    return newest->look && newest->look->id == object->id && !object->frame->parent &&
           object->changed_ms < history->pages.items[history->pages.count - 2].ms;
}

static bool record_slot(const World *world, EntityKind kind, size_t slot, Page *page)
{
    Track *track = &world->history->tracks[kind].items[slot];
    Sample old = track->newest,
           now = {.since = world->ticks, .previous = page->replaced[kind].count};
    if (kind == ENTITY_OBJECT && has_rested(world, slot, &old))
        return true;
    AnyLook look;
    bool is_there = look_at(world, kind, slot, &look, &now.position);
    bool looks_same = is_there ? old.look && looks_equal(kind, old.look, &look) : !old.look;
    if (looks_same && vec3_equal(now.position, old.position))
        return true;
    now.look = looks_same ? old.look : is_there ? look_keep(kind, &look) : NULL;
    old.owns_look = old.look && !looks_same;
    if ((is_there && !now.look) || page->replaced[kind].count >> NUMBER_BITS ||
        !ARRAY_PUSH(&page->replaced[kind], old)) {
        look_free(kind, looks_same ? NULL : now.look);
        return false;
    }
    size_t bytes = sizeof old + (old.owns_look ? look_bytes(kind, old.look) : 0);
    page->bytes += bytes;
    world->history->bytes += bytes;
    track->newest = now;
    refile(&world->history->near[kind], slot, track);
    return true;
}

static bool record_kind(const World *world, EntityKind kind, bool renews)
{
    TickHistory *history = world->history;
    Page *page = &history->pages.items[history->pages.count - 1];
    size_t slots = world_slot_count(world, kind);
    history->near[kind].pacer = world->pacer;
    if (!ARRAY_RESERVE(&history->tracks[kind], slots) ||
        !broad_phase_reserve(&history->near[kind], slots))
        return false;
    for (size_t slot = 0; slot < slots; slot++) {
        if (slot % SLOTS_BETWEEN_PAUSES == 0)
            world_pause(world);
        Track *track = &history->tracks[kind].items[slot];
        if (slot == history->tracks[kind].count) {
            *track = (Track){.lately = NOWHERE, .before = NOWHERE};
            history->tracks[kind].count++;
        } else if (renews) {
            track->before = track->lately;
            track->lately = NOWHERE;
            refile(&history->near[kind], slot, track);
        }
        if (!record_slot(world, kind, slot, page))
            return false;
    }
    return true;
}

/* The first tick that stays is the last one that is at least `keep_ms` old. */
static void forget_oldest(const World *world)
{
    TickHistory *history = world->history;
    Page *pages = history->pages.items;
    size_t count = history->pages.count, first = 0;
    /* The clock of a tick is a quotient, which is rounded. */
    double oldest_ms = world->now_ms - history->keep_ms + 1e-6;
    empty_page(world, pages);
    while (first + 1 < count &&
           (pages[first + 1].ms <= oldest_ms || count - first > MAX_HISTORY_TICKS ||
            history->bytes > MAX_HISTORY_BYTES))
        empty_page(world, &pages[++first]);
    history->first += first;
    history->pages.count -= first;
    memmove(pages, pages + first, history->pages.count * sizeof *pages);
}

void tick_history_record(World *world)
{
    TickHistory *history = world->history;
    if (history->pages.count == 0)
        history->first = history->renewed = world->ticks;
    bool renews = history->first >= history->renewed;
    history->renewed = renews ? world->ticks : history->renewed;
    bool ok = ARRAY_PUSH(&history->pages, (Page){.ms = world->now_ms});
    for (EntityKind kind = 0; ok && kind < ENTITY_KIND_COUNT; kind++)
        ok = record_kind(world, kind, renews);
    if (ok)
        forget_oldest(world);
    else
        forget_all(world);
}

bool tick_history_check(const World *world, double tick, Error *error)
{
    const TickHistory *history = world->history;
    if (!history)
        return FAIL(error, ERROR_INVALID,
                    "at_tick needs a history, and this world's history_ms is 0");
    if (history->pages.count == 0)
        return FAIL(error, ERROR_INVALID,
                    "at_tick %.15g is beyond the history, which begins at the next tick, %" PRIu64,
                    tick, world->ticks + 1);
    return (tick >= (double)history->first && tick <= (double)world->ticks) ||
           FAIL(error, ERROR_INVALID,
                "at_tick %.15g is beyond the history, which keeps ticks %" PRIu64 " to %" PRIu64
                " (history_ms %g)",
                tick, history->first, world->ticks, history->keep_ms);
}

static const Sample *go_back(const TickHistory *history, EntityKind kind, const Sample *sample,
                             uint64_t tick)
{
    while (sample->since > tick)
        sample = &history->pages.items[sample->since - history->first]
                      .replaced[kind]
                      .items[sample->previous];
    return sample;
}

bool tick_history_find(const World *world, EntityKind kind, size_t slot, double tick,
                       PastThing *thing)
{
    const TickHistory *history = world->history;
    const Sample *later = go_back(history, kind, &history->tracks[kind].items[slot].newest,
                                  (uint64_t)ceil(tick)),
                 *earlier = go_back(history, kind, later, (uint64_t)tick);
    const Look *look = earlier->look;
    if (!look)
        return false;
    bool glides = later->look && later->look->id == look->id &&
                  vec3_distance(earlier->position, later->position) <= HISTORY_JUMP;
    double part = tick - floor(tick);
    Vec3 position =
        glides ? vec3_lerp(earlier->position, later->position, part) : earlier->position;
    *thing = (PastThing){
        look, pose_make(position, glides && later->look != look
                                      ? quat_blend(look->rotation, later->look->rotation, part)
                                      : look->rotation)};
    return true;
}

typedef struct {
    const World *world;
    EntityKind kind;
    double tick;
    PastVisitor *visit;
    void *context;
    long *work;
} Scan;

static bool show_track(void *context, uint32_t slot)
{
    const Scan *scan = context;
    uint64_t since = scan->world->history->tracks[scan->kind].items[slot].newest.since;
    *scan->work -= STEP_WORK * (1 + (long)greater((double)since - scan->tick, 0));
    world_pause(scan->world);
    PastThing thing;
    return *scan->work >= 0 &&
           (!tick_history_find(scan->world, scan->kind, slot, scan->tick, &thing) ||
            scan->visit(scan->context, &thing));
}

bool tick_history_cast(const World *world, EntityKind kind, double tick, const BroadPhaseRay *ray,
                       PastVisitor *visit, void *context, long *work)
{
    return broad_phase_cast(&world->history->near[kind], 0, ray, show_track,
                            &(Scan){world, kind, tick, visit, context, work}, work);
}
