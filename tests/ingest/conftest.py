from pathlib import Path

import pytest

from tests.ingest.reading import flows_in, write


@pytest.fixture
def stage(tmp_path):
    """Takes files, or their contents, to flows."""

    def staged(*files, **options):
        paths = [
            each if isinstance(each, Path) else write(tmp_path / f"{'abcdef'[at]}.csv", each)
            for at, each in enumerate(files)
        ]
        return flows_in(paths, **options)

    return staged
