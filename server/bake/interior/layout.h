/* A model's collision mesh while it is baked, and the steps that bake it. It owns its arrays, but
 * not the model, nor its faces' texts, which are the scene's. */
#ifndef FOOTING_BAKE_INTERIOR_LAYOUT_H
#define FOOTING_BAKE_INTERIOR_LAYOUT_H

#include "bake/ground/seams.h"
#include "bake/interior/spans.h"
#include "bake/siting.h"
#include "space/model.h"

#define MAX_INTERIOR_FACES 100000
#define MAX_EDGE_LINES 20000
#define MAX_CAR_FACES 4096
#define NO_FACE UINT32_MAX

/* A face whose normal rises less than this has no top, as a stair's riser. */
#define UPRIGHT 0.05
/* How far beside an edge to look for what is there, in metres. */
#define BESIDE 0.02
/* Floors that differ in height by less than this are one storey, in metres. */
#define HALF_STOREY 1.5
/* A floor less than this far above another is furniture or a step, in metres. */
#define FURNITURE_HEIGHT 1.0
/* A wall or a ceiling ends this far under a floor, in metres. */
#define UNDER_FLOOR 0.005

/* Where lines overlap, the later of these counts. */
typedef enum {
    MARK_NONE,
    MARK_OPEN,
    MARK_DOOR,
    MARK_WALL
} Mark;

typedef struct {
    Vec3 from, to;
    Mark mark;
    bool on_edge, on_outer_edge;
} Line;

typedef struct {
    Surface tags;   /* only what tags give */
    uint32_t tread; /* for an upright face, one that it touches, or NO_FACE */
    bool is_cellar; /* below the ground floor, and so perhaps under the landscape */
} Face;

/* A part of a face's edge along which nothing changes. Unless it is a ladder's, the face is on its
 * left. */
typedef struct {
    Vec3 from, to;
    uint32_t face, across; /* the face that one goes on to, or NO_FACE */
    Mark mark;
    bool one_sided; /* the face across has no stretch that leads back */
    Space *gate;    /* for an elevator's landing, where its wall goes */
} Stretch;

/* Where a door lets bodies through the footprint's outline. */
typedef struct {
    uint32_t segment;
    FloorSpan floor;
    double ceiling;
} Gap;

/* A face of an elevator, which is none of the mesh's. */
typedef struct {
    Triangle triangle;
    Face face;
    uint32_t tags, node;
} CarFace;

/* Two faces that an elevator connects. */
typedef struct {
    uint32_t face, other;
} Join;

typedef struct {
    Model *model;
    Error *error;
    Space mesh;
    ARRAY(Face) faces; /* one for each of the mesh's triangles */
    ARRAY(Line) lines;
    ARRAY(Stretch) stretches;
    ARRAY(Vec3) exterior; /* three corners a face, or a line's ends with one repeated */
    ARRAY(Gap) gaps;
    ARRAY(CarFace) cars;
    ARRAY(Join) joins;
    size_t drawn_stretches; /* the rest are thresholds' */
    double ground;          /* the ground floor's height */
} Layout;

/* Reads and welds the faces tagged as interior, or with `whole` all of them. */
bool layout_read(Layout *layout, const Siting *siting, bool whole, double floor_normal);
bool layout_weld(Layout *layout, double floor_normal);
/* Gives the model its elevators, but for their landings and walls. */
bool cars_bake(Layout *layout, const Scene *scene, double floor_normal);
/* The steps that a car's own layout needs. */
bool layout_bake_car(Layout *layout);
void layout_free(Layout *layout);
/* Lists a defect, unless it has that one already. False without memory. */
bool layout_note(Layout *layout, DefectKind kind, Vec3 place);
bool faces_alike(const Face *a, const Face *b);

/* How far above a face its ceiling hangs, or 0. A cellar's stays under the ground. */
double layout_head_room(const Layout *layout, uint32_t face);
/* The height at which a cellar's face is covered, where it lies under the landscape. */
double layout_lid(const Layout *layout, uint32_t face);
/* Of the floors and the head room over them. */
Box layout_extent(const Layout *layout);

/* The steps, in order. Each sets the layout's error if it fails. */
bool stretches_find(Layout *layout);
bool elevators_fit(Layout *layout);
bool rooms_number(Layout *layout);
bool ladders_find(Layout *layout);
bool footprint_find(Layout *layout);
bool openings_bridge(Layout *layout);
bool chains_trace(Layout *layout);
bool rooms_check_reach(Layout *layout);
bool ceilings_hang(Layout *layout);
bool walls_raise(Layout *layout);
bool elevators_index(Layout *layout);

static inline bool layout_is_ladder(const Layout *layout, uint32_t face)
{
    return layout->faces.items[face].tags.walkway == WALKWAY_LADDER;
}

static inline uint32_t layout_surface(const Layout *layout, uint32_t face)
{
    return face == NO_FACE ? 0 : layout->mesh.triangles.items[face].surface;
}

static inline bool stretch_is_wall(const Stretch *stretch)
{
    return stretch->mark == MARK_WALL || (stretch->across == NO_FACE && !stretch->mark);
}

static inline Vec3 stretch_middle(const Stretch *stretch)
{
    return vec3_lerp(stretch->from, stretch->to, 0.5);
}

/* Whether the line from `joint` to `to` carries straight on from the one that ends there. */
static inline bool runs_straight(Vec3 from, Vec3 joint, Vec3 to)
{
    Vec3 a = vec3_sub(joint, from), b = vec3_sub(to, joint);
    return vec3_dot(a, b) > 0 && vec3_length(vec3_cross(a, b)) <= 1e-4 * vec3_distance(from, to);
}

#endif
