"""Installs the add-on's zip in the Blender that runs this, and runs the tests there.

Its arguments, after "--", are the zip, msgpack's folder, and any patterns that pick tests.
"""

import faulthandler
import sys
import unittest
from pathlib import Path

import bpy

archive, msgpack_folder, *patterns = sys.argv[sys.argv.index("--") + 1 :]
faulthandler.enable()
sys.dont_write_bytecode = True
sys.path.append(str(Path(msgpack_folder).parent))

if bpy.app.version >= (4, 2):
    bpy.ops.extensions.package_install_files(
        filepath=archive, repo="user_default", enable_on_install=True
    )
else:
    bpy.ops.preferences.addon_install(filepath=archive)
    bpy.ops.preferences.addon_enable(module="footing_blender")

loader = unittest.TestLoader()
loader.testNamePatterns = [f"*{pattern}*" for pattern in patterns] or None
result = unittest.TextTestRunner().run(loader.discover(str(Path(__file__).parent)))
if not (result.wasSuccessful() and result.testsRun):
    raise RuntimeError(f"the add-on's tests failed in Blender {bpy.app.version_string}")
