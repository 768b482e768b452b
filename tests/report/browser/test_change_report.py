"""Change reports of the sample: the first screen, silence, names and counts."""

import re
import shutil

import pytest

from tests.report.browser.test_saving import read_csv
from tests.report.drawing import compare
from tests.trade_tables import query

pytestmark = pytest.mark.slow


def row_of(reader, table, name):
    return next(row for row in reader.texts(f"#{table} tbody tr") if row.startswith(name))


@pytest.mark.parametrize("years", ["2010-2023", "2021-2022"])
def test_the_first_screen_has_the_findings_and_their_chart(reader, site, years):
    reader.open(site / f"wheat_15_{years}.html")
    assert 1 <= reader.count("#findings li") <= 3
    assert (
        max(reader.each("#findings, #first-chart .wide", "node.getBoundingClientRect().bottom"))
        < 900
    )
    charted = reader.text("#first-chart .wide")
    figures = re.findall(r"[\d.]+(?:%| million t)", reader.texts("#findings li")[1])
    assert figures
    assert all(figure in charted for figure in figures)
    assert reader.count("#shocks .card .plot svg") == 3
    assert not reader.count("table")


def test_russias_silence_is_not_reported_everywhere(reader, site):
    reader.open(site / "wheat_15_2021-2022.html", "country=EGY&open-flows=1&open-trends=1")
    assert not re.search(r"Russia[^.]*(?<![\d.,])0 t\b", reader.text())
    assert re.search(
        "27.3 million t .* not reported .* unknown", row_of(reader, "exporters", "Russia")
    )
    assert "not reported" in row_of(reader, "import-partners", "Russia")
    assert "Russia: not reported" in reader.text("#main-flows text")
    assert "not reported" in reader.texts("#by-country text")
    assert reader.count('#map-2022 [data-country="Russia"] .hatched') == 1
    assert not reader.count('#map-2021 [data-country="Russia"] .hatched')
    egypt = reader.tooltip('#map-2022 [data-country="Egypt"]')
    assert re.search("Imports: at least .* not reported", egypt)


def test_moves_and_each_years_names_are_the_warehouses(reader, site, sample_db):
    (report,) = site.glob("*_1058_2010-2023.html")
    reader.open(report, "open-moves=1&open-clusters=1")
    changes = query(
        sample_db,
        """select short_name, coalesce(from_cluster_name, ''), coalesce(to_cluster_name, ''),
            change, verdict
        from compare_years(1058, 2010, 2023) where coalesce(from_cluster_id, to_cluster_id) > 0""",
    )
    columns = ["Country", "Cluster in 2010", "Cluster in 2023"]
    members = read_csv(reader.save("#members .save button"))
    assert {tuple(map(row.get, columns)) for row in members} == {row[:3] for row in changes}
    movers = read_csv(reader.save("#movers .save button"))
    assert {tuple(map(row.get, [*columns, "Verdict"])) for row in movers} == {
        (*row[:3], row[4]) for row in changes if row[3] == "moved"
    }


def test_one_colour_means_one_cluster_on_both_maps(reader, site, sample_db):
    reader.open(site / "wheat_15_2010-2023.html")
    colours = {}
    for year in (2010, 2023):
        entries = reader.each(
            f"#map-{year} .legend button",
            "[node.innerText, node.querySelector('rect').getAttribute('fill')]",
        )
        ids = dict(
            query(
                sample_db,
                f"""select cluster_name, cluster_id from clusters
                where item_code = 15 and year = {year}""",
            )
        )
        assert len({colour for _, colour in entries}) == len(entries) == 8
        for name, colour in entries:
            assert colours.setdefault(ids[name.strip()], colour) == colour
    assert len(set(colours.values())) == len(colours)


def test_periods_show_yearly_means(reader, sample_db, tmp_path):
    reader.open(compare(sample_db, tmp_path, 15, "2008-2010", "2018-2020").html, "open-flows=1")
    ((before, after, change),) = query(
        sample_db,
        """select krafty_internal.quantity(columns('^((from|to)_amount|comparable_change)$'), 't')
        from compare_trade(15, '2008-2010', '2018-2020') where iso3 = 'RUS' and side = 'export'""",
    )
    assert re.match(
        rf"Russia {before} .* {after} .* \+{change}", row_of(reader, "exporters", "Russia")
    )
    assert "2008\N{EN DASH}2010 to 2018\N{EN DASH}2020" in reader.text("h1")


def test_the_joint_clusters_list_only_those_that_traded_on_that_side(
    reader, small, krafty, tmp_path
):
    krafty("compare", 2019, 2021, "--item", "nuts", "--db", small)
    (page,) = tmp_path.glob("reports/nuts*2019-2021.html")
    reader.open(page, "open-joint=1")
    exporters = read_csv(reader.save("#joint-exports .save button"))
    listed = {name for row in exporters for name in row["Exporters"].split(", ")}
    assert listed == {"Brazil", "Poland", "United States"}
    assert "similar" not in reader.text("#joint")


@pytest.mark.parametrize("name", ["wheat_15.html", "wheat_15_2010-2023.html"])
def test_a_forwarded_page_works_and_has_no_dead_link(reader, site, tmp_path, name):
    def links():
        shown = reader.each("a", "node.checkVisibility() && node.getAttribute('href')")
        return [link.split("#")[0].rpartition("/")[2] for link in shown if link]

    reader.open(site / name, "country=EGY")
    assert {"index.html", "countries.html"} <= set(links())
    assert all((site / link).exists() for link in links())

    shutil.copy(site / name, tmp_path)
    reader.open(tmp_path / name, "country=EGY")
    assert reader.count("#map [data-country]") > 150
    assert links() == []
