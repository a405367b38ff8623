/* A base as players build one, from a seed: three storeys of 3 m rooms, with floors, walls,
 * doorways, stairs and ramps, on a plain at height 0. It can be placed as objects, or baked. */
#ifndef FOOTING_TESTS_BASE_H
#define FOOTING_TESTS_BASE_H

#include "base/random.h"
#include "world/object/object.h"

#define BASE_STEPS 12

typedef struct {
    Shape boxes[BASE_STEPS];
    size_t count;
    Vec3 position;
    Quat rotation;
} BasePiece;

/* Its owner frees the pieces. */
typedef struct {
    ARRAY(BasePiece) pieces;
    int side; /* in rooms */
    Pose pose;
} Base;

/* It has about nine pieces for each room of its plan, or none without memory. */
Base base_make(uint64_t seed, int side, double yaw);
/* It borrows the piece's boxes. */
ObjectSpec base_object(BasePiece *piece);
/* The plain with the first `count` pieces in it. */
Level *base_bake(Base *base, size_t count, Error *error);
/* A place in any room, at the height of its floor. It may not be free. */
Vec3 base_any_place(const Base *base, Random *dice);

#endif
