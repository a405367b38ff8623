"""What each object's settings become in PhysicsMaterial."""

import math

import bpy
from support import Case, collection_of, configure, cube, slab

TYPES = "STATIC DYNAMIC RIGID_BODY SOFT_BODY OCCLUDER SENSOR NAVMESH CHARACTER NO_COLLISION".split()


class Physics(Case):
    def listed(self, key):
        return {entry["name"]: entry for entry in self.inspect()[key]}

    def test_a_scene_with_no_settings_has_none(self):
        cube()
        self.assertEqual(self.inspect()["physics"], [])

    def test_inspect_shows_the_settings_under_any_name(self):
        name = 'Bob\'s "caisse" \\ é[2]'
        bits = [bit in (1, 15) for bit in range(16)]
        cube(name, physics="DYNAMIC", shape="BOX", mass=12.5, group=bits, mask=bits[::-1])
        wanted = {"type": "DYNAMIC", "mass": 12.5, "group": 0x8002, "mask": 0x4001}
        self.assertEqual(self.inspect()["physics"], [{"name": name, "shape": "BoxShape", **wanted}])

    def test_moves_make_objects_from_the_panel_and_from_custom_properties(self):
        slab("ground", -20, -20, 20, 20)
        cube("pond", (5, 0, 0), medium="WATER", flow=(1, 0, 0), carries=False)
        pad = cube("pad", (-5, 0, 0))
        pad["launch"], pad["one_way"] = (0, 2, 9.5), True
        props = self.listed("props")
        self.assertEqual(set(props), {"pond", "pad"})
        keys = ("medium", "flow", "launch", "one_way", "carries")
        pond, pad = ([props[name][key] for key in keys] for name in ("pond", "pad"))
        self.assertEqual(pond, ["water", [1, 0, 0], [0, 0, 0], False, False])
        self.assertEqual(pad, ["none", [0, 0, 0], [0, 2, 9.5], True, True])

    def test_every_type(self):
        for i, kind in enumerate(TYPES):
            cube(kind, (5 * i, 0, 0), physics=kind)
        types = {name: entry["type"] for name, entry in self.listed("physics").items()}
        self.assertEqual(types, {kind: kind for kind in TYPES})

    def test_every_shape_fits_a_mirrored_turned_mesh_whose_origin_is_at_its_foot(self):
        kinds = {"BOX": "box", "CYLINDER": "cylinder", "CAPSULE": "capsule", "SPHERE": "sphere"}
        kinds |= {"CONE": "hull", "CONVEX_HULL": "hull", "MESH": "hull"}
        bpy.context.scene.unit_settings.scale_length = 0.5
        for shape in kinds:
            obj = cube(shape, (20, 0, 0), physics="RIGID_BODY", shape=shape)
            for vertex in obj.data.vertices:
                vertex.co.z += 1
            obj.scale, obj.rotation_euler.y = (-2, 2, 6), math.pi / 2
        props = self.listed("props")
        for shape, kind in kinds.items():
            with self.subTest(shape):
                side = 3 if shape == "SPHERE" else 1
                self.assertEqual(props[shape]["envelope"], [kind])
                self.assert_bounds(props[shape], [10, -side, -side], [16, side, side], 0.03)

    def test_a_margin_grows_a_hull(self):
        cube(physics="STATIC", shape="CONVEX_HULL", margin=0.5)
        self.assert_bounds(self.listed("props")["cube"], [-1.5] * 3, [1.5] * 3, 0.04)

    def test_blenders_rigid_body_settings_count(self):
        for name, kind in (("crate", "ACTIVE"), ("rock", "PASSIVE")):
            obj = cube(name)
            bpy.ops.rigidbody.object_add(type=kind)
            obj.rigid_body.mass, obj.rigid_body.collision_shape = 30, "SPHERE"
        self.assertEqual(
            [(entry["type"], entry["mass"], entry["shape"]) for entry in self.inspect()["physics"]],
            [("RIGID_BODY", 30, "SphereShape"), ("STATIC", 30, "SphereShape")],
        )

    def test_untouched_meshes_stay_solid_beside_a_crate_that_is_pushed(self):
        slab("field", -30, -30, 30, 30)
        cube("wall", (0, 10, 1))
        cube("ghost", (0, 20, 1), physics="NO_COLLISION")
        cube("crate", (0, 0, 1), physics="DYNAMIC", shape="BOX", mass=5)
        world = self.serve()
        self.assert_near(world.walk([-5, 10, 0], [5, 0, 0])["position"], [-1.4, 10, 0])
        self.assert_near(world.walk([-5, 20, 0], [5, 0, 0])["position"], [5, 20, 0])
        world.walk([-5, 0, 0], [5, 0, 0])
        [crate] = world.call("object.list", name="crate")["objects"]
        self.assertGreater(crate["position"][0], 2)

    def test_a_mask_alone_lets_bodies_through(self):
        slab("field", -30, -30, 30, 30)
        cube("gate", (0, 0, 1), mask=[bit != 0 for bit in range(16)])
        self.assert_near(self.serve().walk([-5, 0, 0], [5, 0, 0])["position"], [5, 0, 0])

    def test_an_empty_is_a_sensor_of_its_own_size(self):
        bpy.ops.object.empty_add(type="CUBE", radius=2, location=(0, 0, 5))
        configure(bpy.context.object, physics="SENSOR").scale.x = 3
        self.assert_bounds(self.inspect()["props"][0], [-6, -2, 3], [6, 2, 7])

    def test_children_make_one_compound(self):
        cart = cube("cart", (10, 0, 0), physics="DYNAMIC", shape="COMPOUND")
        cart.scale, cart.rotation_euler.z = (2, 2, -1), math.pi / 2
        cube("load", (5, 0, 0)).parent = cart
        bpy.context.scene.cursor.location = (0, 0, 3)
        bpy.ops.footing.add_envelope(shape="CYLINDER")
        bpy.context.object.parent = cart
        [prop] = self.inspect()["props"]
        self.assertEqual(prop["envelope"], ["cylinder", "hull"])
        self.assert_bounds(prop, [8, -1, -4], [12, 12, 1])

    def test_each_instance_of_a_compound_has_its_own_children(self):
        cart, load = cube("cart", physics="DYNAMIC", shape="COMPOUND"), cube("load", (0, 0, 3))
        load.parent = cart
        bpy.context.collection.objects.unlink(load)
        collection_of(cart, linked=False).objects.link(load)
        for x in (10, 20):
            bpy.ops.object.collection_instance_add(collection="kit", location=(x, 0, 0))
        props = self.inspect()["props"]
        self.assertEqual(len(props), 2)
        for prop, x in zip(props, (10, 20)):
            self.assert_bounds(prop, [x - 1, -1, 2], [x + 1, 1, 4])

    def test_a_collection_instance_with_physics_is_one_body(self):
        collection_of(cube(), linked=False)
        bpy.ops.object.collection_instance_add(collection="kit", location=(10, 0, 0))
        configure(bpy.context.object, physics="RIGID_BODY")
        [prop] = self.inspect()["props"]
        self.assertEqual((prop["name"], prop["type"]), ("kit", "RIGID_BODY"))
        self.assert_bounds(prop, [9, -1, -1], [11, 1, 1])
