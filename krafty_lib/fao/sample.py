"""The bundled cut of FAO's data."""

import csv
import zipfile

from krafty_lib.fao.names import DATA_FOLDER

SAMPLE_PATH = DATA_FOLDER / "sample.zip"
SAMPLE_PRODUCTION_PATH = DATA_FOLDER / "sample_production.zip"
# The member that lists who reported in each year, on any item and not only on the sample's two.
SAMPLE_REPORTING = "Sample_Reporting.csv"


def reporting_exporters() -> list[tuple[int, int]]:
    """Each country and year with a report of exports."""
    lines = zipfile.Path(SAMPLE_PATH, SAMPLE_REPORTING).read_text(encoding="utf-8").splitlines()
    return [(int(code), int(year)) for code, year, _ in csv.reader(lines[1:])]
