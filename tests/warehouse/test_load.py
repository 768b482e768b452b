"""What a load stores, and when it may replace what is there."""

import random
import runpy
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from krafty_lib.errors import KraftyError
from krafty_lib.fao import sample
from krafty_lib.fao.sample import SAMPLE_PATH
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.sources import SourceRequest, obtain
from krafty_lib.warehouse.database.sql_files import read_sql
from krafty_lib.warehouse.loading import figures as load_figures
from krafty_lib.warehouse.loading.production_figures import read_production
from krafty_lib.warehouse.loading.sources import load, needs_loading
from krafty_lib.warehouse.opening import open_for_writing
from tests.fao.bulk_files import Report, bulk_zip, long_csv, sample_reports, wide_zip
from tests.fao.fao_server import FaoServer
from tests.ingest.reading import write

BRAZIL, CHILE, CUBA, PERU = 21, 40, 49, 170
WHEAT = [Report(BRAZIL, CHILE, 15, 5910, year, 10) for year in (2020, 2021)]
PLAIN = "exporter,importer,year,amount\nPeru,Chile,2020,1\nPeru,Cuba,2021,2\nCuba,Peru,2021,3\n"
STORED = [
    "areas",
    "catalogue",
    "reported_flows",
    "unspecified_flows",
    "country_years",
    "source_years",
]


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    with open_for_writing(tmp_path_factory.mktemp("load") / "test.duckdb") as con:
        yield con


@pytest.fixture
def con(database):
    """Emptying a warehouse is quicker than making one."""
    for table in [*STORED, "current_source"]:
        database.execute(f"delete from krafty_internal.{table}")
    return database


@pytest.fixture
def file(tmp_path):
    return lambda name, content: files(write(tmp_path / name, content))


def files(*paths):
    return obtain(SourceRequest("files", tuple(map(str, paths))))


def rows(con, query):
    return con.execute(query).fetchall()


def test_the_sample_has_its_known_totals_and_reporters(con):
    summary = load(con, obtain(SourceRequest("sample")))

    assert SAMPLE_PATH.stat().st_size < 10**6
    assert "2023 is provisional" in summary.describe()
    assert rows(
        con,
        """select year, count(*), round(sum(tonnes)), any_value(is_provisional) from trade_flows
        where item_code = 1058 and year in (2010, 2023) group by year order by year""",
    ) == [(2010, 1828, 11_562_457, False), (2023, 2376, 14_711_738, True)]
    counts = "select count(*) from reporting where reported and year in (2017, 2023) group by year"
    assert sorted(rows(con, counts)) == [(123,), (160,)]
    russia = "select year from reporting where iso3 = 'RUS' and year > 2019 and not reported"
    assert sorted(rows(con, russia)) == [(2022,), (2023,)]


@pytest.mark.slow
def test_the_script_cuts_the_bundled_sample(shared_data, tmp_path, monkeypatch):
    # The script writes over the bundled files, so it is given other places for them.
    bundled = {name: getattr(sample, name) for name in ("SAMPLE_PATH", "SAMPLE_PRODUCTION_PATH")}
    for name in bundled:
        monkeypatch.setattr(sample, name, tmp_path / name)
    cut = runpy.run_path(Path(__file__).parents[2] / "scripts" / "cut_sample.py")["cut"]
    production = shared_data / "production" / "fao_production.parquet"
    cut(shared_data / "fao_exports.parquet", production, tmp_path)
    for name, path in bundled.items():
        with zipfile.ZipFile(tmp_path / name) as new, zipfile.ZipFile(path) as old:
            assert [each.CRC for each in new.infolist()] == [each.CRC for each in old.infolist()]


