#include "scene/engine_names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Godot turns each of these into an underscore when it names a node. */
#define UNDERSCORES "_.:@/\"%"

/* In the order in which Godot tries them. */
static const NameMark SUFFIXES[] = {
    {"-noimp", .effect = MARK_REMOVES_NODE},
    {"-occ", .effect = MARK_ONLY_DRAWS},
    {"-occonly", .effect = MARK_REMOVES_DRAWN_NODE},
    {"-navmesh", .effect = MARK_REMOVES_MESH},
    {"-colonly", MARK_COLLIDES, SCENE_MESH, PROP_STATIC},
    {"-convcolonly", MARK_COLLIDES, SCENE_HULL, PROP_STATIC},
    {"-rigid", MARK_COLLIDES, SCENE_HULL, PROP_RIGID_BODY},
    {"-col", MARK_COLLIDES, SCENE_MESH, PROP_STATIC},
    {"-convcol", MARK_COLLIDES, SCENE_HULL, PROP_STATIC},
    {"-vehicle", .effect = MARK_ONLY_DRAWS},
    {"-wheel", .effect = MARK_ONLY_DRAWS},
};

/* The hull of a box is that box, even where its turn is baked into its vertices. */
static const NameMark PREFIXES[] = {
    {"UCX_", MARK_COLLIDES_IN_PIECES, SCENE_HULL, PROP_STATIC},
    {"MCDCX_", MARK_COLLIDES_IN_PIECES, SCENE_HULL, PROP_STATIC},
    {"UBX_", MARK_COLLIDES_IN_PIECES, SCENE_HULL, PROP_STATIC},
    {"UCP_", MARK_COLLIDES, SCENE_CAPSULE, PROP_STATIC},
    {"USP_", MARK_COLLIDES, SCENE_SPHERE, PROP_STATIC},
};

/* Where the sign before `word` stands: '$' anywhere, or '-' or '_' at the end of the name, short of
 * the number that tools give a copy. NULL if it isn't there. */
static const char *find_suffix(const char *name, const char *word)
{
    size_t length = strlen(word), end = strlen(name);
    for (const char *sign = name; (sign = strchr(sign, '$')); sign++)
        if (strncasecmp(sign + 1, word, length) == 0)
            return sign;
    while (end > 0 && strchr("0123456789 " UNDERSCORES, name[end - 1]))
        end--;
    if (end <= length)
        return NULL;
    const char *sign = name + end - length - 1;
    return strchr("-" UNDERSCORES, *sign) && strncasecmp(sign + 1, word, length) == 0 ? sign : NULL;
}

/* "col" also stands for a column or a colour. */
static bool is_sure_suffix(const NameMark *mark, const char *sign)
{
    if (strcmp(mark->text, "-col") == 0)
        return strchr("-$", *sign) && !isalnum((unsigned char)sign[strlen(mark->text)]);
    return mark->type != PROP_RIGID_BODY;
}

static const NameMark *find_mark(const char *name, bool is_mesh, bool *is_sure)
{
    for (const NameMark *mark = SUFFIXES; mark < SUFFIXES + COUNT_OF(SUFFIXES); mark++) {
        if (is_mesh && strcmp(mark->text, "-col") != 0 && strcmp(mark->text, "-convcol") != 0)
            continue;
        const char *sign = find_suffix(name, mark->text + 1);
        if (sign) {
            *is_sure = is_sure_suffix(mark, sign);
            return mark;
        }
    }
    return NULL;
}

const NameMark *godot_mark(const char *name, bool *is_sure)
{
    return find_mark(name, false, is_sure);
}

const NameMark *godot_mesh_mark(const char *name, bool *is_sure)
{
    return find_mark(name, true, is_sure);
}

LodName lod_name(const char *name)
{
    size_t whole = strlen(name), uncopied = name_without_number(name, whole, ".");
    LodName parts = {.stem = uncopied, .copy = name + uncopied};
    for (const char *at = name; (at = strcasestr(at, "lod")); at++) {
        const char *digits = at + strlen("lod") + (at[strlen("lod")] == '_');
        if ((at > name && !strchr("_-. ", at[-1])) || !isdigit((unsigned char)*digits))
            continue;
        char *rest;
        unsigned long level = strtoul(digits, &rest, 10);
        if (!isalpha((unsigned char)*rest))
            parts = (LodName){(size_t)(at - name) - (at > name), true, level, rest};
    }
    return parts;
}

const NameMark *unreal_mark(const char *name, bool *is_sure)
{
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++) {
        size_t length = strlen(PREFIXES[i].text);
        if (strncasecmp(name, PREFIXES[i].text, length) == 0) {
            *is_sure = strncmp(name, PREFIXES[i].text, length) == 0;
            return &PREFIXES[i];
        }
    }
    return NULL;
}

size_t name_without_number(const char *name, size_t length, const char *separator)
{
    size_t end = length, width = strlen(separator);
    while (end > 0 && isdigit((unsigned char)name[end - 1]))
        end--;
    bool has_number =
        end < length && end >= width && strncasecmp(name + end - width, separator, width) == 0;
    return has_number ? end - width : length;
}
