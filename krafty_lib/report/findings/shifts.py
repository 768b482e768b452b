"""The story of distant years: who gained and lost share, and which clusters' trade grew."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from krafty_lib.report.findings.cluster_chart import cluster_chart
from krafty_lib.report.findings.story import NO_CHART, Story, StoryFacts
from krafty_lib.report.queries.change import OTHER_SIDE, Shift, country_shares, shares_by
from krafty_lib.text.words import listed

# Shares of world trade move this much in an ordinary year.
NOTABLE_SHIFT = 0.02
# A headline names at most this many gainers or losers, each with at least half of the top's change.
MOST_NAMED = 2
# A country is easier to picture than a cluster, which is told only if it changed this much more.
CLUSTER_LEAD = 1.25


@dataclass(frozen=True)
class Party:
    """Those who gained, or lost: a cluster or a few countries. A headline names the `leaders`."""

    label: str
    leaders: Sequence[int]
    shift: Shift


@dataclass(frozen=True)
class Contest:
    """Who gained and lost most on one side of the trade, and every country's `shares`."""

    side: str
    shares: Mapping[int, Shift]
    gainers: Party
    losers: Party

    @property
    def named(self) -> list[int]:
        return [*self.gainers.leaders, *self.losers.leaders]

    @property
    def stake(self) -> float:
        """The share of world trade that passed from the losers to the gainers."""
        return min(self.gainers.shift.change, -self.losers.shift.change)


def shift_story(facts: StoryFacts) -> Story:
    contest = max((_contest(facts, side) for side in OTHER_SIDE), key=lambda each: each.stake)
    if contest.stake <= 0:
        return Story("The shares of sellers and buyers did not change", [], NO_CHART)
    if sum(_left_out(facts).values()) > 0.5:
        return Story("Most of the trade can't be compared", [], NO_CHART, _caveat(facts, contest))
    headline, finding = _market_taken(facts, contest) or (
        _headline(facts, contest),
        _shares(facts, contest),
    )
    pairs = shares_by(facts.routes, lambda route: (route.exporter_cluster, route.importer_cluster))
    changed = max(pairs, key=lambda pair: abs(pairs[pair].change))
    findings = [finding, _between_clusters(facts, changed, pairs[changed])]
    chart = cluster_chart(facts, contest.side, contest.named, changed)
    return Story(headline, findings, chart, _caveat(facts, contest))


def _contest(facts: StoryFacts, side: str) -> Contest:
    shares = country_shares(facts.routes, side)
    clusters = shares_by(facts.routes, lambda route: route.cluster(side))

    def names(codes: Sequence[int], sign: int) -> list[str]:
        return [facts.countries([c if sign > 0 else _as_it_was(facts, c, side)]) for c in codes]

    def party(sign: int) -> Party:
        """The countries that changed most, or else the cluster that changed more than they did."""
        gains = {code: sign * shift.change for code, shift in shares.items()}
        leaders = _leaders(gains, shares)
        named = [shares[code] for code in leaders]
        together = Shift(sum(one.before for one in named), sum(one.after for one in named))
        top = max(clusters, key=lambda one: sign * clusters[one].change)
        members = {route.country(side) for route in facts.routes if route.cluster(side) == top}
        if len(members) > 1 and sign * clusters[top].change > CLUSTER_LEAD * sign * together.change:
            leaders = _leaders(gains, members)
            rest = f"the rest of {'its' if len(leaders) == 1 else 'their'} cluster"
            label = listed([*names(leaders, sign), rest])
            return Party(label, leaders, clusters[top])
        return Party(listed(names(leaders, sign)), leaders, together)

    return Contest(side, shares, party(1), party(-1))


def _leaders(gains: Mapping[int, float], among: Iterable[int]) -> list[int]:
    ranked = sorted(among, key=lambda code: (-gains[code], code))[:MOST_NAMED]
    return [code for code in ranked if 2 * gains[code] >= gains[ranked[0]] > 0]


