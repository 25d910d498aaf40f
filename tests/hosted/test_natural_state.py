"""Rules as people first write them: any usual type in the state, moves that are not strings, points, and seats."""

import json
import subprocess
import sys

import numpy
import pytest

import kibitzer
from daemon_fixtures import BINARY, run
from host_support import ask, feed, flag, request, respond, walk, words
from kibitzer import Engine, Setup
from natural_games import VALUES, Aliased, Card, Climb, Gamble, Heaps, Loaded, Seat, Side, Suit
from small_games import Nim


def through_json(**attributes):
    game = Nim()
    vars(game).update(attributes)
    return Nim.load(json.loads(json.dumps(game.save(), allow_nan=False)))


def text_of(value):
    game = Nim()
    game.value = value
    return json.dumps(game.save())


def failure(*arguments):
    done = subprocess.run([BINARY, *arguments], capture_output=True, text=True, timeout=60, check=False)
    assert done.returncode == 1, done
    return done.stdout


@pytest.mark.parametrize("value", VALUES, ids=repr)
def test_a_value_comes_back_with_its_types(value):
    back = through_json(value=value).value
    assert type(back) is type(value)
    assert back == value if isinstance(value, set | frozenset) else repr(back) == repr(value)


@pytest.mark.parametrize("value", [*VALUES, (), {1: 2}, [[(1,)]], [True, Side.NORTH], numpy.float64(2)], ids=repr)
def test_a_value_that_first_turns_up_in_a_search_is_packed(value, monkeypatch):
    if type(value).__module__ != "numpy":
        monkeypatch.delitem(sys.modules, "numpy")

    class Later(Nim):
        def play(self, move):
            self.last = value

    (node,) = ask(Later, "apply", jobs=[{"state": vars(Nim()), "move": "a1"}], drawing=False)
    assert node["state"]["$"] == ["last"]


def test_a_plain_state_stays_as_it_is():
    assert text_of({"$x": ["$y", 1.5, None]}) == json.dumps({**vars(Nim()), "value": {"$x": ["$y", 1.5, None]}})


def test_equal_sets_give_equal_states_and_lists_of_moves():
    class Marks(Nim):
        def __init__(self, order):
            super().__init__()
            self.free = set(order)

        def legal_moves(self):
            return list(self.free)

    assert list({0, 8}) != list({8, 0})
    assert walk(Marks, rules={"order": [0, 8]}) == walk(Marks, rules={"order": [8, 0]})
    cards = [Card(suit, rank) for suit in Suit for rank in range(9)]
    assert text_of(set(cards)) == text_of(set(reversed(cards)))


def test_a_key_may_be_any_value_of_a_state():
    class Keyed(Nim):
        def key(self):
            return frozenset(self.heaps), self.player

    one, other = (walk(Keyed, rules={"heaps": heaps})["key"] for heaps in ([0, 8], [8, 0]))
    assert (one, type(one)) == (other, str)


def test_an_instance_that_is_held_twice_stays_one():
    game = Nim()
    game.seats = [Seat(game=game), Seat()]
    game.current = game.seats[1]
    back = Nim.load(json.loads(json.dumps(game.save())))
    assert (back.current is back.seats[1], back.seats[0].game is back) == (True, True)


def test_a_large_number_in_a_plain_list_is_packed_for_clients():
    class Bitboards(Nim):
        def __init__(self):
            super().__init__()
            self.boards = [1 << 80, 1]

    state = walk(Bitboards)["state"]
    assert (state["boards"], Bitboards.load(state).boards) == ([f"${1 << 80}", 1], [1 << 80, 1])


@pytest.mark.parametrize(
    "value",
    [
        {"$": "subprocess:Popen", "args": "true"},
        {"$": "tempfile:_TemporaryFileCloser", "name": "x", "delete": True},
        {"$": "builtins:type"},
        "$os:system.x",
        {"$numpy": [1], "dtype": "V999999999"},
        {"$defaultdict": [], "of": "eval"},
        {"$pickle": "cos"},
    ],
)
def test_a_state_names_only_the_games_own_classes(value):
    error = respond(Nim, "start", position={**vars(Nim()), "last": value, "$": ["last"]})["error"]
    assert error["code"] == 1003


def test_a_fresh_copy_of_the_host_knows_the_classes_and_the_moves():
    state = walk(Heaps, "0,1")["state"]
    (response,), _, _ = feed(words(Heaps), request("apply", jobs=[{"state": state, "move": "2,3"}]))
    assert response["result"] == ask(Heaps, "apply", jobs=[{"state": state, "move": "2,3"}])
    assert response["result"][0]["moves"] == ["1,1", "1,2", "2,1"]


