"""Names must be true of the members that matter, short, and plainly different."""

import numpy as np
import pytest

from krafty_lib.trade.claims import YearTrade
from krafty_lib.trade.names import MAX_LENGTH, Namer
from krafty_lib.trade.places import PLACES, lies_in
from tests.trade.matrices import CHICKEN, WHEAT, YEARS, cluster_of, fit_last, matrix_of

ISLANDS = dict.fromkeys(["Fiji", "Tonga", "Samoa", "Niue"], "Polynesia")


def names_of(routes, *groups, namer=None):
    """The name of each group, given as names; all other countries make one more cluster."""
    matrix = matrix_of(routes, regions=ISLANDS)
    ids = [next((n for n, group in enumerate(groups, 1) if c in group), 0) for c in matrix.names]
    named = (namer or Namer()).name(YearTrade(matrix, matrix.to_dense()), np.array(ids))
    return [named.names[named.ids.index(n + 1)] for n in range(len(groups))]


def supplied(**buyers):
    return {(seller, buyer): 10 for seller, names in buyers.items() for buyer in names}


def test_a_name_says_who_and_what_they_share():
    routes = supplied(Chile=[*ISLANDS, *"ABCDEFGH"])
    assert names_of(routes, ISLANDS) == ["Pacific buyers from Chile"]


def test_a_place_is_not_named_if_a_sizeable_member_lies_elsewhere():
    routes = supplied(Chile=[*ISLANDS, "Kenya"]) | {("Chile", "Fiji"): 50}
    assert names_of(routes, [*ISLANDS, "Kenya"]) == ["Fiji and other buyers from Chile"]


def test_a_member_with_nearly_all_the_trade_is_named_in_place_of_its_region():
    routes = supplied(Chile=ISLANDS) | {("Chile", "Fiji"): 500}
    assert names_of(routes, ISLANDS) == ["Fiji and other buyers from Chile"]


def test_neither_a_giant_nor_its_small_companions_speak_for_the_others():
    routes = supplied(Chile="ABCD") | {("Peru", "E"): 1e6}
    assert names_of(routes, "ABCDE") == ["E and others"]


def test_those_that_share_nothing_are_named_by_their_leaders():
    routes = {(f"{buyer}2", buyer): 10 for buyer in "ABCDEF"} | {("A2", "A"): 200, ("B2", "B"): 150}
    assert names_of(routes, "ABCDEF") == ["A, B and others"]


def test_a_few_members_are_all_named():
    routes = supplied(Chile="AB", Peru="A")
    assert names_of(routes, ["Chile", "Peru"], "B") == [
        "Chile and Peru, exporters to A",
        "B, buyer from Chile",
    ]


def test_a_name_is_kept_while_it_is_true_and_no_longer():
    namer = Namer()
    both = supplied(Chile="ABCD", Peru="ABCD") | {("Chile", "B"): 12}
    years = supplied(Chile="ABCD"), both, supplied(Peru="ABCD", Chile="E")
    assert [names_of(routes, "ABCD", namer=namer)[0] for routes in years] == [
        "A and other buyers from Chile",
        "A and other buyers from Chile",
        "A and other buyers from Peru",
    ]


def test_two_clusters_of_one_place_begin_differently():
    other = dict.fromkeys("WXYZ", "Polynesia")
    matrix = matrix_of(supplied(Chile=[*ISLANDS, *other]), regions=ISLANDS | other)
    ids = np.array([(name in ISLANDS) + 2 * (name in other) for name in matrix.names])
    names = Namer().name(YearTrade(matrix, matrix.to_dense()), ids).names
    assert names[1:] == ["Pacific buyers from Chile", "W and other buyers from Chile"]


def test_a_country_that_stops_buying_does_not_fit_a_name_of_buyers():
    usual = supplied(Chile="ABCDE", Peru="FGHIJ") | {("A", "Z"): 0.001}
    before = matrix_of(usual | {("Chile", "A"): 0.01}, 2016)
    del usual["Chile", "A"]
    after = matrix_of(usual, 2017)
    fit = fit_last(before, after)
    assert cluster_of(after, fit, "A").name == "B and other buyers from Chile"
    assert not fit.fits_name[after.names.index("A")]


def test_countries_that_take_the_get_it(fitted):
    names = " ".join(cluster.name for cluster in fitted(WHEAT, 2021)[1].clusters).lower()
    assert names.count("united states") == names.count("the united states") > 0


@pytest.mark.parametrize("item", [CHICKEN, WHEAT])
@pytest.mark.parametrize("year", YEARS)
def test_a_real_name_is_true_of_most_trade_and_of_all_whom_it_mentions(fitted, item, year):
    matrix, fit = fitted(item, year)
    flows, places = matrix.to_dense(), np.array(list(map(lies_in, matrix.traders))) > 0
    tables = {"exporters": flows, "buyers": flows.T, "traders": flows + flows.T}
    trade = tables["traders"].sum(axis=1)
    for label, cluster in enumerate(fit.clusters):
        claim, members = cluster.claim, fit.labels == label
        is_leader = np.isin(matrix.countries, claim.leaders)
        is_partner = np.isin(matrix.countries, claim.partners)
        mentioned = np.array(matrix.names)[is_leader | is_partner]
        assert all(name.lower() in cluster.name.lower() for name in mentioned)
        assert len(cluster.name) <= MAX_LENGTH
        holds = is_leader.copy()
        if claim.role:
            amounts = tables[claim.role]
            holds = amounts.sum(axis=1) > trade / 3
            if claim.place:
                holds &= places[:, PLACES.index(claim.place)]
            if claim.partner_place:
                is_partner = places[:, PLACES.index(claim.partner_place)]
            if is_partner.any():
                holds &= amounts @ is_partner >= (0.5 - 1e-9) * amounts.sum(axis=1)
            assert trade[members & holds].sum() > trade[members].sum() / 2
        assert (members & holds)[is_leader].all()
        assert (fit.fits_name == holds)[members].all()
