/* Buildings placed and removed at run time, and what rays and objects see of them. */
#include <malloc.h>
#include <string.h>

#include "base/random.h"
#include "tests/support/manor.h"
#include "world/collide/query.h"
#include "world/frame/building.h"
#include "world/object/object_move.h"

#define CRATE 7

static Error error;

#define assert_ok(call) cr_assert(call, "%s", error.message)
#define assert_refused(call, words)                                                                \
    cr_assert(!(call) && strstr(error.message, words), "%s", error.message)

static RayHit ray(Vec3 from, Vec3 to)
{
    RayHit hit;
    long work = QUERY_WORK;
    Ray cast = {.from = vec3_add(stage.origin, from),
                .to = vec3_add(stage.origin, to),
                .faces = FACE_BLOCKS_MOVE};
    assert_ok(query_ray(stage.world, &cast, &hit, &work, &error));
    return hit;
}

static RayHit ground(const World *world, double x, double y, double z)
{
    RayHit hit;
    assert_ok(query_ground(world, on_stage(x, y, z), FILTER_NONE, &hit, &error));
    return hit;
}

static void add_crate(Id id, Vec3 base, double mass)
{
    Shape box = {SHAPE_BOX, {0.4, 0.4, 0.4}, {0, 0.4, 0}, QUAT_IDENTITY, NULL};
    ObjectSpec spec = object_of(&box, vec3_add(stage.origin, base), 0);
    spec.mass = mass;
    put_object(id, spec);
}

static Vec3 where(Id id)
{
    Placement placement;
    cr_assert(world_find(stage.world, id, &placement));
    return vec3_sub(placement.position, stage.origin);
}

SCENARIO(building, needs_a_whole_zone_and_a_clear_plot)
{
    manor_open(true);
    assert_refused(manor_place(12, vec3(87, 0, 0), 0, &error), "zone");
    assert_refused(manor_place(12, vec3(45, 0, 55), 45, &error), "zone");
    assert_refused(manor_place(12, vec3(13.9, 0, 0), 0, &error), "building 50");
    assert_refused(manor_place(HOUSE, vec3(30, 0, 0), 0, &error), "in use");
    assert_refused(building_place(stage.world, 12, world_level(stage.world)->models.items,
                                  on_stage(30, 0, 0), (Quat){0.6, 0, 0, 0.8}, &error),
                   "tilts");
    add_crate(CRATE, vec3(29.7, 0, 0), 0);
    assert_refused(manor_place(12, vec3(30, 0, 0), 0, &error), "object 7");
    cr_assert(world_count(stage.world, ENTITY_FRAME) == 1 && stage.events[EVENT_SPAWNED] == 1);
    assert_ok(manor_place(12, vec3(30.1, 0, 0), 0, &error));
    assert_ok(manor_place(3, vec3(14, 0, 0), 0, &error));
    assert_ok(manor_place(4, vec3(86, 0, 0), 0, &error));
    cr_assert(stage.events[EVENT_SPAWNED] == 4);
}

SCENARIO(building, moves_a_body_out_of_its_footprint_and_through_no_other_wall)
{
    manor_open(false);
    assert_ok(manor_place(12, vec3(0, 0, -6), 180, &error));
    spawn_at(-2, 0, -2.5);
    assert_ok(manor_place(HOUSE, vec3(-4, 0, 0), 0, &error));
    cr_assert(stage.events[EVENT_DISPLACED] == 1 &&
              stage.last_event[EVENT_DISPLACED].other == HOUSE);
    cr_assert(player_view().site == 0 && player_view().epoch == 1);
    assert_near(vec3_distance(player(), vec3(-4.3, 0, -2.5)), 0, 0.1);
}

SCENARIO(building, sets_whoever_was_inside_on_the_landscape_when_it_goes)
{
    const Vec3 places[] = {{6, -3, 0}, {6, 3, 0}, {2, 0, 0}, {6, 30, 4}, {10, -1.5, -2}};
    manor_open(true);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        spawn_at(places[i].x, places[i].y, places[i].z);
        cr_assert(player_view().site == HOUSE);
        assert_ok(building_remove(stage.world, HOUSE, &error));
        assert_near(vec3_distance(player(), vec3(places[i].x, 0, places[i].z)), 0, 0.01);
        cr_assert(player_view().site == 0 && player_view().stance == STANCE_GROUND);
        cr_assert(stage.events[EVENT_DISPLACED] == 1 && stage.events[EVENT_REMOVED] == 1);
        cr_assert(stage.events[EVENT_ROOM_LEAVE] + stage.events[EVENT_WALKWAY_LEAVE] == 1);
        assert_ok(manor_place(HOUSE, vec3(0, 0, 0), 0, &error));
    }
    assert_refused(building_remove(stage.world, PLAYER, &error), "no building");
}

