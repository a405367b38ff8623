/* A tile of a navigation mesh, and what it is built from. Both are values that borrow nothing from
 * a world, so any thread can build one, and the same source always gives the same bytes. */
#ifndef FOOTING_NAV_TILE_H
#define FOOTING_NAV_TILE_H

#include "base/array.h"
#include "geometry/triangle.h"

/* A tile is this many cells across, and is built with a border of so many more on each side. */
#define TILE_CELLS 128
#define TILE_BORDER 8
/* Detour has 22 bits for a tile and a polygon together. */
#define MAX_TILE_POLYGONS 2048
#define MAX_SEARCH_TILES 2048
#define MAX_TILE_DOORS 16
#define TILE_AREAS 64
/* Detour's `userId` for a tile in which a ladder begins or ends. */
#define TILE_HAS_LINKS 1

/* All that a mesh knows of a body. Lengths are in metres. */
typedef struct {
    double radius, height, step;
    double foot; /* the radius within which a floor carries it */
    double cell; /* a power of two, so that the edges of tiles are exact as floats */
    Vec3 origin; /* of the mesh, in its frame */
} NavScale;

typedef struct {
    int x, z;
} TilePlace;

/* A source's triangle has one of these as its `surface`. Door n of the tile is ROLE_DOOR + n. */
enum {
    ROLE_SOLID,
    ROLE_INDOOR,  /* a building's */
    ROLE_OUTER,   /* a wall only for those who stand on no building's floor */
    ROLE_ONE_WAY, /* a floor that is in nobody's way */
    ROLE_DOOR,
};

/* Where a body stands to take hold of a ladder, at each end. */
typedef struct {
    Vec3 foot, top;
    Vec3 climb[2]; /* where its feet are on the ladder, at those heights */
} NavLink;

/* In the frame's coordinates. Its owner frees both arrays. */
typedef struct {
    NavScale scale;
    TilePlace place;
    ARRAY(Triangle) triangles;
    ARRAY(NavLink) links;
} TileSource;

/* Its owner frees `bytes`. */
typedef struct {
    unsigned char *bytes; /* as Detour reads them; NULL if nobody can stand in it */
    size_t size;
    uint16_t doors[TILE_AREAS]; /* for each area of its polygons, the doors that can shut it */
} NavTile;

static inline double tile_width(const NavScale *scale)
{
    return TILE_CELLS * scale->cell;
}

static inline TilePlace tile_under(const NavScale *scale, Vec3 point)
{
    TilePlace place = {(int)floor((point.x - scale->origin.x) / tile_width(scale)),
                       (int)floor((point.z - scale->origin.z) / tile_width(scale))};
    return place;
}

/* With its border, and between two heights. */
static inline Box tile_box(const NavScale *scale, TilePlace place, double low, double high)
{
    double border = TILE_BORDER * scale->cell, width = tile_width(scale);
    double x = scale->origin.x + place.x * width, z = scale->origin.z + place.z * width;
    return box_between(vec3(x - border, low, z - border),
                       vec3(x + width + border, high, z + width + border));
}

/* False without memory. */
bool tile_build(const TileSource *source, NavTile *tile);

#endif
