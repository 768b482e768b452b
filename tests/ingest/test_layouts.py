"""Every layout and format gives the same reports."""

import gzip
import io
import re
import zipfile

import pandas as pd
import pytest
import xlsxwriter

from krafty_lib.errors import KraftyError
from krafty_lib.ingest import archives
from krafty_lib.ingest.directions import Reporter
from krafty_lib.ingest.units import FigureKind
from tests.fao.bulk_files import Report, bulk_zip, long_csv, wide_csv, wide_zip, zipped
from tests.ingest.reading import read, read_in_runs, write

REPORTS = [
    Report(156, 41, 15, 5910, 2020, 1234.5),  # 156 and 231 are other countries in M49
    Report(41, 156, 15, 5610, 2020, 1200),
    Report(231, 107, 1058, 5922, 2021, 17),
    Report(223, 147, 1057, 5909, 2021, 2.5),
    Report(15, 228, 866, 5608, 1990, 0),
    Report(231, 231, 15, 5910, 2020, 5),
    Report(231, 351, 15, 5910, 2020, 6),
    Report(5000, 41, 15, 5910, 2020, 7),
]
EXPECTED = [
    (1057, 2021, 223, 147, Reporter.EXPORTER, FigureKind.HEAD_COUNT, 2500),
    (1058, 2021, 231, 107, Reporter.EXPORTER, FigureKind.VALUE_USD, 17_000),
    (15, 2020, 156, 41, Reporter.EXPORTER, FigureKind.TONNES, 1234.5),
    (15, 2020, 156, 41, Reporter.IMPORTER, FigureKind.TONNES, 1200),
    (866, 1990, 228, 15, Reporter.IMPORTER, FigureKind.HEAD_COUNT, 0),
]
PLAIN = ["exporter", "importer", "year", "amount"]
FRENCH = (
    "Code Domaine,Domaine,Code pays déclarant (M49),Pays déclarants,Code pays partenaire (M49),"
    "Pays partenaires,Code Élément,Élément,Code Produit (CPC),Produit,Code année,Année,Unité,"
    "Valeur,Symbole"
)
SPANISH = (
    "Código del ámbito,Ámbito,Código del país declarante (M49),Países declarantes,"
    "Código del país socio (M49),Países socios,Código del elemento,Elemento,"
    "Código del producto (CPC),Producto,Código del año,Año,Unidad,Valor,Símbolo"
)


def website(reporter="M49", partner="M49", header=None):
    columns = [
        *("Domain Code", "Domain", f"Reporter Country Code ({reporter})", "Reporter Countries"),
        *(f"Partner Country Code ({partner})", "Partner Countries", "Element Code", "Element"),
        *("Item Code (CPC)", "Item", "Year Code", "Year", "Unit", "Value", "Flag"),
    ]
    first, rest = long_csv(REPORTS, columns).replace("\"'", '"').split("\r\n", 1)
    return f"\ufeff{header or first}\r\n{rest}"


def typed(text):
    """As a spreadsheet or a data frame holds it: codes are numbers, without leading zeros."""
    return pd.read_csv(io.StringIO(text), keep_default_na=False, na_values=[""]).convert_dtypes()


def parquet(text):
    file = io.BytesIO()
    typed(text).to_parquet(file)
    return file.getvalue()


def as_deflate64(packed):
    """Python can't write it, so the zip's directory is only made to say so."""
    method = packed.index(b"PK\1\2") + 10
    return packed[:method] + b"\x09" + packed[method + 1 :]


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"nan_inf_to_errors": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def spreadsheet(text):
    frame = typed(text)
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return workbook(Notes=[["From FAO"]], Data=[["Trade"], [], frame.columns, *rows])


