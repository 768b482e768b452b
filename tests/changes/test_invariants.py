"""What must hold between any two years or periods: parts add up to their totals, superlatives are
true of the numbers beside them, and every relation gives the same amount for the same thing.

The made item has two reports of most routes, silent years, and a state that ends in 2011.
"""

import shutil
from collections import defaultdict
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

from benchmarks.changes.made_sources import MadeSource
from krafty_lib.warehouse.opening import open_for_writing
from tests.changes import small_world as w
from tests.warehouse.made_fits import rows

ITEM, YEARS = 9001, range(2005, 2017)
COUNTRIES = (w.ARG, w.BRA, w.CAN, w.FRA, w.JPN, w.DZA, w.EGY, w.MAR, w.CHL)
SILENT = {2005: (w.BRA,), 2009: (w.EGY, w.ARG)} | dict.fromkeys(range(2012, 2017), (w.CAN, w.JPN))
MADE = [(ITEM, a, b) for a, b in [(2011, 2012), (2005, 2016), ("2008-2010", "2013-2016")]]
REAL = [
    pytest.param((item, a, b), marks=pytest.mark.slow)
    for item in (15, 1058)
    for a, b in [
        *((1986, 2023), (1990, 1991), (1991, 1992), (1996, 1997), (2010, 2023), (2021, 2022)),
        *(("2018-2020", "2021-2023"), ("1989-1993", "1998-2002"), (2005, "2010-2013")),
    ]
]


def made_year(year, rng, sizes):
    states = [w.OLD_SUDAN] if year <= 2011 else [w.SUDAN, w.SOUTH_SUDAN]
    routes = {}
    for route in permutations([*COUNTRIES, *states], 2):
        if rng.random() < 0.5:
            sold, bought = sizes[route] * rng.lognormal(0, 0.6, 2)
            routes[route] = [(sold, bought), (sold, None), (None, bought)][rng.integers(3)]
    return routes


