#include "service/persistence.h"

#include <stdlib.h>
#include <zlib.h>

#include "service/world_record.h"
#include "store/entity_record.h"

/* Poses are skipped while this many commits wait, so that a slow disk can't grow the queue. */
#define MOST_WAITING 200

void persistence_save_entity(Service *service, const Instance *instance, Id id)
{
    Codec codec = {0};
    RecordKind kind = RECORD_GONE;
    bool needed = entity_record_write(&codec, instance->world, id, &kind);
    if (!codec.fault)
        state_file_put(service->state,
                       &(StateRecord){instance->name, id, (int)kind,
                                      needed ? codec.written.items : NULL, codec.written.count});
    service->unsaved = codec.fault ? TICKET_LOST : service->unsaved;
    free(codec.written.items);
}

void persistence_submit(Service *service)
{
    Ticket ticket = state_file_submit(service->state);
    service->unsaved = ticket > service->unsaved ? ticket : service->unsaved;
}

void persistence_note_world(Service *service, const Instance *instance)
{
    if (!service->state)
        return;
    Codec codec = {0};
    world_record_code(&codec, &(WorldRecord){text_of(instance->origin ? instance->origin : ""),
                                             text_of(instance->source ? instance->source : ""),
                                             world_observes(instance->world)});
    /* A loaded world is read before those that were created from it. */
    int rank = RECORD_WORLD - (instance->source != NULL);
    if (!codec.fault)
        state_file_put(service->state, &(StateRecord){instance->name, 0, rank, codec.written.items,
                                                      codec.written.count});
    service->unsaved = codec.fault ? TICKET_LOST : service->unsaved;
    free(codec.written.items);
    persistence_submit(service);
}

void persistence_forget_world(Service *service, const Instance *instance)
{
    if (!service->state)
        return;
    state_file_drop_world(service->state, instance->name);
    persistence_submit(service);
}

bool persistence_is_ready(const Service *service, Error *error)
{
    if (!service->state)
        return true;
    StateProgress progress = state_file_progress(service->state);
    return progress.failed <= progress.committed ||
           FAIL(error, ERROR_SYSTEM, "nothing was changed, since state can't be saved: %.900s",
                progress.error.message);
}

static uint32_t fingerprint(const Placement *at)
{
    double fields[] = {(double)at->id, (double)at->parent, at->local.x,
                       at->local.y,    at->local.z,        at->rotation.x,
                       at->rotation.y, at->rotation.z,     at->rotation.w};
    return (uint32_t)crc32_z(0, (const Bytef *)fields, sizeof fields);
}

static void sweep_kind(Service *service, Instance *instance, EntityKind kind, double share,
                       bool saves)
{
    Sweeping *sweeping = &instance->sweeping[kind];
    size_t slots = world_slot_count(instance->world, kind);
    if (!ARRAY_RESERVE(&sweeping->seen, slots))
        return;
    while (sweeping->seen.count < slots)
        sweeping->seen.items[sweeping->seen.count++] = 0;
    for (size_t left = (size_t)ceil(lesser(share, 1) * (double)slots); left > 0; left--) {
        size_t slot = sweeping->next++ % slots;
        Placement at;
        if (!world_placement(instance->world, kind, slot, &at) ||
            fingerprint(&at) == sweeping->seen.items[slot])
            continue;
        sweeping->seen.items[slot] = fingerprint(&at);
        if (saves)
            persistence_save_entity(service, instance, at.id);
    }
}

void persistence_sweep(Service *service, Instance *instance, double share)
{
    if (!service->state)
        return;
    StateProgress progress = state_file_progress(service->state);
    if (share < 1 && (progress.failed > progress.committed ||
                      progress.queued > progress.committed + MOST_WAITING))
        return;
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        sweep_kind(service, instance, kind, share, true);
    state_file_submit(service->state);
}

void persistence_count_as_saved(Service *service, Instance *instance)
{
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        sweep_kind(service, instance, kind, 1, false);
}
