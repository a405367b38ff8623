#include "store/ledger.h"

#include <search.h>
#include <stdlib.h>

#include "store/entity_record.h"
#include "world/state/changes.h"

/* One of the level's things that is this near to under its first place has only fallen, in metres.
 */
#define FALL_DRIFT 0.01

/* The game's own things need none while they fit. */
typedef struct {
    Id id;
    FieldSet set;
    bool is_removed; /* the game has removed what the level brings under this id */
    bool shadows;    /* the game used the id first, so the level's building is left out */
    /* A record that didn't come back as it was, until its entity next changes. */
    void *bytes;
    size_t size;
    char *reason; /* if it waits */
} Entry;

/* Also for what begins with an id. */
static int compare_ids(const void *first, const void *second)
{
    Id a = *(const Id *)first, b = *(const Id *)second;
    return (a > b) - (a < b);
}

static Entry *find(const Ledger *ledger, Id id)
{
    Entry **node = (Entry **)tfind(&id, &ledger->entries, compare_ids);
    return node ? *node : NULL;
}

/* NULL without memory. */
static Entry *enter(Ledger *ledger, Id id)
{
    Entry *entry = find(ledger, id);
    if (entry || !(entry = calloc(1, sizeof *entry)))
        return entry;
    entry->id = id;
    if (tsearch(entry, &ledger->entries, compare_ids))
        return entry;
    free(entry);
    return NULL;
}

static void free_entry(void *entry)
{
    free(((Entry *)entry)->bytes);
    free(((Entry *)entry)->reason);
    free(entry);
}

static void let_go(Ledger *ledger, Entry *entry)
{
    ledger->waiting -= entry->reason != NULL;
    free(entry->bytes);
    free(entry->reason);
    entry->bytes = entry->reason = NULL;
}

static void erase(Ledger *ledger, Entry *entry)
{
    let_go(ledger, entry);
    tdelete(entry, &ledger->entries, compare_ids);
    free(entry);
}

void ledger_free(Ledger *ledger)
{
    tdestroy(ledger->entries, free_entry);
    free(ledger->things.items);
    free(ledger->elevators.items);
    *ledger = (Ledger){0};
}

static bool index_things(Ledger *ledger, const Level *level)
{
    if (ledger->things.items)
        return true;
    if (!ARRAY_RESERVE(&ledger->things, level->props.count + level->buildings.count + 1))
        return false;
    LevelThing *things = ledger->things.items;
    for (size_t i = 0; i < level->props.count; i++)
        if (level->props.items[i].envelope.count > 0)
            things[ledger->things.count++] =
                (LevelThing){level->props.items[i].id, &level->props.items[i]};
    for (size_t i = 0; i < level->buildings.count; i++)
        things[ledger->things.count++] = (LevelThing){level->buildings.items[i].id, NULL};
    qsort(things, ledger->things.count, sizeof *things, compare_ids);
    return true;
}

static const LevelThing *level_thing(const Ledger *ledger, Id id)
{
    return bsearch(&id, ledger->things.items, ledger->things.count, sizeof(LevelThing),
                   compare_ids);
}

/* What a record of that kind is laid over. RECORD_GONE if that is the level's, which lacks it. */
static Entity base_of(const Ledger *ledger, const World *world, Id id, RecordKind kind)
{
    if (id > 0 || kind == RECORD_GONE)
        return entity_usual(kind);
    const LevelThing *thing = level_thing(ledger, id);
    const Frame *car = frame_find(world, id);
    return car     ? entity_of_elevator(car)
           : thing ? entity_of_prop(thing->prop)
                   : entity_usual(RECORD_GONE);
}

/* Settling under its own weight is not the game's doing, so the level may still move the thing. */
static void tell_fall_from_move(Entity *entity, const Entity *base, FieldSet set)
{
    if (entity->parent || (set & entity_field_named(entity->kind, "position")) ||
        vec2_length(vec2_of(vec3_sub(entity->local, base->local))) > FALL_DRIFT)
        return;
    if (!vec3_equal(entity->local, base->local)) {
        entity->fall.from = base->local;
        entity->fall.to = entity->local;
    }
    entity->local = base->local;
    entity->surroundings = base->surroundings;
    entity->posture = base->posture;
}