NAMES = ["Reporter Countries", "Partner Countries", "Element", "Item", "Year", "Unit", "Value"]
FILES = {
    "normalized.zip": lambda: bulk_zip(REPORTS),
    "latin1.zip": lambda: bulk_zip(REPORTS, encoding="latin-1"),
    "stored.zip": lambda: zipped({"a/b.CSV": website()}, method=zipfile.ZIP_STORED),
    "mac.zip": lambda: zipped({"a.csv": website(), "__MACOSX/._a.csv": "\0", "README.txt": "Hi"}),
    "wide.zip": lambda: wide_zip(REPORTS),
    "wide.csv": lambda: wide_csv(REPORTS),
    "wide.parquet": lambda: parquet(wide_csv(REPORTS)),
    "wide.xlsx": lambda: spreadsheet(wide_csv(REPORTS)),
    "m49.csv": website,
    "fao.csv": lambda: website("FAO", "FAO"),
    "iso3.csv": lambda: website("ISO3", "ISO3"),
    "iso3-gaps.csv": lambda: re.sub('"F(15|228)"', "", website("ISO3", "ISO3")).replace(
        "F351", "CHN"
    ),
    "mixed.csv": lambda: website("FAO", "M49"),
    "mislabelled.csv": lambda: website().replace(" (M49)", ""),
    "cpc-as-code.csv": lambda: website().replace(" (CPC)", ""),
    "cpc-as-number.csv": lambda: typed(website().replace(" (CPC)", "")).to_csv(index=False),
    "total.csv": lambda: website() + "Total" + "," * 13 + "2472,\r\n",
    "names.csv": lambda: long_csv(REPORTS, NAMES),
    "old-units.csv": lambda: website().replace('"t"', "tonnes").replace("USD", "US$"),
    "french.csv": lambda: website(header=FRENCH).replace("Wheat", "Blé").replace(" An", " têtes"),
    "spanish.csv": lambda: website(header=SPANISH).replace('"t"', "toneladas"),
    "resaved.csv": lambda: typed(website()).to_csv(sep=";", decimal=",", index=False),
    "unicode.txt": lambda: typed(website()).to_csv(sep="\t", index=False).encode("utf-16"),
    "m49.csv.gz": lambda: gzip.compress(website().encode()),
    "m49.parquet": lambda: parquet(website()),
    "m49.xlsx": lambda: spreadsheet(website()),
    "packed.zip": lambda: zipped({"a.xlsx": spreadsheet(website())}),
    "misnamed.csv": lambda: bulk_zip(REPORTS),
}


@pytest.mark.parametrize("name", FILES)
def test_every_layout_gives_the_same_reports(tmp_path, name):
    assert read(write(tmp_path / name, FILES[name]())) == EXPECTED


@pytest.mark.parametrize(
    "name",
    ["normalized.zip", "latin1.zip", "wide.zip", "fao.csv", "cpc-as-code.csv", "total.csv"],
)
def test_a_file_that_is_read_in_runs_gives_the_same_reports(tmp_path, monkeypatch, name):
    read_in_runs(monkeypatch, 700)
    assert read(write(tmp_path / name, FILES[name]())) == EXPECTED


def test_several_files_are_read_as_one(tmp_path):
    europe = write(tmp_path / "europe.zip", wide_zip(REPORTS[:2], "Europe"))
    rest = write(tmp_path / "rest.csv", long_csv(REPORTS[2:]))
    assert read(europe, rest) == EXPECTED


def test_a_sheet_that_lacks_one_column_is_not_passed_over(tmp_path):
    row = ["Peru", "Chile", 2020, 1]
    book = workbook(A=[PLAIN, row], B=[["exporter", "improter", "year", "amount"], row])
    with pytest.raises(KraftyError, match=r"sheet 'B'.*lacks importer"):
        read(write(tmp_path / "a.xlsx", book))


def test_a_number_beside_typed_decimal_commas_is_not_taken_for_thousands(tmp_path):
    book = workbook(A=[PLAIN, ["Peru", "Chile", 2020, "2,5"], ["Peru", "Cuba", 2020, 1.234]])
    with pytest.raises(KraftyError, match=r"row 2: .*not a number written like"):
        read(write(tmp_path / "a.xlsx", book))


