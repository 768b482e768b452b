"""A change report's first chart. It needs no script, so the page and the Markdown share it."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from markupsafe import Markup

from krafty_lib.report.findings.story import BarPair, Chart
from krafty_lib.report.pages.rendering import render
from krafty_lib.text.periods import Period

WIDE, NARROW = 600, 350
GREY = "#8a94a3"
# Without a browser to measure text, a line is taken to hold letters of this mean width, in pixels.
LETTER_WIDTH = 6.9

wrap = partial(textwrap.wrap, break_on_hyphens=False)


@dataclass(frozen=True)
class DrawnRow:
    """`lengths` are the two bars', in pixels."""

    lines: list[str]
    figures: str
    lengths: tuple[float, float]
    colour: str
    is_total: bool


def chart_picture(
    chart: Chart,
    periods: tuple[Period, Period],
    colours: Mapping[int, str],
    width: int,
    heading: str = "",
    credit: str = "",
) -> Markup:
    """With a `heading` and `credit` it stands alone, as a file."""
    sizes = [bars.shift.size for group in chart.groups for bars in (group.total, *group.parts)]
    scale, n_letters = (width - 16) / (max(sizes, default=0) or 1), int(width / LETTER_WIDTH)

    def drawn(bars: BarPair, colour: str, *, is_total: bool) -> DrawnRow:
        lines = wrap(bars.label, max(n_letters - len(bars.figures) - 4, 12))
        lengths = round(scale * bars.shift.before, 1), round(scale * bars.shift.after, 1)
        return DrawnRow(lines, bars.figures, lengths, colour, is_total)

    rows = []
    for group in chart.groups:
        colour = GREY if group.cluster_id is None else colours.get(group.cluster_id, GREY)
        rows.append(drawn(group.total, colour, is_total=True))
        rows += [drawn(bars, colour, is_total=False) for bars in group.parts]
    return Markup(
        render(
            "chart.svg",
            rows=rows,
            width=width,
            periods=periods,
            heading=wrap(heading, int(0.72 * n_letters)),
            subheading=wrap(chart.title, n_letters) if heading else [],
            footing=wrap(f"{chart.explanation} {credit}", n_letters + 20) if credit else [],
        )
    )
