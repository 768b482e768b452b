"""What a change report opens with: a headline, at most three findings, and their chart."""

from dataclasses import replace

from krafty_lib.report.findings.shifts import shift_story
from krafty_lib.report.findings.shocks import shock_story
from krafty_lib.report.findings.story import NO_CHART, Story, StoryFacts

# Growth like for like is told beside the recorded totals when the two differ by this much.
NOTABLE_DIFFERENCE = 0.02


def tell(facts: StoryFacts) -> Story:
    if not any(route.from_counted or route.to_counted for route in facts.routes):
        story = Story("No route can be compared", [], NO_CHART)
    elif facts.later.last - facts.earlier.first == 1:
        story = shock_story(facts)
    else:
        story = shift_story(facts)
    headline = facts.words.sentence(story.headline).removesuffix(".")
    findings = [facts.words.sentence(text) for text in [*story.findings, _volume(facts)]]
    return replace(story, headline=headline, findings=findings)


def _volume(facts: StoryFacts) -> str:
    words, routes, unit = facts.words, facts.routes, facts.item.unit
    before, after = sum(r.from_amount for r in routes), sum(r.to_amount for r in routes)
    alike = sum(r.from_comparable for r in routes), sum(r.to_comparable for r in routes)
    yearly = " a year" * (len(facts.earlier.years) + len(facts.later.years) > 2)
    trade, amounts = f"{facts.source.scope} trade", words.movement(before, after, unit) + yearly
    if not before or not alike[0]:
        return f"recorded {trade} {amounts}"
    if abs(alike[1] / alike[0] - after / before) > NOTABLE_DIFFERENCE:
        growth = words.growth(alike[1] / alike[0] - 1)
        return f"recorded {trade} {amounts}; like for like, it {growth}"
    span = f"from {words.amount(before, unit)} to {words.amount(after, unit)}{yearly}"
    return f"recorded {trade} {words.growth(after / before - 1)}, {span}"
