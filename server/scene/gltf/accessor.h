/* A glTF accessor: a list of numbers or vectors of any type, which the document owns. */
#ifndef FOOTING_SCENE_GLTF_ACCESSOR_H
#define FOOTING_SCENE_GLTF_ACCESSOR_H

#include "geometry/vec.h"
#include "scene/gltf/document.h"

/* With glTF's numbers. */
typedef enum {
    COMPONENT_INT8 = 5120,
    COMPONENT_UINT8,
    COMPONENT_INT16,
    COMPONENT_UINT16,
    COMPONENT_UINT32 = 5125,
    COMPONENT_FLOAT,
} Component;

/* A zeroed one is absent. */
typedef struct {
    const uint8_t *bytes;
    size_t count, stride;
    size_t width; /* components in an item */
    Component component;
    bool is_normalized;
} Accessor;

/* Reads the accessor that an object's key names, whose items must have `width` components. */
bool gltf_accessor(Gltf *gltf, const cJSON *object, const char *key, size_t width,
                   Accessor *accessor);

/* 0 for one that glTF doesn't have. */
size_t component_size(Component component);
double accessor_number(const Accessor *accessor, size_t item, size_t component);
Vec3 accessor_vector(const Accessor *accessor, size_t item);

#endif