def test_sides_are_reconciled_and_units_kept_apart(con, file):
    reports = [
        Report(BRAZIL, CHILE, 1057, 5910, 2020, 10),
        Report(CHILE, BRAZIL, 1057, 5610, 2020, 12),
        Report(BRAZIL, CHILE, 1057, 5922, 2020, 3),
        Report(CHILE, BRAZIL, 1057, 5622, 2020, 0),
        Report(BRAZIL, CHILE, 1057, 5909, 2020, 4),
        Report(BRAZIL, PERU, 1057, 5910, 2020, 4),
        Report(BRAZIL, BRAZIL, 1057, 5910, 2020, 99),
        Report(BRAZIL, 5000, 1057, 5910, 2020, 99),
        Report(BRAZIL, 252, 1057, 5910, 2020, -99),
    ]
    summary = load(con, file("bulk.zip", bulk_zip([*reports, reports[0]])))

    columns = "importer, tonnes, exporter_tonnes, value_usd, importer_value_usd, head_count"
    assert rows(con, f"select {columns} from trade_flows order by 1") == [
        ("Chile", 12, 10, 3000, 0, 4000),
        ("Peru", 4, 4, None, None, None),
    ]
    columns = "n_reporters, n_reporting_importers, n_flows, world_amount, unit, both_sides_share"
    assert rows(con, f"select {columns} from coverage") == [(2, 1, 2, 16, "t", 0.75)]
    assert (
        "Dropped 1 row of self-trade, 1 row of aggregate areas (World), 1 row that repeated"
    ) in summary.describe()


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_new_codes_in_faos_file_take_their_names_from_it(con, file, encoding):
    load(con, file("a.zip", bulk_zip([Report(999, 4321, 4000, 5910, 2020, 1)], encoding=encoding)))
    assert rows(
        con, "select item_code, item, exporter_code, exporter, importer from trade_flows"
    ) == [(4000, "New item 4000", 999, "Nouvelle-Île 999", "Nouvelle-Île 4321")]


def test_a_duplicate_with_another_amount_names_both_rows(con, tmp_path):
    first = write(tmp_path / "a.csv", long_csv(WHEAT))
    second = write(tmp_path / "b.csv", long_csv([WHEAT[1]._replace(value=11)]))
    with pytest.raises(KraftyError) as refusal:
        load(con, files(second, first))
    assert str(refusal.value).startswith(
        "b.csv, row 2: a duplicate of row 3 of a.csv with a different amount, 11 against 10 "
        "(Wheat, 2021, Brazil to Chile"
    )


def test_a_table_without_rows_is_refused(con, file):
    with pytest.raises(KraftyError, match="no row of trade"):
        load(con, file("a.csv", "exporter,importer,year,amount\n"))


@settings(max_examples=4)
@given(
    figures=st.dictionaries(
        st.tuples(
            st.permutations([BRAZIL, CHILE, PERU]).map(lambda codes: tuple(codes[:2])),
            st.sampled_from([15, 1058]),
            st.sampled_from([5610, 5910]),
            st.integers(2020, 2021),
        ),
        st.integers(0, 3),
        min_size=5,
    )
)
def test_flows_are_the_reports_paired_up(database, tmp_path_factory, figures):
    reports = [Report(*pair, *rest, value) for (pair, *rest), value in figures.items()]
    expected = {}
    for reporter, partner, item, element, year, value in reports:
        route = (reporter, partner) if element == 5910 else (partner, reporter)
        expected.setdefault((item, year, *route), [None, None])[element == 5610] = value

    path = write(tmp_path_factory.mktemp("pairs") / "a.zip", bulk_zip(reports))
    load(database, files(path))

    stored = rows(database, "from krafty_internal.reported_flows")
    assert [row[:6] for row in stored] == sorted((*key, *two) for key, two in expected.items())


@pytest.mark.slow
def test_tables_dont_depend_on_row_order_layout_or_batches(con, file, monkeypatch):
    def tables(source):
        load(con, source)
        return [rows(con, f"from krafty_internal.{table}") for table in STORED]

    reports = sample_reports(years=[2022, 2023])[::5]
    in_order = tables(file("a.zip", bulk_zip(reports)))
    random.Random(0).shuffle(reports)
    monkeypatch.setattr(load_figures, "CODES_PER_BATCH", 2000)
    assert tables(file("b.zip", wide_zip(reports))) == in_order


def test_own_items_keep_their_codes(con, file):
    load(con, file("nuts.csv", PLAIN))
    load(con, file("bolts.csv", PLAIN))
    load(con, file("Nuts.tsv", PLAIN))
    assert rows(
        con, "select item_code, item, has_tonnes from krafty_internal.catalogue order by 1"
    ) == [
        (-2, "bolts", False),
        (-1, "Nuts", True),
    ]


