"""K, recomputed from the published scree by the documented rule and no code of ours."""

import numpy as np
import pytest
from scipy.stats import norm

from tests.trade.matrices import CHICKEN, WHEAT, YEARS


def first_elbow(values):
    def log_likelihood(q):
        residuals = np.concatenate(
            [part - part.mean() for part in np.split(values, [q]) if part.size]
        )
        freedom = len(values) - (2 if q < len(values) else 1)
        return norm.logpdf(residuals, scale=np.sqrt(residuals @ residuals / freedom) + 1e-12).sum()

    return max(range(1, len(values) + 1), key=log_likelihood)


@pytest.mark.parametrize("item", [CHICKEN, WHEAT])
def test_k_is_the_elbow_of_the_logarithms_of_the_joint_scree(fitted, item):
    counts = []
    for year in YEARS:
        _, fit = fitted(item, year)
        values = np.array(fit.screes[2].singular_values)
        elbow = first_elbow(np.log(np.maximum(values, 0.08 * values[0])))
        assert elbow == fit.screes[2].elbow == len(fit.clusters)
        counts.append(elbow)
    assert len(set(counts)) > 1
