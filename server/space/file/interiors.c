#include "space/file/interiors.h"

#include <stdlib.h>
#include <string.h>

#include "space/file/props.h"
#include "space/file/sections.h"

#define INTERIOR_FLAGS (FACE_FLOOR | FACE_SOLID | FACE_UNSEEN | FACE_OUTER | FACE_WALKWAY)

/* Its length is stored plus 1, with 0 for none. */
static void code_tag(Codec *codec, char **text)
{
    uint32_t size = *text ? (uint32_t)strlen(*text) + 1 : 0;
    codec_u32(codec, &size);
    const char *bytes = size ? codec_block(codec, *text, size - 1) : NULL;
    if (!codec->reading || !bytes)
        return;
    *text = strndup(bytes, size - 1);
    codec_require(codec, *text && strlen(*text) == size - 1, "a tag is not text");
}

static void code_surface_tags(Codec *codec, Surface *surface)
{
    code_tag(codec, &surface->room);
    code_tag(codec, &surface->user);
    codec_f64(codec, &surface->ceiling, 0, MAX_COORDINATE);
    codec_f64(codec, &surface->speed, 0, MAX_COORDINATE);
    surface->walkway = codec_below(codec, surface->walkway, WALKWAY_KIND_COUNT);
}

static void code_faces(Codec *codec, Space *space)
{
    CODEC_LENGTH(codec, &space->triangles, 112);
    codec_require(codec, space->triangles.count > 0 && space->triangles.count <= MAX_TRIANGLES,
                  "it has too few or too many triangles");
    for (size_t i = 0; i < space->triangles.count && !codec->fault; i++) {
        Triangle *triangle = &space->triangles.items[i];
        code_face(codec, triangle, space->plan.surfaces.count, INTERIOR_FLAGS, ENDLESS + 1);
        codec_require(codec, triangle->surface || !(triangle->flags & FACE_WALKWAY),
                      "a walkway has no surface");
    }
    Error cause;
    if (codec->reading && !codec->fault)
        codec_require(codec, space_index(space, &cause), "a grid can't be built");
}

static void code_segments(Codec *codec, Segment *segments, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        codec_vec3(codec, &segments[i].from, MAX_COORDINATE);
        codec_vec3(codec, &segments[i].to, MAX_COORDINATE);
        segments[i].kind = codec_below(codec, segments[i].kind, SEGMENT_PORTAL + 1);
    }
}

static void code_ladder(Codec *codec, Ladder *ladder, const Plan *plan)
{
    codec_vec3(codec, &ladder->foot, MAX_COORDINATE);
    codec_vec3(codec, &ladder->top, MAX_COORDINATE);
    codec_f64(codec, &ladder->out.x, -2, 2);
    codec_f64(codec, &ladder->out.z, -2, 2);
    codec_f64(codec, &ladder->half_width, 0, ENDLESS);
    ladder->surface = codec_below(codec, ladder->surface, plan->surfaces.count + 1);
    codec_require(codec,
                  ladder->top.y > ladder->foot.y && fabs(vec2_length(ladder->out) - 1) < 1e-6 &&
                      ladder->surface > 0 &&
                      plan->surfaces.items[ladder->surface - 1].walkway == WALKWAY_LADDER,
                  "a ladder is not valid");
}

static void code_interior(Codec *codec, Model *model)
{
    Plan *plan = &model->space.plan;
    code_outlines(codec, plan);
    for (size_t i = 0; i < plan->surfaces.count; i++)
        code_surface_tags(codec, &plan->surfaces.items[i]);
    code_faces(codec, &model->space);
    code_faces(codec, &model->footprint);
    code_box(codec, &model->bounds);
    CODEC_LENGTH(codec, &model->outline, 52);
    codec_require(codec, model->outline.count >= 3, "a footprint has no outline");
    code_segments(codec, model->outline.items, model->outline.count);
    CODEC_LENGTH(codec, &model->openings, 52);
    code_segments(codec, model->openings.items, model->openings.count);
    CODEC_LENGTH(codec, &model->ladders, 76);
    for (size_t i = 0; i < model->ladders.count; i++)
        code_ladder(codec, &model->ladders.items[i], plan);
    CODEC_LENGTH(codec, &model->defects, 28);
    for (size_t i = 0; i < model->defects.count; i++) {
        Defect *defect = &model->defects.items[i];
        defect->kind = codec_below(codec, defect->kind, DEFECT_KIND_COUNT);
        codec_vec3(codec, &defect->place, MAX_COORDINATE + 1);
    }
}

static void code_walls(Codec *codec, Space *walls)
{
    if (codec_below(codec, walls->triangles.count > 0, 2))
        code_faces(codec, walls);
}

static void code_elevator(Codec *codec, Elevator *elevator)
{
    Running *running = &elevator->running;
    code_tag(codec, &elevator->car.name);
    code_interior(codec, &elevator->car);
    codec_vec3(codec, &elevator->origin, MAX_COORDINATE);
    code_walls(codec, &elevator->cage);
    running->mode = codec_below(codec, running->mode, ELEVATOR_CALL + 1);
    running->crush = codec_below(codec, running->crush, CRUSH_CONTINUE + 1);
    codec_f64(codec, &running->speed, 0, MAX_RUNNING);
    codec_f64(codec, &running->wait, 0, MAX_RUNNING);
    CODEC_LENGTH(codec, &elevator->stops, 16);
    codec_require(codec,
                  elevator->car.name && elevator->car.space.plan.surfaces.count > 0 &&
                      running->speed > 0 && elevator->stops.count > 0 &&
                      elevator->stops.count <= MAX_STOPS,
                  "an elevator is not valid");
    for (size_t i = 0; i < elevator->stops.count && !codec->fault; i++) {
        Landing *stop = &elevator->stops.items[i];
        codec_f64(codec, &stop->height, i ? stop[-1].height : -MAX_COORDINATE, MAX_COORDINATE);
        code_walls(codec, &stop->gate);
        code_walls(codec, &stop->sides);
    }
}

bool level_has_elevators(const Level *level)
{
    for (size_t i = 0; i < level->models.count; i++)
        if (level->models.items[i].elevators.count > 0)
            return true;
    return false;
}

void code_elevators(Codec *codec, Level *level)
{
    for (size_t i = 0; i < level->models.count && !codec->fault; i++) {
        Model *model = &level->models.items[i];
        CODEC_LENGTH(codec, &model->elevators, 400);
        codec_require(codec,
                      model->elevators.count <= (model_has_interior(model) ? MAX_ELEVATORS : 0),
                      "a model has too many elevators");
        for (size_t k = 0; k < model->elevators.count && !codec->fault; k++)
            code_elevator(codec, &model->elevators.items[k]);
    }
}

bool level_has_interiors(const Level *level)
{
    for (size_t i = 0; i < level->models.count; i++)
        if (model_has_interior(&level->models.items[i]))
            return true;
    return false;
}

void code_interiors(Codec *codec, Level *level)
{
    for (size_t i = 0; i < level->models.count && !codec->fault; i++)
        if (codec_below(codec, model_has_interior(&level->models.items[i]), 2))
            code_interior(codec, &level->models.items[i]);
}
