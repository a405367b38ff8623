#include "world/drive/terrain.h"

/* The middle, and then the corners with each before its opposite. */
#define PLUMBS 5
/* Springs throw a car higher than the slope alone would, by this factor. */
#define REBOUND 1.5
/* The most of its speed that a floor turns upward, and that a kerb does. */
#define MOST_SLOPE 1.2
#define KERB_SLOPE 0.1
/* The cosine of the most by which one that lies flat is tilted: 20°. */
#define FLAT 0.94
/* Ground that is this little above the water is still wet, in metres. */
#define WASH 0.05

typedef struct {
    Vec3 from;
    Sounding ground;
    bool is_near, is_floor, is_wet;
} Plumb;

typedef struct {
    const World *world;
    Vec3 point;
    double surface;
} WaterSearch;

static bool note_water(void *context, uint32_t slot)
{
    WaterSearch *search = context;
    const Object *object = &search->world->objects.items[slot];
    const Box *bounds = &object->bounds;
    if (object->spec.medium != MEDIUM_WATER || bounds->min.y > search->point.y)
        return true;
    Vec3 top = vec2_at(vec2_of(search->point), bounds->max.y + 1),
         down = vec3(0, bounds->min.y - top.y, 0);
    for (size_t i = 0; i < object->spec.envelope.count; i++) {
        Convex convex = shape_place(&object->spec.envelope.items[i], &object->pose);
        Impact impact;
        if (convex_ray(&convex, top, down, 0, &impact))
            search->surface = greater(search->surface, impact.point.y);
    }
    return true;
}

/* The surface of the water that a point is in or over, or -INFINITY. */
static double water_at(Chassis *chassis, Vec3 point, double sea)
{
    const World *world = chassis->world;
    if (world->water_count == 0)
        return sea;
    WaterSearch search = {world, point, -INFINITY};
    Box column = {vec2_at(vec2_of(point), -ENDLESS), point};
    broad_phase_scan(&world->near_effects, 0, &column, note_water, &search, &chassis->work);
    return search.surface;
}

/* `stand` is the furthest from the ground that it may start and be standing. */
static Plumb drop_plumb(Chassis *chassis, Vec3 from, double stand, double below, double sea)
{
    double water = chassis->medium == DRIVE_WATER ? water_at(chassis, from, sea) : -INFINITY,
           reach = isfinite(water) ? from.y - water : 2 * stand + below;
    Plumb plumb = {.from = from};
    if (reach > 0)
        plumb.ground = chassis_sound(chassis, from, reach);
    plumb.is_wet = isfinite(water) && !(plumb.ground.found && plumb.ground.height > water + WASH);
    if (plumb.is_wet)
        plumb.ground = (Sounding){true, water, {0, 1, 0}, false};
    const Sounding *ground = &plumb.ground;
    plumb.is_near = ground->found && (from.y - ground->height) * ground->normal.y <= stand;
    plumb.is_floor = ground->found && ground->normal.y >= chassis->floor_normal;
    return plumb;
}

static void drop_plumbs(Chassis *chassis, Attitude at, double below, double sea, Plumb *plumbs)
{
    Pose pose = chassis_pose(chassis, at);
    Box box = chassis->box, core = box_grown(box, -chassis->margin);
    Vec3 size = vec3_sub(box.max, box.min), heart = chassis->heart.centre;
    /* It may lie on its side or its roof, but gains nothing by standing on its nose. */
    double lying = greater(greater(heart.y - box.min.y, box.max.y - heart.y),
                           lesser(size.x, size.z) / 2),
           stand = lesser(chassis_depth(chassis, at.rotation), lying) + chassis->gap;
    const Vec2 places[PLUMBS] = {vec2_of(heart),
                                 {core.min.x, core.min.z},
                                 {core.max.x, core.max.z},
                                 {core.min.x, core.max.z},
                                 {core.max.x, core.min.z}};
    for (int i = 0; i < PLUMBS; i++)
        plumbs[i] =
            drop_plumb(chassis, pose_apply(&pose, vec2_at(places[i], heart.y)), stand, below, sea);
    /* A corner that has dug in would see what lies under the ground, water too. */
    const Sounding *ground = &plumbs->ground;
    Vec3 under = vec2_at(vec2_of(plumbs->from), ground->height);
    for (int i = 1; i < PLUMBS && ground->found && !plumbs->is_wet; i++)
        if (vec3_dot(vec3_sub(plumbs[i].from, under), ground->normal) < 0) {
            Vec3 from = plumbs[i].from;
            bool is_wet = plumbs[i].is_wet &&
                          !chassis_sights(chassis, plumbs->from, vec3_sub(from, plumbs->from));
            plumbs[i] = (Plumb){.from = from, .is_wet = is_wet};
        }
}

