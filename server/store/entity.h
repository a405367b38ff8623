/* One body, object, building, vehicle or elevator as a value, in Footing's own axes. It names its
 * model, so it outlasts changes to the level. Each kind uses the members that it has. */
#ifndef FOOTING_STORE_ENTITY_H
#define FOOTING_STORE_ENTITY_H

#include "nav/followers.h"
#include "store/fields.h"
#include "store/rescue.h"
#include "world/drive/drive.h"
#include "world/frame/elevator.h"
#include "world/object/object.h"

typedef struct {
    RecordKind kind;
    bool replaces; /* the game has removed what the level brings under its id */
    Id parent;     /* or an elevator's owner */
    Vec3 local;
    Quat rotation;      /* in the parent */
    Vec3 in_world;      /* of a rider, in case its parent doesn't come back */
    Quat turn_in_world; /* likewise, of an object of version 1 */
    struct {
        Vec3 from, to;
    } fall; /* of one of the level's that has only dropped from where the level put it */
    Surroundings surroundings;
    Posture posture;
    char *model, *user; /* empty for none */
    ObjectSpec object;  /* less its pose and texts; a vehicle has the group and mask */
    BodySettings settings;
    int64_t epoch;
    Play play;
    NavGoal goal;
    SavedElevator lift;
    SavedDriver driver;
    bool owns_model, owns_user, owns_envelope; /* otherwise they are the world's or the level's */
} Entity;

void entity_free(Entity *entity);

/* One of that kind with the protocol's defaults. */
Entity entity_usual(RecordKind kind);
/* As the level makes it. */
Entity entity_of_prop(const Prop *prop);
Entity entity_of_elevator(const Frame *car);
/* As it is now, or RECORD_GONE. */
Entity entity_of(const World *world, Id id);

/* Brings it back, in place of whatever has that id. It may succeed and still leave a message in
 * `error`, such as for a body that had to be moved. */
bool entity_restore(World *world, Id id, const Entity *entity, Error *error);

#endif
