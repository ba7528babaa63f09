"""Principal components: the directions in which the rows spread most."""

from dataclasses import dataclass

import numpy as np

from kmeans_gui.analysis.blocks import block_rows, one_blas_thread, sum_blocks, typical_row
from kmeans_gui.progress import Token

# Past this, factorising the whole covariance is slow and cannot be cancelled.
_WIDEST_COVARIANCE = 800
_SPARE_DIRECTIONS = 9
_MOST_PASSES = 12
_RESIDUAL = 1e-6


@dataclass(frozen=True, eq=False)
class Projection:
    """A row's components are `(row - mean) @ axes.T`."""

    mean: np.ndarray  # (d,)
    axes: np.ndarray  # (m, d), orthonormal rows
    explained: np.ndarray  # (m,) shares of the total variance


@one_blas_thread()
def principal_components(matrix: np.ndarray, m: int = 3, token: Token | None = None) -> Projection:
    """The first `m` components, or as many as there are columns. Each one's largest loading is positive."""
    m = min(m, matrix.shape[1])
    find = _from_covariance if matrix.shape[1] <= _WIDEST_COVARIANCE else _from_krylov_space
    mean, axes, scatter, total = find(matrix, m, token)
    if total <= 0:
        return Projection(mean, np.eye(m, matrix.shape[1]), np.zeros(m))
    # Rounded, so that loadings which are equal on paper do not leave the sign to chance.
    largest = np.abs(axes).round(9).argmax(axis=1)
    signs = np.sign(axes[np.arange(m), largest])
    return Projection(mean, np.ascontiguousarray(axes * signs[:, None]), np.clip(scatter / total, 0, 1))


# The mean, the axes, the sum of squares along each, and the total sum of squares.
_Components = tuple[np.ndarray, np.ndarray, np.ndarray, float]


def _from_covariance(matrix: np.ndarray, m: int, token: Token | None) -> _Components:
    n, d = matrix.shape
    origin = typical_row(matrix)

    def moments(rows: slice) -> np.ndarray:
        block = matrix[rows] - origin
        return np.vstack([np.ones(len(block)) @ block, block.T @ block])

    sums = sum_blocks(moments, n, max(block_rows(d), 1024), token)
    shift = sums[0] / n
    scatter = sums[1:] - n * np.outer(shift, shift)
    values, vectors = _leading(scatter, m)
    return origin + shift, vectors.T, values, float(np.trace(scatter))


def _from_krylov_space(matrix: np.ndarray, m: int, token: Token | None) -> _Components:
    """Block Lanczos: each pass multiplies a few directions by the covariance, which is never formed."""
    n, d = matrix.shape
    mean, total = _mean_and_scatter(matrix, token)

    def times_scatter(directions: np.ndarray) -> np.ndarray:
        def part(rows: slice) -> np.ndarray:
            block = matrix[rows] - mean
            return (directions @ block.T) @ block

        return sum_blocks(part, n, max(block_rows(d), 32), token) / (total or 1)

    basis = images = np.empty((0, d))
    fresh = np.random.default_rng(0).standard_normal((min(m + _SPARE_DIRECTIONS, d), d))
    for _ in range(min(_MOST_PASSES, d // len(fresh))):
        basis = np.vstack([basis, _orthonormal(fresh, basis)])
        fresh = times_scatter(basis[len(images) :])
        images = np.vstack([images, fresh])
        shares, vectors = _leading(basis @ images.T, m)
        axes = vectors.T @ basis
        if np.linalg.norm(vectors.T @ images - shares[:, None] * axes) <= _RESIDUAL * shares[0]:
            break
    return mean, axes, shares * total, total


def _mean_and_scatter(matrix: np.ndarray, token: Token | None) -> tuple[np.ndarray, float]:
    n, d = matrix.shape
    origin = typical_row(matrix)

    def moments(rows: slice) -> np.ndarray:
        block = matrix[rows] - origin
        return np.append(block.sum(axis=0), np.vdot(block, block))

    sums = sum_blocks(moments, n, block_rows(d), token)
    shift = sums[:-1] / n
    return origin + shift, float(sums[-1] - n * shift @ shift)


def _orthonormal(directions: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Orthonormal rows spanning what `directions` add to `basis`. Twice, since rounding undoes the first."""
    for _ in range(2):
        directions = np.linalg.qr((directions - (directions @ basis.T) @ basis).T).Q.T
    return directions


def _leading(symmetric: np.ndarray, m: int) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eigh(symmetric)
    return values[::-1][:m], vectors[:, ::-1][:, :m]
