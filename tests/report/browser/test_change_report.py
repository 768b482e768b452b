"""Change reports of the sample: silence, labels and counts."""

import re
import shutil

import pytest

from krafty_lib.periods import Period
from tests.report.drawing import compare
from tests.trade_tables import query

pytestmark = pytest.mark.slow


def row_of(reader, table, name):
    return next(row for row in reader.texts(f"#{table} tbody tr") if row.startswith(name))


def test_russias_silence_is_not_reported_everywhere(reader, site):
    reader.open(site / "wheat_15_2021-2022.html", "country=EGY")
    assert not re.search(r"Russia[^.]*(?<![\d.,])0 t\b", reader.text())
    assert re.search(
        "27.3 million t .* not reported .* unknown", row_of(reader, "exporters", "Russia")
    )
    assert "not reported" in row_of(reader, "import-partners", "Russia")
    assert "Russia: not reported" in reader.texts("#main-flows text")
    assert "not reported" in reader.texts("#by-country text")
    assert "Russia" not in reader.text("#movers td:first-child") + reader.text("#routes")

    later = '[data-period="2022"] [data-country="{}"]'.format
    assert reader.count(later("Russia") + " .hatched") == 1
    assert not reader.count('[data-period="2021"] [data-country="Russia"] .hatched')
    assert re.search("Imports: at least .* not reported", reader.tooltip(later("Egypt")))


@pytest.mark.parametrize("years", [(2021, 2022), (2010, 2023)])
def test_the_counts_of_moves_agree_with_the_list_and_the_warehouse(reader, site, sample_db, years):
    reader.open(site / "wheat_15_{}-{}.html".format(*years))
    if reader.count("#movers-more"):
        reader.click("#movers-more")
    counts = dict(
        query(
            sample_db,
            f"""select replace(verdict, '_', ' '), count(*)
            from compare_years(15, {years[0]}, {years[1]}) where change = 'moved' group by all""",
        )
    )
    listed = [text.lower() for text in reader.texts("#movers .badge")]
    assert {verdict: listed.count(verdict) for verdict in listed} == counts
    assert set(reader.texts(".verdicts .badge")) == {
        f"{n} {verdict}" for verdict, n in counts.items()
    }
    assert f"{len(listed)} moved to another" in reader.text("#moves")
    assert re.search(rf"\b{len(listed)}\b", reader.text("#findings"))


def test_one_label_and_one_colour_mean_one_cluster(reader, site, sample_db):
    reader.open(site / "wheat_15_2010-2023.html")
    entries = "#cluster-map .legend button"
    names = reader.texts(entries)
    colours = reader.each(f"{entries} rect", "node.getAttribute('fill')")
    assert len(set(names)) == len(set(colours)) == len(names)
    assert not re.search(r"\(\d{1,3}\)", reader.text("#findings, .events, .legend, .card h3"))

    painted = "[node.dataset.country, node.firstChild.getAttribute('fill')]"
    before, after = (
        dict(reader.each(f'[data-period^="{year}"] [data-country]', painted))
        for year in (2010, 2023)
    )
    changes = query(sample_db, "select short_name, change from compare_years(15, 2010, 2023)")
    both = {name: change for name, change in changes if change in {"stayed", "moved"}}
    assert len(both) > 150
    assert {name: "stayed" if before[name] == after[name] else "moved" for name in both} == both


def test_every_country_is_named_and_can_be_looked_up(reader, site, sample_db):
    (report,) = site.glob("*_1058_2010-2023.html")
    reader.open(report)
    names = {
        name
        for (name,) in query(sample_db, "select short_name from compare_years(1058, 2010, 2023)")
    }
    assert names <= set(reader.texts("#clusters .members button"))
    reader.look_up("Mexico")
    assert re.match("Did not move|Moved from", reader.text("#country .verdict"))
    assert reader.texts("#import-partners th") == ["From", "2010", "2023"]
    assert re.match(r"United States [\d,]+ t .* t", reader.texts("#import-partners tbody tr")[1])


def test_periods_show_yearly_means(reader, sample_db, tmp_path):
    report = compare(sample_db, tmp_path, 15, Period(2008, 2010), Period(2018, 2020))
    reader.open(report.html)
    ((before, after),) = query(
        sample_db,
        """select krafty_internal.quantity(columns('^(from|to)_amount$'), 't')
        from compare_periods(15, 2008, 2010, 2018, 2020) where iso3 = 'RUS' and side = 'export'""",
    )
    assert re.match(f"Russia {before} .* {after}", row_of(reader, "exporters", "Russia"))
    assert "2008\N{EN DASH}2010 to 2018\N{EN DASH}2020" in reader.text("h1")


@pytest.mark.parametrize("name", ["wheat_15.html", "wheat_15_2010-2023.html"])
def test_a_forwarded_page_works_and_has_no_dead_link(reader, site, tmp_path, name):
    def links():
        shown = reader.each("a", "node.checkVisibility() && node.getAttribute('href')")
        return [link.split("#")[0] for link in shown if link]

    reader.open(site / name, "country=EGY")
    assert {"index.html", "countries.html"} <= set(links())
    assert all((site / link).exists() for link in links())

    shutil.copy(site / name, tmp_path)
    reader.open(tmp_path / name, "country=EGY")
    assert reader.count("#cluster-map [data-country]") > 150
    assert links() == []
