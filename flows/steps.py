"""The pipeline's steps as Prefect tasks. The download retries by itself, so none of these does."""

from collections.abc import Sequence

from prefect import task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE

from krafty_lib.fao.sources import obtain
from krafty_lib.pipeline.comparison import add_cross_year_clusters
from krafty_lib.pipeline.fitting import fit_matrices
from krafty_lib.pipeline.sourcing import load_if_changed
from krafty_lib.report.publish import ChangeReport, publish_comparison, publish_reports

# A run over every item would otherwise bury its page in Prefect's UI.
MOST_ARTIFACTS = 30

# The warehouse decides what is out of date, so Prefect keeps no results.
_step = task(cache_policy=NO_CACHE, persist_result=False)

fetch_source = _step(obtain)
load_source = _step(load_if_changed)
fit_years = _step(fit_matrices)
cluster_across_years = _step(add_cross_year_clusters)
draw_reports = _step(publish_reports)
draw_comparison = _step(publish_comparison)


def attach_reports(reports: Sequence[ChangeReport]) -> None:
    for report in reports[:MOST_ARTIFACTS]:
        create_markdown_artifact(
            report.markdown.read_text(encoding="utf-8"),
            key=f"changes-{report.item_code}-{report.from_year}-{report.to_year}",
        )
