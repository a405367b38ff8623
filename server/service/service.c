#include "service/service.h"

#include <stdio.h>
#include <stdlib.h>

#include "service/paths.h"
#include "service/persistence.h"
#include "service/recorder.h"
#include "world/state/changes.h"
#include "world/state/tick_history.h"

/* A tick that is later than this shows that the daemon was held up, in milliseconds. */
#define LATE_TICK_MS 100

static int compare_name(const char *name, Text other)
{
    size_t size = strlen(name);
    int order = memcmp(name, other.bytes, size < other.size ? size : other.size);
    return order ? order : (size > other.size) - (size < other.size);
}

/* Where a world of that name is, or would go. */
static size_t place_of(const Service *service, Text name)
{
    size_t low = 0, high = service->instances.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_name(service->instances.items[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_at(const Service *service, size_t place, Text name)
{
    return place < service->instances.count && text_is(name, service->instances.items[place]->name);
}

static void hear(void *instance, const Event *event)
{
    recorder_hear(instance, event);
    if (((Instance *)instance)->is_restoring)
        return;
    stream_hear(&((Instance *)instance)->channel, event);
    corrections_hear(instance, event);
}

static void release_old_levels(Instance *instance)
{
    while (instance->old_levels.count)
        level_release(instance->old_levels.items[--instance->old_levels.count]);
}

static void instance_free(Instance *instance)
{
    corrections_free(instance);
    recorder_end(instance);
    paths_end(instance);
    world_free(instance->world);
    ledger_free(&instance->ledger);
    transient_free(&instance->transient);
    free(instance->reports.items);
    level_release(instance->next_level);
    release_old_levels(instance);
    free((void *)instance->old_levels.items);
    world_record_free(&instance->record);
    free(instance->name);
    free(instance);
}

bool service_check_name(Text name, Error *error)
{
    if (name.size < 1 || name.size > MAX_NAME_SIZE || text_valid_size(name) < name.size ||
        memchr(name.bytes, 0, name.size))
        return FAIL(error, ERROR_INVALID,
                    "a world's name must be 1 to %d bytes of UTF-8, none of them zero",
                    MAX_NAME_SIZE);
    return true;
}

bool service_admit(const Service *service, Text name, Error *error)
{
    size_t count = service->instances.count;
    if (!service_check_name(name, error))
        return false;
    if (is_at(service, place_of(service, name), name))
        return FAIL(error, ERROR_EXISTS, "there is already a world named \"%.*s\"",
                    TEXT_SHOWN(name));
    return count < service->limits.worlds ||
           FAIL(error, ERROR_LIMIT, "there are already %zu worlds (limits.worlds)", count);
}

WorldRecord *service_record(const Service *service, size_t index)
{
    size_t served = service->instances.count;
    return index < served ? &service->instances.items[index]->record
                          : &service->waiting.items[index - served].record;
}

static bool has_key(const Service *service, const char *key)
{
    for (size_t i = 0; i < service_record_count(service); i++)
        if (strcmp(service_record(service, i)->key, key) == 0)
            return true;
    return false;
}

bool service_new_record(Service *service, Text name, WorldRecord *record)
{
    char key[MAX_NAME_SIZE + 32];
    snprintf(key, sizeof key, "%.*s", TEXT_SHOWN(name));
    for (size_t number = 2; has_key(service, key); number++)
        snprintf(key, sizeof key, "%.*s#%zu", TEXT_SHOWN(name), number);
    *record = (WorldRecord){.key = strdup(key),
                            .name = strndup(name.bytes, name.size),
                            .serial = ++service->last_serial};
    return record->key && record->name;
}

const GivenLevel *service_given(const Service *service, const char *name, Error *error)
{
    for (size_t i = 0; name && i < service->given_count; i++)
        if (strcmp(service->given[i].name, name) == 0)
            return &service->given[i];
    error_set(error, ERROR_NOT_FOUND, "the daemon was given no level named \"%.255s\"",
              name ? name : "");
    return NULL;
}

/* False if it can't keep its history or be recorded, for want of memory. */
static bool take_world(Service *service, Instance *instance, World *world,
                       const WorldRecord *record)
{
    instance->world = world;
    instance->channel.world = world;
    instance->axes = instance->channel.axes = world_level(world)->wire_axes;
    world_set_observe(world, record->observe);
    world_listen(world, hear, instance);
    bool keeps_history = world_keep_history(world, record->history_ms, &(Error){0});
    return recorder_start(service, instance) && keeps_history;
}

Instance *service_open(Service *service, WorldRecord *record, World *world)
{
    size_t place = place_of(service, text_of(record->name)), count = service->instances.count;
    Instance *instance = malloc(sizeof *instance);
    if (!instance) {
        world_free(world);
        return NULL;
    }
    *instance = (Instance){.service = service,
                           .name = strdup(record->name),
                           .world = world,
                           .born_ms = service->now_ms - world_clock(world)};
    instance->channel.name = instance->name;
    if (!instance->name || !ARRAY_RESERVE(&service->instances, count + 1) ||
        !take_world(service, instance, world, record)) {
        instance_free(instance);
        return NULL;
    }
    instance->record = *record;
    *record = (WorldRecord){0};
    Instance **at = service->instances.items + place;
    memmove(at + 1, at, (count - place) * sizeof(Instance *));
    *at = instance;
    service->instances.count++;
    return instance;
}

/* Takes the world, which may be NULL. `source` is the one that it is created from, or NULL. */
static Instance *add(Service *service, Text name, World *world, const Instance *source,
                     Error *error)
{
    WorldRecord record = {0};
    char given[MAX_NAME_SIZE + 1];
    snprintf(given, sizeof given, "%.*s", TEXT_SHOWN(name));
    const char *origin = !source                 ? NULL
                         : source->record.origin ? source->record.origin
                                                 : source->record.key;
    bool ok = (world || FAIL_MEMORY(error)) && service_admit(service, name, error) &&
              ((service_new_record(service, name, &record) &&
                world_record_set_level(&record, origin, NULL, origin ? NULL : given)) ||
               FAIL_MEMORY(error));
    Instance *instance = NULL;
    if (ok) {
        world_clear_changes(world);
        instance = service_open(service, &record, world);
    } else {
        world_free(world);
    }
    world_record_free(&record);
    return ok && (instance || FAIL_MEMORY(error)) ? instance : NULL;
}

bool service_add(Service *service, Text name, Level *level, Error *error)
{
    return add(service, name, world_create(level), NULL, error) != NULL;
}

Instance *service_look_up(const Service *service, Text name, Error *error)
{
    size_t place = place_of(service, name);
    if (is_at(service, place, name))
        return service->instances.items[place];
    error_set(error, ERROR_NOT_FOUND, "there is no world named \"%.*s\"", TEXT_SHOWN(name));
    return NULL;
}

static void follow_real_time(const Service *service, Instance *instance)
{
    world_set_clock(instance->world, service->now_ms - instance->born_ms);
    world_excuse(instance->world, 1000 / service->tick_hz + LATE_TICK_MS);
}

bool service_enter(Service *service, Instance *instance)
{
    if (job_holds(&service->jobs, &instance->lock))
        return true;
    if (!job_lock(&service->jobs, &instance->lock))
        return false;
    world_set_pacer(instance->world, &service->jobs.pacer);
    if (instance->tick_is_due && service_may_judge(service))
        service_tick(service, instance);
    instance->tick_is_due = false;
    if (!service->manual_clock)
        follow_real_time(service, instance);
    return true;
}

Instance *service_find(Service *service, Text name, Error *error)
{
    Instance *instance;
    do
        instance = service_look_up(service, name, error);
    while (instance && !service_enter(service, instance));
    return instance;
}

Instance *service_reach(Service *service, Text name, Error *error)
{
    Instance *instance = service_find(service, name, error);
    if (!service->cluster || (instance && service_may_judge(service)))
        return instance;
    service->cluster->explain(service->cluster, name, error);
    return NULL;
}

Instance *service_branch(Service *service, Text name, Text from, Error *error)
{
    const Instance *source = service_find(service, from, error);
    if (!source || !service_admit(service, name, error))
        return NULL;
    World *world = world_create_paced(world_level(source->world), &service->jobs.pacer);
    Instance *branch = add(service, name, world, source, error);
    if (!branch)
        return NULL;
    branch->record.is_transient = source->record.is_transient;
    /* A reload that has yet to reach its source takes it along. */
    branch->next_level = source->next_level ? level_hold(source->next_level) : NULL;
    return branch;
}

void service_remove(Service *service, Instance *instance)
{
    size_t place = place_of(service, text_of(instance->name));
    Instance **at = service->instances.items + place;
    memmove(at, at + 1, (--service->instances.count - place) * sizeof(Instance *));
    job_abolish_lock(&service->jobs, &instance->lock);
    /* Other calls run while a large world is freed. */
    Ticket unsaved = service->unsaved;
    stream_end(&instance->channel);
    instance_free(instance);
    service->unsaved = unsaved;
}

void service_replace(Service *service, Instance *instance, World *world)
{
    World *old = instance->world;
    /* Without room to hold the level, no event may outlive it. */
    if (instance->channel.stream && ARRAY_PUSH(&instance->old_levels, world_level(old)))
        level_hold(world_level(old));
    else
        stream_end(&instance->channel);
    recorder_end(instance);
    paths_end(instance);
    ledger_free(&instance->ledger);
    world_resume_time(world, world_ticks(old), world_clock(old));
    take_world(service, instance, world, &instance->record);
    world_free(old);
}

void service_tick(Service *service, Instance *instance)
{
    World *world = instance->world;
    stream_finish(&instance->channel);
    if (service->manual_clock)
        world_set_clock(world, (double)(world_ticks(world) + 1) * 1000 / service->tick_hz);
    else
        follow_real_time(service, instance);
    paths_tick(service, instance);
    world_tick(world);
    recorder_tick(instance);
    stream_publish(&instance->channel, !service->manual_clock && !instance->old_levels.count);
    release_old_levels(instance);
    persistence_autosave(service, instance);
    corrections_tick(instance);
}

int64_t service_subscribe(Service *service, Instance *instance, Peer *peer, Range range)
{
    StreamLimits limits = {service->limits.events_per_tick, service->limits.stream_backlog_bytes};
    return stream_subscribe(&service->streams, limits, &instance->channel, peer, range);
}

void service_forget(Service *service, Peer *peer)
{
    for (size_t i = 0; i < service->instances.count && peer->subscriptions; i++)
        stream_unsubscribe(&service->instances.items[i]->channel, peer, EVERY_SUBSCRIPTION);
}

void service_free(Service *service)
{
    jobs_finish(&service->jobs);
    while (service->instances.count)
        service_remove(service, service->instances.items[service->instances.count - 1]);
    free(service->instances.items);
    for (size_t i = 0; i < service->waiting.count; i++)
        waiting_world_free(&service->waiting.items[i]);
    free(service->waiting.items);
}