/* Appends the record of an id, if it needs one. False without memory. */
static bool write_record(Ledger *ledger, const World *world, Id id, bool in_play, Codec *codec)
{
    Entity entity = entity_of(world, id);
    Entry *entry = id < 0 && entity.kind != RECORD_GONE ? enter(ledger, id) : find(ledger, id);
    bool is_the_levels =
        level_thing(ledger, id) && !(entry && (entry->is_removed || entry->shadows));
    entity.replaces = entry && entry->is_removed;
    entity.play = in_play ? entity.play : (Play){0};
    if (entity.kind == RECORD_GONE ? !entity.replaces : id > 0 && is_the_levels)
        return true;
    if (id < 0 && !entry)
        return false;
    Entity base = base_of(ledger, world, id, entity.kind);
    FieldSet *set = id < 0 ? &entry->set : &(FieldSet){0};
    if (is_the_levels)
        tell_fall_from_move(&entity, &base, *set);
    size_t start = codec->written.count;
    if (!entity_record_write(codec, &entity, &base, set) && is_the_levels)
        codec->written.count = start;
    return !codec->fault;
}

static bool note_removal(Ledger *ledger, Id id)
{
    Entry *entry = find(ledger, id);
    if (entry ? entry->is_removed || (!entry->shadows && level_thing(ledger, id))
              : level_thing(ledger, id) != NULL) {
        entry = enter(ledger, id);
        if (entry)
            entry->is_removed = true;
        return entry != NULL;
    }
    if (entry)
        erase(ledger, entry);
    return true;
}

/* The records of elevators go with their owner, also while they wait. */
static void drop_elevators(Ledger *ledger, Id owner, const char *key, JournalBatch *batch)
{
    for (size_t i = ledger->elevators.count; i-- > 0;) {
        WaitingElevator car = ledger->elevators.items[i];
        if (car.owner != owner)
            continue;
        ledger->elevators.items[i] = ledger->elevators.items[--ledger->elevators.count];
        Entry *entry = find(ledger, car.id);
        if (entry)
            erase(ledger, entry);
        if (key)
            journal_batch_add(batch, (JournalRecord){.world = key, .id = car.id});
    }
}

void ledger_note(Ledger *ledger, const World *world, Id id, ChangeCause cause, const char *key,
                 JournalBatch *batch)
{
    Entry *entry = find(ledger, id);
    bool is_there = world_slot_of(world, id, &(EntityKind){0}, &(size_t){0});
    /* A part of a call that failed may report an id; and what merely moves replaces no record. */
    if (cause != CHANGE_REMOVED && (!is_there || (cause == CHANGE_MOVED && entry && entry->reason)))
        return;
    if (entry)
        let_go(ledger, entry);
    Codec codec = {0};
    bool ok = index_things(ledger, world_level(world)) &&
              (cause != CHANGE_REMOVED || note_removal(ledger, id)) &&
              ((!key && id > 0) || write_record(ledger, world, id, false, &codec));
    if (cause == CHANGE_REMOVED)
        drop_elevators(ledger, id, key, batch);
    if (ok && key)
        journal_batch_add(batch,
                          (JournalRecord){key, id, codec.written.items, codec.written.count});
    batch->is_short |= !ok;
    free(codec.written.items);
}

bool ledger_note_key(Ledger *ledger, const World *world, Id id, const char *key)
{
    EntityKind kind;
    if (id > 0 || !world_slot_of(world, id, &kind, &(size_t){0}))
        return true;
    Entry *entry = enter(ledger, id);
    if (entry)
        entry->set |= entity_field_named(kind == ENTITY_BODY     ? RECORD_BODY
                                         : kind == ENTITY_OBJECT ? RECORD_OBJECT
                                                                 : RECORD_ELEVATOR,
                                         key);
    return entry != NULL;
}