def _headline(facts: StoryFacts, contest: Contest) -> str:
    if max(contest.gainers.shift.change, -contest.losers.shift.change) < NOTABLE_SHIFT:
        return "The shares of sellers and buyers changed little"
    shares, gainers, losers = contest.shares, contest.gainers.leaders, contest.losers.leaders
    was_first = max(shares, key=lambda code: shares[code].before)
    is_first = max(shares, key=lambda code: shares[code].after)
    is_all_seen = not facts.has_silent_giant and not _left_out(facts)
    if (is_first, was_first) == (gainers[0], losers[0]) and is_all_seen:
        winner, loser = facts.countries([is_first]), facts.countries([was_first])
        return f"{winner} overtook {loser} as the largest {contest.side}er"
    subject = "exports" if contest.side == "export" else "demand"
    losers = [_as_it_was(facts, code, contest.side) for code in losers]
    return f"{subject} shifted from {facts.countries(losers)} to {facts.countries(gainers)}"


def _as_it_was(facts: StoryFacts, code: int, side: str) -> int:
    """The state whose earlier trade counts for this country: the USSR's for Russia."""
    own = [route for route in facts.routes if route.country(side) == code]
    largest = max(own, key=lambda route: route.from_counted)
    return largest.exporter if side == "export" else largest.importer


def _market_taken(facts: StoryFacts, contest: Contest) -> tuple[str, str] | None:
    """A headline and finding, if most of the shift is the top buyer's new main supplier."""
    if contest.side != "export" or contest.stake < NOTABLE_SHIFT:
        return None
    buyers = country_shares(facts.routes, "import")
    buyer = max(buyers, key=lambda code: buyers[code].after)
    its_routes = [route for route in facts.routes if route.importer_heir == buyer]
    suppliers = country_shares(its_routes, "export")
    loser = max(suppliers, key=lambda code: suppliers[code].before)
    winner = max(suppliers, key=lambda code: suppliers[code].after)
    passed = min(suppliers[winner].change, -suppliers[loser].change) * buyers[buyer].after
    if winner not in contest.gainers.leaders or loser not in contest.losers.leaders:
        return None
    if 2 * passed < min(contest.shares[winner].change, -contest.shares[loser].change):
        return None
    market = facts.whose(buyer)
    return (
        f"{facts.countries([winner])} took {market} market from {facts.countries([loser])}",
        f"{facts.whose(winner)} share of {market} imports {_moved(facts, suppliers[winner])}, and "
        f"{facts.whose(loser)} {_moved(facts, suppliers[loser])}",
    )


def _shares(facts: StoryFacts, contest: Contest) -> str:
    gainers, losers = contest.gainers, contest.losers
    return (
        f"the share of {gainers.label} in {facts.source.scope} {contest.side}s "
        f"{_moved(facts, gainers.shift)}, and that of {losers.label} {_moved(facts, losers.shift)}"
    )


def _between_clusters(facts: StoryFacts, pair: tuple[int | None, int | None], shift: Shift) -> str:
    seller, buyer = (f"“{facts.cluster(cluster_id)}”" for cluster_id in pair)
    sales = f"within {seller}" if seller == buyer else f"from {seller} to {buyer}"
    return (
        f"the largest change among clusters was in sales {sales}, which {_moved(facts, shift)} "
        f"of {facts.source.scope} trade"
    )


def _left_out(facts: StoryFacts) -> dict[int, float]:
    """Each exporter's share of recorded trade on routes that can't be compared, if notable."""
    whole = max(sum(r.from_amount for r in facts.routes), sum(r.to_amount for r in facts.routes))
    unknown: dict[int, float] = defaultdict(float)
    for route in facts.routes:
        amount = max(route.from_amount, route.to_amount)
        if amount and not (route.from_counted or route.to_counted):
            unknown[route.exporter] += amount / whole
    return {code: share for code, share in unknown.items() if share >= NOTABLE_SHIFT}


def _caveat(facts: StoryFacts, contest: Contest) -> str:
    """What the shares rest on, where silence bears on the headline."""

    def is_mostly_held(code: int) -> bool:
        own = [route for route in facts.routes if route.country(contest.side) == code]
        before = sum(route.from_missing - route.from_amount for route in own)
        return max(before, sum(route.to_missing - route.to_amount for route in own)) > 0

    told = []
    if held := list(filter(is_mostly_held, contest.named)):
        told.append(f"take the unreported trade of {facts.countries(held)} as last known")
    if left_out := list(_left_out(facts)):
        told.append(f"leave out exports of {facts.countries(left_out)} that can't be compared")
    return f"Shares {listed(told)}." if told else ""


def _moved(facts: StoryFacts, shift: Shift) -> str:
    return facts.words.share_movement(shift.before, shift.after)
