"""What can truly be said of each cluster: its members' role, their place, and their partners.

All of a year's clusters are done at once: a call to NumPy for each would cost more than the fit.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from krafty_lib.method.arrays import Bools, Floats, Ints, indicators
from krafty_lib.trade.matrix import TradeMatrix
from krafty_lib.trade.places import PLACES, lies_in
from krafty_lib.trade.results import Claim, Role

ROLES: tuple[Role, ...] = ("buyers", "exporters", "traders")
TRADERS = ROLES.index("traders")

# An exporter sells, and a buyer buys, more than this share of all that it trades.
ROLE_SHARE = 1 / 3
# "From Brazil" is true of a member that has at least this share of its imports from there.
MAIN_SHARE = 0.5
# Each partner that is named has at least this share of the cluster's own trade.
PARTNER_SHARE = 0.1

# Whatever is said must be true of most members, of the largest, and of this share of their trade.
# A wrong continent is the most glaring error, and buyers have most need of their partners' names.
ROLE_FIT = 0.75
PLACE_FIT = 0.97
PARTNERS_FIT = np.array([0.75, 0.95, 0.9])  # by role
# Fewer countries than this are called by their own names, and not by a place's. So is a cluster in
# which one country has this much of the trade.
FEWEST_FOR_A_PLACE = 4
DOMINANT_SHARE = 0.75

# A more exact statement of the partners is preferred even if it is true of this much less trade:
# for one country, for two, and for a place, divided by the root of how many traders lie there.
COUNTRY_WORTHS = (0.32, 0.23)
PLACE_WORTH = 0.5

# So that names last, what was said last year is credited with this much more trade, and the
# partners that it named count this many times their size.
PLACE_HABIT = 0.02
PARTNERS_HABIT = 0.08
PARTNERS_FAVOUR = 2


@dataclass(frozen=True, eq=False)
class Findings:
    """A claim for each cluster, and whether each part of it is true of each country."""

    claims: list[Claim]
    has_role: Bools
    is_in_place: Bools
    has_partners: Bools


class YearTrade:
    """A year's trade, in the forms that claims are checked against. `totals` is (roles, n)."""

    def __init__(self, matrix: TradeMatrix, flows: Floats) -> None:
        self.codes: list[int] = matrix.countries.tolist()
        self.name_of = dict(zip(self.codes, matrix.names, strict=True))
        self.position_of = {code: at for at, code in enumerate(self.codes)}
        self._amounts = np.array([flows.T, flows, flows + flows.T])
        self.totals: Floats = self._amounts.sum(axis=2)
        self._in_place = np.array([lies_in(trader) for trader in matrix.traders])
        self._n_in_place = np.maximum(self._in_place.sum(axis=0), 1)

    def find(self, labels: Ints, only_role: Role | None, last: Sequence[Claim]) -> Findings:
        """The most exact claims that hold, given each cluster's `last` one.

        With `only_role`, the other side's trade is ignored, and so is where the members lie.
        """
        side = ROLES.index(only_role or "traders")
        poll, rows = _Poll(labels, self.totals[side]), np.arange(len(labels))
        if only_role:
            roles, places = np.full(len(last), side), np.full(len(last), -1)
            has_role = self.totals[side] > 0
        else:
            has_roles = self.totals > ROLE_SHARE * self.totals[TRADERS]
            roles, places = self._roles(poll, has_roles), self._places(poll, last)
            has_role = has_roles[roles[labels], rows]
        top, options, has_partners = self._partners(poll, roles, has_role, last)
        found = zip(*(each.tolist() for each in (roles, places, options, top)), strict=True)
        claims = [self._claim(*each) for each in found]
        return Findings(claims, has_role, self._in_place[rows, places[labels]] > 0, has_partners)

    def _roles(self, poll: "_Poll", has_roles: Bools) -> Ints:
        """Buyers or exporters, whichever side is the larger, if that holds; or else traders."""
        larger = (poll.members @ self.totals[:TRADERS].T).argmax(axis=1)
        fits = poll.fit(has_roles.T)[np.arange(len(larger)), larger]
        return np.where(fits >= ROLE_FIT, larger, TRADERS)

    def _places(self, poll: "_Poll", last: Sequence[Claim]) -> Ints:
        """Last year's place if it holds, or else the smallest that does, or else -1."""
        said = np.array([PLACES.index(claim.place) if claim.place else -1 for claim in last])
        was_said = indicators(said, len(PLACES)).T
        holds = poll.fit(self._in_place) + PLACE_HABIT * was_said >= PLACE_FIT
        is_spread = poll.shares.max(axis=1, keepdims=True) < DOMINANT_SHARE
        holds &= (poll.sizes >= FEWEST_FOR_A_PLACE) & is_spread
        best = np.where(holds, self._n_in_place * ~was_said, np.inf).argmin(axis=1)
        return np.where(holds.any(axis=1), best, -1)

    def _partners(
        self, poll: "_Poll", roles: Ints, has_role: Bools, last: Sequence[Claim]
    ) -> tuple[Ints, Ints, Bools]:
        """Each cluster's two top partners, its best option or -1, and whom that is true of.

        The options are the top partner, the top two, and then each of `PLACES`.
        """
        clusters, rows = np.arange(len(last)), np.arange(len(has_role))
        amounts, totals = (each[roles[poll.labels], rows] for each in (self._amounts, self.totals))
        shares = poll.members @ amounts / np.maximum(poll.members @ totals, 1e-300)[:, None]
        ranked, habits = shares.round(9), np.zeros((len(last), 2 + len(PLACES)))
        for label, claim in enumerate(last):
            if claim.partner_place:
                habits[label, 2 + PLACES.index(claim.partner_place)] = PARTNERS_HABIT
            elif claim.partners:
                habits[label, len(claim.partners) - 1] = PARTNERS_HABIT
                for code in self.position_of.keys() & claim.partners:
                    ranked[label, self.position_of[code]] *= PARTNERS_FAVOUR
        first = ranked.argmax(axis=1)
        ranked[clusters, first] = -1
        top = np.column_stack([first, ranked.argmax(axis=1)])

        with_top = amounts[rows[:, None], top[poll.labels]].cumsum(axis=1)
        covered = np.hstack([with_top, amounts @ self._in_place])
        holds = (covered >= (MAIN_SHARE - 1e-9) * totals[:, None]) & has_role[:, None]
        fits = poll.fit(holds) + habits
        fits[:, :2] *= np.minimum.accumulate(shares[clusters[:, None], top], 1) >= PARTNER_SHARE
        is_true = fits >= PARTNERS_FIT[roles, None]
        by_place = np.minimum(PLACE_WORTH / np.sqrt(self._n_in_place), min(COUNTRY_WORTHS))
        worths = np.append(COUNTRY_WORTHS, by_place)
        best = ((fits + worths) * is_true).argmax(axis=1)
        return top, np.where(is_true.any(axis=1), best, -1), holds[rows, best[poll.labels]]

    def _claim(self, role: int, place: int, option: int, top: list[int]) -> Claim:
        return Claim(
            ROLES[role],
            place=PLACES[place] if place >= 0 else None,
            partners=tuple(self.codes[at] for at in top[: option + 1]) if option < 2 else (),
            partner_place=PLACES[option - 2] if option >= 2 else None,
        )


class _Poll:
    """Weighs statements about the members of each cluster by their `trade`."""

    def __init__(self, labels: Ints, trade: Floats) -> None:
        self.labels, self.members = labels, indicators(labels).astype(float)
        self.sizes = self.members.sum(axis=1, keepdims=True)
        self._largest = (self.members * (1 + trade)).argmax(axis=1)
        self.shares = self.members * trade / np.maximum(self.members @ trade, 1e-300)[:, None]

    def fit(self, holds: Bools | Floats) -> Floats:
        """For (n, m) truths, the (k, m) shares of trade; 0 unless most and the largest agree."""
        truths = holds.astype(float)
        is_general = (self.members @ truths > self.sizes / 2) * truths[self._largest]
        fits: Floats = (self.shares @ truths * is_general).round(9)
        return fits
