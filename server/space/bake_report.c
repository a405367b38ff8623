#include "space/bake_report.h"

#include <string.h>

const DefectWords DEFECT_WORDS[DEFECT_KIND_COUNT] = {
    [DEFECT_DEGENERATE] = {"degenerate", "a face with no area, left out"},
    [DEFECT_DUPLICATE] = {"duplicate", "an exact copy of another face, left out"},
    [DEFECT_CRACK] = {"crack", "a narrow gap between floors at the same height"},
    [DEFECT_T_JUNCTION] = {"t_junction",
                           "a T-junction, where a corner lies on another face's edge"},
    [DEFECT_UNREACHABLE] = {"unreachable", "a room that can't be reached"},
    [DEFECT_DEAD_DOOR] = {"dead_door", "a door that leads nowhere"},
    [DEFECT_STRAY_LINE] = {"stray_line", "a tagged line on no edge, left out"},
    [DEFECT_MISMATCH] = {"mismatch", "a step or a gap between two patches of landscape"},
    [DEFECT_OVERLAP] = {"overlap", "walkable parts of one patch, one above the other"},
    [DEFECT_STRANDED_DOOR] = {"stranded_door", "a building's door with no ground within a step"},
};

const char *const PHYSICS_TYPE_NAMES[PROP_TYPE_COUNT] = {
    [PROP_PLAIN] = "NO_COLLISION",  [PROP_STATIC] = "STATIC",
    [PROP_DYNAMIC] = "DYNAMIC",     [PROP_RIGID_BODY] = "RIGID_BODY",
    [PROP_SOFT_BODY] = "SOFT_BODY", [PROP_OCCLUDER] = "OCCLUDER",
    [PROP_SENSOR] = "SENSOR",       [PROP_NAVMESH] = "NAVMESH",
    [PROP_CHARACTER] = "CHARACTER",
};

bool survey_note(Survey *survey, DefectKind kind, Vec3 place)
{
    return ++survey->defect_counts[kind] > MAX_LISTED_DEFECTS ||
           ARRAY_PUSH(&survey->defects, (Defect){kind, place});
}

bool survey_keep_text(Survey *survey, const char *text, uint32_t *at)
{
    size_t size = strlen(text) + 1, start = survey->text.count;
    if (start + size > UINT32_MAX || !ARRAY_RESERVE(&survey->text, start + size))
        return false;
    memcpy(survey->text.items + start, text, size);
    survey->text.count += size;
    *at = (uint32_t)start;
    return true;
}
