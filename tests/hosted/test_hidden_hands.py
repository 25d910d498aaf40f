"""Games with `redeal` and `view`."""

import json
import subprocess
import sys
from collections import Counter
from random import Random

import pytest

import kibitzer
from daemon_fixtures import BINARY, code_blocks, run
from host_support import flag
from kibitzer import Engine, Setup, openspiel
from natural_games import Guess, Peeking, Pennies
from whist import DECK, Whist

# Player 0 gets every third card.
DEAL = Random(1).sample(DECK, 15)


def other_deal(seed):
    """One in which player 0 has the same hand."""
    others = Random(seed).sample(sorted(set(DECK) - set(DEAL[::3])), 10)
    return [card for index, own in enumerate(DEAL[::3]) for card in (own, *others[2 * index : 2 * index + 2])]


def found(analysis):
    return analysis.score, analysis.lines, analysis.nodes


@pytest.fixture
def engine():
    with Engine.spawn([BINARY, "serve", *map(flag, (Guess, Pennies, Whist))]) as engine:
        engine.set_options(threads=1)
        yield engine


def test_a_hidden_card_is_guessed_one_time_in_ten(engine):
    answers = [engine.analyse(setup=Setup("guess", moves=[card]), nodes=5000) for card in "73"]
    assert found(answers[0]) == found(answers[1])
    assert answers[0].score.win_probability == pytest.approx(0.1, abs=0.04)
    assert (answers[0].score.outcome, answers[0].score.exact, answers[0].reason) == (None, False, "nodes")


def test_deals_that_recur_do_not_make_a_guess_look_good(engine):
    setup = Setup("guess", moves=["7"])
    chances = [engine.analyse(setup=setup, nodes=20_000, seed=seed).score.win_probability for seed in range(6)]
    assert sum(chances) / len(chances) == pytest.approx(0.1, abs=0.02)


def test_the_manuals_example_runs():
    assert run(sys.executable, "-c", code_blocks("docs/hidden-hands.md", "python")[0]).strip() == "0.1"


def test_nothing_of_the_real_cards_reaches_an_answer(engine):
    answers = []
    for seed in range(3):
        moves = other_deal(seed)
        # Another seat's search, which knows that seat's hand, must leave nothing behind.
        engine.analyse(setup=Setup("whist", moves=[*moves, DEAL[0]]), nodes=200)
        answers.append(engine.analyse(setup=Setup("whist", moves=moves), nodes=400, multi_pv=5))
    assert found(answers[0]) == found(answers[1]) == found(answers[2])
    assert sorted(line.pv for line in answers[0].lines) == [[card] for card in sorted(DEAL[::3])]
    assert not any(answer.cached for answer in answers)


@pytest.mark.parametrize(("moves", "value"), [([], 0.75), (["0"], 0.25)])
def test_a_sealed_choice_is_mixed_and_fairly_valued_from_both_seats(engine, moves, value):
    answers = [engine.analyse(setup=Setup("pennies", moves=moves), nodes=3000, seed=seed) for seed in range(40)]
    chosen = Counter(answer.best_move for answer in answers)
    assert (len(chosen), chosen.most_common(1)[0][0]) == (3, "2"), chosen
    assert sum(answer.score.win_probability for answer in answers) / 40 == pytest.approx(value, abs=0.04)


def test_a_player_is_shown_only_what_they_see(engine):
    setup = Setup("whist", moves=[*DEAL, DEAL[0]])
    whole, seen = engine.get_position(setup=setup), engine.get_position(setup=setup, player=1)
    hand = sorted(DEAL[1::3])
    assert seen.position == {"hand": hand, "played": [DEAL[0]], "leader": 0}
    assert seen.moves == [card if card in hand else "?" for card in DEAL] + [DEAL[0]]
    assert seen.board == ["player 0: ?? ?? ?? ??", whole.board[1], "player 2: ?? ?? ?? ?? ??", whole.board[3]]
    assert (seen.to_move, seen.scores) == ([1], [0, 0, 0])
    dealing = engine.get_position(setup=Setup("whist", moves=DEAL[:2]), player=1)
    assert (dealing.chance, dealing.board, dealing.moves) == (None, None, ["?", DEAL[1]])
    with pytest.raises(kibitzer.RpcError, match="player"):
        engine.get_position(setup=setup, player=3)


def test_without_a_view_all_that_a_redeal_changes_is_hidden(engine):
    seen = engine.get_position(setup=Setup("guess", moves=["7"]), player=0)
    assert (seen.position, seen.board, seen.moves) == ({"card": None, "guess": None}, ["the card is ?"], ["?"])
    assert engine.get_position(setup=Setup("pennies", moves=["2"]), player=1).moves == ["?"]


def test_a_review_judges_a_move_by_what_its_player_saw(engine):
    reviews = [engine.review(setup=Setup("guess", moves=[card, "7"]), nodes=8000).moves for card in "73"]
    assert reviews[0] == reviews[1]
    assert reviews[0][0].verdict in ("best", "good")


def test_check_and_the_search_notice_a_redeal_that_changes_the_players_own_cards():
    for game in Whist, Pennies, Guess:
        assert run(BINARY, "check", flag(game), "--games", "3").rstrip().endswith("moves.")
    done = subprocess.run([BINARY, "check", flag(Peeking)], capture_output=True, text=True, timeout=60, check=False)
    assert (done.returncode, "a redeal for player 0 changes that player's view" in done.stdout) == (1, True)

    class Reseating(Guess):
        def redeal(self, player, rng):
            self.card = None

    with Engine.spawn() as engine:
        engine.register_game(Reseating)
        with pytest.raises(kibitzer.RpcError, match="changes who is to move"):
            engine.analyse(setup=Setup("reseating", moves=["1"]), nodes=10)


def test_a_method_of_that_name_for_another_purpose_hides_nothing():
    class Patience(Guess):
        def redeal(self):
            pass

    with Engine.spawn() as engine:
        assert not engine.register_game(Patience).hidden_hands
        assert engine.register_game(Guess).hidden_hands


def test_a_game_with_hidden_hands_is_learned(tmp_path):
    model, rules = tmp_path / "whist.model", ["--rule", "players=2", "--rule", "cards=3"]
    run(BINARY, "learn", "whist", flag(Whist), *rules, "--nodes", "40000", "--jobs", "1", "--out", model)
    options = flag(Whist), "--model", model, *rules, "--nodes", "200", "--threads", "1", "--json", "--moves"
    deals = ["9c", "Ac", "As", "Kd", "Th", "Jh"], ["9c", "9s", "As", "Td", "Th", "Qc"]
    one, other = (json.loads(run(BINARY, "analyse", "whist", *options, *deal)) for deal in deals)
    assert one["lines"] == other["lines"]


def test_openspiels_poker_calls_with_the_king_and_folds_the_jack():
    with Engine.spawn() as engine:
        engine.register_game(openspiel.rules("kuhn_poker"))
        for position, best in ("1 2 1", "Bet"), ("1 0 1", "Pass"):
            assert engine.analyse(setup=Setup("kuhn_poker", position=position), nodes=500).best_move == best
