"""A game's attributes as JSON, and back. `docs/clients.md` has the notation.

Attributes that are JSON already stay as they are. The others are *packed*, and the field `$` lists their names.
"""

import inspect
import marshal
import math
import re
import sys
from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from ._classes import Classes, attributes_of
from ._json import encode_strictly
from ._moves import are_numbers_or_squares

PACKED = "$"
_FLAT = frozenset({type(None), bool, int, str})
_NUMBERS = frozenset({int, float})
_TEXT = frozenset({str})
_MAPPINGS: dict[Any, str] = {dict: "$dict", Counter: "$Counter", OrderedDict: "$OrderedDict"}
_FACTORIES = {kind.__name__: kind for kind in (int, float, bool, str, list, tuple, set, dict, deque, Counter)}
_DTYPE = re.compile(r"bool|u?int\d\d?|float\d\d|object|<U\d{1,3}")
_NUMBER = re.compile(r"-?(\d+|inf)|nan")
# In version 2 of `marshal`: the tag, and a length of four bytes. Little else looks like it.
_TUPLE = re.compile(rb"\(...\0", re.DOTALL)
_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)
_classes: WeakKeyDictionary[type, Classes] = WeakKeyDictionary()


class Unordered(dict[str, Any]):
    """A state that holds a set. The order of a set is an accident, and so may be that of the moves."""


class _Unsavable(Exception):
    """Its argument is the value."""


def is_plain(value: Any) -> bool:
    """Whether JSON gives it back as it is."""
    if (kind := type(value)) is dict and _TEXT.issuperset(map(type, value)):
        value = value.values()
    elif kind is not list:
        return kind in _FLAT or (kind is float and math.isfinite(value))
    return _FLAT.issuperset(map(type, value)) or all(map(is_plain, value))


def encode_if_plain(nodes: list[Any], states: list[Any]) -> str | None:
    """The JSON of nodes, unless their states may need packing. It takes a fraction of the time of `is_plain`."""
    try:
        # `marshal` refuses subclasses, and the encoder sets and arrays. That leaves tuples, keys that are
        # not text, and NumPy's floats.
        data = marshal.dumps(states, 2)
        is_sure = "numpy" not in sys.modules and not _TUPLE.search(data) and data.count(b"{") == len(states)
        return encode_strictly(nodes) if is_sure or all(map(is_plain, states)) else None
    except (TypeError, ValueError):
        return None


def classes_of(game: object) -> Classes:
    rules = type(game)
    return _classes.get(rules) or _classes.setdefault(rules, Classes(rules))


def save(game: object, is_kept: Callable[[Any], bool] = is_plain) -> dict[str, Any]:
    """The attributes, of which those that are not `is_kept` are packed."""
    attributes = attributes_of(game)
    if not (names := [name for name, value in attributes.items() if not is_kept(value)]):
        return attributes
    packer, state = Packer(game), {**attributes, PACKED: names}
    for name in names:
        state[name] = packer.pack_whole(attributes[name], name)
    return Unordered(state) if packer.has_set else state


def has_huge_number(text: str) -> bool:
    """Whether JSON may have a whole number beyond 64 bits."""
    if b"0" * 19 not in text.encode().translate(_DIGITS):
        return False
    numbers = re.findall(r"(?<![.\d])-?\d{19,}", text)
    return not all(len(digits) < 22 and fits_64_bits(int(digits)) for digits in numbers)


def fits_64_bits(value: Any) -> bool:
    """As `is_plain`, but whole numbers must suit the daemon too. That takes too long to ask of every state."""
    if type(value) in (list, dict):
        return is_plain(value) and all(map(fits_64_bits, value.values() if type(value) is dict else value))
    return is_plain(value) and (type(value) is not int or -(1 << 63) <= value < 1 << 64)


def unpack_into(game: object, state: dict[str, Any]) -> None:
    unpacker = _Unpacker(game)
    for name in state.pop(PACKED):
        state[name] = unpacker.unpack(state[name])


def adopt_types(game: object, fresh: object) -> None:
    """Where a client has written a list or a number, makes it the array, tuple, set or enum that a new game has."""
    for name, usual in attributes_of(fresh).items():
        if type(value := getattr(game, name, None)) is list and type(usual) in (tuple, set, frozenset, deque):
            setattr(game, name, type(usual)(value))
        elif type(value) is list and type(usual).__name__ == "ndarray":
            setattr(game, name, _array(value, str(usual.dtype)))
        elif type(value) in (int, str) and isinstance(usual, Enum):
            setattr(game, name, type(usual).__members__.get(value) or type(usual)(value))  # type: ignore[arg-type]