SILENCES = [*WHEAT, Report(PERU, CHILE, 15, 5910, 2020, 1)]


@pytest.mark.parametrize(
    ("name", "content", "silent", "unknown"),
    [
        ("a.zip", bulk_zip(SILENCES), ["CHL 2020", "CHL 2021", "PER 2021"], []),
        ("a.csv", long_csv(SILENCES), ["PER 2021"], ["CHL 2020", "CHL 2021"]),
        ("a.csv", PLAIN, [], ["CHL 2020", "CHL 2021", "CUB 2020"]),
    ],
    ids=["release", "download", "own table"],
)
def test_a_source_calls_silent_only_those_it_can_speak_for(
    con, file, name, content, silent, unknown
):
    load(con, file(name, content))

    def where(condition):
        query = f"select iso3 || ' ' || year from reporting where {condition} order by 1"
        return [label for (label,) in rows(con, query)]

    assert where("not reported") == silent
    assert where("reported is null") == unknown


@pytest.mark.parametrize(("n_reporters", "is_provisional"), [(9, False), (8, True)])
def test_only_a_thin_last_year_is_provisional(con, file, n_reporters, is_provisional):
    sizes = {2019: 2, 2020: 10, 2021: n_reporters}
    reports = [Report(1 + at, PERU, 15, 5910, y, 1) for y, n in sizes.items() for at in range(n)]
    load(con, file("a.zip", bulk_zip(reports)))
    flags = rows(con, "select is_provisional from coverage order by year")
    assert flags == [(False,), (False,), (is_provisional,)]


def test_a_users_table_is_provisional_only_where_its_last_year_lacks_months(con, file):
    provisional = "select year from krafty_internal.source_years where is_provisional"
    load(con, file("a.csv", PLAIN + "Peru,Cuba,2022,1\n"))
    assert rows(con, provisional) == []
    load(con, file("b.csv", "exporter,importer,period,amount\nPE,CU,2021,1\nPE,CU,2022-01,1\n"))
    assert rows(con, provisional) == [(2022,)]


@pytest.mark.slow
def test_fao_replaces_the_sample_and_its_own_older_release(con, file, tmp_path, monkeypatch):
    load(con, obtain(SourceRequest("sample")))
    with FaoServer() as fao:
        monkeypatch.setenv("KRAFTY_FAO_URL", fao.url)
        monkeypatch.setenv("KRAFTY_CACHE_DIR", str(tmp_path))
        for reports in (WHEAT[:1], WHEAT):
            fao.publish(bulk_zip(reports))
            source = obtain(SourceRequest("fao"))
            assert needs_loading(con, source, replace=False)
            load(con, source)
            assert not needs_loading(con, source, replace=True)
            assert rows(con, "select count(*) from trade_flows") == [(len(reports),)]
    assert rows(con, "select count(*) from reporting where reported") == [(2,)]


def test_a_release_fetched_by_hand_replaces_only_an_older_one(con, file):
    load(con, file("held.zip", bulk_zip(WHEAT, day=(2025, 12, 1))))

    assert needs_loading(con, file("new.zip", bulk_zip(WHEAT, day=(2026, 12, 1))), replace=False)
    with pytest.raises(KraftyError, match=r"is older than.*--replace"):
        needs_loading(con, file("old.zip", bulk_zip(WHEAT, day=(2024, 12, 1))), replace=False)


def test_any_other_source_needs_replace(con, file):
    load(con, file("held.zip", bulk_zip(WHEAT)))
    others = [file("a.csv", PLAIN), file("b.zip", wide_zip(WHEAT, "Americas"))]
    for source in [*others, obtain(SourceRequest("sample"))]:
        with pytest.raises(KraftyError, match=r"held\.zip.*--replace"):
            needs_loading(con, source, replace=False)
        assert needs_loading(con, source, replace=True)


def test_an_edited_file_is_the_same_source(con, file):
    load(con, file("a.csv", PLAIN))
    assert not needs_loading(con, file("a.csv", PLAIN), replace=False)
    assert needs_loading(con, file("a.csv", PLAIN + "Peru,Mali,2021,1\n"), replace=False)


