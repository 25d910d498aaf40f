"""The classes whose instances a state may hold.

A state may come from anyone, so it can name only the author's classes and those of packages that the game's module
imports. Nothing is imported for it, and no constructor runs.
"""

import functools
import sys
from collections import deque
from enum import Enum
from types import MemberDescriptorType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

_BASES = (list, dict, set, deque, tuple, frozenset, str, int, float)


class Layout(NamedTuple):
    """How the instances of a class are taken apart."""

    name: str
    base: Any
    """The built-in type that holds their items, or `object`."""
    is_frozen: bool


@functools.cache
def _slots_of(kind: type) -> tuple[str, ...]:
    members = (each for base in kind.__mro__ if hasattr(base, "__slots__") for each in vars(base).items())
    return tuple(name for name, member in members if isinstance(member, MemberDescriptorType))


def attributes_of(instance: Any) -> dict[str, Any]:
    attributes: dict[str, Any] = getattr(instance, "__dict__", {})
    slots = _slots_of(instance.__class__)
    if not slots:
        return attributes
    return {name: getattr(instance, name) for name in slots if hasattr(instance, name)} | attributes


class Classes:
    """Those of one game."""

    def __init__(self, rules: type) -> None:
        self._home = rules.__module__
        self._modules = [base.__module__ for base in rules.__mro__ if not base.__module__.startswith("kibitzer.")]
        self._layouts: dict[type, Layout | None] = {}
        self._by_name: dict[str, type] = {}

    def layout(self, kind: type) -> Layout | None:
        """None if a state may not hold it."""
        if kind not in self._layouts:
            self._layouts[kind] = layout = self._survey(kind)
            if layout:
                self._by_name[layout.name] = kind
        return self._layouts[kind]

    def find(self, name: str) -> tuple[Any, Layout]:
        # Another copy of the host may have written the state, so this one may not have met the class yet.
        if name not in self._by_name:
            unvisited: list[type] = [object]
            while unvisited:
                unvisited += reversed(type.__subclasses__(kind := unvisited.pop()))
                if self._name(kind) == name:
                    self.layout(kind)
        if (found := self._by_name.get(name)) is None or (layout := self._layouts[found]) is None:
            raise ValueError(f"the state names {name!r:.80}, which is not one of the game's classes")
        return found, layout

    def _name(self, kind: type) -> str:
        # A script's module is `__main__` under `--rules`, and has its own name where it is imported.
        module = getattr(kind, "__module__", "")
        return kind.__qualname__ if module == self._home else f"{module}:{kind.__qualname__}"

    def _survey(self, kind: type) -> Layout | None:
        base: Any = next((base for base in _BASES if issubclass(kind, base)), object)
        if kind is SimpleNamespace:
            base = kind
        elif not issubclass(kind, Enum):
            if not self._is_authors(kind) or hasattr(kind, "__del__"):
                return None
            try:
                base.__new__(kind)
            except TypeError:  # It keeps some of its state in C.
                return None
        is_frozen = getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)
        return Layout(self._name(kind), base, is_frozen or base in _BASES[4:])

    def _is_authors(self, kind: type) -> bool:
        package = kind.__module__.partition(".")[0]
        if package in sys.stdlib_module_names or package in ("numpy", "kibitzer"):
            return False
        if "-packages" not in (getattr(sys.modules.get(kind.__module__), "__file__", None) or ""):
            return True
        named = [each for name in self._modules for each in getattr(sys.modules.get(name), "__dict__", {}).values()]
        imported = [each.__name__ for each in named if isinstance(each, ModuleType)]
        imported += [each.__module__ for each in named if isinstance(each, type)]
        return any(name.partition(".")[0] == package for name in imported + self._modules)
