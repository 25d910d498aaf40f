"""Learning a game: the first model, `kibitzer learn`, the clients' calls, and the file.

`heap-v1.model` has version 1 of the format. Never make it again.
"""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from daemon_fixtures import BINARY, run
from hex import Hex
from host_support import ask, flag
from kalah import Kalah
from kibitzer import Engine, InvalidParams, Setup
from learning_games import Crowd, Endless, Heap, MisereHeap, Reseated, Siege
from search_games import Picking
from small_games import Nim

FROZEN = Path(__file__).with_name("heap-v1.model")


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def engine():
    with Engine.spawn([BINARY, "serve"]) as engine:
        engine.set_options(threads=1)
        yield engine


def learning(rules, nodes, *options):
    return [BINARY, "learn", rules.__name__.lower(), flag(rules), "--nodes", str(nodes), "--jobs", "1", *options]


def refusal(*command):
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    assert finished.returncode == 1, finished.stdout + finished.stderr
    return finished.stderr


def heap(stones):
    return Setup("heap", position={"stones": stones, "player": stones % 2})


def glance(engine, stones, **params):
    engine.clear_table()
    return engine.analyse(setup=heap(stones), nodes=12, **params)


def right_moves(engine, **params):
    """Of 12 positions that are too far from the end for a small search."""
    won = [stones for stones in range(13, 29) if stones % 4]
    return sum(glance(engine, each, **params).best_move == str(each % 4) for each in won)


def right_moves_with(*options):
    with Engine.spawn([BINARY, "serve", flag(Heap), *options]) as engine:
        engine.set_options(threads=1)
        return right_moves(engine)


def test_the_command_learns_what_playouts_cannot():
    assert "Saved heap.model" in run(*learning(Heap, 150_000))
    assert right_moves_with() < 10
    assert right_moves_with("--model", "heap.model") == 12


def test_a_seed_gives_the_same_file_on_every_instruction_set():
    for isa in ["portable", "avx2", "fastest"]:
        run(*learning(Hex, 15_000, "--rule", "size=4", "--out", isa), env={**os.environ, "KIBITZER_ISA": isa})
    run(*learning(Hex, 15_000, "--rule", "size=4", "--out", "other", "--seed", "1"))
    portable, avx2, fastest, other = (Path(name).read_bytes() for name in ["portable", "avx2", "fastest", "other"])
    assert portable == avx2 == fastest != other


def test_the_client_learns_a_game_that_it_hosts(engine):
    engine.register_game(Heap)
    last = engine.learn("own.model", setup=Setup("heap"), nodes=150_000)
    assert last.usage != "unused"
    assert last.standing.with_model > last.standing.without_model
    assert not engine.register_game(Heap, model="own.model").model_is_stale
    assert right_moves(engine) == 12
    with Engine.spawn([BINARY, "serve", flag(Heap), "--model", "own.model"]) as other:
        assert not other.info.games[-1].model_is_stale


@pytest.mark.parametrize("rules", [Picking, Crowd])
def test_a_lone_player_with_dice_and_eight_players_learn(engine, rules):
    engine.register_game(rules)
    setup = Setup(rules.__name__.lower())
    engine.learn("own.model", setup=setup, nodes=100_000)
    engine.register_game(rules, model="own.model")
    analysis = engine.analyse(setup=setup, nodes=100)
    if rules is Picking:
        assert analysis.best_move in "89"
        assert analysis.score.win_probability == pytest.approx(81 / 128, abs=0.08)
    else:
        assert 0 < analysis.score.win_probability < 0.5


def test_a_file_of_version_1_gives_moves_chances_levels_and_reviews(engine):
    engine.register_game(Heap, model=FROZEN)
    assert right_moves(engine) == 12
    assert right_moves(engine, skill=19) >= 10
    won, lost = (glance(engine, stones) for stones in (23, 24))
    assert (won.evaluator, won.score.outcome, lost.score.outcome) == ("model", None, None)
    assert lost.score.win_probability < 0.2 < 0.8 < won.score.win_probability
    review = engine.review(setup=Setup("heap", moves=["2", "1", "1"]), nodes=12)
    assert [review.moves[ply].verdict for ply in (0, 2)] == ["best", "blunder"]


@pytest.mark.parametrize("algorithm", ["mcts", "minimax"])
def test_a_model_of_the_opposite_rules_says_so_and_feeds_no_proof(engine, algorithm):
    assert engine.register_game(MisereHeap, model=FROZEN).model_is_stale
    for stones in range(2, 14):
        score = engine.analyse(setup=heap(stones), nodes=100_000, algorithm=algorithm).score
        assert score.outcome == ("loss" if stones % 4 == 1 else "win")


def test_edited_rules_get_a_warning():
    command = [BINARY, "analyse", "heap", flag(MisereHeap), "--model", FROZEN, "--nodes", "10"]
    assert "have been edited since" in subprocess.run(command, capture_output=True, text=True, check=True).stderr


