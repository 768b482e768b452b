"""Charts as PNG and SVG, tables as CSV, and pages on paper."""

import csv
import re
import subprocess
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread

from tests.trade_tables import query

pytestmark = pytest.mark.slow


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("name", "address", "n_charts"),
    [
        ("wheat_15.html", "country=EGY&open-method=1&lose=UKR", 8),
        ("countries.html", "country=POL", 2),
        ("wheat_15_2010-2023.html", "", 3),
    ],
)
def test_every_chart_saves_with_its_title_years_and_source(reader, site, name, address, n_charts):
    reader.open(site / name, address)
    figures = reader.each(
        "figure",
        "[node.id, ...['h3', '.note'].map((part) => node.querySelector(part)?.innerText ?? '')]",
    )
    assert len(figures) == n_charts
    for figure, title, explanation in figures:
        saved = ElementTree.parse(reader.save(f"#{figure} [aria-label^='Save as SVG']"))
        text = " ".join(saved.getroot().itertext())
        assert title in text
        assert " ".join(explanation.split()) in " ".join(text.split())
        assert re.search(r"20\d\d", text)
        assert "Source: FAO, FAOSTAT" in text


def test_a_saved_map_is_a_picture_with_every_clusters_colour(reader, site):
    reader.open(site / "wheat_15_2010-2023.html", width=390)
    path = reader.save("#map-2023 [aria-label^='Save as PNG']")
    assert path.name.startswith("wheat-2010-to-2023-countries-by-cluster")
    pixels = (imread(path)[::3, ::3, :3] * 255).round().astype("uint8")
    assert pixels.shape[1] > 700
    found = {f"#{bytes(pixel).hex()}" for pixel in pixels.reshape(-1, 3)}
    assert set(reader.each("#map-2023 .legend button rect", "node.getAttribute('fill')")) <= found


def test_a_saved_table_has_the_warehouses_numbers_and_blanks_for_silence(reader, site, sample_db):
    reader.open(site / "wheat_15_2021-2022.html", "open-flows=1")
    rows = {row["Country"]: row for row in read_csv(reader.save("#exporters .save button"))}
    exports = query(
        sample_db,
        """select short_name, exports, world_export_share from country_exposure
        where item_code = 15 and year = 2022 and exports > 0""",
    )
    assert len(exports) > 80
    for name, amount, share in exports:
        assert float(rows[name]["2022 (t)"]) == pytest.approx(amount, rel=1e-9)
        assert float(rows[name]["2022, share"]) == pytest.approx(share, rel=1e-6)
    assert rows["Russia"]["2022 (t)"] == rows["Russia"]["Change, like for like (t)"] == ""
    assert float(rows["Russia"]["2022, not reported (t)"]) > 20e6


@pytest.mark.parametrize("name", ["wheat_15.html", "index.html", "countries.html"])
def test_every_table_saves(reader, site, name):
    reader.open(site / name, "country=EGY")
    tables = reader.each(".table:has(table)", "[node.id, node.querySelectorAll('tbody tr').length]")
    assert len(tables) >= 2
    for table, n_shown in tables:
        assert len(read_csv(reader.save(f"#{table} .save button"))) >= n_shown


@pytest.mark.parametrize("name", ["wheat_15.html", "wheat_15_2021-2022.html"])
def test_paper_has_every_member_and_mover_and_no_control(reader, site, sample_db, name):
    reader.open(site / name, "open-moves=1&open-clusters=1")
    names = reader.texts("#map-2022 .legend button")
    printed = subprocess.run(
        ["pdftotext", "-raw", "-", "-"], input=reader.pdf(), capture_output=True, check=True
    )
    text = "".join(printed.stdout.decode().split())
    wanted = query(
        sample_db,
        """select short_name from cluster_assignments where item_code = 15 and year = 2022
        union all
        select reason from country_changes
        where item_code = 15 and to_year = 2022 and change = 'moved'""",
    )
    assert [
        part
        for part in [*names, *(part for (part,) in wanted)]
        if "".join(part.split()) not in text
    ] == []
    assert [word for word in ("PNG", "CSV", "Showall", "Lookupa", "Zoom") if word in text] == []
