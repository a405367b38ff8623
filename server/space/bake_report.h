/* What baking found in a level's source files. It owns its lists and their text. */
#ifndef FOOTING_SPACE_BAKE_REPORT_H
#define FOOTING_SPACE_BAKE_REPORT_H

#include <stdint.h>

#include "base/array.h"
#include "geometry/vec.h"
#include "space/prop.h"

/* Defects of one kind beyond this many are counted but not listed. */
#define MAX_LISTED_DEFECTS 100000

/* These values are in baked files. */
typedef enum {
    DEFECT_DEGENERATE,
    DEFECT_DUPLICATE,
    DEFECT_CRACK,
    DEFECT_T_JUNCTION,
    DEFECT_UNREACHABLE,
    DEFECT_DEAD_DOOR,
    DEFECT_STRAY_LINE,
    DEFECT_MISMATCH,
    DEFECT_OVERLAP,
    DEFECT_STRANDED_DOOR,
    DEFECT_KIND_COUNT
} DefectKind;

typedef struct {
    const char *name, *meaning;
} DefectWords;

extern const DefectWords DEFECT_WORDS[DEFECT_KIND_COUNT];

typedef struct {
    DefectKind kind;
    Vec3 place;
} Defect;

/* What a scene file calls each type. There, PROP_PLAIN is a node that has no collision. */
extern const char *const PHYSICS_TYPE_NAMES[PROP_TYPE_COUNT];

/* A node that has a PhysicsMaterial. */
typedef struct {
    uint32_t name, shape; /* where each starts in the survey's `text`; no shape is "" */
    PropType type;
    double mass;
    uint16_t group, mask;
} PhysicsEntry;

/* Which rule chose what is solid in a file, and what it made of a node. Names and words are places
 * in the survey's `text`. */
typedef struct {
    uint32_t file, model, rule, chosen_by;
    uint32_t first_node, node_count;
} FileRuling;

typedef struct {
    uint32_t name, rule, shape, type, note;
} NodeRuling;

typedef struct {
    uint32_t triangles; /* as drawn, before any cleaning */
    Box bounds;         /* of those */
    double scale;       /* the --scale that it was baked with */
    char up;            /* the --up that it was baked with, or else its first file's */
    uint32_t defect_counts[DEFECT_KIND_COUNT];
    ARRAY(Defect) defects;
    ARRAY(PhysicsEntry) physics;
    ARRAY(FileRuling) file_rulings;
    ARRAY(NodeRuling) node_rulings;
    ARRAY(char) text;
} Survey;

/* Both are false without memory. */
bool survey_note(Survey *survey, DefectKind kind, Vec3 place);
bool survey_keep_text(Survey *survey, const char *text, uint32_t *at);

#endif
