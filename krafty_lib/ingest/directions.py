"""The words for exports and imports."""

from enum import IntEnum

from krafty_lib.ingest.vocabulary import says


class Reporter(IntEnum):
    """An export is the exporter's report of a flow, and an import is the importer's."""

    EXPORTER = 0
    IMPORTER = 1


def direction_named(text: str) -> Reporter | None:
    """From "X", "Export quantity", "Importations - Valeur" or "Valor de exportación"."""
    is_export, is_import = says("export", text), says("import", text)
    return None if is_export == is_import else Reporter(is_import)
