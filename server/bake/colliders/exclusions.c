/* The nodes that a manifest's `exclude` leaves out. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "bake/colliders/choice.h"
#include "scene/printable.h"

/* Brackets hold tags, so only * and ? are wild. The caller frees the result. */
static char *escape(const char *pattern)
{
    char *escaped = malloc(2 * strlen(pattern) + 1), *to = escaped;
    for (; to && *pattern; *to++ = *pattern++)
        if (*pattern == '[' || *pattern == '\\')
            *to++ = '\\';
    if (to)
        *to = '\0';
    return escaped;
}

static bool exclude(Choice *choice, const char *pattern)
{
    char *escaped = escape(pattern);
    if (!escaped)
        return FAIL_MEMORY(choice->error);
    bool matches = false;
    for (uint32_t node = 0; node < choice->scene->nodes.count; node++)
        if (fnmatch(escaped, scene_node_name(choice->scene, node), 0) == 0) {
            matches = choice->nodes[node].is_left_out = true;
            choice->nodes[node].rule = "exclude";
        }
    free(escaped);
    if (matches)
        return true;
    error_set(choice->error, ERROR_INVALID, "\"exclude\": no node is named \"%.200s\"", pattern);
    make_printable(choice->error->message);
    return false;
}

bool exclusions_apply(Choice *choice)
{
    for (size_t i = 0; i < choice->file->exclude.count; i++)
        if (!exclude(choice, choice->file->exclude.items[i]))
            return false;
    return true;
}
