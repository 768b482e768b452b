import hashlib
import json
import logging
import multiprocessing
import pickle
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from types import SimpleNamespace

import pytest

from krafty_lib.errors import KraftyError, RetryableError
from krafty_lib.fao import download, transport
from krafty_lib.fao.service import (
    BASE_URL,
    CATALOGUE_NAME,
    PRODUCTION,
    TRADE,
    fetch_release,
    find_dataset,
)
from krafty_lib.ingest.archives import verify
from krafty_lib.ingest.sources import SourceRequest, obtain
from tests.fao.bulk_files import Report, bulk_zip
from tests.fao.fao_server import WEB_PAGE, FaoServer, Fault

FAO = SourceRequest("fao")
OLD = bulk_zip([Report(21, 9, 15, 5910, year, year) for year in range(1990, 2020)])
NEW = bulk_zip([Report(9, 21, 15, 5910, year, 7 * year) for year in range(1990, 2021)])


@pytest.fixture
def waits(monkeypatch):
    """Turns the short retries on, and lists their waits in place of sleeping."""
    waits = []
    monkeypatch.delenv("KRAFTY_RETRY_HOURS")
    monkeypatch.setattr("urllib3.util.retry.time", SimpleNamespace(sleep=waits.append))
    monkeypatch.setattr(transport, "monotonic", lambda: time.monotonic() + sum(waits))
    return waits


@pytest.fixture
def fao(tmp_path, monkeypatch):
    with FaoServer() as server:
        monkeypatch.setenv("KRAFTY_FAO_URL", server.url)
        monkeypatch.setenv("KRAFTY_CACHE_DIR", str(tmp_path / "cache"))
        server.publish(OLD)
        yield server


def fetched():
    return obtain(FAO).paths[0].read_bytes()


def fetched_from(url):
    return obtain(SourceRequest("files", (url,))).paths[0].read_bytes()


def test_a_release_comes_from_the_mirror_with_its_date_and_checksum(fao):
    source = obtain(FAO)

    assert source.paths[0].read_bytes() == OLD
    assert source.checksum == hashlib.sha256(OLD).hexdigest()
    assert (source.release_date, source.is_release) == (date(2025, 12, 23), True)
    assert [request.name for request in fao.requests] == [CATALOGUE_NAME, TRADE.file_name]
    assert all(request.headers["User-Agent"].startswith("krafty/") for request in fao.requests)
    assert pickle.loads(pickle.dumps(source)) == source


def test_an_unchanged_release_is_not_downloaded_even_if_its_date_moved(fao):
    first = obtain(FAO)
    fao.publish(OLD, day="2026-03-01")

    assert obtain(FAO) == first
    assert len(fao.downloads()) == 1


def test_a_changed_release_is_downloaded_even_if_its_date_stayed(fao):
    obtain(FAO)
    fao.publish(NEW)
    assert fetched() == NEW


def test_a_download_stays_until_every_warehouse_has_published_another(fao, tmp_path):
    ours, theirs, deleted = (tmp_path / name for name in ("ours", "theirs", "deleted"))
    for db in (ours, theirs, deleted):
        db.touch()
        download.mark_published(obtain(FAO).paths, db)
    deleted.unlink()

    def cached():
        return {path.read_bytes() for path in tmp_path.rglob("*.zip")}

    stub = bulk_zip([Report(21, 9, 15, 5910, 2020, 1)])
    for release in (stub, NEW):
        fao.publish(release)
        assert {fetched(), OLD} <= cached()
    download.mark_published(obtain(FAO).paths, ours)
    assert cached() == {OLD, NEW}
    download.mark_published(obtain(FAO).paths, theirs)
    assert cached() == {NEW}


def test_publishing_a_file_of_ones_own_deletes_nothing(fao, tmp_path):
    for folder in ("2022", "2023"):
        (tmp_path / "own" / folder).mkdir(parents=True)
    download.mark_published([tmp_path / "own" / "2023" / "trade.csv"], tmp_path / "db")
    assert sorted(path.name for path in (tmp_path / "own").iterdir()) == ["2022", "2023"]


def test_production_comes_from_the_same_catalogue_and_is_cached_apart(fao):
    with pytest.raises(KraftyError, match=r"403.*#data/QCL.*--production"):
        fetch_release(verify, PRODUCTION)
    fao.publish(NEW, day="2026-01-05", dataset=PRODUCTION)

    production = fetch_release(verify, PRODUCTION)

    assert fetched() == OLD
    assert (production.path.read_bytes(), production.published_on) == (NEW, date(2026, 1, 5))


def test_the_catalogue_can_rename_the_file(fao):
    fao.publish(NEW, name="Trade_Matrix_(v2).zip")
    assert fetched() == NEW


