"""K, recomputed from the published scree by the documented rule and no code of ours."""

import numpy as np
import pytest

from tests.method.oracle import elbows
from tests.trade.matrices import CHICKEN, WHEAT, YEARS


@pytest.mark.parametrize("item", [CHICKEN, WHEAT])
def test_k_is_the_elbow_of_the_logarithms_of_the_joint_scree(fitted, item):
    counts = []
    for year in YEARS:
        _, fit = fitted(item, year)
        values = np.array(fit.screes[2].singular_values)
        elbow = elbows(np.log(np.maximum(values, 0.08 * values[0])), 1)[0]
        assert elbow == fit.screes[2].elbow == len(fit.clusters)
        counts.append(elbow)
    assert len(set(counts)) > 1
