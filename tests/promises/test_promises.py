"""What users wrote and stored with each release works with this build. README.md lists the files."""

import contextlib
import json
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest
from compatibility import check_messages

import kibitzer
from daemon_fixtures import BINARY, run

FOLDER = Path(__file__).parent


def frozen(pattern):
    paths = sorted(FOLDER.glob(f"*/{pattern}"))
    assert paths, pattern
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.relative_to(FOLDER).as_posix())


def lines(transcript, *marks):
    return [line[2:] for line in transcript.read_text("utf-8").split("\n") if line[:1] in marks]


def received(transcript, *marks):
    return [json.loads(line) for line in lines(transcript, *marks)]


@frozen("requests/*.jsonl")
def test_a_request_file_gets_compatible_answers(path):
    command = [BINARY, "serve", "--deterministic"]
    output = subprocess.run(command, input=path.read_bytes(), stdout=subprocess.PIPE, check=True).stdout
    old = received(path.parent.parent / f"transcripts/{path.stem}.txt", "<", "!")
    check_messages(old, [json.loads(line) for line in output.splitlines()])


@frozen("transcripts/*.txt")
def test_a_transcript_replays_whole(path, tmp_path):
    # With its answers removed, every answer that the copy ends up with comes from this build.
    copy = tmp_path / path.name
    copy.write_bytes(b"".join(line for line in path.read_bytes().splitlines(True) if not line.startswith(b"<")))
    run(BINARY, "replay", "--update", copy)
    assert lines(copy, ">") == lines(path, ">")
    check_messages(received(path, "<"), received(copy, "<"))
    run(BINARY, "replay", "--update", shutil.copy(path, copy))


@frozen("*.sqlite")
def test_a_store_serves_every_result(path, tmp_path):
    copy = shutil.copy(path, tmp_path)
    with contextlib.closing(sqlite3.connect(copy)) as store:
        rows = store.execute("SELECT position, algorithm, auto, multi_pv, ownership, analysis FROM results").fetchall()
    assert rows
    with kibitzer.Engine.spawn([str(BINARY), "serve", "--store", str(copy)]) as engine:
        for position, algorithm, auto, multi_pv, ownership, analysis in rows:
            setup, stored = json.loads(position), json.loads(analysis)
            del setup["player"]
            wanted = {"setup": setup, "depth": stored["depth"], "multiPv": multi_pv, "ownership": bool(ownership)}
            # An older algorithm's estimate must be asked for by name, since it may not stand for the network's.
            is_outclassed = setup["game"] == "strands" and stored["score"]["outcome"] is None
            served = engine.call(
                "analyse", {**wanted, "algorithm": "auto" if auto and not is_outclassed else algorithm}
            )
            if is_outclassed:
                assert engine.call("analyse", wanted)["algorithm"] == "network"
            assert served.get("cached"), position
            for name in stored.keys() - {"nodes", "timeMs", "table", "reason"}:
                check_equal(stored[name], served[name])


def check_equal(stored, served):
    """Equal in all that was stored, estimates included."""
    if isinstance(stored, dict):
        for name, value in stored.items():
            check_equal(value, served[name])
    elif isinstance(stored, list):
        for pair in zip(stored, served, strict=True):
            check_equal(*pair)
    else:
        assert stored == served


@frozen("*.jsonl")
def test_a_game_record_comes_to_its_scores(path):
    with kibitzer.Engine.spawn() as engine:
        for line in path.read_text("utf-8").splitlines():
            game = json.loads(line)
            state, record = engine.call("setPosition", game), game["record"]
            assert (state["moves"], state["scores"]) == (game["moves"], record["scores"])
            assert state["over"] == (record["ending"] == "finished")
            assert not state["over"] or state["winners"] == record["winners"]
            analysis = json.loads(run(BINARY, "analyse", game["game"], "-", "--nodes=1", "--json", input=line))
            assert (analysis["reason"] == "gameOver") == state["over"]


@pytest.mark.parametrize(
    ("name", "before", "after", "is_compatible"),
    [
        ("search", '"nodes":3477', '"nodes":5,"selDepth":9', True),
        ("search", '"margin":48.88', '"margin":40', True),
        ("search", '"nodes":3477', '"nodes":"3477"', False),
        ("search", '"hits":391,', "", False),
        ("search", '"margin":2,', '"margin":4,', False),
        ("search", '"outcome":"win"', '"outcome":null', False),
        ("search", '"scores":[1,0]', '"scores":[0,1]', False),
        ("lifecycle", '"games":[', '"games":[{"name":"go","algorithms":[]},', True),
        ("lifecycle", ',"scatter"', "", False),
        ("errors", '"message":"', '"message":"sorry, ', True),
        ("errors", '"code":1002', '"code":1003', False),
        ("review", '"method":"reviewed"', '"method":"judged"', False),
    ],
)
def test_the_comparison_tells_a_break_from_an_improvement(name, before, after, is_compatible):
    old = lines(FOLDER / f"0.1.0/transcripts/{name}.txt", "<")
    new = [line.replace(before, after) for line in old]
    assert new != old
    with contextlib.nullcontext() if is_compatible else pytest.raises(AssertionError):
        check_messages([*map(json.loads, old)], [*map(json.loads, new)])