SCENARIO(building, holds_objects_on_its_floors_and_within_its_walls_until_it_goes)
{
    manor_open(true);
    add_crate(CRATE, vec3(6, -2, 0), 10);
    add_crate(8, vec3(10, 4, 0), 10);
    add_crate(9, vec3(13, 3, 0), 0);
    add_crate(10, vec3(-3, 0.01, 0), 0);
    wait_ms(1000);
    assert_near(where(CRATE).y, -3, 0.01);
    assert_near(where(8).y, 3, 0.01);
    MotionResult moved;
    assert_ok(object_move(stage.world, 10, on_stage(7, 0.01, 0), &moved, &error));
    cr_assert(moved.blocked && moved.other == HOUSE);
    assert_near(where(10).x, 3.6, 0.01);
    assert_ok(building_remove(stage.world, HOUSE, &error));
    wait_ms(2000);
    for (Id id = CRATE; id <= 10; id++)
        assert_near(where(id).y, 0, 0.01);
}

SCENARIO(building, shows_queries_its_floors_walls_and_ceilings_and_not_the_land_under_it)
{
    manor_open(false);
    assert_ok(manor_place(HOUSE, vec3(0, 0, 0), 90, &error));
    RayHit wall = ray(vec3(0, 1, 90), vec3(0, 1, -90)), cellar = ground(stage.world, -2, 1, -10);
    assert_near(wall.distance, 94, 1e-6);
    assert_near(wall.normal.z, 1, 1e-9);
    assert_near(cellar.distance, 2.5, 1e-6);
    cr_assert(wall.id == HOUSE && cellar.id == HOUSE && cellar.surface != 0 && cellar.is_floor);
    assert_near(ray(vec3(0, 1, -2), vec3(0, 9, -2)).distance, 1.8, 0.01);
    assert_near(ray(vec3(0, 5, 5), vec3(0, 5, -90)).distance, 5, 1e-6);
    assert_near(ground(stage.world, 0, 50, -6).distance, 47, 1e-6);
    FreePlace place;
    assert_ok(query_free(stage.world,
                         &(FreeSearch){.position = on_stage(-2, 0, -10), .within = 0.6},
                         &stage.settings, &place, &error));
    cr_assert(!place.found);
    assert_ok(query_free(stage.world, &(FreeSearch){.position = on_stage(1, -2, -10), .within = 2},
                         &stage.settings, &place, &error));
    cr_assert(place.found && frame_of_surface(stage.world, place.surface)->id == HOUSE);
}

#define WALK_ROWS 4000

static void take_walks(BodyView views[WALK_ROWS])
{
    Random dice = {5};
    Vec3 velocity = {0};
    for (int row = 0; row < WALK_ROWS; row++) {
        if (row % 100 == 0) {
            Vec3 at = row % 500 ? manor_spot(random_bits(&dice)) : vec3(-1, 0, 0);
            spawn_at(at.x, at.y, at.z);
            stage_unshadow();
        }
        if (row % 20 == 0)
            velocity = vec3(random_between(&dice, -3.5, 3.5), 0, 0),
            velocity.z = random_between(&dice, -3.5, 3.5);
        walk_at(velocity.x, row % 30 ? 0 : 5, velocity.z);
        views[row] = player_view();
    }
}

SCENARIO(building, gives_the_same_walks_baked_in_and_placed)
{
    static BodyView baked[WALK_ROWS], placed[WALK_ROWS];
    manor_open(true);
    take_walks(baked);
    manor_open(false);
    assert_ok(manor_place(HOUSE, vec3(0, 0, 0), 0, &error));
    take_walks(placed);
    int indoors = 0;
    for (int row = 0; row < WALK_ROWS; row++) {
        const BodyView *a = &baked[row], *b = &placed[row];
        cr_assert(vec3_equal(a->position, b->position) && a->stance == b->stance &&
                      a->surface == b->surface && a->site == b->site,
                  "row %d differs", row);
        indoors += a->site == HOUSE;
    }
    cr_assert(indoors > WALK_ROWS / 2 && indoors < WALK_ROWS);
}

