#include "service/corrections.h"

#include <search.h>

#include "service/persistence.h"
#include "wire/ids.h"

#define SHORTEST_HISTORY (LONGEST_HISTORY >> (HISTORY_SIZES - 1))
/* With its node in the tree, and the allocator's own words. */
#define HISTORY_OVERHEAD (sizeof(KeptHistory) + 64)

/* A history waits this long to be saved, so that a run of corrections is written once. */
#define SAVE_DELAY_SECONDS 1
/* In a flood, whole histories wait long for their turn. Meanwhile this many entries of each are
 * saved with its holder, which for 5,000 bodies takes a second. */
#define EXCERPT_ENTRIES 6
#define SWEPT_PER_TICK 4

static HistoryQueue *begun(HistoryQueue *queue)
{
    if (!queue->tqh_last)
        TAILQ_INIT(queue);
    return queue;
}

static KeptHistory *find(const Instance *instance, Id id)
{
    KeptHistory **node = (KeptHistory **)tfind(&id, &instance->corrections.by_id, ids_compare);
    return node ? *node : NULL;
}

static uint64_t last_number(const History *history)
{
    return history->count ? history->items[history->count - 1].number : 0;
}

/* ---- Saving ---- */

static bool is_saved(const KeptHistory *kept)
{
    return kept->owner->service->journal && !kept->owner->record.is_transient;
}

static void mark_unsaved(KeptHistory *kept)
{
    for (HistoryPart part = 0; part < HISTORY_PART_COUNT; part++) {
        if (kept->is_unsaved[part] || kept->is_transient || !is_saved(kept))
            continue;
        kept->is_unsaved[part] = true;
        kept->unsaved_tick[part] = world_ticks(kept->owner->world);
        TAILQ_INSERT_TAIL(begun(&kept->owner->corrections.unsaved[part]), kept,
                          among_unsaved[part]);
    }
}

/* Once all its entries are saved, the holder's record needs none. */
static void mark_saved(KeptHistory *kept, HistoryPart last)
{
    for (HistoryPart part = 0; part <= last; part++) {
        if (kept->is_unsaved[part])
            TAILQ_REMOVE(&kept->owner->corrections.unsaved[part], kept, among_unsaved[part]);
        kept->is_unsaved[part] = false;
    }
}

/* The latest and gravest of the entries that wait to be saved. `items` has room for them all. */
static History excerpt_of(const KeptHistory *kept, PastCorrection *items)
{
    History excerpt = kept->history;
    excerpt.items = items;
    excerpt.count = 0;
    for (size_t i = 0; i < kept->history.count && !kept->is_transient; i++)
        if (kept->history.items[i].number > kept->saved_number)
            items[excerpt.count++] = kept->history.items[i];
    history_thin(&excerpt, EXCERPT_ENTRIES);
    return excerpt;
}

static void add_part(JournalBatch *batch, KeptHistory *kept, HistoryPart part)
{
    PastCorrection items[LONGEST_HISTORY];
    History saved = part == HISTORY_HOLDER ? excerpt_of(kept, items) : kept->history;
    Codec codec = {0};
    history_code(&codec, &saved, part);
    if (!codec.fault)
        journal_batch_add(batch, (JournalRecord){kept->owner->record.key,
                                                 history_record_id(saved.id, part),
                                                 codec.written.items, codec.written.count});
    if (part == HISTORY_ENTRIES)
        kept->saved_number = last_number(&saved);
    kept->is_stored = true;
    mark_saved(kept, part);
    free(codec.written.items);
}

/* At once, so that after a crash nobody has the corrections of an id's former holder. */
static void save_holder(KeptHistory *kept)
{
    JournalBatch batch = {0};
    if (!is_saved(kept) || (kept->is_transient && !kept->is_stored))
        return;
    add_part(&batch, kept, HISTORY_HOLDER);
    persistence_submit(kept->owner, &batch);
}

/* One batch, of those that have waited longest. It takes a quarter of the journal's room, which
 * leaves some for other worlds. */
static void save_some(Instance *instance, HistoryPart part, size_t room, uint64_t least_ticks)
{
    JournalBatch batch = {0};
    for (KeptHistory *kept; batch.bytes <= room / 4 &&
                            (kept = TAILQ_FIRST(&instance->corrections.unsaved[part])) &&
                            world_ticks(instance->world) - kept->unsaved_tick[part] >= least_ticks;)
        add_part(&batch, kept, part);
    if (batch.first)
        persistence_submit(instance, &batch);
}

/* The game's changes come first, so a busy journal gets none. Excerpts may fill it further, so that
 * one world's whole histories don't keep out another's. */
static void save_due(Instance *instance, HistoryPart part)
{
    const Service *service = instance->service;
    if (TAILQ_EMPTY(&instance->corrections.unsaved[part]))
        return;
    JournalProgress progress = journal_progress(service->journal);
    size_t most = service->limits.correction_backlog_bytes * (part == HISTORY_HOLDER ? 2 : 1);
    if (progress.failed <= progress.committed && progress.waiting_bytes < most)
        save_some(instance, part, most - progress.waiting_bytes,
                  (uint64_t)(SAVE_DELAY_SECONDS * service->tick_hz));
}

