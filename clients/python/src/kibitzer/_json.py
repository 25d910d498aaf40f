"""JSON as a host writes it."""

import json
from numbers import Real
from typing import Any

from ._params import wire_value


def _plain(value: Any) -> object:
    """Lets rules return NumPy's arrays and numbers, and fractions."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return float(value) if isinstance(value, Real) else wire_value(value)


# Without `ensure_ascii`, a lone surrogate fails here and not in the daemon, which could not tell whose answer it was.
_OPTIONS: dict[str, Any] = {
    "separators": (",", ":"),
    "ensure_ascii": False,
    "check_circular": False,
    "allow_nan": False,
}
encode = json.JSONEncoder(**_OPTIONS, default=_plain).encode
encode_strictly = json.JSONEncoder(**_OPTIONS).encode
