"""What a GUI needs of an opponent: everyone's chances, levels, hints, and how hard a move is."""

import shutil
import subprocess
import sys
from collections import Counter

import pytest

import kibitzer
from daemon_fixtures import BINARY, ROOT, code_blocks, run
from host_support import flag
from kibitzer import Engine, Setup
from natural_games import Guess
from playtest_games import Lottery, Together, Uneven
from small_games import Bet, Nim3, TicTacToe
from whist import DECK, Whist


@pytest.fixture(scope="module")
def engine():
    with Engine.spawn() as engine:
        engine.set_options(threads=1)
        for game in (Bet, Guess, Lottery, Nim3, TicTacToe, Together, Uneven, Whist):
            engine.register_game(game)
        yield engine


@pytest.mark.parametrize(
    ("setup", "players"),
    [
        (Setup("strands", moves=["e6"]), 2),
        (Setup("filler", moves=[]), 2),
        (Setup("rectangle", {"players": 4, "size": 12, "robots": 1}), 4),
        (Setup("nim3", {"heaps": [9, 9, 9]}, moves=["a1"]), 3),
        (Setup("tictactoe", moves=["0"]), 2),
        (Setup("guess", moves=["3"]), 2),
    ],
)
def test_every_score_has_each_players_expected_result(engine, setup, players):
    for skill in (20, 10, 0):
        analysis = engine.analyse(setup=setup, nodes=300, multi_pv=2, skill=skill)
        for score in (analysis.score, *(line.score for line in analysis.lines)):
            assert len(score.expected) == players
            assert score.expected[analysis.player] == score.win_probability
            assert sum(score.expected) == pytest.approx(1, abs=1e-3)


def test_results_need_not_add_up_to_1(engine):
    assert engine.analyse(setup=Setup("together")).score.expected == [0.75, 0.75]
    points = engine.analyse(setup=Setup("whist", moves=DECK[:15]), nodes=200).score
    assert points.expected[0] == points.margin
    assert sum(points.expected) == pytest.approx(5, abs=0.05)


def test_among_three_the_margin_is_a_lead_over_the_best_rival(engine):
    for moves in ([], ["end"]):
        score = engine.analyse(setup=Setup("uneven", moves=moves)).score
        assert (score.expected, score.margin, score.exact) == ([0.45, 0.3, 0.25], 0.15, True)


def test_a_throw_that_is_due_has_a_score_and_no_move(engine):
    found = engine.analyse(setup=Setup("bet", moves=["wide"]))
    assert (found.best_move, found.lines, found.reason, found.settled) == (None, [], "solved", None)
    assert (found.player, found.score.expected, found.score.outcome) == (0, [0.3, 0.7], None)
    assert engine.analyse(setup=Setup("bet", moves=["hopeless"]), player=1).score.outcome == "win"
    assert engine.analyse(setup=Setup("lottery", moves=["buy1"]), player=2).score.win_probability == 0.2
    with pytest.raises(kibitzer.InvalidParams, match="player"):
        engine.analyse(setup=Setup("bet", moves=["wide"]), player=2)


def test_a_deal_that_is_due_does_not_show_its_cards(engine):
    found = engine.analyse(setup=Setup("guess"), nodes=3000)
    assert found.best_move is None
    assert found.score.expected[0] == pytest.approx(0.1, abs=0.03)
    assert sum(engine.analyse(setup=Setup("whist", moves=DECK[:4]), nodes=100).score.expected) == pytest.approx(
        5, abs=0.05
    )


def test_level_0_is_nearly_random_and_higher_levels_see_a_threat_more_often(engine):
    def moves(skill):
        setup = Setup("tictactoe", moves=["0", "4", "1"])
        return Counter(engine.analyse(setup=setup, nodes=3000, skill=skill, seed=seed).best_move for seed in range(100))

    counts = [moves(skill) for skill in (0, 5, 15)]
    assert len(counts[0]) == 6
    assert counts[0]["2"] < 35 < counts[1]["2"] < 85 < counts[2]["2"]


def test_a_lapse_proves_nothing_false_of_the_position(engine):
    won = Setup("tictactoe", moves=["0", "3", "1", "4"])
    found = [engine.analyse(setup=won, nodes=5000, skill=0, seed=seed) for seed in range(30)]
    assert any(each.lines[0].score.outcome == "loss" for each in found)
    assert all(each.score.outcome in (None, "win") for each in found)
    assert all(each.reason != "solved" for each in found if each.best_move != "2" and each.score.outcome)


def test_a_hint_and_live_analysis_are_at_full_strength(engine):
    engine.set_position("tictactoe", moves=["0", "4", "1"])
    engine.set_options(skill=0)
    try:
        for seed in range(5):
            assert engine.analyse(nodes=100, seed=seed).skill == 0
            hint = engine.get_best_move()
            assert (hint.best_move, hint.skill) == ("2", None)
        with engine.analysis() as live:
            assert next(iter(live)).skill is None
    finally:
        engine.set_options(skill=20)


def test_a_weak_level_shows_no_score_on_the_command_line():
    assert "%" not in run(BINARY, "analyse", "strands", "--skill=3")
    assert "score" not in run(BINARY, "ugi", "strands", "--skill=3", input="position startpos\ngo nodes 500\n")


@pytest.mark.parametrize("algorithm", ["minimax", "mcts"])
def test_a_search_to_where_the_move_settled_finds_that_move(engine, algorithm):
    def search(seed, **limit):
        engine.clear_table()
        setup = Setup("fill", position={"width": 24, "height": 24, "seed": seed})
        return engine.analyse(setup=setup, algorithm=algorithm, **limit)

    limit, whole = ("depth", 7) if algorithm == "minimax" else ("nodes", 20_000)
    found = [search(seed, **{limit: whole}) for seed in range(12)]
    efforts = [getattr(each.settled, limit) for each in found]
    assert min(efforts) < whole / 3 < max(efforts)
    for seed, effort in enumerate(efforts):
        assert search(seed, **{limit: effort}).best_move == found[seed].best_move


def test_the_opponent_of_the_manual_plays_a_whole_game(tmp_path):
    shutil.copy(ROOT / "examples/pig.py", tmp_path)
    (program,) = code_blocks("docs/opponent.md", "python")
    # Seeded dice, on which the first roll is no 1.
    (tmp_path / "play.py").write_text(f"import random\nrandom.seed(0)\n{program}")
    typed = "undo\nhint\nroll\nundo\n" + "roll\nroll\nroll\nhold\n" * 500
    output = run(sys.executable, "play.py", "5", input=typed, cwd=tmp_path)
    assert "try roll" in output and "I play roll" in output and "% for you" in output
    assert output.split("the die shows")[1].count("0 to 0, with 0 in the pot") == 1
    assert output.rstrip().endswith(("you win", "you do not win"))


def test_a_pondering_engine_plays_whole_games():
    command = [BINARY, "match", "tictactoe", flag(TicTacToe), "-e", "nodes=200,ponder=true", "-e", "random", "-n4"]
    report = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "4 games" in report.stdout and not report.stderr
