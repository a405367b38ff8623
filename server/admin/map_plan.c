/* What the map is told of a level, which never changes: its storeys, and pictures of them. Both are
 * made on another thread. */
#include "admin/atlas_shelf.h"
#include "admin/map_values.h"
#include "admin/responders.h"
#include "atlas/plan_image.h"

#define MOST_LABELS 5000
/* A large level keeps a thread for seconds, and other answers need the rest. */
#define MOST_UNDER_WAY 2
/* A tile is two to this power metres wide. */
#define LEAST_ZOOM 0
#define MOST_ZOOM 22

typedef struct {
    ShelvedAtlas *shelved;
    Level *level; /* held, if the atlas is yet to be made */
} PlanJob;

typedef struct {
    ShelvedAtlas *shelved;
    size_t sheet;
    PlanSquare square;
} TileJob;

static void describe_storeys(Map *sheet, const Storeys *storeys)
{
    write_array(map_key(sheet, "storeys"), storeys->list.count);
    for (size_t i = 0; i < storeys->list.count; i++) {
        Map map = write_map(sheet->writer, AXES_IDENTITY);
        map_integer(&map, "number", storeys->list.items[i].number);
        map_number(&map, "area", round(storeys->list.items[i].area));
    }
}

static void describe_rooms(Map *sheet, const FloorGraph *floors)
{
    List rooms = {0};
    for (size_t i = 0; i < floors->pieces.count && rooms.count < MOST_LABELS; i++) {
        const FloorPiece *piece = &floors->pieces.items[i];
        if (!piece->surface->room || piece->surface->walkway || piece->area <= 0)
            continue;
        Map map = write_map(list_item(&rooms), AXES_IDENTITY);
        map_text(&map, "name", piece->surface->room);
        map_integer(&map, "storey", piece->storey);
        map_rectangle(&map, "bounds", piece->bounds);
    }
    map_list(sheet, "rooms", &rooms);
}

static void describe_sheet(Writer *writer, const Storeys *storeys, const Model *model)
{
    static const Envelope none;
    Map sheet = write_map(writer, AXES_IDENTITY);
    map_text(&sheet, "name", model ? model->name : "");
    map_rectangle(&sheet, "bounds", storeys->floors.space->bounds);
    map_rectangle(&sheet, "frame", storeys->frame);
    describe_storeys(&sheet, storeys);
    describe_rooms(&sheet, &storeys->floors);
    describe_outline(&sheet, model ? &model->envelope : &none, QUAT_IDENTITY, 0);
}

static void describe_zones(Map *plan, const Level *level)
{
    write_array(map_key(plan, "zones"), level->zones.count);
    for (size_t i = 0; i < level->zones.count; i++) {
        const Zone *zone = &level->zones.items[i];
        Map map = write_map(plan->writer, AXES_IDENTITY);
        map_text(&map, "name", zone->name);
        write_array(map_key(&map, "outline"), 2 * zone->outline.count);
        for (size_t k = 0; k < zone->outline.count; k++)
            write_place(map.writer, zone->outline.items[k]);
    }
}

static void describe_colours(Map *plan)
{
    List colours = {0};
    for (const PlanColour *colour = PLAN_COLOURS; colour->name; colour++) {
        Map map = write_map(list_item(&colours), AXES_IDENTITY);
        map_text(&map, "name", colour->name);
        map_integer(&map, "rgb", colour->rgb);
    }
    map_list(plan, "colours", &colours);
}

static void write_plan(Request *request, void *context, Error *error)
{
    const PlanJob *job = context;
    Atlas *atlas = &job->shelved->atlas;
    if (job->level && !atlas_make(atlas, job->level)) {
        error_set(error, ERROR_SYSTEM, "out of memory");
        return;
    }
    const Level *level = atlas->level;
    Map plan = write_map(&request->result, level->wire_axes);
    map_integer(&plan, "plan", job->shelved->number);
    map_vector(&plan, "right", &(Vec3){1, 0, 0});
    map_vector(&plan, "down", &(Vec3){0, 0, 1});
    describe_colours(&plan);
    describe_zones(&plan, level);
    write_array(map_key(&plan, "sheets"), atlas->sheet_count);
    for (size_t i = 0; i < atlas->sheet_count; i++)
        describe_sheet(plan.writer, &atlas->sheets[i], i ? &level->models.items[i - 1] : NULL);
}

