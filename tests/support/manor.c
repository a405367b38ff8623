#include "tests/support/manor.h"

#include <stdio.h>
#include <string.h>

#include "world/frame/building.h"

typedef struct {
    const char *tag;
    double x0, x1, z0, z1;
    double y0, y1;  /* at x0 and at x1 */
    double ceiling; /* or 0 */
} Chamber;

/* clang-format off */
#define STRIP(tag, x0, x1, y, ceiling) {tag, x0, x1, -1, 1, y, y, ceiling}, {tag, x0, x1, 1, 3, y, y, ceiling}
#define ROOM(tag, x0, x1, y, ceiling) {tag, x0, x1, -3, -1, y, y, ceiling}, STRIP(tag, x0, x1, y, ceiling)
static const Chamber CHAMBERS[] = {
    ROOM("room=hall", 0, 4, 0, 2.8), ROOM("room=den", 4, 8, 0, 2.8),
    {"room=wing", 4, 8, 3, 5, 0, 0, 0}, {"room=wing", 4, 8, 5, 7, 0, 0, 0},
    {"walkway=stairs", 8, 12, -3, -1, 0, -3, 2.8}, ROOM("room=cellar", 12, 14, -3, 2.8),
    STRIP("room=cellar", 8, 12, -3, 2.8), STRIP("room=cellar", 4, 8, -3, 2.8),
    STRIP("room=store", 8, 12, 0, 2.8), {"room=store", 8, 12, 3, 5, 0, 0, 2.8},
    ROOM("room=store", 12, 14, 0, 2.8), {"room=store", 12, 14, 3, 5, 0, 0, 2.8},
    {"room=store", 12, 14, 5, 7, 0, 0, 2.8},
    {"walkway=stairs", 8, 12, 5, 7, 0, 3, 0}, {"room=loft", 12, 14, 5, 7, 3, 3, 2.5},
    {"room=loft", 12, 14, 3, 5, 3, 3, 2.5}, STRIP("room=loft", 12, 14, 3, 2.5),
    STRIP("room=loft", 8, 12, 3, 2.5), STRIP("room=loft", 4, 8, 3, 2.5),
};
/* clang-format on */
static const Vec3 DOOR[2] = {{0, 0, -1}, {0, 0, 1}}, PARTITION[2] = {{4, 0, -1}, {4, 0, 1}};

static Vec3 corner(const Chamber *chamber, int i)
{
    bool far = i & 2;
    return vec3(far ? chamber->x1 : chamber->x0, far ? chamber->y1 : chamber->y0,
                (i + 1) & 2 ? chamber->z1 : chamber->z0);
}

static void draw_rooms(void)
{
    for (const Chamber *chamber = CHAMBERS; chamber < CHAMBERS + COUNT_OF(CHAMBERS); chamber++) {
        char tags[64];
        snprintf(tags, sizeof tags, chamber->ceiling ? "%s,ceiling=%g" : "%s", chamber->tag,
                 chamber->ceiling);
        house_quad(tags, corner(chamber, 0), corner(chamber, 1), corner(chamber, 2),
                   corner(chamber, 3));
    }
    house_edge("wall", PARTITION[0], PARTITION[1]);
}

void manor_open_shut(void)
{
    draw_rooms();
    house_open(false, 0, 200);
}

void manor_open(bool fixed)
{
    draw_rooms();
    house_edge("door", DOOR[0], DOOR[1]);
    house_open(fixed, 0, 200);
    static const Vec2 outline[] = {{-100, -100}, {100, -100}, {100, 50},
                                   {50, 50},     {50, 100},   {-100, 100}};
    Zone zone = {.name = strdup("plots")};
    for (size_t i = 0; i < COUNT_OF(outline); i++)
        cr_assert(ARRAY_PUSH(&zone.outline, vec2_add(outline[i], vec2_of(stage.origin))));
    cr_assert(ARRAY_PUSH(&world_level(stage.world)->zones, zone));
}

bool manor_place(Id id, Vec3 position, double yaw, Error *error)
{
    return building_place(stage.world, id, world_level(stage.world)->models.items,
                          vec3_add(stage.origin, position), quat_from_yaw(yaw), error);
}

Vec3 manor_spot(uint64_t number)
{
    const Chamber *chamber = &CHAMBERS[number % COUNT_OF(CHAMBERS)];
    return vec3_lerp(corner(chamber, 0), corner(chamber, 2), 0.5);
}

static bool is_over(const Chamber *chamber, Vec3 point)
{
    return point.x >= chamber->x0 && point.x <= chamber->x1 && point.z >= chamber->z0 &&
           point.z <= chamber->z1;
}

static bool is_in(const Chamber *chamber, Vec3 point)
{
    double up = point.y - chamber->y0 -
                (chamber->y1 - chamber->y0) * (point.x - chamber->x0) / (chamber->x1 - chamber->x0);
    return is_over(chamber, point) && up >= 0 && (chamber->ceiling == 0 || up <= chamber->ceiling);
}

static bool any_cell(bool (*test)(const Chamber *, Vec3), Vec3 point)
{
    for (size_t i = 0; i < COUNT_OF(CHAMBERS); i++)
        if (test(&CHAMBERS[i], point))
            return true;
    return false;
}

bool manor_excludes(Vec3 point)
{
    return any_cell(is_over, point) && !any_cell(is_in, point);
}

static bool is_edge(const Vec3 edge[2], Vec3 a, Vec3 b)
{
    return (vec3_equal(edge[0], a) && vec3_equal(edge[1], b)) ||
           (vec3_equal(edge[0], b) && vec3_equal(edge[1], a));
}

static bool is_wall(Vec3 a, Vec3 b)
{
    int sides = 0;
    for (size_t i = 0; i < 4 * COUNT_OF(CHAMBERS); i++)
        sides += is_edge((Vec3[]){corner(&CHAMBERS[i / 4], (int)i % 4),
                                  corner(&CHAMBERS[i / 4], (int)(i + 1) % 4)},
                         a, b);
    return is_edge(PARTITION, a, b) || (sides == 1 && !is_edge(DOOR, a, b));
}

bool manor_crosses(Vec3 from, Vec3 to)
{
    Vec2 run = vec2_of(vec3_sub(to, from));
    for (size_t i = 0; i < 4 * COUNT_OF(CHAMBERS); i++) {
        const Chamber *chamber = &CHAMBERS[i / 4];
        Vec3 a = corner(chamber, (int)i % 4), b = corner(chamber, (int)(i + 1) % 4);
        Vec2 along = vec2_of(vec3_sub(b, a)), start = vec2_of(vec3_sub(a, from));
        double t = vec2_cross(start, along) / vec2_cross(run, along),
               u = vec2_cross(start, run) / vec2_cross(run, along);
        if (!(t >= 0 && t <= 1 && u >= 0 && u <= 1))
            continue;
        Vec3 at = vec3_lerp(from, to, t), hair = vec3_scale(vec3(along.z, 0, -along.x), 1e-6);
        bool is_outline =
            !any_cell(is_over, vec3_add(at, hair)) || !any_cell(is_over, vec3_sub(at, hair));
        bool in_storey = is_in(chamber, vec3_add(at, hair)) || is_in(chamber, vec3_sub(at, hair));
        if (is_outline ? !(is_edge(DOOR, a, b) && in_storey) : in_storey && is_wall(a, b))
            return true;
    }
    return false;
}
