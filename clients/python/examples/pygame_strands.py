"""Play Strands against kibitzer, as Black. Needs pygame or pygame-ce.

Click cells to cover them; click one again to put it back. Space makes the engine move now, and N starts a new game.
No frame waits for a search: the loop only looks at `search.latest` and `search.done`.
"""

import argparse
import math

import pygame

import kibitzer
from kibitzer.strands import Axial, axial_rows, cell_to_axial, cells_to_move, move_to_cells

HUMAN = 0
WIDTH, HEIGHT, STATUS_HEIGHT = 720, 730, 90
PAPER, INK, FAINT = "#f4efe4", "#2b2b2b", "#7a7263"
OPEN, CLOSED, HINT, LAST = "#e8c98a", "#d5cdbb", "#2f7fd1", "#d1492f"
STONES = {"0": "#202020", "1": "#ffffff"}


class Game:
    """The position, the stones picked so far this turn, and the engine's search if it is thinking."""

    def __init__(self, engine: kibitzer.Engine, layout: str, time_ms: int, skill: int) -> None:
        self.engine, self.layout, self.time_ms, self.skill = engine, layout, time_ms, skill
        self.search: kibitzer.Stream[kibitzer.Analysis, kibitzer.Analysis] | None = None
        self.restart()

    def restart(self) -> None:
        self.hurry()
        self._begin_turn(self.engine.set_position("strands", position={"layout": self.layout}))

    def hurry(self) -> None:
        if self.search:
            self.search.stop()

    def pick(self, cell: Axial) -> None:
        if cell in self.picked or cell in self.choices:
            self.picked ^= {cell}
            self._offer_choices()

    def poll(self) -> None:
        if self.search and self.search.done and (move := self.search.result().best_move):
            self._begin_turn(self.engine.play(move))

    def hint(self) -> list[Axial]:
        """The cells that the engine prefers so far."""
        latest = self.search.latest if self.search else None
        return move_to_cells(latest.best_move, self.side) if latest and latest.best_move else []

    def last_move(self) -> list[Axial]:
        return move_to_cells(self.state.moves[-1], self.side) if self.state.moves else []

    def status(self) -> str:
        groups = f"Largest groups {self.state.scores[0]} : {self.state.scores[1]}."
        if self.state.over:
            winners = self.state.winners
            verdict = "A draw." if len(winners) > 1 else "You win." if HUMAN in winners else "kibitzer wins."
            return f"{groups} {verdict}"
        if self.search and self.search.latest:
            return f"{groups} Thinking: {self.search.latest.score.win_probability:.0%} for White."
        if self.search:
            return f"{groups} Thinking."
        return f"{groups} {'Cover another of the same number.' if self.picked else 'Your turn, Black.'}"

    def _begin_turn(self, state: kibitzer.State) -> None:
        self.state, self.search = state, None
        self.side = len(state.position["layout"][0])
        self.picked: set[Axial] = set()
        self.choices: set[Axial] = set()
        if state.to_move == [HUMAN]:
            self._offer_choices()
        elif not state.over:
            self.search = self.engine.analysis(time_ms=self.time_ms, skill=self.skill)

    def _offer_choices(self) -> None:
        partial = cells_to_move(self.picked, self.side)
        legal = self.engine.legal_moves(partial=partial, limit=1)
        self.choices = {cell_to_axial(name, self.side) for name in legal.choices}
        if legal.complete:
            self._begin_turn(self.engine.play(partial))


def spacing(side: int) -> float:
    """The distance between the centres of neighbouring cells."""
    return WIDTH / (2 * side)


def centre(cell: Axial, side: int) -> pygame.Vector2:
    row, col = cell
    middle = pygame.Vector2(WIDTH, HEIGHT - STATUS_HEIGHT) / 2
    return middle + pygame.Vector2(col + row / 2, row * math.sqrt(3) / 2) * spacing(side)


def draw(screen: pygame.Surface, font: pygame.font.Font, game: Game) -> None:
    def write(text: str, at: pygame.Vector2, color: str = INK) -> None:
        image = font.render(text, True, color)
        screen.blit(image, image.get_rect(center=at))

    screen.fill(PAPER)
    size, hint, last_move, position = spacing(game.side), game.hint(), game.last_move(), game.state.position
    for cells, labels, stones in zip(axial_rows(game.side), position["layout"], position["stones"], strict=True):
        for cell, label, stone in zip(cells, labels, stones, strict=True):
            at = centre(cell, game.side)
            corners = [at + pygame.Vector2(0, size * 0.55).rotate(60 * turn) for turn in range(6)]
            pygame.draw.polygon(screen, OPEN if cell in game.choices else CLOSED, corners)
            write(label, at)
            if color := STONES.get(str(HUMAN) if cell in game.picked else stone):
                pygame.draw.circle(screen, color, at, size * 0.38)
                pygame.draw.circle(screen, INK, at, size * 0.38, 1)
            if cell in last_move:
                pygame.draw.circle(screen, LAST, at, size * 0.09)
            if cell in hint or cell in game.picked:
                pygame.draw.circle(screen, HINT, at, size * 0.4, 3)
    write(game.status(), pygame.Vector2(WIDTH / 2, HEIGHT - STATUS_HEIGHT + 20))
    write("Space: move now     N: new game", pygame.Vector2(WIDTH / 2, HEIGHT - STATUS_HEIGHT + 55), FAINT)


def frame(screen: pygame.Surface, font: pygame.font.Font, game: Game) -> bool:
    """Handles input and draws once. Returns False when the window is closed."""
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            return False
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            for cell in game.choices | game.picked:
                if centre(cell, game.side).distance_to(event.pos) < spacing(game.side) / 2:
                    game.pick(cell)
                    break
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE:
            game.hurry()
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_n:
            game.restart()
    game.poll()
    draw(screen, font, game)
    pygame.display.flip()
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layout", default="classic", help="classic, or side4 to side7")
    parser.add_argument("--time-ms", type=int, default=2000, help="the engine's time for a turn")
    parser.add_argument("--skill", type=int, default=20, help="0 to 20")
    args = parser.parse_args()

    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Strands")
    screen, font, clock = pygame.display.set_mode((WIDTH, HEIGHT)), pygame.font.Font(None, 30), pygame.time.Clock()
    with kibitzer.Engine.spawn() as engine:
        game = Game(engine, args.layout, args.time_ms, args.skill)
        while frame(screen, font, game):
            clock.tick(60)
    pygame.quit()


if __name__ == "__main__":
    main()
