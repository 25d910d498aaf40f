"""A short whist: follow suit, spades are trumps, and each trick is a point. The guide is docs/hidden-hands.md."""

from random import Random
from typing import Any

import kibitzer

RANKS = "9TJQKA"
DECK = [rank + suit for suit in "cdhs" for rank in RANKS]


class Whist(kibitzer.Rules):
    plays_for_points = True

    def __init__(self, players: int = 3, cards: int = 5) -> None:
        if not (2 <= players <= 4 and 1 <= cards <= len(DECK) // players):
            raise ValueError(f"it takes 2 to 4 players, who share at most {len(DECK)} cards")
        self.players, self.to_deal = players, players * cards
        self.hands: list[list[str]] = [[] for _ in range(players)]
        self.stock = DECK.copy()
        self.played: list[str] = []
        self.voids = [""] * players  # The suits that each has failed to follow.
        self.tricks, self.leader = [0] * players, 0

    def trick(self) -> list[str]:
        return self.played[len(self.played) - len(self.played) % self.players :]

    def result(self) -> list[int] | None:
        return None if self.to_deal or any(self.hands) else self.tricks

    def to_move(self) -> kibitzer.Mover:
        return kibitzer.CHANCE if self.to_deal else (self.leader + len(self.played)) % self.players

    def legal_moves(self) -> list[str]:
        if self.to_deal:
            return self.stock
        hand, trick = self.hands[(self.leader + len(self.played)) % self.players], self.trick()
        return [card for card in hand if trick and card[1] == trick[0][1]] or hand

    def play(self, move: str) -> None:
        if self.to_deal:
            self.stock.remove(move)
            hand = self.hands[-self.to_deal % self.players]
            hand[:] = sorted([*hand, move])
            self.to_deal -= 1
            return
        player, trick = (self.leader + len(self.played)) % self.players, [*self.trick(), move]
        self.hands[player].remove(move)
        self.played.append(move)
        if move[1] != (led := trick[0][1]):
            self.voids[player] += led
        if len(trick) == self.players:
            best = max(trick, key=lambda card: (card[1] == "s", card[1] == led, RANKS.index(card[0])))
            self.leader = (self.leader + trick.index(best)) % self.players
            self.tricks[self.leader] += 1

    def redeal(self, player: int, rng: Random) -> None:
        """Deals the other hands and the stock again, until nobody holds a suit that they have failed to follow."""
        others = [other for other in range(self.players) if other != player]
        unseen = self.stock + [card for other in others for card in self.hands[other]]
        sizes = [len(hand) for hand in self.hands]
        while True:
            rng.shuffle(unseen)
            self.stock = unseen.copy()
            for other in sorted(others, key=lambda other: -len(set(self.voids[other]))):
                self.hands[other] = sorted(
                    [card for card in self.stock if card[1] not in self.voids[other]][: sizes[other]]
                )
                self.stock = [card for card in self.stock if card not in self.hands[other]]
            if list(map(len, self.hands)) == sizes:
                return self.stock.sort()

    def view(self, player: int) -> dict[str, Any]:
        return {"hand": self.hands[player], "played": self.played, "leader": self.leader}

    def show_scores(self) -> list[int]:
        return self.tricks

    def show_board(self) -> list[str]:
        hands = [f"player {player}: {' '.join(hand)}" for player, hand in enumerate(self.hands)]
        return [*hands, f"trick: {' '.join(self.trick())}"]


if __name__ == "__main__":
    Whist.serve()
