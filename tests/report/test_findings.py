import re

import pytest

from tests.report.drawing import compare, publish, text_of


@pytest.fixture(scope="module")
def sample(refreshed_sample):
    """The sample's standing change reports, by item code and earlier year."""
    published = publish(refreshed_sample / "krafty.duckdb", refreshed_sample / "reports")
    return {(report.item_code, report.from_year): report for report in published.change_reports}


def test_the_first_paragraph_names_who_was_silent_and_when(sample):
    first = sample[15, 2010].findings[0]
    assert "Russia (8.6% of world exports in 2010) did not report for 2023." in first
    assert "Kazakhstan (4.3% of world exports in 2023) did not report for 2010." in first
    assert "2023 is provisional" in first


def test_a_trader_silent_in_both_years_is_named_too(sample):
    first = sample[15, 2022].findings[0]
    assert "Russia (14% of world exports in 2021)" in first
    assert "did not report for either year" in first


@pytest.mark.parametrize(
    ("country", "seeming", "why"),
    [
        ("Egypt", "Recorded imports fell by 70%", "chiefly those from Russia"),
        ("Kazakhstan", "Recorded exports rose from nothing", "It did not report for 2010"),
        ("Russia", "Recorded exports fell to nothing", "It did not report for 2023"),
    ],
)
def test_an_artefact_of_reporting_stands_apart(sample, country, seeming, why):
    report = sample[15, 2010]
    assert country not in " ".join(report.findings[1:])
    findings = report.markdown.read_text(encoding="utf-8").split("## The routes")[0]
    assert f"\n| {country}" not in findings
    row = text_of(report.html, "apart").split(f"{country} {seeming}")[1].split(" Recorded ")[0]
    assert why in row


def test_a_cluster_that_a_new_reporter_brings_is_marked(sample):
    events = text_of(sample[15, 2010].html, "regrouping")
    assert re.search(r"(Split|Appeared) reporting gap [^.]*? Kazakhstan", events)


def test_world_volume_is_judged_like_for_like(sample):
    # Russia's 27 million tonnes vanish from the record in 2022.
    assert "from 199 million t in 2021 to 168 million t" in sample[15, 2021].findings[0]
    assert "fell by 16%" not in sample[15, 2021].findings[0] + sample[15, 2021].headline


def test_the_chicken_report_finds_poland_and_hong_kong(sample):
    gains = sample[1058, 2010].findings[1]
    assert "Poland gained most (2.5% to 7." in gains
    assert "Hong Kong lost most" in gains
    assert "Hong Kong" in gains.split(". ")[-1]
    assert "likely re-export hub" in gains.split(". ")[-1]


def test_russias_change_of_suppliers_is_a_finding(refreshed_sample, tmp_path):
    report = compare(refreshed_sample / "krafty.duckdb", tmp_path, 1058, 2013, 2015)
    assert (
        "the United States went from 52% of its imports to 0%, and Belarus from 19% to 51%."
    ) in report.findings[2].split("Russia ")[1]


def test_a_confirmed_mover_is_told_with_its_reason(small, tmp_path):
    report = next(r for r in publish(small, tmp_path).change_reports if r.item == "nuts")
    assert report.headline.endswith("1 confirmed mover.")
    assert "Mexico" in report.findings[3]
    row = next(line for line in report.markdown.open(encoding="utf-8") if "| Mexico |" in line)
    reason = row.split(" | ")[3]
    assert "Poland" in reason
    assert reason in text_of(report.html, "movers")


def test_with_both_sides_a_silent_exporter_is_seen_through_its_buyers(two_sided, tmp_path):
    report = compare(two_sided, tmp_path, 15, 2020, 2021)
    assert report.findings[0].startswith("World trade rose by 40%")
    assert "Russia (20% of world exports in 2020) did not report for 2021." in report.findings[0]
    assert "can't be measured" not in text_of(report.html, "apart")


def test_mirror_gaps_and_hubs_are_marked(two_sided, tmp_path):
    report = compare(two_sided, tmp_path, 15, 2020, 2021)
    assert "Ukraine → Romania 1,000 t 3,000 t sides differ" in text_of(report.html, "routes")
    markdown = report.markdown.read_text(encoding="utf-8")
    assert "Ukraine → Romania (the two sides' figures differ more than twofold)" in markdown
    assert "Hong Kong†" in markdown
    assert "differ more than twofold for Ukraine to Romania." in report.findings[1]


def test_every_page_states_its_provenance(refreshed_sample):
    for path in (refreshed_sample / "reports").iterdir():
        text = text_of(path) if path.suffix == ".html" else path.read_text(encoding="utf-8")
        for term in ("Source", "Release", "Measure", "Coverage", "Settings", "imply no position"):
            assert term in text, (path.name, term)
        assert "FAOSTAT: Detailed trade matrix. https://www.fao.org/faostat/en/#data/TM" in text


def test_a_users_table_is_not_passed_off_as_the_world(small, tmp_path):
    report = publish(small, tmp_path).change_reports[0]
    assert report.findings[0].startswith("Trade in this source")
    assert "“World” means all trade in this source" in text_of(report.html)


def test_only_faos_data_gets_faos_citation(small, two_sided, tmp_path):
    assert "FAO" not in text_of(publish(small, tmp_path / "own").index)
    cited = text_of(publish(two_sided, tmp_path / "fao").index)
    assert "20 December 2025" in cited
    assert "FAO. 2025. FAOSTAT" in cited


@pytest.mark.slow
def test_the_cross_year_analyses_show_once_they_exist(small, krafty, prefect_api, tmp_path):
    report = next(r for r in publish(small, tmp_path / "r").change_reports if r.item == "nuts")
    assert "MASE" not in text_of(report.html)
    krafty("compare", 2020, 2021, "--item", "nuts", "--db", small, "--reports", tmp_path / "r")
    assert "Imports: KRAFTY finds" in text_of(report.html, "cross-years")