/* Reads it over the defaults. False if it is not valid. The caller frees the entity. */
static bool peek(Record record, Entity *entity, FieldSet *set)
{
    *entity = entity_usual(record_kind(record.bytes, record.size));
    return !entity_record_read(record.bytes, record.size, entity, set);
}

bool record_is_the_games(Record record)
{
    Entity entity;
    FieldSet set;
    return record_kind(record.bytes, record.size) != RECORD_ELEVATOR ||
           !peek(record, &entity, &set) || set != 0;
}

/* A rider's own record is as old as its last step, so a vehicle that waits knows better. */
static void follow_waiting_parent(const Ledger *ledger, Entity *rider)
{
    const Entry *entry = rider->parent > 0 ? find(ledger, rider->parent) : NULL;
    if (!entry || !entry->reason)
        return;
    Entity vehicle;
    if (peek((Record){entry->id, entry->bytes, entry->size}, &vehicle, &(FieldSet){0}) &&
        vehicle.kind == RECORD_VEHICLE) {
        Pose pose = pose_make(vehicle.local, vehicle.rotation);
        rider->in_world = pose_apply(&pose, rider->local);
    }
    entity_free(&vehicle);
}

/* Version 1 could miss that an object had been set down as its vehicle was removed. */
static void leave_removed_parent(const Ledger *ledger, const World *world, Entity *object)
{
    if (!object->parent || frame_find(world, object->parent) || find(ledger, object->parent))
        return;
    object->parent = 0;
    object->local = object->in_world;
    object->rotation = object->turn_in_world;
}

/* One of the level's things whose record gives no place stays where the level has put it. */
static void take_levels_place(const World *world, Id id, Entity *entity, Vec3 first)
{
    Placement now;
    if (entity->parent || !vec3_equal(entity->local, first))
        return;
    if (vec3_equal(entity->fall.from, first) && !vec3_equal(entity->fall.to, first) &&
        !vec3_equal(entity->fall.from, entity->fall.to))
        entity->local = entity->fall.to;
    else if (entity->kind == RECORD_BODY && world_find(world, id, &now) && !now.parent)
        entity->local = now.local;
}

static bool bring_back(Ledger *ledger, World *world, Record record, Entity *entity, Entry *notes,
                       Error *error)
{
    RecordKind kind = record_kind(record.bytes, record.size);
    *entity = base_of(ledger, world, record.id, kind);
    Vec3 first = entity->local;
    if (entity->kind != kind) {
        peek(record, entity, &notes->set);
        return FAIL(error, ERROR_NOT_FOUND, "the level no longer has it");
    }
    const char *fault = entity_record_read(record.bytes, record.size, entity, &notes->set);
    if (fault)
        return FAIL(error, ERROR_INVALID, "its record is not valid: %s", fault);
    bool is_taken = record.id > 0 && level_thing(ledger, record.id);
    notes->is_removed = kind == RECORD_GONE ||
                        (entity->replaces && (is_taken || !record_is_version_1(record.bytes)));
    notes->shadows = is_taken && !notes->is_removed;
    if (record.id < 0)
        take_levels_place(world, record.id, entity, first);
    if (kind == RECORD_OBJECT && record_is_version_1(record.bytes))
        leave_removed_parent(ledger, world, entity);
    follow_waiting_parent(ledger, entity);
    return entity_restore(world, record.id, entity, error);
}

/* `reason` is NULL unless it waits. */
static bool keep(Ledger *ledger, Entry *entry, Record record, const char *reason)
{
    entry->bytes = malloc(record.size + 1);
    entry->size = record.size;
    if (entry->bytes && record.size)
        memcpy(entry->bytes, record.bytes, record.size);
    entry->reason = reason && entry->bytes ? strdup(reason) : NULL;
    ledger->waiting += entry->reason != NULL;
    return entry->bytes && (entry->reason || !reason);
}