@pytest.mark.parametrize(("name", "cause"), [("missing.csv", "No such file"), ("", "not a file")])
def test_a_wrong_path_is_named(tmp_path, name, cause):
    with pytest.raises(KraftyError, match=cause):
        files(tmp_path / name)


@pytest.mark.parametrize(
    ("check", "damage"),
    [
        ("flows_are_unique", "insert into $reported_flows from $reported_flows limit 1"),
        ("flows_are_between_two_countries", "update $reported_flows set importer_code = 21"),
        ("flows_are_between_two_countries", "update $reported_flows set exporter_code = 5000"),
        ("flows_are_between_two_countries", "update $reported_flows set importer_code = 351"),
        ("flows_have_a_listed_item_and_year", "delete from $catalogue"),
        ("flows_have_a_listed_item_and_year", "delete from $source_years where year = 2020"),
        ("figures_are_amounts", "update $reported_flows set importer_value_usd = -1"),
        ("figures_are_amounts", "update $reported_flows set exporter_head_count = 'nan'"),
        ("codes_are_listed_once", "insert into $areas from $areas limit 1"),
    ],
)
def test_each_check_finds_its_fault(con, file, check, damage):
    load(con, file("a.zip", bulk_zip(WHEAT)))
    assert not rows(con, read_sql(f"checks/{check}"))
    con.execute(damage.replace("$", "krafty_internal."))
    assert rows(con, read_sql(f"checks/{check}"))


TOTALS = "select count({0}) filter ({0} > 0), round(sum({0})) from trade_flows where item_code = 15"


@pytest.mark.parametrize(
    ("name", "n_rows", "answers"),
    [
        (
            "website_2023_m49_cpc.csv",
            21_910,
            {
                """select round(sum(exporter_tonnes), 2) from trade_flows
                where item_code = 515 and year = 2018 and exporter_iso3 = 'USA'""": (925_090.34,)
            },
        ),
        (
            "website_2020_fao_codes.csv",
            1562,
            {"select distinct item_code, exporter_code, tonnes from trade_flows": (30, 41, None)},
        ),
        (
            "wide_names_only_both_sides_2021.csv",
            None,
            {
                TOTALS.format("exporter_tonnes"): (1582, 197_247_503),
                TOTALS.format("importer_tonnes"): (1752, 187_676_741),
            },
        ),
        (
            "wide_semicolon_latin1_forestry.csv",
            None,
            {
                """select other_unit, exporter_other_quantity, exporter_value_usd, tonnes
                from trade_flows where exporter = 'Afghanistan' and importer = 'Austria'
                and year = 2007""": ("m3", 662, 135_000, None)
            },
        ),
    ],
)
@pytest.mark.slow
def test_real_files_give_their_known_values(con, shared_data, name, n_rows, answers):
    load(con, files(shared_data / "formats" / name))
    if n_rows:
        assert rows(con, "select n_rows from krafty_internal.current_source") == [(n_rows,)]
    for query, answer in answers.items():
        assert rows(con, query) == [answer]


@pytest.mark.slow
def test_loading_again_reuses_the_file_and_leaves_no_scratch(tmp_path):
    path, sizes = tmp_path / "test.duckdb", []
    for _ in range(3):
        with open_for_writing(path) as con:
            load(con, obtain(SourceRequest("sample")))
        sizes.append(path.stat().st_size)
    assert sizes[-1] < 1.5 * sizes[0]
    assert list(tmp_path.iterdir()) == [path]


def test_a_sides_flag_is_its_quantitys_or_else_its_values(con, file):
    def row(reporter, partner, element, flag):
        text = long_csv([Report(reporter, partner, 15, element, 2020, 1)])
        return text.splitlines()[1].replace('"A"', f'"{flag}"') + "\r\n"

    reports = [(BRAZIL, CHILE, 5910, "A"), (BRAZIL, CHILE, 5922, "E"), (CHILE, BRAZIL, 5622, "X")]
    reports += [(BRAZIL, PERU, 5910, "I"), (PERU, BRAZIL, 5610, "")]
    load(con, file("a.csv", long_csv([]) + "".join(row(*report) for report in reports)))
    flags = "select exporter_flag, importer_flag from krafty_internal.reported_flows"
    assert rows(con, flags) == [(None, "X"), ("I", None)]


