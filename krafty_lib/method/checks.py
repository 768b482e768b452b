"""Checks of scalar arguments, worded once."""

from collections.abc import Sequence
from numbers import Integral


def check_count(name: str, value: object, wanted: str = "a positive integer") -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 1:
        return int(value)
    raise ValueError(f"{name} must be {wanted}, not {value!r}.")


def check_count_or_auto(name: str, value: object) -> int | None:
    """Return the count, or None for "auto"."""
    if isinstance(value, str) and value == "auto":
        return None
    return check_count(name, value, 'a positive integer or "auto"')


def check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
