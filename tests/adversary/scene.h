/* What a scene is made of: parts, each a few rectangles in its own coordinates. Footing's level is
 * baked from them, and the oracle reads them as they are here. A scene owns no memory. */
#ifndef FOOTING_ADVERSARY_SCENE_H
#define FOOTING_ADVERSARY_SCENE_H

#include <stddef.h>
#include <stdint.h>

#include "footing.h"
#include "geometry/vec.h"

#define MAX_PARTS 6
#define MAX_PART_FACES 96
#define MAX_PLAYERS 3
#define MAX_IMPULSES 4
#define GRAVITY 9.81
/* Where a body's part has its head. The oracle moves that to the body's own `height`. */
#define HEAD_HEIGHT 1.8
/* How long an enforced impulse lasts. */
#define ENFORCED_MS 600

typedef enum {
    SIDE_FLOOR,   /* no steeper than 47 degrees */
    SIDE_STEEP,   /* a cliff */
    SIDE_EDGE,    /* a trim's top or an underside, on which an engine may catch */
    SIDE_WALL,    /* plain and upright */
    SIDE_LADDER,  /* upright */
    SIDE_DOORWAY, /* these two are gaps in an interior's outline */
    SIDE_OPENING,
    SIDE_VOLUME, /* all of an object that is not solid */
    SIDE_ROOF,   /* of a building, or the top or bottom of an envelope, which is in no file */
} SideKind;

/* It fills its box, which is flat in one axis unless the side rises along x. */
typedef struct {
    SideKind kind;
    Box box;
    double grade;   /* metres up for each along x */
    double ceiling; /* of a room, or 0 */
    bool sealed;    /* a room with no way in */
} Side;

typedef enum {
    PART_LEVEL,
    PART_BUILDING,
    PART_VEHICLE,
    PART_ELEVATOR, /* of the part before it */
    PART_OBJECT,   /* one box, which the game moves, adds and removes */
    PART_FIXTURE,  /* one box, which stays as it is */
    PART_CRATE,    /* one box with a mass */
    PART_BODY,
} PartKind;

/* What the game does with a vehicle or an object. */
typedef struct {
    Vec3 velocity;
    Vec3 swing; /* to either side, once in `period` seconds */
    double period;
    double turn;            /* degrees a second */
    double there_s, gone_s; /* an object is there and gone by turns, unless these are 0 */
    double held_s; /* a vehicle's moves are held up for this long, once in twice that time */
} Course;

/* What an object does to bodies. */
typedef struct {
    Vec3 launch, flow;
    FootingMedium medium;
    bool is_volume; /* `solid` is off */
    bool one_way;
    bool carries; /* the game sweeps it along its course, and doesn't just put it there */
} Traits;

typedef struct {
    PartKind kind;
    Vec3 position;
    double yaw; /* degrees */
    Course course;
    Traits traits;
    size_t parent; /* the vehicle that an object is aboard, or 0 */
    double speed;  /* of an elevator */
    Box bounds;
    size_t side_count;
    Side sides[MAX_PART_FACES];
} Part;

typedef struct {
    const char *name;
    size_t part_count, player_count, impulse_count;
    Part parts[MAX_PARTS];
    size_t players[MAX_PLAYERS]; /* their parts */
    Vec3 impulses[MAX_IMPULSES]; /* which the game gives whenever a player likes */
    const char *settings;        /* which its players have, on top of the search's; or NULL */
    bool anchors_head, enforces; /* how the game sends each crouch and each impulse */
    bool stacks_impulses;        /* it gives one while others may still count */
} Scene;

typedef struct {
    double min_x, min_z, max_x, max_z;
} Area;

/* Where a part is at one time. */
typedef struct {
    Vec3 position;
    double cos, sin; /* of its yaw */
    bool present;
    bool firm;    /* it is not a body in the air */
    bool adrift;  /* it is a body that nothing but other bodies can have held up for long */
    float astray; /* how far from here a vehicle whose moves are held up would have sailed on */
} Station;

/* The catalogue, in scenes.c. False past its end. */
bool scene_build(size_t number, Scene *scene);
/* Its second half, in move_scenes.c. */
typedef void SceneBuilder(Scene *scene);
extern SceneBuilder *const MOVE_SCENES[];
extern const size_t MOVE_SCENE_COUNT;

/* Starts a scene, and gives its level: open ground at height 0, turned by `yaw`. */
Part *scene_begin(Scene *scene, const char *name, double yaw);
Part *scene_part(Scene *scene, PartKind kind, Vec3 position, double yaw);
Part *scene_box(Scene *scene, PartKind kind, Vec3 centre, Vec3 half_extents);
/* An object that fills that space. One that carries needs a course. */
Part *scene_object(Scene *scene, Area plan, double low, double high, Traits traits);
/* A boat of two rooms, of which one is sealed. */
Part *scene_boat(Scene *scene, Course course);
/* A car at height 0 in that shaft of the last part. It stops at each floor beside it. */
void scene_elevator(Scene *scene, Area shaft, double speed);
void scene_player(Scene *scene, Vec3 feet);
void scene_impulse(Scene *scene, Vec3 velocity);
/* Gives each vehicle the envelope that baking will, the box of its rooms, and each building its
 * roof. */
void scene_end(Scene *scene);

void part_block(Part *part, Area plan, double low, double high);
/* A slope from height 0 at `x`, with a floor at its top. */
void part_slope(Part *part, double x, double min_z, double max_z, double degrees, double height);
/* A floor of an interior. `edges` has a letter for each of -x, +x, -z and +z: `w` for a wall, `d`
 * for one with a door, `o` for an open edge, and `.` to leave it to baking. */
void part_room(Part *part, Area plan, double y, double ceiling, const char edges[4]);
/* Says that no body fits through the gaps in what is round that piece of the ground. */
void part_seal(Part *part, Area plan, double height);
void part_ladder(Part *part, double x, double z, double low, double high);

int64_t part_id(const Scene *scene, const Part *part);
bool part_moves(const Part *part);
/* Where its course has it at that time. */
Station part_station(const Part *part, double seconds);
/* Whether its moves are held up then. */
bool part_is_held(const Part *part, double seconds);

static inline double side_height(const Side *side, double x)
{
    return side->box.min.y + side->grade * (x - side->box.min.x);
}

static inline Vec3 station_to_world(const Station *station, Vec3 local)
{
    return vec3_add(station->position,
                    vec3(station->cos * local.x + station->sin * local.z, local.y,
                         station->cos * local.z - station->sin * local.x));
}

static inline Vec3 station_to_local(const Station *station, Vec3 world)
{
    Vec3 apart = vec3_sub(world, station->position);
    return vec3(station->cos * apart.x - station->sin * apart.z, apart.y,
                station->cos * apart.z + station->sin * apart.x);
}

#endif
