#include "space/file/landscape.h"

#include <float.h>
#include <stdlib.h>

#include "space/file/props.h"

static void code_samples(Codec *codec, Field *field)
{
    size_t count = (size_t)field->columns * field->rows;
    if (!codec->reading) {
        for (size_t i = 0; i < count; i++)
            codec_block(codec, (uint8_t[]){field->samples[i] & 0xff, field->samples[i] >> 8}, 2);
        return;
    }
    const uint8_t *bytes = codec_block(codec, NULL, 2 * count);
    if (!bytes)
        return;
    field->samples = calloc(count, sizeof *field->samples);
    field->row_runs = calloc(field->rows, sizeof *field->row_runs);
    for (size_t i = 0; field->samples && i < count; i++)
        field->samples[i] = (uint16_t)(bytes[2 * i] | bytes[2 * i + 1] << 8);
    codec_require(codec, field->samples && field->row_runs && field_index(field), "out of memory");
}

static void code_field(Codec *codec, Field *field, size_t surfaces)
{
    field->columns = codec_below(codec, field->columns, MAX_FIELD_SIDE + 1);
    field->rows = codec_below(codec, field->rows, MAX_FIELD_SIDE + 1);
    codec_vec3(codec, &field->origin, MAX_COORDINATE);
    codec_f64(codec, &field->across.x, -2, 2);
    codec_f64(codec, &field->across.z, -2, 2);
    codec_f64(codec, &field->cell, MIN_FIELD_CELL, 2 * MAX_COORDINATE);
    codec_f64(codec, &field->unit, 1e-30, DBL_MAX);
    codec_f64(codec, &field->steepest, 0, DBL_MAX);
    codec_require(codec,
                  field->columns >= 2 && field->rows >= 2 &&
                      fabs(vec2_length(field->across) - 1) < 1e-9,
                  "a heightmap is not valid");
    code_samples(codec, field);
    codec_require(codec,
                  vec3_within(field->bounds.min, MAX_COORDINATE) &&
                      vec3_within(field->bounds.max, MAX_COORDINATE),
                  "a heightmap is out of range");
    CODEC_LENGTH(codec, &field->runs, 8);
    for (uint32_t row = 1; row < field->rows && !codec->fault; row++) {
        field->row_runs[row] = codec_below(codec, field->row_runs[row], field->runs.count + 1);
        codec_require(codec, field->row_runs[row] >= field->row_runs[row - 1],
                      "rows are out of order");
    }
    for (size_t i = 0; i < field->runs.count; i++) {
        FieldRun *run = &field->runs.items[i];
        run->first = codec_below(codec, run->first, field_row_faces(field));
        run->surface = codec_below(codec, run->surface, surfaces + 1);
    }
}

void code_fields(Codec *codec, Level *level)
{
    Space *space = &level->ground;
    CODEC_LENGTH(codec, &space->fields, 88);
    codec_require(codec, space->fields.count <= MAX_FIELDS, "it has too many heightmaps");
    for (size_t i = 0; i < space->fields.count && !codec->fault; i++)
        code_field(codec, &space->fields.items[i], space->plan.surfaces.count);
}

void code_buildings(Codec *codec, Level *level)
{
    CODEC_LENGTH(codec, &level->buildings, 68);
    codec_require(codec, level->buildings.count <= MAX_FIXED_BUILDINGS,
                  "it has too many buildings");
    for (size_t i = 0; i < level->buildings.count && !codec->fault; i++) {
        FixedBuilding *building = &level->buildings.items[i];
        codec_u64(codec, (uint64_t *)&building->id);
        building->model = codec_below(codec, building->model, level->models.count);
        codec_vec3(codec, &building->position, MAX_COORDINATE);
        code_rotation(codec, &building->rotation);
        codec_require(codec,
                      !codec->fault && building->id > 0 && building->id <= MAX_BUILDING_ID &&
                          building->rotation.x == 0 && building->rotation.z == 0 &&
                          model_has_interior(&level->models.items[building->model]),
                      "a building is not valid");
        for (size_t k = 0; k < i; k++)
            codec_require(codec, level->buildings.items[k].id != building->id,
                          "an id is used twice");
    }
}

void code_zones(Codec *codec, Level *level)
{
    CODEC_LENGTH(codec, &level->zones, 60);
    codec_require(codec, level->zones.count <= MAX_ZONES, "it has too many zones");
    for (size_t i = 0; i < level->zones.count && !codec->fault; i++) {
        Zone *zone = &level->zones.items[i];
        code_text(codec, &zone->name);
        zone->surface = codec_below(codec, zone->surface, level->ground.plan.surfaces.count + 1);
        CODEC_LENGTH(codec, &zone->outline, 16);
        codec_require(codec,
                      zone->surface && zone->outline.count >= 3 &&
                          zone->outline.count <= MAX_ZONE_CORNERS,
                      "a zone is not valid");
        for (size_t k = 0; k < zone->outline.count; k++) {
            codec_f64(codec, &zone->outline.items[k].x, -MAX_COORDINATE, MAX_COORDINATE);
            codec_f64(codec, &zone->outline.items[k].z, -MAX_COORDINATE, MAX_COORDINATE);
        }
    }
}
