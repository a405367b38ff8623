"""The fuzz targets: the kinds of input that each mixes, and the code that parses them."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Target:
    kinds: str
    # Patterns of the files whose lines are counted, and whose strings make the dictionary.
    parsers: str
    most_bytes: int = 4096

    def files(self) -> list[Path]:
        return sorted(path for pattern in self.parsers.split() for path in Path().glob(pattern))


TARGETS = {
    "meshes": Target(
        "obj ogex gltf glb stl ply dae dxf x3d",
        "server/scene/opengex/*.c server/scene/gltf/*.c server/scene/assimp/checks.c"
        " server/scene/obj_reader.c server/scene/polygon.c server/scene/tags.c"
        " server/scene/engine_names.c server/scene/source_text.c",
    ),
    "documents": Target(
        "manifest configuration trace png r16",
        "server/scene/manifest*.c server/scene/json_file.c server/base/json_escapes.c"
        " server/scene/heightmap.c server/cli/config.c server/tune/csv.c server/tune/trace.c",
        2048,
    ),
    "requests": Target(
        "messages admin",
        "protocol/bounds.c server/net/framing.c server/wire/keys.c server/wire/message.c"
        " server/wire/reader.c server/wire/text.c server/commands/rpc.c server/commands/batch.c"
        " server/commands/method_table.c server/commands/methods/rows.c"
        " server/commands/methods/*_keys.c server/admin/auth.c server/admin/json.c"
        " server/admin/request.c server/admin/route*.c server/admin/level_source.c",
        768,
    ),
    "calls": Target("calls", "server/commands/methods/*.c", 192),
    "stored": Target(
        "baked recording entries state handover export",
        "server/base/codec.c server/space/file/*.c server/store/recording_file.c"
        " server/commands/replay.c server/commands/track*.c server/store/*_record.c"
        " server/store/body_*.c server/store/fields.c server/store/members.c"
        " server/store/history.c server/store/motion*.c",
        24576,
    ),
    "answers": Target(
        "client directory log",
        "clients/c/*.c server/cluster/etcd/etcd.c server/cluster/etcd/txn.c"
        " server/cluster/watch.c server/cluster/directory.c server/cluster/world_log.c",
    ),
}
