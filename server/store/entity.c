#include "store/entity.h"

#include <inttypes.h>
#include <stdlib.h>

#include "world/frame/building.h"
#include "world/frame/vehicle.h"
#include "world/populate.h"
#include "world/state/changes.h"
#include "world/world.h"

void entity_free(Entity *entity)
{
    if (entity->owns_model)
        free(entity->model);
    if (entity->owns_user)
        free(entity->user);
    if (entity->owns_envelope)
        envelope_free(&entity->object.envelope);
}

Entity entity_usual(RecordKind kind)
{
    return (Entity){.kind = kind,
                    .rotation = QUAT_IDENTITY,
                    .model = "",
                    .user = "",
                    .object = object_defaults(),
                    .settings = settings_default()};
}

/* It keeps the bits of one that rounding has not yet pulled out of length. */
static Quat of_unit_length(Quat q)
{
    double square = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    return fabs(square - 1) < 1e-12 ? q : quat_normalized(q);
}

static Entity of_object(ObjectSpec spec)
{
    Entity entity = entity_usual(RECORD_OBJECT);
    entity.object = spec;
    entity.model = spec.model ? spec.model : "";
    entity.user = spec.user ? spec.user : "";
    entity.parent = spec.parent;
    entity.local = spec.position;
    entity.rotation = of_unit_length(spec.rotation);
    return entity;
}

Entity entity_of_prop(const Prop *prop)
{
    if (prop->type != PROP_CHARACTER)
        return of_object(prop_object(prop));
    Entity entity = entity_usual(RECORD_BODY);
    entity.settings = prop_character(prop, &entity.local);
    return entity;
}

Entity entity_of_elevator(const Frame *car)
{
    Entity entity = entity_usual(RECORD_ELEVATOR);
    entity.lift.running = car->lift->plan->running;
    return entity;
}

static Entity of_frame(const World *world, const Frame *frame)
{
    Entity entity = entity_usual(frame->kind == FRAME_BUILDING  ? RECORD_BUILDING
                                 : frame->kind == FRAME_VEHICLE ? RECORD_VEHICLE
                                                                : RECORD_ELEVATOR);
    entity.parent = frame->parent->id;
    entity.local = frame->local.origin;
    entity.rotation = of_unit_length(frame->rotation);
    entity.model = frame->model->name;
    entity.object.group = frame->group;
    entity.object.mask = frame->mask;
    if (frame->kind == FRAME_ELEVATOR)
        entity.lift = elevator_state(frame);
    if (frame->driver) {
        entity.driver = (SavedDriver){true, frame->driver->has_wheel, frame->driver->settings};
        entity.epoch = frame->driver->epoch;
        entity.play = (Play){frame->driver->driving.pace.velocity, 0, vehicle_score(world, frame)};
    }
    return entity;
}

/* Anything may walk, fall or be carried beyond the range in which it can be placed. */
static Vec3 within_range(Vec3 point)
{
    Vec3 most = {MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE};
    return vec3_within(point, MAX_COORDINATE)
               ? point
               : vec3_max(vec3_min(point, most), vec3_scale(most, -1));
}

static Entity of_body(const World *world, const BodyView *body)
{
    Entity entity = entity_usual(RECORD_BODY);
    entity.parent = body->parent;
    entity.local = body->local;
    if (body->parent)
        entity.in_world = body->position;
    entity.surroundings = surroundings_of_body(world, body);
    entity.settings = body->settings;
    entity.epoch = body->epoch;
    entity.posture = body_posture(world, body->id);
    entity.play = body_play(world, body->id);
    entity.goal = body_goal(world, body->id);
    return entity;
}

static const Model *model_named(const World *world, const char *name, Error *error)
{
    return level_model(world_level(world), name, strlen(name), error);
}

/* Sizes are all that the game can change in a model's shapes. */
static bool is_as_modelled(const World *world, const ObjectSpec *spec)
{
    const Model *model = spec->model ? model_named(world, spec->model, &(Error){0}) : NULL;
    if (!model || model->envelope.count != spec->envelope.count)
        return false;
    for (size_t i = 0; i < model->envelope.count; i++) {
        const Shape *own = &spec->envelope.items[i], *drawn = &model->envelope.items[i];
        if (own->hull != drawn->hull || !vec3_equal(own->half, drawn->half))
            return false;
    }
    return true;
}

static Entity entity_as_it_is(const World *world, Id id)
{
    EntityKind kind;
    BodyView body;
    Error none;
    if (!world_slot_of(world, id, &kind, &(size_t){0}))
        return entity_usual(RECORD_GONE);
    if (kind == ENTITY_FRAME)
        return of_frame(world, frame_find(world, id));
    if (kind == ENTITY_BODY && body_get(world, id, &body, &none))
        return of_body(world, &body);
    const Object *object = object_find(world, id, &none);
    Entity entity = of_object(object->spec);
    if (is_as_modelled(world, &object->spec))
        entity.object.envelope = (Envelope){0};
    entity.parent = object->frame->id;
    entity.surroundings = surroundings_of_object(world, &object->spec);
    return entity;
}