SCENARIO(building, leaves_no_trace_after_1000_placements_or_in_another_instance)
{
    manor_open(false);
    World *other = world_create(world_level(stage.world));
    RayHit before = ground(stage.world, 1, 1, 1);
    Random dice = {9};
    size_t memory = 0, changed = 0;
    /* The first few size the world's tables, and fill the allocator's caches. */
    for (int i = -20; i < 1000; i++) {
        if (i == 0)
            memory = mallinfo2().uordblks;
        bool placed = manor_place(2000 + i, vec3(1, 0, 1), random_between(&dice, 0, 360), &error);
        RayHit theirs, ours;
        placed = placed && query_ground(other, on_stage(1, 1, 1), FILTER_NONE, &theirs, &error) &&
                 building_remove(stage.world, 2000 + i, &error) &&
                 query_ground(stage.world, on_stage(1, 1, 1), FILTER_NONE, &ours, &error);
        changed += !placed || theirs.id != 0 || ours.id != 0 || ours.surface != before.surface ||
                   !vec3_equal(ours.position, before.position);
    }
    size_t after = mallinfo2().uordblks;
    cr_assert(after == memory && changed == 0, "%zu bytes became %zu; %zu changed", memory, after,
              changed);
    cr_assert(world_slot_count(stage.world, ENTITY_FRAME) == 1 &&
              world_slot_count(other, ENTITY_FRAME) == 0);
    world_free(other);
}

SCENARIO(building, gives_up_an_object_from_a_cellar_that_reaches_past_its_footprint)
{
    house_floor("room=hall", 0, 0, 4, -1, 1);
    house_quad("walkway=stairs", vec3(4, 0, -1), vec3(4, 0, 1), vec3(8, -3, 1), vec3(8, -3, -1));
    house_floor("room=cellar,ceiling=2.5", -3, 8, 14, -1, 1);
    house_open(true, 0, 200);
    add_crate(CRATE, vec3(12, -3, 0), 10);
    assert_ok(building_remove(stage.world, HOUSE, &error));
    assert_near(where(CRATE).y, 0, 0.01);
}

SCENARIO(building, takes_a_climber_off_its_ladder_when_it_goes)
{
    house_floor("room=hall", 0, 0, 4, -3, 3);
    house_quad("walkway=ladder", vec3(4, 0, -0.5), vec3(4, 0, 0.5), vec3(4, 9, 0.5),
               vec3(4, 9, -0.5));
    house_floor("room=loft", 9, 4, 8, -3, 3);
    house_open(true, 0, 200);
    spawn_at(3.5, 0, 0);
    for (int row = 0; row < 30; row++)
        walk_at(2, 2, 0);
    cr_assert(player_view().walkway == WALKWAY_LADDER && player().y > 1);
    assert_ok(building_remove(stage.world, HOUSE, &error));
    cr_assert(player_view().stance == STANCE_GROUND && stage.events[EVENT_WALKWAY_LEAVE] == 1);
    assert_near(player().y, 0, 0.01);
}

SCENARIO(building, is_refused_whole_when_a_body_has_nowhere_to_go)
{
    manor_open(false);
    assert_ok(body_spawn(stage.world, 3, on_stage(2, -500, 0), 0, &stage.settings, &error));
    spawn_at(1, 0, 0);
    assert_refused(manor_place(HOUSE, vec3(0, 0, 0), 0, &error), "body 3");
    cr_assert(vec3_equal(player(), vec3(1, 0, 0)) && player_view().epoch == 0);
    cr_assert(world_count(stage.world, ENTITY_FRAME) == 0 && stage.events[EVENT_SPAWNED] == 0);
}

SCENARIO(building, leaves_a_body_above_its_roof_where_it_is)
{
    manor_open(false);
    stage.settings.fly = true;
    spawn_at(2, 9, 0);
    assert_ok(manor_place(HOUSE, vec3(0, 0, 0), 0, &error));
    assert_ok(building_remove(stage.world, HOUSE, &error));
    cr_assert(vec3_equal(player(), vec3(2, 9, 0)) && player_view().epoch == 0);
}

SCENARIO(building, takes_no_body_where_its_footprint_has_no_floor)
{
    const Vec3 places[] = {{4.5, 0, 4.5}, {4.5, 20, 4.5}, {4.5, -2, 4.5}, {1, -1, 1}};
    house_floor("room=hall", 0, 0, 3, 0, 9);
    house_floor("room=hall", 0, 6, 9, 0, 9);
    house_floor("room=hall", 0, 3, 6, 0, 3);
    house_floor("room=hall", 0, 3, 6, 6, 9);
    house_open(true, 0, 200);
    spawn_at(1, 2, 1);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        Vec3 place = vec3_add(stage.origin, places[i]);
        assert_refused(body_spawn(stage.world, 3, place, 0, &stage.settings, &error), "no floor");
        assert_refused(body_teleport(stage.world, PLAYER, place, 0, &error), "building 50");
        cr_assert_eq(error.code, ERROR_BLOCKED);
    }
    wait_ms(8000);
    assert_near(vec3_distance(player(), vec3(1, 0, 1)), 0, 0.01);
}
