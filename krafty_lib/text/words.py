"""Words as people type and read them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence


def fold(text: str) -> str:
    """A name's words, without case, accents or punctuation.

    >>> fold("Côte d'Ivoire")
    'cote d ivoire'
    """
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", "".join(letters).casefold()))


def counted(n: int, one: str, many: str | None = None) -> str:
    return f"{n:,} {one if n == 1 else many or one + 's'}"


def listed(words: Iterable[str], most: int | None = None) -> str:
    """
    >>> listed("abc"), listed("abcde", most=2)
    ('a, b and c', 'a, b and 3 others')
    """
    parts = list(words)
    if most is not None and len(parts) > most + 1:
        parts[most:] = [f"{len(parts) - most} others"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def first_few(lines: Sequence[str], most: int = 10) -> list[str]:
    """
    >>> first_few("abcd", most=2)
    ['a', 'b', 'And 2 more.']
    """
    n_more = len(lines) - most
    return [*lines[:most], *([f"And {n_more:,} more."] if n_more > 0 else [])]
