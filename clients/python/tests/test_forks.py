"""A client that was connected before a fork. The scripts run apart from pytest's own threads."""

import subprocess
import sys

import pytest
from conftest import PATIENCE

PRELUDE = """
import asyncio, os, signal, sys
import footing

def in_child(*uses):
    if pid := os.fork():
        assert os.waitpid(pid, 0)[1] == 0
        return
    signal.alarm(20)
    for use in uses:
        try:
            use()
        except footing.Disconnected as error:
            assert "fork" in str(error)
        else:
            os._exit(1)
    os._exit(0)
"""

BLOCKING = """
with footing.Client(sys.argv[1], timeout=20) as client:
    world = client.world("demo")
    stream, row = world.subscribe(), world.queue_move(1, 1, 0, 50, (0, 0, 0))

    def close_and_call():
        stream.close()
        client.close()
        with footing.Client(sys.argv[1]) as own:
            assert own.hello() and not client.connected
        client.hello()

    in_child(world.get, stream.get, stream.poll, client.notices.get, row.result, close_and_call)
    assert world.get()["subscriptions"] == 1 and row.result().verdict == 7

unconnected = footing.Client(sys.argv[1])
if not (pid := os.fork()):
    os._exit(unconnected.connect().hello()["protocol"] - 1)
assert os.waitpid(pid, 0)[1] == 0
"""

ASYNCIO = """
async def main():
    async with footing.AsyncClient(sys.argv[1], timeout=20) as client:
        world = client.world("demo")
        stream, row = await world.subscribe(), world.queue_move(1, 1, 0, 50, (0, 0, 0))
        in_child(world.get, client.flush, stream.poll, lambda: next(row.__await__()))
        assert (await world.get())["subscriptions"] == 1 and (await row).verdict == 7

asyncio.run(main())
"""


@pytest.mark.parametrize("script", [BLOCKING, ASYNCIO], ids=["blocking", "asyncio"])
def test_the_child_gets_an_exception_and_the_parent_goes_on(daemon, script):
    command = [sys.executable, "-B", "-c", PRELUDE + script, daemon.address]
    done = subprocess.run(command, capture_output=True, text=True, timeout=2 * PATIENCE)
    assert done.returncode == 0, done.stderr
