"""Two years of an item, and which of their differences are worth a reader's time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from duckdb import DuckDBPyConnection

from krafty_lib.report.queries.history import LARGE_SHARE, History
from krafty_lib.report.queries.rows import CrossYearCluster, Event, Move, Route, Trader, fetch

# With more than this of a trader's amount on routes that can't be compared, what is left may
# mislead: Egypt's purchases from others fell because it bought more from a silent Russia.
MOST_HIDDEN = 0.2
# Half a percentage point of world trade.
NOTABLE_SHARE_GAIN = 0.005
# The share of a trader's amount that must have gone to other partners.
NOTABLE_PARTNER_SHIFT = 0.2
LARGE_ROUTE_SHARE = 0.005


@dataclass(frozen=True)
class PartnerChange:
    partner_code: int
    before: float
    after: float

    @property
    def gain(self) -> float:
        return self.after - self.before


@dataclass(frozen=True)
class Switch:
    """A large trader that changed partners, with those that lost and gained most."""

    trader: Trader
    loser: PartnerChange
    gainer: PartnerChange


@dataclass(frozen=True)
class Comparison:
    """Rows are the largest first; `moves` by the amount redirected."""

    history: History
    from_year: int
    to_year: int
    moves: Sequence[Move]
    events: Sequence[Event]
    traders: Sequence[Trader]
    routes: Sequence[Route]
    cross_years: Sequence[CrossYearCluster]

    @property
    def years(self) -> tuple[int, int]:
        return self.from_year, self.to_year

    def is_hub(self, country_code: int) -> bool:
        return self.history.is_hub(country_code, *self.years)

    def marked(self, country_code: int) -> str:
        return self.history.marked(country_code, *self.years)

    def is_silent_once(self, trader: Trader) -> bool:
        """Whether reports that the analysis would use are missing in one of the two years."""
        is_used = self.history.item.reported_by in {"both", f"{trader.side}er"}
        return is_used and trader.from_has_reported != trader.to_has_reported

    @cached_property
    def measurable(self) -> list[Trader]:
        """The traders whose change doesn't hang on who reported, or on a state's ending."""
        return [
            trader
            for trader in self.traders
            if trader.hidden_share <= MOST_HIDDEN and not trader.has_state_changed
        ]

    @cached_property
    def obscured(self) -> list[Trader]:
        """The large traders whose change can't be told from a change in reporting."""
        return [
            trader
            for trader in self.traders
            if trader.hidden_share > MOST_HIDDEN and trader.size >= LARGE_SHARE
        ]

    def share_shifts(self, side: str, most: int = 5) -> list[Trader]:
        """The largest gains of share, then the largest losses, in falling order of gain."""
        ranked = sorted(
            (trader for trader in self.measurable if trader.side == side),
            key=lambda trader: -trader.share_gain,
        )
        gains = [trader for trader in ranked if trader.share_gain >= NOTABLE_SHARE_GAIN]
        losses = [trader for trader in ranked if trader.share_gain <= -NOTABLE_SHARE_GAIN]
        return gains[:most] + losses[-most:]

    @cached_property
    def switches(self) -> list[Switch]:
        switches = []
        for trader in sorted(self.measurable, key=lambda trader: -trader.amount_redirected):
            if trader.size >= LARGE_SHARE and trader.partner_shift >= NOTABLE_PARTNER_SHIFT:
                changes = sorted(self._partner_changes(trader), key=lambda change: change.gain)
                if changes and changes[0].gain < 0 < changes[-1].gain:
                    switches.append(Switch(trader, loser=changes[0], gainer=changes[-1]))
        return switches

    @cached_property
    def quiet_switches(self) -> list[Switch]:
        """The switches of countries that stayed in their cluster."""
        return self._switches_of(move for move in self.moves if move.change == "stayed")

    @cached_property
    def unconfirmed_switches(self) -> list[Switch]:
        """The switches of countries whose move is not confirmed, though these changes are real."""
        doubts = {"uncertain", "reporting_gap"}
        return self._switches_of(move for move in self.moves if move.verdict in doubts)

    @cached_property
    def changed_routes(self) -> list[Route]:
        routes = [route for route in self.routes if route.comparable_change]
        return sorted(routes, key=lambda route: -abs(route.comparable_change or 0))

    @cached_property
    def disputed_routes(self) -> list[Route]:
        return [
            route for route in self.routes if route.size >= LARGE_ROUTE_SHARE and route.is_disputed
        ]

    def _switches_of(self, moves: Iterable[Move]) -> list[Switch]:
        codes = {move.country_code for move in moves}
        return [switch for switch in self.switches if switch.trader.country_code in codes]

    def _partner_changes(self, trader: Trader) -> list[PartnerChange]:
        changes = []
        for route in self.routes:
            if (trader.side, trader.country_code) == ("export", route.exporter_code):
                shares = (
                    route.from_comparable_share_of_exports,
                    route.to_comparable_share_of_exports,
                )
                changes.append(PartnerChange(route.importer_code, *shares))
            elif (trader.side, trader.country_code) == ("import", route.importer_code):
                shares = (
                    route.from_comparable_share_of_imports,
                    route.to_comparable_share_of_imports,
                )
                changes.append(PartnerChange(route.exporter_code, *shares))
        return changes


def compare(con: DuckDBPyConnection, history: History, from_year: int, to_year: int) -> Comparison:
    pair = {"item": history.item.item_code, "from_year": from_year, "to_year": to_year}
    events = fetch(con, Event, "compared_events", **pair)
    return Comparison(
        history.side_by_side(from_year, to_year, events),
        from_year,
        to_year,
        moves=fetch(con, Move, "compared_moves", **pair),
        events=events,
        traders=fetch(con, Trader, "compared_traders", **pair),
        routes=fetch(con, Route, "compared_routes", **pair),
        cross_years=fetch(con, CrossYearCluster, "cross_years", **pair),
    )
