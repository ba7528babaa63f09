"""Decision regions: which cluster each place of a two-column plot belongs to."""

from collections.abc import Callable

import numpy as np

from kmeans_gui.analysis.coordinates import Coordinates
from kmeans_gui.analysis.panel import Panel

_FILL, _BORDER = 0.09, 0.5
_CHANNELS = np.array([1 << 24, 1 << 16, 1 << 8, 1], np.uint32)


def lopsidedness(coordinates: Coordinates) -> float | None:
    """The rows' longer extent over their shorter, after scaling. None if the two axes span no plane."""
    units = np.linalg.norm(coordinates.weights, axis=1)
    if not units.all() or np.linalg.matrix_rank(coordinates.weights / units[:, None]) < 2:
        return None
    extents = (coordinates.high - coordinates.low) / units
    return float(extents.max() / extents.min())


def region_labels(
    panel: Panel, predict: Callable[[np.ndarray], np.ndarray], pixel_ratio: float
) -> np.ndarray:
    """(height, width): the cluster at the middle of each device pixel. The plane must span both columns."""
    viewport = panel.viewport
    width, height = viewport.device_size(pixel_ratio)
    per_pixel = np.linalg.inv(panel.stretch).T * [[viewport.width / width], [viewport.height / height]]
    corner = np.linalg.solve(panel.stretch, viewport.corners[0] - panel.pixels_of(np.zeros((1, 2)))[0])
    across = corner + (np.arange(width)[:, None] + 0.5) * per_pixel[0]
    down = (np.arange(height)[:, None] + 0.5) * per_pixel[1]
    points = np.tile(down, width) + across.ravel()
    return predict(points.reshape(-1, 2)).reshape(height, width)


def region_image(labels: np.ndarray, colours: np.ndarray) -> np.ndarray:
    """Premultiplied ARGB: a faint fill of the (k, 3) `colours`, stronger along the borders."""
    opaque = np.column_stack([np.full(len(colours), 255), colours])
    fill, border = ((opaque * share).astype(np.uint32) @ _CHANNELS for share in (_FILL, _BORDER))
    is_border = np.zeros(labels.shape, bool)
    is_border[1:] = labels[1:] != labels[:-1]
    is_border[:, 1:] |= labels[:, 1:] != labels[:, :-1]
    image = fill.take(labels)
    image[is_border] = border[labels[is_border]]
    return image