def place_of(rules: type, name: str) -> str:
    """Where the author first sets an attribute, in brackets, if the source is at hand."""
    sets = re.compile(rf"\bself\.{re.escape(name)}\b[^=(#]*=(?!=)|^\s+{re.escape(name)}\s*:|def {re.escape(name)}\b")
    for base in rules.__mro__:
        try:
            lines, first = inspect.getsourcelines(base)
        except (OSError, TypeError):
            continue
        if number := next((number for number, line in enumerate(lines, first) if sets.search(line)), None):
            return f" ({Path(inspect.getfile(base)).name}, line {number})"
    return ""


class Packer:
    def __init__(self, game: object) -> None:
        self._game, self._classes = game, classes_of(game)
        # An instance that can change is written once, and after that by its number.
        self._numbers = {id(game): 0}
        self.has_set = False

    def pack_whole(self, value: Any, name: str) -> Any:
        try:
            return self.pack(value)
        except _Unsavable as error:
            kind = type(error.args[0])
            what = "a defaultdict with a factory of its own" if kind is defaultdict else f"a {kind.__name__}"
        except RecursionError:
            what = "itself, or objects that are nested too deeply"
        advice = "dice must be chance moves" if what.endswith(("Random", "Generator", "RandomState")) else None
        raise TypeError(
            f"`{name}`{place_of(type(self._game), name)} holds {what}, which cannot be part of a state: "
            + (advice or "keep it outside the instance, or write `save` and `load`")
        )

    def pack(self, value: Any) -> Any:
        if (kind := type(value)) is int:
            return value if -(1 << 53) <= value <= 1 << 53 else f"${value}"
        if kind is tuple:
            return {"$tuple": [*map(self.pack, value)]}
        if kind is str:
            return f"${value}" if value.startswith("$") else value
        if value is None or kind is bool:
            return value
        if kind is list:
            return list(map(self.pack, value))
        if (layout := self._classes.layout(kind)) is None:
            return self._pack_library(value, kind)
        if isinstance(value, Enum):
            is_member = value._name_ in kind._member_map_
            return f"${layout.name}.{value._name_}" if is_member else {"$flags": layout.name, "value": value.value}
        if not layout.is_frozen:
            if id(value) in self._numbers:
                return {"$same": self._numbers[id(value)]}
            self._numbers[id(value)] = len(self._numbers)
        packed = {"$": layout.name}
        if layout.base in (str, int, float):
            packed["$items"] = self.pack(layout.base.__getnewargs__(value)[0])
        elif layout.base not in (object, kind):
            packed["$items"] = self.pack(layout.base(value))
        for name, attribute in attributes_of(value).items():
            packed[name] = self.pack(attribute)
        return packed

    def _pack_library(self, value: Any, kind: type) -> Any:
        if kind is float:
            return value if math.isfinite(value) else f"${value}"
        if kind is dict and all(type(key) is str and not key.startswith("$") for key in value):
            return dict(zip(value, map(self.pack, value.values()), strict=True))
        if kind in _MAPPINGS:
            return {_MAPPINGS[kind]: self._pairs(value)}
        if kind in (set, frozenset):
            return {f"${kind.__name__}": self._members(value)}
        if kind is defaultdict and value.default_factory in _FACTORIES.values():
            return {"$defaultdict": self._pairs(value), "of": value.default_factory.__name__}
        if kind is deque:
            return {"$deque": self.pack(list(value)), "maxlen": value.maxlen}
        if kind in (bytes, bytearray):
            return {f"${kind.__name__}": list(value)}
        if kind is array:
            return {"$array": self.pack(value.tolist()), "typecode": value.typecode}
        if kind in _PARTS:
            return {f"${kind.__name__}": self.pack(list(_PARTS[kind](value)))}
        if kind.__module__ == "numpy" and _DTYPE.fullmatch(dtype := str(getattr(value, "dtype", ""))):
            items = value.tolist() if value.dtype.kind in "bi" else self.pack(value.tolist())
            return {"$numpy": items, "dtype": dtype} | ({} if value.size else {"shape": list(value.shape)})
        raise _Unsavable(value)

    def _pairs(self, mapping: dict[Any, Any]) -> list[Any]:
        return [[self.pack(key), self.pack(value)] for key, value in mapping.items()]

    def _members(self, members: Iterable[Any]) -> list[Any]:
        self.has_set, numbers = True, self._numbers.copy()
        if are_numbers_or_squares(members):
            return list(map(self.pack, sorted(members)))
        packed = list(map(self.pack, members))
        if len(self._numbers) == len(numbers):
            return sorted(packed, key=repr)

        def alone(member: Any) -> str:
            self._numbers = numbers.copy()
            return repr(self.pack(member))

        # Instances are numbered as they are written, so their order must be settled first.
        ordered, self._numbers = sorted(members, key=alone), numbers
        return list(map(self.pack, ordered))


