"""The words for exports and imports."""

from enum import IntEnum

from krafty_lib.ingest.vocabulary import says


class ReportedBy(IntEnum):
    """An export is the exporter's report of a flow, and an import is the importer's."""

    EXPORTER = 0
    IMPORTER = 1


def direction_named(text: str) -> ReportedBy | None:
    """From "X", "Export quantity", "Importations - Valeur" or "Valor de exportación"."""
    is_export, is_import = says("export", text), says("import", text)
    return None if is_export == is_import else ReportedBy(is_import)
