"""The choice of search for a hosted game, margins in points, and the helper's own search."""

import functools
import math
from random import Random

import pytest

from daemon_fixtures import BINARY
from host_support import ask
from kalah import Kalah
from kibitzer import Engine, Setup
from search_games import (
    Golf,
    Guided,
    Ladder,
    LateSharingClone,
    Misguided,
    OtherClone,
    Picking,
    SharingClone,
    SlowLadder,
)

WIN = 1e9


@pytest.fixture
def engine():
    with Engine.spawn([BINARY, "serve"]) as engine:
        engine.set_options(threads=1)
        yield engine


def child(game, move):
    game = type(game)(game.pits[:], game.turn)
    game.play(move)
    return game


def positions(rules, seed, count, is_wanted):
    rng = Random(seed)
    while count:
        game = rules()
        while not game.result() and not is_wanted(game):
            game.play(rng.choice(game.legal_moves()))
        if not game.result():
            count -= 1
            yield game


def minimax(game, depth, mobility, weight, is_root=False):
    if result := game.result():
        return (result[0] - result[1]) * WIN
    if not depth:
        return game.estimate()[0] - game.estimate()[1] + weight * (mobility[0] - mobility[1])
    moves, mobility = game.legal_moves(), list(mobility)
    if len(moves) > 2:
        mobility[game.turn] = math.log(len(moves))
    depth -= len(moves) > 1 or is_root
    return (min if game.turn else max)(minimax(child(game, move), depth, mobility, weight) for move in moves)


@functools.cache
def final_lead(pits, turn):
    game = Kalah(list(pits), turn)
    if game.result():
        return game.show_scores()[0] - game.show_scores()[1]
    children = [child(game, move) for move in game.legal_moves()]
    return (min if turn else max)(final_lead(tuple(each.pits), each.turn) for each in children)


@pytest.mark.parametrize("rules", [Guided, SharingClone, OtherClone])
def test_the_helper_searches_as_plain_minimax_does(rules):
    rng, memo = Random(1), None
    for game in positions(rules, 2, 30, lambda game: game.pits[6] + game.pits[13] > rng.randrange(8, 80)):
        truth = minimax(game, 3, [1, 1.5], 0.01, is_root=True)
        for alpha, beta in [(-2 * WIN, 2 * WIN), (-0.2, 0.3), (0.1, 0.1)]:
            params = {"depth": 3, "weight": 0.01, "mobility": [1, 1.5], "nodes": 9999, "memo": memo}
            answer = ask(rules, "search", state=game.save(), alpha=alpha, beta=beta, first="5", **params)
            value, memo = answer["value"], answer["memo"]
            assert answer["move"] in game.legal_moves()
            assert value == pytest.approx(truth) or truth <= value <= alpha or truth >= value >= beta


def test_the_helper_gives_up_at_its_limit():
    params = {"depth": 8, "alpha": -WIN, "beta": WIN, "weight": 0, "mobility": [0, 0], "nodes": 50}
    answer = ask(Guided, "search", state=Guided().save(), **params)
    assert "value" not in answer
    assert 50 <= answer["nodes"] < 60


@pytest.mark.parametrize("rules", [Kalah, Guided, LateSharingClone])
@pytest.mark.parametrize("algorithm", ["auto", "minimax", "mcts"])
def test_endings_are_solved_to_the_best_margin(engine, rules, algorithm):
    engine.register_game(rules)
    for game in positions(rules, 3, 6, lambda game: game.pits[6] + game.pits[13] >= 42):
        setup, sign = Setup(rules.__name__.lower(), position=game.save()), 1 - 2 * game.turn
        analysis = engine.analyse(setup=setup, algorithm=algorithm, nodes=1_000_000)
        after, truth = child(game, analysis.best_move), final_lead(tuple(game.pits), game.turn)
        assert (analysis.reason, analysis.score.exact, analysis.score.margin) == ("solved", True, sign * truth)
        assert final_lead(tuple(after.pits), after.turn) == truth


@pytest.mark.parametrize("algorithm", ["minimax", "mcts"])
def test_an_estimated_margin_is_in_points(engine, algorithm):
    engine.register_game(Guided)
    setup = Setup("guided", position={"pits": [2, 3, 2, 2, 3, 2, 18, 2, 3, 2, 2, 3, 2, 2], "turn": 0})
    score = engine.analyse(setup=setup, algorithm=algorithm, nodes=1000).score
    assert 8 < score.margin < 30
    assert not score.exact


@pytest.mark.parametrize(
    ("rules", "first", "last"),
    [
        (Guided, ("minimax", "estimate"), ("minimax", "estimate")),
        (Kalah, ("mcts", "playouts"), ("minimax", "model")),
        (Misguided, ("minimax", "estimate"), ("minimax", "model")),
        (Golf, ("mcts", "playouts"), ("minimax", "model")),
    ],
)
def test_auto_chooses_by_what_it_measures(engine, rules, first, last):
    engine.register_game(rules)
    name = rules.__name__.lower()
    chosen = [
        engine.analyse(setup=Setup(name, moves=[move]), nodes=nodes) for move, nodes in [("0", 10), ("1", 48_000)]
    ]
    assert [(analysis.algorithm, analysis.evaluator) for analysis in chosen] == [first, last]


def test_a_search_that_learns_repeats_after_clear_table(engine):
    engine.register_game(Kalah)

    def answer():
        engine.clear_table()
        analysis = engine.analyse(setup=Setup("kalah"), nodes=20_000)
        return analysis.lines, analysis.nodes, analysis.evaluator

    assert answer() == answer()


@pytest.mark.parametrize("multi_pv", [1, 3])
def test_play_does_not_depend_on_the_scale_of_results(engine, multi_pv):
    engine.register_game(Picking)

    def mean_digit(scale):
        setup = Setup("picking", rules={"scale": scale})
        analyses = []
        for seed in range(12):
            engine.clear_table()
            analyses.append(engine.analyse(setup=setup, nodes=200, seed=seed, multi_pv=multi_pv))
        assert all(42 < each.score.win_probability * scale < 100 or scale > 10_000 for each in analyses)
        return sum(int(each.best_move) for each in analyses) / len(analyses)

    assert min(map(mean_digit, [128, 4096, 1_000_000])) > 7


def test_a_game_whose_playouts_do_not_end_is_still_searched(engine):
    engine.register_game(Ladder)
    setup = Setup("ladder", position={"rungs": [2, 0], "player": 0, "plies": 0})
    analysis = engine.analyse(setup=setup, nodes=20_000)
    assert (analysis.best_move, analysis.score.outcome) == ("up", "win")


def test_slow_rules_are_not_spent_on_playouts(engine):
    engine.register_game(SlowLadder)
    setup = Setup("slowladder", position={"rungs": [3, 0], "player": 0, "plies": 0})
    # One playout of the usual length would take 40 s.
    analysis = engine.analyse(setup=setup, time_ms=10_000)
    assert (analysis.best_move, analysis.reason) == ("up", "solved")
