import pytest

from tests.fao.fao_server import FaoServer
from tests.trade_tables import trade_rows, write_table


@pytest.fixture
def host(tmp_path):
    """Serves trade.csv, to which `host.release(year)` adds years, and takes notices."""
    with FaoServer() as server:

        def release(last_year):
            rows = trade_rows(years=range(2019, last_year + 1))
            server.put("s3cret/trade.csv", write_table(tmp_path / "served.csv", rows).read_bytes())

        server.release = release
        release(2021)
        server.signed = server.url.replace("//", "//me:s3cret@") + "s3cret/trade.csv?token=s3cret"
        yield server