_PARTS: dict[type, Callable[[Any], Iterable[Any]]] = {
    Fraction: Fraction.as_integer_ratio,
    Decimal: lambda number: [str(number)],
    complex: lambda number: (number.real, number.imag),
    range: lambda span: (span.start, span.stop, span.step),
}


def _array(items: Any, dtype: str, shape: list[int] | None = None) -> Any:
    import numpy

    if not _DTYPE.fullmatch(dtype):
        raise ValueError(f"a state cannot hold an array of {dtype!r:.40}")
    made = numpy.array(items, dtype)
    return made.reshape(shape) if shape else made if made.ndim else made[()]


_MAKERS: dict[str, Callable[..., Any]] = {
    **{f"${kind.__name__}": kind for kind in (set, frozenset, dict, OrderedDict)},
    "$bytes": lambda items: bytes(list(items)),
    "$bytearray": lambda items: bytearray(list(items)),
    "$Counter": lambda pairs: Counter(dict(pairs)),
    "$defaultdict": lambda pairs, of: defaultdict(_FACTORIES[of], pairs),
    "$deque": deque,
    "$array": lambda items, typecode: array(typecode, items),
    "$numpy": _array,
    "$Fraction": lambda parts: Fraction(*map(int, parts)),
    "$Decimal": lambda parts: Decimal(*parts),
    "$complex": lambda parts: complex(*parts),
    "$range": lambda parts: range(*parts),
}


class _Unpacker:
    def __init__(self, game: object) -> None:
        self._classes, self._instances = classes_of(game), [game]

    def unpack(self, value: Any) -> Any:
        if (kind := type(value)) is list:
            return list(map(self.unpack, value))
        if kind is str:
            return self._from_text(value[1:]) if value.startswith("$") else value
        if kind is not dict:
            return value
        if (items := value.get("$tuple")) is not None:
            return tuple(items if _NUMBERS.issuperset(map(type, items)) else map(self.unpack, items))
        if "$" in value:
            return self._instance(value)
        if (tag := next((key for key in value if key.startswith("$")), None)) is None:
            return dict(zip(value, map(self.unpack, value.values()), strict=True))
        if tag in _MAKERS:
            return _MAKERS[tag](self.unpack(value.pop(tag)), **value)
        if tag == "$same":
            return self._instances[value[tag]]
        if tag == "$flags":
            return self._enum(value[tag])(value["value"])
        raise ValueError(f"the state has the unknown tag {tag!r:.40}")

    def _from_text(self, text: str) -> Any:
        name, _, member = text.rpartition(".")
        if text.startswith("$"):
            return text
        if _NUMBER.fullmatch(text):
            return int(text) if text[-1].isdigit() else float(text)
        return self._enum(name)[member]

    def _enum(self, name: str) -> Any:
        if not issubclass(kind := self._classes.find(name)[0], Enum):
            raise ValueError(f"the state names {name!r:.80} as an enum, which it is not")
        return kind

    def _instance(self, fields: dict[str, Any]) -> Any:
        kind, (_, base, is_frozen) = self._classes.find(fields.pop("$"))
        is_made_whole = base in (tuple, frozenset, str, int, float)
        instance = base.__new__(kind, self.unpack(fields.pop("$items"))) if is_made_whole else base.__new__(kind)
        if not is_frozen:
            self._instances.append(instance)
        if "$items" in fields:
            base.__init__(instance, self.unpack(fields.pop("$items")))
        for name, value in fields.items():
            object.__setattr__(instance, name, self.unpack(value))
        return instance
