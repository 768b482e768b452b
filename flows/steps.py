"""The comparison's steps as Prefect tasks."""

from krafty_lib.flows.tasks import attach_findings, stage
from krafty_lib.pipeline.comparison import add_cross_year_clusters
from krafty_lib.report.publish import publish_comparison

cluster_across_years = stage("cluster")(add_cross_year_clusters)
draw_comparison = stage("report")(publish_comparison)
attach_reports = attach_findings
