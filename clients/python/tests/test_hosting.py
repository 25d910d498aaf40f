"""Rules that fail or are slow, in the program that registered them."""

import asyncio
import time

import pytest

import kibitzer


class Unprintable(Exception):
    def __str__(self):
        raise RuntimeError


def game(play):
    methods = {"result": lambda _: None, "to_move": lambda _: 0, "legal_moves": lambda _: ["odd", "fine"]}
    return type("Game", (kibitzer.Rules,), {**methods, "play": lambda self, move: move == "odd" and play(self)})


@pytest.mark.parametrize(
    ("error", "complaint"),
    [
        (asyncio.CancelledError(), "CancelledError"),
        (KeyboardInterrupt(), "KeyboardInterrupt"),
        (pytest.fail.Exception("no"), "Failed: no"),
        (ValueError("half \ud83d an emoji"), r"ValueError: half \? an emoji"),
        (ValueError("x" * (9 << 20)), "ValueError: xxx"),
        (Unprintable(), "Unprintable"),
        (None, "surrogates not allowed"),
    ],
    ids=["cancelled", "interrupt", "pytest", "surrogate", "long", "unprintable", "surrogate in the state"],
)
def test_any_failure_costs_one_call(engine, error, complaint):
    def play(self):
        self.text = "\ud83d"
        if error:
            raise error

    engine.register_game(game(play))
    engine.set_position("game")
    with pytest.raises(kibitzer.HostFailed, match=complaint):
        engine.play("odd")
    assert engine.play("fine").moves == ["fine"]


def test_a_daemon_that_waits_for_slow_rules_is_not_given_up():
    with kibitzer.Engine.spawn(["kibitzer", "serve", "--rules-timeout=120000"], timeout=2) as engine:
        engine.register_game(game(lambda _: time.sleep(3)))
        assert engine.set_position("game", moves=["odd"]).moves == ["odd"]
