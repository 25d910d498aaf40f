"""A rules host for the tests of UGI and GTP. Its argument names one of the games."""

import json
import sys

DIRECTIONS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def ending(lead):
    return {"result": [1, 0] if lead > 0 else [0, 1] if lead < 0 else [0.5, 0.5]}


class Nim:
    """The last counter wins, and taking two earns another turn. A position is a string, and a move has a space."""

    players = 2

    def start(self, rules):
        return "7 0"

    def show(self, state):
        left, player = map(int, state.split())
        moves = [f"take {count}" for count in (1, 2) if count <= left]
        return {"player": player, "moves": moves} if moves else ending(1 - 2 * player)

    def play(self, state, move):
        left, player = map(int, state.split())
        left -= int(move[-1])
        return f"{left} {1 - player if move == 'take 1' and left else player}"


class Long:
    """Lasts 60 moves, and writes a line to stderr for each that it makes. One has a name that is hard to print."""

    players = 2

    def start(self, rules):
        return 0

    def show(self, state):
        return (
            {"player": state % 2, "moves": ["on", "\x1b[2J\n\n\x85"], "estimate": [0.5, 0.5]}
            if state < 60
            else ending(1)
        )

    def play(self, state, move):
        print("played", file=sys.stderr)
        return state + 1


class Trio(Nim):
    players = 3


class Dice:
    """Counts down to a throw, after which nobody wins."""

    players = 2

    def start(self, rules):
        return rules.get("steps", 3)

    def show(self, state):
        if state < 0:
            return {"result": [0, 0]}
        return {"player": state % 2, "moves": ["step"]} if state else {"player": "chance", "moves": ["1", "2"]}

    def play(self, state, move):
        return state - 1


class Debts:
    """Never ends. The scores are below 0, and one has a fraction."""

    players = 2

    def start(self, rules):
        return 0

    def show(self, state):
        return {"player": state % 2, "moves": ["owe"], "estimate": [0.5, 0.5], "scores": [-1, -9.5]}

    def play(self, state, move):
        return state + 1


class Othello:
    """Always 4x4, with a komi, row 1 at the top, a caption and coordinates."""

    players = 2

    def start(self, rules):
        return ["-----ox--xo-----", 0]

    def flips(self, cells, player, cell):
        found = []
        for dx, dy in DIRECTIONS if cells[cell] == "-" else []:
            ray = [(cell % 4 + dx * step, cell // 4 + dy * step) for step in (1, 2, 3)]
            line = [4 * y + x for x, y in ray if 0 <= x < 4 and 0 <= y < 4]
            run, own, _ = "".join(cells[at] for at in line).partition("xo"[player])
            if own and "-" not in run:
                found += line[: len(run)]
        return found

    def show(self, state):
        cells, player = state
        own, other = ([at for at in range(16) if self.flips(cells, side, at)] for side in (player, 1 - player))
        moves = [f"{'abcd'[at % 4]}{at // 4 + 1}" for at in own] or ["pass"]
        scores = [cells.count("x"), cells.count("o") + 0.5]
        board = ["Othello", "", "  a b c d", *(f"{y + 1} {' '.join(cells[4 * y : 4 * y + 4])}" for y in range(4))]
        turn = {"player": player, "moves": moves} if own or other else ending(scores[0] - scores[1])
        return {**turn, "scores": scores, "board": board}

    def play(self, state, move):
        cells, player = state
        if move != "pass":
            cell = 4 * (int(move[1]) - 1) + "abcd".index(move[0])
            taken = [cell, *self.flips(cells, player, cell)]
            cells = "".join("xo"[player] if at in taken else mark for at, mark in enumerate(cells))
        return [cells, 1 - player]


class Rhombus:
    """A slanted board that fills up to a draw. Its moves count the cells from the top left."""

    players = 2

    def start(self, rules):
        return ["." * rules.get("size", 3)] * rules.get("size", 3)

    def show(self, state):
        cells = "".join(state)
        moves = [f"put {at}" for at, mark in enumerate(cells) if mark == "."]
        turn = {"player": (len(cells) - len(moves)) % 2, "moves": moves} if moves else ending(0)
        return {**turn, "board": [" " * y + " ".join(row) for y, row in enumerate(state)]}

    def play(self, state, move):
        y, x = divmod(int(move[4:]), len(state))
        row = state[y][:x] + "XO"[self.show(state)["player"]] + state[y][x + 1 :]
        return [*state[:y], row, *state[y + 1 :]]


def serve(name):
    game = {each.__name__.lower(): each for each in (Nim, Trio, Dice, Debts, Othello, Rhombus, Long)}[name]()

    def node(state):
        return {"state": state, **game.show(state)}

    methods = {
        "rules/describe": lambda _: {"name": name, "players": game.players},
        "rules/start": lambda setup: node(setup["position"] or game.start(setup["rules"] or {})),
        "rules/apply": lambda params: [node(game.play(job["state"], job["move"])) for job in params["jobs"]],
    }
    for request in map(json.loads, sys.stdin):
        result = methods[request["method"]](request.get("params"))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
