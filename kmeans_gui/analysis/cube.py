"""The box around a three-dimensional plot: how it is turned, and which of its walls and edges to draw."""

import numpy as np


def turning(azimuth: float, elevation: float) -> np.ndarray:
    """Rows: the screen's right, up and towards the eye, in the cube's axes. The third axis stays upright."""
    angles = np.radians([azimuth, elevation])
    (cos_a, cos_e), (sin_a, sin_e) = np.cos(angles), np.sin(angles)
    return np.array(
        [
            [cos_a, sin_a, 0],
            [-sin_a * sin_e, cos_a * sin_e, cos_e],
            [sin_a * cos_e, -cos_a * cos_e, sin_e],
        ]
    )


def far_corner(turn: np.ndarray) -> np.ndarray:
    """The corner, of -1s and 1s, where the three walls behind the rows meet."""
    return np.where(turn[2] > 0, -1.0, 1.0)


def wall(turn: np.ndarray, axis: int) -> np.ndarray:
    """The four corners of the far wall that stands across an axis."""
    square = np.array([[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]])
    return np.insert(square, axis, far_corner(turn)[axis], axis=1)


def grid_line(turn: np.ndarray, axis: int, place: float) -> np.ndarray:
    """Three points: a line at `place` on an axis, over two far walls, from the edge to be labelled."""
    line = np.tile(far_corner(turn), (3, 1))
    line[:, axis] = place
    one, other = np.delete(np.arange(3), axis)
    line[0, one] *= -1
    line[2, other] *= -1
    # The upright axis is labelled on the left, the others below.
    first, last = line[[0, 2]] @ turn[0 if axis == 2 else 1]
    return line if first <= last else line[::-1]
