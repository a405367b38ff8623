"""Buildings and envelopes, made through the add-on's operators, served and walked through."""

import bmesh
import bpy
from mathutils import Matrix
from support import Case, activate, configure, editing, mark, mesh, paint, pick, slab

AWKWARD = 'a "café", [x=1] ] \\n\\ // {日本} [room='


def house():
    """The house of docs/buildings.md, with its front door at (2.25, -5)."""
    corners = [(0, 0), (0, 5), (1.5, 5), (3, 5), (4.5, 0), (4.5, 1.75), (4.5, 3.25), (4.5, 5)]
    points = [(x, -y, 0) for x, y in [*corners, (8, 0), (8, 5)]]
    floor = mesh("floor", points, [(0, 1, 2, 3, 7, 6, 5, 4), (4, 5, 6, 7, 9, 8)])
    bpy.ops.footing.set_part(part="INTERIOR")
    with editing(floor):
        pick("faces", (2, -2.5, 0))
        bpy.ops.footing.add_room(room="kitchen", ceiling=2.5)
        pick("faces", (6, -2.5, 0))
        bpy.ops.footing.add_room(room="bedroom", ceiling=2.2)
        floor.active_material.footing.user = "creaks"
        mark("WALL", (4.5, -0.9, 0), (4.5, -4.1, 0))
        mark("DOOR", (2.25, -5, 0))
    return floor


def envelope(shape, at, scale):
    bpy.context.scene.cursor.location = at
    bpy.ops.footing.add_envelope(shape=shape)
    bpy.context.object.scale = scale
    return bpy.context.object


