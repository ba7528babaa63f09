"""Slow and obvious versions of what the engine computes, and answers known beforehand."""

from importlib.resources import files

import numpy as np

Q = np.array([[0.0], [2], [10], [12]])
# In millimetres, k=3: the metric, its iterations, its centres, and the species in each cluster.
ROUND_ROBIN_IRIS = [
    (
        "mahalanobis",
        10,
        [
            (50.06, 34.28, 14.62, 2.46),
            (61.65853659, 30, 50.36585366, 19.58536585),
            (63.28813559, 27.83050847, 48.15254237, 14.79661017),
        ],
        [[50, 0, 0], [0, 10, 31], [0, 40, 19]],
    ),
    (
        "mahalanobis-cluster",
        15,
        [
            (50.16326531, 34.51020408, 14.65306122, 2.44897959),
            (63.8, 29.97142857, 53.37142857, 21.08571429),
            (61.72727273, 27.96969697, 46.22727273, 14.25757576),
        ],
        [[49, 0, 0], [0, 1, 34], [1, 49, 16]],
    ),
]


def iris():
    """Fisher's measurements in centimetres, and the species as 0, 1, 2."""
    lines = (files("kmeans_gui.resources") / "samples" / "iris.csv").read_text().splitlines()
    return np.loadtxt(lines[1:], delimiter=",", usecols=range(4)), np.repeat([0, 1, 2], 50)


def column(*values):
    return np.array(values, float)[:, None]


def blobs(n, d, k, spread=3.0, seed=0):
    rng = np.random.default_rng(seed)
    return rng.standard_normal((n, d)) + rng.uniform(-spread, spread, (k, d))[rng.integers(k, size=n)]


def squares(X, centers):
    """(n, k) squared distances, added column by column, as on paper."""
    return sum((X[:, None, j] - centers[:, j]) ** 2 for j in range(X.shape[1]))


def means(X, labels, k):
    return np.array([X[labels == slot].mean(axis=0) for slot in range(k)])


def lloyd(X, centers):
    """The labels of every pass. No cluster may become empty."""
    passes = [squares(X, centers).argmin(axis=1)]
    while len(passes) < 2 or (passes[-1] != passes[-2]).any():
        passes.append(squares(X, means(X, passes[-1], len(centers))).argmin(axis=1))
    return passes


def covariance(X):
    return np.atleast_2d(np.cov(X.T, bias=True))


def mahalanobis_squares(X, center, covariance):
    return np.einsum("ij,jk,ik->i", X - center, np.linalg.inv(covariance), X - center)


def metric_squares(X, labels, k, metric):
    """(n, k) what each metric assigns by, once the clusters are fitted to `labels`."""
    out = []
    for slot in range(k):
        rows = X[labels == slot]
        shape = covariance(X if metric == "mahalanobis" else rows)
        penalty = np.linalg.slogdet(shape)[1] if metric == "gaussian" else 0
        out.append(mahalanobis_squares(X, rows.mean(axis=0), shape) + penalty)
    return np.transpose(out)


def same_groups(labels, others):
    return len(set(zip(labels, others, strict=True))) == len(set(labels)) == len(set(others))
