"""Redraw this folder's Markdown report, its picture and a screenshot from the bundled sample.

    python reports/example/redraw.py

It needs the dev dependencies, and Chromium on the PATH or from `playwright install chromium`.
"""

import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from krafty_lib.flows.commands import run_refresh

EXAMPLE = Path(__file__).with_name("chicken-2010-2023")


def take_screenshot(report: Path, picture: Path) -> None:
    """The top of the page, down to the end of the shocks."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(
            viewport={"width": 1180, "height": 900},
        )
        page.goto(report.as_uri())
        page.wait_for_selector("body[aria-busy=false]")
        top = page.locator("#lasting").evaluate("node => node.getBoundingClientRect().top - 24")
        clip = {"x": 0, "y": 0, "width": 1180, "height": top}
        page.screenshot(path=picture, full_page=True, clip=clip)
    Image.open(picture).convert("RGB").quantize(dither=Image.Dither.NONE).save(picture)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run_refresh({"db": folder / "a.duckdb", "sample": True, "items": [1058], "reports": folder})
        (report,) = folder.glob("*_2010-2023.html")
        for ending in (".md", ".svg"):
            # Without its first line, the stamp, the copy is not krafty's to redraw or remove.
            _, text = report.with_suffix(ending).read_text(encoding="utf-8").split("\n", 1)
            text = text.replace(report.stem, EXAMPLE.name)
            EXAMPLE.with_suffix(ending).write_text(text, encoding="utf-8")
        take_screenshot(report, EXAMPLE.with_suffix(".png"))


if __name__ == "__main__":
    main()
