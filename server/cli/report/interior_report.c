#include "cli/report/interior_report.h"

#include <stdio.h>

#include "cli/report/parts.h"
#include "world/world.h"

static void print_portals(const Plan *plan, const Chain *chain)
{
    for (uint32_t i = 0; i < chain->segment_count; i++) {
        const Segment *segment = &plan->segments.items[chain->first_segment + i];
        if (segment->kind == SEGMENT_PORTAL && segment->neighbour)
            printf(", portal to %u", segment->neighbour);
        else if (segment->kind == SEGMENT_PORTAL)
            printf(", door");
    }
}

static void print_surface(const Plan *plan, size_t index)
{
    const Surface *surface = &plan->surfaces.items[index];
    printf("    surface %zu: %s", index + 1,
           surface->walkway ? walkway_name(surface->walkway) : "room");
    if (surface->room)
        printf(" \"%s\"", surface->room);
    printf(", %.1f m²", surface->area);
    if (surface->ceiling > 0)
        printf(", ceiling %g m", surface->ceiling);
    if (surface->speed > 0)
        printf(", speed %g m/s", surface->speed);
    printf(", %u chain%s", surface->chain_count, surface->chain_count == 1 ? "" : "s");
    for (uint32_t i = 0; i < surface->chain_count; i++)
        print_portals(plan, &plan->chains.items[surface->first_chain + i]);
    putchar('\n');
}

static void print_elevator(const Elevator *elevator)
{
    const Running *running = &elevator->running;
    printf("    elevator \"%s\": %s, %g m/s, wait %g s, crush %s, stops at", elevator->car.name,
           ELEVATOR_MODES[running->mode], running->speed, running->wait,
           CRUSH_RULES[running->crush]);
    for (size_t i = 0; i < elevator->stops.count; i++)
        printf("%s %g%s", i ? "," : "", elevator->stops.items[i].height,
               elevator->stops.items[i].gate.grid ? "" : " (no gate)");
    putchar('\n');
}

void interior_report_text(const Level *level, const Model *model, size_t most)
{
    const Plan *plan = &model->space.plan;
    for (size_t i = 0; i < plan->surfaces.count && i < most; i++)
        print_surface(plan, i);
    report_rest(4, plan->surfaces.count, most);
    for (size_t i = 0; i < model->elevators.count && i < most; i++)
        print_elevator(&model->elevators.items[i]);
    for (size_t i = 0; i < model->ladders.count && i < most; i++) {
        Vec3 foot = axes_out(level->world_axes, model->ladders.items[i].foot);
        Vec3 top = axes_out(level->world_axes, model->ladders.items[i].top);
        printf("    ladder from (%.3f, %.3f, %.3f) to (%.3f, %.3f, %.3f)\n", foot.x, foot.y, foot.z,
               top.x, top.y, top.z);
    }
}

/* 0 stands for none. */
static bool add_amount(cJSON *item, const char *key, double amount)
{
    return amount > 0 ? cJSON_AddNumberToObject(item, key, amount)
                      : cJSON_AddNullToObject(item, key);
}

static bool add_segments(cJSON *list, const Level *level, const Segment *segments, size_t count)
{
    bool ok = list != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        cJSON *item = report_add_item(list);
        ok = report_add_text(item, "kind", SEGMENT_NAMES[segments[i].kind]) &&
             report_add_point(item, "from", level, segments[i].from) &&
             report_add_point(item, "to", level, segments[i].to) &&
             add_amount(item, "neighbour", segments[i].neighbour);
    }
    return ok;
}

static bool add_surface(cJSON *list, const Level *level, const Plan *plan, size_t index)
{
    const Surface *surface = &plan->surfaces.items[index];
    cJSON *item = report_add_item(list);
    bool ok = add_amount(item, "surface", (double)index + 1) &&
              report_add_text(item, "room", surface->room) &&
              report_add_text(item, "user", surface->user) &&
              report_add_text(item, "walkway", walkway_name(surface->walkway)) &&
              add_amount(item, "ceiling", surface->ceiling) &&
              add_amount(item, "speed", surface->speed) &&
              add_amount(item, "area", surface->area) &&
              report_add_bounds(item, level, surface->bounds);
    cJSON *chains = ok ? cJSON_AddArrayToObject(item, "chains") : NULL;
    ok = chains != NULL;
    for (uint32_t i = 0; ok && i < surface->chain_count; i++) {
        const Chain *chain = &plan->chains.items[surface->first_chain + i];
        cJSON *segments = cJSON_CreateArray();
        ok = cJSON_AddItemToArray(chains, segments) &&
             add_segments(segments, level, &plan->segments.items[chain->first_segment],
                          chain->segment_count);
    }
    return ok;
}

static bool add_ladder(cJSON *list, const Level *level, const Ladder *ladder)
{
    cJSON *item = report_add_item(list);
    return add_amount(item, "surface", ladder->surface) &&
           report_add_point(item, "foot", level, ladder->foot) &&
           report_add_point(item, "top", level, ladder->top) &&
           report_add_point(item, "out", level, vec2_at(ladder->out, 0)) &&
           add_amount(item, "width", 2 * ladder->half_width);
}

static bool add_elevator(cJSON *list, const Level *level, const Elevator *elevator)
{
    const Running *running = &elevator->running;
    cJSON *item = report_add_item(list);
    bool ok = report_add_text(item, "name", elevator->car.name) &&
              report_add_point(item, "position", level, elevator->origin) &&
              report_add_text(item, "mode", ELEVATOR_MODES[running->mode]) &&
              report_add_text(item, "crush", CRUSH_RULES[running->crush]) &&
              add_amount(item, "speed", running->speed) &&
              cJSON_AddNumberToObject(item, "wait", running->wait);
    cJSON *stops = ok ? cJSON_AddArrayToObject(item, "stops") : NULL;
    ok = stops != NULL;
    for (size_t i = 0; ok && i < elevator->stops.count; i++)
        ok = cJSON_AddItemToArray(stops, cJSON_CreateNumber(elevator->stops.items[i].height));
    return ok;
}

bool interior_report_json(cJSON *item, const Level *level, const Model *model)
{
    if (!model_has_interior(model))
        return true;
    cJSON *surfaces = cJSON_AddArrayToObject(item, "surfaces");
    cJSON *ladders = cJSON_AddArrayToObject(item, "ladders");
    cJSON *elevators = cJSON_AddArrayToObject(item, "elevators");
    bool ok = surfaces && ladders && elevators;
    for (size_t i = 0; ok && i < model->elevators.count; i++)
        ok = add_elevator(elevators, level, &model->elevators.items[i]);
    for (size_t i = 0; ok && i < model->space.plan.surfaces.count; i++)
        ok = add_surface(surfaces, level, &model->space.plan, i);
    for (size_t i = 0; ok && i < model->ladders.count; i++)
        ok = add_ladder(ladders, level, &model->ladders.items[i]);
    return ok &&
           add_segments(cJSON_AddArrayToObject(item, "openings"), level, model->openings.items,
                        model->openings.count) &&
           add_segments(cJSON_AddArrayToObject(item, "footprint"), level, model->outline.items,
                        model->outline.count);
}
