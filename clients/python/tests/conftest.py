import asyncio
import inspect
import threading
import time

import pytest
from daemon import Daemon
from mock_daemon import MockDaemon

import footing

PATIENCE = 30


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return value


class Driven:
    """Gives an asyncio object the blocking client's manners, so that one test serves both."""

    def __init__(self, loop, target):
        self.loop, self.target = loop, target

    def run(self, function):
        async def work():
            value = function()
            if inspect.isawaitable(value) and not isinstance(value, footing.AsyncQueuedRow):
                value = await value
            return value

        return self.wrap(asyncio.run_coroutine_threadsafe(work(), self.loop).result(PATIENCE))

    def wrap(self, value):
        return Driven(self.loop, value) if type(value).__name__.startswith("Async") else value

    def __getattr__(self, name):
        value = getattr(self.target, name)
        if not callable(value):
            return self.wrap(value)
        return lambda *args, **keys: self.run(lambda: value(*args, **keys))

    def world(self, name, **keys):
        return self.wrap(self.target.world(name, gather=PATIENCE, **keys))

    def result(self):
        async def wait():
            return await self.target

        return self.run(wait)

    def get(self, *timeout):
        if not isinstance(self.target, footing.AsyncStream):
            return self.run(self.target.get)
        return self.run(lambda: anext(self.target, None))

    def __iter__(self):
        return iter(self.get, None)


@pytest.fixture(autouse=True)
def no_settings_from_outside(monkeypatch):
    monkeypatch.delenv("FOOTING_TOKEN", raising=False)
    monkeypatch.delenv("FOOTING_ADDRESS", raising=False)


@pytest.fixture(params=["asyncio", "blocking"])
def connect(request):
    """Makes connected clients of each kind in turn."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    clients = []

    def make(address, wait=0, **options):
        options = {"timeout": PATIENCE, "backoff": (0.01, 0.05), **options}
        if request.param == "blocking":
            client = footing.Client(address, **options)
        else:
            if restore := options.get("restore"):
                options["restore"] = lambda back: asyncio.to_thread(restore, back)
            client = Driven(loop, footing.AsyncClient(address, **options))
        clients.append(client)
        client.connect(wait)
        return client

    yield make
    for client in clients:
        client.close()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    assert not asyncio.all_tasks(loop)
    loop.close()


@pytest.fixture
def serve():
    daemons = []

    def start(*flags, **options):
        daemons.append(Daemon("--clock", "manual", *flags, **options))
        return daemons[-1]

    yield start
    for daemon in daemons:
        daemon.kill()


@pytest.fixture
def daemon(serve):
    return serve()


@pytest.fixture
def mock():
    mock = MockDaemon()
    yield mock
    mock.stop()
