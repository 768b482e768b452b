"""Names that say whom a group trades with, such as "Buys from Brazil; few exports"."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from krafty_lib.method.arrays import Ints
from krafty_lib.trade.results import Side
from krafty_lib.trade.sides import View
from krafty_lib.words import listed

VERBS: dict[Side, str] = {"export": "sells to", "import": "buys from"}
SMALL_TRADERS = "Small traders; few exports or imports"

# A cluster's lesser side is called "few" below this share of its greater side.
MINOR_SIDE = 0.25

# The second partner is named if it matters at least this much, relative to the first.
RUNNER_UP = 0.5

# Names that clash take on partners up to this many, and then their largest member.
MOST_PARTNERS = 3


@dataclass(frozen=True)
class _Phrase:
    """One side of a name. `partners` is in falling order, and empty for a side that is "few"."""

    side: Side
    partners: tuple[str, ...] = ()
    usual_count: int = 1

    def text(self, more: int = 0) -> str:
        if not self.partners:
            return f"few {self.side}s"
        return f"{VERBS[self.side]} {listed(self.partners[: self.usual_count + more])}"


def name_clusters(
    labels: Ints, exports: View, imports: View, countries: Sequence[str]
) -> tuple[str, ...]:
    """Name each joint cluster, leading with the side that carries more of its trade."""
    trade = exports.flows.sizes + imports.flows.sizes
    options = []
    for members in _groups(labels):
        major, minor = sorted((imports, exports), key=lambda view: -view.flows.sizes[members].sum())
        if _is_few(major, members) and _is_few(minor, members):
            options.append([SMALL_TRADERS] * MOST_PARTNERS)
            continue
        lead = _phrase(major, members, countries)
        counts = minor.flows.sizes[members].sum() >= MINOR_SIDE * major.flows.sizes[members].sum()
        rest = _phrase(minor, members, countries).partners[:1] if counts else ()
        tail = _Phrase(minor.flows.side, rest).text()
        options.append([f"{lead.text(more)}; {tail}" for more in range(MOST_PARTNERS)])
    return _unique(options, [countries[group[trade[group].argmax()]] for group in _groups(labels)])


def name_view_clusters(labels: Ints, view: View, countries: Sequence[str]) -> tuple[str, ...]:
    """Name each cluster of one side."""
    options, largest = [], []
    for members in _groups(labels):
        is_few = _is_few(view, members)
        phrase = _Phrase(view.flows.side) if is_few else _phrase(view, members, countries)
        options.append([phrase.text(more) for more in range(MOST_PARTNERS)])
        largest.append(countries[members[view.flows.sizes[members].argmax()]])
    return _unique(options, largest)


def _groups(labels: Ints) -> list[Ints]:
    return [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]


def _is_few(view: View, members: Ints) -> bool:
    return view.has_few and not view.states[members].any()


def _phrase(view: View, members: Ints, countries: Sequence[str]) -> _Phrase:
    """Rank partners by both the group's pooled trade and its members' own shares.

    The first alone would describe only the largest member, and the second only the many small.
    """
    table, sizes = view.flows.table[members], view.flows.sizes[members]
    own_shares = table[sizes > 0] / sizes[sizes > 0, None]
    importance = np.sqrt(table.sum(axis=0) * own_shares.sum(axis=0))
    top = [p for p in np.argsort(-importance, kind="stable")[:MOST_PARTNERS] if importance[p] > 0]
    usual_count = sum(importance[p] >= RUNNER_UP * importance[top[0]] for p in top[:2])
    return _Phrase(view.flows.side, tuple(countries[p] for p in top), int(usual_count))


def _unique(options: list[list[str]], largest_members: list[str]) -> tuple[str, ...]:
    """Give each group the first of its ever longer names that no other group has."""
    ladders = [
        [*texts, f"{texts[0]} (with {member})", f"{texts[0]} (group {number})"]
        for number, (texts, member) in enumerate(zip(options, largest_members, strict=True), 1)
    ]
    names = [ladder[0] for ladder in ladders]
    for step in range(1, len(ladders[0])):
        uses = Counter(names)
        names = [
            name if uses[name] == 1 else ladder[step]
            for name, ladder in zip(names, ladders, strict=True)
        ]
    return tuple(name[0].upper() + name[1:] for name in names)
