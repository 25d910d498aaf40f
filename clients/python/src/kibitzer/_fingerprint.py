"""A hash of rules as they are loaded: their bytecode, and every value that it can reach.

It reads live objects, so it needs no source file and is not misled by one that was edited after the import.
Comments, line numbers and the project's location do not count.
"""

import contextlib
import copyreg
import dis
import enum
import functools
import hashlib
import importlib.util
import marshal
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from importlib.machinery import PathFinder
from pathlib import Path, PurePath
from random import Random
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

Namespace = Mapping[str, Any]

_SCALARS = frozenset({type(None), type(...), bool, int, float, complex, str, bytes})
_LIBRARY_FOLDERS = (Path(os.__file__).parent, Path(__file__).parent)
# Later versions of the format also record which objects are shared or interned.
_MARSHAL_VERSION = 2


def fingerprint(rules: type, sources: object) -> str:
    """The hash of `sources`, which are what the class `rules` is made from."""
    digest = hashlib.sha256(str(sys.implementation.cache_tag).encode())
    reader = _Reader(rules)
    # It holds each object, so that no id is used twice.
    seen: dict[int, tuple[int, object]] = {}
    # A board of linked cells is too deep for recursion.
    stack = [sources]
    while stack:
        value = stack.pop()
        if type(value) in _SCALARS:
            plain: Any = reader.relative(value) if isinstance(value, str) else value
        elif id(value) in seen:
            plain = [seen[id(value)][0]]
        else:
            seen[id(value)] = len(seen), value
            parts = reader.parts(value)
            plain = (type(value).__name__, len(parts))
            stack.extend(parts)
        digest.update(marshal.dumps(plain, _MARSHAL_VERSION))
    return digest.hexdigest()[:32]


class _Reader:
    """Takes values apart. The author's code is followed, and a library's is known by its version and its file."""

    def __init__(self, rules: type) -> None:
        # The packages of the class and its bases are the author's, even if they are installed.
        self._own = {base.__module__.partition(".")[0] for base in rules.__mro__}
        self._own -= {"kibitzer", *sys.stdlib_module_names}
        self._unloaded: dict[str, list[object]] = {}
        self._folder = str(Path(_namespace(rules.__module__).get("__file__") or "").absolute().parent)

    def relative(self, text: str) -> str:
        return text.replace(self._folder + os.sep, "") if text != self._folder else "."

    def parts(self, value: Any) -> list[object]:
        kind = type(value)
        if kind in (list, tuple):
            is_numbers = set(map(type, value)) <= {int, float, bool}
            return [None, marshal.dumps(value, _MARSHAL_VERSION)] if is_numbers else [len(value), *value]
        if kind in (dict, MappingProxyType):
            return [list(value), list(value.values())]
        if isinstance(value, set | frozenset):
            return [kind, *sorted(value, key=_sketch)]
        if isinstance(value, ModuleType):
            return [self._library(vars(value)) or members(vars(value))]
        if isinstance(value, type):
            home = _namespace(value.__module__)
            # A class that a library has made to order holds its caller's values.
            is_made = value.__name__ not in home and home.get("__name__") in ("abc", "types", "enum")
            if not (is_made or "<locals>" in value.__qualname__) and (library := self._library(home)):
                return [library, value.__qualname__]
            return [value.__name__, kind, value.__bases__, members(vars(value))]
        if kind is FunctionType:
            code = self._library(value.__globals__) or list(self._code(value.__code__, value.__globals__))
            return [value.__name__, code, value.__defaults__, value.__kwdefaults__, vars(value), *_closure(value)]
        return [kind, *_state(value)]

    def _library(self, module: Namespace) -> tuple[object, ...] | None:
        """What identifies a module whose code is not followed. None for one of the author's."""
        name = str(module.get("__name__"))
        package = name.partition(".")[0]
        file = module.get("__file__") or _namespace(package).get("__file__")
        if not file:
            return (name,) if package in sys.builtin_module_names else None
        if self._is_followed(package, Path(file)):
            return None
        return name, str(_namespace(package).get("__version__")), _file_hash(file)

    def _is_followed(self, package: str, file: Path) -> bool:
        is_installed = not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
        is_library = is_installed or any(map(file.is_relative_to, _LIBRARY_FOLDERS))
        return file.suffix not in (".so", ".pyd") and (package in self._own or not is_library)

    def _code(self, code: CodeType, module: Namespace) -> Iterator[object]:
        """A function's instructions, and the globals, modules, arguments and variables that they read."""
        yield code.co_code, code.co_exceptiontable, code.co_names, code.co_varnames
        yield code.co_argcount, code.co_kwonlyargcount, code.co_flags
        for constant in code.co_consts:
            yield list(self._code(constant, module)) if isinstance(constant, CodeType) else constant
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for index, step in enumerate(steps):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                yield members(module) if step.argval in ("globals", "eval") else module.get(step.argval)
            elif step.opname == "IMPORT_NAME":
                name = "." * steps[index - 2].argval + step.argval
                yield self._imported(name, module.get("__package__"))
                # A name that is imported from a package may be a module too.
                prefix = name if name.endswith(".") else f"{name}."
                for member in steps[index - 1].argval or ():
                    yield self._imported(prefix + member, module.get("__package__"))
        if "argv" in code.co_names:
            yield sys.argv[1:]
        if "environ" in code.co_names or "getenv" in code.co_names:
            yield [os.environ.get(name) for name in code.co_consts if isinstance(name, str) and name.isidentifier()]

    def _imported(self, name: str, package: str | None) -> object:
        """A module that a function imports when it runs. One that is not loaded yet is read, but not run."""
        try:
            name = importlib.util.resolve_name(name, package)
            top = name.partition(".")[0]
            spec = _find(top) if top != "__main__" else None
            if spec and spec.origin and not (spec.has_location and self._is_followed(top, Path(spec.origin))):
                return spec.has_location and _file_hash(spec.origin)
            if name in sys.modules:
                return sys.modules[name]
            if name not in self._unloaded:
                spec = _find(name)
                parts = self._unloaded[name] = []
                parts.extend(self._code(spec.loader.get_code(name), {"__package__": spec.parent}))
            return self._unloaded[name]
        except Exception:  # It is no module, or the function will report it if it ever gets that far.
            return None


