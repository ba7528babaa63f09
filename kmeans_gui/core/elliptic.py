"""The metrics in which every cluster has its own covariance: mahalanobis-cluster and gaussian."""

from typing import NamedTuple

import numpy as np

from kmeans_gui.core import kernels, shapes
from kmeans_gui.core.model import Model
from kmeans_gui.core.partition import Partition, Points
from kmeans_gui.core.pool import Crew
from kmeans_gui.core.shapes import Shapes
from kmeans_gui.core.space import SINGULAR
from kmeans_gui.core.tally import recount

# The variance given to a cluster in a direction where it has none, as a share of the whole table's.
FLOOR = 1e-6
# Whitening leaves about this much variance among rows that were equal.
_NOISE = 1e-26


class _Ellipses(NamedTuple):
    covariances: np.ndarray  # (k, r, r), regularised
    factors: np.ndarray  # (k, r, r), the inverses of their Cholesky factors
    log_dets: np.ndarray  # (k,)
    singular: np.ndarray  # (k,) bool


class Elliptic(Partition):
    def __init__(self, points: Points, crew: Crew, k: int, seed: np.ndarray, metric: str) -> None:
        """`seed` is (k, r) centres, which start with the covariance of all the data, or (n,) labels."""
        super().__init__(points, crew)
        assert points.space is not None
        self._space, self._metric, self._k = points.space, metric, k
        self._was_regularised = False
        if seed.ndim == 2:
            self.labels = np.full(len(points.X), -1, np.int32)
            self.centers = seed
            self._ellipses = self._factorise(np.tile(np.eye(seed.shape[1]), (k, 1, 1)))
        else:
            self.labels = seed.astype(np.int32)
            self._summarise()
            self.update()

    @property
    def sizes(self) -> np.ndarray:
        return self._sizes

    @property
    def collapsed(self) -> int:
        return int(self._fitted.singular.sum())

    def assign(self) -> float:
        labels = self._shapes().nearest(self.points.X, self.centers, self.crew)
        moved = int(np.count_nonzero(labels != self.labels))
        if moved:
            self.labels = labels
            self._summarise()
        return moved

    def _summarise(self) -> None:
        """Estimate each cluster from its rows. The objective depends on the labels alone."""
        Z = self.points.X
        anchors, tally = recount(Z, self.points.weights, self.labels, self._k, self.crew)
        self._sizes = tally[:, kernels.WEIGHT]
        self._means = np.empty(anchors.shape)
        *_, self.has_empty = kernels.find_means(tally, anchors, anchors, self._means)
        covariances = shapes.covariances(Z, self.labels, self._means, self._sizes, self.crew)
        covariances[self._sizes == 0] = np.eye(Z.shape[1])
        self._fitted = self._factorise(covariances)
        self._was_regularised |= self.collapsed > 0
        self.objective = float(self._sizes @ (self._fitted.log_dets + self._space.log_det))

    def _factorise(self, covariances: np.ndarray) -> _Ellipses:
        k, r, _ = covariances.shape
        parts = self.crew.map(
            lambda start, stop: _ellipses(covariances[start:stop]), k, max(2**22 // r**3, 1)
        )
        return _Ellipses(*map(np.concatenate, zip(*parts, strict=True)))

    def update(self) -> None:
        self.centers, self._ellipses = self._means, self._fitted

    def jump(self, slots: np.ndarray, rows: np.ndarray) -> None:
        # A single row has no covariance, so the centre borrows that of the cluster it lands in.
        lenders = np.arange(self._k)
        lenders[slots] = self.labels[rows]
        self._ellipses = _Ellipses(*(part[lenders] for part in self._ellipses))
        self.centers = self.centers.copy()
        self.centers[slots] = self.points.X[rows]

    def _shapes(self) -> Shapes:
        log_dets = self._ellipses.log_dets
        penalties = log_dets - log_dets.min() if self._metric == "gaussian" else np.zeros(self._k)
        return Shapes(self._ellipses.factors, penalties)

    def own_squares(self) -> np.ndarray:
        plain = Shapes(self._ellipses.factors, np.zeros(self._k))
        return plain.own_squares(self.points.X, self.centers, self.labels, self.crew)

    def model(self) -> Model:
        space = self._space
        covariances = space.color_covariances(self._ellipses.covariances)
        return Model(
            self._metric, space.color(self.centers), covariances, space, self.centers, self._shapes()
        )

    def notes(self) -> tuple[str, ...]:
        if count := self.collapsed:
            clusters = "1 cluster has" if count == 1 else f"{count} clusters have"
            return (
                f"{clusters} too few rows, or rows too alike, for a full covariance, which was regularised. "
                "Fewer clusters or columns may suit the data better.",
            )
        if self._was_regularised:
            return ("A singular covariance was regularised on the way; the final clusters needed none.",)
        return ()


def _ellipses(covariances: np.ndarray) -> _Ellipses:
    """Factorise covariances, first raising to FLOOR the variance of any direction that has none."""
    variances, axes = np.linalg.eigh(covariances)
    flat = variances <= SINGULAR * variances[:, -1:] + _NOISE
    variances[flat] = FLOOR
    singular = flat.any(axis=1)
    roots = (axes * np.sqrt(variances)[:, None]).mT
    covariances = np.where(singular[:, None, None], roots.mT @ roots, covariances)
    # QR of the square root gives the Cholesky factor, and cannot fail however thin the cluster is.
    factors = np.tril(np.linalg.inv(np.linalg.qr(roots, mode="r")).mT)
    return _Ellipses(covariances, factors, np.log(variances).sum(axis=1), singular)
