#include "nav/clearance.h"

#include <stdlib.h>

#include "geometry/section.h"

/* A cell is tried at four places along each side. */
#define SAMPLES 16
#define EVERY_SAMPLE 0xffff
/* In cells: the room to spare that a sample needs, or two cells could meet through a narrow neck.
 */
#define SPARE 0.1
/* And how far a door may reach into a body at a cell's centre, which is all that it is tried at. */
#define DOOR_SLACK 0.25
#define MAX_FLOORS (4 * TILE_BORDER)

/* What the triangles so far leave of one voxel. */
typedef struct {
    bool is_measured;
    uint8_t sides;   /* a bit for each of eight directions in which something is near */
    uint16_t lost;   /* and for each sample at which there is no room */
    uint16_t across; /* and for those in line with the centre and the nearest thing */
    uint16_t doors;
    float pinch;       /* how far that reaches into a body at the centre */
    float floor, head; /* what carries a body there, or -INFINITY; and the top of that body */
    /* From the centre to the nearest thing above the voxel, and to one more than a step above. */
    float to_low, to_high;
} Room;

typedef struct {
    const NavScale *scale;
    const VoxelField *field;
    Room *rooms;
} Clearing;

static int list_floors(const Clearing *clearing, const Voxel *voxel, float floors[MAX_FLOORS])
{
    int reach = (int)ceil(clearing->scale->foot / clearing->field->cell), count = 0;
    for (int side = 0; side < 4; side++) {
        const Voxel *at = voxel;
        for (int i = 0; i < reach && at->next[side] >= 0; i++) {
            at = &clearing->field->voxels[at->next[side]];
            if (at->area >= AREA_INDOOR)
                floors[count++] = at->y;
        }
    }
    return count;
}

/* The highest floor under the foot that a body gets on to in steps. It begins on the voxel, or if
 * that is steep, on the lowest floor that is within a step of it. */
static float find_floor(const Clearing *clearing, const Voxel *voxel)
{
    /* Voxels can't tell a step as low as a cell from a slope. */
    float floors[MAX_FLOORS],
        layer = (float)clearing->field->layer,
        step = (float)greater(clearing->scale->step + layer / 2, clearing->field->cell + layer);
    int count = list_floors(clearing, voxel, floors);
    float found = voxel->area == AREA_STEEP ? INFINITY : voxel->y;
    for (int i = 0; i < count && voxel->area == AREA_STEEP; i++)
        if (floors[i] < found && fabsf(floors[i] - voxel->y) <= step)
            found = floors[i];
    if (found == INFINITY)
        return -INFINITY;
    for (float before = -INFINITY; found > before;) {
        before = found;
        for (int i = 0; i < count; i++)
            if (floors[i] > found && floors[i] <= found + step)
                found = floors[i];
    }
    return found;
}

/* On a slope, a voxel's height is that of its upper edge. */
static double middle_height(const VoxelField *field, const Voxel *voxel)
{
    double lowest = voxel->y;
    for (int side = 0; side < 4; side++)
        if (voxel->next[side] >= 0)
            lowest = lesser(lowest, field->voxels[voxel->next[side]].y);
    return (voxel->y + lowest) / 2 - field->layer;
}

static Room *measured(const Clearing *clearing, uint32_t index)
{
    Room *room = &clearing->rooms[index];
    if (!room->is_measured) {
        const Voxel *voxel = &clearing->field->voxels[index];
        room->is_measured = true;
        room->to_low = room->to_high = INFINITY;
        room->floor = find_floor(clearing, voxel);
        room->head =
            (float)(middle_height(clearing->field, voxel) + clearing->scale->height - SKIN);
    }
    return room;
}

static int octant(Vec2 way)
{
    static const int octants[3][3] = {{5, 4, 3}, {6, 0, 2}, {7, 0, 1}};
    const double edge = 0.38; /* the sine of 22.5 degrees */
    return octants[1 + (way.x > edge) - (way.x < -edge)][1 + (way.z > edge) - (way.z < -edge)];
}

