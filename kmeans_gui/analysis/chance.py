"""The silhouette of rows that form no groups. It is far from 0: about 0.6 on a line and 0.4 in a square."""

import numpy as np

from kmeans_gui.analysis.blocks import one_blas_thread
from kmeans_gui.analysis.score_space import ScoreSpace
from kmeans_gui.analysis.silhouette import silhouette
from kmeans_gui.core.engine import fit
from kmeans_gui.core.settings import Settings
from kmeans_gui.progress import Token

_ROWS = 1000
_ROWS_A_CLUSTER = 20
_MOST_CELLS = 2**20
_MOST_SIDES = 50
_MOST_TRIALS = 5


def chance_silhouette(matrix: np.ndarray, k: int, space: ScoreSpace, token: Token | None = None) -> float:
    """What k-means scores on rows spread evenly through a box with the proportions of the data."""
    random = np.random.default_rng(0)
    sides = _principal_spreads(matrix, space, random)
    n = min(len(matrix), max(_ROWS, _ROWS_A_CLUSTER * k))
    scores = []
    for _ in range(min(max(_ROWS // n, 1), _MOST_TRIALS)):
        box = random.random((n, len(sides))) * sides
        result = fit(box, Settings(k, n_init=3, refine=False), token)
        widths = silhouette(box, result.labels, result.model, token)
        scores.append(widths.mean if widths else 0)
    return float(np.mean(scores))


@one_blas_thread()
def _principal_spreads(matrix: np.ndarray, space: ScoreSpace, random: np.random.Generator) -> np.ndarray:
    """The spread of some rows along their principal components, relative to the first."""
    n, d = matrix.shape
    rows = matrix[random.choice(n, min(n, _ROWS // 2, _MOST_CELLS // d), replace=False)]
    offsets = space.offsets(rows, rows.mean(axis=0))
    products = offsets.T @ offsets if d < len(rows) else offsets @ offsets.T
    variances = np.linalg.eigvalsh(products)[::-1][:_MOST_SIDES].clip(0)
    return np.sqrt(variances / variances[0]) if variances[0] else np.ones(1)
