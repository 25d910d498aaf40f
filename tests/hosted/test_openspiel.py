"""The OpenSpiel adapter, against the real package."""

import re
import shlex
import subprocess
import sys
from random import Random
from statistics import fmean

import pyspiel
import pytest
from open_spiel.python.games.tic_tac_toe import TicTacToeGame

from daemon_fixtures import BINARY
from host_support import ask, feed, request, respond, walk
from kibitzer.openspiel import rules
from kibitzer.openspiel._adapter import SHOWN_WHOLE

COMMAND = [sys.executable, "-m", "kibitzer.openspiel"]
KINDS = [
    "connect_four",
    "dots_and_boxes",
    "go(board_size=4)",
    "pig(winscore=12,players=3)",
    "einstein_wurfelt_nicht",
    "ultimate_tic_tac_toe",
    "catch",
    "cliff_walking(horizon=9)",
]
# Boards on which random games often meet.
SMALL = {
    "breakthrough": "(rows=5,columns=2)",
    "clobber": "(rows=3,columns=3)",
    "connect_four": "(rows=4,columns=4)",
    "gomoku": "(size=3,connect=3)",
    "havannah": "(board_size=2,swap=True)",
    "hex": "(board_size=3,swap=True)",
    "mnk": "(m=3,n=4,k=3)",
    "y": "(board_size=4)",
}


def scaled(state):
    game = state.get_game()
    return [(each - game.min_utility()) / (game.max_utility() - game.min_utility()) for each in state.returns()]


@pytest.mark.parametrize("name", KINDS)
def test_nodes_follow_the_game(name):
    hosted, rng = rules(name), Random(1)
    state, node = pyspiel.load_game(name).new_initial_state(), walk(hosted)
    while not state.is_terminal():
        actions = state.legal_actions()
        assert node["moves"] == [state.action_to_string(action) for action in actions]
        assert node["player"] == ("chance" if state.is_chance_node() else state.current_player())
        assert node.get("odds") == ([odds for _, odds in state.chance_outcomes()] if state.is_chance_node() else None)
        index = rng.randrange(len(actions))
        state.apply_action(actions[index])
        # Another copy of the host has nothing cached.
        if rng.random() < 0.5:
            hosted.recent.clear()
        (node,) = ask(hosted, "apply", jobs=[{"state": node["state"], "move": node["moves"][index]}])
    assert (node["result"], node["board"]) == (scaled(state), str(state).rstrip().splitlines())
    assert walk(hosted, position=node["state"]) == node


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("moves", [True, False])
def test_playouts_are_repeatable_and_agree_with_plain_random_games(name, moves):
    hosted, rng, count = rules(name), Random(1), 300
    state = pyspiel.load_game(name).new_initial_state()
    for _ in range(3):
        state.apply_action(state.legal_actions()[:2][-1])

    def plain():
        end = state.clone()
        while not end.is_terminal():
            odds = [odds for _, odds in end.chance_outcomes()] if end.is_chance_node() else None
            end.apply_action(*rng.choices(end.legal_actions(), odds))
        return scaled(end)[0]

    params = {"states": [" ".join(map(str, state.history()))], "count": count, "seed": 2**53 - 1, "moves": moves}
    (entries,) = ask(hosted, "playOut", **params)
    assert [entries] == ask(hosted, "playOut", **params) != ask(hosted, "playOut", **params | {"seed": 1})
    assert fmean(entry["result"][0] for entry in entries) == pytest.approx(
        fmean(plain() for _ in range(count)), abs=0.12
    )


@pytest.mark.parametrize(
    ("position", "result"), [("0 1 2 4 3 5 8 7", [0, 1]), ("0 1 2 3 5 6 7 4", [1, 0]), ("0 4 1 2 3 7 5", None)]
)
@pytest.mark.parametrize("moves", [True, False])
def test_a_playout_gives_each_player_their_own_result(position, result, moves):
    (entries,) = ask(rules("tic_tac_toe"), "playOut", states=[position], count=20, seed=1, moves=moves)
    # In the last position, O either completes a diagonal or lets X complete a column.
    assert {tuple(entry["result"]) for entry in entries} == ({tuple(result)} if result else {(0, 1), (1, 0)})


