"""Which meshes are exported and where they land, and what a failed export does."""

import io
import math
import re
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import bmesh
import bpy
from support import BINARY, Case, collection_of, configure, cube, editing, paint, slab


class Meshes(Case):
    def test_modifiers_apply_also_in_edit_mode_which_is_kept(self):
        obj = cube()
        array = obj.modifiers.new("array", "ARRAY")
        array.count, array.show_in_editmode = 3, False
        with editing(obj):
            for vertex in bmesh.from_edit_mesh(obj.data).verts:
                vertex.co.z += 5
            self.assert_drawn(36, [-1, -1, 4], [5, 1, 6])
            self.assertEqual(obj.mode, "EDIT")

    def test_a_parents_uneven_scale_shears_its_turned_child(self):
        child = cube("child", (0, 0, 10))
        child.rotation_euler.z = math.pi / 4
        child.parent = cube("parent", part="IGNORE")
        child.parent.scale = (-3, 1, 0.5)
        root = math.sqrt(2)
        self.assert_drawn(12, [-3 * root, -root, 4.5], [3 * root, root, 5.5])

    def test_a_scale_of_zero_flattens(self):
        for axis in range(3):
            self.new_scene()
            cube().scale[axis] = 0
            half = [int(i != axis) for i in range(3)]
            self.assert_drawn(12, [-side for side in half], half)

    def test_linked_data_is_written_once_unless_a_modifier_changes_it(self):
        cube()
        for x in (5, 10):
            bpy.ops.object.duplicate(linked=True)
            bpy.context.object.location.x = x
        bpy.context.object.modifiers.new("array", "ARRAY")
        self.assert_drawn(48, [-1, -1, -1], [13, 1, 1])
        self.assertEqual(self.export().read_text().count("GeometryObject"), 2)

    def test_instances_of_a_hidden_mesh_from_a_library(self):
        obj = cube()
        obj.hide_viewport = True
        library = str(self.folder / "kit.blend")
        bpy.data.libraries.write(library, {collection_of(obj, linked=False)})
        self.new_scene()
        with bpy.data.libraries.load(library, link=True) as (_, wanted):
            wanted.collections = ["kit"]
        for x in (10, 20, 30):
            bpy.ops.object.collection_instance_add(collection="kit", location=(x, 0, 0))
        configure(bpy.context.object, part="IGNORE")
        self.assert_drawn(24, [9, -1, -1], [21, 1, 1])

    def test_instances_on_vertices(self):
        child = cube()
        child.parent = slab("scatter", 0, 0, 10, 10)
        child.parent.instance_type = "VERTS"
        self.assert_drawn(4 * 12 + 2, [-1, -1, -1], [11, 11, 1])

    def test_instances_from_geometry_nodes(self):
        tree = bpy.data.node_groups.new("scatter", "GeometryNodeTree")
        if bpy.app.version >= (4, 0):
            tree.interface.new_socket("out", in_out="OUTPUT", socket_type="NodeSocketGeometry")
        else:
            tree.outputs.new("NodeSocketGeometry", "out")
        kinds = ("MeshLine", "MeshCube", "InstanceOnPoints")
        line, box, scatter = (tree.nodes.new(f"GeometryNode{kind}") for kind in kinds)
        tree.links.new(line.outputs[0], scatter.inputs["Points"])
        tree.links.new(box.outputs[0], scatter.inputs["Instance"])
        tree.links.new(scatter.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
        cube(physics="STATIC").modifiers.new("nodes", "NODES").node_group = tree
        self.assert_drawn(10 * 12, [-0.5, -0.5, -0.5], [0.5, 0.5, 9.5])
        self.assertEqual(len(self.inspect()["props"]), 10)

    def test_a_curve_with_faces_comes_once(self):
        bpy.ops.curve.primitive_bezier_circle_add()
        bpy.context.object.data.extrude = 1
        self.assert_drawn(96, [-1, -1, -1], [1, 1, 1])

    def test_what_is_hidden_is_exported_and_stays_hidden(self):
        cubes = [cube(at=(10 * i, 0, 0)) for i in range(5)]
        for obj in cubes:
            obj.modifiers.new("array", "ARRAY")
        kits = [collection_of(obj) for obj in cubes[2:]]
        layers = bpy.context.view_layer.layer_collection.children
        cubes[0].hide_set(True)
        cubes[1].hide_viewport = kits[0].hide_viewport = layers[kits[1].name].hide_viewport = True
        layers[kits[2].name].exclude = True
        self.assert_drawn(4 * 24, [-1, -1, -1], [33, 1, 1])
        self.assertEqual(bpy.context.visible_objects, [])

    def test_a_boolean_cutter_makes_a_hole_and_does_not_fill_it(self):
        wall, cutter = cube("wall"), cube("cutter")
        cutter.scale = (2, 0.5, 0.5)
        cutter.hide_set(True)
        wall.modifiers.new("doorway", "BOOLEAN").object = cutter
        world = self.serve()
        self.assertIsNone(world.ray([-5, 0, 0], [5, 0, 0]))
        self.assert_near(world.ray([-5, 0.8, 0], [5, 0.8, 0]), [-1, 0.8, 0])

    def test_selected_only(self):
        cube()
        cube(at=(10, 0, 0))
        self.assert_drawn(12, [9, -1, -1], [11, 1, 1], use_selection=True)

    def test_a_material_linked_to_the_object_wins_with_or_without_physics(self):
        fence = cube()
        paint(fence, "plain")
        fence.material_slots[0].link = "OBJECT"
        fence.material_slots[0].material = configure(bpy.data.materials.new("m"), blocks="MOVE")
        for physics in ("AUTO", "STATIC"):
            fence.footing.physics = physics
            world = self.serve()
            self.assert_near(world.ray([-5, 0, 0], [5, 0, 0]), [-1, 0, 0])
            self.assertIsNone(world.ray([-5, 0, 0], [5, 0, 0], "sight"))


class Reports(Case):
    def assert_refused(self, reason):
        old = self.folder / "world.ogex"
        old.write_text("old")
        with self.assertRaisesRegex(RuntimeError, reason):
            self.export()
        self.assertEqual(old.read_text(), "old")
        self.assertEqual(list(self.folder.iterdir()), [old])

    def test_an_empty_scene(self):
        self.assert_refused("no mesh")

    def test_a_vertex_that_is_no_number(self):
        obj = cube("rock")
        obj.data.vertices[0].co.x = math.nan
        obj.hide_set(True)
        self.assert_refused('"rock" has a vertex')
        self.assertTrue(obj.hide_get())

    def test_stops_that_are_no_heights(self):
        paint(cube(), "lift", walkway="ELEVATOR", stops="0,3")
        self.assert_refused('stops of material "lift"')

    def test_a_name_that_was_cut_short(self):
        cube("floor[room=ki")
        self.assert_refused("no closing bracket")

    def test_a_name_that_contradicts_the_panel(self):
        paint(cube(), "Oak[room=hall]", room="loft")
        self.assert_refused('take "room" out of its name')

    def test_a_compound_of_nothing(self):
        cube("cart", physics="DYNAMIC", shape="COMPOUND")
        self.assert_refused('"cart" takes its shape from its children')

    def test_a_missing_folder(self):
        cube()
        with self.assertRaisesRegex(RuntimeError, "world.ogex was not written: No such file"):
            self.export("absent/world.ogex")

    def test_an_export_through_a_link_keeps_the_link_and_the_permissions(self):
        cube()
        real = self.export("real.ogex")
        real.chmod(0o640)
        (self.folder / "world.ogex").symlink_to(real)
        self.assertTrue(self.export().is_symlink())
        self.assertEqual(real.stat().st_mode & 0o777, 0o640)

    def test_a_forgotten_part_and_an_oval_envelope_are_warned_of(self):
        paint(slab("floor", 0, 0, 4, 4), room="hall")
        bpy.ops.footing.add_envelope(shape="CYLINDER")
        bpy.context.object.scale.x = 2
        with redirect_stdout(io.StringIO()) as said:
            self.export()
        self.assertIn('"floor" has rooms', said.getvalue())
        self.assertIn('"Cylinder Envelope" is oval', said.getvalue())


class Package(Case):
    def setUp(self):
        super().setUp()
        [self.name] = [name for name in sys.modules if name.endswith("footing_blender")]

    def test_both_versions_are_the_daemons(self):
        folder = Path(sys.modules[self.name].__file__).parent
        version = subprocess.check_output([BINARY, "--version"], text=True).split()[-1]
        self.assertIn(f'\nversion = "{version}"', (folder / "blender_manifest.toml").read_text())
        numbers = re.search(r'"version": \((.*)\)', (folder / "__init__.py").read_text())[1]
        self.assertEqual(numbers.replace(", ", "."), version)

    def test_it_can_be_turned_off_and_on(self):
        cube(mass=5)
        bpy.ops.preferences.addon_disable(module=self.name)
        self.assertFalse(hasattr(bpy.context.object, "footing"))
        bpy.ops.preferences.addon_enable(module=self.name)
        self.assertEqual(bpy.context.object.footing.mass, 5)

    def test_choices_keep_the_numbers_that_saved_files_hold(self):
        obj, material = cube().footing, bpy.data.materials.new("m").footing
        types = "AUTO STATIC DYNAMIC RIGID_BODY SOFT_BODY OCCLUDER SENSOR NAVMESH CHARACTER"
        for group, key, names in (
            (obj, "part", "LEVEL INTERIOR EXTERIOR ENVELOPE IGNORE"),
            (obj, "envelope", "BOX CYLINDER SPHERE"),
            (obj, "physics", f"{types} NO_COLLISION"),
            (obj, "shape", "MESH CONVEX_HULL BOX SPHERE CYLINDER CONE CAPSULE COMPOUND"),
            (material, "walkway", "NONE STAIRS LADDER ELEVATOR"),
            (material, "blocks", "BOTH MOVE SIGHT"),
            (material, "mode", "LOOP CALL"),
            (material, "crush", "STOP REVERSE CONTINUE"),
        ):
            choices = group.bl_rna.properties[key].enum_items
            for number, name in enumerate(names.split()):
                self.assertEqual(choices[name].value, number)