void corrections_save_all(Instance *instance)
{
    while (!TAILQ_EMPTY(&instance->corrections.unsaved[HISTORY_ENTRIES])) {
        save_some(instance, HISTORY_ENTRIES, instance->service->limits.correction_backlog_bytes, 0);
        pacer_pause(&instance->service->jobs.pacer);
    }
}

/* ---- Memory ---- */

static HistoryQueue *equals_of(const KeptHistory *kept)
{
    int size = __builtin_ctzll(kept->history.capacity / SHORTEST_HISTORY);
    return begun(&kept->owner->service->histories.by_size[size]);
}

/* 0 frees its entries. Without memory it stays as it is. */
static void resize(KeptHistory *kept, size_t capacity)
{
    History *history = &kept->history;
    PastCorrection *items = capacity ? malloc(capacity * sizeof *items) : NULL;
    if (capacity && !items)
        return;
    history_thin(history, capacity);
    if (items && history->count)
        memcpy(items, history->items, history->count * sizeof *items);
    free(history->items);
    if (history->capacity)
        TAILQ_REMOVE(equals_of(kept), kept, among_equals);
    kept->owner->service->histories.bytes += (capacity - history->capacity) * sizeof *items;
    history->items = items;
    history->capacity = capacity;
    if (capacity)
        TAILQ_INSERT_TAIL(equals_of(kept), kept, among_equals);
}

static void release(KeptHistory *kept)
{
    Corrections *corrections = &kept->owner->corrections;
    resize(kept, 0);
    mark_saved(kept, HISTORY_ENTRIES);
    TAILQ_REMOVE(&corrections->all, kept, among_all);
    tdelete(kept, &corrections->by_id, ids_compare);
    kept->owner->service->histories.bytes -= HISTORY_OVERHEAD;
    free(kept);
}

static void forget(KeptHistory *kept)
{
    JournalBatch batch = {0};
    for (HistoryPart part = 0; kept->is_stored && part < HISTORY_PART_COUNT; part++)
        journal_batch_add(&batch, (JournalRecord){.world = kept->owner->record.key,
                                                  .id = history_record_id(kept->history.id, part)});
    if (batch.first && is_saved(kept))
        persistence_submit(kept->owner, &batch);
    journal_batch_free(&batch);
    release(kept);
}

/* Halves the longest histories, so that all get an equal share. Only when all are at their shortest
 * is the oldest forgotten. */
static void keep_to_limit(Service *service)
{
    HistoryPool *pool = &service->histories;
    for (int size = HISTORY_SIZES - 1;
         size >= 0 && pool->bytes > service->limits.correction_bytes;) {
        KeptHistory *kept = TAILQ_FIRST(&pool->by_size[size]);
        size_t before = pool->bytes;
        if (kept && size == 0) {
            forget(kept);
        } else if (kept) {
            resize(kept, kept->history.capacity / 2);
            mark_unsaved(kept);
        }
        size -= pool->bytes == before;
    }
}

/* NULL without memory. */
static KeptHistory *find_or_add(Instance *instance, Id id)
{
    KeptHistory *kept = find(instance, id);
    if (kept || !(kept = malloc(sizeof *kept)))
        return kept;
    *kept = (KeptHistory){.history.id = id, .owner = instance};
    if (!tsearch(kept, &instance->corrections.by_id, ids_compare)) {
        free(kept);
        return NULL;
    }
    TAILQ_INSERT_TAIL(begun(&instance->corrections.all), kept, among_all);
    instance->service->histories.bytes += HISTORY_OVERHEAD;
    resize(kept, SHORTEST_HISTORY);
    if (kept->history.capacity)
        return kept;
    release(kept);
    return NULL;
}

void corrections_free(Instance *instance)
{
    for (KeptHistory *kept = TAILQ_FIRST(&instance->corrections.all), *next; kept; kept = next) {
        next = TAILQ_NEXT(kept, among_all);
        release(kept);
    }
}

/* ---- What happens to a history ---- */

static void append(KeptHistory *kept, PastCorrection past)
{
    History *history = &kept->history;
    if (history->count == history->capacity && history->capacity < LONGEST_HISTORY)
        resize(kept, 2 * history->capacity);
    if (history->count == history->capacity)
        history_thin(history, history->capacity / 4 * 3);
    history->items[history->count++] = past;
}

static void append_later(KeptHistory *kept, const History *other)
{
    for (size_t i = 0; i < other->count; i++)
        if (other->items[i].number > last_number(&kept->history))
            append(kept, other->items[i]);
}