static void end_plan(Request *request, void *context, Error *error)
{
    const PlanJob *job = context;
    if (job->level && !error->code)
        atlas_shelf_add(request->atlases, job->shelved);
    request->atlases->under_way -= job->level != NULL;
    shelved_atlas_release(job->shelved);
    level_release(job->level);
}

bool get_map_plan(Request *request)
{
    Level *level = world_level(request->instance->world);
    PlanJob job = {.shelved = atlas_shelf_find(request->atlases, level)};
    if (!job.shelved) {
        if (request->atlases->under_way == MOST_UNDER_WAY)
            return FAIL(&request->error, ERROR_BLOCKED,
                        "plans are being made; try again after them");
        job.shelved = calloc(1, sizeof *job.shelved);
        if (!job.shelved)
            return FAIL_MEMORY(&request->error);
        job.shelved->number = (request->service->boot + request->atlases->made++) % MAX_ID + 1;
        job.level = level_hold(level);
        request->atlases->under_way++;
    }
    job.shelved->holders++;
    if (request_defer(request, &(Errand){write_plan, end_plan}, &job, sizeof job))
        return true;
    end_plan(request, &job, &request->error);
    return false;
}

static void paint_tile(Request *request, void *context, Error *error)
{
    const TileJob *job = context;
    request->content =
        plan_image(&job->shelved->atlas.sheets[job->sheet], job->square, &request->content_size);
    if (request->content)
        request->content_type = "image/png";
    else
        error_set(error, ERROR_SYSTEM, "out of memory");
}

static void end_tile(Request *request, void *context, Error *error)
{
    (void)request, (void)error;
    shelved_atlas_release(((TileJob *)context)->shelved);
}

bool get_map_tile(Request *request)
{
    ShelvedAtlas *shelved =
        atlas_shelf_find(request->atlases, world_level(request->instance->world));
    int64_t plan = shelved ? shelved->number : 0, sheet = 0, storey = 0, zoom = 6, x = 0, y = 0;
    if (!request_integer(request, "plan", 1, MAX_ID, &plan))
        return false;
    if (!shelved || plan != shelved->number)
        return FAIL(&request->error, ERROR_NOT_FOUND, "that plan is gone: ask for map/plan again");
    if (!request_integer(request, "sheet", 0, (int64_t)shelved->atlas.sheet_count - 1, &sheet) ||
        !request_integer(request, "storey", INT32_MIN, INT32_MAX, &storey) ||
        !request_integer(request, "zoom", LEAST_ZOOM, MOST_ZOOM, &zoom) ||
        !request_integer(request, "x", 0, 1 << MOST_ZOOM, &x) ||
        !request_integer(request, "y", 0, 1 << MOST_ZOOM, &y))
        return false;
    /* Tiles are counted from a metre beyond the sheet, so that its outer walls are whole. */
    Box bounds = shelved->atlas.sheets[sheet].floors.space->bounds;
    Vec2 first = box_is_empty(bounds) ? vec2(0, 0)
                                      : vec2(round(bounds.min.x * 100) / 100 - 1,
                                             round(bounds.min.z * 100) / 100 - 1);
    double side = ldexp(1, (int)zoom);
    Vec2 corner = vec2_add(first, vec2((double)x * side, (double)y * side));
    TileJob job = {shelved, (size_t)sheet, {(int)storey, corner, side, sheet > 0}};
    bool ok = request_defer(request, &(Errand){paint_tile, end_tile}, &job, sizeof job);
    shelved->holders += ok;
    return ok;
}