Entity entity_of(const World *world, Id id)
{
    Entity entity = entity_as_it_is(world, id);
    entity.local = within_range(entity.local);
    entity.in_world = within_range(entity.in_world);
    return entity;
}

static void remove_any(World *world, Id id)
{
    Error none;
    if (world_slot_of(world, id, &(EntityKind){0}, &(size_t){0}))
        (void)(body_remove(world, id, &none) || object_remove(world, id, &none) ||
               building_remove(world, id, &none));
}

/* A player has to be somewhere, so a rider whose parent is gone is put where it was. */
static bool restore_body(World *world, Id id, const Entity *entity, Error *error)
{
    bool is_stranded = entity->parent && !frame_find(world, entity->parent);
    SavedPlace place = {is_stranded ? 0 : entity->parent,
                        is_stranded ? entity->in_world : entity->local, entity->surroundings,
                        is_stranded ? (Posture){0} : entity->posture};
    if (!rescue_spawn(world, id, &place, &entity->settings, error))
        return false;
    if (is_stranded && !error->code)
        error_set(error, ERROR_NOT_FOUND, "it was left where it was");
    if (is_stranded)
        error_prefix(error, "its parent %" PRId64 " is gone", entity->parent);
    /* A new epoch tells its client of the new place. */
    body_resume(world, id, entity->epoch + (error->code != ERROR_NONE), error);
    body_resume_play(world, id,
                     error->code ? (Play){.violation = entity->play.violation} : entity->play);
    return body_resume_goal(world, id, entity->goal) || FAIL_MEMORY(error);
}

/* The shapes of its model, or else of the level's prop with that id. NULL if there are none. */
static const Envelope *drawn_shapes(const World *world, Id id, const char *model_name, Error *error)
{
    const Level *level = world_level(world);
    if (model_name) {
        const Model *model = model_named(world, model_name, error);
        return model ? &model->envelope : NULL;
    }
    for (size_t i = 0; i < level->props.count; i++)
        if (level->props.items[i].id == id)
            return &level->props.items[i].envelope;
    error_set(error, ERROR_INVALID, "its record has no shapes");
    return NULL;
}

/* A record leaves out each mesh, and all the shapes of an object that is as its model. */
static bool complete_shapes(const World *world, Id id, ObjectSpec *spec, Error *error)
{
    Envelope *own = &spec->envelope;
    if (own->count == 0) {
        const Envelope *drawn = drawn_shapes(world, id, spec->model, error);
        envelope_free(own);
        return drawn && (envelope_copy(own, drawn) || FAIL_MEMORY(error));
    }
    for (size_t i = 0; i < own->count; i++) {
        if (own->items[i].kind != SHAPE_HULL || own->items[i].hull)
            continue;
        const Envelope *drawn = drawn_shapes(world, id, spec->model, error);
        if (!drawn)
            return false;
        if (i >= drawn->count || !drawn->items[i].hull)
            return FAIL(error, ERROR_NOT_FOUND, "the level no longer has the mesh of shapes[%zu]",
                        i);
        own->items[i].hull = drawn->items[i].hull;
        own->items[i].hull->holders++;
    }
    return true;
}

static bool restore_object(World *world, Id id, const Entity *entity, Error *error)
{
    ObjectSpec saved = entity->object, spec;
    saved.parent = entity->parent;
    saved.position = entity->local;
    saved.rotation = entity->rotation;
    saved.model = *entity->model ? entity->model : NULL;
    saved.user = *entity->user ? entity->user : NULL;
    bool ok = (object_spec_copy(&spec, &saved) || FAIL_MEMORY(error)) &&
              complete_shapes(world, id, &spec, error) &&
              (!entity->surroundings.has_floor || surroundings_of_object(world, &spec).has_floor ||
               FAIL(error, ERROR_BLOCKED, "it would fall out of the world")) &&
              (world_object(world, id) ? object_set : object_add)(world, id, &spec, error);
    object_spec_free(&spec);
    return ok;
}

static bool restore_frame(World *world, Id id, const Entity *entity, Error *error)
{
    VehicleSpec spec = {model_named(world, entity->model, error), entity->local, entity->rotation,
                        entity->object.group, entity->object.mask};
    if (!spec.model)
        return false;
    if (entity->kind == RECORD_VEHICLE)
        return vehicle_add(world, id, &spec, error) &&
               vehicle_resume(world, id, &entity->driver, entity->epoch, entity->play, error);
    return building_resume(world, id, spec.model, spec.position, spec.rotation, error);
}

bool entity_restore(World *world, Id id, const Entity *entity, Error *error)
{
    *error = (Error){0};
    if (entity->kind == RECORD_ELEVATOR)
        return elevator_resume(world, id, &entity->lift, error);
    if (entity->kind != RECORD_OBJECT || id > 0)
        remove_any(world, id);
    if (entity->kind == RECORD_GONE)
        return true;
    if (entity->kind == RECORD_BODY)
        return restore_body(world, id, entity, error);
    return (entity->kind == RECORD_OBJECT ? restore_object : restore_frame)(world, id, entity,
                                                                            error);
}
