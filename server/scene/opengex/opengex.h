/* What the parts of the OpenGEX reader share while they turn one document into a scene. The reader
 * owns the document and the geometries, and its caller the scene. */
#ifndef FOOTING_SCENE_OPENGEX_OPENGEX_H
#define FOOTING_SCENE_OPENGEX_OPENGEX_H

#include "scene/opengex/ddl.h"
#include "scene/scene.h"

/* The triangles or the lines of one IndexArray: a run of its geometry's `corners` or `ends`. */
typedef struct {
    bool is_lines;
    uint32_t first, count;
    double material; /* the index of a node's MaterialRef */
} OgexPart;

/* A GeometryObject, read once however many nodes draw it. */
typedef struct {
    ARRAY(Vec3) points;      /* only those that it uses */
    ARRAY(uint32_t) corners; /* three to a triangle, anticlockwise */
    ARRAY(uint32_t) ends;    /* two to a line */
    ARRAY(OgexPart) parts;   /* none is empty */
} OgexGeometry;

typedef struct {
    double index;
    SceneName name;
    uint32_t tags;
} OgexMaterial;

/* What has been worked out for a structure that others refer to. */
typedef union {
    OgexGeometry *geometry;
    struct {
        SceneName name; /* 0 until it is read */
        uint32_t tags;
    } material;
} OgexMemo;

typedef struct {
    Ddl ddl;
    Scene *scene;
    double metres, radians;        /* in the file's units */
    OgexMemo *memos;               /* one for each item of the document */
    ARRAY(OgexMaterial) materials; /* of the node being drawn, sorted by index */
} Ogex;

/* A node's transforms. Its vertices go through all three, and its children through the first two.
 */
typedef struct {
    Transform parent, local, object;
} OgexPlace;

/* Fills an empty scene from text that has a NUL after its `size` bytes. */
bool opengex_parse(const char *text, size_t size, Scene *scene, Error *error);

/* From the numbers that `item` holds, in any of the sizes of a Transform. */
bool ogex_read_matrix(const Ddl *ddl, const DdlItem *item, Transform *transform);
/* Sets `local` and `object`. */
bool ogex_read_transforms(const Ogex *ogex, const DdlItem *node, OgexPlace *place);

/* The geometry that the reference in `holder` names, or NULL for `null`. */
bool ogex_follow_geometry(Ogex *ogex, const DdlItem *holder, const OgexGeometry **geometry);
void ogex_free_geometries(Ogex *ogex);

/* An Extension's type, or "" for any other structure. */
const char *ogex_extension_type(const Ddl *ddl, const DdlItem *item);
/* Reads any PhysicsMaterial of `node`, which is the scene's last. `drawn` may be NULL. */
bool ogex_read_physics(Ogex *ogex, const DdlItem *node, const OgexPlace *place,
                       const OgexGeometry *drawn);

#endif
