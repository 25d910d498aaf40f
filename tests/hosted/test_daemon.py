"""Hosted games through the real daemon, as a command and as a client."""

import asyncio
import contextlib
import itertools
import shlex
import subprocess
import sys
import threading

import psutil
import pytest

import broken_games
import kibitzer
from daemon_fixtures import BINARY, ROOT, code_blocks, listening, run
from hex import Hex
from host_support import flag
from kibitzer import AsyncEngine, Engine, Setup, openspiel
from pig import Pig
from small_games import (
    Bet,
    Lock,
    Misere,
    Needle,
    Nim,
    Nim3,
    TicTacToe,
    VersionedMisere,
    VersionedNim,
    after,
    best_case,
    value,
)

OUTCOMES = {1: "win", 0.5: "draw", 0: "loss"}
ENOUGH = 200_000


@pytest.fixture(params=["command", "client"])
def hosting(request):
    """Opens an engine that plays some games, in each way of hosting in turn."""

    @contextlib.contextmanager
    def opened(*games, arguments=()):
        flags = [flag(game) for game in games] if request.param == "command" else []
        with Engine.spawn([BINARY, "serve", *flags, *arguments]) as engine:
            for game in games if request.param == "client" else ():
                engine.register_game(game)
            yield engine

    return opened


def check_proof(engine, name, game, **params):
    analysis = engine.analyse(setup=Setup(name, position=game.save()), nodes=ENOUGH, **params)
    truth = value(game, game.to_move())
    assert (analysis.player, analysis.reason) == (game.to_move(), "solved"), game.save()
    assert (analysis.score.outcome, analysis.score.win_probability) == (OUTCOMES[truth], truth), game.save()
    assert value(after(game, analysis.best_move), analysis.player) == truth, game.save()


@pytest.mark.parametrize("algorithm", ["auto", "minimax", "mcts"])
def test_proofs_agree_with_brute_force(hosting, algorithm):
    with hosting(TicTacToe, Nim) as engine:
        for moves in ["40", "41", "08", "015", "012", "4017", ""]:
            check_proof(engine, "tictactoe", after(TicTacToe(), *moves), algorithm=algorithm)
        for heaps in itertools.product(range(1, 6), range(4)):
            for game in Nim(heaps), after(Nim([*heaps, 1]), "c1"):
                check_proof(engine, "nim", game, algorithm=algorithm)


def test_a_state_shows_the_board_the_dice_and_the_winners(hosting):
    with hosting(Bet, TicTacToe) as engine:
        state = engine.set_position("bet", rules={"without": ["sure"]}, moves=[" LOW "])
        assert (state.to_move, state.over, state.scores, state.moves) == ([], False, [-0.5, 2.25], ["low"])
        assert {each.move: each.probability for each in state.chance} == pytest.approx({"1": 0.7, "2": 0.2, "3": 0.1})
        assert engine.legal_moves().moves == ["1", "2", "3"]
        assert engine.get_position(setup=state.setup).chance == state.chance
        assert engine.analyse(nodes=10).best_move is None
        state = engine.play("2")
        assert (state.over, state.winners, state.chance) == (True, [1], None)
        assert engine.undo(2).to_move == [0]

        assert engine.set_position("tictactoe", moves=["4", "0"]).board == ["O..", ".X.", "..."]
        assert engine.perft(3).nodes == 7 * 6 * 5
        with pytest.raises(kibitzer.IllegalMove):
            engine.play("4")
        with pytest.raises(kibitzer.InvalidPosition, match="with the fields cells"):
            engine.set_position("tictactoe", position={"board": ""})