@pytest.mark.parametrize("name", ["connect_four", "dots_and_boxes"])
def test_the_moves_of_a_playout_lead_to_its_result(name):
    hosted = rules(name)
    start = walk(hosted, position="1")
    for entry in ask(hosted, "playOut", states=["1"], count=5, seed=1)[0]:
        node = start
        for player, move in entry["moves"]:
            assert node["player"] == player
            node = walk(hosted, move, position=node["state"])
        assert node["result"] == entry["result"]


def test_moves_that_share_a_name_are_told_apart():
    ambiguous = type("Ambiguous", (), {"current_player": lambda _: 0, "legal_actions": lambda _: [4, 7, 9]})()
    ambiguous.action_to_string = lambda _, action: "stay" if action == 9 else " go\n"
    notation = rules("ultimate_tic_tac_toe").notation
    assert notation.legal_actions(ambiguous) == {"go #4": 4, "go #7": 7, "stay": 9}


def compare_futures(game, key):
    """How many pairs of different histories shared a key, and how many of those then went different ways."""
    rng, first_with, pairs, differing = Random(1), {}, 0, 0
    for _ in range(400):
        state = game.new_initial_state()
        while not state.is_terminal() and state.move_number() < 12 and pairs < 100:
            # Games that mostly keep to their first few moves meet sooner.
            state.apply_action(rng.choice(state.legal_actions()[: rng.choice([3, 3, None])]))
            one, other = state.clone(), first_with.setdefault(key(state), state.clone()).clone()
            if one.history() != other.history():
                while not one.is_terminal() and one.legal_actions() == other.legal_actions():
                    action = rng.choice(one.legal_actions())
                    one, other = one.child(action), other.child(action)
                pairs += 1
                differing += (one.legal_actions(), one.returns()) != (other.legal_actions(), other.returns())
    return pairs, differing


@pytest.mark.parametrize("name", sorted(SHOWN_WHOLE))
def test_positions_that_share_a_key_share_their_future(name):
    hosted = rules(name + SMALL.get(name, ""))
    pairs, differing = compare_futures(
        hosted.game, lambda state: hosted.load(" ".join(map(str, state.history()))).key()
    )
    assert (pairs > 0, differing) == (True, 0)


def test_a_game_with_a_hidden_count_of_moves_has_no_key():
    hosted = rules("pig(winscore=20,horizon=8)")
    assert compare_futures(hosted.game, lambda state: f"{state.current_player()} {state}")[1] > 0
    for game in hosted, rules("go(board_size=4)"), rules("misere(game=tic_tac_toe())"):
        assert "key" not in walk(game)


def test_the_version_covers_the_parameters():
    assert len({ask(rules(f"hex(board_size={size})"), "describe")["version"] for size in (4, 5)}) == 2


def fingerprint(hosted):
    return ask(hosted, "describe")["fingerprint"]


def test_the_fingerprint_covers_parameters_wrapped_games_and_subclasses():
    played = rules("hex(board_size=4)")
    walk(played, "a1")
    assert fingerprint(played) == fingerprint(rules("hex(board_size=4)"))
    hinted = [type("hex", (played,), {"longest_playout": moves}) for moves in (5, 6)]
    others = "hex(board_size=5)", "misere(game=hex(board_size=4))", "misere(game=hex(board_size=5))"
    assert len({fingerprint(each) for each in (played, *hinted, *map(rules, others))}) == 6


def test_the_fingerprint_covers_the_names_and_special_methods_of_a_subclass():
    played = rules("tic_tac_toe")

    def variant(value):
        def initialise(self, position):
            self.position, self.value = position, value

        return {"__init__": initialise}

    bodies = variant(1), variant(2), {"longest_playout": 5}, {"other": 5}
    assert len({fingerprint(type("tic_tac_toe", (played,), body)) for body in bodies}) == 4


