/* What a world is made of, for the files of this layer alone. */
#ifndef FOOTING_WORLD_STATE_TYPES_H
#define FOOTING_WORLD_STATE_TYPES_H

#include "world/body/body.h"
#include "world/object/object.h"
#include "world/state/broad_phase.h"
#include "world/state/changes.h"
#include "world/state/id_map.h"

struct World {
    Level *level;
    char **prop_faults; /* why each of its props was left out; NULL while none was */
    Frame ground;
    IdMap ids;
    ARRAY(Body) bodies;
    ARRAY(Object) objects;
    ARRAY(Frame *) frames; /* NULL in a free slot */
    size_t frame_counts[FRAME_KIND_COUNT];
    BroadPhase near_bodies, near_frames;
    BroadPhase near_objects, near_sensors; /* an object is in one of these two */
    double ticked_ms;                      /* the clock at the last tick */
    Profile *last_profile;                 /* bodies come in runs with the same settings */
    double now_ms;
    uint64_t ticks;
    double abyss; /* the height below which a body has left the world */
    double stray; /* the furthest that anything aboard has stood out from its frame's bounds */
    bool observe;
    bool strolls; /* off only in the test that holds stroll.h to the full rules */
    EventListener *listener;
    void *listener_context;
    ChangeWatcher *watcher;
    void *watcher_context;
    Pacer *pacer; /* or NULL */
};

/* Whatever changes an entity's place or settings reports that, so that it is saved. */
static inline void world_note_change(World *world, EntityKind kind, size_t slot, Id id)
{
    world->ids.kinds[kind].changed.items[slot / 64] |= (uint64_t)1 << slot % 64;
    if (__builtin_expect(world->watcher != NULL, false))
        world->watcher(world->watcher_context, id, false);
}
void world_note_id(World *world, Id id);
void world_note_removal(World *world, Id id);

/* `event->position` is in `frame`. */
void world_emit(World *world, const Frame *frame, Event event);

/* Sets `abyss` from the level and the buildings that stand now; and the same for one building. */
void world_find_abyss(World *world);
double world_abyss_under(const Frame *building);

/* The frame that a `parent` names: the ground for 0, and NULL if there is none. */
Frame *world_frame(World *world, Id parent);

/* A profile with these settings, for the caller to release. NULL and an error if they are wrong. */
Profile *world_profile(World *world, const BodySettings *settings, Error *error);

/* Fails, naming it, unless it is a place that something can be at. */
static inline bool position_check(Vec3 point, const char *name, Error *error)
{
    return vec3_within(point, MAX_COORDINATE) ||
           FAIL(error, ERROR_INVALID, "%s must be finite, and within %.0f m of the origin", name,
                MAX_COORDINATE);
}

/* Whether all that a body can stand on is baked into the ground. */
static inline bool world_is_bare(const World *world)
{
    return world->near_objects.count == 0 && world->near_frames.count == 0;
}

static inline Body *world_body(const World *world, Id id)
{
    const IdEntry *entry = id_map_find(&world->ids, id);
    return entry && entry->kind == ENTITY_BODY ? &world->bodies.items[entry->slot] : NULL;
}

static inline Object *world_object(const World *world, Id id)
{
    const IdEntry *entry = id_map_find(&world->ids, id);
    return entry && entry->kind == ENTITY_OBJECT ? &world->objects.items[entry->slot] : NULL;
}

static inline __attribute__((always_inline)) void body_refile(World *world, const Body *body)
{
    double radius = body->profile->settings.radius;
    BroadPhaseKey cell = broad_phase_key(body->frame->number, vec2_of(body->feet), radius);
    uint32_t slot = (uint32_t)(body - world->bodies.items);
    if (cell != world->near_bodies.links.items[slot].key)
        broad_phase_file(&world->near_bodies, slot, cell);
    broad_phase_pin(&world->near_bodies, slot, vec2_of(body->feet), radius);
    world_note_change(world, ENTITY_BODY, slot, body->id);
}

#endif
