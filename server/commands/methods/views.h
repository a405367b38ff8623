/* What the methods and the admin port say about bodies, buildings and vehicles. Each function adds
 * keys to a map, and borrows the rest. */
#ifndef FOOTING_COMMANDS_METHODS_VIEWS_H
#define FOOTING_COMMANDS_METHODS_VIEWS_H

#include "commands/call.h"
#include "commands/paging.h"
#include "world/frame/frame.h"
#include "world/object/object_move.h"

/* Nil unless it is known. */
void map_number_if(Map *map, const char *key, bool known, double value);
void describe_bounds(Map *map, Box bounds);
void describe_box(Map *map, const char *key, Box bounds);
/* How a sweep ended. */
void describe_motion(Map *map, const MotionResult *motion);

bool describe_body(Map *map, const World *world, Id id, Error *error);

typedef void FrameDescriber(Map *map, const World *world, const Frame *frame);
FrameDescriber describe_building, describe_vehicle;

/* These write the page's list and `more`, and end the page. */
bool describe_bodies(Map *map, const World *world, IdPage *page, Error *error);
bool describe_frames(Map *map, const char *key, const World *world, IdPage *page,
                     FrameDescriber *describe, Error *error);
/* Answers with a page of the frames of one kind, under `key`; with the keys `owner` and `name`,
 * only of those that match. */
bool list_frames(Call *call, FrameKind kind, const char *key, FrameDescriber *describe);

#endif
