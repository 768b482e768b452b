"""Names that say who is in a cluster and what they share: "Pacific buyers from Australia"."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.trade.claims import ROLES, Facts
from krafty_lib.trade.places import PLACES, POSITION_OF, lies_in
from krafty_lib.trade.results import Claim, Role
from krafty_lib.words import listed

PREPOSITIONS: dict[Role, str] = {"exporters": "to", "buyers": "from", "traders": "with"}
FEW: dict[Role, str] = {"exporters": "Few exports", "buyers": "Few imports"}

# A cluster keeps a name that still fits most of its members, unless another scores this much more.
NAME_LOYALTY = 0.2
# If its members overlap this much with last year's, no better name replaces one that says who they
# are or whom they trade with, and a vaguer one gives way only to a far better.
SAME_MEMBERS = 0.75
VAGUE_NAME_LOYALTY = 0.3
MOST_LEADERS = 3
# A member is named as a leader with this share of the largest's trade. Leaders stay in the name
# while each has half of that share, and one has twice it.
LEADER_SHARE = 1 / 3


@dataclass(frozen=True, eq=False)
class Named:
    """A year's clusters in the order of falling trade, and each country's position in that."""

    labels: Ints
    ids: list[int]
    claims: list[Claim]
    names: list[str]


class Namer:
    """Names the joint clusters, or those of the side of `only_role`, one year after another."""

    def __init__(self, only_role: Role | None = None) -> None:
        self._only_role = only_role
        self._claims: dict[int, Claim] = {}
        self._members: dict[int, set[int]] = {}

    def name(self, facts: Facts, row_ids: Ints, published: Mapping[int, Claim]) -> Named:
        """Give each cluster a name of its own: the published one or last year's, while it holds."""
        trade = facts.totals[ROLES.index(self._only_role or "traders")]
        labels = by_trade(row_ids, trade)
        members: list[list[int]] = [[] for _ in range(labels.max() + 1)]
        for position, label in enumerate(labels.tolist()):
            members[label].append(position)
        ids = [int(row_ids[group[0]]) for group in members]
        earlier = [published.get(id_) or self._claims.get(id_) for id_ in ids]
        codes = [{facts.codes[at] for at in group} for group in members]
        are_settled = [
            id_ in published or _overlap(now, self._members.get(id_, set())) >= SAME_MEMBERS
            for id_, now in zip(ids, codes, strict=True)
        ]
        self._members = dict(zip(ids, codes, strict=True))
        claims = self._choose(facts, labels, earlier, are_settled)
        is_idle = 2 * np.bincount(labels, trade > 0) <= np.bincount(labels)

        wording, names = _Wording(facts), [""] * len(ids)
        taken: set[frozenset[str]] = set()
        # Those that keep their claims go first, so that a newcomer gives way in a clash.
        for label in sorted(range(len(ids)), key=lambda label: claims[label] != earlier[label]):
            claim, group = claims[label], members[label]
            if claim.leaders or len(group) == 1 or _is_vague(claim):
                claim = wording.with_leaders(claim, group)
            text = FEW[claim.role] if is_idle[label] else wording.word(claim, len(group))
            # Names that differ only in the order of their partners would read as the same.
            if (words := _words(text)) in taken:
                claim = wording.with_leaders(claim, group)
                text = wording.word(claim, len(group))
                words = _words(text)
            claims[label], names[label] = claim, text
            taken.add(words)
        self._claims = dict(zip(ids, claims, strict=True))
        return Named(labels, ids, claims, names)

    def _choose(
        self, facts: Facts, labels: Ints, earlier: list[Claim | None], are_settled: list[bool]
    ) -> list[Claim]:
        best, scores = facts.best_claims(labels, self._only_role)
        old = [claim or new for claim, new in zip(earlier, best, strict=True)]
        old_scores = facts.judge(old, labels, bool(self._only_role)).scores
        says_little = [claim.is_mixed or not (claim.place or claim.partners) for claim in old]
        loyalty = np.where(says_little & (np.bincount(labels) > 1), VAGUE_NAME_LOYALTY, np.inf)
        keeps = old_scores > scores - np.where(are_settled, loyalty, NAME_LOYALTY)
        return [kept if keep else new for kept, new, keep in zip(old, best, keeps, strict=True)]


def by_trade(ids: Ints, trade: Floats) -> Ints:
    """Number the groups from 0 by falling trade; of equals, the one with the first row is first."""
    _, first_rows, labels = np.unique(ids, return_index=True, return_inverse=True)
    ranks: Ints = np.argsort(np.lexsort((first_rows, -np.bincount(labels, trade))))[labels]
    return ranks


def _overlap(a: set[int], b: set[int]) -> float:
    shared = len(a & b)
    return shared / (len(a) + len(b) - shared)


def _words(name: str) -> frozenset[str]:
    return frozenset(name.replace(",", "").split())


def _is_vague(claim: Claim) -> bool:
    """Whether only its leaders could tell a reader who is meant."""
    return not (claim.place or (claim.role == "buyers" and claim.partners))


class _Wording:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._totals: dict[Role, list[float]] = dict(zip(ROLES, facts.totals.tolist(), strict=True))

    def with_leaders(self, claim: Claim, members: list[int]) -> Claim:
        totals, traders = self._totals[claim.role], self._facts.matrix.traders
        if claim.place:
            members = [at for at in members if lies_in(traders[at])[POSITION_OF[claim.place]]]
        sizes = {self._facts.codes[at]: totals[at] for at in members}
        least = LEADER_SHARE * max(sizes.values())
        named = [sizes.get(code, -1) for code in claim.leaders]
        if named and min(named) >= least / 2 and max(named) >= 2 * least:
            return claim
        largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:MOST_LEADERS]
        return replace(claim, leaders=tuple(code for code in largest if sizes[code] >= least))

    def word(self, claim: Claim, n_members: int) -> str:
        whom = claim.partner_place or self._called(claim.partners)
        is_within = whom == claim.place
        trade = whom and f" {'within' if is_within else PREPOSITIONS[claim.role]} {whom}"
        if n_members == 1:
            return f"{self._called(claim.leaders)}, {claim.role.removesuffix('s')}{trade}"
        who = ["mixed"] if claim.is_mixed else []
        if claim.place and not is_within:
            who.append(PLACES[POSITION_OF[claim.place]].adjective)
        text = " ".join([*who, claim.role]) + trade
        if claim.leaders:
            text += f"{',' if trade else ''} led by {self._called(claim.leaders)}"
        return text[0].upper() + text[1:]

    def _called(self, codes: tuple[int, ...]) -> str:
        traders, position_of = self._facts.matrix.traders, self._facts.position_of
        return listed(traders[position_of[code]].name for code in codes) if codes else ""
