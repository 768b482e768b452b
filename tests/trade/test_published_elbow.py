"""K, recomputed from the published scree by the documented rule and no code of ours."""

import numpy as np
import pytest

from tests.trade.matrices import CHICKEN, WHEAT, YEARS


@pytest.mark.parametrize("item", [CHICKEN, WHEAT])
def test_k_follows_the_point_of_the_whole_joint_scree_farthest_below_its_chord(fitted, item):
    for year in YEARS[1:]:
        fit, last_k = fitted(item, year)[1], len(fitted(item, year - 1)[1].clusters)
        scree = fit.screes[2]
        assert len(scree.singular_values) == len(fit.countries)
        squares = np.array([*scree.singular_values[1:], 0]) ** 2
        depths = np.linspace(squares[0], 0, len(squares)) - squares
        stays = depths[last_k - 1] > 0.999 * depths.max()
        step = 0 if stays else np.sign(depths.argmax() + 1 - last_k)
        assert scree.elbow == len(fit.clusters) == last_k + step
