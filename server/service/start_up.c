#include "service/start_up.h"

#include <stdlib.h>

/* A world with a level of its own, which is opened when it is first needed. */
typedef struct {
    WorldRecord record; /* borrowed */
    Level *level;
    char *fault;
} Root;

typedef struct {
    Service *service;
    Level *const *given;
    LevelOpener *open;
    ARRAY(Root) roots; /* by key */
} StartUp;

/* One that has no record of its own is the world that was given under its key. */
static WaitingWorld *add_world(Service *service, const char *key, const char *name)
{
    WaitingWorld world = {
        .record = {.key = strdup(key), .name = strdup(name), .given = strdup(name)}};
    if (world.record.key && world.record.name && world.record.given &&
        ARRAY_PUSH(&service->waiting, world))
        return &service->waiting.items[service->waiting.count - 1];
    waiting_world_free(&world);
    return NULL;
}

static void read_world_record(Service *service, WaitingWorld *world, const JournalRecord *record)
{
    Error error;
    const char *fault = world_record_read(&world->record, record->bytes, record->size);
    if (fault)
        error_set(&error, ERROR_INVALID, "its record is not valid: %s", fault);
    world->is_invalid = fault || !service_check_name(text_of(world->record.name), &error);
    if (world->is_invalid)
        waiting_world_explain(world, error.message);
    if (world->record.serial > service->last_serial)
        service->last_serial = world->record.serial;
}

static bool take_record(void *context, const JournalRecord *record, Error *error)
{
    Service *service = context;
    size_t count = service->waiting.count;
    WaitingWorld *world = count ? &service->waiting.items[count - 1] : NULL;
    if (!world || strcmp(world->record.key, record->world) != 0)
        world = add_world(service, record->world, record->world);
    if (world && record->id == 0)
        read_world_record(service, world, record);
    return (world &&
            (record->id == 0 ||
             records_add(&world->records, (Record){record->id, record->bytes, record->size}))) ||
           FAIL_MEMORY(error);
}

static bool add_given_world(Service *service, const char *name)
{
    for (size_t i = 0; i < service->waiting.count; i++) {
        const WaitingWorld *world = &service->waiting.items[i];
        if (!world->is_invalid && world_record_is_given(&world->record) &&
            strcmp(world->record.name, name) == 0)
            return true;
    }
    WorldRecord record = {0};
    bool ok =
        service_new_record(service, text_of(name), &record) && add_world(service, record.key, name);
    world_record_free(&record);
    return ok;
}

static int compare_keys(const void *first, const void *second)
{
    return strcmp(((const Root *)first)->record.key, ((const Root *)second)->record.key);
}

static Root *root_with_key(const StartUp *start, char *key)
{
    return bsearch(&(Root){.record.key = key}, start->roots.items, start->roots.count, sizeof(Root),
                   compare_keys);
}

static bool list_roots(StartUp *start)
{
    const WaitingWorlds *worlds = &start->service->waiting;
    if (!ARRAY_RESERVE(&start->roots, worlds->count + 1))
        return false;
    start->roots.count = 0;
    for (size_t i = 0; i < worlds->count; i++)
        if (!worlds->items[i].record.origin)
            start->roots.items[start->roots.count++] = (Root){.record = worlds->items[i].record};
    qsort(start->roots.items, start->roots.count, sizeof(Root), compare_keys);
    return true;
}

/* Version 1 names as an origin a given world that has since been removed. */
static bool adopt_orphans(StartUp *start)
{
    const WaitingWorlds *worlds = &start->service->waiting;
    bool ok = list_roots(start);
    for (size_t i = 0; ok && i < worlds->count; i++) {
        WorldRecord *record = &worlds->items[i].record;
        if (record->origin && !root_with_key(start, record->origin))
            ok = world_record_set_level(record, NULL, NULL, record->origin);
    }
    return ok && list_roots(start);
}

static Level *open_root(const StartUp *start, const WorldRecord *record, Error *error)
{
    const Service *service = start->service;
    if (record->source)
        return start->open(service, record, error);
    const GivenLevel *given = service_given(service, record->given, error);
    return given ? level_hold(start->given[given - service->given]) : NULL;
}

/* NULL, with the reason given to the world, if it can't be had. */
static Level *level_of(const StartUp *start, WaitingWorld *world)
{
    Root *root =
        root_with_key(start, world->record.origin ? world->record.origin : world->record.key);
    if (!root->level && !root->fault) {
        Error error;
        root->level = open_root(start, &root->record, &error);
        root->fault = root->level ? NULL : strdup(error.message);
    }
    waiting_world_explain(world, root->fault);
    return root->level;
}

/* Those that come first by name, and have the best claim to it, go last. */
static int compare_claims(const void *first, const void *second)
{
    const WorldRecord *a = &((const WaitingWorld *)first)->record,
                      *b = &((const WaitingWorld *)second)->record;
    int order = strcmp(b->name, a->name);
    return order ? order : world_record_precedes(a, b) - world_record_precedes(b, a);
}

static bool serve_worlds(StartUp *start, RestoreReport *report, Error *error)
{
    Service *service = start->service;
    WaitingWorlds *worlds = &service->waiting;
    if (worlds->count)
        qsort(worlds->items, worlds->count, sizeof(WaitingWorld), compare_claims);
    /* Taking one out moves only one that has had its turn. */
    for (size_t i = worlds->count; i-- > 0;) {
        WaitingWorld *world = &worlds->items[i];
        if (world->is_invalid || service_find(service, text_of(world->record.name), &(Error){0}))
            continue;
        WorldOnLevel wanted = {
            .name = world->record.name, .key = world->record.key, .level = level_of(start, world)};
        if (wanted.level && !restore_world(service, &wanted, report, error))
            return false;
    }
    return true;
}

static void report_waiting(Service *service, RestoreReport *report)
{
    for (size_t i = 0; i < service->waiting.count; i++) {
        WaitingWorld *world = &service->waiting.items[i];
        waiting_world_count_things(world);
        if (waiting_world_matters(world))
            report->listener(report->context, world->record.name, 0, false,
                             waiting_world_reason(world));
    }
}

bool start_up(Service *service, Level *const *levels, LevelOpener *open, RestoreReport *report,
              Error *error)
{
    StartUp start = {.service = service, .given = levels, .open = open};
    bool ok = !service->journal || journal_read(service->journal, take_record, service, error);
    for (size_t i = 0; ok && i < service->given_count; i++)
        ok = add_given_world(service, service->given[i].name) || FAIL_MEMORY(error);
    ok = ok && (adopt_orphans(&start) || FAIL_MEMORY(error)) && serve_worlds(&start, report, error);
    for (size_t i = 0; i < start.roots.count; i++) {
        level_release(start.roots.items[i].level);
        free(start.roots.items[i].fault);
    }
    free(start.roots.items);
    if (ok)
        report_waiting(service, report);
    return ok;
}
