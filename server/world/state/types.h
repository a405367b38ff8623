/* What a world is made of. The world owns its frames, objects and bodies. Frames borrow their
 * models from the level, and a body owns its impulse and waiting changes and holds its profile. */
#ifndef FOOTING_WORLD_STATE_TYPES_H
#define FOOTING_WORLD_STATE_TYPES_H

#include "base/pacer.h"
#include "space/model.h"
#include "space/prop.h"
#include "world/state/changes.h"
#include "world/state/id_map.h"
#include "world/state/movement.h"
#include "world/state/object_history.h"
#include "world/state/pose_history.h"
#include "world/state/sector_cache.h"

typedef enum {
    FRAME_GROUND,
    /* It stands still, so bodies in it keep its parent's coordinates, and claims their bits. */
    FRAME_BUILDING,
    FRAME_VEHICLE,
    FRAME_ELEVATOR,
    FRAME_KIND_COUNT
} FrameKind;

typedef struct {
    const Elevator *plan;
    Running running;
    uint32_t stop, last_stop; /* where it is docked or bound, and where it set out from */
    uint64_t calls;           /* a bit for each stop */
    bool descends;            /* the way in which it looks for its next stop */
    bool held;                /* a body is in its way */
    bool stirred;             /* it moved in the last tick */
    /* Its height follows from these and the clock alone, so that no error adds up. */
    double since_ms, from; /* when it docked; or when it set out, and from what height */
    double called_ms;      /* it leaves no sooner */
} ElevatorState;

/* A space with a pose: the ground, or a model that was put in another frame. */
typedef struct Frame {
    Id id;           /* 0 for the ground */
    uint32_t number; /* 0 for the ground, and otherwise its slot counted from 1 */
    FrameKind kind;
    uint32_t children; /* how many frames have it as their parent */
    const Space *space;
    const Model *model;   /* NULL for the ground */
    struct Frame *parent; /* likewise */
    Pose pose;            /* in the world */
    Quat turn;            /* that pose's rotation */
    Pose local;           /* in the parent */
    Quat rotation;        /* that pose's */
    Box bounds;           /* in the parent */
    double changed_ms;    /* when it last came to be in someone's way */

    /* For one that moves. */
    PoseHistory *history;
    Box reach;            /* of its model and envelope, in its own coordinates */
    Box attached;         /* round all that was ever attached to it, likewise */
    double overhang;      /* how far the envelope stands out from the interior, in metres */
    double roof;          /* the height at which its rooms and its envelope end */
    uint16_t group, mask; /* of the envelope */
    bool stopped;         /* its last move was, so that a contact is told of once */
    bool rim_is_used; /* a rider may be standing on its rim, outside what its sweep keeps clear */
    bool docked;      /* an elevator at a stop, whose riders meet what is outside it */
    ElevatorState *lift;   /* an elevator's */
    struct Driver *driver; /* a vehicle's, once it has been set or driven */
} Frame;

/* All that the game says about an object. */
typedef struct {
    Id parent;
    Vec3 position; /* local to the parent, as is the rotation */
    Quat rotation;
    Envelope envelope;
    double mass; /* kg. With one it falls and can be pushed; 0 is none. */
    uint16_t group, mask;
    uint32_t blocks; /* FACE_BLOCKS_MOVE, FACE_BLOCKS_SIGHT or both */
    bool solid;      /* off, it blocks nothing, as an open door */
    bool sensor;     /* it blocks nothing, and tells who enters and leaves */
    bool turns;      /* an off-centre push turns it about the up axis */
    bool carries;    /* its moves take along whoever stands on it */
    bool one_way;    /* it is a floor from above, and nothing from below or the side */
    Medium medium;   /* with one, it blocks neither movement nor rays */
    PropType type;   /* where it came from */
    /* In m/s and the frame's axes, however the object is turned; zero is none. A body that touches
     * it gets the first, and one that is on it or in it has the second added. */
    Vec3 launch, flow;
    const char *name;   /* the level's, or NULL */
    char *user, *model; /* the game's own text, and what its envelope is from; or NULL */
} ObjectSpec;

typedef struct {
    Id id; /* 0 in a free slot */
    ObjectSpec spec;
    Frame *frame;
    Pose pose;  /* in the frame, from the spec */
    Box bounds; /* likewise */
    Vec3 velocity;
    double changed_ms; /* when it came to be as it is */
    bool awake;        /* it has a mass, and may not be at rest */
    bool has_moved;    /* that change was to its pose */
    bool stuck;  /* its fall took too much work, so it stays until the game moves or sets it */
    Id touching; /* what last stopped it, so that a contact is told of once */
    PoseHistory *history; /* of the moves that the game has made with bodies near, or NULL */
} Object;

/* Settings that wait for the row with which the client starts to use them. */
typedef struct Change {
    Profile *profile;
    int64_t from_seq;
    int64_t rows_left; /* so that restarting `seq` can't put it off */
    Anchor anchor;
    struct Change *next;
} Change;

/* An upright cylinder that walks. */
typedef struct {
    Id id; /* 0 in a free slot */
    Impulse *impulse;
    Movement move;
    Profile *profile;
    int64_t epoch, seq;
    Change *changes;
    Id touching;    /* what stopped its last row, so that a contact is told of once */
    float lag_ms;   /* each player has its own, which would keep them from sharing a profile */
    bool new_epoch; /* no row has counted in this epoch, so any `seq` will do */
    bool resumed;   /* its new epoch is that of a restart */
    bool stranded;  /* what it rode is being removed */
    bool follows;   /* the ticks walk it to a goal, which the world's `followers` have */
    double score, scored_ms; /* of broken rules, as it stood at that time */
    Id crushed_by;           /* so that a crush is told of once */
} Body;

struct World {
    Level *level;
    char **prop_faults; /* why each of its props was left out; NULL while none was */
    Frame ground;
    IdMap ids;
    ARRAY(Body) bodies;
    ARRAY(Object) objects;
    ARRAY(Frame *) frames; /* NULL in a free slot */
    size_t frame_counts[FRAME_KIND_COUNT];
    size_t driver_count, water_count; /* of vehicles that have a driver, and objects of water */
    BroadPhase near_bodies, near_frames;
    BroadPhase near_objects, near_sensors; /* an object is in one of these two */
    BroadPhase near_effects; /* and here too if it has any; slots are reserved only for those */
    BroadPhase near_loose;   /* those of the first that are not at rest, and so in no sector */
    SectorCache sectors;
    ObjectHistory past_objects;
    struct TickHistory *history; /* NULL while `history_ms` is 0 */
    double ticked_ms;            /* the clock at the last tick */
    Profile *last_profile;       /* bodies come in runs with the same settings */
    double carriers_rest_ms;     /* from when no player can be seeing an object move */
    double now_ms;
    double excused_ms, excused_until_ms; /* how long the daemon itself was held up just now */
    double excused_at_tick_ms;
    uint64_t ticks;
    /* Rows that were no plain step, and those of them that took the full search. */
    uint64_t drafted_rows, searched_rows;
    double abyss; /* the height below which a body has left the world */
    double stray; /* the furthest that anything aboard has stood out from its frame's bounds */
    bool observe;
    bool has_fast_paths; /* off only in the tests that hold them to the full search */
    EventListener *listener;
    void *listener_context;
    ChangeWatcher *watcher;
    void *watcher_context;
    Pacer *pacer;                /* or NULL */
    struct Followers *followers; /* or NULL; a layer above makes and frees them */
};

#endif
