/* OpenDDL's grammar: structures, their properties, and lists of values. */
#include <string.h>

#include "scene/opengex/ddl_literals.h"

static size_t offset(const DdlCursor *cursor)
{
    return (size_t)(cursor->next - cursor->ddl->source);
}

static bool add_item(Ddl *ddl, DdlItem item)
{
    if (ddl->items.count > DDL_MAX_STRUCTURES)
        return DDL_FAIL_AT(ddl, item.word.at, ERROR_LIMIT, "more than %d structures and properties",
                           DDL_MAX_STRUCTURES);
    DdlName name = {ddl->source + item.name.at, item.name.length,
                    ddl->source[item.name.at] == '$' ? 0 : item.parent, (uint32_t)ddl->items.count};
    item.span = 1;
    return (ARRAY_PUSH(&ddl->items, item) && (!name.length || ARRAY_PUSH(&ddl->names, name))) ||
           FAIL_MEMORY(ddl->error);
}

static bool add_value(DdlCursor *cursor, DdlValue value)
{
    Ddl *ddl = cursor->ddl;
    if (ddl->values.count == DDL_MAX_VALUES)
        return DDL_FAIL_AT(ddl, offset(cursor), ERROR_LIMIT, "more than %d values", DDL_MAX_VALUES);
    if (ddl->values.count == ddl->values.capacity &&
        !ARRAY_RESERVE(&ddl->values, ddl->values.count + 1))
        return FAIL_MEMORY(ddl->error);
    ddl->values.items[ddl->values.count++] = value;
    return true;
}

/* Passes a mark that values follow. Base64 may start with two slashes, which are then no comment.
 */
static bool take_before(DdlCursor *cursor, char mark, DdlType type)
{
    if (type.kind != DDL_BASE64 || *cursor->next != mark)
        return ddl_take(cursor, mark);
    cursor->next += 1 + strspn(cursor->next + 1, " \t\r\n");
    if (strncmp(cursor->next, "/*", 2) == 0)
        ddl_skip(cursor);
    return true;
}

static bool take_list(DdlCursor *cursor, DdlType type)
{
    if (!take_before(cursor, '{', type))
        return ddl_expected(cursor, "'{'");
    if (ddl_take(cursor, '}'))
        return true;
    do {
        DdlValue value;
        if (!ddl_take_value(cursor, type, &value) || !add_value(cursor, value))
            return false;
    } while (take_before(cursor, ',', type));
    return ddl_take(cursor, '}') || ddl_expected(cursor, "',' or '}'");
}

static bool take_subarrays(DdlCursor *cursor, DdlType type, uint32_t width, bool has_states)
{
    Ddl *ddl = cursor->ddl;
    if (!ddl_take(cursor, '{'))
        return ddl_expected(cursor, "'{'");
    if (ddl_take(cursor, '}'))
        return true;
    do {
        if (has_states)
            ddl_take_identifier(cursor);
        size_t first = ddl->values.count, at = offset(cursor);
        if (!take_list(cursor, type))
            return false;
        if (ddl->values.count - first != width)
            return DDL_FAIL_AT(ddl, at, ERROR_INVALID,
                               "expected %u values in this sub-array, not %zu", width,
                               ddl->values.count - first);
    } while (ddl_take(cursor, ','));
    return ddl_take(cursor, '}') || ddl_expected(cursor, "',' or '}'");
}

static bool take_width(DdlCursor *cursor, uint32_t *width)
{
    size_t at = offset(cursor);
    double number;
    if (!ddl_take_number(cursor, (DdlType){DDL_UNSIGNED, 32}, &number))
        return false;
    *width = (uint32_t)number;
    if (*width == 0)
        return DDL_FAIL_AT(cursor->ddl, at, ERROR_INVALID, "a sub-array can't have size 0");
    return ddl_take(cursor, ']') || ddl_expected(cursor, "']'");
}

static bool take_primitive(DdlCursor *cursor, DdlItem item, DdlType type)
{
    if (ddl_take(cursor, '[') && !take_width(cursor, &item.width))
        return false;
    bool has_states = item.width && ddl_take(cursor, '*');
    item.name = ddl_take_name(cursor);
    item.first_value = (uint32_t)cursor->ddl->values.count;
    if (!(item.width ? take_subarrays(cursor, type, item.width, has_states)
                     : take_list(cursor, type)))
        return false;
    item.count = (uint32_t)cursor->ddl->values.count - item.first_value;
    return add_item(cursor->ddl, item);
}

