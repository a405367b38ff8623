/* A world's manifest: which files make it and where each goes. It owns its paths and names. */
#ifndef FOOTING_SCENE_MANIFEST_H
#define FOOTING_SCENE_MANIFEST_H

#include "base/array.h"
#include "base/error.h"
#include "geometry/axes.h"
#include "scene/tags.h"
#include "space/prop.h"

/* In the world's axes. */
typedef struct {
    Vec3 position;
    Quat rotation;
    double yaw;
} ManifestPlacement;

/* Whose way of declaring colliders counts in a file. */
typedef enum {
    COLLIDERS_AUTO, /* each that the file uses */
    COLLIDERS_ALL,  /* none: all that it draws is solid */
    COLLIDERS_GODOT,
    COLLIDERS_UNREAL,
    COLLIDERS_OMI,
    COLLIDERS_KHR,
    COLLIDER_RULE_COUNT
} ColliderRule;

extern const char *const COLLIDER_RULE_NAMES[COLLIDER_RULE_COUNT];

/* Each is 0 if not given. */
typedef struct {
    double cell, height;
    long columns;    /* a raw file's */
    char byte_order; /* a raw file's: 'l' or 'b' */
    bool mirror;     /* its columns run along -x */
} HeightmapKeys;

typedef struct {
    char *path;
    char *name;   /* a model's, or NULL */
    double scale; /* or 0 if not given */
    char up;      /* 'y' or 'z', or 0 if not given */
    ManifestPlacement placement;
    HeightmapKeys heightmap;
    ColliderRule colliders;
    ARRAY(char *) exclude; /* patterns of node names */
    Behaviour behaviour;   /* in the world's own axes */
    unsigned overruled;    /* a bit for each TagKey that it has a value for */
} ManifestFile;

typedef ARRAY(ManifestFile) ManifestFiles;

typedef struct {
    int64_t id;
    uint32_t model; /* in the manifest's list */
    ManifestPlacement placement;
} ManifestBuilding;

typedef struct {
    char *name;
    ARRAY(Vec2) outline; /* the world's two horizontal axes, in order */
} ManifestZone;

typedef struct {
    char up; /* the world's, or 0 for its first file's */
    Axes axes;
    double gravity, slope_limit;
    ManifestFiles level, landscape, models;
    ARRAY(ManifestBuilding) buildings;
    ARRAY(ManifestZone) zones;
} Manifest;

/* After either, even on failure, the caller frees the manifest. */
bool manifest_read(const char *path, Manifest *manifest, Error *error);
/* The manifest of a world that is one mesh file. */
bool manifest_of_mesh(const char *path, Manifest *manifest, Error *error);
void manifest_free(Manifest *manifest);

#endif
