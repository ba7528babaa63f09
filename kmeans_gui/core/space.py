"""The whitened space, in which the covariance of all the data is the identity."""

from dataclasses import dataclass

import numpy as np

from kmeans_gui.core.pool import Crew, rows_per_block

# A variance below this share of the largest is rounding error.
SINGULAR = 1e-12


@dataclass(frozen=True, eq=False)
class Space:
    """Has r <= d dimensions: directions in which the data does not vary are left out."""

    origin: np.ndarray  # (d,)
    covariance: np.ndarray  # (1, d, d)
    whitening: np.ndarray  # (d, r)
    coloring: np.ndarray  # (r, d), the way back
    rank: int  # r, or 0 if all rows are equal and the one dimension is a stand-in
    log_det: float  # of the covariance of the data, over the r directions

    @classmethod
    def of(cls, X: np.ndarray, crew: Crew) -> "Space":
        origin, covariance = _moments(X, crew)
        spread = np.sqrt(np.diag(covariance))
        spread[spread == 0] = 1
        # Correlations, so that a column's unit cannot make it look dependent.
        variances, axes = np.linalg.eigh(covariance / spread / spread[:, None])
        kept = variances > SINGULAR * variances[-1]
        if not kept.any():
            return cls(origin, covariance[None], axes[:, :1].copy(), axes.T[:1].copy(), 0, 0.0)
        axes, deviations = axes[:, kept], np.sqrt(variances[kept])
        coloring = (axes * deviations * spread[:, None]).T.copy()
        stretch = spread if kept.all() else np.abs(np.diag(np.linalg.qr(axes * spread[:, None], mode="r")))
        log_det = 2 * float(np.log(deviations).sum() + np.log(stretch).sum())
        return cls(
            origin, covariance[None], axes / deviations / spread[:, None], coloring, int(kept.sum()), log_det
        )

    def whiten(self, X: np.ndarray, crew: Crew) -> np.ndarray:
        out = np.empty((len(X), self.whitening.shape[1]))

        def work(start: int, stop: int) -> None:
            np.matmul(X[start:stop] - self.origin, self.whitening, out=out[start:stop])

        crew.map(work, len(X), self.block_rows)
        return out

    @property
    def block_rows(self) -> int:
        """Fixed, since the last digit of a matrix product can depend on where in it a row stands."""
        return max(2**18 // self.whitening.size, 256)

    def color(self, points: np.ndarray) -> np.ndarray:
        return points @ self.coloring + self.origin

    def color_covariances(self, covariances: np.ndarray) -> np.ndarray:
        return self.coloring.T @ covariances @ self.coloring

    def notes(self) -> tuple[str, ...]:
        if not (lost := len(self.origin) - self.rank):
            return ()
        directions = "1 dependent direction was" if lost == 1 else f"{lost} dependent directions were"
        return (
            f"Some columns are constant or follow from others, so {directions} left out of the distance.",
        )


def _moments(X: np.ndarray, crew: Crew) -> tuple[np.ndarray, np.ndarray]:
    """The mean, and the covariance dividing by n."""
    n, d = X.shape
    block = max(rows_per_block(n, 64 * d), min(d, 1024))
    # Offsets from the first row make a constant column exactly constant.
    sums = crew.map(lambda start, stop: np.einsum("ij->j", X[start:stop] - X[0]), n, block)
    mean = X[0] + np.add.reduce(sums) / n
    scatter = np.zeros((d, d))
    for start in range(0, n, block):
        crew.token.check()
        offsets = X[start : start + block] - mean
        scatter += offsets.T @ offsets
    return mean, scatter / n
