/* Recast draws outlines as they are seen from above, but polygons are joined by their heights too.
 * This is for C++ only. */
#ifndef FOOTING_NAV_SEAMS_H
#define FOOTING_NAV_SEAMS_H

struct rcCompactHeightfield;
struct rcContourSet;

/* Whether one floor lies over another anywhere. */
bool seams_has_storeys(const rcCompactHeightfield &open);
/* Recast may make one region of a ramp and the ground under it, whose outline then crosses itself.
 * Where there are storeys, this gives each band of heights its own areas, by the two bits
 * that Detour drops. */
void seams_part_storeys(rcCompactHeightfield &open);

/* Both heights are in voxels. Outlines then keep within `slack` of the floor along the tile's
 * sides, and corners at one place are one unless `storey` lies between them. It throws
 * std::bad_alloc. */
void seams_mend(rcContourSet &contours, int slack, int storey);

#endif
