"""A column that could change what a row means is understood, or stops the load by name."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.units import FigureKind, unit_named
from krafty_lib.ingest.vocabulary import LabelError
from krafty_lib.warehouse.loading import figures as load_figures

HEADER = "exporter,importer,year,amount"


def table(column, *values, amounts=(5, 7, 11)):
    """Rows of one route, which differ in one more column."""
    rows = (f"Peru,Chile,2020,{x},{value}\n" for x, value in zip(amounts, values, strict=False))
    return f"{HEADER},{column}\n" + "".join(rows)


@pytest.mark.parametrize(
    ("name", "tonnes"),
    [
        *[("MT", 1), ("Metric Tons", 1), ("1000kg", 1), ("Weight in kilograms", 0.001)],
        *[("100 kg", 0.1), ("'000 t", 1000), ("1,000 MT", 1000), ("million tonnes", 10**6)],
        *[("g", 1e-6), ("lbs", 0.00045359237), ("short tons", 0.90718474), ("KGM", 0.001)],
    ],
)
def test_weights_are_converted(name, tonnes):
    unit = unit_named(name)
    assert (unit.measure, unit.times / unit.per) == (FigureKind.TONNES, tonnes)


@pytest.mark.parametrize(
    "name", ["Mt", "cwt", "quintals", "60 kg bags", "0.5 kg", "USD/t", "pounds", "long tons", "oz"]
)
def test_a_weight_that_could_be_another_is_refused(name):
    with pytest.raises(LabelError, match="looks like a weight"):
        unit_named(name)


@pytest.mark.parametrize("name", ["Liter", "m3", "No", "EUR", "2015 US$", "Number of items"])
def test_other_units_are_kept_apart(name):
    assert unit_named(name).measure == FigureKind.OTHER_QUANTITY


@pytest.mark.parametrize(
    ("column", "values", "role"),
    [
        ("UOM", ["bags"], "unit"),
        ("currency", ["EUR"], "unit"),
        ("remark", ["kg", "t"], "unit"),
        ("remark", ["bushels", "kg"], "unit"),
        ("kind", ["Import quantity"], "direction"),
        ("flowDesc", ["inbound"], "direction"),
        ("kind", ["Imports"], "direction"),
        ("kind", ["X", "M"], "direction"),
        ("ref_month", [1, 2], "month"),
        ("when", ["Jan", "Feb"], "month"),
        ("SITC", ["041", "042"], "product_code"),
        ("partner2", ["Cuba", "Mali"], "sum"),
    ],
)
def test_a_column_that_could_matter_stops_the_load(stage, column, values, role):
    with pytest.raises(KraftyError, match=f"the column '{column}' may give.* {role}={column} "):
        stage(table(column, *values))


def test_a_column_that_only_describes_another_is_left_out_and_named(stage):
    staged = stage(
        f"{HEADER},item,product group,unit price,partner region\n"
        "Peru,Chile,2020,5,nuts,fruit,2.5,South\nPeru,Cuba,2020,7,oats,grain,3.5,North\n"
    )
    assert staged.routes() == {"PER>CHL": 5, "PER>CUB": 7}
    assert "Left out 'product group', 'unit price' and 'partner region'." in staged.account


@pytest.mark.parametrize("amounts", [(5, 5), (5, 7)])
def test_rows_that_differ_in_an_unread_column_are_no_repeats(stage, amounts):
    ports = table("port", "Callao", "Ilo", amounts=amounts)
    with pytest.raises(KraftyError, match=r"row 3: the same flow as row 2.*--column sum=port"):
        stage(ports)
    assert stage(ports, columns=["sum=port"]).routes() == {"PER>CHL": sum(amounts)}


def test_an_ignored_column_makes_repeats(stage):
    staged = stage(table("id", 1, 2, amounts=(5, 5)), columns=["ignore=id"])
    assert (staged.routes(), staged.n_repeats) == ({"PER>CHL": 5}, 1)


def test_a_total_is_not_added_to_its_parts(stage):
    staged = stage(
        table("port", "Callao", "Ilo", "Total", amounts=(5, 7, 12)), columns=["sum=port"]
    )
    assert staged.routes() == {"PER>CHL": 12}
    assert "Left out 2 rows that other rows' totals include." in staged.account


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("month", ["4", "May", "06"]),
        ("period", ["202004", "2020-05", "2020M06"]),
        ("date", ["2020-04-01", "2020-04-02", "2020-05-01 00:00:00"]),
        ("quarter", ["Q1", "Q2", "Q3"]),
    ],
)
def test_parts_of_a_year_add_up_even_if_equal(stage, column, values):
    assert stage(table(column, *values, amounts=(4, 4, 4))).routes() == {"PER>CHL": 12}


def test_many_routes_are_settled_a_few_at_a_time(stage, monkeypatch):
    monkeypatch.setattr(load_figures, "ROWS_SETTLED_AT_ONCE", 3)
    rows = (f"PE,CL,{year},{month},{month}\n" for year in range(2015, 2020) for month in (1, 2))
    assert stage(f"{HEADER},month\n" + "".join(rows)).by("year") == dict.fromkeys(
        range(2015, 2020), 3
    )


def test_months_add_up_across_files_and_a_short_year_is_told(stage):
    first = table("month,item", "1,nuts", "2,nuts")
    staged = stage(first, table("month,item", "2,nuts", "3,nuts", amounts=(7, 11)))
    assert (staged.routes(), staged.n_repeats) == ({"PER>CHL": 23}, 1)
    assert "2020 has only 3" in staged.account


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("month", "13", "'13' is not a month"),
        ("period", "2021-04", "is not in the row's year"),
        ("flow", "Transit", "'Transit' under 'flow' is no export or import"),
        ("flow", "Re-export", "may or may not be counted"),
        ("unit", "", "the unit is missing"),
    ],
)
def test_a_value_that_isnt_understood_is_named(stage, column, value, cause):
    with pytest.raises(KraftyError, match=f"row 2: .*{cause}"):
        stage(table(column, value))


def test_imports_are_the_importers_reports(stage):
    staged = stage("reporter,partner,flow,year,tonnes\nPeru,Chile,X,2020,5\nChile,Peru,M,2020,6\n")
    assert (staged.routes(), staged.routes("importer_tonnes")) == ({"PER>CHL": 5}, {"PER>CHL": 6})


def test_product_codes_are_items_also_where_they_share_a_name(stage):
    staged = stage(table("hs_code,item", "90111,Coffee", "090112,Coffee", "1001,Wheat"))
    assert {row["item"]: row["exporter_tonnes"] for row in staged.rows} == {
        "Coffee (HS 090111)": 5,
        "Coffee (HS 090112)": 7,
        "Wheat": 11,
    }


def test_a_unit_belongs_to_the_quantity_and_not_to_the_value(stage):
    staged = stage(
        "exporter,importer,year,Trade Value 1000USD,Quantity,Quantity Unit\nPE,CL,2020,2,500,Kg\n"
    )
    assert (staged.total("exporter_tonnes"), staged.total("exporter_value_usd")) == (0.5, 2000)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("exporter,importer,year,tonnes,unit\nPE,CL,2020,5,kg\n", "is 'kg', but the header is"),
        (table("weight (kg)", 3), "both 'amount' and 'weight .kg.' could be the amount"),
        (table("unit", "m3") + "Peru,Cuba,2020,1,bags\n", "row 3: 'a' is in both 'm3' and 'bags'"),
        ("reporter,partner,year,amount\nPE,CL,2020,5\n", "lacks trade flow"),
        (",Peru,Chile,Cuba\nPeru,0,1,2\n", "it is a matrix"),
        ("Exports in thousand tons\n" + table("note", "x"), "mentions 'thousand tons'"),
        (table("weight (cwt)", 3), "'cwt' looks like a weight"),
        (table("flow", "Import value"), "'Import value' is money"),
        ("exporter,importer,year,value\nPE,CL,2020,5\n", "lacks amount"),
        ('{"data": []}', "it is JSON"),
    ],
)
def test_a_table_that_could_mean_two_things_is_refused(stage, text, cause):
    with pytest.raises(KraftyError, match=cause):
        stage(text)


def test_a_quantity_in_another_unit_is_kept_beside_the_value(stage):
    staged = stage("exporter,importer,year,quantity_m3,value_usd\nPE,CL,2020,2,4\n")
    assert (staged.total("exporter_other_quantity"), staged.total("exporter_value_usd")) == (2, 4)


def test_options_name_the_columns_and_the_unit(stage):
    text = "from,to,yr,q\nPeru,Chile,2020,500\n"
    columns = ["exporter=from", "importer=To", "year=yr", "amount=q"]
    staged = stage(text, columns=columns, unit="kg")
    assert staged.routes() == {"PER>CHL": 0.5}
    assert staged.account == (
        "Read a.csv as a table of your own, in UTF-8. Amounts: 'q' in kg. "
        "Direction: from 'from' to 'to'. Countries: names or ISO codes."
    )
    with pytest.raises(KraftyError, match="lacks 'qty'"):
        stage(text, columns=[*columns[:3], "amount=qty"])


def test_a_unit_that_the_table_contradicts_is_refused(stage):
    with pytest.raises(KraftyError, match="gives its own units"):
        stage(table("unit", "t"), unit="kg")


@pytest.mark.parametrize(
    "options", [{"columns": ["origin=a"]}, {"columns": ["year"]}, {"mapped_countries": ["Oz"]}]
)
def test_malformed_options_are_refused(options):
    with pytest.raises(KraftyError, match="takes"):
        ReadingOptions(**options)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    parts=st.dictionaries(
        st.tuples(st.integers(1, 3), st.sampled_from(["Ilo", "Callao"])),
        st.integers(1, 3),
        min_size=1,
    ),
    months_with_totals=st.sets(st.integers(1, 3)),
    has_year_total=st.booleans(),
    random=st.randoms(),
)
def test_subtotals_never_change_a_sum(stage, parts, months_with_totals, has_year_total, random):
    rows = [(amount, f"{month},{port}") for (month, port), amount in parts.items()]
    for month in months_with_totals & {month for month, _ in parts}:
        rows.append((sum(x for (m, _), x in parts.items() if m == month), f"{month},All"))
    rows += [(sum(parts.values()), "Total,All")] * has_year_total
    random.shuffle(rows)
    amounts, values = zip(*rows, strict=True)

    staged = stage(table("month,port", *values, amounts=amounts), columns=["sum=port"])

    assert staged.routes() == {"PER>CHL": sum(parts.values())}
