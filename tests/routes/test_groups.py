"""Groups of items, and groups of countries as one trader."""

import pytest

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.naming.groups import OwnGroups
from krafty_lib.warehouse.naming.lookup import find_country
from krafty_lib.warehouse.naming.subjects import describe, find_subjects, known_subjects
from krafty_lib.warehouse.results.routes import drop_routes
from tests.routes.made_reports import (
    BRAZIL,
    BUYERS,
    CANADA,
    CHEESE,
    MAIZE,
    MILK,
    WHEAT,
    route,
    rows,
    settle,
    side,
    steady,
)

BELGIUM_LUXEMBOURG, CROATIA, UNITED_KINGDOM = 15, 98, 229


def items(*codes, years=(2020,)):
    return [report for code in codes for report in steady(BRAZIL, years, code, item=code)]


@pytest.mark.parametrize(
    ("present", "counted"), [((15, 27, 30, 31, 656), (15, 30)), ((15, 27, 31), (15, 27, 31))]
)
def test_a_group_counts_each_member_once(source, sample, present, counted):
    source.load(items(*present))
    subject = settle(sample, "cereals").subject
    assert route(sample, BRAZIL, BUYERS[0], "amount") == {2020: sum(counted)}
    members = "select item_code from item_groups where is_analysed order by all"
    assert rows(sample, members) == [(code,) for code in counted]
    assert f"adds up {len(counted)} items of the source: Item 15 [15]" in describe(sample, subject)


def test_unlike_goods_are_added_by_value(source, sample):
    source.load(items(WHEAT, MAIZE, MILK, CHEESE), price=3)
    own = {"feed": ["corn", 15], "larder": ["cereals", CHEESE]}
    units = {name: settle(sample, name, groups=own).unit for name in ("dairy", "all", *own)}
    assert units == {"dairy": "USD", "all": "USD", "feed": "t", "larder": "USD"}

    source.load(items(MILK, CHEESE))
    with pytest.raises(KraftyError, match=r"aren't all given in USD.*--measure quantity"):
        settle(sample, "dairy")
    assert settle(sample, "dairy", measure="quantity").unit == "t"


@pytest.mark.parametrize("others", [steady(CANADA, [2020, 2021]), []], ids=["one", "everyone"])
def test_a_gap_in_one_member_is_held(source, sample, others):
    source.load(others + steady(BRAZIL, [2020], 900) + items(MAIZE, years=[2020, 2021]))
    settle(sample, "cereals")
    assert route(sample, BRAZIL, BUYERS[0]) == {2020: (956, 0), 2021: (56, 900)}
    assert side(sample, BRAZIL, "is_silent")[2021]


def test_an_own_table_has_a_gap_only_where_a_member_lacks_a_whole_year(source, sample):
    wheat = steady(BRAZIL, [2020], 900) + steady(CANADA, [2020, 2022])
    source.load(wheat + items(MAIZE, years=[2020, 2021, 2022]), lists_reports=False)
    settle(sample, "cereals")
    assert route(sample, BRAZIL, BUYERS[0]) == {2020: (956, 0), 2021: (56, 900), 2022: (56, 0)}


def test_an_own_group_lasts_without_its_definition_and_follows_an_edit(source, sample):
    source.load(items(WHEAT, MAIZE, CHEESE))
    first = settle(sample, "feed", groups={"Feed": [15, "maize", "barley"]}).subject
    assert first.members == (WHEAT, MAIZE)
    assert known_subjects(sample)[first.code] == first
    edited = OwnGroups.parse({"Feed": [15, CHEESE]}, None)
    assert known_subjects(sample, edited)[first.code].members == (WHEAT, CHEESE)

    drop_routes(sample, first.code)
    assert rows(sample, f"from krafty_internal.catalogue where item_code = {first.code}") == []


def test_the_eu_trades_as_one_with_the_same_members_every_year(sample):
    plain, merged = settle(sample), settle(sample, merge=["european union"])
    code, eu = merged.subject.code, find_country(sample, "EU")
    assert merged.subject.name == "Wheat (EU as one)"
    listed = "select country_code from country_groups where group_name = 'EU'"
    members = {member for (member,) in rows(sample, listed)}
    assert {BELGIUM_LUXEMBOURG, CROATIA} < members
    assert UNITED_KINGDOM not in members

    outside = f"""
        select year, round(sum(amount)) from export_view
        where item_code = {plain.subject.code}
            and country_code in ({listed}) and partner_code not in ({listed})
        group by year order by year
    """
    as_one = f"""
        select year, round(sum(amount)) from export_view
        where item_code = {code} and country_code = {eu} group by year order by year
    """
    assert rows(sample, as_one) == rows(sample, outside)
    assert len(rows(sample, as_one)) == 38
    assert members.isdisjoint(merged.sides["country_code"].tolist())


def test_a_merged_item_has_one_code_however_it_is_asked_for(sample):
    own = OwnGroups.parse(None, {"Anzac": ["Australia", "NZL"]})
    (one,) = find_subjects(sample, ["wheat"], ["eu", "anzac"], own)
    (other,) = find_subjects(sample, ["15"], ["ANZAC", "EU27", "EU"], own)
    assert one == other
    assert one.name == "Wheat (Anzac and EU each as one)"


def test_every_member_of_a_bloc_is_a_known_country(sample):
    sizes = dict(rows(sample, "select group_name, count(iso3) from country_groups group by 1"))
    expected = {"EU": 27, "EU28": 28, "ASEAN": 11, "GCC": 6, "SADC": 16, "CARICOM": 15, "RCEP": 15}
    assert {name: sizes[name] for name in expected} == expected


def test_every_member_of_a_group_is_in_faos_list(sample, shared_data):
    listing = (shared_data / "formats/Trade_DetailedTradeMatrix_E_ItemCodes.csv").read_bytes()
    known = {int(line.split(b",")[0]) for line in listing.splitlines()[1:]}
    codes = "select distinct unnest(member_codes) from krafty_internal.bundled_item_groups"
    assert {code for (code,) in rows(sample, codes)} < known


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"item": "dairy"}, "none of the items of Dairy"),
        ({"merge": ["Mercasur"]}, "Did you mean Mercosur"),
        ({"merge": ["EU", "Europe"]}, "can't both be merged: Austria"),
        ({"item": "g", "groups": {"g": ["wheat", "whaet"]}}, "In the group g: .* no item 'whaet'"),
        ({"item": "wheat", "groups": {"wheat": [15, 16]}}, "another name"),
        ({"groups": {"g": "wheat"}}, "takes lists"),
        ({"groups": {"g": [15], "G": [15]}}, "twice"),
        ({"merge": ["g"], "countries": {"g": ["Spain", "Atlantis"]}}, "In the group g"),
        ({"merge": ["g"], "countries": {"g": ["Spain", "ESP"]}}, "two or more"),
        ({"merge": ["Spain"], "countries": {"Spain": ["ESP", "AND"]}}, "is a country"),
    ],
)
def test_a_bad_group_is_refused(sample, asked, message):
    with pytest.raises(KraftyError, match=message):
        settle(sample, **asked)


def test_a_group_that_is_not_merged_says_how_to_merge_it(sample):
    with pytest.raises(KraftyError, match="--merge EU"):
        find_country(sample, "European Union")
