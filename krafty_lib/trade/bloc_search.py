"""The search for blocs: k-means in which a country may stay out, with no random start.

A country joins its nearest centre if that lies within its reach, and gains the reach less the
squared distance. The search maximises the weighted sum of gains. It places centres greedily,
settles them by EM, and then swaps centres for new ones for as long as that pays.
"""

from dataclasses import dataclass

import numpy as np

from krafty_lib.method.arrays import Floats, Ints

# Memberships are soft over this much squared distance. Hard ones make many more local optima,
# between which a little noise then picks.
SOFTNESS = 0.04

# A trial centre is the mean of the profiles whose cosine with one country's passes this.
NEIGHBOUR_COSINE = 0.5

# Centres closer than this, in squared distance, are one bloc cut in two.
SMALLEST_GAP = 0.1

# A giant whose cosine with the rest of its bloc is below this gets a centre of its own, unless
# it already makes up nearly all of one. The cap keeps K low where many giants go their own ways.
MISFIT_COSINE = 0.45
ALONE_ALREADY = 0.9
MOST_MISFITS = 4

# Each round of swaps tries this many new centres in place of each of the weakest old ones.
SWAP_IN = 4
SWAP_OUT = 6
MAX_SWAPS = 6

MAX_EM_STEPS = 20
# In gain per country: below this, a step or a swap changes nothing that matters.
TOLERANCE = 1e-4


def find_centres(profiles: Floats, weights: Floats, reach: Floats, k: int, giants: Ints) -> Floats:
    """Return centres for (countries, partners) profiles of length one.

    There are at most `k`, and a few more for `giants`, largest first, that are unlike their blocs.
    """
    search = _Search(profiles @ profiles.T, weights / weights.sum(), reach)
    neighbours = _rows_summing_to_one(np.maximum(search.cosines - NEIGHBOUR_COSINE, 0) * weights)
    trials = search.gains(neighbours)

    first = search.most_useful(trials, np.zeros(len(weights)), k)
    blends, score = search.settle(neighbours[first][None])
    for _ in range(MAX_SWAPS):
        swapped, swapped_score = search.settle(search.swaps(blends, neighbours, trials))
        if swapped_score <= score + TOLERANCE:
            break
        blends, score = swapped, swapped_score
    for giant in giants:
        if len(blends) < k + MOST_MISFITS and search.is_misfit(blends, giant):
            own = np.arange(len(weights)) == giant
            blends, _ = search.settle(np.vstack([blends, own])[None])
    while (spare := search.spare_centre(blends)) is not None:
        blends, _ = search.settle(np.delete(blends, spare, axis=0)[None])
    centres: Floats = blends @ profiles
    return centres


@dataclass(frozen=True, eq=False)
class _Search:
    """A centre is held as a blend: the part that each country's profile has in it."""

    cosines: Floats
    weights: Floats
    reach: Floats

    def gains(self, blends: Floats) -> Floats:
        """Each country's gain from each centre, in the shape of (..., countries) `blends`."""
        products = (blends.reshape(-1, len(self.reach)) @ self.cosines).reshape(blends.shape)
        squared_lengths = (products * blends).sum(axis=-1, keepdims=True)
        gains: Floats = 2 * products - squared_lengths + (self.reach - 1)
        return gains

    def most_useful(self, trials: Floats, held: Floats, count: int) -> list[int]:
        """Pick, one by one, the trial centres that add most to the gains already `held`."""
        picked = []
        for _ in range(count):
            picked.append(int((np.maximum(trials, held) @ self.weights).argmax()))
            held = np.maximum(held, trials[picked[-1]])
        return picked

    def settle(self, starts: Floats) -> tuple[Floats, float]:
        """Run EM from (starts, k, countries) blends; return the best and its score."""
        scores = np.full(len(starts), -np.inf)
        blends, moving = starts.copy(), np.arange(len(starts))
        for _ in range(MAX_EM_STEPS):
            gains = self.gains(blends[moving])
            best = gains.max(axis=1, keepdims=True, initial=0)
            odds = np.exp((gains - best) / SOFTNESS)
            totals = odds.sum(axis=1, keepdims=True) + np.exp(-best / SOFTNESS)
            blends[moving] = _rows_summing_to_one(odds * (self.weights / totals))
            before = scores[moving]
            scores[moving] = (best + SOFTNESS * np.log(totals))[:, 0] @ self.weights
            moving = moving[scores[moving] > before + TOLERANCE]
            if not moving.size:
                break
        return blends[scores.argmax()], float(scores.max())

    def swaps(self, blends: Floats, neighbours: Floats, trials: Floats) -> Floats:
        """Copies of `blends`, each with one weak centre replaced by one useful trial."""
        gains = self.gains(blends)
        added = self.most_useful(trials, gains.max(axis=0, initial=0), SWAP_IN)
        removed = np.argsort(self._worth(gains), kind="stable")[:SWAP_OUT]
        starts = np.tile(blends, (len(removed), len(added), 1, 1))
        starts[np.arange(len(removed)), :, removed] = neighbours[added]
        return starts.reshape(-1, *blends.shape)

    def is_misfit(self, blends: Floats, country: int) -> bool:
        """Whether a country has little in common with the rest of its nearest bloc."""
        rest = blends[self.gains(blends)[:, country].argmax()].copy()
        if rest[country] > ALONE_ALREADY:
            return False
        rest[country] = 0
        products = self.cosines @ rest
        return bool(products[country] < MISFIT_COSINE * np.sqrt(products @ rest))

    def spare_centre(self, blends: Floats) -> int | None:
        """The weakest centre that has a twin or no members, if there is one."""
        products = blends @ self.cosines @ blends.T
        gaps = products.diagonal() + products.diagonal()[:, None] - 2 * products
        worth = self._worth(self.gains(blends))
        is_spare = ((gaps < SMALLEST_GAP).sum(axis=1) > 1) | (worth <= 0)
        if len(blends) == 1 or not is_spare.any():
            return None
        return int(np.where(is_spare, worth, np.inf).argmin())

    def _worth(self, gains: Floats) -> Floats:
        """What the members of each centre would lose without it."""
        second, best = np.sort(np.vstack([gains, np.zeros((2, gains.shape[1]))]), axis=0)[-2:]
        losses = (best - second) * self.weights
        return np.bincount(gains.argmax(axis=0), losses, len(gains)).astype(float)


def _rows_summing_to_one(rows: Floats) -> Floats:
    scaled: Floats = rows / rows.sum(axis=-1, keepdims=True)
    return scaled
