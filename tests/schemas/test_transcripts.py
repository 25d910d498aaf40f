"""Every message in the transcript snapshots fits its schema."""

import contextlib
import json
from collections import defaultdict

import pytest
from jsonschema import ValidationError

from contract import METHODS, NOTIFICATIONS, validate
from daemon_fixtures import ROOT

SNAPSHOTS = sorted((ROOT / "tests/transcripts").rglob("*.snap"))
SNAPSHOTS += (ROOT / "tests/daemon/snapshots").glob("*learning*.snap")
SENT_UNANSWERED = [name for name, method in METHODS.items() if "result" not in method]
INVALID_REQUEST = -32600


def messages(snapshot):
    """Each message with its direction, `>` if it was sent. Batches are taken apart."""
    for line in snapshot.read_text(encoding="utf-8").split("\n"):
        direction, _, text = line.partition(" ")
        if direction not in (">", "<", "!"):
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
            elif isinstance(message, dict) and (name := message.get("method")) in SENT_UNANSWERED:
                validate(message.get("params") or {}, METHODS[name]["x-params"])
                checked.add(name)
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


def test_the_snapshots_cover_the_protocol():
    # The document is too long for a snapshot, and has its own tests.
    names = {method["name"] for method in METHODS.values()} - {"rpc.discover"} | NOTIFICATIONS.keys()
    assert names - set().union(*map(check, SNAPSHOTS)) == set()


@pytest.mark.parametrize("broken", [None, "depth", "nodes"])
def test_a_broken_param_or_result_is_caught(tmp_path, broken):
    text = '> {"id":1,"method":"perft","params":{"depth":1}}\n< {"id":1,"result":{"nodes":1}}\n'
    snapshot = tmp_path / "perft.snap"
    snapshot.write_text(text.replace(f'"{broken}":1', f'"{broken}":"1"'))
    with pytest.raises(ValidationError) if broken else contextlib.nullcontext():
        check(snapshot)