static void note_gap(const Clearing *clearing, Room *room, Gap gap)
{
    float pinch = (float)(clearing->scale->radius - gap.distance);
    uint16_t across = 0;
    for (int i = 0; i < SAMPLES; i++) {
        Vec2 offset = vec2((i & 3) / 4.0 - 0.375, (i >> 2) / 4.0 - 0.375); /* in cells */
        room->lost |= ((vec2_dot(gap.away, offset) - SPARE) * clearing->field->cell < pinch) << i;
        across |= (fabs(vec2_cross(gap.away, offset)) < 0.2) << i;
    }
    room->sides |= 1 << octant(gap.away);
    if (pinch > room->pinch) {
        room->pinch = pinch;
        room->across = across;
    }
}

/* The lowest that can be in a body's way there. What carries it over a steep voxel may be lower. */
static double shins_of(const NavScale *scale, const Voxel *voxel)
{
    return voxel->y + (voxel->area == AREA_STEEP ? 0 : scale->step);
}

static bool is_lost(const Room *room)
{
    return room->pinch > 0 && room->lost == EVERY_SAMPLE;
}

/* Far enough for a cell at one side of a tight gap to see the other. */
static double reach_of(const Clearing *clearing)
{
    return clearing->scale->radius + 2 * clearing->field->cell;
}

/* A floor that rises from under the feet is walked up, however small the body's step. */
static bool is_underfoot(const Triangle *triangle, const Sweep *body)
{
    return (triangle->flags & FACE_FLOOR) &&
           vec3_dot(triangle->normal, vec3_sub(vec2_at(body->from, body->low), triangle->a)) >= 0;
}

static float distance_to(const Triangle *triangle, const Sweep *body)
{
    Section section;
    return body->low < body->high && section_of_triangle(&section, triangle, body)
               ? (float)section_gap(&section, vec2(0, 0)).distance
               : INFINITY;
}

/* For what is in a body's way only until a higher floor carries it. */
static void meet_steps(const Clearing *clearing, const Triangle *triangle, Vec2 centre,
                       uint32_t index)
{
    const NavScale *scale = clearing->scale;
    const Voxel *voxel = &clearing->field->voxels[index];
    double base = clearing->field->corner.y;
    Sweep body = {.from = centre,
                  .radius = scale->radius,
                  .low = base + voxel->y + SKIN,
                  .high = base + voxel->y + scale->height};
    if (voxel->area == AREA_STEEP || triangle->surface > ROLE_INDOOR ||
        clearing->rooms[index].pinch > 0 || sweep_misses_plane(&body, triangle))
        return;
    Room *room = measured(clearing, index);
    if (is_underfoot(triangle, &body))
        room->to_low = -INFINITY;
    if (room->floor <= voxel->y || room->to_low < 0)
        return;
    body.high = base + room->floor + scale->step;
    room->to_low = fminf(room->to_low, distance_to(triangle, &body));
    body.low += scale->step;
    room->to_high = fminf(room->to_high, distance_to(triangle, &body));
}

/* As at the side of a flight, where a body meets the second tread before its foot is on the first.
 */
static bool is_stopped_before_a_step(const NavScale *scale, const Room *room)
{
    return room->is_measured && room->pinch == 0 && room->to_high < scale->radius &&
           room->to_high - room->to_low < lesser(scale->radius - scale->foot, scale->step / 2);
}

static void meet(const Clearing *clearing, const Triangle *triangle, Vec2 centre, uint32_t index)
{
    const NavScale *scale = clearing->scale;
    const Voxel *voxel = &clearing->field->voxels[index];
    double base = clearing->field->corner.y;
    Sweep body = {.from = centre,
                  .radius = reach_of(clearing),
                  .low = base + shins_of(scale, voxel),
                  .high = base + voxel->y + scale->height};
    if (is_underfoot(triangle, &body) || sweep_misses_plane(&body, triangle) ||
        is_lost(&clearing->rooms[index]) ||
        (triangle->surface == ROLE_OUTER && voxel->area == AREA_INDOOR))
        return;
    Room *room = measured(clearing, index);
    body.low = base + room->floor + scale->step + SKIN;
    body.high = base + room->head;
    body.low = lesser(body.low, body.high - scale->height / 20);
    Section section;
    if (room->floor == -INFINITY || !section_of_triangle(&section, triangle, &body))
        return;
    Gap gap = section_gap(&section, vec2(0, 0));
    if (triangle->surface >= ROLE_DOOR)
        room->doors |= (gap.distance < scale->radius - DOOR_SLACK * scale->cell)
                       << (triangle->surface - ROLE_DOOR);
    else if (gap.distance < body.radius)
        note_gap(clearing, room, gap);
}

