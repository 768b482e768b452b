"""Finds the most telling thing that is true of most of a cluster's members in a year."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.trade.matrix import TradeMatrix
from krafty_lib.trade.places import PLACES, POSITION_OF, lies_in
from krafty_lib.trade.results import Claim, Role

Flags = NDArray[np.bool_]

# "From Brazil" is true of a member that has at least this share of its trade from there.
MAIN_SHARE = 0.4
# Each partner that is named has at least this share with most of the members.
LEAST_SHARE = 0.05
# An exporter sells, and a buyer buys, at least this share of all that it trades.
ROLE_SHARE = 1 / 3
# Fewer countries than this are called by their own names, and not by a place's.
FEWEST_FOR_A_PLACE = 3

# What a detail is worth, in the share of members that a name may lose for it.
PARTNERS_WORTH = (0.45, 0.4, 0.3)
PLACE_WORTH = 0.3
ROLE_WORTH = 0.15


@dataclass(frozen=True, eq=False)
class Facts:
    """A year's trade, as claims are checked against it. `flows` has exporters in rows.

    With `is_one_sided`, any sale makes an exporter and any purchase a buyer.
    """

    matrix: TradeMatrix
    flows: Floats
    is_one_sided: bool = False

    @cached_property
    def in_place(self) -> Flags:
        """(countries, places)"""
        joined = b"".join(map(lies_in, self.matrix.traders))
        return np.frombuffer(joined, dtype=np.bool_).reshape(-1, len(PLACES))

    @cached_property
    def position_of(self) -> dict[int, int]:
        return {code: at for at, code in enumerate(self.matrix.countries.tolist())}

    @cached_property
    def totals(self) -> dict[Role, Floats]:
        sold, bought = self.flows.sum(axis=1), self.flows.sum(axis=0)
        return {"exporters": sold, "buyers": bought, "traders": sold + bought}

    def shares(self, role: Role, members: Ints) -> Floats:
        """Each member's partners' shares in that role; a row of zeros if it lacks the role."""
        totals = self.totals[role][members]
        least = 0 if self.is_one_sided else ROLE_SHARE * self.totals["traders"][members]
        sold = self.flows[members] if role != "buyers" else 0
        bought = self.flows.T[members] if role != "exporters" else 0
        shares: Floats = np.add(sold, bought) / np.where(totals > least, totals, np.inf)[:, None]
        return shares

    def check(self, claim: Claim, members: Ints) -> tuple[Flags, Flags]:
        """Of which members the claim's trade is true, and of which its place as well."""
        shares = self.shares(claim.role, members)
        if claim.partners:
            known = [self.position_of[code] for code in claim.partners if code in self.position_of]
            shares = shares[:, known]
            is_had = len(known) == len(claim.partners) and _most_have(shares).all()
            shares = shares * is_had
        elif claim.partner_place:
            shares = shares[:, self.in_place[:, POSITION_OF[claim.partner_place]]]
        trades_so = shares.sum(axis=1) >= MAIN_SHARE
        lies_there = self.in_place[members, POSITION_OF[claim.place]] if claim.place else True
        return trades_so, trades_so & lies_there

    def best_claim(self, members: Ints, roles: tuple[Role, ...]) -> tuple[float, Claim]:
        """The best claim that fits most members, with its score: that share plus its worth."""
        found = [self._best_in_role(members, role) for role in roles]
        return max(found, key=lambda scored: scored[0])

    def worth(self, claim: Claim) -> float:
        places = [POSITION_OF[noun] for noun in (claim.place, claim.partner_place) if noun]
        worth = self._place_worths[places].sum() + ROLE_WORTH * (claim.role != "traders")
        worth += PARTNERS_WORTH[len(claim.partners) - 1] if claim.partners else 0
        return float(worth - claim.is_mixed)

    @cached_property
    def _place_worths(self) -> Floats:
        """A place says less the more of the year's traders it holds."""
        worths: Floats = PLACE_WORTH * (1 - np.sqrt(self.in_place.mean(axis=0)))
        return worths

    def _best_in_role(self, members: Ints, role: Role) -> tuple[float, Claim]:
        shares = self.shares(role, members)
        common = np.flatnonzero(_most_have(shares))
        top = common[np.argsort(-shares[:, common].sum(axis=0), kind="stable")][
            : len(PARTNERS_WORTH)
        ]
        # A column for each thing that could be said of their trade, and for each place, or none.
        by_place = shares @ self.in_place
        covered = np.column_stack([shares.sum(axis=1), by_place, shares[:, top].cumsum(axis=1)])
        trade_worths = np.concatenate(
            [[-float(role != "exporters")], self._place_worths, PARTNERS_WORTH[: len(top)]]
        )
        lie_in = np.column_stack([np.ones(len(members)), self.in_place[members]])
        lie_in[:, 1:] *= len(members) >= FEWEST_FOR_A_PLACE
        fits = lie_in.T @ (covered >= MAIN_SHARE) / len(members)
        scores = fits + np.append(0, self._place_worths)[:, None] + trade_worths
        scores = np.where(fits > 0.5, scores + ROLE_WORTH * (role != "traders"), -np.inf).round(9)
        place, trade = divmod(int(scores.argmax()), scores.shape[1])
        claim = Claim(
            role,
            place=PLACES[place - 1].noun if place else None,
            partners=tuple(self.matrix.countries[top[: max(trade - len(PLACES), 0)]].tolist()),
            partner_place=PLACES[trade - 1].noun if 0 < trade <= len(PLACES) else None,
        )
        return float(scores[place, trade]), claim


def _most_have(shares: Floats) -> Flags:
    have: Flags = 2 * (shares >= LEAST_SHARE).sum(axis=0) > len(shares)
    return have
