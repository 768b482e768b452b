import json
import stat
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from krafty_lib.errors import KraftyError
from krafty_lib.fao.locations import are_same, file_name, storable, without_secrets
from krafty_lib.warehouse.state.folder import StateFolder
from krafty_lib.warehouse.state.secret_urls import with_secrets, withhold_secrets
from tests.fao.fao_server import FaoServer
from tests.trade_tables import query, trade_rows, write_table

URL = "https://data.test/trade.csv"
SIGNED = [
    "X-Amz-Algorithm=A&X-Amz-Credential={0}&X-Amz-Date={0}&X-Amz-Expires=9&X-Amz-Signature={0}",
    "AWSAccessKeyId={0}&Expires={0}&Signature={0}",
    "Policy={0}&Signature={0}&Key-Pair-Id={0}",
    "GoogleAccessId={0}&X-Goog-Signature={0}",
    "sv=1&sr=b&sp=r&st={0}&se={0}&spr=https&skoid={0}&sig={0}",
    "token={0}",
    "access_token={0}&expires_at={0}",
    "api_key={0}",
]


@given(st.sampled_from(SIGNED), st.text(min_size=1), st.sampled_from(["", "year=2020&"]))
def test_a_token_is_neither_stored_nor_part_of_the_source(signature, secret, choice):
    secret = "s3cret" + quote(secret, safe="")
    one = f"https://me:{secret}@data.test/trade.csv?{choice}{signature.format(secret)}"
    other = f"{URL}?{choice}{signature.format('other')}"
    assert "s3cret" not in storable(one)
    assert storable(storable(one)) == storable(one) == storable(other)
    assert are_same([storable(one)], [f"{URL}?{choice}"])


@pytest.mark.parametrize("choice", ["id={}", "year={}&token=t", "key={}.csv", "keyword={}"])
def test_a_query_that_chooses_the_file_makes_another_source(choice):
    assert not are_same([storable(f"{URL}?{choice.format(1)}")], [f"{URL}?{choice.format(2)}"])


@pytest.mark.parametrize("password", ["s3cret", "s3/cret", "s3#cret", "s3?cret", "s3@cret"])
def test_a_password_is_hidden_even_if_it_was_not_escaped(password):
    assert without_secrets(f"https://me:{password}@data.test/trade.csv") == URL


@pytest.mark.parametrize("url", ["https://a.test/b@1.0/t.csv", "http://a.test:80/b@1/t.csv"])
def test_an_at_sign_in_a_path_is_no_password(url):
    assert without_secrets(url) == url.partition("/b@")[0] + "/.../t.csv"


@pytest.mark.parametrize("path", ["s/{}/trade.csv", "{}/trade.csv?year=1", "get/{}", "t.csv;id={}"])
def test_a_token_in_the_path_is_not_stored(path, tmp_path):
    state, url = StateFolder(tmp_path / "db"), "https://data.test/" + path.format("s3cret")
    (stored,) = withhold_secrets(state, [url])

    assert "s3cret" not in stored + without_secrets(url) + file_name(url)
    assert storable(stored) == stored
    assert with_secrets(state, [stored]) == (url,)
    assert are_same([stored], [url])
    assert not are_same([stored], [url.replace("s3cret", "other")])


@pytest.mark.parametrize(("query", "ending"), [("", ""), ("?token=t", "#withheld")])
def test_an_address_stored_with_its_folders_is_still_the_same_source(tmp_path, query, ending):
    state, url = StateFolder(tmp_path / "db"), "https://data.test/2023/trade.csv"
    state.path.mkdir()
    (state.path / "urls.json").write_text(json.dumps({url + ending: url + query} if query else {}))

    assert with_secrets(state, [url + ending]) == (url + query,)
    assert are_same([url + ending], [storable(url + query)])


def test_a_signed_url_as_the_first_release_stored_it_is_still_the_same_source():
    assert are_same([f"{URL}#hidden-5d41402a"], [storable(f"{URL}?token=new")])
    assert not are_same([f"{URL}#hidden-5d41402a"], [f"{URL}.gz"])


def test_whole_addresses_are_kept_for_their_owner_alone(tmp_path):
    state = StateFolder(tmp_path / "krafty.duckdb")
    stored = withhold_secrets(state, [f"{URL}?token=old", "trade.csv"])
    with_secrets(state, [f"{URL}?token=new"])

    assert with_secrets(state, stored) == (f"{URL}?token=new", "trade.csv")
    assert stat.S_IMODE((state.path / "urls.json").stat().st_mode) == 0o600
    (state.path / "urls.json").write_text("")
    with pytest.raises(KraftyError, match="Give the whole address"):
        with_secrets(state, stored)


def last_year(folder):
    return query(folder / "krafty.duckdb", "select max(year) from trade_flows")[0][0]


@pytest.mark.usefixtures("in_bare_schema")
def test_a_folder_link_is_followed_anew_each_time(krafty, tmp_path):
    for year, named in [(2021, True), (2022, False), (2023, True)]:
        (tmp_path / str(year)).mkdir()
        write_table(tmp_path / str(year) / "t.csv", trade_rows(years=range(2019, year + 1)))
        (tmp_path / "current").unlink(missing_ok=True)
        (tmp_path / "current").symlink_to(str(year))
        krafty("load", *["--source", "current/t.csv"] * named)
        assert last_year(tmp_path) == year


@pytest.mark.usefixtures("in_bare_schema")
def test_a_new_token_brings_a_new_version_of_the_same_source(krafty, tmp_path):
    with FaoServer() as server:
        for year in (2021, 2022):
            table = write_table(tmp_path / "t.csv", trade_rows(years=range(2019, year + 1)))
            server.put("t.csv", table.read_bytes())
            krafty("load", "--source", f"{server.url}t.csv?token={year}")
            assert last_year(tmp_path) == year
        assert "Nothing to load" in krafty("load", "--source", f"{server.url}t.csv?token=3")
