"""The manual's Python calls, in a real Jupyter kernel that has no ipywidgets."""

import os
import re
from pathlib import Path

import pytest

from tests.processes import PATIENCE_SECONDS

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "docs" / "refreshing.md", ROOT / "README.md", ROOT / "docs" / "python-api.md"]
WITHOUT_WIDGETS = "import sys; sys.modules['ipywidgets'] = None"
IN_PROCESSES = "print(refresh(items=1058, k=7, workers=2, reports=None).summary)"


def test_the_documented_calls_run_in_a_kernel(tmp_path):
    from jupyter_client.manager import start_new_kernel

    texts = (page.read_text(encoding="utf-8") for page in PAGES)
    cells = [cell for text in texts for cell in re.findall(r"```python\n(.*?)```", text, re.S)]
    printed = []

    def keep_text(message):
        printed.append(message["content"].get("text", ""))

    # The kernel starts a temporary Prefect server of its own, as it does for a user.
    environment = {name: value for name, value in os.environ.items() if "PREFECT_API" not in name}
    kernel, client = start_new_kernel(PATIENCE_SECONDS, cwd=str(tmp_path), env=environment)
    try:
        for cell in [WITHOUT_WIDGETS, *cells, IN_PROCESSES]:
            reply = client.execute_interactive(
                cell, output_hook=keep_text, timeout=PATIENCE_SECONDS
            )["content"]
            assert reply["status"] == "ok", "\n".join([cell, *reply["traceback"]])
    finally:
        client.stop_channels()
        kernel.shutdown_kernel()
    assert "Wheat: " in "".join(printed)
    assert "7 clusters" in "".join(printed)
    assert (tmp_path / "reports" / "index.html").exists()
