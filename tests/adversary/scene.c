#include "tests/adversary/scene.h"

#include <err.h>
#include <string.h>

#define RADIANS (M_PI / 180)

/* No steeper slope and no shallower ledge is a floor. */
#define STEEPEST_FLOOR 47
#define LEAST_LEDGE 0.06

/* How high a room with no ceiling counts, and how wide doors and ladders are, in metres. */
#define ROOM_HEIGHT 2.5
#define DOOR_WIDTH 1.5
#define LADDER_WIDTH 1.2

static Box box_of(Area plan, double low, double high)
{
    return (Box){{plan.min_x, low, plan.min_z}, {plan.max_x, high, plan.max_z}};
}

static Side *add_side(Part *part, SideKind kind, Box box)
{
    if (part->side_count == MAX_PART_FACES)
        errx(2, "a part has more than %d sides", MAX_PART_FACES);
    part->bounds = box_union(part->bounds, box);
    part->sides[part->side_count] = (Side){.kind = kind, .box = box};
    return &part->sides[part->side_count++];
}

/* In the order -x, +x, -z, +z. */
static Area edge_of(Area plan, int edge)
{
    return (Area){edge == 1 ? plan.max_x : plan.min_x, edge == 3 ? plan.max_z : plan.min_z,
                  edge == 0 ? plan.min_x : plan.max_x, edge == 2 ? plan.min_z : plan.max_z};
}

Part *scene_part(Scene *scene, PartKind kind, Vec3 position, double yaw)
{
    if (scene->part_count == MAX_PARTS)
        errx(2, "%s has more than %d parts", scene->name, MAX_PARTS);
    Part *part = &scene->parts[scene->part_count++];
    *part = (Part){.kind = kind, .position = position, .yaw = yaw, .bounds = box_empty()};
    return part;
}

Part *scene_begin(Scene *scene, const char *name, double yaw)
{
    memset(scene, 0, sizeof *scene);
    scene->name = name;
    Part *level = scene_part(scene, PART_LEVEL, vec3(0, 0, 0), yaw);
    add_side(level, SIDE_FLOOR, box_of((Area){-900, -900, 900, 900}, 0, 0));
    return level;
}

Part *scene_box(Scene *scene, PartKind kind, Vec3 centre, Vec3 half_extents)
{
    Part *part = scene_part(scene, kind, centre, 0);
    part_block(part, (Area){-half_extents.x, -half_extents.z, half_extents.x, half_extents.z},
               -half_extents.y, half_extents.y);
    return part;
}

Part *scene_object(Scene *scene, Area plan, double low, double high, Traits traits)
{
    Box box = box_of(plan, low, high);
    Vec3 centre = vec3_lerp(box.min, box.max, 0.5), half = vec3_sub(box.max, centre);
    Part *part = scene_box(scene, traits.carries ? PART_OBJECT : PART_FIXTURE, centre, half);
    part->traits = traits;
    /* A block's first side is its top. */
    if (traits.one_way || traits.is_volume || traits.medium)
        part->side_count = 1;
    if (traits.is_volume || traits.medium)
        part->sides[0] =
            (Side){.kind = traits.medium == FOOTING_MEDIUM_LADDER ? SIDE_LADDER : SIDE_VOLUME,
                   .box = part->bounds};
    return part;
}

Part *scene_boat(Scene *scene, Course course)
{
    Part *hull = scene_part(scene, PART_VEHICLE, vec3(0, 0.3, 0), 0);
    part_room(hull, (Area){-4, -2, 2, 2}, 0, 2.5, "d.ow");
    part_room(hull, (Area){2, -2, 4, 2}, 0, 2.5, "wwww");
    hull->course = course;
    return hull;
}

void scene_elevator(Scene *scene, Area shaft, double speed)
{
    Vec3 half = {(shaft.max_x - shaft.min_x) / 2, 0, (shaft.max_z - shaft.min_z) / 2};
    Part *car =
        scene_part(scene, PART_ELEVATOR, vec3_add(vec3(shaft.min_x, 0, shaft.min_z), half), 0);
    car->speed = speed;
    add_side(car, SIDE_FLOOR, (Box){vec3_scale(half, -1), half})->ceiling = 2.3;
}

void scene_player(Scene *scene, Vec3 feet)
{
    scene->players[scene->player_count++] = scene->part_count;
    Part *body = scene_part(scene, PART_BODY, feet, 0);
    Area girth = {-0.4, -0.4, 0.4, 0.4};
    add_side(body, SIDE_ROOF, box_of(girth, HEAD_HEIGHT, HEAD_HEIGHT));
    add_side(body, SIDE_EDGE, box_of(girth, 0, HEAD_HEIGHT));
}

