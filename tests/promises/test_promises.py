"""What users wrote and stored with each release works with this build. README.md lists the files."""

import contextlib
import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from compatibility import check_gtp, check_messages, check_ugi
from hosting_client import converse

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


def calls(transcript):
    """What the client sent, without its answers as a host."""
    return [message for message in received(transcript, ">") if "method" in message]


def replies(transcript):
    """What the daemon sent, without its requests to a host."""
    return [message for message in received(transcript, "<") if not {"method", "id"} <= message.keys()]


def hosts(folder):
    """The options that add every game of a release's host."""
    commands = [shlex.join([sys.executable, str(folder / "host.py"), name]) for name in ["stones", "noughts", "race"]]
    return [f"--rules={command}" for command in commands]


@frozen("hosted/*.txt")
def test_a_hosted_session_gets_compatible_answers_and_replays(path):
    options = hosts(path.parent) if path.stem == "command" else []
    live = converse([BINARY, "serve", "--deterministic", *options], calls(path), path.parent / "host.py")
    check_messages(replies(path), live)
    run(BINARY, "replay", "--ignore-search", *options, path)


@frozen("*/*.txt")
def test_a_transcript_plays_back(path):
    # A line that starts with ! stands for input that was not JSON.
    sent = [
        line[2:] if line[0] == ">" else "?" for line in path.read_text("utf-8").split("\n") if line[:1] in ("!", ">")
    ]
    command = [BINARY, "serve", "--playback", path, "--playback-timeout=0"]
    if "\n@ " in path.read_text("utf-8"):
        refusal = subprocess.run(command, input="", capture_output=True, encoding="utf-8", check=False)
        assert "needs --listen" in refusal.stderr
    else:
        assert run(*command, input="\n".join(sent)).split("\n")[:-1] == lines(path, "<", "!")


@frozen("text-protocols/*.json")
def test_a_controller_gets_compatible_answers(path):
    session = json.loads(path.read_text("utf-8"))
    output = run(BINARY, *session["arguments"], input="\n".join(session["input"]), cwd=path.parent.parent / "hosted")
    if session["arguments"][0] == "ugi":
        check_ugi(session["output"], output.splitlines())
    else:
        check_gtp(session["input"], session["output"], output.splitlines())


def test_this_version_is_above_every_release():
    def numbers(version):
        return [int(number) for number in version.split("-")[0].split(".")]

    releases = [numbers(folder.name) for folder in FOLDER.glob("[0-9]*")]
    assert numbers(run(BINARY, "--version").split()[1]) > max(releases)


@frozen("**/*-v1.jsonl")
def test_a_game_record_comes_to_its_scores(path):
    options = hosts(path.parent) if path.parent.name == "hosted" else []
    with kibitzer.Engine.spawn([str(BINARY), "serve", *options]) as engine:
        for line in path.read_text("utf-8").splitlines():
            game = json.loads(line)
            state, record = engine.call("setPosition", game), game["record"]
            # A record has 0 for each player where the host gives no scores.
            assert (state["moves"], state["scores"] or [0, 0]) == (game["moves"], record["scores"])
            assert state["over"] == (record["ending"] == "finished")
            assert not state["over"] or state["winners"] == record["winners"]
            own = [option for option in options if option.endswith(game["game"])]
            analysis = json.loads(run(BINARY, "analyse", game["game"], "-", "--nodes=1", "--json", *own, input=line))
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


@pytest.mark.parametrize(
    ("name", "before", "after", "is_compatible"),
    [
        ("ugi-fill", " nps ", " seldepth 3 nps ", True),
        ("ugi-fill", " winprob ", " chance ", False),
        ("ugi-fill", "option name skill", "option name level", False),
        ("ugi-stones", "outcome win", "outcome loss", False),
        ("ugi-stones", "p2win", "p1win", False),
        ("gtp-strands", "komi", "komi\nlz-analyze", True),
        ("gtp-strands", "komi", "set_komi", False),
        ("gtp-noughts", "B+", "W+", False),
    ],
)
def test_the_comparison_of_text_protocols_tells_a_break_from_an_addition(name, before, after, is_compatible):
    session = json.loads((FOLDER / f"0.1.0-9ba92e2/text-protocols/{name}.json").read_text("utf-8"))
    old = session["output"]
    new = "\n".join([*old, ""]).replace(before, after).splitlines()
    assert new != old
    with contextlib.nullcontext() if is_compatible else pytest.raises(AssertionError):
        check_ugi(old, new) if name.startswith("ugi") else check_gtp(session["input"], old, new)
