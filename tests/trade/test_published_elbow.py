"""K, recomputed from the published scree by the documented rule and no code of ours."""

import numpy as np
import pytest

from tests.trade.matrices import CHICKEN, WHEAT, YEARS


@pytest.mark.parametrize("item", [CHICKEN, WHEAT])
def test_k_is_where_the_whole_joint_scree_lies_farthest_below_its_chord(fitted, item):
    for year in YEARS:
        _, fit = fitted(item, year)
        scree = fit.screes[2]
        assert len(scree.singular_values) == len(fit.countries)
        squares = np.array([*scree.singular_values[1:], 0]) ** 2
        depths = np.linspace(squares[0], 0, len(squares)) - squares
        assert depths[len(fit.clusters) - 1] == pytest.approx(depths.max(), rel=0.002)
        assert scree.elbow == len(fit.clusters)