class Buildings(Case):
    def village(self):
        """Serves the scene as a building at the origin of a field, with Z up."""
        self.export("house.ogex")
        self.new_scene()
        slab("field", -30, -30, 30, 30)
        self.export("field.ogex")
        path = self.manifest(
            landscape=[{"file": "field.ogex"}],
            models={"house": {"file": "house.ogex"}},
            buildings=[{"id": 100, "model": "house", "position": [0, 0, 0]}],
        )
        self.assertEqual(self.inspect(path)["defects"], [])
        return self.serve(path)

    def assert_house_works(self, world):
        body = world.walk([2.25, -7, 0], [0, 5, 0])
        self.assert_near(body["position"], [2.25, -0.4, 0])
        self.assertEqual((body["room"], body["ceiling"], body["site"]), ("kitchen", 2.5, 100))
        self.assert_near(world.walk([6, -7, 0], [0, 5, 0])["position"], [6, -5.4, 0])
        self.assert_near(world.walk([2, -1, 0], [5, 0, 0])["position"], [4.1, -1, 0])
        body = world.walk([2, -2.5, 0], [5, 0, 0])
        self.assert_near(body["position"], [7.6, -2.5, 0])
        self.assertEqual((body["room"], body["ceiling"], body["user"]), ("bedroom", 2.2, "creaks"))

    def test_the_door_lets_in_walls_stop_and_rooms_are_reported(self):
        house()
        self.assert_house_works(self.village())

    def test_it_stands_in_the_authoring_pages_field_with_y_up(self):
        house()
        self.export("house.ogex")
        field = "v -30 0 -20\nv -30 0 20\nv 30 0 20\nv 30 0 -20\nf 1 2 3 4\n"
        (self.folder / "field.obj").write_text(field)
        path = self.manifest(
            landscape=[{"file": "field.obj"}],
            models={"house": {"file": "house.ogex"}},
            buildings=[{"id": 100, "model": "house", "position": [-20, 0, -5]}],
        )
        body = self.serve(path).walk([-17.75, 0, 2], [0, 0, -5])
        self.assertEqual(body["room"], "kitchen")
        self.assert_near(body["position"], [-17.75, 0, -4.6])

    def test_all_survives_saving_and_subdividing(self):
        house()
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "house.blend"))
        self.new_scene()
        bpy.ops.wm.open_mainfile(filepath=str(self.folder / "house.blend"))
        with editing(bpy.data.objects["floor"]):
            bpy.ops.mesh.select_all(action="SELECT")
            bpy.ops.mesh.quads_convert_to_tris()
            bpy.ops.mesh.subdivide(number_cuts=2)
        self.assert_house_works(self.village())

    def test_a_house_drawn_in_centimetres_under_a_mirrored_parent_is_the_same(self):
        floor = house()
        for vertex in floor.data.vertices:
            vertex.co = (vertex.co.x * -50, vertex.co.y * 25, 0)
        bpy.ops.object.empty_add()
        floor.parent = bpy.context.object
        floor.parent.scale = (-2, 4, 1)
        bpy.context.scene.unit_settings.scale_length = 0.01
        self.assert_house_works(self.village())

    def test_marks_follow_a_mirror_modifier(self):
        house().modifiers.new("mirror", "MIRROR")
        world = self.village()
        self.assertEqual(world.walk([-2.25, -7, 0], [0, 5, 0])["room"], "kitchen")
        self.assert_near(world.walk([-2, -1, 0], [-5, 0, 0])["position"], [-4.1, -1, 0])

    def test_a_floor_at_any_angle_has_no_defect(self):
        floor = house()
        for _ in range(8):
            floor.data.transform(Matrix.Rotation(0.7, 4, "Z"))
            self.assertEqual(self.inspect()["defects"], [])

    def test_a_cleared_wall_lets_bodies_by(self):
        with editing(house()):
            mark("NONE", (4.5, -0.9, 0))
        self.assertEqual(self.village().walk([2, -1, 0], [5, 0, 0])["room"], "bedroom")

    def test_stairs_lead_to_a_loft_whose_open_edge_drops(self):
        hall = [(0, 0), (2, 0), (2, 2), (2, 10), (0, 10), (10, 2), (10, 10)]
        loft = [(6, 0), (6, 2), (10, 0), (10, 2)]
        floor = mesh(
            "floor",
            [(*point, 0) for point in hall] + [(*point, 3) for point in loft],
            [(0, 1, 2, 3, 4), (2, 5, 6, 3), (1, 7, 8, 2), (7, 9, 10, 8)],
        )
        bpy.ops.footing.set_part(part="INTERIOR")
        with editing(floor):
            pick("faces", (4, 1, 1.5))
            bpy.ops.footing.add_room(room="steps", ceiling=0)
            configure(floor.active_material, walkway="STAIRS", speed=3)
            mark("OPEN", (8, 2, 3))
            mark("DOOR", (0, 5, 0))
        world = self.village()
        self.assertEqual(world.walk([1, 1, 0], [3, 0, 0], 1)["walkway"], "stairs")
        self.assert_near(world.walk([1, 1, 0], [3, 0, 0], 5)["position"], [9.6, 1, 3])
        self.assert_near(world.walk([8, 1, 3], [0, -3, 0])["position"], [8, 0.4, 3])
        self.assert_near(world.walk([8, 1, 3], [0, 3, 0])["position"], [8, 7, 0])

    def test_an_exterior_of_faces_or_of_edges_is_the_footprint(self):
        outline = [(-1, -6, 0), (9, -6, 0), (9, 1, 0), (-1, 1, 0)]
        for drawn in ({"faces": [range(4)]}, {"edges": [(i, (i + 1) % 4) for i in range(4)]}):
            self.new_scene()
            house()
            mesh("plinth", outline, **drawn)
            bpy.ops.footing.set_part(part="EXTERIOR")
            self.assert_near(self.village().walk([6, -9, 0], [0, 5, 0])["position"], [6, -6.4, 0])

    def test_physics_on_furniture_leaves_the_house_as_it_is(self):
        house()
        configure(slab("rug", 1, -2, 2, -1), physics="SENSOR")
        self.assert_house_works(self.village())

    def test_any_text_comes_back_as_it_was_typed(self):
        configure(house().active_material, room=AWKWARD, user=AWKWARD * 2)
        body = self.village().walk([6, -2, 0], [0, 0, 0], 0.1)
        self.assertEqual((body["room"], body["user"]), (AWKWARD, AWKWARD * 2))

    def test_an_elevator_has_its_settings(self):
        house()
        lift = configure(slab("lift", 8, -5, 10, 0), part="INTERIOR")
        settings = {"speed": 1.5, "wait": 0, "mode": "CALL", "crush": "REVERSE"}
        paint(lift, walkway="ELEVATOR", stops="0; 3 / 6.5", **settings)
        [car] = self.inspect()["models"][0]["elevators"]
        self.assertEqual(
            [car[key] for key in ("name", "stops", "speed", "wait", "mode", "crush")],
            ["lift", [0, 3, 6.5], 1.5, 0, "call", "reverse"],
        )

    def test_tags_in_names_and_custom_properties_still_count(self):
        floor = slab("floor", 0, 0, 4, 4)
        paint(floor, "Oak[room=hall, Ceiling=2.4].001")["user"] = 7
        bpy.ops.object.empty_add()
        floor.parent = bpy.context.object
        floor.parent["part"] = "interior"
        mesh("front[edge=door]", [(0, 0, 0), (4, 0, 0)], edges=[(0, 1)])
        body = self.village().walk([2, -2, 0], [0, 5, 0])
        self.assertEqual((body["room"], body["ceiling"], body["user"]), ("hall", 2.4, "7"))


