"""The parts of a change report's first screen, and what they are written from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from krafty_lib.report.findings.wording import Wording
from krafty_lib.report.queries.change import RouteChange, Shift
from krafty_lib.report.queries.site import SiteItem, SiteSource
from krafty_lib.text.periods import Period

Record = Mapping[str, Any]


@dataclass(frozen=True)
class StoryFacts:
    """`names` are the countries', and `clusters` the later year's names, each by its code.
    `shocks` are those between the periods, the largest first. With a silent giant, nobody can
    be said to be the largest trader."""

    source: SiteSource
    item: SiteItem
    earlier: Period
    later: Period
    routes: Sequence[RouteChange]
    shocks: Sequence[Record]
    names: Mapping[int, str]
    clusters: Mapping[int, str]
    words: Wording
    has_silent_giant: bool = False

    def countries(self, codes: Sequence[int]) -> str:
        return self.words.countries(self.names[code] for code in codes)

    def whose(self, code: int) -> str:
        return self.words.possessive(self.names[code])

    def cluster(self, cluster_id: int | None) -> str:
        return "Former traders" if cluster_id is None else self.clusters[cluster_id]


@dataclass(frozen=True)
class BarPair:
    """A row of the chart: `figures` words its two bars."""

    label: str
    shift: Shift
    figures: str


@dataclass(frozen=True)
class BarGroup:
    """A total with its main parts, in the colour of a cluster."""

    total: BarPair
    parts: Sequence[BarPair]
    cluster_id: int | None


@dataclass(frozen=True)
class Chart:
    title: str
    explanation: str
    groups: Sequence[BarGroup]


NO_CHART = Chart("", "", [])


@dataclass(frozen=True)
class Story:
    """`headline` has no full stop, and the chart bears out it and the findings."""

    headline: str
    findings: Sequence[str]
    chart: Chart
    caveat: str = ""
