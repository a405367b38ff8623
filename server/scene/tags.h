/* What artists say about a node or a material: `key=value` pairs in brackets in its name, or its
 * custom properties. A zeroed Tags has none. Their texts belong to the scene. */
#ifndef FOOTING_SCENE_TAGS_H
#define FOOTING_SCENE_TAGS_H

#include <stdint.h>

#include "base/error.h"
#include "geometry/vec.h"

typedef struct Scene Scene;

typedef enum {
    TAG_PART,
    TAG_SHAPE,
    TAG_BLOCKS,
    TAG_ROOM,
    TAG_CEILING,
    TAG_USER,
    TAG_WALKWAY,
    TAG_SPEED,
    TAG_EDGE,
    TAG_STOPS,
    TAG_WAIT,
    TAG_MODE,
    TAG_CRUSH,
    TAG_LAUNCH,
    TAG_FLOW,
    TAG_MEDIUM,
    TAG_ONE_WAY,
    TAG_CARRIES,
    TAG_KEY_COUNT
} TagKey;

typedef struct {
    bool given;
    bool bad;      /* its value is none that the key takes */
    uint32_t text; /* a SceneName: the value, a keyword in lower case; if bad, the complaint */
    double number; /* of `ceiling`, `speed` and `wait`; 0 or 1 for a flag */
} Tag;

typedef struct {
    Tag by_key[TAG_KEY_COUNT];
} Tags;

const char *tags_key_name(TagKey key);

/* Each adds to `tags`, over what is there. An unknown key is passed over, and a bad value is kept
 * for tags_check, since a studio may use the same key for something else. */
bool tags_read_name(Tags *tags, const char *name, Scene *scene, Error *error);
/* `value` is NULL for one that is no text, flag, number or list of three numbers. */
bool tags_read_property(Tags *tags, const char *key, const char *value, Scene *scene, Error *error);

#define TAG_TEXT_SIZE 80

/* Three numbers of a property as such a value. */
const char *tags_spell_vector(char text[static TAG_TEXT_SIZE], double x, double y, double z);

/* Keeps the scene's tags numbered `*number` with `own` laid over them, and gives their number. */
bool tags_overlay(Scene *scene, const Tags *own, uint32_t *number, Error *error);
/* Fails, naming the key, if the scene's tags with that number give it a bad value. For whoever is
 * about to use that key; the caller names the node. */
bool tags_check(const Scene *scene, uint32_t number, TagKey key, Error *error);
/* NULL unless the scene's tags with that number have the key, with a good value. */
const Tag *tags_find(const Scene *scene, uint32_t number, TagKey key);
bool tags_say(const Scene *scene, uint32_t number, TagKey key, const char *keyword);
/* The numbers in the text of `launch` or `flow`, and how many there are: 1, 3, or 0 if it is bad.
 */
int tags_velocity(const char *text, Vec3 *velocity);
/* Takes the next height off the text of `stops`. False at its end, or at what is no height. */
bool tags_next_height(const char **rest, double *height);

#endif
