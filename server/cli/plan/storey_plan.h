/* Draws interiors as SVG, a storey at a time: rooms, walls, doors, stairs and ladders. */
#ifndef FOOTING_CLI_PLAN_STOREY_PLAN_H
#define FOOTING_CLI_PLAN_STOREY_PLAN_H

#include "cli/plan/sheet.h"

/* Its footprint and ground floor, where they stand on the map. */
void storey_plan_write_building(const Sheet *sheet, const FixedBuilding *building);

/* The room, in pixels, that the plans of all the models' storeys take beside the map. */
Vec2 storey_plans_size(const Level *level, bool has_map);
void storey_plans_write(const Sheet *sheet);

#endif
