"""Any number of rows as one image.

A pixel's shade tells how many rows lie on it, and its colour is that of one of them, drawn by lot. So groups
that overlap show in proportion and in their own colours: the last one would hide the others, and a blend of
two colours looks like a third group.
"""

import numpy as np

from kmeans_gui.analysis.panel import Panel
from kmeans_gui.core.jit import kernel
from kmeans_gui.core.pool import CORES, map_blocks
from kmeans_gui.progress import Token

# Below this, a second thread saves less than its own image costs.
_THREAD_ROWS = 400_000
_MOST_THREADS = 4
# The opacity of a lone row; the densest pixel is opaque.
_LONE_OPACITY = 0.55
# How far the densest pixel turns towards the text colour.
_CORE_TINT = 0.35
# A row's lot is its number times this, modulo 2**32. It is odd, so a lot gives back its row.
_SCRAMBLER = 0x9E3779B1
_UNSCRAMBLER = pow(_SCRAMBLER, -1, 2**32)
_COUNT, _LOT = 0, 1


class Tally:
    """For each pixel, the number of its rows and the highest of their lots.

    It knows nothing of groups, so one tally serves every step of a playback.
    """

    def __init__(
        self, panel: Panel, values: np.ndarray, pixel_ratio: float, token: Token | None = None
    ) -> None:
        """`values` is (axes, rows)."""
        self.pixel_ratio, n_rows = pixel_ratio, values.shape[1]
        width, height = panel.viewport.device_size(pixel_ratio)
        terms, mix = _mapping(panel, values, width, height)

        def tally(start: int, stop: int) -> np.ndarray:
            cells = np.zeros((height, width, 2), np.uint32)
            _add_rows(*terms, mix, start, stop, cells)
            return cells

        block = max(_THREAD_ROWS, -(-n_rows // min(CORES, _MOST_THREADS)))
        self._cells, *others = map_blocks(tally, n_rows, block, token)
        counts, lots = self._cells[..., _COUNT], self._cells[..., _LOT]
        for other in others:
            counts += other[..., _COUNT]
            np.maximum(lots, other[..., _LOT], out=lots)
        self.n_rows, self.n_pixels = int(counts.sum()), int(np.count_nonzero(self._cells.view(np.uint64)))

    def image(
        self, codes: np.ndarray, colours: np.ndarray, diameter: float, core: tuple[int, int, int]
    ) -> np.ndarray:
        """(height, width) premultiplied ARGB, each row a dot. Dense places turn towards the colour `core`.

        `codes` has each row's group. `colours` is (groups + 1, 3), to 255; the first is for code -1.
        """
        reach = int(diameter / 2 + 0.49)
        down, across = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
        cover = np.clip(diameter / 2 + 0.5 - np.hypot(down, across), 0, 1).astype(np.float32)
        dot = cover > 0.05
        height, width, _ = self._cells.shape
        spread = np.zeros((height + 2 * reach, width + 2 * reach, 4), np.float32)
        places = (down + reach) * spread.shape[1] + across + reach
        _stamp(self._cells, codes, colours.astype(np.float32), places[dot], cover[dot], spread)
        image = np.zeros((height, width), np.uint32)
        _shade(spread, reach, np.array(core, np.float32), image)
        return image


def _mapping(
    panel: Panel, values: np.ndarray, width: int, height: int
) -> tuple[tuple[np.ndarray, np.ndarray, np.ndarray], np.ndarray]:
    """Three rows of `values`, and the (2, 4) multiples of them and of 1 that add up to a device pixel.

    A flat plot takes one row twice, which costs next to nothing, so one kernel serves it and a turned one.
    """
    plane, (left, right), (bottom, top) = panel.plane, panel.viewport.x, panel.viewport.y
    axes = list(dict.fromkeys(plane.used_axes))
    mix = np.zeros((2, 4))
    mix[:, : len(axes)], mix[:, 3] = plane.mix[:2, axes], plane.mix[:2, -1] - (left, top)
    a, b, c = (values[axis] for axis in (axes * 3)[:3])
    return (a, b, c), mix * [[width / (right - left)], [height / (bottom - top)]]


@kernel
def _add_rows(
    a: np.ndarray,
    b: np.ndarray,
    c: np.ndarray,
    mix: np.ndarray,
    start: int,
    stop: int,
    cells: np.ndarray,
) -> None:
    height, width, _ = cells.shape
    flat = cells.reshape(-1)
    x_a, x_b, x_c, x_shift = mix[0, 0], mix[0, 1], mix[0, 2], mix[0, 3]
    y_a, y_b, y_c, y_shift = mix[1, 0], mix[1, 1], mix[1, 2], mix[1, 3]
    # Unsigned indices spare numba its test for negative ones.
    for row in range(np.uint64(start), np.uint64(stop)):
        across = (a[row] * x_a + b[row] * x_b) + (c[row] * x_c + x_shift)
        down = (a[row] * y_a + b[row] * y_b) + (c[row] * y_c + y_shift)
        if (across >= 0) & (across < width) & (down >= 0) & (down < height):
            at = np.uint64(2 * (int(down) * width + int(across)))
            lot = np.uint32(np.int64(row) * _SCRAMBLER)
            flat[at] += 1
            flat[at + np.uint64(_LOT)] = max(flat[at + np.uint64(_LOT)], lot)


@kernel
def _stamp(
    cells: np.ndarray,
    codes: np.ndarray,
    colours: np.ndarray,
    places: np.ndarray,
    cover: np.ndarray,
    spread: np.ndarray,
) -> None:
    """Sum red, green, blue and rows over each pixel's dot. `places` count from the dot's top left corner."""
    flat = spread.reshape(-1)
    groups = np.empty(cells.shape[1], np.uint32)
    for down in range(cells.shape[0]):
        # In a loop of their own, these scattered reads wait for memory all at once.
        for across in range(cells.shape[1]):
            groups[across] = codes[np.uint32(np.int64(cells[down, across, _LOT]) * _UNSCRAMBLER)] + 1
        for across in range(cells.shape[1]):
            count = np.float32(cells[down, across, _COUNT])
            if count:
                group = groups[across]
                red, green, blue = colours[group, 0], colours[group, 1], colours[group, 2]
                for index in range(len(places)):
                    at = np.uint64(4 * (down * spread.shape[1] + across + places[index]))
                    rows = count * cover[index]
                    flat[at] += red * rows
                    flat[at + np.uint64(1)] += green * rows
                    flat[at + np.uint64(2)] += blue * rows
                    flat[at + np.uint64(3)] += rows


@kernel
def _shade(spread: np.ndarray, margin: int, core: np.ndarray, image: np.ndarray) -> None:
    height, width = image.shape
    densest = np.float32(16)  # Thin data must not look dense for want of anything denser.
    for down in range(height):
        for across in range(width):
            densest = max(densest, spread[down + margin, across + margin, 3])
    # The fourth root shows thin and dense places alike, as a logarithm would, and is quicker.
    per_root = 1 / (np.sqrt(np.sqrt(densest)) - 1)
    for down in range(height):
        line = spread[down + margin, margin:]
        for across in range(width):
            count = line[across, 3]
            if count:
                density = max(np.sqrt(np.sqrt(count)) - 1, 0) * per_root
                opacity = _LONE_OPACITY * min(count, 1) + (1 - _LONE_OPACITY) * min(2 * density, 1)
                tint = _CORE_TINT * density * density
                own, pixel = (1 - tint) / count, int(255 * opacity + 0.5)
                for channel in range(3):
                    pixel = pixel << 8 | int(opacity * (line[across, channel] * own + core[channel] * tint))
                image[down, across] = pixel