bool ledger_restore(Ledger *ledger, World *world, Record record, Error *error)
{
    if (!index_things(ledger, world_level(world)))
        return FAIL_MEMORY(error);
    Entity entity;
    Entry notes = {.id = record.id};
    bool fits = bring_back(ledger, world, record, &entity, &notes, error);
    bool ok = fits || entity.kind != RECORD_ELEVATOR ||
              ARRAY_PUSH(&ledger->elevators, (WaitingElevator){record.id, entity.parent});
    entity_free(&entity);
    if (fits && !error->code && record.id > 0 && !notes.is_removed && !notes.shadows)
        return true;
    Entry *entry = ok ? enter(ledger, record.id) : NULL;
    if (!entry)
        return FAIL_MEMORY(error);
    let_go(ledger, entry);
    *entry = notes;
    bool waits = !fits && record_is_the_games(record);
    if (error->code && !keep(ledger, entry, record, waits ? error->message : NULL))
        return FAIL_MEMORY(error);
    if (!fits && !waits)
        *error = (Error){0};
    if (fits && notes.shadows && !error->code)
        error_set(error, ERROR_EXISTS,
                  "the level's building with this id is left out until the id is free");
    return !waits;
}

static bool capture_id(Ledger *ledger, const World *world, Id id, Codec *scratch, Records *records)
{
    scratch->written.count = 0;
    return write_record(ledger, world, id, true, scratch) &&
           (scratch->written.count == 0 ||
            records_add(records, (Record){id, scratch->written.items, scratch->written.count}));
}

typedef struct {
    Ledger *ledger;
    const World *world;
    Pacer *pacer;
    Records *records;
    Codec scratch;
    bool ok;
} Capture;

static void capture_entry(const void *node, VISIT visit, void *context)
{
    Capture *capture = context;
    const Entry *entry = *(Entry *const *)node;
    if ((visit != postorder && visit != leaf) || !capture->ok)
        return;
    pacer_pause(capture->pacer);
    capture->ok =
        entry->bytes ? records_add(capture->records, (Record){entry->id, entry->bytes, entry->size})
                     : capture_id(capture->ledger, capture->world, entry->id, &capture->scratch,
                                  capture->records);
}

bool ledger_capture(Ledger *ledger, const World *world, Pacer *pacer, Records *records)
{
    Capture capture = {ledger, world, pacer, records,
                       .ok = index_things(ledger, world_level(world))};
    twalk_r(ledger->entries, capture_entry, &capture);
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        for (size_t slot = 0; capture.ok && slot < world_slot_count(world, kind); slot++) {
            Id id = world_id_in_slot(world, kind, slot);
            pacer_pause(pacer);
            if (id > 0 && !find(ledger, id))
                capture.ok = capture_id(ledger, world, id, &capture.scratch, records);
        }
    free(capture.scratch.written.items);
    return capture.ok;
}

static Waiting waiting_of(const Entry *entry)
{
    return (Waiting){entry->id, record_kind(entry->bytes, entry->size), entry->reason};
}

bool ledger_find_waiting(const Ledger *ledger, Id id, Waiting *waiting)
{
    const Entry *entry = find(ledger, id);
    if (entry && entry->reason)
        *waiting = waiting_of(entry);
    return entry && entry->reason;
}

typedef struct {
    Id after;
    Waiting *list;
    size_t count, most;
} Listing;

static void list_entry(const void *node, VISIT visit, void *context)
{
    Listing *listing = context;
    const Entry *entry = *(Entry *const *)node;
    if ((visit == postorder || visit == leaf) && entry->reason && entry->id > listing->after &&
        listing->count < listing->most)
        listing->list[listing->count++] = waiting_of(entry);
}

size_t ledger_list_waiting(const Ledger *ledger, Id after, Waiting *list, size_t most)
{
    Listing listing = {after, list, 0, most};
    twalk_r(ledger->entries, list_entry, &listing);
    return listing.count;
}
