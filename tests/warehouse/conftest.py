import shutil

import pytest

from krafty_lib.warehouse.opening import open_for_writing
from tests.warehouse.made_fits import ITEM, rolled_back


@pytest.fixture(scope="session")
def made_warehouse(bare_schema, tmp_path_factory):
    """One item, and countries 1 to 99 named C1 to C99."""
    with open_for_writing(shutil.copy(bare_schema, tmp_path_factory.mktemp("made"))) as con:
        con.execute(f"""
            insert into krafty_internal.catalogue
                (item_code, item, has_tonnes, has_value, has_head_count)
            values ({ITEM}, 'Beans', true, false, false);
            insert into krafty_internal.areas (country_code, country, short_name)
            select range, 'C' || range, 'C' || range from range(1, 100)
        """)
        yield con


@pytest.fixture
def con(made_warehouse):
    """The made warehouse, with whatever the test does undone afterwards."""
    with rolled_back(made_warehouse):
        yield made_warehouse
