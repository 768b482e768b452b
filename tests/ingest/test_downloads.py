"""The downloads of UN Comtrade, WITS, BACI and resourcetrade.earth, as they come."""

import csv
import io
import re

import openpyxl
import pytest

from krafty_lib.errors import KraftyError
from tests.fao.bulk_files import zipped
from tests.ingest.reading import write
from tests.ingest.test_layouts import parquet, spreadsheet

# Each has 2.5 t of one product from France to Peru, worth 9,000 US$, as France reports it.
DOWNLOADS = {
    "UN Comtrade": "refYear,refMonth,period,reporterCode,reporterISO,reporterDesc,flowCode,"
    "flowDesc,partnerCode,partnerDesc,partner2Code,motCode,cmdCode,cmdDesc,qtyUnitAbbr,qty,netWgt,"
    "primaryValue\n"
    "2020,52,2020,251,FRA,France,X,Export,0,World,0,0,0901,Coffee,kg,2500,2500,9000\n"
    "2020,52,2020,251,FRA,France,X,Export,604,Peru,0,0,0901,Coffee,kg,2500,2500,9000\n"
    "2020,52,2020,251,FRA,France,X,Export,604,Peru,0,2100,0901,Coffee,kg,2000,2000,7000\n"
    "2020,52,2020,251,FRA,France,X,Export,604,Peru,192,0,0901,Coffee,kg,500,500,2000\n"
    "2020,52,2020,251,FRA,France,RX,Re-export,604,Peru,0,0,0901,Coffee,kg,100,100,300\n",
    "UN Comtrade, monthly and old": "Year,Period,Trade Flow,Reporter Code,Reporter,Partner Code,"
    "Partner,2nd Partner Code,Commodity Code,Commodity,Qty Unit,Qty,Netweight (kg),"
    "Trade Value (US$)\n"
    "2020,202001,Exports,251,France,604,Peru,,0901,Coffee,No Quantity,0,1250,4500\n"
    "2020,202002,Exports,251,France,604,Peru,,0901,Coffee,Weight in kilograms,1250,,4500\n",
    "WITS": "Reporter,TradeFlow,ProductCode,Product Description,Year,Partner,Trade Value 1000USD,"
    "Quantity,Quantity Unit\n"
    "France,Export,0901,Coffee,2020, World,9.00,2500,Kg\n"
    "France,Export,0901,Coffee,2020,Peru,9.00,2.5e+003,Kg\n",
    "BACI": "t,i,j,k,v,q\n2020,251,604,901,9.0,2.5\n",
    "resourcetrade.earth": "Exporter M.49,Exporter,Exporter region,Importer M.49,Importer,Resource,"
    "Year,Value (1000USD),Weight (1000kg)\n251,France,Europe,604,Peru,Coffee,2020,9,2.5\n",
}


def as_r_writes(text):
    header, *rows = csv.reader(io.StringIO(text))
    lines = [",".join(f'"{re.sub(r"[^A-Za-z0-9]", ".", name)}"' for name in ["", *header])]
    for number, row in enumerate(rows, start=1):
        cells = (cell if cell[:1].isdigit() else f'"{cell}"' if cell else "NA" for cell in row)
        lines.append(",".join([f'"{number}"', *cells]))
    return "\n".join(lines) + "\n"


SAVERS = {
    "a.csv": str,
    "r.csv": as_r_writes,
    "european.csv": lambda text: re.sub(r"(\d)\.(\d)", r"\1,\2", text.replace(",", ";")),
    "unicode.txt": lambda text: text.replace(",", "\t").encode("utf-16"),
    "a.xlsx": spreadsheet,
    "a.parquet": parquet,
}


@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize("publisher", DOWNLOADS)
def test_a_download_reads_the_same_however_it_was_saved(stage, tmp_path, publisher, name):
    staged = stage(write(tmp_path / name, SAVERS[name](DOWNLOADS[publisher])))

    assert staged.routes() == {"FRA>PER": 2.5}
    assert staged.routes("exporter_value_usd") == {"FRA>PER": 9000}
    assert f"as {publisher.partition(',')[0]}'s layout" in staged.account


def test_rs_wide_table(stage):
    staged = stage('"","exporter","importer","X2016","X2017"\n"1","FRA","PER",NA,4\n')
    assert [(row["year"], row["exporter_tonnes"]) for row in staged.rows] == [(2017, 4)]


def test_bacis_zip_names_its_products(stage, tmp_path):
    members = {
        "BACI_HS17_Y2020_V1.csv": DOWNLOADS["BACI"],
        "country_codes_V1.csv": "country_code,country_name\n251,France\n",
        "product_codes_V1.csv": 'code,description\n0901,"Coffee, any"\n',
    }
    staged = stage(write(tmp_path / "baci.zip", zipped(members)))
    assert [row["item"] for row in staged.rows] == ["Coffee, any"]


def test_quantities_in_two_other_units_leave_the_value(stage):
    header = DOWNLOADS["WITS"].splitlines()[0]
    staged = stage(
        f"{header}\nFrance,Export,2203,Beer,2020,Peru,9,25,Liter\n"
        "Cuba,Export,2203,Beer,2020,Peru,1,3,Item\n"
    )
    assert (staged.total("exporter_value_usd"), staged.routes("exporter_other_quantity")) == (
        1e4,
        {},
    )
    assert "Kept only the weight and value of Beer" in staged.account


