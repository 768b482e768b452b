"""Moved to krafty_lib.ingest.sources."""

from krafty_lib.fao.sample import SAMPLE_PATH, SAMPLE_REPORTING  # noqa: F401
from krafty_lib.ingest.sources import Source, SourceKind, SourceRequest, obtain  # noqa: F401
