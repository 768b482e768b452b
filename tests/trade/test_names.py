"""Names must be true of the members."""

import numpy as np
import pytest

from krafty_lib.trade.claims import Facts
from krafty_lib.trade.names import Namer
from tests.trade.matrices import CHICKEN, WHEAT, YEARS, cluster_of, fit_last, matrix_of

ISLANDS = dict.fromkeys(["Fiji", "Tonga", "Samoa", "Niue"], "Polynesia")


def names_of(namer, routes, *groups):
    """The name of each group, given as names; all other countries make one more cluster."""
    matrix = matrix_of(routes, regions=ISLANDS)
    ids = [next((n for n, group in enumerate(groups, 1) if c in group), 0) for c in matrix.names]
    named = namer.name(Facts(matrix, matrix.to_dense()), np.array(ids), {})
    return [named.names[named.ids.index(n + 1)] for n in range(len(groups))]


def supplied(**buyers):
    return {(seller, buyer): 10 for seller, names in buyers.items() for buyer in names}


def test_a_name_says_who_and_what_they_share():
    routes = supplied(Chile=[*ISLANDS, *"abcdefgh"])
    assert names_of(Namer(), routes, ISLANDS) == ["Pacific buyers from Chile"]


def test_one_large_member_cannot_give_the_name_a_partner_that_the_rest_lack():
    routes = supplied(Chile="abcd") | {("Peru", "e"): 1e6}
    (name,) = names_of(Namer(), routes, "abcde")
    assert name == "Buyers from Chile"


def test_those_that_share_nothing_are_called_mixed():
    routes = {(buyer.upper(), buyer): 10 for buyer in "abcd"} | {("A", "a"): 100}
    assert names_of(Namer(), routes, "abcd") == ["Mixed buyers led by a"]


def test_a_name_is_kept_while_it_is_true_and_no_longer():
    namer = Namer()
    both = supplied(Chile="abcd", Peru="abcd")
    years = supplied(Chile="abcd"), both | {("Peru", "a"): 11}, supplied(Peru="abcd", Chile="e")
    assert [names_of(namer, routes, "abcd")[0] for routes in years] == [
        "Buyers from Chile",
        "Buyers from Chile",
        "Buyers from Peru",
    ]


def test_a_newcomer_gives_way_when_names_clash():
    namer, routes = Namer(), supplied(Chile="abc")
    names_of(namer, routes, "abc")
    larger = routes | {("Chile", "x"): 900, ("Chile", "y"): 90}
    assert names_of(namer, larger, "abc", "xy") == [
        "Buyers from Chile",
        "Buyers from Chile, led by x",
    ]


def test_a_country_that_stops_buying_does_not_fit_a_name_of_buyers():
    usual = supplied(Chile="abcde", Peru="fghij") | {("a", "z"): 0.001}
    before = matrix_of(usual | {("Chile", "a"): 0.01}, 2016)
    del usual["Chile", "a"]
    after = matrix_of(usual, 2017)
    fit, at = fit_last(before, after), after.names.index("a")
    assert cluster_of(after, fit, "a").name == "Buyers from Chile"
    assert not fit.fits_name[at]
    assert fit.confidence[at] <= 0.5 < fit.confidence[after.names.index("b")]


@pytest.mark.parametrize("item", [CHICKEN, WHEAT])
def test_every_partner_in_a_real_name_is_one_that_most_members_have(fitted, item):
    n_checked = 0
    for matrix, fit in (fitted(item, year) for year in YEARS):
        flows = matrix.to_dense()
        tables = {"exporters": flows, "buyers": flows.T, "traders": flows + flows.T}
        for label, cluster in enumerate(fit.clusters):
            rows, fits = (
                tables[cluster.claim.role][fit.labels == label],
                fit.fits_name[fit.labels == label],
            )
            assert cluster.name.startswith("Mixed") or fits.mean() > 0.5 or len(fits) == 1
            if cluster.claim.partners:
                at = np.searchsorted(matrix.countries, cluster.claim.partners)
                assert all(matrix.names[partner] in cluster.name for partner in at)
                assert ((rows[:, at] > 0).mean(axis=0) > 0.5).all()
                assert (rows[fits][:, at].sum(axis=1) >= 0.4999 * rows[fits].sum(axis=1)).all()
                n_checked += 1
    assert n_checked >= len(YEARS)
