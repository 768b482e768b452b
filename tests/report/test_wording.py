"""The lists in which pages look up the wording of a number."""

from bisect import bisect_right

import numpy as np
import pytest

from krafty_lib.report.queries.columns import read_columns


def looked_up(steps, values):
    return [steps["text"][bisect_right(steps["least"], value) - 1] for value in values]


def worded(con, call, values):
    query = (
        f"select krafty_internal.{call} from unnest(?::double[]) with ordinality t(x, n) order by n"
    )
    return [text for (text,) in con.execute(query, [values]).fetchall()]


@pytest.mark.parametrize("unit", ["t", "USD"])
def test_every_amount_is_worded_as_by_the_warehouse(empty_warehouse, unit):
    anything = 10 ** np.random.default_rng(0).uniform(-3, 13, 2000)
    halfway = [float(f"{n}e{power}") for n in range(1005, 9999, 70) for power in (-3, -2, 0, 3)]
    values = [0, 0.001, 999.5, 999_499, 999_500, *halfway, *anything.tolist()]
    steps = read_columns(empty_warehouse, "words/amounts", unit=unit)
    assert looked_up(steps, values) == worded(empty_warehouse, f"quantity(x, '{unit}')", values)
    assert looked_up(steps, [1e-5])[0].startswith("under")


def test_every_share_is_worded_as_by_the_warehouse(empty_warehouse):
    values = [1e-9, 0.99998, *(n / 400 for n in range(401)), *np.random.default_rng(0).random(2000)]
    steps = read_columns(empty_warehouse, "words/shares")
    assert looked_up(steps, values) == worded(
        empty_warehouse, "percent(x)", list(map(float, values))
    )
