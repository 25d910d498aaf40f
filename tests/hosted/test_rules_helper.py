"""`kibitzer.Rules`, given the daemon's requests directly."""

import json
from fractions import Fraction
from statistics import fmean
from unittest.mock import ANY

import numpy
import pytest

import kibitzer
from broken_games import Endless, Noisy, Quits, Raises, Stuck
from hex import Hex
from host_support import ask, feed, request, respond, walk, words
from pig import Pig
from small_games import Bet, Nim, TicTacToe, VersionedNim, after, value

NIM = {"heaps": [3, 4], "player": 0, "last": 0}


def complaint(game, method, **params):
    return respond(game, method, **params)["error"]["message"]


def test_the_description_comes_from_the_class():
    offers = {"fingerprint": ANY, "playOut": True, "optionalMoves": True, "optionalDrawing": True}
    offers |= {"optionalScores": True, "optionalLimit": True, "search": True, "check": True}
    assert ask(TicTacToe, "describe") == {"name": "tictactoe", "players": 2, **offers}
    assert ask(VersionedNim, "describe") == {"name": "nim", "players": 2, "version": "1", **offers}
    assert ask(Hex, "describe")["zeroSum"] is True


def test_a_node_has_the_fields_of_its_kind():
    assert walk(Nim, "a2", rules={"heaps": [4]}) == {
        "player": 0,
        "moves": ["a1", "a2"],
        "state": {"heaps": [2], "player": 0, "last": 0},
    }
    dice, end = walk(Bet, "low"), walk(Bet, "low", "1")
    assert (dice["player"], dice["moves"], dice["odds"]) == ("chance", ["1", "2", "3"], [7, 2, 1])
    assert (end["result"], end["scores"], set(end)) == ([1, 0], [-0.5, 2.25], {"result", "scores", "state"})


def test_hints_are_passed_on_in_any_type_of_number():
    class Hinted(Nim):
        def key(self):
            return str(sorted(self.heaps))

        def estimate(self):
            return (Fraction(1, 4), numpy.float32(0.75))

        def priors(self):
            return numpy.arange(len(self.legal_moves()))

    node = walk(Hinted, rules={"heaps": [2, 1]})
    assert (node["key"], node["estimate"], node["priors"]) == ("[1, 2]", [0.25, 0.75], [0, 1, 2])


def test_jobs_of_one_parent_are_kept_apart_and_drawn_only_on_request():
    jobs = [{"state": {"cells": "." * 9}, "move": move} for move in "08"]
    assert [node["board"] for node in ask(TicTacToe, "apply", jobs=jobs)] == [
        ["X..", "...", "..."],
        ["...", "...", "..X"],
    ]
    assert not any("board" in node for node in ask(TicTacToe, "apply", jobs=jobs, drawing=False))


def test_a_state_is_taken_back_as_a_position():
    node = walk(Hex, "a1", "b2", rules={"size": 3})
    assert walk(Hex, position=node["state"]) == node


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ({"rules": {"side": 5}}, "unexpected keyword argument 'side'; the rules of this game are: size"),
        ({"rules": {"size": 99}}, "size must be a whole number from 2 to 25"),
        ({"rules": [5]}, "rules must be an object"),
        ({"position": {"size": 5}}, "must be an object with the fields size, cells, player, winner"),
        ({"position": "a1"}, "must be an object"),
    ],
)
def test_a_bad_setup_is_refused_without_a_traceback(setup, message, capsys):
    assert message in complaint(Hex, "start", **setup)
    assert capsys.readouterr().err == ""


def test_playouts_are_legal_games_with_their_true_results():
    starts = [Nim(), after(Nim(), "a3", "b3"), Nim([0])]
    answers = ask(Nim, "playOut", states=[game.save() for game in starts], count=20, seed=1)
    assert [len(entries) for entries in answers] == [20, 20, 20]
    for start, entries in zip(starts, answers, strict=True):
        for entry in entries:
            game = start
            for player, move in entry.get("moves", []):
                assert (player, move in game.legal_moves()) == (game.to_move(), True)
                game = after(game, move)
            assert entry["result"] == game.result()
    assert len({json.dumps(entry) for entry in answers[0]}) > 10


