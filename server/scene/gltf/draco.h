/* Draco's decoder, which is C++, for C. The caller frees a mesh with draco_free. */
#ifndef FOOTING_SCENE_GLTF_DRACO_H
#define FOOTING_SCENE_GLTF_DRACO_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoMesh DracoMesh;

/* The values of all its points, side by side. */
typedef struct {
    size_t count, width;
    int component; /* glTF's number for it */
    void *bytes;   /* the caller frees them; NULL if there are none to give */
} DracoValues;

/* NULL if the bytes aren't a mesh. */
DracoMesh *draco_decode(const uint8_t *bytes, size_t size);
DracoValues draco_indices(const DracoMesh *mesh);
DracoValues draco_attribute(const DracoMesh *mesh, uint32_t id);
void draco_free(DracoMesh *mesh);

#ifdef __cplusplus
}
#endif

#endif
