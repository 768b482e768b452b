"""K, recomputed from the warehouse's `scree` rows by the documented rule and no code of ours."""

import numpy as np
from scipy.stats import norm

from krafty_lib.warehouse.connection import open_for_reading


def first_elbow(values):
    def log_likelihood(q):
        residuals = np.concatenate(
            [part - part.mean() for part in np.split(values, [q]) if part.size]
        )
        freedom = len(values) - (2 if q < len(values) else 1)
        return norm.logpdf(residuals, scale=np.sqrt(residuals @ residuals / freedom) + 1e-12).sum()

    return max(range(1, len(values) + 1), key=log_likelihood)


def test_k_is_the_first_elbow_of_the_published_joint_scree(refreshed_sample):
    with open_for_reading(refreshed_sample / "krafty.duckdb") as con:
        years = con.sql(
            """
            select list(singular_value order by rank), list(rank) filter (is_elbow), any_value(k)
            from scree
            join (select item_code, year, count(*) as k from clusters group by all)
                using (item_code, year)
            where matrix = 'joint'
            group by item_code, year
            """
        ).fetchall()
    assert len(years) >= 28
    for values, marked, k in years:
        assert [first_elbow(np.array(values))] == marked == [k]
