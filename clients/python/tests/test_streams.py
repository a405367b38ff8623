import gc
import random

import pytest
from conftest import until

import footing
from footing import feeds


def show(view, updates):
    """Keeps a view as a game would."""
    for update in updates:
        if isinstance(update, footing.Positions):
            for id in update.gone:
                del view[id]
            assert {row.id for row in update.rows} <= view.keys() | set(update.entered)
            view.update({row.id: row.position for row in update.rows})


def test_positions_and_events_arrive_until_it_is_closed(daemon, connect):
    world = connect(daemon.address).world("demo")
    subscription = world.subscribe()
    assert subscription.poll() == []
    world.body_spawn(7, (0, 0, 0))
    world.step()
    subscription.close()
    positions, events = subscription
    assert footing.Placement(7, (0, 0, 0), 0, None, None) in positions.rows
    assert (7, "spawned") in {(event["id"], event["type"]) for event in events.events}
    assert world.get()["subscriptions"] == 0


def test_a_slow_reader_gets_the_same_view_and_a_count_of_what_it_lost(daemon, connect, monkeypatch):
    monkeypatch.setattr(feeds, "MAX_MERGED_EVENTS", 3)
    world = connect(daemon.address).world("demo")
    prompt, slow = world.subscribe(), world.subscribe(buffer=2)
    views, counts, skipped = ({}, {}), [0, 0], 0
    chance, alive = random.Random(1), set()
    for _ in range(12):
        for _ in range(8):
            id = chance.randint(1, 4)
            if id in alive:
                world.body_remove(id)
            else:
                world.body_spawn(id, (chance.random(), 0, 0))
            alive ^= {id}
            world.step()
        for index, subscription in enumerate((prompt, slow)):
            updates = subscription.poll()
            show(views[index], updates)
            counts[index] += sum(len(u.events) + u.lost for u in updates if hasattr(u, "lost"))
        skipped += updates[0].skipped
        assert len(updates) <= 4 and updates[1].lost > 0
        assert views[0] == views[1] and counts[0] == counts[1]
    assert skipped > 0


def test_a_removed_world_empties_the_view_and_ends_the_stream(daemon, connect):
    client = connect(daemon.address)
    client.world_create("copy", "demo")
    world, view = client.world("copy"), {}
    world.body_spawn(7, (0, 0, 0))
    subscription = world.subscribe()
    world.step()
    show(view, subscription.poll())
    assert 7 in view
    world.remove()
    with pytest.raises(footing.SubscriptionEnded, match="world_removed"):
        show(view, subscription)
    assert view == {}


def test_a_subscription_that_nobody_holds_ends(daemon, connect):
    world = connect(daemon.address).world("demo")
    world.subscribe()
    until(lambda: gc.collect() >= 0 and world.get()["subscriptions"] == 0)


def test_waiting_for_an_update_can_time_out(daemon):
    with footing.Client(daemon.address) as client, client.world("demo").subscribe() as updates:
        with pytest.raises(footing.TimedOut):
            updates.get(0.01)
        client.world("demo").step()
        assert updates.get(30).tick == 1
