"""Every message in the transcript snapshots fits its schema."""

import json
from collections import defaultdict

import pytest

from contract import METHODS, NOTIFICATIONS, validate
from daemon_fixtures import ROOT

SNAPSHOTS = sorted((ROOT / "tests/transcripts").rglob("*.snap"))
INVALID_REQUEST = -32600


def messages(snapshot):
    """Each message with its direction, `>` or `<`. Batches are taken apart."""
    for line in snapshot.read_text(encoding="utf-8").split("\n"):
        direction, _, text = line.partition(" ")
        if direction not in ("<", ">"):
            continue
        try:
            message = json.loads(text.removeprefix("\ufeff"))
        except ValueError:
            assert direction == ">", "only what is sent may be broken"
            continue
        for member in message if isinstance(message, list) else [message]:
            yield direction, member


def check(snapshot):
    """Returns the names of the methods and notifications that were checked."""
    checked = set()
    waiting = defaultdict(list)
    for direction, message in messages(snapshot):
        if direction == ">":
            if isinstance(message, dict) and "id" in message:
                waiting[json.dumps(message["id"])].append(message)
        elif "method" in message:
            validate(message["params"], NOTIFICATIONS[message["method"]]["x-params"])
            checked.add(message["method"])
        elif "error" in message:
            validate(message["error"], "RpcError")
            # A request that was refused may break its schema. With an id in use, it is the later one that is refused.
            if requests := waiting[json.dumps(message["id"])]:
                requests.pop(-1 if message["error"]["code"] == INVALID_REQUEST else 0)
        else:
            request = waiting[json.dumps(message["id"])].pop(0)
            method = METHODS[request["method"]]
            validate(request.get("params") or {}, method["x-params"])
            if "result" in method:
                validate(message["result"], method["result"]["schema"])
            checked.add(method["name"])
    return checked


@pytest.mark.parametrize("snapshot", SNAPSHOTS, ids=lambda path: path.stem)
def test_a_snapshot_fits_the_schemas(snapshot):
    assert check(snapshot)


def test_there_are_snapshots():
    assert SNAPSHOTS
