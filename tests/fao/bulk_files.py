"""Writes small files in FAO's layouts. The figures are made up, or come from the sample."""

import csv
import io
import zipfile
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from krafty_lib.fao.areas import area_numbered
from krafty_lib.fao.items import item_numbered
from krafty_lib.fao.sample import SAMPLE_PATH

PREFIX = "Trade_DetailedTradeMatrix_E_"
UNITS = {7: "No", 8: "An", 9: "1000 An", 10: "t", 16: "m3", 22: "1000 USD"}
KEY_COLUMNS = [
    "Reporter Country Code",
    "Reporter Country Code (M49)",
    "Reporter Countries",
    "Partner Country Code",
    "Partner Country Code (M49)",
    "Partner Countries",
    "Item Code",
    "Item Code (CPC)",
    "Item",
    "Element Code",
    "Element",
]
NORMALIZED_COLUMNS = [*KEY_COLUMNS, "Year Code", "Year", "Unit", "Value", "Flag"]


class Report(NamedTuple):
    reporter: int
    partner: int
    item: int
    element: int
    year: int
    value: float


def sample_reports(items=(15, 1058), years=range(1986, 2024)):
    """Real export tonnes, for a release that is worth clustering."""
    return [report for report in _sample() if report.item in items and report.year in years]


@cache
def _sample():
    text = zipfile.Path(SAMPLE_PATH, "Sample_All_Data_(Normalized).csv").read_text(encoding="utf-8")
    rows = list(csv.reader(io.StringIO(text)))[1:]
    return [Report(*(int(row[at]) for at in (0, 1, 2, 5, 6)), float(row[8])) for row in rows]


def cells(report):
    """Every column that any of FAO's layouts has for a report."""
    item = item_numbered(report.item)
    direction = "Export" if report.element > 5900 else "Import"
    row = {
        "Domain Code": "TM",
        "Domain": "Detailed trade matrix",
        "Item Code": report.item,
        "Item Code (CPC)": f"'{(item and item.cpc) or f'F{report.item:04}'}",
        "Item": item.name if item else f"New item {report.item}",
        "Element Code": report.element,
        "Element": f"{direction} {'value' if report.element % 100 == 22 else 'quantity'}",
        "Year Code": report.year,
        "Year": report.year,
        "Unit": UNITS[report.element % 100],
        "Value": f"{report.value:.6f}",
        "Flag": "A",
        "Flag Description": "Official figure",
    }
    for side, code in (("Reporter", report.reporter), ("Partner", report.partner)):
        area = area_numbered(code)
        row[f"{side} Country Code"] = row[f"{side} Country Code (FAO)"] = code
        row[f"{side} Country Code (M49)"] = f"'{area.m49 if area else 999}"
        row[f"{side} Country Code (ISO3)"] = (area and area.iso3) or f"F{code}"
        row[f"{side} Countries"] = area.name if area else f"Nouvelle-Île {code}"
    return row


def as_csv(header, rows):
    """A bare header, every cell quoted, and CRLF."""
    text = io.StringIO()
    text.write(",".join(header) + "\r\n")
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()


def long_csv(reports, columns=NORMALIZED_COLUMNS):
    return as_csv(columns, ([row[name] for name in columns] for row in map(cells, reports)))


def wide_csv(reports, *, flags=True):
    by_key = defaultdict(dict)
    for row in map(cells, reports):
        key = tuple(row[name] for name in [*KEY_COLUMNS, "Unit"])
        by_key[key] |= {f"Y{row['Year']}": row["Value"], f"Y{row['Year']}F": "A"}
    years = sorted({report.year for report in reports})
    columns = [f"Y{year}{end}" for year in years for end in (("", "F") if flags else ("",))]
    rows = ([*key, *(row.get(name, "") for name in columns)] for key, row in by_key.items())
    return as_csv([*KEY_COLUMNS, "Unit", *columns], rows)


def zipped(members, day=(2025, 12, 20), method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name, (*day, 0, 0, 0)), data, method)
    return packed.getvalue()


def bulk_zip(reports, *, day=(2025, 12, 20), encoding="utf-8"):
    """The bytes of a normalized release."""
    members = {
        f"{PREFIX}All_Data_(Normalized).csv": long_csv(reports).encode(encoding),
        f"{PREFIX}ItemCodes.csv": "Item Code,CPC Code,Item\r\n15,'0111,Wheat\r\n",
        f"{PREFIX}ReporterCountries.csv": "Reporter Country Code,M49 Code,Reporter Countries\r\n",
        f"{PREFIX}Flags.csv": "Flag,Description\r\n",
    }
    return zipped(members, day)


def wide_zip(reports, part="All_Data"):
    """The bytes of a wide release, or of a region of it, which holds its data twice."""
    members = {
        f"{PREFIX}{part}.csv": wide_csv(reports),
        f"{PREFIX}{part}_NOFLAG.csv": wide_csv(reports, flags=False),
        f"{PREFIX}AreaCodes.csv": "Area Code,M49 Code,Area\r\n",
    }
    return zipped(members)