def test_text_in_a_workbook_that_could_be_thousands_is_refused(tmp_path):
    book = workbook(A=[PLAIN, ["Peru", "Chile", 2020, 25], ["Peru", "Cuba", 2020, "1.500"]])
    with pytest.raises(KraftyError, match=r"row 3: .*could have decimals"):
        read(write(tmp_path / "a.xlsx", book))


def test_a_parquet_column_of_lists_is_refused(tmp_path):
    pd.DataFrame([[["Peru"], "Chile", 2020, 1]], columns=PLAIN).to_parquet(tmp_path / "a.parquet")
    with pytest.raises(KraftyError, match="not a readable Parquet file"):
        read(tmp_path / "a.parquet")


@pytest.mark.parametrize("margin", [[], [None, None]])
def test_a_spreadsheet_error_is_not_taken_for_no_trade(tmp_path, margin):
    rows = [[], margin + PLAIN, [*margin, "Peru", "Chile", 2020, float("inf")]]
    with pytest.raises(KraftyError, match=r"a\.xlsx, sheet 'Data', row 3: .*spreadsheet error"):
        read(write(tmp_path / "a.xlsx", workbook(Data=rows)))


def test_numbers_in_a_workbook_keep_their_digits(tmp_path):
    amounts = [1.234, 1234567.891234, 1e-7, 123456789012.5]
    rows = [["Peru", "Chile", 2020 + at, amount] for at, amount in enumerate(amounts)]
    book = workbook(Data=[PLAIN, *rows])
    assert [report[-1] for report in read(write(tmp_path / "a.xlsx", book))] == amounts


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"<!DOCTYPE html>", "web page"),
        ("a.csv", bytes(range(256)) * 9, "no row looks like a header"),
        ("a.csv", "exporter;year;amount\n", "lacks importer"),
        ("a.csv", "exporter,importer,year,amount,Amount\n", "two columns are named"),
        ("a.csv", "Reporter Countries,Partner Countries,Item,Year,Unit,Value\n", "lacks Element"),
        ("a.csv", long_csv(REPORTS, NAMES).rpartition("7.0")[0], "row 9: .*cut short"),
        ("a.zip", bulk_zip(REPORTS)[:500], "damaged or incomplete"),
        ("a.zip", zipped({"a.pdf": "x"}), "holds no table"),
        ("a.zip", as_deflate64(zipped({"a.csv": "x"})), "Unzip it"),
        ("a.csv.gz", gzip.compress(website().encode())[:-9], "damaged or incomplete"),
        ("a.parquet", b"PAR1 and no more", "not a readable Parquet file"),
        ("a.xlsx", zipped({"xl/workbook.xml": "x"}), "not a readable workbook"),
        ("a.xlsx", workbook(Notes=[["Hello"]], Empty=[]), "no row looks like a header"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_files_that_hold_no_trade_are_refused_by_name(tmp_path, name, content, cause):
    with pytest.raises(KraftyError, match=f"^{name}.*{cause}"):
        read(write(tmp_path / name, content))


@pytest.mark.parametrize("pack", [lambda data: zipped({"a.csv": data}), gzip.compress])
def test_files_that_unpack_past_the_limit_are_refused(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(archives, "ALWAYS_ALLOWED_BYTES", 10**6)
    with pytest.raises(KraftyError, match="unpacks to more than 1 MB"):
        read(write(tmp_path / "a.zip", pack(website().encode() + b"\n" * 2 * 10**6)))


def test_a_row_past_the_limit_is_refused(tmp_path, monkeypatch):
    read_in_runs(monkeypatch, 2000)
    with pytest.raises(KraftyError, match="a row is over 1 MB long"):
        read(write(tmp_path / "a.csv", website() + "x" * 9000 + "\nmore\n"))
