/* All that is baked for one world, which its instances share. It is freed with its last holder. */
#ifndef FOOTING_SPACE_LEVEL_H
#define FOOTING_SPACE_LEVEL_H

#include "geometry/axes.h"
#include "space/bake_report.h"
#include "space/model.h"
#include "space/prop.h"
#include "space/space.h"

#define DEFAULT_GRAVITY 9.81
#define DEFAULT_SLOPE_LIMIT 45.0
#define MAX_GRAVITY 1000.0
#define MIN_SLOPE_LIMIT 1.0
#define MAX_SLOPE_LIMIT 85.0
/* By how much a file may be scaled. */
#define MIN_SCALE 1e-6
#define MAX_SCALE 1e6

typedef struct {
    Space ground;
    double gravity;     /* m/s², from 0 to 1000 */
    double slope_limit; /* degrees, from 1 to 85 */
    Axes world_axes;    /* from Footing's coordinates to the world's own: Y or Z up */
    Axes wire_axes;     /* from Footing's coordinates to the wire's: world_axes, then `axes` */
    ARRAY(Prop) props;
    ARRAY(Model) models;
    ARRAY(FixedBuilding) buildings;
    ARRAY(Zone) zones;
    Box play_bounds; /* round all but a sky box, a lid or a plane below; empty if it has none */
    Survey survey;
    unsigned holders; /* on any thread */
} Level;

/* An empty level with the defaults and one holder, or NULL without memory. */
Level *level_create(void);
Level *level_hold(Level *level);
void level_release(Level *level);
/* NULL, with an error, if there is none. */
const Model *level_model(const Level *level, const char *name, size_t length, Error *error);

static inline bool level_is_z_up(const Level *level)
{
    return level->world_axes.from[2] == 1;
}

/* Between Footing's x and z and the world's two level axes, in either direction. */
static inline Vec2 level_plan_across(const Level *level, Vec2 place)
{
    return vec2(place.x, level_is_z_up(level) ? 0 - place.z : place.z);
}

/* The prop that a face is part of, or NULL. */
static inline const Prop *level_owner(const Level *level, uint32_t flags)
{
    return flags >> FACE_OWNER_SHIFT ? &level->props.items[(flags >> FACE_OWNER_SHIFT) - 1] : NULL;
}

/* The least upward part of a floor's normal. It lets in a slope drawn at exactly the limit, whose
 * corners were rounded on their way through a file. */
static inline double level_floor_normal(const Level *level)
{
    return cos_degrees(level->slope_limit + 0.05);
}

#endif
