/* A square of one storey's plan, as a picture: its floors in relief, their edges, the walls that
 * stand on them, and faintly the other storeys. Right is +x, and down is +z. */
#ifndef FOOTING_ATLAS_PLAN_IMAGE_H
#define FOOTING_ATLAS_PLAN_IMAGE_H

#include "atlas/storeys.h"

#define PLAN_IMAGE_SIDE 512

typedef struct {
    const char *name;
    uint32_t rgb;
} PlanColour;

/* Ends with a NULL name. */
extern const PlanColour PLAN_COLOURS[];

typedef struct {
    int storey;
    Vec2 corner;   /* the least */
    double side;   /* in metres */
    bool is_model; /* so all its floors are rooms */
} PlanSquare;

/* A PNG file, which the caller frees; or NULL without memory. */
void *plan_image(const Storeys *storeys, PlanSquare square, size_t *size);

#endif
