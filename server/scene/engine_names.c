#include "scene/engine_names.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    COLONLY,
    CONVCOLONLY,
    RIGID,
    COL,
    CONVCOL
};

/* In the order in which Godot tries them. */
static const NameMark SUFFIXES[] = {
    [COLONLY] = {"-colonly", SCENE_MESH, PROP_STATIC},
    [CONVCOLONLY] = {"-convcolonly", SCENE_HULL, PROP_STATIC},
    [RIGID] = {"-rigid", SCENE_HULL, PROP_RIGID_BODY},
    [COL] = {"-col", SCENE_MESH, PROP_STATIC},
    [CONVCOL] = {"-convcol", SCENE_HULL, PROP_STATIC},
};

/* The hull of a box or a capsule is that shape, even where its turn is baked into its vertices. */
static const NameMark PREFIXES[] = {
    {"UCX_", SCENE_HULL, PROP_STATIC},
    {"UBX_", SCENE_HULL, PROP_STATIC},
    {"UCP_", SCENE_HULL, PROP_STATIC},
    {"USP_", SCENE_SPHERE, PROP_STATIC},
};

/* Where the sign before `word` stands: '-' or '_' at the end of the name, short of the number that
 * tools give a copy, or '$' anywhere. NULL if it isn't there. */
static const char *find_suffix(const char *name, const char *word)
{
    size_t length = strlen(word), end = strlen(name);
    for (const char *sign = name; (sign = strchr(sign, '$')); sign++)
        if (strncasecmp(sign + 1, word, length) == 0 && !isalpha((unsigned char)sign[1 + length]))
            return sign;
    while (end > 0 && strchr("0123456789._ ", name[end - 1]))
        end--;
    if (end <= length)
        return NULL;
    const char *sign = name + end - length - 1;
    return strchr("-_", *sign) && strncasecmp(sign + 1, word, length) == 0 ? sign : NULL;
}

const NameMark *godot_mark(const char *name, bool *is_sure)
{
    for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++) {
        const char *sign = find_suffix(name, SUFFIXES[i].text + 1);
        if (!sign)
            continue;
        /* "col" also stands for a column or a colour. */
        *is_sure = i != RIGID && (i != COL || (*sign != '_' && !isdigit((unsigned char)sign[4])));
        return &SUFFIXES[i];
    }
    return NULL;
}

const NameMark *godot_node_mark(const Scene *scene, uint32_t node, bool *is_sure)
{
    const NameMark *mark = godot_mark(scene_node_name(scene, node), is_sure);
    SceneName mesh = scene->nodes.items[node].mesh;
    if (mark || !mesh)
        return mark;
    mark = godot_mark(scene->text.items + mesh, is_sure);
    return mark == &SUFFIXES[COL] || mark == &SUFFIXES[CONVCOL] ? mark : NULL;
}

bool godot_leaves_out(const char *name)
{
    return find_suffix(name, "noimp") != NULL;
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
