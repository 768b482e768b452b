"""A user's own table, as people type it and spreadsheets save it."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from krafty_lib.errors import KraftyError
from krafty_lib.fao.areas import countries
from krafty_lib.ingest.directions import Reporter
from krafty_lib.ingest.units import FigureKind
from tests.ingest.reading import read, read_in_runs, write

HEADER = "exporter,importer,year,amount\n"
CLEAN = HEADER + 'Türkiye,"China, mainland",2020,1234.5\nNamibia,Peru,2021,12000\n'
EXPECTED = [
    ("nuts", 2020, 223, 41, Reporter.EXPORTER, FigureKind.TONNES, 1234.5),
    ("nuts", 2021, 147, 170, Reporter.EXPORTER, FigureKind.TONNES, 12000),
]
SAVED = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.encode("utf-16"),
    "title": "Nuts, by route\n\n" + CLEAN + "\n,,,\nTotal,,,13234.5\nSource: our own\n",
    "spaces": 'Exporter , Importer , YEAR , Amount\n Türkiye , "China, mainland" , 2020 , 1234.5 \n'
    "  \nNamibia, Peru, 2021, 12000",
    "common names": HEADER + "turkey,China,2020.0,1.2345e3\nNAM,PE,2021,12000\nPeru,World,2021,1\n",
    "fao codes": HEADER + "223,41,2020,1234.5\n147,170,2021,12000\n",
    "m49 codes": HEADER + "792,156,2020,1234.5\n516,604,2021,12000\n",
    "thousands": HEADER + 'TUR,CHN,"2,020","1,234.5"\nNAM,PE,2021,"12,000"\n',
    "german": "sep=;\nexporter;importer;year;amount\nTUR;CHN;2020;1.234,5\nNAM;PE;2021;12.000\n",
    "late proof": "exporter;importer;year;amount\nNAM;PE;2021;12.000\nTUR;CHN;2020;1234,5\n",
    "french": "exportateur;importateur;année;quantité\nTurquie;Chine;2020;1\u202f234,5\n"
    "Namibie;Pérou;2021;12\u00a0000\n",
    "kilograms": "year,importer,exporter,Amount (kg),\n2020,CN,TR,1234500,\n2021,PE,NA,12000000,\n",
    "wide": "exporter,importer,2020,2021\nTUR,CHN,1234.5,NA\nNAM,PER,,12000\n",
    "notes": HEADER.strip() + ',note\nTUR,CHN,2020,1234.5,"a\nb"\nNAM,PE,2021,12000,"5"" x"\n',
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, way):
    assert read(write(tmp_path / "nuts.csv", SAVED[way])) == EXPECTED


def test_units_are_converted_or_kept_apart(tmp_path):
    units = ["KG", "1000 t", "US$", "1,000 head", "m³"]
    rows = [f'Peru,Chile,{2000 + at},5,wheat,"{unit}"\n' for at, unit in enumerate(units)]
    path = write(tmp_path / "a.csv", "exporter,importer,year,amount,item,unit\n" + "".join(rows))
    assert [(report[0], *report[-2:]) for report in read(path)] == [
        (15, FigureKind.TONNES, 0.005),
        (15, FigureKind.TONNES, 5000),
        (15, FigureKind.VALUE_USD, 5),
        (15, FigureKind.HEAD_COUNT, 5000),
        (15, FigureKind.OTHER_QUANTITY, 5),
    ]


def test_items_differ_by_punctuation_but_not_by_case(tmp_path):
    rows = [f"Peru,Chile,2020,1,{name},15\n" for name in ("grade a+", "Grade A+", "Grade A-")]
    path = write(tmp_path / "a.csv", HEADER.strip() + ",item,item_code\n" + "".join(rows))
    assert [report[0] for report in read(path)] == ["Grade A+", "Grade A+", "Grade A-"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Peru,Chille,2020,1", "unknown country 'Chille' .did you mean Chile"),
        ("Peru,Korea,2020,1", "unknown country 'Korea'.*Republic of Korea"),
        ("Peru,,2020,1", "'importer' is empty"),
        ("Peru,Chile,2020,-1", "the amount '-1' .* is negative"),
        ("Peru,Chile,2020,12 t", "the amount '12 t' .* is not a number"),
        ("Peru,Chile,2020,#N/A", "the amount '#N/A' .* is a spreadsheet error"),
        ('Peru,Chile,2020,"1', "a quote is never closed"),
        ("Peru,Chile,2020,1e99", "the amount '1e99' .* is above the limit"),
        (
            'Peru,Chile,2020,"1,234"',
            "the amount '1,234' could have decimals or be in the thousands",
        ),
        ("Peru,Chile,2020,12,5", "more cells than the header's 4"),
        ("Peru,Chile,20,1", "'20' is not a year"),
        ("Peru,Chile,2020/21,1", "'2020/21' is not a year"),
        ('Peru,"Chile,2020,1', "a quote is never closed"),
    ],
)
@pytest.mark.parametrize("block_bytes", [2**20, 160])
def test_a_wrong_row_is_named_with_its_cause(tmp_path, monkeypatch, row, cause, block_bytes):
    read_in_runs(monkeypatch, block_bytes)
    text = "Title\n" + HEADER + "Peru,Cuba,2020,1\n" * 9 + f"\n{row}\nCuba,Peru,2020,1\n"
    with pytest.raises(KraftyError, match=rf"^a\.csv, row 13: {cause}"):
        read(write(tmp_path / "a.csv", text))


@pytest.mark.parametrize(
    ("amounts", "cause"),
    [(["12", "1.234"], "could have decimals"), (["1,5", "2,5", "3.5"], "'3.5' .* not a number")],
)
def test_doubtful_decimal_marks_are_refused(tmp_path, amounts, cause):
    rows = "".join(f"Peru;Chile;2020;{amount}\n" for amount in amounts)
    with pytest.raises(KraftyError, match=cause):
        read(write(tmp_path / "a.csv", HEADER.replace(",", ";") + rows))


@settings(max_examples=25)
@given(
    rows=st.lists(
        st.tuples(st.sampled_from(countries()[1:]), st.integers(0, 10**11), st.text('a",;\n é')),
        min_size=1,
        max_size=30,
    ),
    separator=st.sampled_from(",;\t"),
    line_end=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16"]),
    marks=st.sampled_from(["_.", ",.", ".,", " ,", "'."]),
)
def test_any_dialect_reads_the_same(
    tmp_path_factory, rows, separator, line_end, quoting, encoding, marks
):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerow(["exporter", "importer", "note", "year", "amount"])
    for area, cents, note in rows:
        amount = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks)).replace("_", "")
        writer.writerow(["Armenia", area.name, note, 2020, amount])
    path = write(tmp_path_factory.mktemp("dialect") / "a.csv", text.getvalue().encode(encoding))

    found = [(report[3], report[-1]) for report in read(path)]

    assert sorted(found) == sorted((area.code, cents / 100) for area, cents, _ in rows)


@pytest.mark.parametrize(
    "dates",
    [
        *[("14/03/2023", "02/11/2023"), ("3/14/2023", "11/2/2023"), ("14.03.2023", "2.11.2023")],
        *[("14 Mar 2023", "2 Nov 2023"), ("14-Mar-23", "02-Nov-23"), ("01/03/2023", "01/11/2023")],
        *[('"March 14, 2023"', '"Nov 2nd, 2023"'), ("14 mars 2023", "2023-11-02T08:00:00Z")],
        *[("20230314", "20231102"), ("Mar 2023", "11/2023"), ("2023M03", "2023-M11")],
    ],
)
def test_dates_as_people_write_them(stage, dates):
    staged = stage("exporter,importer,date,amount\n" + "".join(f"PE,CL,{d},5\n" for d in dates))
    assert staged.by("year") == {2023: 10}
    assert {period.month for period in staged.inventory.periods[2023]} == {3, 11}


@pytest.mark.parametrize("date", ["14/03/23", "2023-14-03", "Mar-23"])
def test_a_date_without_a_certain_year_is_refused(stage, date):
    with pytest.raises(KraftyError, match=f"row 2: '{date}' is not a"):
        stage(f"exporter,importer,date,amount\nPE,CL,{date},5\n")


@pytest.mark.parametrize(
    ("encoding", "stray", "name"),
    [("utf-8", b"", "UTF-8"), ("utf-8", b"\xa0", "UTF-8"), ("cp1252", b"", "Windows-1252")],
)
def test_the_encoding_is_named_and_a_stray_byte_spoils_no_name(stage, encoding, stray, name):
    text = f"{HEADER.strip()},item,note\nPE,CL,2020,1,Café,".encode(encoding) + stray + b"\n"
    staged = stage(text)
    assert staged.by("item") == {"Café": 1}
    assert f"in {name}." in staged.account


def test_a_last_row_needs_no_line_end_however_small_its_amount(stage):
    assert stage(HEADER + "PE,CL,2020,342000\nPE,CL,2021,3").by("year") == {2020: 342_000, 2021: 3}


@pytest.mark.parametrize("end", ['"34', '"34\n', '"34\nPE,CU,2020,1'])
def test_a_file_that_ends_within_quotes_is_refused(stage, end):
    with pytest.raises(KraftyError, match="row 3: a quote is never closed"):
        stage(f"{HEADER}PE,CL,2020,1\nPE,CL,2021,{end}")


@settings(max_examples=25)
@given(ends=st.lists(st.sampled_from(["", ",", ",,", ",x", ',"a\nb"', "\n"]), max_size=30))
def test_rows_of_any_width_keep_their_numbers_in_a_large_file(tmp_path_factory, ends):
    rows = "".join(f"PE,CL,{1990 + at},1{end}\n" for at, end in enumerate(ends))
    path = write(tmp_path_factory.mktemp("runs") / "a.csv", f"{HEADER.strip()},note\n{rows}")
    number = 2 + len(ends) + ends.count("\n")
    with pytest.MonkeyPatch.context() as patch:
        read_in_runs(patch, 100)
        assert [report[1] for report in read(path)] == list(range(1990, 1990 + len(ends)))
        with pytest.raises(KraftyError, match=f"row {number}: the amount '-1'"):
            read(write(path, path.read_text() + "PE,CU,2020,-1\n"))