class Envelopes(Case):
    def three(self):
        envelope("BOX", (0, 0, 0), (-2, 4, 3))
        envelope("CYLINDER", (0, 10, 0), (3, 3, 5))
        envelope("SPHERE", (0, 20, -1), (4, 4, 4))

    def assert_each_stops_a_body(self, world):
        for y, radius in ((0, 1), (10, 1.5), (20, 2)):
            stopped = world.walk([-5, y, 0], [5, 0, 0])["position"]
            self.assert_near(stopped, [-radius - 0.4, y, 0], 0.02)

    def test_moved_and_resized_envelopes_stop_a_body(self):
        self.three()
        self.export("model.ogex")
        self.new_scene()
        slab("field", -30, -30, 30, 30)
        self.export("field.ogex")
        path = self.manifest(level=[{"file": "field.ogex"}], models={"m": {"file": "model.ogex"}})
        self.assertEqual(self.inspect(path)["models"][0]["envelope"], ["box", "cylinder", "sphere"])
        world = self.serve(path)
        world.call("object.add", id=9, model="m", position=[0, 0, 0])
        self.assert_each_stops_a_body(world)

    def test_envelopes_in_a_level_are_solid(self):
        self.three()
        slab("field", -30, -30, 30, 30)
        self.assert_each_stops_a_body(self.serve())

    def test_a_new_envelope_is_a_metre_across_in_any_unit(self):
        bpy.context.scene.unit_settings.scale_length = 0.01
        envelope("BOX", (0, 0, 0), (1, 1, 1))
        self.assert_drawn(12, [-0.5, -0.5, 0], [0.5, 0.5, 1])


class Undo(Case):
    def test_each_operator_is_one_step(self):
        slab("floor", 0, 0, 4, 4)
        bpy.ops.ed.undo_push()
        bpy.ops.footing.set_part("EXEC_DEFAULT", True, part="INTERIOR")
        bpy.ops.footing.add_envelope("EXEC_DEFAULT", True, shape="BOX")
        bpy.ops.ed.undo()
        self.assertEqual([obj.footing.part for obj in bpy.data.objects], ["INTERIOR"])
        bpy.ops.ed.undo()
        self.assertEqual([obj.footing.part for obj in bpy.data.objects], ["LEVEL"])

    def test_marks_are_undone(self):
        def marks():
            edited = bmesh.from_edit_mesh(bpy.context.object.data)
            return {edge[edited.edges.layers.int["footing_edge"]] for edge in edited.edges}

        activate(slab("floor", 0, 0, 4, 4))
        bpy.ops.ed.undo_push()
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_all("EXEC_DEFAULT", True, action="SELECT")
        bpy.ops.footing.mark_edges("EXEC_DEFAULT", True, mark="WALL")
        bpy.ops.footing.mark_edges("EXEC_DEFAULT", True, mark="DOOR")
        self.assertEqual(marks(), {2})
        bpy.ops.ed.undo()
        self.assertEqual(marks(), {1})
