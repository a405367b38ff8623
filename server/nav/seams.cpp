#include "nav/seams.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <new>
#include <tuple>
#include <vector>

#include <recastnavigation/Recast.h>

namespace
{

/* As a contour stores it. */
struct Corner {
    int x, y, z, flags;
};
using Corners = std::vector<Corner>;

Corner *corners_at(int *numbers)
{
    return reinterpret_cast<Corner *>(numbers);
}

bool is_on_a_side(const rcContourSet &tile, const Corner &a, const Corner &b)
{
    return (a.x == b.x && (a.x == 0 || a.x == tile.width)) ||
           (a.z == b.z && (a.z == 0 || a.z == tile.height));
}

int cells_between(const Corner &a, const Corner &b)
{
    return abs(a.x - b.x) + abs(a.z - b.z);
}

/* Adds, in order, the corners that bring an edge along a side within `slack` of the floor. */
void add_bends(const rcContour &contour, Corner from, Corner to, int slack, Corners &corners)
{
    const Corner *raw = corners_at(contour.rverts), *bend = nullptr;
    int length = cells_between(from, to);
    double worst = slack;
    for (const Corner *at = raw; at < raw + contour.nrverts; at++) {
        int before = cells_between(from, *at), after = cells_between(*at, to);
        if (before == 0 || after == 0 || before + after != length)
            continue;
        double error = fabs(at->y - double(from.y * after + to.y * before) / length);
        bend = error > worst ? at : bend;
        worst = std::max(worst, error);
    }
    if (!bend)
        return;
    add_bends(contour, from, *bend, slack, corners);
    corners.push_back({bend->x, bend->y, bend->z, from.flags & RC_CONTOUR_REG_MASK});
    add_bends(contour, *bend, to, slack, corners);
}

/* A straight edge from the ground to the top of a flight would miss the next tile's, or meet the
 * floor under the flight. Recast later drops a border vertex, which only level edges can spare. */
void follow_floor(const rcContourSet &tile, rcContour &contour, int slack)
{
    const Corner *old = corners_at(contour.verts);
    Corners corners;
    for (int i = 0; i < contour.nverts; i++) {
        const Corner &next = old[(i + 1) % contour.nverts];
        corners.push_back(old[i]);
        if (is_on_a_side(tile, old[i], next))
            add_bends(contour, old[i], next, slack, corners);
    }
    for (size_t i = 0; i < corners.size(); i++) {
        Corner &a = corners[i], &b = corners[(i + 1) % corners.size()];
        if (a.y != b.y && is_on_a_side(tile, a, b)) {
            a.flags &= ~RC_BORDER_VERTEX;
            b.flags &= ~RC_BORDER_VERTEX;
        }
    }
    if (corners.size() > size_t(contour.nverts)) {
        /* Recast allocates with malloc. */
        void *longer = realloc(contour.verts, corners.size() * sizeof(Corner));
        if (!longer)
            throw std::bad_alloc();
        contour.verts = static_cast<int *>(longer);
        contour.nverts = int(corners.size());
    }
    std::copy(corners.begin(), corners.end(), corners_at(contour.verts));
}

/* At the side of a flight, two regions may each give their common corner a height of their own,
 * and would then share no edge. */
void weld(rcContourSet &tile, int storey)
{
    std::vector<Corner *> all;
    for (const rcContour *contour = tile.conts; contour < tile.conts + tile.nconts; contour++)
        for (int i = 0; i < contour->nverts; i++)
            all.push_back(corners_at(contour->verts) + i);
    std::sort(all.begin(), all.end(), [](const Corner *a, const Corner *b) {
        return std::tie(a->x, a->z, a->y) > std::tie(b->x, b->z, b->y);
    });
    for (size_t first = 0, end = 0; first < all.size(); first = end) {
        Corner top = *all[first];
        int kept = ~0;
        for (; end < all.size() && !cells_between(*all[end], top) && top.y - all[end]->y < storey;
             end++)
            kept &= ~RC_BORDER_VERTEX | all[end]->flags;
        for (size_t i = first; i < end; i++)
            *all[i] = {top.x, top.y, top.z, all[i]->flags & kept};
    }
}

} // namespace

bool seams_has_storeys(const rcCompactHeightfield &open)
{
    return std::any_of(open.cells, open.cells + size_t(open.width) * open.height,
                       [&](const rcCompactCell &cell) {
                           const unsigned char *areas = open.areas + cell.index;
                           return cell.count - std::count(areas, areas + cell.count, 0) > 1;
                       });
}

void seams_part_storeys(rcCompactHeightfield &open)
{
    if (!seams_has_storeys(open))
        return;
    for (int i = 0; i < open.spanCount; i++)
        if (open.areas[i] != RC_NULL_AREA)
            open.areas[i] |= open.spans[i].y / open.walkableHeight % 4 << 6;
}

void seams_mend(rcContourSet &contours, int slack, int storey)
{
    for (int i = 0; i < contours.nconts; i++)
        follow_floor(contours, contours.conts[i], slack);
    weld(contours, std::max(storey, 1));
}
