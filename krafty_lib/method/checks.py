"""Checks of scalar arguments, worded once."""

from collections.abc import Sequence
from numbers import Integral


def check_count(name: str, value: object, *, or_auto: bool = False) -> int | None:
    """Return `value` as a positive integer, or None for an allowed "auto"."""
    if or_auto and isinstance(value, str) and value == "auto":
        return None
    if isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 1:
        return int(value)
    wanted = 'a positive integer or "auto"' if or_auto else "a positive integer"
    raise ValueError(f"{name} must be {wanted}, not {value!r}.")


def check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
