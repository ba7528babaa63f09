import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from kmeans_gui.analysis.distributions import boxes


def test_boxes_match_numpys_quantiles_across_many_blocks_and_groups():
    random = np.random.default_rng(0)
    column, groups = random.normal(size=(300_000, 2))[:, 1], random.integers(-1, 300, 300_000, np.int32)
    found = boxes(column, groups, 300)
    for group in (0, 254, 255, 299):
        ours = [part[group] for part in (found.minimum, found.q1, found.median, found.q3, found.maximum)]
        assert_allclose(ours, np.quantile(column[groups == group], [0, 0.25, 0.5, 0.75, 1]))


def test_whiskers_stop_short_of_outliers():
    found = boxes(np.array([-50.0, 1, 2, 3, 4, 5, 100]), np.zeros(7, np.int32), 1)
    assert (found.minimum, found.low, found.high, found.maximum) == (-50, 1, 5, 100)


def test_single_rows_empty_groups_and_missing_values():
    column = np.array([7, np.nan, 3, np.nan])
    found = boxes(column, np.array([0, 0, -1, 2]), 3)
    for part in vars(found).values():
        assert_array_equal(part, [7, np.nan, np.nan])
    assert_array_equal(column, [7, np.nan, 3, np.nan])
