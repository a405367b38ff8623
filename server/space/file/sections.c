#include "space/file/sections.h"

#include <float.h>

#include "space/file/interiors.h"
#include "space/file/landscape.h"
#include "space/file/props.h"

/* Places worked out from coordinates in range may be rounded a little past it. */
#define MAX_PLACE (MAX_COORDINATE + 1)
#define KNOWN_FACE_FLAGS                                                                           \
    (FACE_FLOOR | FACE_SOLID | FACE_LANDSCAPE | FACE_UNSEEN | ~0U << FACE_OWNER_SHIFT)

static void code_axes(Codec *codec, Axes *axes)
{
    for (int i = 0; i < 3; i++) {
        codec_u8(codec, &axes->from[i]);
        codec_u8(codec, (uint8_t *)&axes->sign[i]);
    }
    codec_require(codec, axes_are_valid(*axes), "its axes are not valid");
}

void code_box(Codec *codec, Box *box)
{
    codec_vec3(codec, &box->min, MAX_COORDINATE);
    codec_vec3(codec, &box->max, MAX_COORDINATE);
    codec_require(codec, vec3_equal(vec3_min(box->min, box->max), box->min), "a box is inside out");
}

static void code_world(Codec *codec, Level *level)
{
    codec_f64(codec, &level->gravity, 0, MAX_GRAVITY);
    codec_f64(codec, &level->slope_limit, MIN_SLOPE_LIMIT, MAX_SLOPE_LIMIT);
    code_axes(codec, &level->world_axes);
    code_axes(codec, &level->wire_axes);
}

static void code_survey(Codec *codec, Level *level)
{
    Survey *survey = &level->survey;
    codec_u32(codec, &survey->triangles);
    if (survey->triangles > 0)
        code_box(codec, &survey->bounds);
    codec_f64(codec, &survey->scale, MIN_SCALE, MAX_SCALE);
    survey->up = codec_below(codec, survey->up == 'z', 2) ? 'z' : 'y';
    uint32_t kinds = codec_below(codec, DEFECT_KIND_COUNT, DEFECT_KIND_COUNT + 1);
    for (uint32_t kind = 0; kind < kinds; kind++)
        codec_u32(codec, &survey->defect_counts[kind]);
    CODEC_LENGTH(codec, &survey->defects, 28);
    for (size_t i = 0; i < survey->defects.count; i++) {
        Defect *defect = &survey->defects.items[i];
        defect->kind = codec_below(codec, defect->kind, kinds);
        codec_vec3(codec, &defect->place, MAX_PLACE);
    }
}

static void code_physics_list(Codec *codec, Level *level)
{
    Survey *survey = &level->survey;
    CODEC_LENGTH(codec, &survey->text, 1);
    for (size_t i = 0; i < survey->text.count; i++)
        codec_u8(codec, (uint8_t *)&survey->text.items[i]);
    codec_require(codec, !survey->text.count || !survey->text.items[survey->text.count - 1],
                  "a name has no end");
    CODEC_LENGTH(codec, &survey->physics, 28);
    for (size_t i = 0; i < survey->physics.count; i++) {
        PhysicsEntry *entry = &survey->physics.items[i];
        entry->name = codec_below(codec, entry->name, survey->text.count);
        entry->shape = codec_below(codec, entry->shape, survey->text.count);
        entry->type = codec_below(codec, entry->type, PROP_TYPE_COUNT);
        codec_f64(codec, &entry->mass, 0, DBL_MAX);
        entry->group = (uint16_t)codec_below(codec, entry->group, UINT16_MAX + 1);
        entry->mask = (uint16_t)codec_below(codec, entry->mask, UINT16_MAX + 1);
    }
}

/* A run of `count` items from `first`, in a list of `total`. */
static void code_run(Codec *codec, uint32_t *first, uint32_t *count, size_t total)
{
    *first = codec_below(codec, *first, total + 1);
    *count = codec_below(codec, *count, total - *first + 1);
}

static void code_rulings(Codec *codec, Level *level)
{
    Survey *survey = &level->survey;
    CODEC_LENGTH(codec, &survey->node_rulings, 20);
    for (size_t i = 0; i < survey->node_rulings.count; i++) {
        NodeRuling *node = &survey->node_rulings.items[i];
        uint32_t *words[] = {&node->name, &node->rule, &node->shape, &node->type, &node->note};
        for (size_t k = 0; k < COUNT_OF(words); k++)
            *words[k] = codec_below(codec, *words[k], survey->text.count);
    }
    CODEC_LENGTH(codec, &survey->file_rulings, 24);
    for (size_t i = 0; i < survey->file_rulings.count; i++) {
        FileRuling *file = &survey->file_rulings.items[i];
        uint32_t *words[] = {&file->file, &file->model, &file->rule, &file->chosen_by};
        for (size_t k = 0; k < COUNT_OF(words); k++)
            *words[k] = codec_below(codec, *words[k], survey->text.count);
        code_run(codec, &file->first_node, &file->node_count, survey->node_rulings.count);
    }
}

