"""A transcript in which the client was the host outlives the recorded search, and edits of its rules."""

import json
import subprocess
from pathlib import Path

import pytest

from daemon_fixtures import BINARY, run

RECORDINGS = sorted(Path(__file__).parent.glob("*/hosted/client-*.txt"))
assert RECORDINGS
each_recording = pytest.mark.parametrize("path", RECORDINGS, ids=lambda path: path.stem)


def read(path):
    return [(line[0], json.loads(line[2:])) for line in path.read_text("utf-8").splitlines() if line[0] in "<>"]


def write(folder, messages):
    path = folder / "edited.txt"
    lines = [f"{mark} {json.dumps(message, separators=(',', ':'))}\n" for mark, message in messages]
    path.write_text("".join(["# kibitzer transcript 1\n", *lines]), "utf-8")
    return path


def params_of(messages, *methods):
    return [message["params"] for _, message in messages if message.get("method") in methods]


@each_recording
@pytest.mark.parametrize("change", [{"algorithm": "mcts", "seed": 77}, {"nodes": 2000, "seed": 78}], ids=str)
def test_a_search_may_ask_what_the_recording_lacks(path, change, tmp_path):
    messages = read(path)
    for params in params_of(messages, "analyse", "review"):
        params.update({**change, **({"algorithm": params["algorithm"]} if "algorithm" in params else {})})
    edited = write(tmp_path, messages)
    run(BINARY, "replay", "--ignore-search", edited)
    if "noughts" in path.stem:
        # An update refuses made-up answers, which shows that there were some: playouts for other seeds.
        before = edited.read_bytes()
        update = subprocess.run([BINARY, "replay", "--update", edited], capture_output=True, text=True, check=False)
        assert (update.returncode, edited.read_bytes()) == (1, before)
        assert "what the transcript cannot answer" in update.stdout


@each_recording
def test_moves_may_be_asked_for_in_other_batches_and_order_and_under_other_ids(path, tmp_path):
    messages, asked, pairs = read(path), {}, []
    for _, message in messages:
        if message.get("method") == "rules/apply":
            asked[message["id"]] = message["params"]
        elif message.get("id") in asked:
            params = asked[message["id"]]
            pairs += [
                ({**params, "jobs": [job]}, [node]) for job, node in zip(params["jobs"], message["result"], strict=True)
            ]
    kept = [(mark, message) for mark, message in messages if message.get("id") not in asked]
    for number, (params, result) in enumerate(reversed(pairs), 1_000_000):
        envelope = {"jsonrpc": "2.0", "id": f"rules-{number}"}
        kept += [("<", {**envelope, "method": "rules/apply", "params": params}), (">", {**envelope, "result": result})]
    run(BINARY, "replay", "--ignore-search", write(tmp_path, kept))


@each_recording
def test_another_answer_of_the_rules_still_fails(path, tmp_path):
    messages = read(path)
    start = next(message["result"] for mark, message in messages if mark == ">" and "result" in message)
    start["moves"] = ["other"]
    replay = subprocess.run(
        [BINARY, "replay", "--ignore-search", write(tmp_path, messages)], capture_output=True, check=False
    )
    assert replay.returncode == 1


@pytest.mark.parametrize(("recorded", "live"), [(None, "new"), ("old", "new"), ("old", None)])
def test_a_fingerprint_may_be_added_changed_or_missing(recorded, live, tmp_path):
    def session(fingerprint):
        messages = read(RECORDINGS[0])
        for params in params_of(messages, "registerGame"):
            params.update({"fingerprint": fingerprint} if fingerprint else {})
        return messages

    path = write(tmp_path, session(recorded))
    sent = "\n".join(json.dumps(message) for mark, message in session(live) if mark == ">")
    output = run(BINARY, "serve", "--playback", path, "--playback-timeout=0", input=sent)
    assert [*map(json.loads, output.splitlines())] == [message for mark, message in read(path) if mark == "<"]
    run(BINARY, "replay", "--ignore-search", path)
