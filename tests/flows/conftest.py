from functools import partial

import pytest

from tests.trade_tables import trade_rows, write_table


@pytest.fixture
def db(tmp_path):
    return tmp_path / "krafty.duckdb"


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "trade.csv", trade_rows(items=("nuts", "seeds")))


@pytest.fixture
def refresh(prefect_api, db):
    from krafty_lib.flows import refresh

    return partial(refresh, db=db, reports=None)