def _find(name: str) -> Any:
    """A module's spec. `importlib.util.find_spec` would run its parents."""
    if parent := name.rpartition(".")[0]:
        return PathFinder.find_spec(name, list(_find(parent).submodule_search_locations))
    return importlib.util.find_spec(name)


def _namespace(module: str) -> Namespace:
    return getattr(sys.modules.get(module), "__dict__", {})


def members(namespace: Namespace) -> dict[str, object]:
    """Leaves out Python's own bookkeeping, which holds paths, line numbers and addresses."""
    return {
        name: value
        for name, value in dict(namespace).items()
        if not name.startswith(("__", "_abc_"))
        or (isinstance(value, FunctionType | staticmethod | classmethod) and not name.startswith("__annotate"))
        or (name.startswith("__") and not name.endswith("__"))
    }


def _closure(function: FunctionType) -> Iterator[object]:
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # It is empty.
            yield cell.cell_contents


def _state(value: Any) -> Iterable[object]:
    """What an instance holds, mostly as pickle sees it."""
    kind = type(value)
    # A generator of random numbers is seeded anew in each process, and is no part of the rules.
    if isinstance(value, Random) or kind.__module__.startswith("numpy.random"):
        return []
    if kind is MethodType:
        return [value.__func__, value.__self__]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, functools.cached_property):
        return [value.func]
    if isinstance(value, PurePath):
        return [str(value)]
    if kind.__module__ == "ctypes" and kind.__name__.endswith("DLL"):
        return [_file_hash(str(value._name))]
    attributes = getattr(value, "__dict__", {})
    if "__wrapped__" in attributes:
        return [attributes["__wrapped__"]]
    if isinstance(value, enum.Enum):
        return [members(attributes)]
    try:
        reduce = copyreg.dispatch_table.get(kind)
        recipe = reduce(value) if reduce else value.__reduce_ex__(4)
        if isinstance(recipe, str):
            return [recipe, sys.modules.get(getattr(value, "__module__", ""))]
        return [list(part) if isinstance(part, Iterator) else part for part in recipe]
    except Exception:  # A file, a lock or the like.
        return []


def _sketch(value: object, depth: int = 4) -> str:
    """Orders a set's members alike in every process, which their hashes do not."""
    if type(value) in _SCALARS:
        return repr(value)
    if depth == 0:
        return ""
    if isinstance(value, type | FunctionType):
        return value.__qualname__
    if isinstance(value, set | frozenset):
        return str(sorted(_sketch(member, depth - 1) for member in value))
    if isinstance(value, dict):
        value = list(value.values())
    parts = value if isinstance(value, list | tuple) else _state(value)
    return ",".join(_sketch(part, depth - 1) for part in parts)


@functools.cache
def _file_hash(file: str) -> bytes | None:
    """The first reading is kept, since it is the nearest to the file as it was loaded."""
    try:
        return hashlib.sha256(Path(file).read_bytes()).digest()
    except OSError:
        return None
