import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest
import typed
from conftest import until
from daemon import ROOT

import footing
from footing import Verdict


def test_every_method_and_key_of_the_daemon_is_typed(daemon):
    admin = HTTPConnection(daemon.admin)
    admin.request("GET", "/openapi.json")
    paths = json.load(admin.getresponse())["paths"]
    admin.close()
    methods = {p.removeprefix("/v1/rpc/"): v for p, v in paths.items() if p.startswith("/v1/rpc/")}
    del methods["{method}"]
    assert len(methods) > 40
    for method, route in methods.items():
        schema = route["post"]["requestBody"]["content"]["application/json"]["schema"]
        forms = filter(None, (typed.function_of(method, suffix) for suffix in ("", "_many")))
        keys = set().union(*map(typed.keys_of, forms))
        assert keys - {"world"} == set(schema.get("properties", ())) - {"world", "token"}, method
        owner = footing.AsyncClient if method in typed.OF_THE_CLIENT else footing.AsyncWorld
        assert hasattr(owner, typed.name_of(method))


def test_the_schema_still_gives_each_type_that_programs_name():
    names = """
        Vector Vec3 Quat Ray Blocks RayKind ElevatorMode Crush Empty Identified Page Hello Bounds
        WorldInfo WorldList Stepped Settings Placed Body BodyPage Neighbour Neighbours Posed
        Stoppable Turn Sizes Shape Properties ObjectKeys ObjectChanges ObjectGoal NewObject
        ObjectChange Object ObjectMoved ObjectPage Building BuildingPage Zone ZoneList Vehicle
        VehicleMoved VehicleWithRiders VehiclePage Stop Elevator ElevatorPage Hit Hits Ground
        FreePlace Event
    """
    assert set(names.split()) <= set(vars(footing.maps))


def test_every_error_code_has_a_class():
    table = (ROOT / "docs/protocol.md").read_text("utf-8").split("| Code |")[1].split("\n\n")[0]
    codes = {line.split("`")[1] for line in table.splitlines()[2:]}
    assert codes == {kind.code for kind in [*footing.Refused.__subclasses__(), footing.WorldMoved]}


def test_a_refusal_is_raised_and_the_connection_goes_on(daemon, connect):
    world = connect(daemon.address).world("demo")
    world.body_spawn(7, (0, 0, 0), speed=6)
    with pytest.raises(footing.Exists):
        world.body_spawn(7, (0, 0, 0))
    with pytest.raises(footing.Invalid, match="sped"):
        world.body_set(7, sped=6)
    with pytest.raises(TypeError, match="object"):
        world.body_teleport(7, object())
    assert world.call("body.get", id=7)["speed"] == 6


def test_any_sequence_is_a_vector(daemon, connect):
    assert connect(daemon.address).world("demo").ground(range(3))["hit"]


def test_a_unix_socket_is_found_through_the_environment(serve, connect, tmp_path, monkeypatch):
    path = tmp_path / "é f"
    serve(listen=f"unix:{path}")
    monkeypatch.setenv("FOOTING_ADDRESS", f"unix:{path}")
    assert connect(None).hello()["worlds"] == connect(str(path)).hello()["worlds"] == ("demo",)


@pytest.mark.parametrize("address", ["host", ":1", "host:0", "host:65536", "unix:", "tcp://a:1"])
def test_a_malformed_address_is_named(address):
    with pytest.raises(ValueError, match=address):
        footing.Client(address)


def test_the_token_comes_from_the_argument_or_the_environment(serve, connect, monkeypatch):
    daemon = serve(token="sésame")
    with pytest.raises(footing.Unauthorized):
        connect(daemon.address, wait=60)
    monkeypatch.setenv("FOOTING_TOKEN", "sésame")
    assert connect(daemon.address).world("demo").get()["name"] == "demo"
    with pytest.raises(footing.Unauthorized):
        connect(daemon.address, token="wrong")


def test_a_full_daemon_says_so(serve, connect, tmp_path):
    (tmp_path / "config.json").write_text('{"limits": {"connections": 1}}')
    daemon = serve("--config", tmp_path / "config.json")
    connect(daemon.address)
    with pytest.raises(footing.LimitExceeded):
        connect(daemon.address)


def test_another_kind_of_server_is_named(mock, connect):
    mock.handle = lambda _: mock.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
    with pytest.raises(footing.ProtocolError, match=mock.address):
        connect(mock.address)


