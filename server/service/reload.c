#include "service/reload.h"

#include <stdlib.h>

#include "service/persistence.h"

static void promise_level(Instance *instance, Level *level)
{
    level_release(instance->next_level);
    instance->next_level = level ? level_hold(level) : NULL;
}

/* The list may shift at each pause, so it ends on a round in which it finds none. */
static bool keep_promises(Service *service, RestoreReport *report, Error *error)
{
    bool ok = true;
    for (bool has_found = true; has_found;) {
        has_found = false;
        for (size_t i = 0; i < service->instances.count; i++) {
            Instance *instance = service->instances.items[i];
            has_found |= instance->next_level != NULL;
            if (!instance->next_level || !service_enter(service, instance))
                continue;
            WorldOnLevel wanted = {.name = instance->name, .level = instance->next_level};
            instance->next_level = NULL;
            ok = (!wanted.level || restore_world(service, &wanted, report, error)) && ok;
            level_release(wanted.level);
            job_unlock_all(&service->jobs);
            pacer_pause(&service->jobs.pacer);
        }
    }
    return ok;
}

/* One that waited for its origin's level, and has the better claim to its name. */
static WaitingWorld *next_to_wake(const Service *service, const char *origin)
{
    for (size_t i = service->waiting.count; i-- > 0;) {
        WaitingWorld *world = &service->waiting.items[i];
        if (world->is_invalid || !world->reason || !world_record_comes_from(&world->record, origin))
            continue;
        waiting_world_explain(world, NULL);
        const Instance *served = service_look_up(service, text_of(world->record.name), &(Error){0});
        if (!served || world_record_precedes(&world->record, &served->record))
            return world;
    }
    return NULL;
}

static bool wake_branches(Service *service, const char *origin, Level *level, RestoreReport *report,
                          Error *error)
{
    bool ok = true;
    for (const WaitingWorld *world; ok && (world = next_to_wake(service, origin));) {
        char *name = strdup(world->record.name), *key = strdup(world->record.key);
        ok = ((name && key) || FAIL_MEMORY(error)) &&
             (restore_world(service, &(WorldOnLevel){.name = name, .key = key, .level = level},
                            report, error) ||
              error->code == ERROR_NOT_FOUND);
        free(name);
        free(key);
        job_unlock_all(&service->jobs);
    }
    return ok;
}

bool reload_world(Service *service, const WorldOnLevel *wanted, RestoreReport *report, Error *error)
{
    Text name = text_of(wanted->name);
    bool is_new = !service_find(service, name, &(Error){0}) &&
                  !waiting_with_key(&service->waiting, wanted->key);
    if (!persistence_is_ready(service, error) || (is_new && !service_admit(service, name, error)))
        return false;
    Instance *instance = restore_world(service, wanted, report, error);
    char *key = instance ? strdup(instance->record.key) : NULL;
    if (!key)
        return instance && FAIL_MEMORY(error);
    promise_level(instance, NULL);
    for (size_t i = 0; i < service->instances.count; i++)
        if (world_record_comes_from(&service->instances.items[i]->record, key))
            promise_level(service->instances.items[i], wanted->level);
    job_unlock_all(&service->jobs);
    bool ok = keep_promises(service, report, error) &&
              wake_branches(service, key, wanted->level, report, error);
    free(key);
    service->unsaved = service->journal ? journal_progress(service->journal).queued : 0;
    return ok;
}
