"""Which reports an item has, and what their files are called."""

import re
from dataclasses import dataclass
from itertools import pairwise

from krafty_lib.report.queries.site import SiteItem
from krafty_lib.text.periods import Period
from krafty_lib.text.words import fold

INDEX = "index.html"
BRIEFS = "countries.html"
# The two years that the KRAFTY paper compares.
PAPER_YEARS = (2010, 2023)
MAX_SLUG_LENGTH = 60


@dataclass(frozen=True)
class Links:
    """The site's other files. A page shows its links only where it finds `icon` beside it."""

    icon: str
    briefs: str | None


@dataclass(frozen=True)
class ChangeDrawing:
    item: SiteItem
    earlier: Period
    later: Period

    @property
    def label(self) -> str:
        return f"{self.earlier.label} to {self.later.label}"

    @property
    def names(self) -> tuple[str, str, str]:
        """The page, its Markdown, and the Markdown's picture."""
        between = "-" if len(self.earlier.years) == len(self.later.years) == 1 else "_"
        stem = f"{_stem(self.item)}_{self.earlier}{between}{self.later}"
        return f"{stem}.html", f"{stem}.md", f"{stem}.svg"


def page_name(item: SiteItem) -> str:
    return f"{_stem(item)}.html"


def standing_changes(item: SiteItem) -> list[ChangeDrawing]:
    """The latest year's, the last complete year's, and the paper's."""
    steps = reversed(list(pairwise(item.years)))
    pairs = [pair for pair in steps if pair[1] in {item.years[-1], item.main_year}]
    if set(PAPER_YEARS) <= set(item.years) and PAPER_YEARS not in pairs:
        pairs.append(PAPER_YEARS)
    return [ChangeDrawing(item, Period(a, a), Period(b, b)) for a, b in pairs]


def _stem(item: SiteItem) -> str:
    """Safe on any file system and in a link, whatever the item is called."""
    slug = "-".join(re.findall("[a-z0-9]+", fold(item.name)))[:MAX_SLUG_LENGTH]
    return f"{slug.rstrip('-') or 'item'}_{item.item_code}"