def test_the_fingerprint_covers_a_game_in_python_or_in_a_file(tmp_path):
    def variant(name):
        class Game(TicTacToeGame):
            def title(self):
                return name

        return rules(Game())

    def from_file(payoff):
        (tmp_path / "game.efg").write_text(
            'EFG 2 R "game" { "a" "b" } ""\n'
            'p "" 1 1 "" { "left" "right" } 0\n'
            f't "" 1 "" {{ 1 -1 }}\nt "" 2 "" {{ -{payoff} {payoff} }}\n'
        )
        return rules(pyspiel.load_game("efg_game", {"filename": str(tmp_path / "game.efg")}))

    for make in variant, from_file:
        assert fingerprint(make(1)) == fingerprint(make(1)) != fingerprint(make(2))


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("phantom_ttt", "hidden information, which OpenSpiel cannot deal again"),
        ("matrix_rps", "do not move one at a time"),
        ("stones_and_gems", "throws its own dice"),
        ("pig(players=9)", "it has 9 players"),
        ("connect4", "did you mean connect_four"),
        ("hex(sides=3)", "cannot load"),
    ],
)
def test_a_game_that_cannot_be_played_is_refused(name, reason):
    with pytest.raises(ValueError, match=reason):
        rules(name)


@pytest.mark.parametrize(
    ("setup", "reason"),
    [
        ({"position": "4 4"}, "action 4 is not legal after the 1 before it"),
        ({"position": "x"}, "cannot start tic_tac_toe from 'x'"),
        ({"position": [4]}, "a string of OpenSpiel's action numbers"),
        ({"rules": {"rows": 4}}, "takes no rules"),
    ],
)
def test_a_bad_setup_is_refused(setup, reason):
    assert reason in respond(rules("tic_tac_toe"), "start", **setup)["error"]["message"]


def test_a_game_is_one_command_away():
    (description,), _, status = feed([*COMMAND, "pig(players=3)", "--name", "dice"], request("describe"))
    assert (description["result"]["name"], description["result"]["players"], status) == ("dice", 3, 0)
    assert feed([*COMMAND, "matrix_rps"]) == (
        [],
        "matrix_rps() cannot be hosted: its players do not move one at a time\n",
        2,
    )
    assert feed([*COMMAND, "python_tic_tac_toe"], request("start"))[0][0]["result"]["player"] == 0


def test_a_game_starts_from_text():
    hosted, fen = rules("chess"), "7k/8/5K2/8/8/8/8/6Q1 w - - 0 1"
    end = walk(hosted, "Qg7#", position=fen)
    hosted.recent.clear()
    assert (end["result"], end["state"].startswith(f"{fen}| ")) == ([0, 1], True)
    assert walk(hosted, position=end["state"]) == end


@pytest.mark.parametrize(
    ("name", "size", "move", "drawn"),
    [
        ("go(board_size=5)", 5, "C3", "5"),
        ("gomoku(size=5)", 5, "C3", "5"),
        ("connect_four", 7, "C1", "7 6"),
        ("y(board_size=5)", 5, "B4", "5 hex"),
        ("havannah", 15, "H8", "15 hex"),
    ],
)
def test_gtp_reads_the_board(name, size, move, drawn):
    commands = [f"boardsize {size}", "gogui-rules_board_size", f"play b {move}", "gogui-rules_board", "genmove w"]
    program = [BINARY, "gtp", "game", "--nodes", "20", "--rules", shlex.join([*COMMAND, name, "--name", "game"])]
    done = subprocess.run(program, input="\n".join(commands), capture_output=True, text=True, timeout=120, check=True)
    _, shape, played, board, reply, _ = done.stdout.split("\n\n")
    assert (shape, played, board.count("X"), board.count("O")) == (f"= {drawn}", "= ", 1, 0), done
    assert re.fullmatch(r"= ([A-P]\d+|pass)", reply)


def test_gtp_plays_go_by_vertices_once_it_has_a_size():
    program = [BINARY, "gtp", "go", "--rules", shlex.join([*COMMAND, "go(board_size=5,komi=0.5)"])]
    commands = "boardsize 5\nplay b C3\nplay w pass\ngenmove b\nfinal_score\n"
    done = subprocess.run(program, input=commands, capture_output=True, text=True, timeout=120, check=True)
    assert done.stdout.split("\n\n")[:5] == ["= ", "= ", "= ", "= pass", "= B+"]


def test_zero_sum_is_promised_only_where_the_scaled_results_add_up_to_1():
    names = ["connect_four", "pig(players=2)", "pig(players=3)", "catch"]
    assert [ask(rules(name), "describe").get("zeroSum") for name in names] == [True, True, None, None]