static double steepest_grade(const Chassis *chassis)
{
    return sqrt(1 - chassis->floor_normal * chassis->floor_normal) / chassis->floor_normal;
}

/* Ledges make a cliff no less steep. */
static bool is_too_steep(const Chassis *chassis, const Plumb *plumbs)
{
    double most = steepest_grade(chassis);
    for (const Plumb *a = plumbs; a < plumbs + PLUMBS; a++)
        for (const Plumb *b = plumbs; b < plumbs + PLUMBS; b++)
            if (a->is_near && b->ground.found &&
                b->ground.height - a->ground.height >
                    most * vec2_length(vec2_of(vec3_sub(a->from, b->from))) + chassis->kerb)
                return true;
    return false;
}

/* The corners tell that only of a vehicle that lies flat on the ground. For any other, this asks
 * whether the ground under its middle rises too steeply within half its width. */
static bool is_on_a_ledge(Chassis *chassis, const Plumb *middle)
{
    static const Vec2 ways[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    Vec3 size = vec3_sub(chassis->box.max, chassis->box.min),
         from = vec2_at(vec2_of(middle->from), middle->ground.height + chassis->kerb);
    for (size_t i = 0; i < COUNT_OF(ways) && middle->ground.found && !middle->is_wet; i++)
        if (chassis_sights(
                chassis, from,
                vec3_scale(vec2_at(ways[i], steepest_grade(chassis)), lesser(size.x, size.z) / 2)))
            return true;
    return false;
}

/* A floor turns a run upward by its slope. A steeper face first takes most of the speed away. */
static double face_slope(const Plumb *plumb)
{
    Vec3 normal = plumb->ground.normal;
    return plumb->is_floor
               ? lesser(REBOUND * vec2_length(vec2_of(normal)) / normal.y + KERB_SLOPE, MOST_SLOPE)
               : 1.3 * normal.y;
}

/* It takes both a face that slopes and ground that rises over the vehicle's length, so that neither
 * a pebble nor a step is a ramp. */
static double slope_along(const Plumb *plumbs, Vec2 way)
{
    double faces = 0, rise = 0;
    for (const Plumb *plumb = plumbs; plumb < plumbs + PLUMBS; plumb++) {
        /* A friend could tilt its vehicle into a ramp anywhere. */
        if (!plumb->ground.found || plumb->ground.is_driven || plumbs->ground.is_driven)
            continue;
        faces = greater(faces, face_slope(plumb));
        Vec2 apart = vec2_of(vec3_sub(plumb->from, plumbs->from));
        if (plumbs->ground.found)
            rise = greater(rise, (plumb->ground.height - plumbs->ground.height) *
                                     vec2_dot(apart, way) / greater(vec2_dot(apart, apart), 0.01));
    }
    return lesser(faces, REBOUND * rise);
}

static void offer_floor(Terrain *terrain, const Plumb *a, const Plumb *b)
{
    bool is_firm = a->is_near && b->is_near;
    if (!a->is_floor || !b->is_floor || terrain->is_firm || (terrain->has_floor && !is_firm))
        return;
    terrain->has_floor = true;
    terrain->is_firm = is_firm;
    terrain->is_driven = a->ground.is_driven || b->ground.is_driven;
    terrain->floor = lesser(a->ground.height, b->ground.height);
}

Terrain terrain_under(Chassis *chassis, Attitude at, Vec2 way, double below, double sea)
{
    Plumb plumbs[PLUMBS];
    drop_plumbs(chassis, at, below, sea, plumbs);
    Terrain terrain = {.slope = slope_along(plumbs, way), .is_afloat = plumbs[0].is_wet};
    for (int i = 0; i < PLUMBS; i++)
        terrain.is_wet |= plumbs[i].is_wet;
    if (!is_too_steep(chassis, plumbs)) {
        offer_floor(&terrain, &plumbs[0], &plumbs[0]);
        offer_floor(&terrain, &plumbs[1], &plumbs[2]);
        offer_floor(&terrain, &plumbs[3], &plumbs[4]);
    }
    bool lies_flat = terrain.is_firm &&
                     fabs(vec3_dot(chassis_pose(chassis, at).y, plumbs->ground.normal)) > FLAT;
    if (terrain.has_floor && !lies_flat && is_on_a_ledge(chassis, plumbs))
        terrain.has_floor = terrain.is_firm = false;
    return terrain;
}
