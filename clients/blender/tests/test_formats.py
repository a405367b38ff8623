"""One scene, through Blender's own exporters and gltfpack, against Blender's own ray casts."""

import math
import random
import subprocess

import bpy
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from support import TIMEOUT_S, Case, activate, mesh, slab

RAYS = 10_000
WIDTH = 40
# gltfpack puts the largest mesh on a grid of 14 bits. That is 2.4 mm, and three axes may add up.
QUANTISED = 0.005
# With -cc it keeps 12 bits of an instance's turn, which is about that grid's corner, 30 m away.
TURNED = 0.03
EXACT = 0.0005
PACKINGS = [
    ([], QUANTISED),
    (["-c"], QUANTISED),
    (["-cc"], QUANTISED),
    (["-mi"], QUANTISED),
    (["-c", "-mi"], QUANTISED),
    (["-cc", "-mi"], TURNED),
    (["-cc", "-kn"], QUANTISED),
    (["-noq"], EXACT),
]


def build_scene():
    chance = random.Random(17)
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=20, y_subdivisions=20, size=WIDTH)
    for vertex in bpy.context.object.data.vertices:
        vertex.co.z = chance.uniform(-0.4, 0.4)
    # Each exporter would be free to split a bent quad in its own way.
    bpy.context.object.modifiers.new("triangles", "TRIANGULATE")
    bpy.ops.object.modifier_apply(modifier="triangles")

    outline = [(0, 0), (0, 4), (6, 4), (6, 0), (4, 0), (4, 3), (2, 3), (2, 0)]
    gate = mesh("Gate", [(x, 0, z) for x, z in outline], [range(len(outline))])
    gate.location, gate.rotation_euler = (-9, 5, 0), (0, 0, 0.6)
    bpy.ops.mesh.primitive_cylinder_add(vertices=12, location=(8, 1, 2))
    tower = bpy.context.object
    tower.parent, tower.scale = gate, (-1, 2, 3)

    bpy.ops.mesh.primitive_cube_add()
    crate = bpy.context.object
    for number in range(40):
        copy = crate if number == 0 else crate.copy()
        if number:
            bpy.context.collection.objects.link(copy)
        copy.location = (chance.uniform(-17, 17), chance.uniform(-17, 17), chance.uniform(0, 3))
        copy.rotation_euler = [chance.uniform(0, math.tau) for _ in range(3)]
        copy.scale = [chance.uniform(0.4, 1.3)] * 3
    activate(crate)
    bpy.context.view_layer.update()


def drawn_with_y_up():
    points, triangles = [], []
    for obj in bpy.context.scene.objects:
        obj.data.calc_loop_triangles()
        triangles += [[len(points) + i for i in face.vertices] for face in obj.data.loop_triangles]
        placed = (obj.matrix_world @ vertex.co for vertex in obj.data.vertices)
        points += [Vector((x, z, -y)) for x, y, z in placed]
    return points, triangles


class Formats(Case):
    def setUp(self):
        super().setUp()
        build_scene()
        points, self.triangles = drawn_with_y_up()
        self.bounds = [[end(axis) for axis in zip(*points)] for end in (min, max)]
        self.tree = BVHTree.FromPolygons(points, self.triangles)
        chance = random.Random(18)

        def anywhere():
            return Vector([chance.uniform(*ends) for ends in zip(*self.bounds)])

        self.rays = [(anywhere(), anywhere()) for _ in range(RAYS)]

    def cast(self, start, end):
        length = (end - start).length
        distance = self.tree.ray_cast(start, end - start, length)[3]
        return length if distance is None else distance

    def agrees(self, start, end, distance, within):
        """A ray that grazes a face may have any answer of a ray that lies as near as `within`."""
        if abs(distance - self.cast(start, end)) <= within:
            return True
        steps = [-within, -within / 2, 0, within / 2, within]
        moves = [Vector((x, y, z)) for x in steps for y in steps for z in steps]
        answers = [self.cast(start + move, end + move) for move in moves]
        return min(answers) - within <= distance <= max(answers) + within

    def check(self, path, within, axes="x,y,z"):
        report = self.inspect(path)
        self.assertEqual(report["built"]["triangles"], len(self.triangles))
        world = self.serve(path, "--axes", axes)
        self.assert_bounds(world.call("world.get"), *self.bounds, within)
        hits = world.call("raycast", rays=[[[*start], [*end]] for start, end in self.rays])["hits"]
        self.assertGreater(sum(hit["hit"] for hit in hits), RAYS / 4)
        for (start, end), hit in zip(self.rays, hits):
            distance = hit["distance"] if hit["hit"] else (end - start).length
            self.assertTrue(self.agrees(start, end, distance, within), (start, end, hit))

    def export_gltf(self, name, kind):
        path = self.folder / name
        bpy.ops.export_scene.gltf(filepath=str(path), export_format=kind)
        return path

    def test_gltf_and_glb(self):
        self.check(self.export_gltf("world.gltf", "GLTF_SEPARATE"), EXACT)
        self.check(self.export_gltf("world.glb", "GLB"), EXACT)

    def test_a_shape_key_counts_in_gltf_and_is_noted_in_fbx(self):
        self.new_scene()
        floor = slab("Floor", 0, 0, 4, 4)
        floor.shape_key_add()
        raised = floor.shape_key_add()
        raised.value, raised.data[0].co.z = 0.5, 2
        source = self.inspect(self.export_gltf("world.glb", "GLB"))["source"]
        self.assert_bounds(source, (0, 0, -4), (4, 1, 0))
        bpy.ops.export_scene.fbx(filepath=str(self.folder / "world.fbx"))
        nodes = self.inspect(self.folder / "world.fbx")["colliders"][0]["nodes"]
        self.assertIn("not applied", nodes[0]["note"])

    def test_obj(self):
        path = self.folder / "world.obj"
        bpy.ops.wm.obj_export(filepath=str(path))
        self.check(path, EXACT)

    def test_fbx_with_any_axes(self):
        path = self.folder / "world.fbx"
        for up, forward in [("Y", "-Z"), ("Z", "Y"), ("Z", "X"), ("-Y", "X"), ("X", "-Y")]:
            with self.subTest(up=up, forward=forward):
                bpy.ops.export_scene.fbx(filepath=str(path), axis_up=up, axis_forward=forward)
                self.check(path, EXACT, "x,z,-y" if up == "Z" else "x,y,z")

    def test_gltfpack_with_and_without_compression_and_instancing(self):
        source, packed = self.export_gltf("source.glb", "GLB"), self.folder / "world.glb"
        for flags, within in PACKINGS:
            with self.subTest(flags=flags):
                command = ["gltfpack", "-i", source, "-o", packed, *flags]
                subprocess.run(command, check=True, timeout=TIMEOUT_S)
                uses = packed.read_bytes()
                self.assertEqual(b"EXT_mesh_gpu_instancing" in uses, "-mi" in flags)
                self.check(packed, within)