void scene_end(Scene *scene)
{
    for (Part *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        Box hull = part->bounds;
        Area plan = {hull.min.x, hull.min.z, hull.max.x, hull.max.z};
        if (part->kind == PART_VEHICLE)
            add_side(part, SIDE_ROOF, box_of(plan, hull.min.y, hull.min.y));
        if (part->kind == PART_VEHICLE || part->kind == PART_BUILDING)
            add_side(part, SIDE_ROOF, box_of(plan, hull.max.y, hull.max.y));
    }
}

void scene_impulse(Scene *scene, Vec3 velocity)
{
    scene->impulses[scene->impulse_count++] = velocity;
}

void part_block(Part *part, Area plan, double low, double high)
{
    bool is_trim = lesser(plan.max_x - plan.min_x, plan.max_z - plan.min_z) < LEAST_LEDGE;
    add_side(part, is_trim ? SIDE_EDGE : SIDE_FLOOR, box_of(plan, high, high));
    if (low != 0)
        add_side(part, SIDE_EDGE, box_of(plan, low, low));
    for (int edge = 0; edge < 4; edge++)
        add_side(part, SIDE_WALL, box_of(edge_of(plan, edge), low, high));
}

void part_slope(Part *part, double x, double min_z, double max_z, double degrees, double height)
{
    double grade = tan(degrees * RADIANS), top = x + height / grade;
    add_side(part, degrees > STEEPEST_FLOOR ? SIDE_STEEP : SIDE_FLOOR,
             box_of((Area){x, min_z, top, max_z}, 0, height))
        ->grade = grade;
    add_side(part, SIDE_FLOOR, box_of((Area){top, min_z, top + 3, max_z}, height, height));
}

static void add_wall_with_door(Part *part, Box wall)
{
    Vec3 middle = vec3_lerp(wall.min, wall.max, 0.5),
         half = wall.min.x == wall.max.x ? vec3(0, 0, DOOR_WIDTH / 2) : vec3(DOOR_WIDTH / 2, 0, 0);
    Vec2 left = vec2_of(vec3_sub(middle, half)), right = vec2_of(vec3_add(middle, half));
    add_side(part, SIDE_WALL, (Box){wall.min, vec2_at(left, wall.max.y)});
    add_side(part, SIDE_DOORWAY, (Box){vec2_at(left, wall.min.y), vec2_at(right, wall.max.y)});
    add_side(part, SIDE_WALL, (Box){vec2_at(right, wall.min.y), wall.max});
}

void part_room(Part *part, Area plan, double y, double ceiling, const char edges[4])
{
    Side *floor = add_side(part, SIDE_FLOOR, box_of(plan, y, y));
    floor->ceiling = ceiling;
    floor->sealed = memcmp(edges, "wwww", 4) == 0;
    double top = y + (ceiling > 0 ? ceiling : ROOM_HEIGHT);
    for (int edge = 0; edge < 4; edge++) {
        Box wall = box_of(edge_of(plan, edge), y, top);
        if (edges[edge] == 'd')
            add_wall_with_door(part, wall);
        else if (edges[edge] != '.')
            add_side(part, edges[edge] == 'w' ? SIDE_WALL : SIDE_OPENING, wall);
    }
    /* Only a model's ceilings are made from its tags. */
    if (part->kind == PART_LEVEL && ceiling > 0)
        part_block(part, plan, top, top + 0.1);
}

void part_seal(Part *part, Area plan, double height)
{
    Side *floor = add_side(part, SIDE_FLOOR, box_of(plan, 0, 0));
    floor->ceiling = height;
    floor->sealed = true;
}

void part_ladder(Part *part, double x, double z, double low, double high)
{
    add_side(part, SIDE_LADDER,
             box_of((Area){x, z - LADDER_WIDTH / 2, x, z + LADDER_WIDTH / 2}, low, high));
}

int64_t part_id(const Scene *scene, const Part *part)
{
    return part - scene->parts;
}

bool part_moves(const Part *part)
{
    return part->kind != PART_LEVEL && part->kind != PART_BUILDING && part->kind != PART_FIXTURE;
}

Station part_station(const Part *part, double seconds)
{
    const Course *course = &part->course;
    double swung = course->period > 0 ? sin(2 * M_PI * seconds / course->period) : 0,
           yaw = (part->yaw + course->turn * seconds) * RADIANS;
    Vec3 sailed = vec3_add(vec3_scale(course->velocity, seconds), vec3_scale(course->swing, swung));
    return (Station){.position = vec3_add(part->position, sailed),
                     .cos = cos(yaw),
                     .sin = sin(yaw),
                     .present = course->gone_s == 0 ||
                                fmod(seconds, course->there_s + course->gone_s) < course->there_s,
                     .firm = true};
}

bool part_is_held(const Part *part, double seconds)
{
    double held = part->course.held_s;
    return held > 0 && fmod(seconds, 2 * held) > held;
}
