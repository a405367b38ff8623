/* The sections of a baked file: what each holds, and the checks on it. */
#ifndef FOOTING_SPACE_LEVEL_SECTIONS_H
#define FOOTING_SPACE_LEVEL_SECTIONS_H

#include "space/codec.h"
#include "space/level.h"

#define SECTION_TAG_SIZE 4

typedef struct {
    const char *tag;
    /* Changes the level only when reading. It may rely on the sections listed before it. */
    void (*code)(Codec *codec, Level *level);
    /* For a section that is left out of a level that has nothing for it, or else NULL. */
    bool (*is_needed)(const Level *level);
} Section;

/* Ends with a NULL tag. */
extern const Section LEVEL_SECTIONS[];

#endif
