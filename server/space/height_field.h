/* A heightmap kept as its samples, whose triangles are made when they are asked for. A field owns
 * its arrays. Each cell is two faces, so face f of a row lies in column f / 2, and shares an edge
 * with the faces before and after it. */
#ifndef FOOTING_SPACE_HEIGHT_FIELD_H
#define FOOTING_SPACE_HEIGHT_FIELD_H

#include "base/array.h"
#include "geometry/triangle.h"

#define MAX_FIELD_SIDE 8193
#define MAX_FIELD_SAMPLES 140000000 /* in all of a level's fields */
#define MAX_FIELDS 1024
#define MIN_FIELD_CELL 0.01 /* metres */
#define FIELD_TIERS 11

/* A row's floor faces, from `first` up to the next run, are part of this surface. */
typedef struct {
    uint32_t first, surface;
} FieldRun;

typedef struct {
    uint16_t low, high;
} FieldRange;

typedef struct {
    uint32_t columns, rows; /* of samples */
    Vec3 origin;            /* of the first sample, were it 0 */
    Vec2 across;            /* of length 1, along a row */
    double cell, unit;      /* metres between samples, and for each step in their value */
    double steepest;        /* a floor's greatest field_rise */
    uint16_t *samples;
    ARRAY(FieldRun) runs;
    uint32_t *row_runs; /* where each row's runs begin, with `rows` entries */

    /* From field_index. Each tier has the samples' range in squares twice as wide as the last. */
    Box bounds;
    FieldRange *tiers[FIELD_TIERS];
} Field;

/* Is shown a triangle that may touch the box, perhaps more than once. The triangle may not outlast
 * the call. False ends the scan. */
typedef bool SpaceVisitor(void *context, const Triangle *triangle);

/* Engines differ in which diagonal cuts a cell into two faces. */
typedef enum {
    SPLIT_OWN,   /* from its second corner to its third */
    SPLIT_LOWER, /* whichever is lower, which is no higher than any engine's ground */
    SPLIT_BOTH,  /* all four faces */
} FieldSplit;

/* False without memory. */
bool field_index(Field *field);
void field_free(Field *field);

/* As space_scan. */
bool field_scan(const Field *field, const Box *box, FieldSplit split, SpaceVisitor *visit,
                void *context, long *work);
Triangle field_face(const Field *field, uint32_t row, uint32_t face);
/* A quick look: true only if the samples round a small box are all below it. */
bool field_is_below(const Field *field, const Box *box);
/* Another: the floor of the lower split that a place is well within, which is then its only face
 * over that place. Its normal is left pointing straight up. False if there is none. */
bool field_floor_at(const Field *field, Vec2 place, Triangle *floor);
/* Raises a point that lies between the lower split and the field's own on to the latter. It may be
 * `slack` under the former. */
Vec3 field_lifted(const Field *field, Vec3 point, double slack);
/* The run that a floor face is in, or NULL. */
FieldRun *field_run(const Field *field, uint32_t row, uint32_t face);

static inline uint32_t field_row_faces(const Field *field)
{
    return 2 * (field->columns - 1);
}

static inline size_t field_face_count(const Field *field)
{
    return (size_t)field_row_faces(field) * (field->rows - 1);
}

static inline Vec3 field_point(const Field *field, uint32_t column, uint32_t row)
{
    double along = column * field->cell, down = row * field->cell;
    return vec3(field->origin.x + (along * field->across.x - down * field->across.z),
                field->origin.y + field->unit * field->samples[row * field->columns + column],
                field->origin.z + (along * field->across.z + down * field->across.x));
}

/* The square of a face's gradient, in sample steps to the cell. */
static inline double field_rise(const Field *field, uint32_t row, uint32_t face)
{
    const uint16_t *near = &field->samples[row * field->columns + face / 2];
    const uint16_t *far = near + field->columns;
    double square = face % 2 ? far[1] : near[0], a = near[1] - square, b = far[0] - square;
    return a * a + b * b;
}

static inline bool field_is_floor(const Field *field, uint32_t row, uint32_t face)
{
    return field_rise(field, row, face) <= field->steepest;
}

#endif
