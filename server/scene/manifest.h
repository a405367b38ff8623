/* A world's manifest: which files make it and where each goes. It owns its paths and names. */
#ifndef FOOTING_SCENE_MANIFEST_H
#define FOOTING_SCENE_MANIFEST_H

#include "base/array.h"
#include "base/error.h"
#include "geometry/axes.h"

typedef struct {
    char *path;
    char *name;    /* a model's, or NULL */
    double scale;  /* or 0 if not given */
    char up;       /* 'y' or 'z', or 0 if not given */
    Vec3 position; /* in the world's axes, as is the rotation */
    Quat rotation;
    double yaw;
} ManifestFile;

typedef ARRAY(ManifestFile) ManifestFiles;

typedef struct {
    char up; /* the world's, or 0 for its first file's */
    Axes axes;
    double gravity, slope_limit;
    ManifestFiles level, models;
} Manifest;

/* After either, even on failure, the caller frees the manifest. */
bool manifest_read(const char *path, Manifest *manifest, Error *error);
/* The manifest of a world that is one mesh file. */
bool manifest_of_mesh(const char *path, Manifest *manifest, Error *error);
void manifest_free(Manifest *manifest);

#endif