@pytest.mark.parametrize("algorithm", ["minimax", "mcts"])
def test_a_natural_game_is_checked_and_solved(algorithm):
    assert "ok." in run(BINARY, "check", flag(Heaps), "--games", "3")
    with Engine.spawn([BINARY, "serve", flag(Heaps)]) as engine:
        analysis = engine.analyse(setup=Setup("heaps"), algorithm=algorithm, nodes=100_000)
        assert (analysis.best_move, analysis.score.outcome) == ("2,1", "win")
        written = {"sizes": [2], "turn": "NORTH", "heaps": [0, 3], "touched": []}
        analysis = engine.analyse(setup=Setup("heaps", position=written), algorithm=algorithm, nodes=100_000)
        assert (analysis.player, analysis.best_move) == (1, "1,3")


def test_what_a_state_cannot_keep_is_named_with_its_line():
    text = failure("check", flag(Aliased))
    assert "`piles` (natural_games.py, line " in text
    assert "in a game that is played straight through, but [[], []] in one" in text
    assert "\ufffd" not in text
    message = respond(Loaded, "start")["error"]["message"]
    assert "`dice` (natural_games.py, line " in message
    assert "holds a Random" in message


@pytest.mark.parametrize(
    ("rules", "best", "points", "chance"),
    [
        ({}, "toss", 40, 0.5),
        ({"sure": -3, "toss": [-1, -9]}, "sure", -3, 0),
        ({"sure": 1, "toss": [0, 3]}, "toss", 1.5, 0.5),
        ({"sure": 10**15, "toss": [10**15 + 2] * 2}, "toss", 10**15 + 2, 1),
        ({"players": 2, "sure": 45}, "sure", 45, 0.5),
        ({"players": 3}, "toss", 40, 1 / 3),
    ],
)
@pytest.mark.parametrize("lines", [1, 2])
def test_points_of_any_size_and_sign_are_played_for(rules, best, points, chance, lines):
    with Engine.spawn() as engine:
        engine.register_game(Gamble)
        state = engine.set_position("gamble", rules=rules)
        assert (state.for_points, state.players or 2) == (True, rules.get("players", 1))
        analysis = engine.analyse(nodes=10_000, multi_pv=lines)
        assert (analysis.best_move, analysis.score.margin, analysis.reason) == (best, points, "solved")
        assert (analysis.score.outcome, analysis.score.exact) == (None, True)
        assert analysis.score.win_probability == pytest.approx(chance, abs=1e-3)


def test_the_most_points_win():
    with Engine.spawn() as engine:
        engine.register_game(Gamble)
        end = engine.set_position("gamble", rules={"players": 3, "sure": -5}, moves=["toss", "1", "sure", "sure"])
        assert (end.scores, end.winners) == ([-20, -5, -5], [1, 2])
        with pytest.raises(kibitzer.RpcError, match="minimax is for two players"):
            engine.analyse(setup=Setup("gamble", {"players": 2}), algorithm="minimax")


def test_a_lone_players_points_need_no_declaring_and_are_learned(tmp_path):
    model = tmp_path / "climb.model"
    run(BINARY, "learn", "climb", flag(Climb), "--nodes", "150000", "--jobs", "1", "--out", model)
    for arguments in [], ["--model", model]:
        with Engine.spawn([BINARY, "serve", flag(Climb), *arguments]) as engine:
            engine.set_options(threads=1)
            state = engine.set_position("climb")
            while not state.over:
                state = engine.play(engine.analyse(nodes=400).best_move)
            # Random digits give -1, and the best 33.
            assert state.scores[0] >= 24


def test_undeclared_points_between_players_say_what_to_do():
    class Undeclared(Gamble):
        plays_for_points = False

    with Engine.spawn() as engine:
        engine.register_game(Undeclared)
        with pytest.raises(kibitzer.RpcError, match="set plays_for_points"):
            engine.set_position("undeclared", rules={"players": 2}, moves=["sure", "sure"])


def match(players, *options):
    arguments = "gamble", flag(Gamble), "--rule", f"players={players}", "--opening-moves", "0", "--seed", "1", "--json"
    return json.loads(run(BINARY, "match", *arguments, *options))


def test_equal_engines_look_equal_in_the_seats_that_the_rules_give():
    report = match(4, "--rule", "sure=99", "-e", "nodes=2000", "--games", "8")
    assert (report["openings"], report["par"]) == (2, 0.25)
    found = [(each["name"], each["score"]["value"], each["lead"]["value"]) for each in report["engines"]]
    assert found == [("nodes=2000", 0.25, 0), ("nodes=2000 #2", 0.25, 0)]


def test_in_a_game_for_one_every_engine_plays_each_opening():
    engines = [f'--engine=nodes=9,searchMoves=["{move}"]' for move in ("sure", "toss", "sure")]
    report = match(1, "--rule", "toss=[4,4]", *engines, "--games", "6")
    found = [(each["score"]["value"], each["draws"], each["lead"]["value"]) for each in report["engines"]]
    assert (report["games"], found) == (6, [(0.5, 2, 0), (0, 0, -6), (0.5, 2, 0)])
