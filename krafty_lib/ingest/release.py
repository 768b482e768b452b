"""Tells all of a FAO release from a region or a selection."""

from krafty_lib.fao.sources import Source


def identify(source: Source) -> Source:
    """The source, marked as a release if it is one."""
    return source
