/* Building pieces for tests, drawn as boxes in OBJ files in the folder of level_files.h. */
#ifndef FOOTING_TESTS_PIECES_H
#define FOOTING_TESTS_PIECES_H

#include <stdio.h>

#include "tests/support/stage.h"

/* A wall 3 m long, 3 m high and 0.2 m thick on the origin, along x, with a way through that is
 * 1.2 m wide and 2.2 m high. */
extern const Box DOORWAY[3];

/* Writes twelve triangles that face outward, or without the bottom ten. */
void obj_write_box(FILE *obj, Box box, const Pose *pose, bool has_bottom);
/* The path of a new file with those statements and then the boxes. */
const char *obj_of_boxes(const char *name, const char *statements, const Box *boxes, size_t count);
/* Opens the stage on a floor at 0, with these members of a manifest's `models`. */
void stage_open_with_models(const char *models);
/* An object of one of the stage's models, whose shapes it borrows. */
ObjectSpec object_of_model(const char *name, Vec3 position, double yaw);

#endif
