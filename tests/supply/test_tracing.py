"""Origins and losses in small worlds, against sums done by hand and against matrix algebra."""

import duckdb
import numpy as np
import pytest

from krafty_lib.fao.areas import area_numbered
from krafty_lib.warehouse.opening import open_for_reading

COUNTRIES = ["BRA", "USA", "POL", "CHN", "JPN", "MEX", "DEU", "FRA"]
SEEDS = range(4)
ROUTES = [
    # The Netherlands grows none, and passes on three quarters of what it buys.
    ("Bananas", "ECU", "NLD", 300),
    ("Bananas", "COL", "NLD", 100),
    ("Bananas", "NLD", "DEU", 300),
    ("Bananas", "COL", "DEU", 100),
    ("Bananas", "DEU", "POL", 200),
    # Nobody grows what goes round, and a tonne more leaves than came in.
    ("Figs", "BEL", "NLD", 1000),
    ("Figs", "NLD", "BEL", 1000),
    ("Figs", "NLD", "DEU", 1),
    ("Figs", "TUR", "DEU", 3),
    ("Rice, milled", "IND", "BGD", 30),
    ("Husked rice", "THA", "BGD", 100),
    ("Wheat", "RUS", "BGD", 500),
    ("Wheat", "RUS", "KEN", 50),
    ("Maize (corn)", "BRA", "BGD", 70),
]
HARVESTS = [
    *[("Bananas", "ECU", 1000), ("Bananas", "COL", 200), ("Bananas", "NLD", 0)],
    *[("Bananas", "DEU", 0), ("Bananas", "POL", 0), ("Figs", "TUR", 3)],
    *[("Rice", "BGD", 3000), ("Rice", "IND", 9000), ("Rice", "THA", 900)],
    *[("Wheat", "RUS", 900), ("Wheat", "BGD", 100)],
]


def random_world(seed):
    """Tonnes between countries and their harvests, with loops, non-growers and deficits."""
    rng, n = np.random.default_rng(seed), len(COUNTRIES)
    trade = rng.integers(1, 1000, (n, n)) * (rng.random((n, n)) < 0.4) * (1 - np.eye(n))
    trade[0, 1] += 1
    return trade, rng.integers(1, 3000, n) * (np.arange(n) % 3 == 0)


def solve(trade, harvest, stopped=()):
    """Who uses how much of each harvest and deficit, if nothing arrives from `stopped`."""
    imports, exports = trade.sum(0), trade.sum(1)
    pool = np.maximum(harvest + imports, exports).clip(1e-9)
    passed_on = (trade * ~np.isin(COUNTRIES, stopped)[:, None]).T / pool
    entering = np.column_stack([np.diag(harvest), pool - harvest - imports])
    arriving = np.linalg.solve(np.eye(len(pool)) - passed_on, entering)
    return arriving * (1 - exports / pool)[:, None]


@pytest.fixture(scope="module")
def con(built_once, load_world):
    routes, harvests = list(ROUTES), list(HARVESTS)
    for seed in SEEDS:
        (trade, harvest), item = random_world(seed), f"crop {seed}"
        routes += [(item, COUNTRIES[i], COUNTRIES[j], trade[i, j]) for i, j in np.argwhere(trade)]
        harvests += [(item, *row) for row in zip(COUNTRIES, harvest, strict=True)]
    folder = built_once("worlds", lambda folder: load_world(folder, routes, harvests))
    with open_for_reading(folder / "krafty.duckdb") as con:
        yield con


def origins(con, item):
    query = """
        select o.iso3, grower.iso3, tonnes from supply_origins(?, 2020) as o
        left join krafty_internal.areas as grower on grower.country_code = origin_code
    """
    return {(user, grower): t for user, grower, t in con.execute(query, [item]).fetchall()}


def losses(con, items, suppliers):
    return con.execute("from supply_loss(?, 2020, ?)", [items, suppliers]).df().set_index("iso3")


@pytest.mark.parametrize("seed", SEEDS)
def test_origins_are_the_solution_of_the_linear_system(con, seed):
    found = origins(con, f"crop {seed}")
    table = [[found.get((user, grower), 0) for grower in [*COUNTRIES, None]] for user in COUNTRIES]
    assert np.array(table) == pytest.approx(solve(*random_world(seed)), abs=1e-4)
    assert min(found.values()) > 0


@pytest.mark.parametrize("seed", SEEDS)
def test_a_loss_is_what_no_longer_arrives(con, seed):
    world, stopped = random_world(seed), COUNTRIES[:2]
    expected = (solve(*world) - solve(*world, stopped)).sum(1)[2:]
    found = losses(con, f"crop {seed}", stopped).traced_loss.reindex(COUNTRIES[2:], fill_value=0)
    assert found.to_numpy() == pytest.approx(expected, abs=1e-2)


def test_a_middleman_is_no_origin(con):
    found = origins(con, "bananas")
    assert {grower for _, grower in found} == {"ECU", "COL"}
    assert (found["POL", "ECU"], found["POL", "COL"]) == pytest.approx((112.5, 87.5))


