import pytest

from tests.report.browser import readers


# Not wider: while Playwright is open its event loop runs, and Prefect would answer with coroutines.
@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    if request.param == "firefox" and not readers.firefox_program():
        pytest.skip("Firefox is not installed")
    with getattr(readers, request.param)(tmp_path_factory.mktemp(request.param)) as started:
        yield started


@pytest.fixture
def reader(browser):
    """A reader at each browser, whose pages must raise no error and ask for nothing outside."""
    yield browser
    browser.count("body")
    assert not browser.errors
    assert not [url for url in browser.requests if not url.startswith(("file:", "data:", "blob:"))]


@pytest.fixture(scope="session")
def site(refreshed_sample):
    return refreshed_sample / "reports"


@pytest.fixture(scope="session")
def sample_db(refreshed_sample):
    return refreshed_sample / "krafty.duckdb"
