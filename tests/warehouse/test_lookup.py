import shutil

import pytest

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.naming.lookup import find_analysed_item, find_country, find_item
from krafty_lib.warehouse.naming.subjects import find_subjects, remember
from krafty_lib.warehouse.opening import open_for_reading, open_for_writing
from tests.warehouse.made_fits import rolled_back

ITEMS = [
    (15, "0111", "Wheat"),
    (16, "23110", "Wheat and meslin flour"),
    (27, "0113", "Rice"),
    (31, "23161.02", "Rice, milled"),
    (56, "0112", "Maize (corn)"),
    (60, "21691.02", "Oil of maize"),
    (236, "0141", "Soya beans"),
    (238, "21910.03", "Cake of  soya beans"),
    (671, "01630", "Maté leaves"),
    (1057, "02151", "Chickens"),
    (1058, "21121", "Meat of chickens, fresh or chilled"),
    (-1, None, "%"),
    (-2, None, "sugar"),
]
CEREALS, ALL_RICE = 1000001, 1000002


@pytest.fixture(scope="module")
def catalogue(bare_schema, tmp_path_factory):
    with open_for_writing(shutil.copy(bare_schema, tmp_path_factory.mktemp("lookup"))) as con:
        con.executemany(
            "insert into krafty_internal.catalogue (item_code, cpc_code, item, has_tonnes,"
            " has_value, has_head_count) values (?, ?, ?, true, false, false)",
            ITEMS,
        )
        yield con


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("15", 15),
        ("0111", 15),
        ("'23161.02", 31),
        (" WHEAT ", 15),
        ("wheat flour", 16),
        ("maize", 56),
        ("corn", 56),
        ("soybeans", 236),
        ("soya bean", 236),
        ("mate", 671),
        ("chicken meat", 1058),
        ("%", -1),
        ("chicken", 1058),
        ("Chickens", 1057),
        ("Rice", ALL_RICE),
        ("27", 27),
        ("cereals", CEREALS),
        ("meat", 1058),
        ("Sugar", -2),
    ],
)
def test_an_item_as_people_name_it(catalogue, text, code):
    assert find_item(catalogue, text) == code


def test_an_ambiguous_word_lists_the_candidates(catalogue):
    with pytest.raises(KraftyError, match=r"fits several(.|\n)*Cake"):
        find_item(catalogue, "soya")


def analyse(con, *subjects):
    for subject in subjects:
        remember(con, subject)
        con.execute(
            "insert into krafty_internal.item_settings"
            " (item_code, reported_by, recipe, seed, run_id)"
            " values (?, 'both', 'default', 0, 1)",
            [subject.code],
        )


def test_rice_never_silently_means_paddy(catalogue):
    with rolled_back(catalogue) as con:
        analyse(con, *find_subjects(con, ["27", "31"]))
        with pytest.raises(KraftyError, match=r"All rice isn't clustered(.|\n)*Rice, milled"):
            find_analysed_item(con, "rice")
        analyse(con, *find_subjects(con, ["rice"]))
        assert find_analysed_item(con, "rice") == ALL_RICE
        in_sql = con.execute("select item_code from krafty_internal.item_names where name = 'rice'")
        assert in_sql.fetchall() == [(ALL_RICE,)]


def test_a_merged_item_stands_beside_the_plain_one(catalogue):
    with rolled_back(catalogue) as con:
        con.execute("""
            insert into krafty_internal.areas (country_code, iso3, country, short_name)
            values (68, 'FRA', 'France', 'France'), (79, 'DEU', 'Germany', 'Germany')
        """)
        (merged,) = find_subjects(con, ["wheat"], ["EU"])
        analyse(con, merged)
        assert find_analysed_item(con, "wheat") == merged.code
        analyse(con, *find_subjects(con, ["wheat"]))
        assert find_analysed_item(con, "wheat") == 15
        for text in ("wheat EU", merged.name, str(merged.code)):
            assert find_analysed_item(con, text) == merged.code


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("cote d'ivoire", 107),
        ("Turkey", 223),
        ("UK", 229),
        ("usa", 231),
        ("231", 231),
        ("Russia", 185),
        ("South Korea", 117),
        ("Niger", 158),
        ("Hong Kong", 96),
        ("netherlands", 150),
    ],
)
def test_a_country_as_people_name_it(refreshed_sample, text, code):
    with open_for_reading(refreshed_sample / "krafty.duckdb") as con:
        assert find_country(con, text) == code
