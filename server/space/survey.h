/* What baking found in a level's source files. It owns its list of defects. */
#ifndef FOOTING_SPACE_SURVEY_H
#define FOOTING_SPACE_SURVEY_H

#include <stdint.h>

#include "base/array.h"
#include "geometry/vec.h"

/* Defects of one kind beyond this many are counted but not listed. */
#define MAX_LISTED_DEFECTS 100000

/* These values are in baked files. */
typedef enum {
    DEFECT_DEGENERATE,
    DEFECT_DUPLICATE,
    DEFECT_CRACK,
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

typedef struct {
    uint32_t triangles; /* as drawn, before any cleaning */
    Box bounds;         /* of those */
    double scale;       /* the --scale that it was baked with */
    char up;            /* the --up that it was baked with, or else its first file's */
    uint32_t defect_counts[DEFECT_KIND_COUNT];
    ARRAY(Defect) defects;
} Survey;

/* False without memory. */
bool survey_note(Survey *survey, DefectKind kind, Vec3 place);

#endif
