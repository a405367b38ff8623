/* Objects that are solid as their models are drawn. */
#include "base/random.h"
#include "tests/support/level_files.h"
#include "tests/support/pieces.h"
#include "world/collide/query.h"
#include "world/object/object_move.h"

static void begin(void)
{
    stage_begin(vec3(0, 0, 0));
    obj_of_boxes("door.obj", "o Door", DOORWAY, 3);
    obj_of_boxes("godot.obj", "o Door-colonly", DOORWAY, 3);
    obj_of_boxes("block.obj", "o Block", &(Box){{-2, 0, -2}, {2, 4, 2}}, 1);
    obj_of_boxes("tile.obj", "o Tile", &(Box){{-1, 0, -1}, {1, 0.25, 1}}, 1);
    obj_of_boxes("pane.obj", "usemtl Glass[blocks=move]", DOORWAY, 3);
    stage.settings.mask = UINT16_MAX;
    stage_open_with_models("'door': {'file': 'door.obj'}, 'godot': {'file': 'godot.obj'}, 'tile': "
                           "{'file': 'tile.obj'},"
                           "'block': {'file': 'block.obj'}, 'pane': {'file': 'pane.obj'}");
    stage_unshadow();
}

static void end(void)
{
    stage_end();
    level_files_remove();
}

TestSuite(drawn, .init = begin, .fini = end);

static bool ray_hits(Vec3 from, Vec3 to, uint32_t faces)
{
    RayHit hit;
    Ray ray = {.from = from, .to = to, .faces = faces, .filter = {.mask = 1}};
    cr_assert(query_ray(stage.world, &ray, &hit, &(long){QUERY_WORK}, &(Error){0}));
    return hit.hit;
}

static MotionResult move_to(Id id, Vec3 position)
{
    MotionResult result;
    cr_assert(object_move(stage.world, id, position, &result, &(Error){0}));
    return result;
}

Test(drawn, a_doorway_lets_a_body_through_and_its_posts_do_not)
{
    const char *models[] = {"door", "godot"};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        put_object(9, object_of_model(models[i], vec3(0, 0, 0), 0));
        spawn_at(0, 0, -1);
        for (int row = 1; row <= 10; row++)
            assert_verdict(claim_at(0, 0, -1 + 0.2 * row), VERDICT_ACCEPTED);
        walk_for(5, 4, 0, 0);
        walk_for(10, 0, 0, -4);
        assert_near(player().z, 0.4, 0.002);
        assert_verdict(claim_at(1, 0, 0.2), VERDICT_ENVELOPE);
        cr_assert(body_remove(stage.world, PLAYER, &(Error){0}));
    }
}

Test(drawn, with_a_mass_it_is_its_hull_and_without_it_is_drawn_again)
{
    ObjectSpec door = object_of_model("door", vec3(0, 0, 0), 0);
    for (int i = 0; i < 3; i++) {
        door.mass = i % 2 * 500;
        put_object(9, door);
        cr_assert_eq(ray_hits(vec3(0, 1, -2), vec3(0, 1, 2), FACE_BLOCKS_MOVE), door.mass > 0);
        door = world_object(stage.world, 9)->spec;
    }
}

Test(drawn, objects_share_the_triangles_and_heed_what_those_block)
{
    put_object(8, object_of_model("pane", vec3(0, 0, 0), 0));
    put_object(9, object_of_model("pane", vec3(0, 0, 9), 45));
    cr_assert_eq(world_object(stage.world, 8)->spec.envelope.items->hull,
                 world_object(stage.world, 9)->spec.envelope.items->hull);
    cr_assert(ray_hits(vec3(1, 1, -2), vec3(1, 1, 2), FACE_BLOCKS_MOVE));
    cr_assert_not(ray_hits(vec3(1, 1, -2), vec3(1, 1, 2), FACE_BLOCKS_SIGHT));
}

