import pytest

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.connection import open_for_reading, open_for_writing
from krafty_lib.warehouse.lookup import find_country, find_item, traded_items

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
]


@pytest.fixture(scope="module")
def find(tmp_path_factory):
    with open_for_writing(tmp_path_factory.mktemp("lookup") / "items.duckdb") as con:
        con.executemany(
            "insert into krafty_internal.catalogue (item_code, cpc_code, item, has_tonnes,"
            " has_value, has_head_count) values (?, ?, ?, true, false, false)",
            ITEMS,
        )
        yield lambda text: find_item(con, text, among=traded_items(con))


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
    ],
)
def test_an_item_as_people_name_it(find, text, code):
    assert find(text) == code


@pytest.mark.parametrize(("text", "candidate"), [("rice", "Rice, milled"), ("soya", "Cake")])
def test_an_ambiguous_word_lists_the_candidates(find, text, candidate):
    with pytest.raises(KraftyError, match=rf"fits several(.|\n)*{candidate}"):
        find(text)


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
