"""Tables that could be read wrongly without a word, kind by kind."""

import pytest

from krafty_lib.errors import KraftyError
from tests.fao.bulk_files import Report, long_csv

HEADER = "exporter,importer,year,amount"
COMTRADE = "refYear,reporterISO,flowCode,partnerISO,classificationCode,cmdCode,cmdDesc"
WITS = "Reporter,TradeFlow,ProductCode,Year,Partner,Trade Value 1000USD\n"
FAO = "Reporter Country Code,Reporter Countries,Partner Country Code,Partner Countries,Item,Element"
NAMED = ["exporter=from", "importer=to"]


@pytest.mark.parametrize(
    ("rows", "tonnes"),
    [
        (["S4,042,", "S4,42,"], {"SITC 042": 1, "SITC 42": 2}),
        (["S4,42,Rice", "S4,42,Oils"], {"Rice": 1, "Oils": 2}),
        ([",0111,", ",111,"], {"HS 0111": 1, "HS 111": 2}),
        (["H6,11,", "S4,11,"], {"HS 11": 1, "SITC 11": 2}),
        (["H6,0901,", "H6,000901,"], {"HS 0901": 1, "HS 000901": 2}),
        (["H5,901,Coffee", "H6,0901,Coffees"], {"Coffee": 3}),
    ],
)
def test_codes_are_text_and_belong_to_their_system(stage, rows, tonnes):
    lines = (f"{2020 + at},THA,X,NGA,{row},{1000 * 2**at}\n" for at, row in enumerate(rows))
    assert stage(f"{COMTRADE},netWgt\n" + "".join(lines)).by("item") == tonnes


def test_a_tables_own_codes_are_text(stage):
    staged = stage(f"{HEADER},product code\nPE,CL,2020,1,042\nPE,CL,2020,2,42\nPE,CU,2020,4,42.0\n")
    assert staged.by("item") == {"code 042": 1, "code 42": 6}


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("from,to,crop,year,tons", [*NAMED, "item=crop"]),
        ("from,to,k,t,q", NAMED),
        ("exporter,importer,resource,year,tons", ["item=resource", "amount=tons"]),
        ("Reporter Code,Partner Code,Commodity,Year,tons,Trade Flow", ["amount=tons"]),
    ],
)
def test_naming_columns_borrows_no_publishers_codes(stage, header, columns):
    more = ",Export" * header.endswith("Flow")
    text = f"{header}\n231,100,Wheat,2021,500{more}\n"
    options = {"columns": [*columns, "year=t", "amount=q"], "unit": "t"} if ",q" in header else {}
    options = options or {"columns": columns}
    with pytest.raises(KraftyError, match="--codes fao"):
        stage(text, **options)
    assert stage(text, codes="fao", **options).routes() == {"USA>IND": 500}


@pytest.mark.parametrize(
    "text",
    [
        "exporter,importer,year,x\nPE,CL,2020,5\n",
        "exporter,importer,year,x,quantity,unit\nPE,CL,2020,5,3,kg\n",
        "exporter,importer,year,x,net weight,unit\nPE,CL,2020,5,3,kg\n",
        "exporter,importer,year,x,weight unit\nPE,CL,2020,5,kg\n",
        f"{COMTRADE},x,qty,qtyUnitAbbr,primaryValue\n2020,PER,X,CHL,H6,01,a,5,3,kg,9\n",
    ],
)
def test_no_unit_is_assumed_for_a_named_column(stage, text):
    with pytest.raises(KraftyError, match="nothing says what unit 'x' is in"):
        stage(text, columns=["amount=x"])


def test_a_column_of_units_is_the_weights_and_not_the_values(stage):
    staged = stage("exporter,importer,year,value,weight,unit\nPE,CL,2020,9000,500,kg\n")
    assert staged.routes() == {"PER>CHL": 0.5}


def test_a_named_column_keeps_the_unit_that_its_layout_gives_it(stage):
    text = f"{COMTRADE},netWgt,fobvalue,primaryValue\n2020,PER,X,CHL,H6,01,a,5,7,9\n"
    staged = stage(text, columns=["amount=fobvalue"])
    assert (staged.routes(), staged.total("exporter_value_usd")) == ({}, 7)


@pytest.mark.parametrize(
    ("header", "columns"), [("exporter,importer", []), ("from,to", NAMED)], ids=["known", "named"]
)
def test_exporter_and_importer_mean_that_whoever_reported(stage, header, columns):
    text = f"{header},flow,year,tonnes\nBR,DE,Export,2022,400\nBR,DE,Import,2022,420\n"
    staged = stage(text, columns=columns)
    assert staged.routes() == {"BRA>DEU": 400}
    assert staged.routes("importer_tonnes") == {"BRA>DEU": 420}


def test_a_reporter_that_is_named_as_the_exporter_of_its_imports_is_refused(stage):
    text = "Reporter,Partner,flow,year,tonnes\nDE,BR,Import,2022,420\n"
    with pytest.raises(KraftyError, match="--column reporter=Reporter --column partner=Partner"):
        stage(text, columns=["exporter=Reporter", "importer=Partner"])
    staged = stage(text, columns=["importer=Reporter", "exporter=Partner"])
    assert staged.routes("importer_tonnes") == {"BRA>DEU": 420}


