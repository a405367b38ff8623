/* What objects, buildings and vehicles are made from, and where a level has or allows buildings.
 * The level owns it all. */
#ifndef FOOTING_SPACE_MODEL_H
#define FOOTING_SPACE_MODEL_H

#include "geometry/shape.h"
#include "space/bake_report.h"
#include "space/prop.h"
#include "space/space.h"

/* An authored wall that rises or sinks without end stops here: beyond any position. */
#define ENDLESS (2 * MAX_COORDINATE)

typedef struct {
    Vec3 foot, top; /* the middles of its lower and upper edges */
    Vec2 out;       /* of length 1, from its face towards the climber */
    double half_width;
    uint32_t surface;
} Ladder;

typedef struct {
    char *name;
    Envelope envelope;
    Behaviour behaviour; /* of an object that is made from it */

    /* The rest is empty without an interior. */
    Space space;     /* floors, walkways, and as FACE_UNSEEN triangles its walls and ceilings */
    Box bounds;      /* of its floors and footprint, and of its ceilings where it has them */
    Space footprint; /* level triangles at height 0 that cover what is cut from the landscape */
    ARRAY(Segment) outline;  /* of the footprint, at height 0, with the inside on the left */
    ARRAY(Segment) openings; /* its doors and open edges, where their floors end */
    ARRAY(Ladder) ladders;
    ARRAY(Defect) defects;
    ARRAY(struct Elevator) elevators;
} Model;

#define MAX_ELEVATORS 64 /* in a model */
#define MAX_STOPS 64
#define MAX_RUNNING 1e6 /* of a speed and a wait */

/* These values are in baked files. The lists of their names end with NULL. */
typedef enum {
    ELEVATOR_LOOP,
    ELEVATOR_CALL
} ElevatorMode;
typedef enum {
    CRUSH_STOP,
    CRUSH_REVERSE,
    CRUSH_CONTINUE
} CrushRule;
extern const char *const ELEVATOR_MODES[], *const CRUSH_RULES[];

typedef struct {
    ElevatorMode mode;
    CrushRule crush;
    double speed, wait; /* in m/s, and in seconds at each stop */
} Running;

/* Either space is empty, and without a grid, where there is no such wall. */
typedef struct {
    double height;
    Space gate;  /* shuts the landing while the car is away; in the owner's coordinates */
    Space sides; /* the car's walls while it is here; in its own */
} Landing;

typedef struct Elevator {
    Model car;   /* its floor and its ceiling, about `origin` */
    Vec3 origin; /* the middle of its floor, where it is drawn */
    Space cage;  /* its walls between stops */
    Running running;
    ARRAY(Landing) stops; /* from the lowest up */
} Elevator;

#define MAX_BUILDING_ID ((INT64_C(1) << 53) - 1)
#define MAX_FIXED_BUILDINGS 10000
#define MAX_ZONES 10000
#define MAX_ZONE_CORNERS 1024

typedef struct {
    int64_t id;
    uint32_t model; /* in the level's list */
    Vec3 position;
    Quat rotation; /* about the up axis */
} FixedBuilding;

/* Where buildings may be placed at run time. */
typedef struct {
    char *name;
    ARRAY(Vec2) outline; /* a simple polygon, in either direction */
    uint32_t surface;    /* the landscape's, within which it lies */
} Zone;

void model_free(Model *model);

static inline bool model_has_interior(const Model *model)
{
    return model->space.triangles.count > 0;
}

#endif
