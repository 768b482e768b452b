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

# An exporter sells, and a buyer buys, more than this share of all that it trades.
ROLE_SHARE = 1 / 3
# "From Brazil" is true of a member that has at least this share of its imports from there.
MAIN_SHARE = 0.5
# Each partner that is named has at least this share of the cluster's own trade.
PARTNER_SHARE = 0.1

# Whatever is said must be true of most members, of the largest, and of this share of their trade.
# A wrong continent is the most glaring error, and only buyers need their partners to be told apart.
ROLE_FIT = 0.75
PLACE_FIT = 0.97
PARTNERS_FIT = np.array([0.75, 0.95, 0.9])  # by role

# A more exact statement of the partners is preferred even if it is true of this much less trade:
# for one country, for two, and for a place divided by the root of how many traders lie there.
COUNTRY_WORTHS = (0.2, 0.15)
PLACE_WORTH = 0.3
# So is last year's statement, and last year's partners count this much more, so that names last.
HABIT = 0.08
PLACE_HABIT = 0.02
FAVOUR = 2


@dataclass(frozen=True, eq=False)
class Findings:
    """A claim for each cluster, and whether each part of it is true of each country."""

    claims: list[Claim]
    has_role: Bools
    is_in_place: Bools
    has_partners: Bools


class Facts:
    """A year's trade, in the forms that claims are checked against."""

    def __init__(self, matrix: TradeMatrix, flows: Floats) -> None:
        self.matrix, self._amounts = matrix, np.array([flows.T, flows, flows + flows.T])
        self.codes: list[int] = matrix.countries.tolist()
        self.position_of = {code: at for at, code in enumerate(self.codes)}
        self.totals: Floats = self._amounts.sum(axis=2)
        self._in_place = np.array([lies_in(trader) for trader in matrix.traders])
        self._n_in_place = np.maximum(self._in_place.sum(axis=0), 1)

    def find(self, labels: Ints, only_role: Role | None, last: Sequence[Claim | None]) -> Findings:
        """The most exact claims that hold. With `only_role`, trade on the other side is ignored."""
        rows = np.arange(len(labels))
        poll = _Poll(labels, self.totals[ROLES.index(only_role or "traders")])
        has_roles = self.totals > (0 if only_role else ROLE_SHARE) * self.totals[2]
        roles = np.full(len(last), ROLES.index(only_role)) if only_role else self._roles(poll)
        has_role = has_roles[roles[labels], rows]

        was_said = np.zeros((len(last), len(PLACES)), bool)
        for label, claim in enumerate(last):
            if claim and claim.place:
                was_said[label, PLACES.index(claim.place)] = True
        can_be = (poll.fit(self._in_place) + PLACE_HABIT * was_said >= PLACE_FIT) & poll.has_many
        places = np.where(can_be, self._n_in_place * ~was_said, np.inf).argmin(axis=1)
        is_placed = can_be.any(axis=1)

        top, holds, scores = self._partner_options(poll, roles, has_role, last)
        options, has_option = scores.argmax(axis=1), np.isfinite(scores.max(axis=1))
        claims = [
            Claim(
                ROLES[role],
                place=PLACES[place] if place >= 0 else None,
                partners=tuple(self.codes[at] for at in partners[: option + 1] if option < 2),
                partner_place=PLACES[option - 2] if option >= 2 else None,
            )
            for role, place, option, partners in zip(
                roles.tolist(),
                np.where(is_placed, places, -1).tolist(),
                np.where(has_option, options, -1).tolist(),
                top.tolist(),
                strict=True,
            )
        ]
        is_in_place = self._in_place[rows, places[labels]] > 0
        return Findings(claims, has_role, is_in_place, holds[rows, options[labels]])

    def _roles(self, poll: "_Poll") -> Ints:
        """Buyers or exporters, whichever side is the larger, if that holds; or else traders."""
        sides = self.totals[:2]
        larger = (poll.members @ sides.T).argmax(axis=1)
        has_larger = (sides > ROLE_SHARE * self.totals[2])[larger[poll.labels], poll.rows]
        return np.where(poll.fit(has_larger[:, None])[:, 0] >= ROLE_FIT, larger, 2)

    def _partner_options(
        self, poll: "_Poll", roles: Ints, has_role: Bools, last: Sequence[Claim | None]
    ) -> tuple[Ints, Bools, Floats]:
        """Each cluster's two top partners, whom each option is true of, and each option's score.

        The options are the top partner, the top two, and each of `PLACES`.
        """
        amounts = self._amounts[roles[poll.labels], poll.rows]
        together = poll.members @ amounts
        together /= np.maximum(together.sum(axis=1, keepdims=True), 1e-300)
        worths = np.append(COUNTRY_WORTHS, PLACE_WORTH / np.sqrt(self._n_in_place))
        ranked, worths = together.round(9), np.tile(worths, (len(last), 1))
        habits = np.zeros_like(worths)
        for label, claim in enumerate(last):
            if claim and claim.partner_place:
                habits[label, 2 + PLACES.index(claim.partner_place)] += HABIT
            elif claim and claim.partners:
                habits[label, len(claim.partners) - 1] += HABIT
                for code in self.position_of.keys() & claim.partners:
                    ranked[label, self.position_of[code]] *= FAVOUR
        first = ranked.argmax(axis=1)
        ranked[np.arange(len(last)), first] = -1
        top = np.column_stack([first, ranked.argmax(axis=1)])
        least_shares = np.minimum.accumulate(np.take_along_axis(together, top, axis=1), axis=1)
        worths[:, :2][least_shares < PARTNER_SHARE] = -np.inf

        with_top = np.take_along_axis(amounts, top[poll.labels], axis=1).cumsum(axis=1)
        needed = (MAIN_SHARE - 1e-9) * self.totals[roles[poll.labels], poll.rows, None]
        holds = (np.hstack([with_top, amounts @ self._in_place]) >= needed) & has_role[:, None]
        fits = poll.fit(holds) + habits
        return top, holds, np.where(fits >= PARTNERS_FIT[roles, None], fits + worths, -np.inf)


class _Poll:
    """Weighs statements about the members of each cluster by their `trade`."""

    def __init__(self, labels: Ints, trade: Floats) -> None:
        self.labels, self.rows = labels, np.arange(len(labels))
        self.members = indicators(labels).astype(float)
        self._sizes = self.members.sum(axis=1, keepdims=True)
        # Two countries are called by their own names, and not by a place's.
        self.has_many = self._sizes > 2
        self._shares = self.members * trade
        self._largest = (self._shares + self.members).argmax(axis=1)
        self._shares /= np.maximum(self._shares.sum(axis=1, keepdims=True), 1e-300)

    def fit(self, holds: Bools | Floats) -> Floats:
        """For (n, m) truths, the (k, m) shares of trade; 0 unless most and the largest agree."""
        truths = holds.astype(float)
        is_general = (2 * self.members @ truths > self._sizes) * truths[self._largest]
        fits: Floats = (self._shares @ truths * is_general).round(9)
        return fits
