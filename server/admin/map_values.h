/* What the map's routes write alike. Places are whole centimetres, right and down on the map. */
#ifndef FOOTING_ADMIN_MAP_VALUES_H
#define FOOTING_ADMIN_MAP_VALUES_H

#include "admin/request.h"
#include "atlas/atlas.h"
#include "wire/list.h"

static inline void write_centimetres(Writer *writer, double metres)
{
    write_integer(writer, llround(clamp(metres, -4 * MAX_COORDINATE, 4 * MAX_COORDINATE) * 100));
}

/* Two more items of an array. */
static inline void write_place(Writer *writer, Vec2 place)
{
    write_centimetres(writer, place.x);
    write_centimetres(writer, place.z);
}

/* Left, top, right and bottom; all 0 for an empty one. */
void map_rectangle(Map *map, const char *key, Box box);
/* The keys `solid` and `overhead`, each a list of polygons. Returns how many corners they have. */
size_t describe_outline(Map *map, const Envelope *envelope, Quat rotation, size_t most_faces);
/* A building, vehicle or elevator. */
void describe_site(Map *map, const Atlas *atlas, const World *world, const Frame *frame);
/* The parameter `box`, at any height; everything without it. */
bool request_rectangle(Request *request, Box *box);

#endif
