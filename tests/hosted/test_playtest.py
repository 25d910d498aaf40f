"""`kibitzer playtest` on games whose answers are known, and strategies in its seats."""

import csv
import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from daemon_fixtures import BINARY, ROOT, code_blocks, run
from host_support import flag
from natural_games import Guess
from playtest_games import Lottery, Relay
from small_games import Nim, TicTacToe


def command(game, options):
    return [BINARY, "playtest", game.__name__.lower(), flag(game), *shlex.split(options)]


def variants(game, options):
    return json.loads(run(*command(game, f"--json --seed 1 {options}")))["variants"]


def refusal(game, options, **more):
    ran = subprocess.run(command(game, options), capture_output=True, text=True, check=False, **more)
    assert ran.returncode != 0, ran.stdout
    return ran.stderr


def holds(figure, truth):
    return figure["low"] <= truth <= figure["high"]


def kinds(variant):
    return [finding["kind"] for finding in variant["findings"]]


def player(tmp_path, source):
    path = tmp_path / "player.py"
    path.write_text(f"import sys\nsys.path.append({str(Path(__file__).parent)!r})\nimport kibitzer\n{source}")
    return shlex.quote("cmd=" + shlex.join([sys.executable, str(path)]))


def test_random_tic_tac_toe_has_its_known_figures():
    (found,) = variants(TicTacToe, "-e random -n 2000")
    # Of random games, 737 in 1260 are won by the first player and 160 drawn, and they last 3203/420 moves.
    assert holds(found["seats"][0]["share"], (737 + 80) / 1260)
    assert holds(found["draws"], 160 / 1260) and holds(found["length"], 3203 / 420)
    assert found["seats"][0]["share"]["high"] - found["seats"][0]["share"]["low"] < 0.05
    assert (found["par"], found["leadChanges"], found["topScore"]) == (0.5, None, None)
    assert sum(each["count"] for each in found["lengths"]) == 2000
    assert kinds(found)[:2] == ["tooWeak", "unfair"]


def test_intervals_hold_the_truth_about_nineteen_times_in_twenty():
    truths, held = (1 / 3, 1 / 3 + 1 / 5, 2 / 15), []
    for seed in range(40):
        (found,) = json.loads(run(*command(Lottery, f"--json --seed {seed} -e random -n 50")))["variants"]
        held += [holds(seat["share"], truth) for seat, truth in zip(found["seats"], truths, strict=True)]
    assert 0.9 < sum(held) / len(held) < 1


def test_a_move_that_loses_is_never_chosen_once_the_players_search():
    (found,) = variants(Lottery, "-e nodes=100 -n 300")
    assert all(holds(seat["share"], truth) for seat, truth in zip(found["seats"], (0.5, 0.3, 0.2), strict=True))
    assert "quit" in found["neverChosen"] and "neverChosen" in kinds(found)
    assert [(each["name"], each["chosen"], each["legal"]) for each in found["kinds"]] == [
        ("buy#", 300, 300),
        ("quit", 0, 300),
    ]
    assert [level["players"] for level in found["weaker"]] == ["random", "skill=8", "nodes=25"]
    assert holds(next(each for each in found["weaker"][0]["moves"] if each["name"] == "quit")["rate"], 1 / 3)


def test_leads_and_scores_are_counted_by_rounds():
    (found,) = variants(Relay, "-e nodes=200 -n 6")
    values = {
        name: found[name]["value"]
        for name in ("length", "choices", "topScore", "margin", "leadChanges", "leadsFrom", "decidedAt")
    }
    assert values == {
        "length": 8,
        "choices": 2,
        "topScore": 8,
        "margin": 3,
        "leadChanges": 2,
        "leadsFrom": 0.75,
        "decidedAt": 0,
    }
    assert found["leadBy"] == "scores"


def test_it_says_when_the_players_are_too_weak_or_the_games_too_few():
    assert kinds(variants(Nim, "--rule heaps=[4,5] -e nodes=2 -n 60")[0])[0] == "tooWeak"
    assert kinds(variants(TicTacToe, "-e depth=2 -n 4")[0])[:2] == ["tooFewGames", "tooFewGames"]
    (solved,) = variants(Nim, "--rule heaps=[2,3] -e nodes=5000 -n 90")
    assert kinds(solved)[:2] == ["levelledOff", "unfair"] and "repeats" in kinds(solved)


def test_variants_stand_side_by_side_and_text_stays_text(tmp_path):
    options = "-e random -n 30 --vary odds=[1,0,0],[0,0,1] --vary name==1+1,<script>\x1b --csv r.csv --html r.html"
    for _ in range(2):
        text = run(*command(Lottery, options), cwd=tmp_path)
    assert "odds=[0,0,1] name==1+1" in text and "\x1b" not in text
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text().splitlines()))
    third_seat = [row["value"] for row in rows if (row["figure"], row["of"]) == ("share", "2")]
    assert [float(share) > 0 for share in third_seat] == [False, False, True, True]
    assert "'=1+1" in {row["of"] for row in rows}
    page = (tmp_path / "r.html").read_text()
    assert "&lt;script&gt;" in page and "<script" not in page


def test_wrong_options_are_refused_before_any_game(tmp_path):
    (tmp_path / "notes.html").write_text("mine")
    assert "left untouched" in refusal(Lottery, "--html notes.html", cwd=tmp_path)
    assert (tmp_path / "notes.html").read_text() == "mine"
    assert "two outputs" in refusal(Lottery, "--html a --csv a", cwd=tmp_path)
    assert "only one of" in refusal(Lottery, "--json --csv")
    assert "ods=1: " in refusal(Lottery, "--vary ods=1,2")
    assert "a value is empty" in refusal(Lottery, "--vary odds=")
    assert "3 engines for 2 seats" in refusal(Relay, "-e random -e random -e random")


def test_a_strategy_cannot_read_a_hidden_card(tmp_path):
    cheat = player(tmp_path, "from natural_games import Guess\nkibitzer.serve_player(lambda game: game.card, Guess)")
    assert variants(Guess, f"-e {cheat} -n 60")[0]["seats"][0]["share"]["high"] < 0.4


def test_a_strategy_that_fails_ends_the_playtest_with_its_line(tmp_path):
    broken = player(tmp_path, "from small_games import Nim\nkibitzer.serve_player(lambda game, rng: 1 / 0, Nim)")
    assert "ZeroDivisionError: division by zero (player.py, line 5" in refusal(Nim, f"-e {broken}")


def test_a_strategy_plays_a_built_in_game(tmp_path):
    first = player(tmp_path, "kibitzer.serve_player(lambda engine: engine.legal_moves().moves[0])")
    options = shlex.split(f"match strands --layout side4 -e {first} -e random -n 2 --json")
    assert [engine["forfeits"] for engine in json.loads(run(BINARY, *options))["engines"]] == [{}, {}]


@pytest.mark.parametrize("block", code_blocks("docs/playtest.md", "sh"))
def test_the_commands_of_the_manual_run(block, tmp_path):
    shutil.copy(ROOT / "examples/pig.py", tmp_path)
    (tmp_path / "cautious.py").write_text(code_blocks("docs/playtest.md", "python")[0])
    quick = (
        block.replace("python ", f"{sys.executable} ")
        .replace("--games 40", "--games 4")
        .replace("--games 20", "--games 2")
    )
    assert "seat 1's share" in run("bash", "-ec", quick, cwd=tmp_path)
