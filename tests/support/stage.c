#include "tests/support/stage.h"

#include <stdlib.h>

#include "bake/bake.h"
#include "tests/support/faces.h"

#define SHADOW 2

Stage stage;

static ARRAY(Vec3) corners;
static double unticked_ms;
static bool shadowed;

void stage_begin(Vec3 origin)
{
    stage = (Stage){.origin = origin, .gravity = 10, .settings = settings_default()};
    stage.settings.radius = 0.3;
    stage.settings.step = 0.35;
    stage.settings.bank_ms = 1000;
    stage.settings.mask = 0;
}

void stage_end(void)
{
    world_free(stage.world);
    free(corners.items);
}

Vec3 on_stage(double x, double y, double z)
{
    return vec3_add(stage.origin, vec3(x, y, z));
}

void add_quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d)
{
    Vec3 order[] = {a, b, c, a, c, d};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        cr_assert(ARRAY_PUSH(&corners, vec3_add(stage.origin, order[i])));
}

void add_floor(double y, double min_x, double max_x, double min_z, double max_z)
{
    add_quad(vec3(min_x, y, min_z), vec3(min_x, y, max_z), vec3(max_x, y, max_z),
             vec3(max_x, y, min_z));
}

void add_ground(void)
{
    add_floor(0, -100, 1000, -100, 100);
}

void add_wall(Vec2 from, Vec2 to, double low, double high)
{
    add_quad(vec2_at(from, low), vec2_at(to, low), vec2_at(to, high), vec2_at(from, high));
}

void add_box(Vec3 min, Vec3 max)
{
    Vec2 plan[] = {{min.x, min.z}, {max.x, min.z}, {max.x, max.z}, {min.x, max.z}};
    for (int i = 0; i < 4; i++)
        add_wall(plan[i], plan[(i + 1) % 4], min.y, max.y);
    add_floor(min.y, min.x, max.x, min.z, max.z);
    add_floor(max.y, min.x, max.x, min.z, max.z);
}

static void note_event(void *context, const Event *event)
{
    (void)context;
    if (event->id == SHADOW)
        return;
    stage.events[event->type]++;
    stage.last_event[event->type] = *event;
}

void stage_open(void)
{
    Error error;
    Level *level = level_bake_triangles(corners.items, corners.count / 3, stage.gravity,
                                        DEFAULT_SLOPE_LIMIT, &error);
    cr_assert(level, "%s", error.message);
    stage_open_level(level);
}

void stage_open_level(Level *level)
{
    world_free(stage.world);
    stage.world = world_create(level);
    level_release(level);
    world_listen(stage.world, note_event, NULL);
}

void spawn_at(double x, double y, double z)
{
    if (!stage.world)
        stage_open();
    Error error;
    BodySettings ghost = stage.settings;
    ghost.group = stage.shadow_group;
    ghost.mask = stage.shadow_group ? ghost.mask : 0;
    body_remove(stage.world, PLAYER, &error);
    body_remove(stage.world, SHADOW, &error);
    cr_assert(body_spawn(stage.world, PLAYER, on_stage(x, y, z), 0, &stage.settings, &error), "%s",
              error.message);
    cr_assert(body_spawn(stage.world, SHADOW, on_stage(x, y, z), 0, &ghost, &error));
    stage.seq = stage.epoch = 0;
    shadowed = true;
    for (int type = 0; type < EVENT_TYPE_COUNT; type++)
        stage.events[type] = 0;
}

bool apply_settings(int64_t from_seq, Error *error)
{
    BodySettings ghost = stage.settings;
    ghost.group = stage.shadow_group;
    ghost.mask = stage.shadow_group ? ghost.mask : 0;
    return body_set(stage.world, PLAYER, &stage.settings, stage.anchor, from_seq, error) &&
           (!shadowed || body_set(stage.world, SHADOW, &ghost, stage.anchor, from_seq, error));
}

ObjectSpec object_of(Shape *shape, Vec3 position, Id parent)
{
    if (!quat_is_turn(shape->rotation))
        shape->rotation = QUAT_IDENTITY;
    ObjectSpec spec = object_defaults();
    spec.envelope = (Envelope){shape, 1, 1};
    spec.position = position;
    spec.parent = parent;
    return spec;
}

ObjectSpec box_at(Vec3 middle, Vec3 half)
{
    static Shape box;
    box = (Shape){.kind = SHAPE_BOX, .half = half};
    return object_of(&box, vec3_add(stage.origin, middle), 0);
}

void put_object(Id id, ObjectSpec spec)
{
    if (!stage.world)
        stage_open();
    Error error;
    bool exists = object_find(stage.world, id, &error);
    cr_assert((exists ? object_set : object_add)(stage.world, id, &spec, &error), "%s",
              error.message);
}

void wait_ms(double ms)
{
    unticked_ms += ms;
    while (unticked_ms >= ROW_MS) {
        unticked_ms -= ROW_MS;
        world_set_clock(stage.world, (double)(world_ticks(stage.world) + 1) * ROW_MS);
        world_tick(stage.world);
    }
    world_set_clock(stage.world, (double)world_ticks(stage.world) * ROW_MS + unticked_ms);
}

Verdict send_row(RowMethod *method, Vec3 vector, Id parent, double dt_ms)
{
    Row row = {PLAYER, ++stage.seq, stage.epoch, dt_ms, vector, parent};
    method(stage.world, &row, 1, &stage.last);
    stage.epoch = stage.last.epoch;
    return stage.last.verdict;
}

Verdict send_claim(Vec3 position, double dt_ms)
{
    shadowed = false;
    return send_row(world_move, vec3_add(stage.origin, position), 0, dt_ms);
}

Verdict claim_at(double x, double y, double z)
{
    wait_ms(ROW_MS);
    return send_claim(vec3(x, y, z), ROW_MS);
}

Verdict walk_at(double vx, double vy, double vz)
{
    wait_ms(ROW_MS);
    Row row = {PLAYER, ++stage.seq, stage.epoch, ROW_MS, {vx, vy, vz}, 0};
    world_walk(stage.world, &row, 1, &stage.last);
    if (shadowed && stage.epoch == 0 && stage.events[EVENT_FELL_OUT] == 0) {
        RowResult result;
        Row claim = {SHADOW, stage.seq, 0, ROW_MS, stage.last.position, 0};
        world_move(stage.world, &claim, 1, &result);
        assert_verdict(result.verdict, VERDICT_ACCEPTED);
    }
    return stage.last.verdict;
}

void walk_for(int rows, double vx, double vy, double vz)
{
    for (int i = 0; i < rows; i++)
        walk_at(vx, vy, vz);
}

void stage_unshadow(void)
{
    shadowed = false;
}

BodyView player_view(void)
{
    BodyView view;
    Error error;
    cr_assert(body_get(stage.world, PLAYER, &view, &error), "%s", error.message);
    return view;
}

Vec3 player(void)
{
    return vec3_sub(player_view().position, stage.origin);
}