def test_what_no_harvest_reaches_is_of_unknown_origin(con):
    assert origins(con, "figs") == pytest.approx({("DEU", None): 1, ("DEU", "TUR"): 3})


def test_a_grower_is_missed_through_middlemen_and_a_middleman_is_missed_too(con):
    poland = losses(con, "bananas", ["Ecuador"]).loc["POL"]
    assert (poland.direct_loss, poland.share_of_supply) == pytest.approx((0, 112.5 / 200))
    germany = losses(con, "bananas", ["Netherlands"]).loc["DEU"]
    assert (germany.direct_loss, germany.traced_loss) == pytest.approx((300, 150))
    assert germany.likely_replacements == "Colombia"
    both = losses(con, "bananas", ["Ecuador", "Netherlands"])
    assert both.share_of_supply.to_dict() == pytest.approx({"DEU": 0.75, "POL": 0.75})


def test_the_parts_for_a_page_add_up_to_the_loss(con):
    query = """
        select iso3, sum(traced_loss) from krafty_internal.supplier_losses([486], 2020)
        join krafty_internal.areas using (country_code)
        where list_has_any(supplier_codes, [58, 150]) and country_code <> 150 group by iso3
    """
    expected = losses(con, "bananas", [58, 150]).traced_loss.to_dict()
    assert dict(con.sql(query).fetchall()) == pytest.approx(expected)


def test_rice_is_counted_milled_and_a_group_names_what_it_leaves_out(con):
    rows = con.sql("from domestic_supply where iso3 = 'BGD'").df().set_index("item")
    assert rows.loc["All rice", "production"] == rows.loc["Rice, milled", "production"] == 2010
    cereals = rows.loc["Cereals"]
    assert (cereals.production, cereals.imports) == (2010 + 100, 30 + 87 + 500)
    assert cereals.import_dependence == pytest.approx(617 / 2727)
    missing = cereals.missing_items.split("; ")
    assert {"Maize (corn)", "Barley"} < set(missing)
    assert "Wheat" not in missing


def test_unknown_production_is_null_and_never_zero(con):
    query = "select production, supply, import_dependence from domestic_supply where iso3 = 'KEN'"
    assert set(con.sql(query).fetchall()) == {(None, None, None)}
    kenya = losses(con, "wheat", "Russia").loc["KEN"]
    assert (kenya.share_of_imports, kenya.missing_items) == (1, "Wheat")
    assert np.isnan(kenya.share_of_supply)


def test_a_group_loses_the_sum_of_its_members(con):
    together = losses(con, "cereals", ["India", "Russia", "Brazil"]).loc["BGD"]
    assert (together.direct_loss, together.traced_loss) == pytest.approx((600, 530))
    listed = losses(con, ["rice", "wheat", "maize"], ["India", "Russia", "Brazil"]).loc["BGD"]
    assert listed.share_of_supply == pytest.approx(together.share_of_supply)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("supply_loss('wheat', 2020, ['Russia', 'Narnia'])", "No country is called Narnia"),
        ("supply_loss('wheat', 2020, [])", "Name at least one supplier"),
        ("supply_loss('wheat', 1990, ['Russia'])", "Wheat has no trade in 1990"),
        ("supply_loss(['wheat', 'cereals'], 2020, ['Russia'])", "overlap"),
        ("supply_origins('gravel', 2020)", "No item or group is called gravel"),
        ("supply_origins('meat', 2020)", "Meat has no trade in tonnes"),
        ("supply_loss('wheat', 2020, ['USSR'])", "USSR did not exist in 2020"),
        ("supply_origins('maize', 2020)", "no production of maize"),
    ],
)
def test_bad_input_is_named(con, call, message):
    with pytest.raises(duckdb.InvalidInputException, match=message):
        con.execute(f"select count(*) from {call} where iso3 = 'BGD'").fetchall()


def test_the_published_origins_of_wheat_in_2018(shared_data, load_world, tmp_path):
    folder = shared_data / "production"
    reference = duckdb.read_parquet(str(folder / "wheat_2018_origins.parquet")).df()
    grown = duckdb.read_csv(str(folder / "wheat_2018_production.csv")).fetchall()
    name = {code: area_numbered(code).name for code in {*reference.from_code, *reference.to_code}}
    routes = reference[reference.reported_t > 0][["from_code", "to_code", "reported_t"]]
    db = load_world(
        tmp_path,
        [("Wheat", name[a], name[b], t) for a, b, t in routes.itertuples(index=False)],
        [("Wheat", name[code], tonnes) for _, code, tonnes in grown if code in name],
    )
    with open_for_reading(db) as con:
        found = con.sql("from supply_origins('wheat', 2020)").df().fillna({"origin_code": 0})
    expected = reference.set_index(["from_code", "to_code"]).corrected_t
    ours = found.set_index(["origin_code", "country_code"]).tonnes.rename_axis(expected.index.names)
    gap = ours.sub(expected, fill_value=0).abs().sum()
    assert gap < 0.001 * reference.query("from_code != to_code").corrected_t.sum()
