"""The estimators inside scikit-learn's own machinery."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from krafty_lib import AdjacencyEmbedding, FastMap, Krafty, Mase, make_mixture
from tests.method.partitions import same_partition

ALTERNATE = [slice(0, None, 2), slice(1, None, 2)]
NOT_A_CLASSIFIER = dict.fromkeys(
    ["check_estimator_sparse_array", "check_estimator_sparse_matrix"],
    "takes whatever has predict_proba for a classifier",
)
TIED_NUMBERS = dict.fromkeys(
    [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")],
    "the clusters are the same, but two of equal weight swap numbers",
)
DATA = make_mixture(120, 5, (3, 3), n_features=3, variance=0.01, random_state=1)
TABLE = pd.DataFrame(np.hstack(DATA.views), columns=list("abcxyz"))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    ("estimator", "excused"),
    [
        pytest.param(Krafty(view_columns=ALTERNATE), NOT_A_CLASSIFIER, marks=pytest.mark.slow),
        pytest.param(
            Mase(view_columns=ALTERNATE), NOT_A_CLASSIFIER | TIED_NUMBERS, marks=pytest.mark.slow
        ),
        (FastMap(), None),
        (FastMap(metric="precomputed"), None),
        (AdjacencyEmbedding(), None),
        (AdjacencyEmbedding(side="out"), None),
    ],
)
def test_the_estimator_checks(estimator, excused):
    check_estimator(estimator, expected_failed_checks=excused)


@pytest.mark.parametrize(
    "groups",
    [
        {"first": ["a", "b", "c"], "second": slice("x", "z")},
        [[0, 1, 2], slice(-3, None)],
    ],
)
def test_groups_of_columns_are_views(groups):
    model = Krafty(view_columns=groups).fit(TABLE)
    assert np.array_equal(model.labels_, Krafty().fit_predict(views=DATA.views))
    assert np.array_equal(model.predict(TABLE.iloc[:, ::-1]), model.labels_)
    assert model.feature_names_in_.tolist() == list("abcxyz")


def test_a_column_on_its_own_is_a_view_of_labels():
    table = TABLE.assign(kind=DATA.view_labels[1])
    model = Krafty(view_columns=[["a", "b", "c"], "kind"]).fit(table)
    assert same_partition(model.labels_, DATA.labels)
    assert model.view_categories_[1].tolist() == [0, 1, 2]
    with pytest.raises(ValueError, match="asks for 'kind', which isn't among the table's 6"):
        model.fit(TABLE)


def test_a_grid_search_over_a_pipeline_finds_k():
    pipeline = make_pipeline(
        StandardScaler(), Krafty(view_columns=[slice(3), slice(3, 6)], n_init=2)
    )
    search = GridSearchCV(pipeline, {"krafty__n_clusters": [3, 5, 7]}, cv=2).fit(TABLE)
    assert search.best_params_ == {"krafty__n_clusters": 5}
    assert same_partition(search.predict(TABLE), DATA.labels)


def test_the_coordinates_feed_a_later_step():
    pipeline = make_pipeline(Krafty(view_columns=[slice(3), slice(3, 6)]), LogisticRegression())
    pipeline.set_output(transform="pandas").fit(TABLE[:90], DATA.labels[:90])
    assert pipeline.score(TABLE[90:], DATA.labels[90:]) == 1
    assert pipeline[:1].transform(TABLE).columns[0] == "krafty0"
