#include "scene/opengex/ddl.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/order.h"
#include "scene/source_text.h"

void ddl_free(Ddl *ddl)
{
    free(ddl->items.items);
    free(ddl->values.items);
    free(ddl->text.items);
    free(ddl->names.items);
    *ddl = (Ddl){0};
}

void ddl_locate(const Ddl *ddl, size_t at)
{
    error_locate(ddl->error, ddl->source, ddl->source + at);
}

bool ddl_is(const Ddl *ddl, const DdlItem *item, const char *word)
{
    return item->word.length == strlen(word) &&
           memcmp(ddl->source + item->word.at, word, item->word.length) == 0;
}

const DdlItem *ddl_child(const Ddl *ddl, const DdlItem *item, const char *word)
{
    if (!item)
        return NULL;
    DDL_EACH (child, item)
        if (ddl_is(ddl, child, word))
            return child;
    return NULL;
}

const DdlItem *ddl_data(const DdlItem *item)
{
    if (!item)
        return NULL;
    DDL_EACH (child, item)
        if (child->kind != DDL_STRUCTURE)
            return child;
    return NULL;
}

static const char *first_text(const Ddl *ddl, const DdlItem *data, DdlKind kind)
{
    if (!data || data->kind != kind || data->count == 0)
        return NULL;
    return ddl->text.items + ddl->values.items[data->first_value].text;
}

const char *ddl_string(const Ddl *ddl, const DdlItem *data)
{
    return first_text(ddl, data, DDL_STRING);
}

const DdlValue *ddl_numbers(const Ddl *ddl, const DdlItem *data)
{
    bool holds = data && data->kind >= DDL_BOOL && data->kind <= DDL_REAL && data->count > 0;
    return holds ? ddl->values.items + data->first_value : NULL;
}

bool ddl_read_numbers(const Ddl *ddl, const DdlItem *item, size_t count, double *numbers)
{
    const DdlItem *data = ddl_data(item);
    const DdlValue *values = ddl_numbers(ddl, data);
    if (!values || data->count != count)
        return DDL_FAIL(ddl, item, "expected %zu number%s in this structure", count,
                        count == 1 ? "" : "s");
    for (size_t i = 0; i < count; i++) {
        numbers[i] = values[i].number;
        if (!isfinite(numbers[i]))
            return DDL_FAIL(ddl, data, "number %zu is not finite", i + 1);
    }
    return true;
}

/* Of a key that is given twice, the last counts. */
static const DdlItem *find_property(const Ddl *ddl, const DdlItem *item, const char *key)
{
    for (const DdlItem *property = item + item->property_count; property > item; property--)
        if (ddl_is(ddl, property, key))
            return property;
    return NULL;
}

const char *ddl_text_property(const Ddl *ddl, const DdlItem *item, const char *key,
                              const char *otherwise)
{
    const DdlItem *property = find_property(ddl, item, key);
    const char *text = ddl_string(ddl, property);
    return !property ? otherwise : text ? text : "";
}

double ddl_number_property(const Ddl *ddl, const DdlItem *item, const char *key, double otherwise)
{
    const DdlItem *property = find_property(ddl, item, key);
    const DdlValue *value = ddl_numbers(ddl, property);
    return !property ? otherwise : value ? value->number : NAN;
}

static int compare_names(const void *left, const void *right)
{
    const DdlName *a = left, *b = right;
    if (a->scope != b->scope)
        return ORDER(a->scope, b->scope);
    if (a->length != b->length)
        return ORDER(a->length, b->length);
    return memcmp(a->text, b->text, a->length);
}

void ddl_sort_names(Ddl *ddl)
{
    if (ddl->names.count > 0)
        qsort(ddl->names.items, ddl->names.count, sizeof(DdlName), compare_names);
}

/* Looks for the first name of `path`. */
static const DdlName *find_name(const Ddl *ddl, const char *path, uint32_t scope)
{
    DdlName key = {.text = path, .length = 1 + (uint32_t)strcspn(path + 1, "%"), .scope = scope};
    if (ddl->names.count == 0)
        return NULL;
    return bsearch(&key, ddl->names.items, ddl->names.count, sizeof key, compare_names);
}

static bool is_repeated(const Ddl *ddl, const DdlName *name)
{
    return (name > ddl->names.items && compare_names(name - 1, name) == 0) ||
           (name + 1 < ddl->names.items + ddl->names.count && compare_names(name + 1, name) == 0);
}

bool ddl_follow(const Ddl *ddl, const DdlItem *item, const DdlItem **target)
{
    const DdlItem *data = ddl_data(item);
    const char *path = first_text(ddl, data, DDL_REF);
    *target = NULL;
    if (!path)
        return DDL_FAIL(ddl, item, "expected a reference in this structure");
    if (!*path)
        return true;
    /* A local name is looked for outwards from where it is used. */
    uint32_t scope = *path == '$' ? 0 : data->parent;
    while (scope > 0 && !find_name(ddl, path, scope))
        scope = ddl->items.items[scope].parent;
    for (const char *rest = path; *rest;) {
        const DdlName *name = find_name(ddl, rest, scope);
        if (!name || is_repeated(ddl, name))
            return DDL_FAIL(ddl, data, "%s is named %.100s",
                            name ? "more than one structure" : "nothing", path);
        scope = name->item;
        rest += name->length;
    }
    *target = &ddl->items.items[scope];
    return true;
}