def test_comtrades_real_file_adds_up_to_its_own_world_rows(stage, shared_data):
    path = shared_data / "formats" / "comtrade_plus.csv"
    with path.open(encoding="latin-1", newline="") as file:
        rows = list(csv.DictReader(file))
    staged = stage(path)

    worlds = [row for row in rows if row["partnerCode"] == "0"]
    assert len(worlds) == 6
    for world in worlds:
        side, at = {"X": ("exporter", 0), "M": ("importer", 1)}[world["flowCode"]]
        iso3, routes = world["reporterISO"], staged.routes(f"{side}_value_usd")
        loaded = sum(x for route, x in routes.items() if route.split(">")[at] == iso3)
        with_itself = sum(
            float(row["primaryValue"])
            for row in rows
            if (row["reporterISO"], row["partnerISO"], row["flowCode"])
            == (iso3, iso3, world["flowCode"])
        )
        assert loaded + with_itself == pytest.approx(float(world["primaryValue"]), rel=1e-9)


def test_the_real_wits_file_has_only_totals_and_its_units_are_read(stage, shared_data):
    path = shared_data / "formats" / "wits.xlsx"
    with pytest.raises(KraftyError, match=r"138 rows are of .*World. Download the data by"):
        stage(path)

    rows = list(openpyxl.load_workbook(path)["By-HS6Product"].values)[1:]
    rows = [row for row in rows if row[0] != "European Union"]
    staged = stage(path, mapped_countries=["World=Antarctica"])
    assert staged.total("exporter_value_usd") == pytest.approx(
        sum(1000 * float(r[6]) for r in rows)
    )
    assert staged.total("exporter_other_quantity") == pytest.approx(
        sum(float(row[7] or 0) for row in rows)
    )
    assert not staged.routes("exporter_tonnes")


@pytest.mark.slow
def test_the_real_salmon_workbook_has_the_totals_that_another_library_reads(stage, shared_data):
    path = shared_data / "formats" / "resourcetrade_salmon.xlsx"
    rows = list(openpyxl.load_workbook(path, read_only=True)["Trades"].values)[1:]
    rows = [row for row in rows if row[0] != row[4]]
    staged = stage(path)

    for figure, at, factor in [("exporter_value_usd", 11, 1000), ("exporter_tonnes", 12, 1)]:
        assert staged.total(figure) == pytest.approx(sum(factor * (r[at] or 0) for r in rows), 1e-9)


COMEXT = "DATAFLOW,freq,reporter,partner,product,flow,indicators,TIME_PERIOD,OBS_VALUE\n"


@pytest.mark.parametrize(
    "text",
    [
        COMEXT + "E,A,DE,BR,090111,1,QUANTITY_IN_100KG,2023,5000\n"
        "E,A,DE,BR,090111,1,VALUE_IN_EUROS,2023,90\nE,A,DE,BR,090111,1,SUP_QUANTITY,2023,1\n"
        "E,A,DE,EXT_EU27_2020,090111,1,QUANTITY_IN_100KG,2023,5000\n",
        COMEXT + "E,Annual,Germany (incl. German Democratic Republic 'DD' from 1991),Brazil,Coffee,"
        "IMPORT,QUANTITY_KG,Jan.-Dec. 2023,500000\nE,Annual,Germany,Brazil,Coffee,IMPORT,VALUE_EUR,"
        "2023,90\n",
        "DECLARANT,DECLARANT_ISO,PARTNER,PARTNER_ISO,PRODUCT_NC,FLOW,STAT_REGIME,PERIOD,"
        "VALUE_IN_EUROS,QUANTITY_IN_KG\n004,DE,0508,BR,09011100,1,1,202352,45,250000\n"
        "004,DE,0508,BR,09011100,1,2,202352,45,250000\n",
    ],
    ids=["codes", "labels", "bulk"],
)
def test_comext(stage, text):
    staged = stage(text)
    assert staged.routes("importer_tonnes") == {"BRA>DEU": 500}
    assert staged.routes("importer_other_quantity") == {"BRA>DEU": 90}


@pytest.mark.parametrize(
    ("header", "product", "unit"),
    [
        (
            "country_iso3_code,partner_iso3_code,year,export_value,import_value",
            "product_hs92_code",
            None,
        ),
        ("location_code,partner_code,year,export_value,import_value", "hs_product_code", None),
        ("reporter,partner,year,Exports (US$),Imports (US$)", "item", None),
        ("country,partner country,year,export_value_usd,import_value_usd", "item", None),
        ("reporter,partner,year,ExportValue,ImportValue", "item", "USD"),
        ("reporter,partner,year,exports,imports", "item", "USD"),
    ],
)
def test_exports_and_imports_side_by_side(stage, header, product, unit):
    staged = stage(f"{header},{product}\nBRA,CHN,2021,27,10,12\nPER,BRA,2021,0,6,12\n", unit=unit)
    assert staged.routes("exporter_value_usd") == {"BRA>CHN": 27}
    assert staged.routes("importer_value_usd") == {"CHN>BRA": 10, "BRA>PER": 6}


def test_comtrades_own_unit_of_a_row_is_kept_beside_its_net_weight(stage):
    text = DOWNLOADS["UN Comtrade"].replace("kg,2500,2500", "kg N,1150,2500")
    staged = stage(text)
    assert (staged.total("exporter_tonnes"), staged.total("exporter_other_quantity")) == (2.5, 1150)


@pytest.mark.parametrize("cells", ["0,No Quantity", "No Quantity,", "No Quantity,Tons", "0,"])
def test_trade_maps_rows_without_a_quantity(stage, cells):
    staged = stage(
        f"exporter,importer,year,quantity,unit\nAU,JP,2020,50,Tons\nAU,FJ,2020,{cells}\n"
    )
    assert (staged.routes(), staged.inventory.counts["empty"]) == ({"AUS>JPN": 50}, 1)