@pytest.fixture(scope="module")
def made(bare_schema, tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("invariants"), np.random.default_rng(0)
    sizes = defaultdict(lambda: rng.lognormal(9, 1.5))
    with open_for_writing(Path(shutil.copy(bare_schema, folder))) as con:
        con.execute("set threads = 1")
        MadeSource({ITEM: {y: made_year(y, rng, sizes) for y in YEARS}}, SILENT).load(con, folder)
        groups = {y: rng.permutation(COUNTRIES).reshape(3, 3).tolist() for y in YEARS}
        w.with_given_clusters(con, {ITEM: groups})
        yield con


class Comparison:
    """The answers of the compare_ macros, as temporary tables, beside each period's raw routes."""

    def __init__(self, con, item, a, b):
        self.con, self.item = con, item
        for name in "totals", "trade", "flows", "cluster_flows", "cluster_trade", "years":
            self._keep(name, f"from compare_{name}({item}, '{a}', '{b}')")
        self._keep("links", f"from compare_clusters({item}, '{a}', '{b}')")
        self.spans = {"from": str(a).split("-"), "to": str(b).split("-")}

    def _keep(self, name, query):
        self.con.execute(f"create or replace temp table {name} as {query}")

    def yearly_mean(self, end, amount, relation, by="null"):
        first, last = int(self.spans[end][0]), int(self.spans[end][-1])
        return f"""select {by}, sum({amount}) / {last - first + 1} from {relation}
            where item_code = {self.item} and year between {first} and {last} group by all"""

    def agree(self, one, other):
        """Both queries give the same amounts, in their last column, for the same keys."""
        a, b = ({row[:-1]: row[-1] for row in rows(self.con, q) if row[-1]} for q in (one, other))
        assert a
        assert a == pytest.approx(b)

    def has_none(self, query):
        assert rows(self.con, query) == []


@pytest.fixture(scope="module", params=[*MADE, *REAL], ids=str)
def compared(request):
    con = request.getfixturevalue("made" if request.param[0] == ITEM else "sample")
    return Comparison(con, *request.param)


@pytest.mark.parametrize("end", ["from", "to"])
def test_routes_countries_and_the_world_add_up_to_the_recorded_years(compared, end):
    world = compared.yearly_mean(end, "world_amount", "coverage")
    compared.agree(f"select null, {end}_amount from totals", world)
    compared.agree(f"select null, sum({end}_amount) from flows", world)
    compared.agree(
        f"select country_code, side, {end}_amount from trade",
        compared.yearly_mean(end, "amount", "krafty_internal.trader_sides", "country_code, side"),
    )
    for column in f"{end}_comparable_amount", f"{end}_carried_amount":
        total = rows(compared.con, f"select {column} from totals")[0][0]
        sides = rows(compared.con, f"select sum({column}) from trade group by side")
        assert sides == [(pytest.approx(total),)] * 2


@pytest.mark.parametrize("end", ["from", "to"])
def test_pairs_of_clusters_add_up_to_clusters_and_shares_to_one(compared, end):
    for side in "export", "import":
        for column in f"{end}_amount", f"{end}_world_share":
            compared.agree(
                f"select {side}er_cluster_id, sum({column}) from cluster_flows group by all",
                f"select cluster_id, {column} from cluster_trade where side = '{side}'",
            )
    for shares in "cluster_flows", "flows", "trade where side = 'import'":
        compared.agree(f"select sum({end}_world_share) from {shares}", "select 1")


def test_gains_and_losses_are_ranked_by_the_amounts_beside_them(compared):
    compared.agree(
        "select country_code, comparable_change from trade where side = 'export'",
        """select country_code, to_comparable_amount - from_comparable_amount from trade
        where side = 'export' and not has_state_changed""",
    )
    compared.has_none("""from trade as a join trade as b using (side)
        where a.gain_rank < b.gain_rank and a.comparable_change < b.comparable_change
            or a.loss_rank < b.loss_rank and a.comparable_change > b.comparable_change""")
    compared.agree(
        "select side, max(comparable_change) from trade group by side",
        "select side, comparable_change from trade where gain_rank = 1",
    )
    for table, within in ("cluster_flows", "true"), ("cluster_trade", "a.side = b.side"):
        compared.has_none(f"""from {table} as a, {table} as b where {within} and a.rank < b.rank
            and abs(a.to_world_share - a.from_world_share) < abs(b.share_change)""")
    compared.has_none("""from cluster_trade where not list_contains(member_codes, top_country_code)
        or share_change * (to_top_country_share - from_top_country_share) < -1e-12""")


def test_a_move_is_a_change_of_id_and_each_name_is_its_years(compared):
    compared.has_none("""from years where (change = 'stayed') <> (verdict is null)
        or (change = 'moved') <> coalesce(from_cluster_id <> to_cluster_id, false)
        or (reason is null) <> (verdict is null)""")
    for end, span in compared.spans.items():
        stored = f"""select country_code, cluster_name, cluster_id from cluster_assignments
            where item_code = {compared.item} and year = {span[-1]}"""
        given = f"select country_code, {end}_cluster_name, {end}_cluster_id from years"
        compared.agree(given, stored)
        compared.agree(
            f"select distinct {end}_cluster_name, {end}_n_countries from links",
            f"select cluster_name, count(*) from ({stored}) group by all",
        )


def test_a_countrys_change_is_the_same_in_every_relation(compared):
    compared.agree(
        "select country_code, amount_redirected from years",
        """select country_code, sum(amount_redirected) from trade
        semi join years using (country_code) group by all""",
    )
    compared.has_none("""
        from trade_shocks as shocks join trade using (item_code, from_year, country_code, side)
        where year = to_year and not has_state_changed
            and abs(shocks.from_amount - from_comparable_amount)
                + abs(shocks.to_amount - to_comparable_amount) > 1e-6""")


@pytest.mark.parametrize("year", [2009, 2013, 2016])
def test_every_relation_names_the_same_top_supplier(made, year):
    """In 2013 the routes of Canada and Japan are held, and by 2016 they no longer are."""
    exposure = f"""select country_code, top_supplier, round(top_supplier_share, 9)
        from country_exposure where year = {year} and top_supplier is not null order by all"""
    compared = f"""select country_code, to_top_partner, round(to_top_partner_share, 9)
        from compare_trade({ITEM}, 2005, {year})
        where side = 'import' and to_top_partner is not null order by all"""
    assert rows(made, exposure) == rows(made, compared) != []
    briefs = f"""select starts_with(
            main_partners,
            top_supplier_short_name || ' ' || krafty_internal.percent(top_supplier_share)
        ) and (n_partners, concentration, unobserved_amount)
            = (n_suppliers, supplier_concentration, unobserved_imports)
        from country_brief(null, in_year := {year})
        join country_exposure using (item_code, year, country_code) where side = 'import'"""
    assert set(rows(made, briefs)) == {(True,)}


def test_a_shock_names_the_partner_that_changed_most(made):
    shocks = "select year, country_code, side, partner_code from trade_shocks"
    checked = [each for each in rows(made, shocks) if each[0] in (2008, 2014)]
    for year in 2008, 2014:
        flows = f"""select exporter_code, importer_code, abs(comparable_change)
            from compare_flows({ITEM}, {year - 1}, {year}) where comparable_change <> 0"""
        routes = sorted(rows(made, flows), key=lambda route: -route[2])
        for _, country, side, partner in (each for each in checked if each[0] == year):
            own, other = (0, 1) if side == "export" else (1, 0)
            assert next(route[other] for route in routes if route[own] == country) == partner
    assert checked
