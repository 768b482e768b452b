"""Names that say who is in a cluster and what they share: "Pacific buyers from Australia".

A name begins with a place or a country that no other of its year begins with, where there is room.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from krafty_lib.method.arrays import Bools, Floats, Ints
from krafty_lib.text.words import listed
from krafty_lib.trade.claims import ROLES, Findings, YearTrade
from krafty_lib.trade.results import Claim, Role

PREPOSITIONS: dict[Role, str] = {"exporters": "to", "buyers": "from", "traders": "with"}
FEW: dict[Role, str] = {"exporters": "Few exports", "buyers": "Few imports"}

# A name says less sooner than pass this many characters, which fit on one line of a legend.
MAX_LENGTH = 48
MOST_LEADERS = 3
# A member is named as a leader with this share of the largest's trade.
LEADER_SHARE = 0.1
# Last year's leaders count this many times their size, so that they and their order last.
LEADERS_FAVOUR = (4, 3, 2)


@dataclass(frozen=True, eq=False)
class Named:
    """A year's clusters in the order of falling trade, and each country's position in that.

    `fits` tells whether each country's cluster has a name that is true of it.
    """

    labels: Ints
    ids: list[int]
    claims: list[Claim]
    names: list[str]
    fits: Bools


class Namer:
    """Names the joint clusters, or those of the side of `only_role`, one year after another."""

    def __init__(self, only_role: Role | None = None) -> None:
        self._only_role = only_role
        self._last: dict[int, Claim] = {}

    def name(self, facts: YearTrade, row_ids: Ints) -> Named:
        trade = facts.totals[ROLES.index(self._only_role or "traders")]
        labels = by_trade(row_ids, trade)
        ids = np.zeros(labels.max() + 1, int)
        ids[labels] = row_ids
        last = [self._last.get(id_, Claim(None)) for id_ in ids.tolist()]
        found = facts.find(labels, self._only_role, last)
        sizes = trade.copy()
        for claim in last:
            for code, favour in zip(claim.leaders, LEADERS_FAVOUR, strict=False):
                if code in facts.position_of:
                    sizes[facts.position_of[code]] *= favour
        order, ends = np.lexsort((-sizes, labels)).tolist(), np.bincount(labels).cumsum().tolist()
        members = [order[start:end] for start, end in pairwise([0, *ends])]

        wording = _Wording(facts, found, sizes)
        claims, names = map(list, zip(*map(wording.choose, found.claims, members), strict=True))
        if self._only_role:
            idle = np.flatnonzero(2 * np.bincount(labels, trade > 0) <= np.bincount(labels))
            if idle.size:
                names[idle[-1]] = FEW[self._only_role]
        self._last = dict(zip(ids.tolist(), claims, strict=True))
        return Named(labels, ids.tolist(), claims, names, _fits(facts, found, claims, labels))


def by_trade(ids: Ints, trade: Floats) -> Ints:
    """Number the groups from 0 by falling trade; of equals, the one with the first row is first."""
    _, first_rows, labels = np.unique(ids, return_index=True, return_inverse=True)
    ranks: Ints = np.argsort(np.lexsort((first_rows, -np.bincount(labels, trade))))[labels]
    return ranks


def _fits(facts: YearTrade, found: Findings, claims: list[Claim], labels: Ints) -> Bools:
    """A name that only lists countries is true of those alone."""
    said = [(claim.role, claim.place, claim.partners or claim.partner_place) for claim in claims]
    role, place, partners = np.array([list(map(bool, each)) for each in said])[labels].T
    fits: Bools = role & found.has_role & (found.is_in_place | ~place)
    fits &= found.has_partners | ~partners
    fits[[facts.position_of[code] for claim in claims for code in claim.leaders]] = True
    return fits


class _Wording:
    """Words one year's clusters, the largest first."""

    def __init__(self, facts: YearTrade, found: Findings, sizes: Floats) -> None:
        self._facts, self._sizes = facts, sizes.tolist()
        self._has_role, self._has_partners = found.has_role.tolist(), found.has_partners.tolist()
        # The places, and failing a place or a leader the partners, that names have begun with.
        self._openings: set[tuple[Role | None, object]] = set()

    def choose(self, found: Claim, members: list[int]) -> tuple[Claim, str]:
        """The first wording that is short enough, or else the last."""
        for claim in self._wordings(found, members):
            if len(name := self._word(claim, len(members))) <= MAX_LENGTH:
                break
        self._openings |= _openings(claim)
        return claim, name

    def _wordings(self, found: Claim, members: list[int]) -> Iterator[Claim]:
        """What could be said, from the most telling. `members` are in the order of their size."""
        role, unplaced = found.role, found._replace(place=None)
        is_free = found.place and self._openings.isdisjoint(_openings(found))
        if found.partners or found.partner_place:
            if is_free:
                yield found
            if is_free and role != "buyers":
                yield Claim(role, found.place)
            for leaders in self._leaders(members, self._has_partners, 1 if role == "buyers" else 2):
                yield unplaced._replace(leaders=leaders)
            if role != "exporters" and self._openings.isdisjoint(_openings(unplaced)):
                yield unplaced
        if is_free:
            yield Claim(role, found.place)
        # Most countries buy, so only exporters have their role in common.
        if role == "exporters":
            for leaders in self._leaders(members, self._has_role, MOST_LEADERS):
                yield Claim(role, leaders=leaders)
        for leaders in self._leaders(members, None, MOST_LEADERS):
            yield Claim(None, leaders=leaders)

    def _leaders(
        self, members: list[int], fits: list[bool] | None, most: int
    ) -> Iterator[tuple[int, ...]]:
        """Ever shorter lists of the largest members, all of which fit. None leaves just one out."""
        fitting = [at for at in members[: 2 * most] if not fits or fits[at]]
        large = [at for at in fitting if self._sizes[at] >= LEADER_SHARE * self._sizes[members[0]]]
        if len(members) <= MOST_LEADERS and all(not fits or fits[at] for at in members):
            yield tuple(self._facts.codes[at] for at in members)
        for count in range(min(most, len(large), len(members) - 2), 0, -1):
            yield tuple(self._facts.codes[at] for at in large[:count])

    def _word(self, claim: Claim, n_members: int) -> str:
        role, name_of = claim.role, self._facts.name_of
        leaders, partners = ([name_of[c] for c in each] for each in (claim.leaders, claim.partners))
        whom = claim.partner_place.noun if claim.partner_place else " and ".join(partners)
        trade = f" {PREPOSITIONS[role]} {whom}" if role and whom else ""
        if len(leaders) == n_members:
            text = listed(leaders)
            noun = role if role is None or n_members > 1 else role.removesuffix("s")
            # A full list says who they are even without their role.
            if trade or (noun and len(f"{text}, {noun}") <= MAX_LENGTH):
                text += f", {noun}{trade}"
        elif leaders:
            text = f"{', '.join(leaders)} and {f'other {role}{trade}' if role else 'others'}"
        elif claim.place and claim.place == claim.partner_place:
            text = f"{role} within {whom}"
        else:
            text = f"{claim.place.adjective if claim.place else ''} {role}{trade}".lstrip()
        return text[0].upper() + text[1:]


def _openings(claim: Claim) -> set[tuple[Role | None, object]]:
    """What a reader first tells the name by, unless that is its leaders, who are no other's."""
    if claim.leaders:
        return set()
    terms = [claim.place] if claim.place else claim.partners or [claim.partner_place]
    return {(claim.role, term) for term in terms}
