"""Checks what names claim against a year's trade, and finds the most telling claims that hold.

All of a year's clusters are done at once: a call to NumPy for each would cost more than the fit.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from krafty_lib.method.arrays import Bools, Floats, Ints, indicators
from krafty_lib.trade.matrix import TradeMatrix
from krafty_lib.trade.places import PLACES, POSITION_OF, lies_in
from krafty_lib.trade.results import Claim, Role

ROLES: tuple[Role, ...] = ("buyers", "exporters", "traders")

# "From Brazil" is true of a member that has at least this share of its imports from there.
MAIN_SHARE = 0.5
# Each partner that is named has at least this share with most of the members.
LEAST_SHARE = 0.05
# An exporter sells, and a buyer buys, more than this share of all that it trades.
ROLE_SHARE = 1 / 3
# A claim is first made of more than this share of the members, so that it is likely to stay true.
NEW_CLAIM_FIT = 0.58
# For the same reason they need this much more than the main share, divided by their number.
NEW_CLAIM_MARGIN = 0.2
# Fewer countries than this are called by their own names, and not by a place's.
FEWEST_FOR_A_PLACE = 3

# What each detail is worth, as the share of its members that a name may cease to fit for it.
PARTNERS_WORTH = np.array([0.55, 0.52, 0.45])  # for one, two and three partners
PLACE_WORTH = 0.14  # times the logarithm of how few traders lie there, up to a partner's
ROLE_WORTH = np.array([0.15, 0.15, 0])
MIXED_WORTH = np.array([-0.25, 0, -0.25])


@dataclass(frozen=True, eq=False)
class ClaimChecks:
    """For each country, whether its cluster's claim is true of its trade, and of its place too.

    A claim scores its worth plus the share of the cluster that it fits, counted half by members
    and half by their trade. It scores -inf unless it fits most members.
    """

    trades_so: Bools
    fits: Bools
    scores: Floats


class Facts:
    """A year's trade, as each country's partners in each of `ROLES`.

    Places are numbered from 1 in the order of `PLACES`, and place 0 is anywhere.
    """

    def __init__(self, matrix: TradeMatrix, flows: Floats) -> None:
        self.matrix, n = matrix, len(flows)
        self.codes: list[int] = matrix.countries.tolist()
        self.position_of = {code: at for at, code in enumerate(self.codes)}
        # The last column is a partner that nobody has.
        self._shares = np.zeros((len(ROLES), n, n + 1))
        self._shares[0, :, :n], self._shares[1, :, :n] = flows.T, flows
        np.add(self._shares[0], self._shares[1], out=self._shares[2])
        self.totals: Floats = self._shares.sum(axis=2)
        self._shares /= np.where(self.totals > 0, self.totals, 1)[:, :, None]
        self._has_partner = (self._shares >= LEAST_SHARE).astype(np.float32)
        in_place = np.frombuffer(b"".join(map(lies_in, matrix.traders)), dtype=np.uint8)
        self._in_place = np.column_stack([np.ones(n), in_place.reshape(n, -1)])
        self._by_place = self._shares[:, :, :n] @ self._in_place
        rarity = np.log(n / np.maximum(self._in_place.sum(axis=0), 1))
        self._place_worths = np.minimum(PLACE_WORTH * rarity, PARTNERS_WORTH.min())
        # By role, the worth of saying nothing of the partners, their place, or one to three.
        details = np.append(self._place_worths[1:], PARTNERS_WORTH)
        self._trade_worths = np.column_stack([MIXED_WORTH, np.tile(details, (len(ROLES), 1))])
        self._trade_worths += ROLE_WORTH[:, None]

    def judge(self, claims: Sequence[Claim], labels: Ints, is_one_sided: bool) -> ClaimChecks:
        """Check each cluster's claim. On one side alone, any trade gives a country the role."""
        rows, sizes, members = np.arange(len(labels)), np.bincount(labels), _members(labels)
        role, place, partner_place, n_partners, *named = np.array(list(map(self._encode, claims))).T
        partners = np.array(named).T
        shares = self._shares[role[labels, None], rows[:, None], partners[labels]]
        n_having = members @ (shares >= LEAST_SHARE)
        are_had = (2 * n_having > sizes[:, None]).sum(axis=1) == n_partners
        in_region = self._by_place[role[labels], rows, partner_place[labels]]
        covered = np.where(n_partners[labels], shares.sum(axis=1), in_region)
        has_role = self._has_role(is_one_sided)[role[labels], rows]
        trades_so = (covered >= MAIN_SHARE) & has_role & are_had[labels]
        fits = trades_so & (self._in_place[rows, place[labels]] > 0)

        detail = np.where(n_partners, len(PLACES) + n_partners, partner_place)
        worth = self._trade_worths[role, detail] + self._place_worths[place]
        by_count, by_trade = self._weights(labels) * fits @ members.T
        return ClaimChecks(trades_so, fits, _score(by_count, by_trade, worth, 0.5))

    def best_claims(self, labels: Ints, only_role: Role | None) -> tuple[list[Claim], Floats]:
        """Each cluster's best claim, and its score. A claim about one side names no place."""
        at = ROLES.index(only_role) if only_role else 0
        roles = slice(at, at + 1) if only_role else slice(None)
        shares, members = self._shares[roles], _members(labels)
        sizes = members.sum(axis=1, keepdims=True)
        is_common = members.astype(np.float32) @ self._has_partner[roles] > sizes / 2
        ranked = np.where(is_common, members @ shares, 0)
        top = np.argsort(-ranked, axis=2, kind="stable")[:, :, : len(PARTNERS_WORTH)]
        by_partners = np.take_along_axis(shares, top[:, labels], axis=2).cumsum(axis=2)
        by_partners *= np.take_along_axis(is_common, top, axis=2)[:, labels]

        # What could be said of their trade: nothing, a place of partners, or the top partners.
        needed = (MAIN_SHARE + NEW_CLAIM_MARGIN / sizes)[labels]
        holds = np.concatenate([self._by_place[roles], by_partners], axis=2) >= needed
        holds &= self._has_role(bool(only_role))[roles, :, None]
        trade_worths = self._trade_worths[roles, : holds.shape[2]]
        # Where most of them could be said to lie.
        has_most = 2 * members @ self._in_place > sizes
        has_most[:, 1:] &= (sizes >= FEWEST_FOR_A_PLACE) & (not only_role)
        label, place = has_most.nonzero()
        placed = members[label] * self._in_place.T[place]
        by_count, by_trade = (placed * self._weights(labels)[:, None, None]) @ holds.astype(float)
        worths = trade_worths[:, None] + self._place_worths[place, None]
        scores = _score(by_count, by_trade, worths, NEW_CLAIM_FIT)

        by_option = scores.transpose(1, 0, 2).reshape(len(label), -1)
        order = np.lexsort((-by_option.max(axis=1), label))
        best = order[np.searchsorted(label, np.arange(len(members)))]
        role, trade = np.divmod(by_option[best].argmax(axis=1), holds.shape[2])
        partners = top[role, np.arange(len(members))]
        options = zip(*(x.tolist() for x in (role + at, place[best], trade, partners)), strict=True)
        return [self._decode(*option) for option in options], by_option[best].max(axis=1)

    def _weights(self, labels: Ints) -> Floats:
        """Each country's share of its cluster's members, and of its trade."""
        trade = self.totals[2]
        return np.array(
            [1 / np.bincount(labels)[labels], trade / np.bincount(labels, trade)[labels]]
        )

    def _has_role(self, is_one_sided: bool) -> Bools:
        has_role: Bools = self.totals > (0 if is_one_sided else ROLE_SHARE) * self.totals[2]
        return has_role

    def _encode(self, claim: Claim) -> list[int]:
        partners = [self.position_of.get(code, -1) for code in claim.partners]
        places = [
            POSITION_OF.get(noun or "", -1) + 1 for noun in (claim.place, claim.partner_place)
        ]
        padding = [-1] * (len(PARTNERS_WORTH) - len(partners))
        return [ROLES.index(claim.role), *places, len(partners), *partners, *padding]

    def _decode(self, role: int, place: int, trade: int, top: list[int]) -> Claim:
        partners = top[: max(trade - len(PLACES), 0)]
        return Claim(
            ROLES[role],
            place=PLACES[place - 1].noun if place else None,
            partners=tuple(self.codes[position] for position in partners),
            partner_place=PLACES[trade - 1].noun if 0 < trade <= len(PLACES) else None,
        )


def _members(labels: Ints) -> Floats:
    return indicators(labels).astype(float)


def _score(by_count: Floats, by_trade: Floats, worth: Floats, least: float) -> Floats:
    return np.where(by_count > least + 1e-9, (by_count + by_trade) / 2 + worth, -np.inf).round(9)
