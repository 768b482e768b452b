"""Sources other than the sample: both sides' reports, a table of one's own, merged countries."""

import re

import pytest

from krafty_lib.report.publish import publish_reports
from tests.fao.bulk_files import Report, bulk_zip
from tests.report.browser.test_saving import read_csv
from tests.report.drawing import HOSTILE, HOSTILE_UNIT
from tests.trade_tables import trade_rows

pytestmark = pytest.mark.slow


def pages_of(db, folder):
    return sorted(publish_reports(db, folder).index.parent.glob("*.html"))


def test_partners_reports_stand_in_for_a_silent_country(reader, two_sided, tmp_path):
    publish_reports(two_sided, tmp_path)
    reader.open(tmp_path / "wheat_15_2020-2021.html", "country=RUS&open-flows=1")
    assert "partners' reports stand in" in reader.text("#story")
    assert "Its own exports are not reported for 2021" in reader.text("#country")
    assert reader.texts("#export-partners tbody tr")[1] == "Egypt 1,000 t 100% 1,000 t 100%"
    assert reader.count('#map-2021 [data-country="Russia"] .hatched')
    assert "the exporter reports 30,000 t, and the importer 3,000 t" in reader.text("#routes")
    assert "the more reliable one's figure" in reader.text("#about")
    assert "both sides saw 100%" in reader.text("#about")


def test_a_table_in_euros_is_told_in_its_own_terms(reader, analyse, tmp_path):
    rows = (",".join(map(str, row[:4])) + ",EUR\n" for row in trade_rows(switched=[2021]))
    table = tmp_path / "sales.csv"
    table.write_text("exporter,importer,year,amount,unit\n" + "".join(rows))
    for page in pages_of(analyse(table), tmp_path / "reports"):
        reader.open(page, "country=MEX&open-method=1")
        assert "Amounts in EUR" in reader.text("#about")
        text = reader.text("header, main, #about").replace("world-atlas", "")
        assert re.findall(r"world \w+|[Qq]uantity|[Tt]onnes|FAO|[Nn]ot reported", text) == []


def test_names_from_a_users_file_stay_text(reader, hostile, tmp_path):
    for page in pages_of(hostile, tmp_path):
        reader.open(page, "country=MEX&open-method=1")
        assert HOSTILE in reader.text()
        assert HOSTILE_UNIT in reader.text("main")
        assert not reader.count("img, i")
    assert reader.save("#map [aria-label^='Save as PNG']").parent == reader.downloads
    reader.open(tmp_path / "index.html")
    assert read_csv(reader.save("#items .save button"))[0]["Item"] == HOSTILE


def test_a_saved_name_is_no_formula(reader, analyse, tmp_path):
    rows = (",".join(map(str, row)) + "\n" for row in trade_rows(["=1+1"]))
    table = tmp_path / "sales.csv"
    table.write_text("exporter,importer,year,amount,item\n" + "".join(rows))
    reader.open(publish_reports(analyse(table), tmp_path / "reports").index)
    assert read_csv(reader.save("#items .save button"))[0]["Item"] == "'=1+1"


def test_every_page_of_a_small_table_draws_even_with_one_year(reader, small, tmp_path):
    for page in pages_of(small, tmp_path / "reports"):
        reader.open(page, "country=MEX&open-method=1")
        assert not re.search("NaN|undefined|null", reader.each("main", "node.innerHTML")[0])
        assert "2020 to 2020" not in reader.text("main")


def test_a_merged_trader_colours_its_members(reader, merged, tmp_path):
    (page,) = (
        path for path in pages_of(merged, tmp_path) if re.search(r"as-one_\d+\.html", path.name)
    )
    reader.open(page)
    reader.look_up("France")
    assert "the group that it is merged into" in reader.text("#country")
    assert reader.count('#map [data-country^="E"]') >= 27
    assert "the same members in every year" in reader.text("#about")


def test_everyday_words_find_their_items(reader, analyse, tmp_path):
    meant = {"beef": 867, "pork": 1035, "lamb": 977, "poultry": 1058, "soybean": 236}
    reports = [Report(21, 41, code, 5910, 2021, 1000) for code in meant.values()]
    source = tmp_path / "Trade_DetailedTradeMatrix_E_All_Data_(Normalized).zip"
    source.write_bytes(bulk_zip(reports, day=(2025, 12, 20)))
    index = publish_reports(analyse(source), tmp_path / "reports").index
    for word, code in meant.items():
        reader.open(index)
        reader.look_up(word)
        reader.wait_for("#map")
        assert reader.evaluate("location.pathname").endswith(f"_{code}.html")
