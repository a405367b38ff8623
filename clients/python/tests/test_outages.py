import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import until
from mock_daemon import HELLO
from test_streams import show

import footing
from footing import connection, feeds


def back_of(client):
    return next(notice for notice in client.notices if isinstance(notice, footing.Back))


def test_a_restart_is_told_and_views_are_reset(daemon, connect):
    def restore(back):
        if back.restarted:
            world.body_spawn(7, (1, 0, 0))

    client = connect(daemon.address, restore=restore)
    world = client.world("demo")
    world.body_spawn(7, (0, 0, 0))
    world.body_spawn(8, (0, 0, 1))
    kept, lost = (world.subscribe(around=id, radius=3) for id in (7, 8))
    views = {}, {}
    world.step()
    show(views[0], kept.poll())
    assert views[0].keys() == {7, 8}

    daemon.kill()
    assert isinstance(client.notices.get().error, footing.Disconnected)
    assert not client.connected
    with pytest.raises(footing.Disconnected) as refusal:
        world.get()
    assert not refusal.value.sent
    late = world.queue_move(7, 1, 0, 50, (1.25, 0, 0))
    daemon.start()
    assert back_of(client).restarted and client.connected

    with pytest.raises(footing.Disconnected):
        late.result()
    assert world.body_get(7)["seq"] == 0
    world.step()
    update = kept.get()
    assert (update.reset, update.gone) == (True, (8,))
    show(views[0], [update])
    assert views[0] == {7: (1, 0, 0)}
    with pytest.raises(footing.SubscriptionEnded, match="not_restored") as ended:
        show(views[1], lost)
    assert isinstance(ended.value.__cause__, footing.NotFound) and views[1] == {}


def test_a_restart_is_told_again_if_restoring_was_cut_short(daemon, connect):
    restarts = []

    def restore(back):
        restarts.append(back.restarted)
        if len(restarts) == 1:
            with pytest.raises(footing.FootingError):
                client.call("hello", token="x" * 9_000_000)  # too long, so the daemon hangs up
            until(lambda: not client.connected)

    client = connect(daemon.address, restore=restore)
    daemon.kill()
    daemon.start()
    assert back_of(client).restarted and restarts == [True, True]


def test_a_changed_token_is_told_and_tried_again(serve, connect):
    daemon = serve(token="old")
    client = connect(daemon.address, token="old")
    daemon.kill()
    daemon.token = "new"
    daemon.start()
    assert any(isinstance(notice.error, footing.Unauthorized) for notice in client.notices)
    daemon.kill()
    daemon.token = "old"
    daemon.start()
    assert back_of(client).restarted


def test_a_move_under_way_fails_and_is_not_sent_again(mock, connect):
    client = connect(mock.address)
    row = client.world("w").queue_move(7, 1, 0, 50, (0, 0, 0))
    client.flush()
    until(lambda: mock.calls)
    mock.hang_up()
    with pytest.raises(footing.Disconnected) as refusal:
        row.result()
    assert refusal.value.sent and not back_of(client).restarted
    client.hello()
    assert len(mock.calls) == 1


def test_without_reconnection_the_streams_end(daemon, connect):
    client = connect(daemon.address, reconnect=False)
    subscription = client.world("demo").subscribe()
    daemon.kill()
    assert [type(notice) for notice in client.notices] == [footing.Away]
    with pytest.raises(footing.SubscriptionEnded, match="disconnected"):
        subscription.get()


def test_a_subscription_closed_during_an_outage_stays_closed(daemon, connect):
    client = connect(daemon.address)
    subscription = client.world("demo").subscribe()
    daemon.kill()
    client.notices.get()
    subscription.close()
    daemon.start()
    back_of(client)
    assert client.world("demo").get()["subscriptions"] == 0


def test_connecting_can_wait_for_a_daemon(serve, connect, tmp_path):
    address = f"unix:{tmp_path}/s"
    with pytest.raises(footing.Disconnected, match=address):
        connect(address)
    with ThreadPoolExecutor() as pool:
        client = pool.submit(connect, address, wait=30)
        serve(listen=address)
        assert client.result().connected


def test_a_silent_daemon_times_out_hello(mock, connect):
    mock.hello = None
    with pytest.raises(footing.TimedOut):
        connect(mock.address, timeout=0.1)


def test_a_late_answer_goes_to_no_other_call_and_a_late_subscription_ends(mock, connect):
    client = connect(mock.address)
    with pytest.raises(footing.TimedOut, match="subscribe"):
        client.world("w", timeout=0.02).subscribe()
    until(lambda: mock.calls)
    mock.answer(mock.calls[0][0], {"sub": 5})
    assert client.hello()["boot"] == 1
    until(lambda: len(mock.calls) == 2)
    assert mock.calls[1][1:] == ("unsubscribe", {"world": "w", "sub": 5})
    mock.answer(mock.calls[1][0], {})


def test_a_daemon_that_goes_silent_is_dropped(mock, connect):
    def answer_once(raw):
        if mock.hello["boot"] < mock.connections:
            mock.hello = HELLO | {"boot": mock.connections}
            mock.record(raw)

    mock.hello, mock.handle = HELLO | {"boot": 0}, answer_once
    client = connect(mock.address, heartbeat=0.05)
    assert isinstance(client.notices.get().error, footing.TimedOut)
    assert back_of(client).restarted


def test_calls_are_refused_while_the_daemon_reads_nothing(mock, connect, monkeypatch):
    monkeypatch.setattr(connection, "MAX_UNSENT_BYTES", 1000)
    world = connect(mock.address).world("w", timeout=0.001)
    resume = threading.Event()
    mock.handle = lambda _: resume.wait()
    try:
        with pytest.raises(footing.Backlogged):
            for _ in range(100):
                with pytest.raises(footing.TimedOut):
                    world.call("move", rows=bytes(1 << 20))
    finally:
        resume.set()


def test_unread_notices_are_bounded_and_keep_a_restart():
    feed = feeds.NoticeFeed()
    for index in range(200):
        feed.put(footing.Back(HELLO, restarted=index == 0))
    restarts = [notice.restarted for notice in footing.Stream(feed).poll()]
    assert restarts == [True] + [False] * (feeds.MAX_NOTICES - 1)
