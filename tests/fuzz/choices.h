/* Turns an input's bytes into choices that make sense in a world: mostly things that are there and
 * places near them, and now and then a number at the edge. Past its end every byte is 0. */
#ifndef FOOTING_TESTS_FUZZ_CHOICES_H
#define FOOTING_TESTS_FUZZ_CHOICES_H

#include "world/world.h"

typedef struct {
    const uint8_t *next, *end;
    const World *world;
} Choices;

/* From 0 to below `count`, which is at most 65,536. */
size_t choose(Choices *choices, size_t count);
/* True once in `times`, and never past the end. */
bool choose_rarely(Choices *choices, size_t times);
/* Mostly from 0 to `usual`. */
double choose_size(Choices *choices, double usual);
/* Mostly within `reach` in the plan, and level. */
Vec3 choose_offset(Choices *choices, double reach);
/* In the world, or in the frame `parent`. */
Vec3 choose_place(Choices *choices, Id parent);
/* `kind` is what a method's name has before its dot. */
Id choose_id(Choices *choices, const char *kind);

#endif
