import numpy as np
import pytest
from sklearn.datasets import load_iris

from kmeans_gui.progress import Token


@pytest.fixture(scope="session")
def iris():
    return load_iris()


@pytest.fixture
def q():
    """Two pairs on a line, small enough to solve on paper."""
    return np.array([[0.0], [2], [10], [12]])


@pytest.fixture
def cancelled():
    token = Token()
    token.cancel()
    return token


@pytest.fixture
def blobs():
    def make(sizes, d=2, apart=6.0, seed=0):
        random = np.random.default_rng(seed)
        labels = random.permutation(np.repeat(np.arange(len(sizes)), sizes)).astype(np.int32)
        centers = random.normal(size=(len(sizes), d)) * apart
        return centers[labels] + random.normal(size=(len(labels), d)), labels

    return make
