"""Which reports an item has, and what their files are called."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from krafty_lib.report.pages.rendering import digest_of
from krafty_lib.report.queries.rows import Item, Source
from krafty_lib.words import fold

# The two years that the KRAFTY paper compares.
PAPER_YEARS = (2010, 2023)
MAX_SLUG_LENGTH = 60


@dataclass(frozen=True)
class Drawing:
    """An item's page, or with `years` a change report."""

    item: Item
    years: tuple[int, int] | None = None

    @property
    def stem(self) -> str:
        """Safe on any file system and in a link, whatever the item is called."""
        slug = "-".join(re.findall("[a-z0-9]+", fold(self.item.name)))[:MAX_SLUG_LENGTH]
        period = "_{}-{}".format(*self.years) if self.years else ""
        return f"{slug.rstrip('-') or 'item'}_{self.item.item_code}{period}"

    @property
    def html(self) -> str:
        return f"{self.stem}.html"

    @property
    def markdown(self) -> str:
        return f"{self.stem}.md"

    @property
    def names(self) -> tuple[str, ...]:
        return (self.html, self.markdown) if self.years else (self.html,)

    def digest(self, source: Source) -> str:
        # A cross-year analysis shows in its own change report and nowhere else.
        crossed = [pair for pair in self.item.crossed_years if tuple(pair) == self.years]
        return digest_of(source, replace(self.item, crossed_years=crossed), self.years)


def standing_comparisons(item: Item) -> list[Drawing]:
    """The latest year's, the last complete year's, and the paper's."""
    steps = reversed(list(pairwise(item.years)))
    pairs = [pair for pair in steps if pair[1] in {item.years[-1], item.main_year}]
    if set(PAPER_YEARS) <= set(item.years) and PAPER_YEARS not in pairs:
        pairs.append(PAPER_YEARS)
    return [Drawing(item, pair) for pair in pairs]