@pytest.mark.parametrize("catalogue", [None, WEB_PAGE, b"[]", b'{"Datasets": {"Dataset": [1]}}'])
def test_without_a_catalogue_the_known_address_is_tried(fao, catalogue):
    del fao.files[CATALOGUE_NAME]
    if catalogue:
        fao.put(CATALOGUE_NAME, catalogue)

    source = obtain(FAO)

    assert source.paths[0].read_bytes() == OLD
    assert source.release_date == date(2025, 12, 17)  # from Last-Modified


@pytest.mark.parametrize("validator", ["ETag", "Last-Modified"])
def test_dropped_connections_resume_for_as_long_as_they_make_headway(fao, validator):
    fao.validators = {validator}
    fao.faults.extend([Fault(drop_after=50)] * 10)

    assert fetched() == OLD
    assert fao.n_bytes_sent == len(OLD)


def test_a_stall_times_out_and_resumes(fao, monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT_SECONDS", 0.5)
    fao.faults.append(Fault(stall_after=100))

    assert fetched() == OLD
    assert fao.downloads()[-1].headers["Range"] == "bytes=100-"


@pytest.mark.parametrize("lacks", ["honours_range", "honours_if_none_match", "validators"])
def test_plainer_servers_work(fao, lacks):
    setattr(fao, lacks, ())
    fao.faults.append(Fault(drop_after=100))
    assert fetched() == OLD
    fao.publish(NEW)
    assert fetched() == NEW


@pytest.mark.parametrize("honours_if_range", [True, False])
def test_a_release_that_changes_halfway_is_never_spliced(fao, honours_if_range):
    # Plain text has no checksum of its own, which would otherwise catch a splice.
    fao.honours_if_range = honours_if_range
    fao.put("own.csv", b"a" * 1000)
    fao.faults.append(Fault(drop_after=400, then=lambda: fao.put("own.csv", b"b" * 1000)))

    assert fetched_from(fao.url + "own.csv") == b"b" * 1000


def test_busy_servers_are_given_time(fao, waits):
    fao.faults.extend([Fault(503), Fault(429, retry_after=7), Fault(500)])

    assert fetched() == OLD
    assert waits == [7, 4]


@pytest.mark.parametrize("fault", [Fault(503), Fault(429, 25), Fault(429, 9999)])
def test_short_retries_end_after_half_a_minute(fao, waits, fault):
    fao.faults.extend([fault] * 99)
    with pytest.raises(RetryableError, match=str(fault.status)):
        obtain(FAO)
    assert 0 < sum(waits) <= 30


def test_the_time_that_a_slow_server_takes_counts_as_waiting(fao, waits, monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT_SECONDS", 0.2)
    fao.faults.extend([Fault(is_silent=True, then=lambda: waits.append(15))] * 99)
    with pytest.raises(RetryableError, match="sent nothing"):
        obtain(FAO)
    assert len(fao.downloads()) == 2


def test_load_tries_once_with_no_hours_to_retry(fao, krafty, monkeypatch):
    monkeypatch.setenv("KRAFTY_RETRY_HOURS", "0")
    fao.faults.append(Fault(503))
    assert "503" in krafty("load", "--fao", fails=True)
    assert len(fao.downloads()) == 1


@pytest.mark.parametrize("url", ["http://", "http://127.0.0.1:port/a.csv", "http://[::1/a.csv"])
def test_an_address_that_is_not_valid_is_named_as_such(fao, url):
    with pytest.raises(KraftyError, match="not valid"):
        fetched_from(url)


@pytest.mark.parametrize(
    ("body", "faults", "cause"),
    [
        (NEW, [Fault(403)], "403"),
        (NEW, [Fault(429)], "429"),
        (NEW, [Fault(502)], "502"),
        (NEW, [Fault(drop_after=0)], "connection broke"),
        (NEW, [Fault(page=True)], "web page"),
        (b"Try later", [], "not a zip"),
        (NEW[:-30], [], "damaged or incomplete"),
        (NEW[:200] + b"oops" + NEW[204:], [], "damaged or incomplete"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_is_one_message_and_keeps_the_cached_release(fao, body, faults, cause):
    cached = obtain(FAO).paths[0]
    fao.publish(body)
    fao.faults.extend(faults)

    with pytest.raises(KraftyError, match=f"{cause}.*--source"):
        obtain(FAO)

    assert cached.read_bytes() == OLD
    fao.publish(NEW)
    assert fetched() == NEW


@pytest.mark.parametrize(
    ("fault", "may_pass"),
    [
        (Fault(503), True),
        (Fault(page=True), True),
        (Fault(drop_after=0), True),
        (Fault(404), False),
    ],
)
def test_an_outage_is_told_from_a_mistake(fao, fault, may_pass):
    fao.faults.append(fault)
    with pytest.raises(KraftyError) as failure:
        obtain(FAO)
    assert isinstance(failure.value, RetryableError) == may_pass


def test_a_trickle_meets_its_deadline_and_is_resumed_later(fao, monkeypatch):
    fao.faults.append(Fault(trickles=True))
    with monkeypatch.context() as patch:
        patch.setattr(transport, "PACE_SECONDS", 0.2)
        with pytest.raises(RetryableError, match="sent less than"):
            obtain(FAO)

    assert fetched() == OLD
    assert "Range" in fao.downloads()[-1].headers


TABLE = b"exporter,importer,year,amount\n" + b"".join(
    b"BRA,CHN,%d,342000\n" % year for year in range(1990, 2020)
)
ROW_END = TABLE.index(b"BRA,CHN,2010")


@pytest.mark.parametrize("framing", ["chunked", None])
@pytest.mark.parametrize(
    "body", [TABLE, TABLE.decode().encode("utf-16"), OLD], ids=["t8", "t16", "zip"]
)
def test_a_whole_download_of_unknown_length_is_accepted(fao, framing, body):
    fao.framing = framing
    fao.put("own", body)
    assert fetched_from(fao.url + "own") == body


@pytest.mark.parametrize("framing", ["chunked", None])
@pytest.mark.parametrize(
    ("body", "cuts"),
    [(TABLE, [ROW_END - 6] * 9), (OLD, [len(OLD) * 7 // 10] * 9)],
    ids=["always within a row", "zip"],
)
def test_a_broken_download_of_unknown_length_is_never_accepted(fao, framing, body, cuts):
    fao.framing = framing
    fao.put("own", body)
    fao.faults.extend(Fault(drop_after=cut) for cut in cuts)
    try:
        assert fetched_from(fao.url + "own") == body
    except RetryableError:
        fao.faults.clear()
        assert fetched_from(fao.url + "own") == body


def test_new_tokens_share_one_copy_but_other_queries_do_not(fao, tmp_path):
    fao.put("own.csv", TABLE)
    for query in ("id=1&token=a", "token=b&id=1", "id=1&X-Amz-Signature=c&X-Amz-Date=2"):
        fetched_from(f"{fao.url}own.csv?{query}")
    assert len(fao.downloads()) == len(list(tmp_path.rglob("own.csv"))) == 1

    fetched_from(f"{fao.url}own.csv?id=2&token=a")
    assert len(fao.downloads()) == 2


def test_a_netrc_gives_the_login_unless_the_address_has_one(fao, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password pw")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    obtain(FAO)
    assert fao.requests[-1].headers["Authorization"] == "Basic bWU6cHc="
    fetched_from(fao.url.replace("//", "//me:p%40w@") + TRADE.file_name)
    assert fao.requests[-1].headers["Authorization"] == "Basic bWU6cEB3"


def test_a_server_that_is_gone_is_an_error_even_with_a_cached_release(fao):
    obtain(FAO)
    fao.__exit__()
    with pytest.raises(KraftyError, match=r"can't be reached.*--source"):
        obtain(FAO)


def test_the_next_run_resumes_an_interrupted_download(fao):
    fao.faults.extend([Fault(drop_after=300), Fault(403)])
    with pytest.raises(KraftyError):
        obtain(FAO)

    assert fetched() == OLD
    assert fao.n_bytes_sent == len(OLD)


def test_a_damaged_cache_is_downloaded_again(fao):
    obtain(FAO).paths[0].write_bytes(b"x" * 10)
    assert fetched() == OLD


def test_a_download_over_the_limit_is_refused(fao, monkeypatch):
    monkeypatch.setattr(download, "MAX_DOWNLOAD_BYTES", 100)
    with pytest.raises(KraftyError, match="limit of 100 bytes"):
        obtain(FAO)


@pytest.mark.usefixtures("waits")
def test_messages_and_logs_show_no_password_or_token(fao, capsys, caplog):
    caplog.set_level(logging.DEBUG)
    fao.faults.append(Fault(503))
    url = fao.url.replace("//", "//me:secret@") + "secret/missing.csv?token=secret"
    with pytest.raises(KraftyError, match=r"missing\.csv") as refusal:
        obtain(SourceRequest("files", (url,)))
    assert "secret" not in str(refusal.value) + capsys.readouterr().err + caplog.text


@pytest.mark.slow
def test_processes_that_share_a_cache_download_once(fao):
    with ProcessPoolExecutor(3, multiprocessing.get_context("spawn")) as pool:
        sources = set(pool.map(obtain, [FAO] * 3))
    assert len(sources) == len(fao.downloads()) == 1


def test_the_real_catalogue_lists_the_known_address(shared_data):
    catalogue = json.loads((shared_data / "formats" / "datasets_E.json").read_bytes())
    assert find_dataset(catalogue, TRADE) == (BASE_URL + TRADE.file_name, date(2025, 12, 23))
    assert find_dataset(catalogue, PRODUCTION)[0] == BASE_URL + PRODUCTION.file_name
