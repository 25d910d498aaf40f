"""What a game with hidden hands adds: `redeal`, and perhaps `view`."""

import functools
import inspect
from collections.abc import Iterable
from random import Random
from typing import Any

from ._state import Packer, is_plain


def _takes(rules: type, name: str, *arguments: object) -> bool:
    """A method of that name with other parameters is the game's own business."""
    try:
        inspect.signature(getattr(rules, name)).bind(None, *arguments)
    except (AttributeError, TypeError):
        return False
    return True


def has_redeal(rules: type) -> bool:
    return _takes(rules, "redeal", "player", "rng")


def has_view(rules: type) -> bool:
    return has_redeal(rules) and _takes(rules, "view", "player")


def view_of(game: Any, player: int) -> Any:
    view = game.view(player)
    return view if is_plain(view) else Packer(game).pack_whole(view, "view")


class Dealer(Random):
    """Sorts what it draws from. The order in which the hidden cards were gathered then cannot show in the deal."""

    game: object = None

    def _sorted(self, items: Iterable[Any]) -> Any:
        if isinstance(items, range):
            return items
        items = list(items)
        if (kinds := set(map(type, items))) == {int} or kinds == {str}:
            return sorted(items)
        return sorted(items, key=functools.partial(_text_of, self.game))

    def shuffle(self, x: Any) -> None:
        super().shuffle(items := self._sorted(x))
        for index, item in enumerate(items):
            x[index] = item

    def choice(self, seq: Any) -> Any:
        return super().choice(self._sorted(seq))

    def sample(self, population: Any, k: int, *, counts: Iterable[int] | None = None) -> list[Any]:
        return super().sample(population if counts else self._sorted(population), k, counts=counts)


def _text_of(game: object, item: Any) -> str:
    is_simple = type(item) is tuple and is_plain(list(item))
    return repr(item if is_simple else Packer(game).pack_whole(item, "redeal"))