static void note_correction(Instance *instance, const Event *event)
{
    KeptHistory *kept = find_or_add(instance, event->id);
    if (!kept)
        return;
    PastCorrection past = past_correction_of(event);
    past.number = ++instance->corrections.last_number;
    past.tick = world_ticks(instance->world);
    past.time_ms = world_clock(instance->world);
    past.utc_ms = service_utc_ms(instance->service);
    append(kept, past);
    kept->is_transient = transient_has(&instance->transient, instance->world, event->id);
    mark_unsaved(kept);
    keep_to_limit(instance->service);
}

static void note_removal(KeptHistory *kept)
{
    kept->history.removed_ms = greater(service_utc_ms(kept->owner->service), 1);
    save_holder(kept);
}

void corrections_hear(Instance *instance, const Event *event)
{
    if (event->type == EVENT_CORRECTION)
        note_correction(instance, event);
    bool changes_hands = event->type == EVENT_SPAWNED || event->type == EVENT_REMOVED;
    KeptHistory *kept = changes_hands ? find(instance, event->id) : NULL;
    if (!kept)
        return;
    History *history = &kept->history;
    if (event->type == EVENT_SPAWNED)
        history->first_own = instance->corrections.last_number + 1;
    if (event->type == EVENT_REMOVED || history->removed_ms == 0)
        note_removal(kept);
    else
        save_holder(kept);
}

/* Drops what removed holders have left, once it has had its time. False if nothing remains. */
static bool expire(KeptHistory *kept)
{
    const Service *service = kept->owner->service;
    History *history = &kept->history;
    bool is_held = world_find(kept->owner->world, history->id, &(Placement){0});
    /* It waits to be restored, or a crash came before its removal was saved. */
    if (!is_held && history->removed_ms == 0)
        note_removal(kept);
    if (history->removed_ms == 0 ||
        service_utc_ms(service) < history->removed_ms + (double)service->limits.correction_keep_ms)
        return true;
    size_t gone = 0;
    while (gone < history->count && (!is_held || history->items[gone].number < history->first_own))
        gone++;
    if (gone == history->count) {
        forget(kept);
        return false;
    }
    history->count -= gone;
    memmove(history->items, history->items + gone, history->count * sizeof *history->items);
    history->removed_ms = 0;
    save_holder(kept);
    mark_unsaved(kept);
    return true;
}

const History *corrections_of(Instance *instance, Id id)
{
    KeptHistory *kept = find(instance, id);
    return kept && expire(kept) ? &kept->history : NULL;
}

void corrections_tick(Instance *instance)
{
    Corrections *corrections = &instance->corrections;
    KeptHistory *kept;
    for (int i = 0; i < SWEPT_PER_TICK && (kept = TAILQ_FIRST(&corrections->all)); i++) {
        TAILQ_REMOVE(&corrections->all, kept, among_all);
        TAILQ_INSERT_TAIL(&corrections->all, kept, among_all);
        expire(kept);
    }
    save_due(instance, HISTORY_ENTRIES);
    save_due(instance, HISTORY_HOLDER);
}

/* Its two records may come in either order. */
static void merge(KeptHistory *kept, const History *read, HistoryPart part)
{
    PastCorrection items[LONGEST_HISTORY];
    History had = {.items = items, .count = kept->history.count};
    memcpy(items, kept->history.items, had.count * sizeof *items);
    kept->history.count = 0;
    append_later(kept, part == HISTORY_ENTRIES ? read : &had);
    append_later(kept, part == HISTORY_ENTRIES ? &had : read);
}

void corrections_restore(Instance *instance, Record record, bool is_transient)
{
    PastCorrection items[LONGEST_HISTORY];
    History read = {.id = history_record_owner(record), .items = items};
    KeptHistory *kept =
        read.id && history_read(&read, record) ? find_or_add(instance, read.id) : NULL;
    if (!kept)
        return;
    kept->is_stored |= !is_transient;
    kept->is_transient = is_transient;
    HistoryPart part = history_record_part(record);
    if (part == HISTORY_HOLDER) {
        kept->history.first_own = read.first_own;
        kept->history.removed_ms = read.removed_ms;
    } else {
        kept->saved_number = last_number(&read);
    }
    merge(kept, &read, part);
    uint64_t *last = &instance->corrections.last_number, highest = last_number(&read);
    highest = highest > read.first_own ? highest : read.first_own;
    *last = highest > *last ? highest : *last;
    keep_to_limit(instance->service);
}

void corrections_copy(const Instance *instance, bool only_transient, Records *records)
{
    KeptHistory *kept = TAILQ_FIRST(&instance->corrections.all);
    for (; kept; kept = TAILQ_NEXT(kept, among_all)) {
        if (only_transient && !kept->is_transient && !instance->record.is_transient)
            continue;
        for (HistoryPart part = 0; part < HISTORY_PART_COUNT; part++) {
            Codec codec = {0};
            History copied = kept->history;
            copied.count = part == HISTORY_ENTRIES ? copied.count : 0;
            history_code(&codec, &copied, part);
            if (!codec.fault)
                records_add(records, (Record){history_record_id(kept->history.id, part),
                                              codec.written.items, codec.written.count});
            free(codec.written.items);
        }
    }
}
