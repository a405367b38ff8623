/* The saving half of the keeper. */
#include "commands/keeper.h"

#include <stdlib.h>
#include <zlib.h>

#include "commands/world_record.h"
#include "store/entity_record.h"

/* Poses are skipped while this many commits wait, so that a slow disk can't grow the queue. */
#define MOST_WAITING 200

void keeper_save_entity(Service *service, const Instance *instance, Id id)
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

static void submit(Service *service)
{
    Ticket ticket = state_file_submit(service->state);
    service->unsaved = ticket > service->unsaved ? ticket : service->unsaved;
}

void keeper_note_world(Service *service, const Instance *instance)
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
    submit(service);
}

void keeper_forget_world(Service *service, const Instance *instance)
{
    if (!service->state)
        return;
    state_file_drop_world(service->state, instance->name);
    submit(service);
}

static void save_named(const Call *call, const Value *value)
{
    const Value *inner = value ? value_at(value, text_of("id")) : NULL;
    int64_t id;
    if (value && value_integer(inner ? inner : value, &id) && id != 0)
        keeper_save_entity(call->service, call->instance, id);
}

void keeper_note_call(const Call *call)
{
    static const char *const lists[] = {"ids", "objects"};
    if (!call->service->state || !call->instance)
        return;
    save_named(call, arguments_find(&call->arguments, "id"));
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        msgpack_object_array list = call_list(call, lists[i]);
        for (uint32_t k = 0; k < list.size; k++)
            save_named(call, &list.ptr[k]);
    }
    submit(call->service);
}

bool keeper_is_ready(const Service *service, Error *error)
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
            keeper_save_entity(service, instance, at.id);
    }
}

void keeper_sweep(Service *service, Instance *instance, double share)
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

void keeper_count_as_saved(Service *service, Instance *instance)
{
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        sweep_kind(service, instance, kind, 1, false);
}
