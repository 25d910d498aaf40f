"""A small game for three after Marc André's Splendor: 3 colours, and 3 face-up cards from a shuffled deck."""

from random import Random

import kibitzer

COLOURS = "rgb"
GOAL, LAST_TURN, MOST_GEMS = 6, 120, 7
# A card's points, and its cost in its own colour and the next two.
KINDS = [
    *[(0, cost) for cost in ((0, 1, 1), (0, 2, 0), (0, 0, 2), (1, 1, 0))],
    *[(1, (0, 2, 2)), (1, (0, 3, 0)), (2, (0, 0, 4)), (2, (1, 2, 2)), (3, (0, 3, 3)), (3, (5, 0, 0))],
]
DECK = [(colour, points, [cost[k - colour] for k in range(3)]) for colour in range(3) for points, cost in KINDS]


class Gems(kibitzer.Rules):
    players = 3

    def __init__(self) -> None:
        self.deck = list(range(len(DECK)))
        self.row: list[int] = []
        self.gems = [[0, 0, 0] for _ in range(self.players)]
        self.bonus = [[0, 0, 0] for _ in range(self.players)]
        self.points = [0] * self.players
        self.turn = 0

    def result(self) -> list[float] | None:
        top = max(self.points)
        if top < GOAL and self.turn < LAST_TURN:
            return None
        return [(points == top) / self.points.count(top) for points in self.points]

    def to_move(self) -> kibitzer.Mover:
        return kibitzer.CHANCE if len(self.row) < 3 and self.deck else self.turn % self.players

    def legal_moves(self) -> list[str]:
        if len(self.row) < 3 and self.deck:
            return [f"deal{card}" for card in self.deck]
        gems, bonus = self.gems[self.turn % self.players], self.bonus[self.turn % self.players]
        moves = [f"buy{card}" for card in self.row if all(gems[k] + bonus[k] >= DECK[card][2][k] for k in range(3))]
        if sum(gems) < MOST_GEMS:
            moves += ["rr", "gg", "bb", "rg", "gb", "rb"]
        return moves or ["dump"]

    def play(self, move: str) -> None:
        player = self.turn % self.players
        if move.startswith("deal"):
            self.deck.remove(int(move[4:]))
            self.row = sorted([*self.row, int(move[4:])])
            return
        if move.startswith("buy"):
            self.row.remove(int(move[3:]))
            colour, points, cost = DECK[int(move[3:])]
            for k in range(3):
                self.gems[player][k] -= max(0, cost[k] - self.bonus[player][k])
            self.bonus[player][colour] += 1
            self.points[player] += points
        elif move == "dump":
            self.gems[player] = [0, 0, 0]
        else:
            for letter in move:
                self.gems[player][COLOURS.index(letter)] += 1
        self.turn += 1

    def show_scores(self) -> list[int]:
        return self.points

    def bot(self, rng: Random) -> str:
        """What its designer would write: save up for the card with the most points for its cost."""
        moves, player = self.legal_moves(), self.turn % self.players

        def need(card: int, taken: str = "") -> int:
            held = [self.gems[player][k] + self.bonus[player][k] + taken.count(COLOURS[k]) for k in range(3)]
            return sum(max(0, cost - have) for cost, have in zip(DECK[card][2], held, strict=True))

        card = max(self.row, key=lambda card: DECK[card][1] - 0.4 * need(card), default=None)
        if f"buy{card}" in moves:
            return f"buy{card}"
        takes = [move for move in moves if len(move) == 2]
        return min(takes, key=lambda move: need(card, move)) if takes and card is not None else rng.choice(moves)


if __name__ == "__main__":
    Gems.serve()
