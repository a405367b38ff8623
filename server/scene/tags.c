#include "scene/tags.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "scene/scene.h"

#define BLANKS " \t"
#define BETWEEN_HEIGHTS " \t/;"
#define BETWEEN_SPEEDS " \t/;,()"
#define MAX_TAG_NUMBER 1e6

/* A key with neither keywords nor a unit takes any text. */
static const struct {
    const char *name;
    const char *keywords[3];
    const char *unit;
} KEYS[TAG_KEY_COUNT] = {
    [TAG_PART] = {"part", .keywords = {"interior", "exterior", "envelope"}},
    [TAG_SHAPE] = {"shape", .keywords = {"cylinder", "sphere", "box"}},
    [TAG_BLOCKS] = {"blocks", .keywords = {"move", "sight", "both"}},
    [TAG_ROOM] = {.name = "room"},
    [TAG_CEILING] = {"ceiling", .unit = "metres"},
    [TAG_USER] = {.name = "user"},
    [TAG_WALKWAY] = {"walkway", .keywords = {"stairs", "ladder", "elevator"}},
    [TAG_SPEED] = {"speed", .unit = "metres a second"},
    [TAG_EDGE] = {"edge", .keywords = {"wall", "door", "open"}},
    [TAG_STOPS] = {.name = "stops"},
    [TAG_WAIT] = {"wait", .unit = "seconds"},
    [TAG_MODE] = {"mode", .keywords = {"loop", "call"}},
    [TAG_CRUSH] = {"crush", .keywords = {"stop", "reverse", "continue"}},
    [TAG_LAUNCH] = {.name = "launch"},
    [TAG_FLOW] = {.name = "flow"},
    [TAG_MEDIUM] = {"medium", .keywords = {"water", "ladder", "none"}},
    [TAG_ONE_WAY] = {.name = "one_way"},
    [TAG_CARRIES] = {.name = "carries"},
};

const char *tags_key_name(TagKey key)
{
    return KEYS[key].name;
}

static char *trim(char *text)
{
    text += strspn(text, BLANKS);
    for (char *end = text + strlen(text); end > text && strchr(BLANKS, end[-1]);)
        *--end = '\0';
    return text;
}

/* Whether `text` is `word`, in any letter case and with any blanks round it. */
static bool spells(const char *text, const char *word)
{
    text += strspn(text, BLANKS);
    size_t length = strlen(word);
    return strncasecmp(text, word, length) == 0 && !text[length + strspn(text + length, BLANKS)];
}

static bool read_keyword(TagKey key, const char **value, Error *error)
{
    const char *const *keywords = KEYS[key].keywords;
    for (size_t i = 0; i < COUNT_OF(KEYS[key].keywords); i++)
        if (keywords[i] && spells(*value, keywords[i])) {
            *value = keywords[i];
            return true;
        }
    return FAIL(error, ERROR_INVALID, "tag \"%s\" must be %s%s%s or %s, not \"%.100s\"",
                KEYS[key].name, keywords[0], keywords[2] ? ", " : "",
                keywords[2] ? keywords[1] : "", keywords[keywords[2] ? 2 : 1], *value);
}

static bool read_number(TagKey key, const char *value, double *number, Error *error)
{
    char *end;
    *number = strtod(value, &end);
    bool is_enough = key == TAG_WAIT ? *number >= 0 && end > value : *number > 0;
    return (spells(end, "") && is_enough && *number <= MAX_TAG_NUMBER) ||
           FAIL(error, ERROR_INVALID,
                "tag \"%s\" must be a number of %s, %s 0 and at most %.0f, not \"%.100s\"",
                KEYS[key].name, KEYS[key].unit, key == TAG_WAIT ? "at least" : "above",
                MAX_TAG_NUMBER, value);
}

bool tags_next_height(const char **rest, double *height)
{
    char *end;
    *rest += strspn(*rest, BETWEEN_HEIGHTS);
    *height = strtod(*rest, &end);
    if (end == *rest || !strchr(BETWEEN_HEIGHTS, *end) || !(fabs(*height) <= MAX_TAG_NUMBER))
        return false;
    *rest = end;
    return true;
}

/* In a name a comma ends the tag, which leaves one height. */
static bool read_heights(const char *value, Error *error)
{
    const char *rest = value;
    int count = 0;
    for (double height; tags_next_height(&rest, &height);)
        count++;
    return (count >= 2 && !*rest) ||
           FAIL(error, ERROR_INVALID,
                "tag \"stops\" must be two or more heights in metres, as in 0/3/6, not \"%.100s\"",
                value);
}

const char *tags_spell_vector(char text[static TAG_TEXT_SIZE], double x, double y, double z)
{
    snprintf(text, TAG_TEXT_SIZE, "%.7g/%.7g/%.7g", x, y, z);
    return text;
}

int tags_velocity(const char *text, Vec3 *velocity)
{
    double parts[3] = {0};
    int count = 0;
    for (char *end; *(text += strspn(text, BETWEEN_SPEEDS)); text = end) {
        double part = strtod(text, &end);
        if (count == 3 || end == text || !strchr(BETWEEN_SPEEDS, *end) ||
            !(fabs(part) <= MAX_OBJECT_SPEED))
            return 0;
        parts[count++] = part;
    }
    *velocity = vec3(parts[0], parts[1], parts[2]);
    return count == 2 ? 0 : count;
}