def test_playouts_depend_on_the_seed_alone():
    def playouts(**params):
        return ask(Pig, "playOut", states=[Pig().save()], count=30, **params)[0]

    first = playouts(seed=2**53 - 1)
    assert playouts(seed=2**53 - 1) == first != playouts(seed=5)
    assert playouts(seed=2**53 - 1, moves=False) == [{"result": entry["result"]} for entry in first]
    assert {move for entry in first for _, move in entry["moves"]} == {"roll", "hold"}


@pytest.mark.parametrize("moves", [True, False])
def test_dice_fall_by_their_odds(moves):
    game = after(Bet(), "low")
    (entries,) = ask(Bet, "playOut", states=[game.save()], count=4000, seed=1, moves=moves)
    assert fmean(entry["result"][0] for entry in entries) == pytest.approx(value(game, 0), abs=0.03)
    assert value(game, 0) == 0.7


def test_a_playout_that_cannot_end_says_why():
    class Cut(Endless):
        longest_playout = 3

        def estimate(self):
            return [0.25, 0.75]

    params = {"states": [NIM], "count": 1, "seed": 0}
    assert "did not end in 20000 moves" in complaint(Endless, "playOut", **params)
    assert "neither a result nor a legal move in {'heaps': [0, 0]" in complaint(Stuck, "playOut", **params)
    [[entry]] = ask(Cut, "playOut", **params)
    assert (entry["result"], len(entry["moves"])) == ([0.25, 0.75], 3)


def test_an_answer_beyond_the_message_limit_becomes_an_error():
    class Bloated(Nim):
        def show_board(self):
            return ["x" * (8 << 20)]

    assert "the daemon takes 8388608" in complaint(Bloated, "start")


@pytest.mark.parametrize(
    ("rules", "message"), [(Raises, "ZeroDivisionError: division by zero"), (Quits, "SystemExit: enough")]
)
def test_an_exception_costs_one_request(rules, message):
    requests = request("apply", jobs=[{"state": NIM, "move": "b3"}]), request("ponder"), request("start")
    (failed, unknown, fine), stderr, status = feed(words(rules), *requests)
    assert failed["error"]["message"].startswith(f"{message} (broken_games.py, line ")
    assert (failed["id"], unknown["error"]["code"], fine["result"]["state"], status) == ("apply", -32601, NIM, 0)
    assert "Traceback" in stderr


def test_printing_and_reading_leave_the_protocol_alone():
    responses, stderr, _ = feed(words(Noisy), *[request("apply", jobs=[{"state": NIM, "move": "a1"}])] * 2)
    assert [each["result"][0]["state"]["heaps"] for each in responses] == [[2, 4]] * 2
    assert stderr.splitlines() == ["while loading", *["from Python ''", "from C"] * 2]


def test_a_class_that_lacks_methods_is_refused_at_once():
    class Unfinished(kibitzer.Rules):
        def result(self):
            return None

    with pytest.raises(TypeError, match="Unfinished must define legal_moves, play, to_move"):
        Unfinished.serve()


def test_hex_is_won_along_its_own_diagonal_only():
    assert walk(Hex, "b1", "a1", "a2", rules={"size": 2}) | {"state": 0} == {
        "result": [1, 0],
        "board": ["O X", " X ."],
        "state": 0,
    }
    assert walk(Hex, "a1", "b1", "b2", "a2", rules={"size": 2})["result"] == [0, 1]
    assert walk(Hex, rules={"size": 9})["moves"][7:10] == ["h1", "i1", "a2"]
    # On three by three, the first player wins with exactly the short diagonal and the middle row.
    wins = [move for move in Hex(3).legal_moves() if value(after(Hex(3), move), 0)]
    assert wins == ["c1", "a2", "b2", "c2", "a3"]


def test_pig_banks_loses_and_wins_its_pot():
    assert walk(Pig, "roll", "5", "hold", "roll", "6", "roll", "1")["board"] == ["5 to 0, with 0 in the pot"]
    assert walk(Pig, "roll", "1", "roll", "6", rules={"goal": 6})["result"] == [0, 1]
