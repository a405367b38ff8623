"""Plays the daemon's part in protocol/vectors.json."""

import json
import typing
from concurrent.futures import ThreadPoolExecutor

import pytest
import typed
from conftest import until
from daemon import ROOT

import footing

VECTORS = json.loads((ROOT / "protocol/vectors.json").read_text("utf-8"))


def plain(value):
    return json.loads(json.dumps(value))


def suffix_of(step):
    return "_many" if step["params"].keys() & {"objects", "ids", "rays"} else ""


def call(client, step):
    method, keys = step["method"], dict(step["params"])
    if not typed.function_of(method):
        return client.call(method, **keys)
    target = client if method in typed.OF_THE_CLIENT else client.world(keys.pop("world"))
    keys = {"from_" if key == "from" else key: value for key, value in keys.items()}
    keys.pop("token", None)
    return getattr(target, typed.name_of(method) + suffix_of(step))(**keys)


def check_error(error, expected):
    assert (error.code, str(error)) == (expected["code"], expected["message"])
    kinds = footing.Refused.__subclasses__()
    known = {kind.code: kind for top in kinds for kind in (top, *top.__subclasses__())}
    assert type(error) is known.get(expected["code"], footing.Refused)


def check_result(result, expected):
    if isinstance(result, footing.Moved):
        assert result.tick == expected["tick"]
        rows = [[*r[:3], *(r.position or [None] * 3), *r[4:]] for r in result.rows]
        assert plain(rows) == [row[:10] for row in expected["rows"]]
    elif isinstance(result, footing.Batch):
        assert result.failed == expected["failed"]
        for item, wanted in zip(result.results, expected["results"], strict=True):
            if "error" in wanted:
                check_error(item, wanted["error"])
            else:
                assert plain(item) == wanted
    else:
        assert plain(result) == expected


def check_notification(subscriptions, method, keys):
    if method == "unsubscribed":
        with pytest.raises(footing.SubscriptionEnded) as ended:
            for update in subscriptions[keys["sub"]]:
                assert update.reset and not update.rows
        assert ended.value.reason == keys["reason"]
    elif method == "events":
        update = subscriptions[keys["sub"]].get()
        assert plain(vars(update)) == {key: keys[key] for key in ("tick", "events", "lost")}
    elif method == "positions":
        update = subscriptions[keys["sub"]].get()
        rows = [[r.id, *r.position, r.parent, r.local, r.rotation] for r in update.rows]
        assert plain(rows) == [[*row, None][:7] for row in keys["rows"]]
        for key in ("tick", "entered", "gone"):
            assert plain(getattr(update, key)) == keys[key]


def check_types(step, result):
    function = typed.function_of(step["method"], suffix_of(step))
    [hint] = typing.get_args(typed.hints_of(function)["return"])
    assert typed.fits(result, hint), (step["name"], result)
    for notification in step["notifications"]:
        for event in notification["params"].get("events", []):
            event = {key: tuple(v) if isinstance(v, list) else v for key, v in event.items()}
            assert typed.fits(event, footing.maps.Event), event


@pytest.mark.parametrize("conversation", ["steps", "later"])
def test_typed_calls_send_the_bytes_and_read_the_meanings(mock, connect, conversation):
    steps = VECTORS[conversation]
    requests, held = [], []

    def play(raw):
        step = steps[len(requests)]
        requests.append(raw.hex())
        reply = "".join(n["bytes"] for n in step["notifications"]) + step["response"]
        held.insert(0, bytes.fromhex(reply))
        while held and not step.get("overtaken"):
            mock.write(held.pop(0))

    mock.handle = play
    client = connect(mock.address, token=VECTORS["token"], heartbeat=None)
    subscriptions = {}
    with ThreadPoolExecutor() as pool:
        waiting = []
        for count, step in enumerate(steps[1:], 2):
            waiting.append((step, pool.submit(call, client, step)))
            until(lambda count=count: len(requests) == count or waiting[-1][1].done())
            while waiting and not step.get("overtaken"):
                check_step(*waiting.pop(), subscriptions, conversation == "steps")
    assert requests == [step["request"] for step in steps]
    assert [subscription.id for subscription in subscriptions.values()] == [None] * len(
        subscriptions
    )


def check_step(step, answer, subscriptions, of_today):
    if "error" in step:
        check_error(answer.exception(), step["error"])
    elif step["method"] == "subscribe":
        subscriptions[answer.result().id] = answer.result()
        assert answer.result().id == step["result"]["sub"]
    else:
        check_result(answer.result(), step["result"])
        if of_today:
            check_types(step, answer.result())
    for notification in step["notifications"]:
        check_notification(subscriptions, notification["method"], notification["params"])