/* A property states no type, so it has the first that its value fits. A data type, or the null
 * reference, passes for base64. */
static DdlKind property_kind(const DdlCursor *cursor)
{
    const char *next = cursor->next;
    if (*next == '"')
        return DDL_STRING;
    if (*next == '$' || *next == '%')
        return DDL_REF;
    size_t length =
        strspn(next, "+/=0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
    if (next[length] == '_' && ddl_digit(*next) >= 10)
        return DDL_TYPE;
    DdlCursor word = *cursor;
    DdlItem literal = {.word = ddl_take_identifier(&word)};
    if (ddl_is(cursor->ddl, &literal, "true") || ddl_is(cursor->ddl, &literal, "false"))
        return DDL_BOOL;
    if (literal.word.length || *next == '/')
        return DDL_BASE64;
    /* Base64 may start with a digit or a plus sign, too. */
    size_t numeric = strspn(next, "+0123456789ABCDEFabcdefOoXx");
    return numeric < length && next[numeric] != '/' ? DDL_BASE64 : DDL_REAL;
}

static bool take_property(DdlCursor *cursor, uint32_t owner)
{
    Ddl *ddl = cursor->ddl;
    DdlItem property = {.word = ddl_take_identifier(cursor),
                        .kind = DDL_BOOL,
                        .parent = owner,
                        .first_value = (uint32_t)ddl->values.count,
                        .count = 1};
    DdlValue value = {.number = 1};
    if (!property.word.length)
        return ddl_expected(cursor, "a property");
    if (++ddl->items.items[owner].property_count > DDL_MAX_PROPERTIES)
        return DDL_FAIL_AT(ddl, property.word.at, ERROR_LIMIT, "more than %d properties",
                           DDL_MAX_PROPERTIES);
    if (ddl_take(cursor, '=')) {
        property.kind = property_kind(cursor);
        if (!ddl_take_value(cursor, (DdlType){property.kind, 0}, &value))
            return false;
    }
    return add_value(cursor, value) && add_item(ddl, property);
}

static bool take_properties(DdlCursor *cursor, uint32_t owner)
{
    if (!ddl_take(cursor, '(') || ddl_take(cursor, ')'))
        return true;
    do {
        if (!take_property(cursor, owner))
            return false;
    } while (ddl_take(cursor, ','));
    return ddl_take(cursor, ')') || ddl_expected(cursor, "',' or ')'");
}

static bool take_structure(DdlCursor *cursor, uint32_t parent, int depth)
{
    Ddl *ddl = cursor->ddl;
    DdlItem item = {.word = ddl_take_identifier(cursor), .parent = parent};
    if (!item.word.length)
        return ddl_expected(cursor, parent ? "a structure or '}'" : "a structure");
    if (depth > DDL_MAX_DEPTH)
        return DDL_FAIL_AT(ddl, item.word.at, ERROR_LIMIT,
                           "structures are nested more than %d deep", DDL_MAX_DEPTH);
    DdlType type = ddl_type_named(ddl, item.word);
    item.kind = type.kind;
    if (type.kind != DDL_STRUCTURE)
        return take_primitive(cursor, item, type);
    uint32_t index = (uint32_t)ddl->items.count;
    item.name = ddl_take_name(cursor);
    if (!add_item(ddl, item) || !take_properties(cursor, index))
        return false;
    if (!ddl_take(cursor, '{'))
        return ddl_expected(cursor, "'{'");
    while (!ddl_take(cursor, '}'))
        if (!take_structure(cursor, index, depth + 1))
            return false;
    ddl->items.items[index].span = (uint32_t)ddl->items.count - index;
    return true;
}

bool ddl_parse(Ddl *ddl, const char *source, size_t size, Error *error)
{
    *ddl = (Ddl){.source = source, .error = error};
    if (size > DDL_MAX_BYTES)
        return FAIL(error, ERROR_LIMIT, "is larger than the limit of %u MiB", DDL_MAX_BYTES >> 20);
    DdlCursor cursor = {ddl, ddl->source};
    if (!add_item(ddl, (DdlItem){0}))
        return false;
    for (ddl_skip(&cursor); *cursor.next;)
        if (!take_structure(&cursor, 0, 1))
            return false;
    ddl->items.items[0].span = (uint32_t)ddl->items.count;
    ddl_sort_names(ddl);
    return true;
}