void code_outlines(Codec *codec, Plan *plan)
{
    CODEC_LENGTH(codec, &plan->surfaces, 72);
    CODEC_LENGTH(codec, &plan->chains, 8);
    CODEC_LENGTH(codec, &plan->segments, 56);
    for (size_t i = 0; i < plan->surfaces.count; i++) {
        Surface *surface = &plan->surfaces.items[i];
        code_run(codec, &surface->first_chain, &surface->chain_count, plan->chains.count);
        codec_u32(codec, &surface->face_count);
        surface->underside = codec_below(codec, surface->underside, 2);
        codec_f64(codec, &surface->area, 0, DBL_MAX);
        code_box(codec, &surface->bounds);
    }
    for (size_t i = 0; i < plan->chains.count; i++) {
        Chain *chain = &plan->chains.items[i];
        code_run(codec, &chain->first_segment, &chain->segment_count, plan->segments.count);
    }
    for (size_t i = 0; i < plan->segments.count; i++) {
        Segment *segment = &plan->segments.items[i];
        codec_vec3(codec, &segment->from, MAX_PLACE);
        codec_vec3(codec, &segment->to, MAX_PLACE);
        segment->kind = codec_below(codec, segment->kind, SEGMENT_PORTAL + 1);
        segment->neighbour = codec_below(codec, segment->neighbour, plan->surfaces.count + 1);
    }
}

static void code_plan(Codec *codec, Level *level)
{
    code_outlines(codec, &level->ground.plan);
}

/* Normals are stored rather than worked out again, so that a file moves bodies by the same bits
 * whichever release opens it. */
void code_face(Codec *codec, Triangle *t, size_t surfaces, uint32_t known_flags, double limit)
{
    codec_vec3(codec, &t->a, limit);
    codec_vec3(codec, &t->b, limit);
    codec_vec3(codec, &t->c, limit);
    codec_vec3(codec, &t->normal, 2);
    codec_f64(codec, &t->lean, 0, 2);
    t->surface = codec_below(codec, t->surface, surfaces + 1);
    codec_u32(codec, &t->flags);
    codec_require(codec,
                  (t->flags & FACE_UNSEEN) ||
                      (vec3_within(t->a, MAX_COORDINATE) && vec3_within(t->b, MAX_COORDINATE) &&
                       vec3_within(t->c, MAX_COORDINATE)),
                  "a triangle is out of range");
    codec_require(codec, !(t->flags & ~known_flags), "a triangle has unknown flags");
    Vec3 area = vec3_cross(vec3_sub(t->b, t->a), vec3_sub(t->c, t->a));
    codec_require(codec,
                  t->normal.y >= 0 && fabs(vec3_length(t->normal) - 1) < 1e-6 &&
                      fabs(vec2_length(vec2_of(t->normal)) - t->lean) < 1e-6 &&
                      vec3_dot(area, t->normal) > 0.999 * vec3_length(area) &&
                      (t->normal.y > 0 || !(t->flags & FACE_FLOOR)),
                  "a triangle doesn't fit its normal");
}

static void code_triangles(Codec *codec, Level *level)
{
    Space *space = &level->ground;
    CODEC_LENGTH(codec, &space->triangles, 112);
    codec_require(codec, space->triangles.count <= MAX_TRIANGLES, "it has too many triangles");
    for (size_t i = 0; i < space->triangles.count && !codec->fault; i++) {
        Triangle *triangle = &space->triangles.items[i];
        code_face(codec, triangle, space->plan.surfaces.count, KNOWN_FACE_FLAGS, ENDLESS + 1);
        codec_require(codec, triangle->flags >> FACE_OWNER_SHIFT <= level->props.count,
                      "a triangle's prop is out of range");
    }
}

/* A grid in another layout is passed over, and space_index then builds a new one. */
static void code_grid(Codec *codec, Level *level)
{
    Space *space = &level->ground;
    uint32_t layout = space->grid ? GRID_LAYOUT : 0;
    codec_u32(codec, &layout);
    if (!codec->reading) {
        if (space->grid)
            codec_block(codec, grid_bytes(space->grid), grid_size(space->grid).bytes);
        return;
    }
    size_t size = codec->left;
    const void *bytes = codec_block(codec, NULL, size);
    if (!bytes || layout != GRID_LAYOUT)
        return;
    Error cause;
    space->grid = grid_open(bytes, size, space->triangles.count, &cause);
    codec_require(codec, space->grid != NULL, "its grid can't be opened");
}

static bool has_rulings(const Level *level)
{
    return level->survey.file_rulings.count > 0;
}

static bool has_props(const Level *level)
{
    return level->props.count > 0;
}

static bool has_models(const Level *level)
{
    return level->models.count > 0;
}

static bool has_fields(const Level *level)
{
    return level->ground.fields.count > 0;
}

static bool has_buildings(const Level *level)
{
    return level->buildings.count > 0;
}

static bool has_zones(const Level *level)
{
    return level->zones.count > 0;
}

static void code_play_bounds(Codec *codec, Level *level)
{
    code_box(codec, &level->play_bounds);
}

static bool has_backdrop(const Level *level)
{
    return !box_is_empty(level->play_bounds);
}

const FileSection LEVEL_SECTIONS[] = {
    {"WRLD", code_world, NULL},
    {"SRVY", code_survey, NULL},
    {"phys", code_physics_list, NULL},
    {"rule", code_rulings, has_rulings},
    {"play", code_play_bounds, has_backdrop},
    {"PROP", code_props, has_props},
    {"MODL", code_models, has_models},
    {"EFCT", code_behaviour, level_has_behaviour},
    {"INTR", code_interiors, level_has_interiors},
    {"ELEV", code_elevators, level_has_elevators},
    {"PLAN", code_plan, NULL},
    {"FLDS", code_fields, has_fields},
    {"BLDG", code_buildings, has_buildings},
    {"ZONE", code_zones, has_zones},
    {"TRIS", code_triangles, NULL},
    {"GRID", code_grid, NULL},
    {NULL, NULL, NULL},
};
