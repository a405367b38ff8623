#include "service/service.h"

#include <stdlib.h>

#include "service/persistence.h"
#include "service/recorder.h"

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
    stream_hear(&((Instance *)instance)->channel, event);
    corrections_hear(&((Instance *)instance)->corrections, ((Instance *)instance)->world, event);
}

static void instance_free(Instance *instance)
{
    recorder_end(instance);
    world_free(instance->world);
    for (int kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        free(instance->sweeping[kind].seen.items);
    free(instance->corrections.items);
    free(instance->source);
    free(instance->origin);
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

bool service_add(Service *service, Text name, Level *level, Error *error)
{
    if (!service_check_name(name, error))
        return false;
    size_t place = place_of(service, name), count = service->instances.count;
    if (is_at(service, place, name))
        return FAIL(error, ERROR_EXISTS, "there is already a world named \"%.*s\"",
                    TEXT_SHOWN(name));
    if (count >= service->limits.worlds)
        return FAIL(error, ERROR_LIMIT, "there are already %zu worlds (limits.worlds)", count);

    Instance *instance = malloc(sizeof *instance);
    if (!instance)
        return FAIL_MEMORY(error);
    *instance = (Instance){.name = strndup(name.bytes, name.size),
                           .world = world_create(level),
                           .axes = level->wire_axes,
                           .born_ms = service->now_ms};
    if (!instance->name || !instance->world || !ARRAY_RESERVE(&service->instances, count + 1) ||
        !recorder_start(service, instance)) {
        instance_free(instance);
        return FAIL_MEMORY(error);
    }
    instance->channel = (Channel){instance->name, instance->world, instance->axes, NULL};
    world_listen(instance->world, hear, instance);
    Instance **at = service->instances.items + place;
    memmove(at + 1, at, (count - place) * sizeof(Instance *));
    *at = instance;
    service->instances.count++;
    return true;
}

static Instance *look_up(const Service *service, Text name, Error *error)
{
    size_t place = place_of(service, name);
    if (is_at(service, place, name))
        return service->instances.items[place];
    error_set(error, ERROR_NOT_FOUND, "there is no world named \"%.*s\"", TEXT_SHOWN(name));
    return NULL;
}

bool service_enter(Service *service, Instance *instance)
{
    if (job_holds(&service->jobs, &instance->lock))
        return true;
    if (!job_lock(&service->jobs, &instance->lock))
        return false;
    world_set_pacer(instance->world, &service->jobs.pacer);
    if (instance->tick_is_due)
        service_tick(service, instance);
    instance->tick_is_due = false;
    if (!service->manual_clock)
        world_set_clock(instance->world, service->now_ms - instance->born_ms);
    return true;
}

Instance *service_find(Service *service, Text name, Error *error)
{
    Instance *instance;
    do
        instance = look_up(service, name, error);
    while (instance && !service_enter(service, instance));
    return instance;
}

void service_enter_branches(Service *service, const Instance *origin)
{
    /* The list may shift while it waits for one, so it ends on a round without any. */
    for (bool has_entered = true; has_entered && service->jobs.running;) {
        has_entered = false;
        for (size_t i = 0; i < service->instances.count; i++) {
            Instance *other = service->instances.items[i];
            if (!instance_comes_from(other, origin) || job_holds(&service->jobs, &other->lock))
                continue;
            service_enter(service, other);
            has_entered = true;
        }
    }
}

Instance *service_branch(Service *service, Text name, Text from, Error *error)
{
    const Instance *source = service_find(service, from, error);
    char *origin = source ? strdup(source->origin ? source->origin : source->name) : NULL;
    if (!source || !(origin || FAIL_MEMORY(error)) ||
        !service_add(service, name, world_level(source->world), error)) {
        free(origin);
        return NULL;
    }
    Instance *instance = service->instances.items[place_of(service, name)];
    instance->origin = origin;
    return instance;
}

void service_remove(Service *service, Instance *instance)
{
    size_t place = place_of(service, text_of(instance->name));
    Instance **at = service->instances.items + place;
    memmove(at, at + 1, (--service->instances.count - place) * sizeof(Instance *));
    job_abolish_lock(&service->jobs, &instance->lock);
    stream_end(&instance->channel);
    instance_free(instance);
}

void service_replace(Service *service, Instance *instance, World *world)
{
    stream_end(&instance->channel);
    recorder_end(instance);
    world_free(instance->world);
    instance->world = world;
    instance->axes = world_level(world)->wire_axes;
    instance->channel = (Channel){instance->name, world, instance->axes, NULL};
    instance->born_ms = service->now_ms;
    instance->corrections.total = 0;
    recorder_start(service, instance);
    world_listen(world, hear, instance);
}

void instance_set_source(Instance *instance, char *source)
{
    free(instance->origin);
    free(instance->source);
    instance->origin = NULL;
    instance->source = source;
}

void service_tick(Service *service, Instance *instance)
{
    World *world = instance->world;
    stream_finish(&instance->channel);
    world_set_clock(world, service->manual_clock
                               ? (double)(world_ticks(world) + 1) * 1000 / service->tick_hz
                               : service->now_ms - instance->born_ms);
    world_tick(world);
    recorder_tick(instance);
    stream_publish(&instance->channel, !service->manual_clock);
    persistence_sweep(service, instance,
                      1 / (AUTOSAVE_ROUND_SECONDS * greater(service->tick_hz, 1)));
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
}
