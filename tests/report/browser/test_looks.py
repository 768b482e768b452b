"""Pages fit their screen, and can be read in the dark."""

import re

import pytest

from tests.report.browser.readers import Chromium

pytestmark = pytest.mark.slow

PAGES = [
    ("index.html", ""),
    ("countries.html", "country=EGY"),
    ("wheat_15.html", "country=EGY&open-method=1&lose=UKR"),
    ("wheat_15_2010-2023.html", "country=RUS&open-flows=1&open-moves=1&open-trends=1"),
]
A4_WIDTH = 688  # in CSS pixels, between the margins
IS_CUT = """(() => {
    const box = node.getBoundingClientRect();
    const frame = (node.closest(".plot") ?? document.documentElement).getBoundingClientRect();
    const isOutside = box.left < frame.left - 2 || box.right > frame.right + 2;
    return box.width > 0 && isOutside && node.textContent;
})()"""


@pytest.fixture
def emulate(reader):
    if not isinstance(reader, Chromium):
        pytest.skip("Firefox can't be told to emulate a medium")
    yield reader.page.emulate_media
    reader.page.emulate_media(media="null", color_scheme="light", forced_colors="none")


def cut_texts(reader):
    return [text for text in reader.each("td, th, p, h1, li, .plot text", IS_CUT) if text]


def luminance(colour):
    channels = [int(value) / 255 for value in re.findall(r"\d+", colour)[:3]]
    linear = [((value + 0.055) / 1.055) ** 2.4 for value in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("width", [390, 768, 1280])
@pytest.mark.parametrize(("name", "address"), PAGES)
def test_nothing_is_off_the_screen(reader, site, name, address, width):
    reader.open(site / name, address, width=width)
    assert reader.evaluate("document.documentElement.scrollWidth") <= width
    assert cut_texts(reader) == []


@pytest.mark.parametrize(("name", "address"), PAGES)
def test_nothing_is_cut_on_paper(reader, emulate, site, name, address):
    emulate(media="print")
    reader.open(site / name, address, width=A4_WIDTH)
    assert cut_texts(reader) == []


@pytest.mark.parametrize(("name", "address"), PAGES)
@pytest.mark.parametrize("contrast", ["none", "active"])
def test_a_dark_page_is_legible(reader, emulate, site, name, address, contrast):
    emulate(color_scheme="dark", forced_colors=contrast)
    reader.open(site / name, address)
    (paper,) = map(luminance, reader.each("body", "getComputedStyle(node).backgroundColor"))
    inks = reader.each("p, td, th, small, a, button", "getComputedStyle(node).color")
    inks += reader.each(".plot text", "getComputedStyle(node).fill")
    assert paper < 0.05
    # WCAG's least ratio for small text.
    assert min((luminance(ink) + 0.05) / (paper + 0.05) for ink in set(inks)) >= 4.5