def test_trade_without_a_partner_is_kept_apart(con, file):
    more = 'Peru,Bunkers,2020,4\nPeru,"Areas, nes",2020,8\nUnspecified,Cuba,2021,16\n'
    load(con, file("a.csv", PLAIN + more))
    columns = "year, country_code, side, tonnes"
    assert rows(con, f"select {columns} from krafty_internal.unspecified_flows order by 1") == [
        (2020, PERU, "export", 12),
        (2021, CUBA, "import", 16),
    ]
    assert rows(con, "select sum(tonnes) from trade_flows") == [(6,)]


def test_reading_options_are_remembered_and_part_of_what_is_unchanged(con, file):
    kilograms, tonnes = ReadingOptions(unit="kg"), "select sum(tonnes) from trade_flows"
    source = file("a.csv", PLAIN)
    load(con, source, reading=kilograms)
    assert not needs_loading(con, source, replace=False)
    assert not needs_loading(con, source, replace=False, reading=kilograms)
    assert needs_loading(con, source, replace=False, reading=ReadingOptions(unit="t"))

    load(con, file("a.csv", PLAIN + "Peru,Mali,2021,994\n"))
    assert rows(con, tonnes) == [(1,)]
    load(con, file("b.csv", PLAIN))
    assert rows(con, tonnes) == [(6,)]


def test_advice_repeats_the_options_that_were_remembered(con, file):
    load(con, file("a.csv", PLAIN), reading=ReadingOptions(unit="100 kg"))
    with pytest.raises(KraftyError, match=r"--drop-country Oz\..* repeat those: --unit '100 kg'"):
        load(con, file("a.csv", PLAIN + "Peru,Oz,2021,1\n"))


@pytest.mark.parametrize(
    ("column", "amounts", "counted"),
    [
        ("hs code", {"TOTAL": 90, "10": 50, "1001": 30, "100199": 20}, 90),
        ("hs code", {"10": 50, "1001": 30, "100199": 20, "0901": 7}, 57),
        ("product", {"10": 50, "1001": 30, "1005": 20}, 50),
        ("product code", {"1": 5, "10": 7, "11": 9}, 21),
        ("item", {"nuts": 5, "oats": 7, "All commodities": 12}, 12),
    ],
)
def test_nested_products_count_once_in_a_group(con, file, column, amounts, counted):
    lines = "".join(f"PE,CL,2020,{code},{amount}\n" for code, amount in amounts.items())
    summary = load(con, file("a.csv", f"exporter,importer,year,{column},amount\n{lines}"))

    assert summary.n_items == len(amounts)
    in_all = "item_code in (select unnest(krafty_internal.counted_members(null::integer[])))"
    assert rows(con, f"select sum(tonnes) from trade_flows where {in_all}") == [(counted,)]


@pytest.mark.parametrize(
    "text",
    [
        "Area Code,Area,Item Code,Item,Element Code,Element,Year,Unit,Value\n"
        "170,Peru,15,Wheat,5510,Production,2020,t,5\n"
        "170,Peru,15,Wheat,5312,Area harvested,2020,ha,9\n"
        "5000,World,15,Wheat,5510,Production,2020,t,9\n"
        "170,Peru,1062,Eggs,5513,Production,2020,No,9\n",
        "Area,Item,Element,Unit,Y2020,Y2020F\nPeru,Wheat,Production,t,5,A\nPeru,Wheat,Yield,hg/ha,9,A\n",
        "iso3;item;year;production (kg)\nPER;wheat;2020;5000\n",
    ],
    ids=["long", "wide", "own"],
)
def test_production_is_read_as_trade_is(con, tmp_path, text):
    read = read_production(con, [write(tmp_path / "a.csv", text)])
    assert read.rows.to_numpy().tolist() == [[15, "Wheat", 2020, PERU, 5]]


def test_what_an_earlier_reader_read_is_read_again(con, file):
    source = file("a.csv", PLAIN)
    load(con, source)
    con.execute("update krafty_internal.current_source set reader_version = default")
    assert needs_loading(con, source, replace=False)
