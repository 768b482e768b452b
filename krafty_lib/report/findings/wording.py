"""Numbers, lists and names as a reader would write them."""

import re

_SCALES = ((1e12, " trillion"), (1e9, " billion"), (1e6, " million"), (1, ""))
# Names that take "the" inside a sentence.
_TAKES_ARTICLE = re.compile(
    r"^(United |DR |USSR$|Netherlands|Philippines|Bahamas|Gambia|Maldives|Comoros)"
    r"|Republic|Federation|Islands$"
)


def figure(value: float, digits: int = 3) -> str:
    """A number to so many significant digits, never in scientific notation.

    >>> figure(531_449), figure(0.012345)
    ('531,000', '0.0123')
    """
    return f"{float(f'{value:.{digits}g}'):,.9f}".rstrip("0").rstrip(".")


def amount(value: float, unit: str) -> str:
    """
    >>> amount(15_240_000, "t"), amount(2.5e9, "USD")
    ('15.2 million t', '$2.5 billion')
    """
    rounded = float(f"{value:.3g}")
    scale, word = next((step for step in _SCALES if rounded >= step[0]), _SCALES[-1])
    number = figure(rounded / scale) + word
    return f"${number}" if unit == "USD" else f"{number} {unit}"


def percent(share: float) -> str:
    """Whole percents from 10%, and one decimal below; only nothing is 0%, and only all is 100%."""
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.995 <= share < 0.99999:
        return ">99%"
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:,.0%}"


def spoken(share: float) -> str:
    """A percentage for a sentence."""
    return percent(share).replace("<", "under ").replace(">", "over ")


def movement(before: float, after: float) -> str:
    """How an amount changed, to follow its subject: "rose by 12%"."""
    if before == after or (before > 0 and abs(after / before - 1) < 0.0005):
        return "stayed the same"
    if before == 0:
        return "rose from nothing"
    if after == 0:
        return "fell to nothing"
    if after >= 3 * before:
        return f"rose {figure(after / before, 2)}-fold"
    if after < before:
        return f"fell by {spoken(1 - after / before)}"
    rise = after / before - 1
    return f"rose by {spoken(rise)}" if rise < 0.5 else f"rose by {rise:.0%}"


def with_article(country: str) -> str:
    return f"the {country}" if _TAKES_ARTICLE.search(country) else country


def possessive(name: str) -> str:
    return f"{name}'" if name.endswith("s") else f"{name}'s"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
