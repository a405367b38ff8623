/* The page that a floor plan is drawn on: its layout, colours, title, key and scale bar. */
#ifndef FOOTING_CLI_PLAN_SHEET_H
#define FOOTING_CLI_PLAN_SHEET_H

#include <stdio.h>

#include "space/level.h"

/* Heights are shaded in this many bands. */
#define SHEET_BANDS 32

typedef struct {
    FILE *out;
    const Level *level;
    Box bounds;    /* what is drawn */
    double scale;  /* pixels to the metre */
    Vec2 corner;   /* where the bounds begin, in pixels */
    double key;    /* where the key begins, in pixels from the left */
    double bottom; /* of the drawing, in pixels */
} Sheet;

/* Where the plans of storeys begin, in pixels: level with the map, and to the right of its key. */
Vec2 sheet_aside(const Sheet *sheet);

/* Lays out the page and writes all that comes before the drawing. `aside` is the room, in
 * pixels, for the plans of storeys. With empty bounds there is no map. */
Sheet sheet_begin(FILE *out, const Level *level, Box bounds, const char *title, Vec2 aside);
void sheet_end_map(const Sheet *sheet);
void sheet_end(const Sheet *sheet);

Vec2 sheet_place(const Sheet *sheet, Vec3 point);
/* Writes a user's text so that it stays text. */
void sheet_text(FILE *out, const char *text);
void sheet_label(FILE *out, const char *class, Vec2 place, const char *text);
/* `where` is the position that its tooltip gives. */
void sheet_defect(FILE *out, Vec2 place, DefectKind kind, Vec3 where);
/* As 0xRRGGBB. */
unsigned sheet_band_colour(int band);

#endif
