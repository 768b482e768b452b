"""FAO's release is known by its contents, and its own lists name its items."""

import pytest

from krafty_lib.errors import KraftyError
from krafty_lib.fao.areas import countries
from krafty_lib.ingest.release import identify
from krafty_lib.ingest.sources import SourceRequest, obtain
from tests.fao.bulk_files import PREFIX, Report, long_csv, wide_csv, zipped
from tests.ingest.reading import read_in_runs, write

FEW = [Report(21, 40, 15, 5910, 2020, 1)]
MANY = [Report(area.code, 40, 15 + at, 5910, 2020, 1) for at, area in enumerate(countries()[:60])]
EUROPE = [Report(code, 40, 15, 5910, 2020, 1) for code in (68, 79, 106)]
LISTS = {f"{PREFIX}Sources.csv": "Source Code,Source\r\n1,Census\r\n"}
FRENCH = "Commerce_MatricesCommerceDetaillees_F_Toutes_les_Données_(Normalisé)"
WEBSITE = ["Domain", "Reporter Country Code", "Partner Country Code", "Item Code", "Element Code"]


@pytest.mark.parametrize(
    ("name", "content", "is_release"),
    [
        (f"{PREFIX}All_Data_(Normalized).csv", lambda: long_csv(FEW), True),
        (f"{PREFIX}All_Data_(Norm).csv", lambda: long_csv(FEW), True),
        ("a.zip", lambda: zipped({f"{FRENCH}.csv": long_csv(FEW)}), True),
        ("a.zip", lambda: zipped({"data.csv": long_csv(FEW), **LISTS}), True),
        ("data.csv", lambda: long_csv(MANY), True),
        ("data.csv", lambda: wide_csv(MANY), True),
        ("data.csv", lambda: long_csv(FEW), False),
        ("data.csv", lambda: long_csv(MANY, [*WEBSITE, "Year", "Value"]), False),
        ("a.zip", lambda: zipped({f"{PREFIX}Europe.csv": wide_csv(EUROPE), **LISTS}), False),
        (f"{PREFIX}All_Data.csv", lambda: "exporter,importer,year,amount\nPE,CL,2020,1\n", False),
    ],
)
def test_a_release_is_told_from_a_selection(tmp_path, name, content, is_release):
    source = obtain(SourceRequest("files", (str(write(tmp_path / name, content())),)))
    assert identify(source).is_release == is_release


def test_any_list_in_the_zip_or_beside_the_data_is_passed_over(stage, tmp_path):
    members = {"data.csv": long_csv(FEW), f"{PREFIX}Weights.csv": "Code,Weight\n1,2\n", **LISTS}
    assert stage(write(tmp_path / "a.zip", zipped(members))).routes() == {"BRA>CHL": 1}
    lists = [write(tmp_path / name, text) for name, text in LISTS.items()]
    assert stage(long_csv(FEW), *lists).routes() == {"BRA>CHL": 1}


def test_a_table_in_the_zip_that_lacks_one_column_is_not_passed_over(stage, tmp_path):
    members = {"a.csv": long_csv(FEW), "b.csv": long_csv(FEW).replace(",Value,", ",Vaule,")}
    with pytest.raises(KraftyError, match=r"b\.csv.*lacks Value"):
        stage(write(tmp_path / "a.zip", zipped(members)))


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_names_that_first_occur_far_into_a_large_file(stage, tmp_path, monkeypatch, encoding):
    read_in_runs(monkeypatch, 600)
    reports = [Report(107, 40, item, 5910, 2020, 1) for item in [*range(15, 30), 4000, 4001]]
    members = {
        "data.csv": long_csv(reports).encode(encoding),
        f"{PREFIX}ItemCodes.csv": "Item Code,CPC Code,Item\r\n4000,'01.5,Maté; dried\r\n".encode(
            encoding
        ),
    }
    staged = stage(write(tmp_path / "a.zip", zipped(members)))

    items = {each.item.code: each.item for each in staged.inventory.products}
    assert (items[4000].name, items[4000].cpc) == ("Maté, dried", "01.5")
    assert (items[4001].name, items[4001].cpc) == ("New item 4001", "F4001")
    assert staged.routes() == {"CIV>CHL": 17}
