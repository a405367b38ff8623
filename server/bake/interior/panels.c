#include "bake/interior/panels.h"

#include <stdlib.h>

#include "bake/draft.h"
#include "bake/interior/layout.h"

/* Looking beside a wall misses this much of the floor above at a sharp corner, in metres. */
#define CORNER_SLIVER (4 * BESIDE)

bool wall_add_panel(Space *walls, Vec3 from, Vec3 to, Heights low, Heights high, uint32_t flags)
{
    FloorSpan part = {.end = 1};
    span_keep(&part, high.from - low.from, high.to - low.to);
    if (part.start >= part.end)
        return true;
    Vec3 feet[2], heads[2];
    for (int i = 0; i < 2; i++) {
        double at = i ? part.end : part.start;
        feet[i] = heads[i] = at == 1 ? to : vec3_lerp(from, to, at);
        feet[i].y = low.from + (low.to - low.from) * at;
        heads[i].y = high.from + (high.to - high.from) * at;
    }
    return draft_add_face(walls, feet[0], feet[1], heads[1], flags) &&
           draft_add_face(walls, feet[0], heads[1], heads[0], flags);
}

typedef struct {
    const Wall *wall;
    FloorSpans above, inside;
    Cuts cuts;
    double length;
} Profile;

/* Where the wall ends between two cuts. */
static FloorSpan top_between(const Profile *profile, double start, double end)
{
    double middle = (start + end) / 2, sliver = CORNER_SLIVER / profile->length;
    const FloorSpan *floor = spans_lowest(&profile->above, middle);
    if (!floor && end - start < sliver && (start == 0 || end == 1))
        floor = spans_lowest(&profile->above, start == 0 ? sliver : 1 - sliver);
    FloorSpan top = {start, end, floor ? floor->base - UNDER_FLOOR : ENDLESS,
                     floor ? floor->slope : 0, 0};
    if (profile->wall->footprint && !spans_lowest(&profile->inside, middle) &&
        span_height(&top, middle) > profile->wall->lid)
        top = (FloorSpan){start, end, profile->wall->lid, 0, 0};
    return top;
}

static bool add_part(const Wall *wall, const FloorSpan *top, Space *walls)
{
    Vec3 from = vec3_lerp(wall->from, wall->to, top->start);
    Vec3 to = top->end == 1 ? wall->to : vec3_lerp(wall->from, wall->to, top->end);
    Heights low = {from.y + wall->lift, to.y + wall->lift};
    Heights high = {span_height(top, top->start), span_height(top, top->end)};
    Heights seen = {greater(low.from, lesser(from.y + wall->sight, high.from)),
                    greater(low.to, lesser(to.y + wall->sight, high.to))};
    return wall_add_panel(walls, from, to, low, seen, wall->flags | FACE_BLOCKS_SIGHT) &&
           wall_add_panel(walls, from, to, seen, high, wall->flags);
}

static bool survey(Profile *profile, const Space *floors)
{
    const Wall *wall = profile->wall;
    SpanQuery left = {wall->from, wall->to, -BESIDE, wall->clearance, ENDLESS}, right = left;
    SpanQuery under = {wall->from, wall->to, -BESIDE, -ENDLESS, ENDLESS};
    right.aside = BESIDE;
    return spans_find(floors, left, &profile->above) &&
           spans_find(floors, right, &profile->above) &&
           (!wall->footprint || spans_find(wall->footprint, under, &profile->inside)) &&
           cuts_add(&profile->cuts, &profile->above) &&
           cuts_add(&profile->cuts, &profile->inside) &&
           cuts_settle(&profile->cuts, SEAM_WIDTH / profile->length);
}

bool wall_add(const Wall *wall, const Space *floors, Space *walls)
{
    Profile profile = {wall, .length = vec2_length(vec2_of(vec3_sub(wall->to, wall->from)))};
    if (profile.length < 1e-6)
        return true;
    bool ok = survey(&profile, floors);
    FloorSpan run = {0};
    for (size_t i = 1; ok && i < profile.cuts.count; i++) {
        FloorSpan top = top_between(&profile, profile.cuts.items[i - 1], profile.cuts.items[i]);
        if (i > 1 && fabs(top.base - run.base) + fabs(top.slope - run.slope) < 1e-6) {
            run.end = top.end;
            continue;
        }
        ok = i == 1 || add_part(wall, &run, walls);
        run = top;
    }
    ok = ok && add_part(wall, &run, walls);
    free(profile.above.items);
    free(profile.inside.items);
    free(profile.cuts.items);
    return ok;
}
