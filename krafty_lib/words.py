"""Words as people type and read them."""

import re
import unicodedata


def fold(text: str) -> str:
    """A name's words, without case, accents or punctuation.

    >>> fold("Côte d'Ivoire")
    'cote d ivoire'
    """
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", "".join(letters).casefold()))


def counted(n: int, one: str, many: str | None = None) -> str:
    return f"{n:,} {one if n == 1 else many or one + 's'}"