def test_a_result_is_kept_under_its_model():
    def is_cached(*options):
        with Engine.spawn([BINARY, "serve", flag(Heap), "--store", "kept.sqlite", *options]) as engine:
            return bool(engine.analyse(setup=Setup("heap"), depth=2).cached)

    assert [is_cached(*options) for options in [(), ("--model", FROZEN)] * 2] == [False, False, True, True]


DAMAGE = {
    "not a kibitzer model": lambda content: b'{"weights": []}',
    "checksum is wrong": lambda content: content[:-100],
    "as text": lambda content: content.replace(b"\r\n", b"\n"),
    "version 2": lambda content: content[:16] + b"\2" + content[17:],
    "larger than a model can be": lambda content: content + bytes(7_000_000),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_bad_file_is_refused_with_the_cause_and_not_replaced(cause):
    content = DAMAGE[cause](FROZEN.read_bytes())
    Path("bad").write_bytes(content)
    assert cause in refusal(BINARY, "analyse", "heap", flag(Heap), "--model", "bad")
    assert cause in refusal(*learning(Heap, 20_000, "--out", "bad"))
    assert Path("bad").read_bytes() == content


def test_a_model_of_another_game_or_other_rules_is_refused_and_not_replaced(engine):
    shutil.copy(FROZEN, "kept")
    assert 'a model of "heap"' in refusal(BINARY, "analyse", "nim", flag(Nim), "--model", "kept")
    assert 'a model of "heap"' in refusal(*learning(Nim, 20_000, "--out", "kept"))
    assert "for the rules null" in refusal(*learning(Heap, 20_000, "--out", "kept", "--rule", "stones=9"))
    reseated = BINARY, "learn", "heap", flag(Reseated), "--nodes", "20000", "--out", "kept"
    assert "neither go on from it nor replace it" in refusal(*reseated)
    engine.register_game(Heap)
    with pytest.raises(InvalidParams, match="for the rules null"):
        engine.learn("kept", setup=Setup("heap", rules={"stones": 9}), nodes=20_000)
    assert Path("kept").read_bytes() == FROZEN.read_bytes()


def test_a_weaker_model_replaces_nothing_and_learning_goes_on_from_a_file():
    shutil.copy(FROZEN, "heap.model")
    assert "is unchanged" in run(*learning(Heap, 8000))
    assert Path("heap.model").read_bytes() == FROZEN.read_bytes()
    run(*learning(Heap, 8000, "--model", "heap.model", "--out", "more.model"))
    assert right_moves_with("--model", "more.model") == 12


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_keeps_its_best_model(how):
    with subprocess.Popen(learning(Heap, 2_000_000)) as process:
        while not Path("heap.model").exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(how)
    assert process.returncode == (0 if how == signal.SIGINT else -how)
    run(BINARY, "analyse", "heap", flag(Heap), "--model", "heap.model", "--nodes", "10")


def test_a_game_that_does_not_end_is_refused():
    assert "do not end" in refusal(*learning(Endless, 10_000_000))


def test_a_drawish_game_gets_a_first_model_that_takes_men(engine):
    engine.register_game(Siege)
    analysis = engine.analyse(setup=Setup("siege"), nodes=1000)
    assert (analysis.evaluator, analysis.best_move) == ("model", Siege().capture())


def test_hex_keeps_its_playouts(engine):
    engine.register_game(Hex)
    for seed in range(4):
        engine.clear_table()
        assert engine.analyse(setup=Setup("hex", rules={"size": 5}), nodes=300, seed=seed).evaluator == "playouts"


def test_a_new_game_need_not_learn_again(engine):
    engine.register_game(Kalah)
    engine.analyse(setup=Setup("kalah"), nodes=500)
    for keep_learned, evaluator in [(True, "model"), (False, "playouts")]:
        engine.clear_table(keep_learned=keep_learned)
        assert engine.analyse(setup=Setup("kalah"), nodes=6).evaluator == evaluator


def test_the_helper_adds_up_the_terms_of_a_model():
    terms = [
        {"path": ["pits", 6], "factor": 100},
        {"path": ["pits"], "factors": [0, 0, 0, 10]},
        {"path": ["pits"], "values": [4, 0], "weights": [[0.5, 0.25, 1]]},
        {"path": ["pits"], "values": [0], "weights": [[0, 0], [0, 0], [1000, 0], *[[0, 0]] * 11]},
    ]
    model = {"id": "terms", "movers": [0.125, 0], "scores": [7, 0], "estimate": [0, 0], "terms": terms}
    window = {"alpha": -1e9, "beta": 1e9, "weight": 0, "mobility": [0, 0], "nodes": 99}
    answer = ask(Kalah, "search", state=Kalah().save(), model=model, depth=1, **window)
    assert (answer["move"], answer["value"]) == ("2", 0.125 + 7 + 100 + 50 + (8 * 0.5 + 2 * 0.25 + 4) + 1000)