Test(drawn, a_closed_mesh_is_solid_inside)
{
    spawn_at(0, 0, 0);
    put_object(8, object_of_model("door", vec3(0, 0, 0), 0));
    cr_assert_eq(stage.events[EVENT_DISPLACED], 0);
    put_object(9, object_of_model("block", vec3(0.5, -0.5, 0), 0));
    cr_assert_eq(stage.events[EVENT_DISPLACED], 1);
    cr_assert_not(body_spawn(stage.world, 2, vec3(0.5, 0, 1), 0, &stage.settings, &(Error){0}));
}

Test(drawn, a_crate_goes_through_a_doorway_and_a_doorway_over_a_crate)
{
    Shape crate = {SHAPE_BOX, {0.5, 0.5, 0.5}, {0, 0.5, 0}, .rotation = QUAT_IDENTITY};
    put_object(8, object_of_model("door", vec3(0, 0, 0), 0));
    put_object(9, object_of(&crate, vec3(0, 0, -3), 0));
    cr_assert_not(move_to(9, vec3(0, 0, 3)).blocked);
    cr_assert_not(move_to(8, vec3(0, 0, 6)).blocked);
    cr_assert_not(move_to(9, vec3(1, 0, 3)).blocked);
    MotionResult stop = move_to(8, vec3(0, 0, 0));
    cr_assert(stop.blocked && stop.other == 9 && stop.normal.z > 0.99);
    assert_near(world_object(stage.world, 8)->pose.origin.z, 3.6, 0.002);
}

Test(drawn, a_mesh_slides_over_the_seams_of_meshes_and_stops_at_one)
{
    for (int i = 0; i < 5; i++)
        put_object(10 + i, object_of_model("tile", vec3(2 * i, 0, 0), 90 * i));
    put_object(20, object_of_model("tile", vec3(8, 0.25, 0), 0));
    put_object(9, object_of_model("tile", vec3(0, 0.25, 0), 0));
    MotionResult stop = move_to(9, vec3(20, 0.25, 0));
    cr_assert(stop.blocked && stop.other == 20, "stopped by %ld", (long)stop.other);
    assert_near(world_object(stage.world, 9)->pose.origin.x, 6, 0.002);
    cr_assert_not(move_to(9, vec3(1, 0.25, 0.3)).blocked);
    cr_assert(move_to(9, vec3(1, -1, 0.3)).blocked);
    assert_near(world_object(stage.world, 9)->pose.origin.y, 0.25, 0.002);
}

/* How far one doorway gets past another: as drawn, or as its three boxes grown by a margin. */
static double reach_past(const double r[6], double margin)
{
    ObjectSpec fixed = object_of_model("door", vec3(0, 5, 0), 90 * r[0]),
               mover = object_of_model("door", vec3(2 * r[1], 5 + r[2], -6), 180 * r[3]);
    mover.rotation = quat_normalized(quat_after(mover.rotation, (Quat){r[4], 0, 0, 1}));
    Shape boxes[3];
    for (int i = 0; i < 3; i++) {
        Box box = box_grown(DOORWAY[i], margin);
        boxes[i] = (Shape){SHAPE_BOX, vec3_scale(vec3_sub(box.max, box.min), 0.5),
                           vec3_lerp(box.min, box.max, 0.5), .rotation = QUAT_IDENTITY};
    }
    if (margin != 0)
        fixed.envelope = mover.envelope = (Envelope){boxes, 3, 3};
    put_object(8, fixed);
    put_object(9, mover);
    move_to(9, vec3(3 * r[5], 5, 6));
    return world_object(stage.world, 9)->pose.origin.z;
}

Test(drawn, a_mesh_stops_where_the_boxes_that_it_is_drawn_from_would)
{
    Random dice = {7};
    int stops = 0;
    for (int round = 0; round < 100; round++) {
        double r[6];
        for (int i = 0; i < 6; i++)
            r[i] = (double)random_below(&dice, 2001) / 1000 - 1;
        double early = reach_past(r, 0.003), drawn = reach_past(r, 0), late = reach_past(r, -0.003);
        cr_assert(early <= drawn && drawn <= late, "round %d: %f %f %f", round, early, drawn, late);
        stops += drawn < 6;
    }
    cr_assert(stops > 50 && stops < 100);
}
