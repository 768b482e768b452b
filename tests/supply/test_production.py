"""How production gets into a warehouse, and stays out of trade's way."""

import io
import zipfile

import pytest

from krafty_lib.errors import KraftyError
from krafty_lib.fao.sample import SAMPLE_PATH
from krafty_lib.fao.service import PRODUCTION
from tests.fao.fao_server import FaoServer
from tests.trade_tables import query, trade_rows, write_table

GROWN = "select distinct production from domestic_supply where item = 'nuts' and iso3 = 'BRA'"


def write_harvest(path, tonnes, country="Brazil"):
    lines = [f"{country},nuts,{year},{tonnes}" for year in (2019, 2020, 2021)]
    path.write_text("\n".join(["country,item,year,tonnes", *lines, ""]))
    return path


@pytest.mark.usefixtures("in_table")
def test_a_file_is_remembered_and_refits_nothing(prefect_api, tmp_path):
    from krafty_lib.flows import refresh

    db, harvest = tmp_path / "krafty.duckdb", write_harvest(tmp_path / "grown.csv", 9000)
    assert query(db, GROWN) == [(None,)]
    assert refresh(db, production=harvest, reports=None).n_fitted == 0
    assert query(db, GROWN) == [(9000,)]
    write_harvest(harvest, 8000)
    assert refresh(db, reports=None).n_fitted == 0
    assert query(db, GROWN) == [(8000,)]

    # Neither a bad file nor a lost one holds up new trade, or costs the figures already stored.
    write_table(tmp_path / "trade.csv", trade_rows(["nuts", "seeds"], range(2019, 2023)))
    with pytest.raises(KraftyError, match="Narnia"):
        refresh(db, production=write_harvest(tmp_path / "bad.csv", 1, "Narnia"), reports=None)
    assert query(db, "select max(year) from clusters") == [(2022,)]
    harvest.unlink()
    assert "grown.csv" in refresh(db, reports=None).summary
    assert set(query(db, GROWN)) == {(8000,), (None,)}


@pytest.mark.usefixtures("in_table")
def test_load_takes_production_and_removes_it(krafty, tmp_path):
    db, harvest = tmp_path / "krafty.duckdb", write_harvest(tmp_path / "grown.csv", 9000)
    assert "Loaded the production of 1 traded item" in krafty("load", "--production", harvest)
    harvest.write_text(harvest.read_text().replace("nuts", "walnuts of ours"))
    assert "walnuts of ours" in krafty("load", "--production", harvest, fails=True)
    assert query(db, GROWN) == [(9000,)]
    krafty("load", "--production", "none")
    assert query(db, GROWN) == [(None,)]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "supply"), [("Rice", 1100), ("Rice, milled", 770)])
def test_rice_is_paddy_unless_it_is_called_milled(krafty, in_bare_schema, tmp_path, name, supply):
    trade = write_table(tmp_path / "trade.csv", [("India", "Nepal", 2020, 100, name)])
    (tmp_path / "grown.csv").write_text("country,item,year,tonnes\nNepal,Rice,2020,1000\n")
    said = krafty("load", "--source", trade, "--production", "grown.csv")
    assert ("'Rice' is read as paddy" in said) == (name == "Rice")
    nepal = f"select supply from domestic_supply where (iso3, item) = ('NPL', '{name}')"
    assert query(in_bare_schema, nepal) == [(pytest.approx(supply),)]


@pytest.mark.slow
def test_faos_production_comes_with_its_trade_once_it_can_be_had(
    krafty, in_bare_schema, monkeypatch, tmp_path
):
    rows = [
        "Area Code,Area,Item Code,Item,Element Code,Element,Year,Unit,Value",
        "59,Egypt,15,Wheat,5510,Production,2021,t,9000000",
        "59,Egypt,15,Wheat,5312,Area harvested,2021,ha,1400000",
        "5000,World,15,Wheat,5510,Production,2021,t,770000000",
        "100,India,56,Maize (corn),5510,Production,2021,t,31000000",
        "100,India,15,Wheat,5510,Production,2020,t,108000000",
        "101,Indonesia,56,Maize (corn),5510,Production,2021,t,20000000",
    ]

    def bulk(rows):
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            archive.writestr(PRODUCTION.file_name.replace(".zip", ".csv"), "\n".join([*rows, ""]))
        return file.getvalue()

    known = "select iso3, production from domestic_supply where item_code = 15 and year = 2021"
    known += " and production is not null order by iso3"
    with FaoServer() as fao:
        monkeypatch.setenv("KRAFTY_FAO_URL", fao.url)
        monkeypatch.setenv("KRAFTY_CACHE_DIR", str(tmp_path / "cache"))
        fao.publish(SAMPLE_PATH.read_bytes())
        assert "trade went ahead" in krafty("load", "--fao")
        assert query(in_bare_schema, known) == []
        fao.publish(bulk(rows), dataset=PRODUCTION)
        krafty("load")
        fao.publish(bulk(rows[:2]), dataset=PRODUCTION)
        assert "has 1 figure, and the last release had 4" in krafty("load")
    # Indonesia lists crops but never wheat, so it grows none. India's year is a gap.
    assert query(in_bare_schema, known) == [("EGY", 9e6), ("IDN", 0)]
    # No route is held through a silence until its item is analysed.
    assert "refresh --item 15" in krafty("whatif", "--lose", "Russia", "--item", 15, fails=True)
