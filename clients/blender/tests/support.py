"""Builds scenes as an artist would, and asks the real binary what became of them."""

import json
import os
import socket
import subprocess
import tempfile
import unittest
from contextlib import contextmanager
from pathlib import Path

import bmesh
import bpy
import msgpack
from mathutils import Vector

BINARY = os.environ["FOOTING_BINARY"]
TIMEOUT_S = 60


def activate(obj):
    bpy.ops.object.select_all(action="DESELECT")
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj
    return obj


def mesh(name, points, faces=(), edges=()):
    data = bpy.data.meshes.new(name)
    data.from_pydata(points, edges, faces)
    data.update()
    obj = bpy.data.objects.new(name, data)
    bpy.context.collection.objects.link(obj)
    return activate(obj)


def slab(name, x0, y0, x1, y1, z=0):
    return mesh(name, [(x0, y0, z), (x1, y0, z), (x1, y1, z), (x0, y1, z)], [(0, 1, 2, 3)])


def cube(name="cube", at=(0, 0, 0), **settings):
    """2 m across."""
    bpy.ops.mesh.primitive_cube_add(location=at)
    obj = bpy.context.object
    obj.name = name
    return configure(obj, **settings)


def configure(block, **settings):
    for key, value in settings.items():
        setattr(block.footing, key, value)
    return block


def paint(obj, name="paint", **settings):
    material = configure(bpy.data.materials.new(name), **settings)
    obj.data.materials.append(material)
    return material


@contextmanager
def editing(obj):
    activate(obj)
    bpy.ops.object.mode_set(mode="EDIT")
    yield
    bpy.ops.object.mode_set(mode="OBJECT")


def pick(kind, *places):
    """Selects the "edges" or "faces" whose middles are nearest to those places."""
    bpy.ops.mesh.select_mode(type=kind[:-1].upper())
    bpy.ops.mesh.select_all(action="DESELECT")
    edited = bmesh.from_edit_mesh(bpy.context.object.data)

    def middle(element):
        return sum((vertex.co for vertex in element.verts), Vector()) / len(element.verts)

    for place in map(Vector, places):
        min(getattr(edited, kind), key=lambda one: (middle(one) - place).length).select_set(True)


def mark(kind, *places):
    pick("edges", *places)
    bpy.ops.footing.mark_edges(mark=kind)


def collection_of(obj, linked=True):
    collection = bpy.data.collections.new("kit")
    bpy.context.collection.objects.unlink(obj)
    collection.objects.link(obj)
    if linked:
        bpy.context.scene.collection.children.link(collection)
    return collection


class World:
    def __init__(self, connection):
        self.connection = connection
        self.replies = msgpack.Unpacker()
        self.seq = 0

    def call(self, method, **keys):
        self.connection.sendall(msgpack.packb([0, 1, method, [{"world": "world", **keys}]]))
        while (reply := next(self.replies, None)) is None:
            received = self.connection.recv(1 << 16)
            assert received, "the daemon hung up"
            self.replies.feed(received)
        assert not reply[2], reply[2]
        return reply[3]

    def walk(self, start, velocity, seconds=2):
        """A new body, after it has walked for that long."""
        self.call("body.spawn", id=1, position=start)
        for _ in range(round(seconds * 10)):
            self.seq += 1
            self.call("world.step", ticks=2)
            self.call("walk", rows=[[1, self.seq, 0, 100, *velocity]])
        body = self.call("body.get", id=1)
        self.call("body.remove", id=1)
        return body

    def ray(self, start, end, kind="move"):
        return self.call("raycast", kind=kind, to=end, **{"from": start})["position"]


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="scène ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.new_scene()

    def new_scene(self):
        bpy.ops.wm.read_homefile(use_empty=True)

    def export(self, name="world.ogex", **options):
        path = self.folder / name
        self.assertEqual(bpy.ops.export_scene.footing(filepath=str(path), **options), {"FINISHED"})
        return path

    def manifest(self, **keys):
        path = self.folder / "world.json"
        path.write_text(json.dumps(keys))
        return path

    def inspect(self, path=None):
        command = [BINARY, "inspect", "--json", path or self.export()]
        done = subprocess.run(command, capture_output=True, timeout=TIMEOUT_S)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def serve(self, path=None, *flags):
        command = [BINARY, "serve", path or self.export(), "--clock", "manual", *flags]
        command += ["--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", "--log-level", "error"]
        daemon = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.addCleanup(daemon.communicate, timeout=TIMEOUT_S)
        self.addCleanup(daemon.terminate)
        port = int(daemon.stdout.readline().split()[1].split(":")[1])
        connection = socket.create_connection(("127.0.0.1", port), TIMEOUT_S)
        self.addCleanup(connection.close)
        return World(connection)

    def assert_near(self, got, wanted, within=0.01):
        self.assertIsNotNone(got)
        self.assertLessEqual((Vector(got) - Vector(wanted)).length, within, f"{got} != {wanted}")

    def assert_bounds(self, thing, low, high, within=0.01):
        self.assert_near(thing["bounds"]["min"], low, within)
        self.assert_near(thing["bounds"]["max"], high, within)

    def assert_drawn(self, triangles, low, high, **options):
        source = self.inspect(self.export(**options))["source"]
        self.assertEqual(source["triangles"], triangles)
        self.assert_bounds(source, low, high)
