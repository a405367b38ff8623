/* The sections of a baked file: what each holds, and the checks on it. */
#ifndef FOOTING_SPACE_FILE_SECTIONS_H
#define FOOTING_SPACE_FILE_SECTIONS_H

#include "base/codec.h"
#include "space/level.h"

#define SECTION_TAG_SIZE 4

typedef struct {
    const char *tag;
    /* Changes the level only when reading. It may rely on the sections listed before it. */
    void (*code)(Codec *codec, Level *level);
    /* For a section that is left out of a level that has nothing for it, or else NULL. */
    bool (*is_needed)(const Level *level);
} FileSection;

/* Ends with a NULL tag. */
extern const FileSection LEVEL_SECTIONS[];

/* Parts that several sections have. A face's corners lie within `limit` only if it is unseen, and
 * else within MAX_COORDINATE. */
void code_box(Codec *codec, Box *box);
void code_outlines(Codec *codec, Plan *plan);
void code_face(Codec *codec, Triangle *t, size_t surfaces, uint32_t known_flags, double limit);

#endif
