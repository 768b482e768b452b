import csv

import pytest

from krafty_lib.fao import areas, items
from krafty_lib.fao.names import read_list
from krafty_lib.ingest.countries import area_named, place_numbered, spellings
from krafty_lib.text.words import fold


def rows_of(path, encoding="utf-8-sig"):
    with path.open(encoding=encoding, newline="") as file:
        return list(csv.DictReader(file))


def test_every_name_and_code_of_a_country_leads_to_it():
    for area in areas.countries():
        names = filter(None, [area.name, area.short_name, area.iso2, area.iso3, *spellings(area)])
        assert {area_named(name) for name in names} == {area}
        assert areas.area_numbered(area.code) == area
        assert not area.m49 or place_numbered(int(area.m49), "m49").area == area


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("U.S.A.", 231),
        ("the netherlands", 150),
        ("TURKIYE", 223),
        ("Korea, Rep.", 117),
        ("St. Kitts & Nevis", 188),
        ("China; mainland", 41),
        ("Allemagne", 79),
        ("NA", 147),
        ("EL", 84),
        ("Cayman Isds", 36),
    ],
)
def test_names_as_people_type_them(name, code):
    assert area_named(name).code == code


@pytest.mark.parametrize("name", ["", "the", "Korea", "Atlantis"])
def test_what_names_no_one_country(name):
    assert area_named(name) is None


def test_successors_begin_when_their_state_ends():
    for area in areas.countries():
        if area.last_year:
            heirs = [areas.area_numbered(code) for code in area.successors]
            assert {heir.first_year for heir in heirs} == {area.last_year + 1}


def test_areas_agree_with_faos_definitions(shared_data):
    for row in rows_of(shared_data / "formats" / "country_definitions.csv"):
        area = areas.area_numbered(int(row["Country Code"]))
        if int(row["Country Code"]) >= areas.FIRST_GROUP_CODE:
            assert area is None or area.is_aggregate
            continue
        assert (area.name, area.m49) == (row["Country"], row["M49 Code"])
        assert (area.iso3 or f"F{area.code}") == row["ISO3 Code"]
        if {79, 249} & {area.code, *area.successors}:
            continue  # FAO gives no year for the unions of Germany and of Yemen.
        assert str(area.first_year or "") == row["Start Year"]
        assert str(area.last_year or "") == row["End Year"]


def test_regions_agree_with_faos_groups(shared_data):
    groups = {}
    for row in rows_of(shared_data / "formats" / "country_groups.csv"):
        if 5100 <= int(row["Country Group Code"]) < 5600:
            group = areas.area_numbered(int(row["Country Group Code"])).name
            groups.setdefault(int(row["Country Code"]), set()).add(group)
    grouped = [area for area in areas.countries() if area.code in groups]

    assert len(grouped) > 230
    for area in grouped:
        assert {area.continent, area.region} <= groups[area.code], area.name


def test_items_agree_with_faos_list(shared_data):
    path = shared_data / "formats" / "Trade_DetailedTradeMatrix_E_ItemCodes.csv"
    faos = {int(row["Item Code"]): row for row in rows_of(path, "latin-1")}
    for row in read_list("items.csv"):
        item, theirs = items.item_numbered(int(row["code"])), faos[int(row["code"])]
        assert fold(item.name) == fold(theirs["Item"])
        assert items.item_named(theirs["Item"]) == item
        assert items.item_with_cpc(theirs["CPC Code"][1:]) == (item if item.cpc else None)