static bool read_velocity(TagKey key, const char *value, Error *error)
{
    Vec3 velocity;
    int count = tags_velocity(value, &velocity);
    return count == 3 || (count == 1 && key == TAG_LAUNCH) ||
           FAIL(error, ERROR_INVALID,
                "tag \"%s\" must be three speeds of at most %g m/s, as in 0/10/2,%s not \"%.100s\"",
                KEYS[key].name, MAX_OBJECT_SPEED, key == TAG_LAUNCH ? " or one upward," : "",
                value);
}

static bool read_flag(TagKey key, const char *value, double *number, Error *error)
{
    static const char *const words[] = {"false", "true", "0", "1", "no", "yes"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (spells(value, words[i])) {
            *number = (double)(i % 2);
            return true;
        }
    return FAIL(error, ERROR_INVALID, "tag \"%s\" must be true or false, not \"%.100s\"",
                KEYS[key].name, value);
}

static bool read_value(TagKey key, const char **value, double *number, Error *error)
{
    if (!*value)
        return FAIL(error, ERROR_INVALID, "tag \"%s\" must be text or a number", KEYS[key].name);
    if (key == TAG_LAUNCH || key == TAG_FLOW)
        return read_velocity(key, *value, error);
    if (key == TAG_ONE_WAY || key == TAG_CARRIES)
        return read_flag(key, *value, number, error);
    if (key == TAG_STOPS)
        return read_heights(*value, error);
    return (!KEYS[key].keywords[0] || read_keyword(key, value, error)) &&
           (!KEYS[key].unit || read_number(key, *value, number, error));
}

bool tags_read_property(Tags *tags, const char *key, const char *value, Scene *scene, Error *error)
{
    TagKey known = 0;
    while (known < TAG_KEY_COUNT && !spells(key, KEYS[known].name))
        known++;
    if (known == TAG_KEY_COUNT)
        return true;
    Tag *tag = &tags->by_key[known];
    Error complaint;
    *tag = (Tag){.given = true};
    tag->bad = !read_value(known, &value, &tag->number, &complaint);
    return scene_add_name(scene, tag->bad ? complaint.message : value, &tag->text, error);
}

/* `list` is what stands between two brackets. */
static bool read_list(Tags *tags, char *list, Scene *scene, Error *error)
{
    for (char *pair; (pair = strsep(&list, ","));) {
        const char *key = strsep(&pair, "=");
        /* The commas of a velocity don't end its tag. */
        while (pair && (spells(key, "launch") || spells(key, "flow")) && list &&
               list[strcspn(list, ",=")] != '=') {
            list[-1] = '/';
            strsep(&list, ",");
        }
        if (!pair && (spells(key, "one_way") || spells(key, "carries")) &&
            !tags_read_property(tags, key, "true", scene, error))
            return false;
        if (pair && !tags_read_property(tags, key, trim(pair), scene, error))
            return false;
    }
    return true;
}

/* Tools cut long names short, and a tag that was silently lost would change the level. */
static bool check_unclosed(char *list, Scene *scene, Error *error)
{
    Tags found = {0};
    if (!read_list(&found, list, scene, error))
        return false;
    for (int key = 0; key < TAG_KEY_COUNT; key++)
        if (found.by_key[key].given)
            return FAIL(error, ERROR_INVALID, "tag \"%s\" has no closing bracket", KEYS[key].name);
    return true;
}

bool tags_read_name(Tags *tags, const char *name, Scene *scene, Error *error)
{
    char *copy = strdup(name), *rest = copy;
    bool ok = copy || FAIL_MEMORY(error);
    while (ok && rest) {
        char *opening = strrchr(strsep(&rest, "]"), '[');
        if (opening)
            ok = rest ? read_list(tags, opening + 1, scene, error)
                      : check_unclosed(opening + 1, scene, error);
    }
    free(copy);
    return ok;
}

bool tags_overlay(Scene *scene, const Tags *own, uint32_t *number, Error *error)
{
    Tags both = *number ? scene->tags.items[*number - 1] : (Tags){0};
    bool adds = false;
    for (int key = 0; key < TAG_KEY_COUNT; key++)
        if (own->by_key[key].given) {
            both.by_key[key] = own->by_key[key];
            adds = true;
        }
    if (!adds)
        return true;
    if (!ARRAY_PUSH(&scene->tags, both))
        return FAIL_MEMORY(error);
    *number = (uint32_t)scene->tags.count;
    return true;
}

bool tags_check(const Scene *scene, uint32_t number, TagKey key, Error *error)
{
    const Tag *tag = number ? &scene->tags.items[number - 1].by_key[key] : NULL;
    return !tag || !tag->bad || FAIL(error, ERROR_INVALID, "%s", scene->text.items + tag->text);
}

const Tag *tags_find(const Scene *scene, uint32_t number, TagKey key)
{
    const Tag *tag = number ? &scene->tags.items[number - 1].by_key[key] : NULL;
    return tag && tag->given && !tag->bad ? tag : NULL;
}

bool tags_say(const Scene *scene, uint32_t number, TagKey key, const char *keyword)
{
    const Tag *tag = tags_find(scene, number, key);
    return tag && strcmp(scene->text.items + tag->text, keyword) == 0;
}