def test_dice_give_an_expectation_and_a_proof_only_if_they_cannot_matter(hosting):
    with hosting(Bet) as engine:
        engine.set_position("bet")
        lines = engine.analyse(nodes=ENOUGH // 10, multi_pv=6).lines
        assert [line.move for line in lines] == ["sure", "low", "wide", "mid", "high", "hopeless"]
        assert [line.score.outcome for line in lines] == ["win", None, None, None, None, "loss"]
        for line in lines:
            assert line.score.win_probability == pytest.approx(value(after(Bet(), line.move), 0), abs=0.05)
        analysis = engine.analyse(setup=Setup("bet", {"without": ["sure"]}), nodes=ENOUGH // 10)
        assert (analysis.best_move, analysis.score.outcome) == ("low", None)
        assert analysis.score.win_probability == pytest.approx(0.7, abs=0.05)


def test_pig_is_played_by_its_known_chances(hosting):
    with hosting(Pig) as engine:
        # With a goal of 2 any face but 1 wins, so the first to roll wins 5/6 / (1 - 1/36) of the games.
        analysis = engine.analyse(setup=Setup("pig", {"goal": 2}), nodes=5000)
        assert (analysis.best_move, analysis.score.outcome) == ("roll", None)
        assert analysis.score.win_probability == pytest.approx(6 / 7, abs=0.04)
        behind = {"goal": 30, "scores": [0, 29], "player": 0, "pot": 24, "rolling": False}
        assert engine.analyse(setup=Setup("pig", position=behind), nodes=5000).best_move == "roll"


def test_one_player_solves_a_puzzle(hosting):
    with hosting(Lock) as engine:
        analysis = engine.analyse(setup=Setup("lock"), nodes=ENOUGH)
        assert (analysis.lines[0].pv, analysis.score.outcome) == (list("2013"), "win")
        assert engine.analyse(setup=Setup("lock", moves=["3"]), nodes=ENOUGH).score.outcome == "loss"
        with pytest.raises(kibitzer.InvalidParams):
            engine.analyse(setup=Setup("lock"), algorithm="minimax")


def test_with_three_players_an_outcome_holds_whatever_the_others_do(hosting):
    with hosting(Nim3) as engine:
        named = set()
        for heaps in itertools.product(range(1, 7), range(3)):
            for game in Nim3(heaps), after(Nim3([*heaps, 2]), "c1", "c1"):
                player = game.to_move()
                analysis = engine.analyse(setup=Setup("nim3", position=game.save()), nodes=5000)
                sure = value(game, player) == best_case(game, player)
                assert analysis.score.outcome == (OUTCOMES[value(game, player)] if sure else None), game.save()
                named.add(analysis.score.outcome)
        assert named == {"win", "loss", None}


@pytest.mark.parametrize("algorithm", ["minimax", "mcts"])
def test_every_line_of_a_multi_pv_is_proven_and_can_be_played(hosting, algorithm):
    with hosting(TicTacToe) as engine:
        game = after(TicTacToe(), *"015")
        engine.set_position("tictactoe", moves=list("015"))
        lines = engine.analyse(multi_pv=9, nodes=ENOUGH, algorithm=algorithm).lines
        assert {line.move: line.score.outcome for line in lines} == {
            move: OUTCOMES[value(after(game, move), 1)] for move in game.legal_moves()
        }
        for line in lines:
            engine.set_position("tictactoe", moves=[*"015", *line.pv])
        engine.set_position("tictactoe", moves=list("015"))
        assert engine.analyse(search_moves=["2"], nodes=ENOUGH, algorithm=algorithm).best_move == "2"


def test_a_review_finds_the_losing_move_and_passes_over_dice(hosting):
    with hosting(TicTacToe, Pig) as engine:
        review = engine.review(setup=Setup("tictactoe", moves=list("41086")), nodes=ENOUGH)
        assert [entry.verdict for entry in review.moves] == ["best", "blunder", "best", "best", "best"]
        review = engine.review(setup=Setup("pig", moves=["roll", "5", "hold", "roll", "1"]), nodes=200)
        assert [(entry.ply, entry.player, entry.move) for entry in review.moves] == [
            (0, 0, "roll"),
            (2, 0, "hold"),
            (3, 1, "roll"),
        ]


def test_low_skill_makes_mistakes_and_full_skill_none(hosting):
    with hosting(TicTacToe) as engine:
        engine.set_position("tictactoe", moves=["0"])

        def moves(skill):
            return {engine.analyse(nodes=ENOUGH, skill=skill, seed=seed).best_move for seed in range(12)}

        assert moves(20) == {"4"} != moves(0)


def test_a_position_may_have_thousands_of_moves(hosting):
    with hosting(Needle) as engine:
        engine.set_position("needle")
        assert engine.legal_moves(offset=4998).moves == ["straw4998", "straw4999"]
        for algorithm in "minimax", "mcts":
            engine.clear_table()
            analysis = engine.analyse(nodes=ENOUGH, algorithm=algorithm)
            assert (analysis.best_move, analysis.score.outcome) == ("straw3210", "win")


def test_only_a_game_of_the_same_version_is_read_from_the_store(hosting, tmp_path):
    def analyse(rules):
        with hosting(rules, arguments=["--store", tmp_path / "store.sqlite"]) as engine:
            analysis = engine.analyse(setup=Setup("nim", {"heaps": [1]}, moves=[]), nodes=ENOUGH)
            return analysis.score.outcome, analysis.cached

    assert [analyse(Nim), analyse(Nim), analyse(Misere)] == [("win", False), ("win", False), ("loss", False)]
    assert [analyse(VersionedNim), analyse(VersionedNim)] == [("win", False), ("win", True)]
    assert analyse(VersionedMisere) == ("loss", False)


@pytest.mark.parametrize(
    ("rules", "setup"), [(Pig, Setup("pig", moves=["roll", "6"])), (Hex, Setup("hex", {"size": 5}))]
)
def test_deterministic_mode_repeats_itself(hosting, rules, setup):
    def analyses():
        with hosting(rules, arguments=["--deterministic"]) as engine:
            return [engine.analyse(setup=setup, multi_pv=2, **limit) for limit in ({"nodes": 600}, {"time_ms": 30})]

    assert analyses() == analyses()


def test_an_infinite_search_stops_and_a_clock_is_taken(hosting):
    with hosting(Hex) as engine:
        engine.set_position("hex")
        with engine.analysis() as search:
            next(update for update in search if update.nodes > 0)
        assert search.result().reason == "stopped"
        assert engine.analyse(clock=kibitzer.Clock(remaining_ms=500)).best_move in Hex().legal_moves()


def test_an_exception_names_its_line_and_the_session_goes_on(hosting):
    with hosting(broken_games.Raises) as engine:
        engine.set_position("faulty")
        for call in lambda: engine.play("b3"), lambda: engine.analyse(nodes=ENOUGH, multi_pv=6):
            with pytest.raises(kibitzer.HostFailed, match=r"faulty.*ZeroDivisionError.*broken_games.py, line"):
                call()
        assert engine.play("b2").position["heaps"] == [3, 2]
        assert engine.analyse(nodes=ENOUGH).reason == "solved"


def test_nonsense_is_an_error_that_names_the_field(hosting):
    with hosting(broken_games.Nonsense) as engine:
        with pytest.raises(kibitzer.HostFailed, match=r"faulty.*player"):
            engine.set_position("faulty", moves=["b3"])
        assert engine.set_position("faulty", moves=["b1"]).to_move == [1]


def test_a_silent_host_does_not_hold_up_a_time_limit_or_stop(hosting):
    with hosting(broken_games.Silent) as engine:
        engine.set_position("faulty")
        assert engine.analyse(time_ms=300, multi_pv=6).best_move in Nim().legal_moves()
        search = engine.analysis(time_ms=3_600_000, multi_pv=6)
        assert engine.is_ready()
        search.stop()
        assert search.result().best_move in Nim().legal_moves()
        hosts = psutil.Process().children(recursive=True)
    for host in hosts:
        with contextlib.suppress(psutil.NoSuchProcess):
            while host.status() != psutil.STATUS_ZOMBIE:
                threading.Event().wait(0.01)


def test_silence_becomes_an_error(hosting):
    with hosting(broken_games.Silent, arguments=["--rules-timeout=3000"]) as engine:
        engine.set_position("faulty")
        with pytest.raises(kibitzer.HostFailed) as failure:
            engine.play("b3")
        assert failure.value.game == "faulty"
        assert engine.set_position("strands").to_move == [0]


def test_a_command_that_exits_is_quoted_and_started_afresh():
    with Engine.spawn([BINARY, flag(broken_games.Exits)]) as engine:
        engine.set_position("faulty")
        for call in lambda: engine.play("b3"), lambda: engine.analyse(nodes=ENOUGH, multi_pv=6):
            with pytest.raises(kibitzer.HostFailed, match=r"(?s)faulty.*my last words"):
                call()
        engine.play("b2")
        assert engine.analyse(nodes=ENOUGH).reason == "solved"


def test_a_command_may_print(monkeypatch):
    # What it prints before `serve` is caught only while Python buffers it.
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with Engine.spawn([BINARY, flag(broken_games.Noisy)]) as engine:
        check_proof(engine, "noisy", Nim())


def test_sessions_keep_games_of_one_name_apart(url):
    with Engine.connect(url) as one, Engine.connect(url) as other, Engine.connect(url) as neither:
        info = one.register_game(VersionedNim)
        assert (info.name, info.hosted, info.players) == ("nim", True, 2)
        other.register_game(type("Impostor", (Misere,), {"version": VersionedNim.version}))
        for heaps, algorithm in itertools.product([[1], [2, 3], [4, 4]], ["minimax", "mcts"]):
            check_proof(one, "nim", Nim(heaps), algorithm=algorithm)
            check_proof(other, "nim", Misere(heaps), algorithm=algorithm)
        with pytest.raises(kibitzer.InvalidParams):
            neither.set_position("nim")


def test_a_command_serves_every_session():
    with listening(flag(Nim)) as (_, url), Engine.connect(url) as one, Engine.connect(url) as other:
        assert "nim" in [game.name for game in one.info.games]
        searches = [engine.analysis(setup=Setup("nim", {"heaps": [5, 6]}), nodes=ENOUGH) for engine in (one, other)]
        assert [search.result().score.outcome for search in searches] == [OUTCOMES[value(Nim([5, 6]), 0)]] * 2


def test_a_refused_registration_changes_nothing():
    with Engine.spawn() as engine:
        engine.register_game(Nim)
        with pytest.raises(kibitzer.InvalidParams):
            engine.register_game(type("Nim", (Misere,), {"players": 9}))
        with pytest.raises(TypeError, match=r"subclass of kibitzer\.Rules"):
            engine.register_game(Nim())
        check_proof(engine, "nim", Nim([1]))


@pytest.mark.parametrize("transport", ["process", "websocket"])
def test_slow_rules_leave_the_event_loop_free(transport, url):
    entered, released = threading.Event(), threading.Event()

    class Slow(Nim):
        def play(self, move):
            entered.set()
            released.wait()
            super().play(move)

    async def main():
        async with AsyncEngine.spawn() if transport == "process" else AsyncEngine.connect(url) as engine:
            await engine.register_game(Slow)
            await engine.set_position("slow")
            search = asyncio.create_task(engine.analyse(nodes=ENOUGH))
            await asyncio.to_thread(entered.wait)
            assert await engine.is_ready()
            released.set()
            return await search

    assert asyncio.run(main()).score.outcome == OUTCOMES[value(Nim(), 0)]


def check(rules):
    return subprocess.run([BINARY, "check", flag(rules)], capture_output=True, text=True, check=False)


@pytest.mark.parametrize("rules", [Pig, Hex, Nim3, Lock, Bet])
def test_check_passes_a_sound_host(rules):
    assert (checked := check(rules)).returncode == 0, checked


@pytest.mark.parametrize(
    ("rules", "fault"),
    [
        (broken_games.Raises, "ZeroDivisionError"),
        (broken_games.Exits, "my last words"),
        (broken_games.Nonsense, "player"),
        (broken_games.Endless, "not end"),
        (broken_games.Stuck, "legal move"),
        (broken_games.Unrepeatable, "repeat"),
        (broken_games.Forgetful, "load"),
    ],
)
def test_check_names_the_fault(rules, fault):
    checked = check(rules)
    assert checked.returncode == 1
    assert fault in checked.stdout + checked.stderr


def test_openspiel_is_proven_as_a_command_and_as_a_client():
    command = shlex.join([sys.executable, "-m", "kibitzer.openspiel", "tic_tac_toe"])
    with Engine.spawn([BINARY, "--rules", command]) as engine:
        for moves, outcome in ([], "draw"), (["x(1,1)", "o(0,1)"], "win"):
            assert engine.analyse(setup=Setup("tic_tac_toe", moves=moves), nodes=ENOUGH).score.outcome == outcome
        engine.register_game(openspiel.rules("hex(board_size=3)"))
        lines = engine.analyse(setup=Setup("hex"), multi_pv=9, nodes=ENOUGH).lines
        assert {line.move: line.score.outcome for line in lines} == {
            move: OUTCOMES[value(after(Hex(3), move), 0)] for move in Hex(3).legal_moves()
        }


@pytest.mark.parametrize("game", ["pig(winscore=10,players=3)", "connect_four(rows=4,columns=5)"])
def test_check_passes_openspiel(game):
    run(BINARY, "check", "--rules", shlex.join([sys.executable, "-m", "kibitzer.openspiel", game]))


def test_the_tutorial_runs(tmp_path):
    game, program = code_blocks("docs/own-game.md", "python")
    assert (ROOT / "examples/pig.py").read_text().endswith(game)
    (tmp_path / "pig.py").write_text(game)
    assert " in the pot" in run(sys.executable, "-c", program, cwd=tmp_path)
    for line in code_blocks("docs/own-game.md", "sh")[0].splitlines():
        assert run(
            *shlex.split(line.replace("python", sys.executable).replace("--minutes 1", "--nodes 30000")), cwd=tmp_path
        )