@pytest.mark.parametrize(
    ("column", "value", "columns"),
    [("port", "Ilo", ["sum=port"]), ("date", "2020-03-14", []), ("month", "3", ["sum=month"])],
)
def test_rows_that_are_added_up_are_no_repeats(stage, column, value, columns):
    text = f"{HEADER},{column}\n" + "".join(f"PE,CL,2020,{x},{value}\n" for x in (25, 25, 25, 5))
    staged = stage(text, columns=columns)
    assert (staged.routes(), staged.n_repeats) == ({"PER>CHL": 80}, 0)


def test_equal_rows_of_one_month_could_be_repeats_or_shipments(stage):
    with pytest.raises(KraftyError, match=r"row 3: a duplicate of row 2.*--column sum=month"):
        stage(f"{HEADER},month\n" + "PE,CL,2020,25,3\n" * 2)


@pytest.mark.parametrize(
    "name", ["Total FAO", "World", "Total (all partners)", "Africa", "Europe + (Total)", "Monde"]
)
@pytest.mark.parametrize("is_release", [False, True])
def test_a_total_is_known_by_its_name_under_a_new_code(stage, name, is_release):
    rows = ["210,Sweden", "59,Egypt", f"1000,{name}"]
    lines = "".join(f"67,Finland,{row},Wheat,Export quantity,2015,t,1\n" for row in rows)
    staged = stage(f"{FAO},Year,Unit,Value\n{lines}", is_release=is_release)
    assert staged.routes() == {"FIN>SWE": 1, "FIN>EGY": 1}


@pytest.mark.parametrize("total", ["Total", "All ports", "Grand total", "Subtotal"])
def test_a_total_of_what_is_added_up_is_known_by_its_name(stage, total):
    text = f"{HEADER},port\nPE,CL,2020,2,Ilo\nPE,CL,2020,2,Ilo\nPE,CL,2020,4,{total}\n"
    assert stage(text, columns=["sum=port"]).routes() == {"PER>CHL": 4}


def test_a_name_that_only_looks_like_a_total_is_refused(stage):
    text = f"{HEADER},buyer\nPE,CL,2020,2,Acme\nPE,CL,2020,4,Total Energies\n"
    with pytest.raises(KraftyError, match="row 3: 'Total Energies' under 'buyer' may or may not"):
        stage(text, columns=["sum=buyer"])


def test_a_quarters_total_stands_for_its_own_months_only(stage):
    rows = ["1,Q1,Jan", "2,Q1,Feb", "3,Q1,Total", "10,Q2,April"]
    text = f"{HEADER},quarter,month\n" + "".join(f"PE,CL,2020,{row}\n" for row in rows)
    assert stage(text).routes() == {"PER>CHL": 13}


@pytest.mark.parametrize(
    ("flows", "dollars"),
    [
        ({"Export": 8, "Re-Export": 2}, 10_000),
        ({"Export": 2, "Re-Export": 2}, 4_000),
        ({"Export": 8, "Re-Export": 2, "Gross Exp.": 10}, 10_000),
        ({"Gross Exports": 10, "Re-Export": 2}, 10_000),
    ],
)
def test_wits_re_exports_are_added_unless_the_gross_figure_is_there(stage, flows, dollars):
    rows = "".join(f"France,{flow},0901,2020,Peru,{value}\n" for flow, value in flows.items())
    assert stage(WITS + rows).routes("exporter_value_usd") == {"FRA>PER": dollars}


@pytest.mark.parametrize(("heads", "thousands", "expected"), [(4200, 4, 4200), (0, 4, 4000)])
@pytest.mark.parametrize("step", [1, -1])
def test_a_flow_in_heads_and_in_thousands_counts_once(stage, heads, thousands, expected, step):
    both = [Report(21, 40, 1150, 5908, 2020, heads), Report(21, 40, 1150, 5909, 2020, thousands)]
    assert stage(long_csv(both[::step])).routes("exporter_head_count") == {"BRA>CHL": expected}


@pytest.mark.parametrize(
    ("old", "new", "n_flows"),
    [
        ('"7.000000"', '"-7"', 1),
        ('"7.000000"', '"seven"', 1),
        ('"2021","2021"', '"2020","2020"', 0),
        ('"2021","2021"', '"21","21"', 1),
        ('"2021","t"', '"2021","cwt"', 1),
        ('"5910","Export quantity","2021"', '"5510","Production","2021"', 1),
    ],
)
def test_one_items_oddity_stops_no_other_item_of_a_release(stage, old, new, n_flows):
    sound = [Report(21, 40, item, 5910, 2020, 1) for item in (15, 44, 56)]
    text = long_csv([*sound, Report(21, 40, 56, 5910, 2021, 7)]).replace(old, new)

    staged = stage(text, is_release=True)

    assert len(staged.rows) == 2 + n_flows
    assert (
        "Left out 1 row of Maize (corn) that can't be read, such as a.csv, row 5" in staged.account
    )
    with pytest.raises(KraftyError, match="row 5"):
        stage(text)


def test_a_fault_in_most_items_stops_a_release(stage):
    amounts = {15: 1, 44: -1, 56: -1}
    text = long_csv([Report(21, 40, item, 5910, 2020, x) for item, x in amounts.items()])
    with pytest.raises(KraftyError, match="is negative"):
        stage(text, is_release=True)