def test_queued_rows_keep_their_order_among_calls(mock, connect):
    client = connect(mock.address, rows_per_call=2)
    world = client.world("w", timeout=0.05)
    for seq in (1, 2, 3):
        world.queue_move(7, seq, 0, 50, (0, 0, 0))
    world.queue_walk(7, 4, 0, 50, (0, 0, 0))
    with pytest.raises(footing.TimedOut):
        world.body_get(7)
    world.queue_move(7, 5, 0, 50, (1, 2, 3), parent=-9)
    client.flush()
    until(lambda: len(mock.calls) == 5)
    sent = [(method, [row[1] for row in keys.get("rows", ())]) for _, method, keys in mock.calls]
    assert sent == [("move", [1, 2]), ("move", [3]), ("walk", [4]), ("body.get", []), ("move", [5])]
    assert mock.calls[-1][2] == {"world": "w", "rows": [[7, 5, 0, 50, 1, 2, 3, -9]]}


def test_rows_are_split_at_the_daemons_limit(serve, connect, tmp_path):
    (tmp_path / "config.json").write_text('{"limits": {"rows_per_call": 3000}}')
    address = serve("--config", tmp_path / "config.json").address
    rows = [(id, 1, 0, 50, 0, 0, 0) for id in range(1, 10_001)]
    with pytest.raises(footing.LimitExceeded):
        connect(address).world("demo").move(rows)
    moved = connect(address, rows_per_call=3000).world("demo").move(iter(rows))
    assert [row.id for row in moved.rows] == list(range(1, 10_001))


def test_a_players_nonsense_fails_only_its_own_row(daemon, connect):
    client = connect(daemon.address)
    world = client.world("demo")
    world.body_spawn(2**53 - 1, (0, 0, 0))
    honest = world.queue_move(2**53 - 1, 2**53 - 1, 0, 50, (0.25, 0, 0))
    odd = [world.queue_move(2**53 - 1, 2, 0, 50, (x, 0, 0)) for x in (float("nan"), 10**30)]
    for x in ("1", [[1]], None):
        with pytest.raises(TypeError):
            world.queue_move(8, 1, 0, 50, (x, 0, 0))
    for position in ((0, 0), (0, 0, 0, 0), None):
        with pytest.raises(TypeError):
            world.queue_move(8, 1, 0, 50, position)
    client.flush()
    assert honest.result()[:4] == (2**53 - 1, 2**53 - 1, Verdict.ACCEPTED, (0.25, 0, 0))
    assert {row.result().verdict for row in odd} <= {Verdict.INVALID, Verdict.STALE}


def test_a_later_daemons_verdict_keeps_its_number():
    assert (Verdict(9), Verdict(9).name) == (9, "UNKNOWN")


def test_closing_sends_what_is_queued(daemon, connect):
    client = connect(daemon.address)
    world = client.world("demo")
    world.body_spawn(7, (0, 0, 0))
    row = world.queue_move(7, 1, 0, 50, (0.25, 0, 0))
    client.close()
    assert row.result().verdict is Verdict.ACCEPTED
    with pytest.raises(footing.Disconnected, match="closed"):
        world.get()
    row = world.queue_move(7, 2, 0, 50, (0.5, 0, 0))
    client.flush()
    with pytest.raises(footing.Disconnected, match="closed"):
        row.result()


def test_threads_share_a_blocking_client(daemon):
    def play(id):
        world.body_spawn(id, (0, 0, 0))
        rows = (world.queue_move(id, seq, 0, 5, (0, 0, 0)).result() for seq in range(1, 101))
        return [row[:3] for row in rows]

    with footing.Client(daemon.address, timeout=30) as client, ThreadPoolExecutor(4) as pool:
        world = client.world("demo")
        for id, rows in enumerate(pool.map(play, range(1, 5)), 1):
            assert rows == [(id, seq, Verdict.ACCEPTED) for seq in range(1, 101)]
    assert "footing" not in {thread.name for thread in threading.enumerate()}


def test_a_queued_drive_gives_a_rotation(serve, connect):
    client = connect(serve().address)
    world = client.world("demo")
    world.vehicle_add(5, "cart", (0, 0, 0))
    world.vehicle_set(5, speed=10)
    queued = world.queue_drive(5, 1, 0, 50, (0.125, 0, 0), (0, 0, 0, 2))
    client.flush()
    result = queued.result()
    assert (result.verdict, result.position) == (Verdict.ACCEPTED, (0.125, 0, 0))
    assert (result.rotation, len(result)) == ((0, 0, 0, 1), 8)
