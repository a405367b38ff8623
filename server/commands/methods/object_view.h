/* What `object.get` and `object.list` say about an object, or about one of a scene's props that
 * became something else: a part of the ground, or a body. A view borrows from the world, until that
 * changes. */
#ifndef FOOTING_COMMANDS_METHODS_OBJECT_VIEW_H
#define FOOTING_COMMANDS_METHODS_OBJECT_VIEW_H

#include "wire/writer.h"
#include "world/object/object.h"

typedef struct {
    Id id;
    const Object *object; /* or else NULL, and there is a prop */
    const Prop *prop;
} ObjectView;

typedef ARRAY(ObjectView) ObjectViews;

/* Whether it is in the world, but not as an object. */
bool prop_stands_in(const World *world, const Prop *prop);
bool object_view_find(const World *world, Id id, ObjectView *view, Error *error);
/* Adds those with an id above `after` and, unless it is NULL, that name; in order of id. Beyond
 * the first `limit` and one more, some may be left out. The caller frees `items`. */
bool object_views_list(const World *world, Id after, const Text *name, size_t limit,
                       ObjectViews *views, Error *error);
/* All but its shapes. */
void describe_object(Map *map, const World *world, const ObjectView *view);
const Envelope *object_view_envelope(const ObjectView *view);

/* The FACE_BLOCKS_ flags that `move`, `sight` or `both` stands for, or 0. */
uint32_t blocks_named(Text name);

#endif