/* The border's voxels only tell their neighbours of floors, so all but its inner cell are spared.
 */
static int cell_at(const Clearing *clearing, double offset)
{
    return (int)clamp(floor(offset / clearing->field->cell), clearing->field->border - 1,
                      clearing->field->side - clearing->field->border);
}

static void meet_all(const Clearing *clearing, const Triangle *triangle)
{
    const NavScale *scale = clearing->scale;
    const VoxelField *field = clearing->field;
    Box bounds = triangle_bounds(triangle), near = box_grown(bounds, reach_of(clearing));
    double lowest = bounds.min.y - scale->height - field->corner.y,
           highest = bounds.max.y - field->corner.y;
    int first_x = cell_at(clearing, near.min.x - field->corner.x),
        last_x = cell_at(clearing, near.max.x - field->corner.x),
        last_z = cell_at(clearing, near.max.z - field->corner.z);
    for (int z = cell_at(clearing, near.min.z - field->corner.z); z <= last_z; z++)
        for (int x = first_x; x <= last_x; x++) {
            const uint32_t *first = &field->firsts[z * field->side + x];
            Vec2 centre =
                vec2_add(vec2_of(field->corner), vec2_scale(vec2(x + 0.5, z + 0.5), field->cell));
            for (uint32_t i = first[0]; i < first[1]; i++) {
                if (field->voxels[i].y <= lowest || field->voxels[i].y >= highest)
                    continue;
                if (shins_of(scale, &field->voxels[i]) < highest)
                    meet(clearing, triangle, centre, i);
                meet_steps(clearing, triangle, centre, i);
            }
        }
}

/* A gap that fits a body may have room at no cell's centre. Between things on different sides, room
 * anywhere across the cell will do. */
static bool has_room(const Room *room)
{
    unsigned twice = room->sides * 0x101U;
    bool is_between = room->sides & (twice >> 2 | twice >> 3 | twice >> 4);
    return room->pinch == 0 || (is_between && (room->across & ~room->lost));
}

static uint8_t area_behind(NavTile *tile, uint16_t doors)
{
    for (uint8_t area = AREA_NONE + 1; doors && area < AREA_FLOOR; area++)
        if (tile->doors[area] == doors || tile->doors[area] == 0) {
            tile->doors[area] = doors;
            return area;
        }
    return doors ? AREA_NONE : AREA_FLOOR;
}

bool clearance_mark(const TileSource *source, const VoxelField *field, NavTile *tile)
{
    uint32_t count = field->firsts[(size_t)field->side * field->side];
    Clearing clearing = {&source->scale, field, calloc(count + 1, sizeof(Room))};
    if (!clearing.rooms)
        return false;
    for (size_t i = 0; i < source->triangles.count; i++)
        if (source->triangles.items[i].surface != ROLE_ONE_WAY)
            meet_all(&clearing, &source->triangles.items[i]);
    for (uint32_t i = 0; i < count; i++)
        if (field->voxels[i].area == AREA_STEEP
                ? measured(&clearing, i)->floor == -INFINITY
                : is_stopped_before_a_step(&source->scale, &clearing.rooms[i]))
            clearing.rooms[i] = (Room){.pinch = INFINITY};
    for (uint32_t i = 0; i < count; i++)
        field->voxels[i].area =
            has_room(&clearing.rooms[i]) ? area_behind(tile, clearing.rooms[i].doors) : AREA_NONE;
    free(clearing.rooms);
    return true;
}

bool clearance_admits(const TileSource *source, const NavLink *link)
{
    double half = source->scale.height / 2, fraction;
    Vec3 low = vec3_raised(link->climb[0], half), high = vec3_raised(link->climb[1], half),
         up = vec3_sub(high, low), off = vec3_sub(link->top, link->climb[1]);
    for (size_t i = 0; i < source->triangles.count; i++) {
        const Triangle *face = &source->triangles.items[i];
        if (face->surface <= ROLE_INDOOR &&
            (triangle_ray(face, low, up, &fraction) || triangle_ray(face, high, off, &fraction)))
            return false;
    }
    return true;
}
