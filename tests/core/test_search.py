"""The default finds what the textbook algorithm misses."""

import numpy as np
import pytest
from sklearn.cluster import KMeans as Scikit

from kmeans_gui import KMeans
from tests.core.reference import blobs, iris, means, same_groups, squares

# Proven by du Merle, Hansen, Jaumard and Mladenović (2000).
IRIS_OPTIMA = {
    4: 57.228473,
    5: 46.446182,
    6: 39.039987,
    7: 34.298230,
    8: 29.988944,
    9: 27.786092,
    10: 25.834055,
}


@pytest.mark.parametrize("k", IRIS_OPTIMA)
def test_the_proven_optima_of_iris(k):
    found = [KMeans(k, random_state=seed).fit(iris()[0]).inertia_ for seed in range(3)]
    assert found == pytest.approx([IRIS_OPTIMA[k]] * 3, abs=1e-6)


@pytest.mark.parametrize("rows_each", [10, 60, 500])
def test_one_start_gives_every_group_of_a_grid_its_own_centre(rows_each):
    truth = np.repeat(np.arange(64), rows_each)
    X = np.column_stack(np.divmod(truth, 8)) + np.random.default_rng(0).uniform(-0.25, 0.25, (len(truth), 2))
    found = {
        refine: [
            same_groups(KMeans(64, n_init=1, refine=refine, random_state=seed).fit_predict(X), truth)
            for seed in range(4)
        ]
        for refine in (False, True)
    }
    assert all(found[True]) and not all(found[False])


@pytest.mark.parametrize("seed", range(5))
def test_sampling_does_not_lose_a_few_distant_rows(seed):
    X = blobs(200_000, 3, 4, spread=10)
    X[[5, 70_001, 150_003]] += 2000
    assert KMeans(5, random_state=seed).fit(X).result_.sizes[-1] == 3


@pytest.mark.parametrize("n", [3000, 30_000])
def test_noise_is_converged_on_every_row_and_no_worse_than_ten_starts_of_scikit_learn(n):
    X = np.random.default_rng(0).standard_normal((n, 6))
    model = KMeans(8).fit(X)
    assert model.stop_ == "converged"
    np.testing.assert_allclose(model.cluster_centers_, means(X, model.labels_, 8), atol=1e-12)
    np.testing.assert_array_equal(model.labels_, squares(X, model.cluster_centers_).argmin(axis=1))
    assert model.inertia_ <= Scikit(8, n_init=10, random_state=0).fit(X).inertia_


def test_a_swap_that_frees_a_trapped_start_is_a_step_of_its_own():
    X, trap = [[0, 0], [0, 1], [10, 0], [10, 1]], [[5, 0], [5, 1]]
    assert KMeans(2, init=trap).fit(X).inertia_ == 100
    refined = KMeans(2, init=trap, refine=True).fit(X)
    assert (refined.inertia_, refined.n_iter_) == (1, 2)
    assert {step.kind for step in refined.history_[0].steps} & {"swap", "move"}


def test_a_sampled_table_with_few_distinct_rows():
    X = np.zeros((50_000, 1))
    X[[7, 30_000]] = [[1e-3], [1e3]]
    assert KMeans(3).fit(X).inertia_ == 0
