"""Any number of rows as one image. A pixel mixes the colours of its rows, so no group hides another."""

import numpy as np

from kmeans_gui.analysis.viewport import Viewport
from kmeans_gui.core.jit import kernel
from kmeans_gui.core.pool import CORES, map_blocks
from kmeans_gui.progress import Token

# Below this, a second thread saves less than its own image costs.
_THREAD_ROWS = 1_500_000
# The opacity of a lone row; the densest pixel is opaque.
_LONE_OPACITY = 0.55
# How far the densest pixel turns towards the text colour.
_CORE_TINT = 0.3


class Tally:
    """For each pixel, the summed red, green and blue of its rows, and their number."""

    def __init__(
        self,
        x: np.ndarray,
        y: np.ndarray,
        codes: np.ndarray,
        colours: np.ndarray,
        viewport: Viewport,
        pixel_ratio: float,
        token: Token | None = None,
    ) -> None:
        """`colours` is (groups + 1, 3), from 0 to 255; the first is for the code -1."""
        width, height = (max(1, round(side * pixel_ratio)) for side in (viewport.width, viewport.height))
        (left, right), (bottom, top) = viewport.x, viewport.y
        mapping = left, top, width / (right - left), height / (bottom - top)
        # Coarser colours keep the sums within 32 bits, even with every row on one pixel.
        self._levels = min(255, (2**32 - 1) // len(x))
        inks = np.column_stack([colours * self._levels / 255, np.ones(len(colours))]).astype(np.uint32)

        def tally(start: int, stop: int) -> np.ndarray:
            sums = np.zeros((height, width, 4), np.uint32)
            _add_rows(x[start:stop], y[start:stop], codes[start:stop], inks, *mapping, sums)
            return sums

        self._sums, *others = map_blocks(tally, len(x), max(_THREAD_ROWS, -(-len(x) // CORES)), token)
        for other in others:
            self._sums += other
        self.n_rows, self.n_pixels = _count(self._sums)

    def image(self, diameter: float, core: tuple[int, int, int]) -> np.ndarray:
        """(height, width) premultiplied ARGB, each row a dot. Dense places turn towards the colour `core`."""
        reach = int(diameter / 2 + 0.49)
        down, across = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
        cover = np.clip(diameter / 2 + 0.5 - np.hypot(down, across), 0, 1).astype(np.float32)
        dot = cover > 0.05
        height, width, _ = self._sums.shape
        spread = np.zeros((height + 2 * reach, width + 2 * reach, 4), np.float32)
        places = (down + reach) * spread.shape[1] + across + reach
        _stamp(self._sums, places[dot], cover[dot], spread)
        image = np.zeros((height, width), np.uint32)
        _shade(spread, reach, np.float32(255 / self._levels), np.array(core, np.float32), image)
        return image


@kernel
def _add_rows(
    x: np.ndarray,
    y: np.ndarray,
    codes: np.ndarray,
    inks: np.ndarray,
    left: float,
    top: float,
    x_scale: float,
    y_scale: float,
    sums: np.ndarray,
) -> None:
    height, width, _ = sums.shape
    # Two 32-bit sums at a time: neither can overflow into the other.
    pairs, ink_pairs = sums.reshape(-1).view(np.uint64), inks.reshape(-1).view(np.uint64)
    for row in range(len(x)):
        across, down = (x[row] - left) * x_scale, (y[row] - top) * y_scale
        if (across >= 0) & (across < width) & (down >= 0) & (down < height):
            # Unsigned indices spare numba its test for negative ones.
            pixel, ink = np.uint64(2 * (int(down) * width + int(across))), np.uint64(2 * codes[row] + 2)
            pairs[pixel] += ink_pairs[ink]
            pairs[pixel + np.uint64(1)] += ink_pairs[ink + np.uint64(1)]


@kernel
def _count(sums: np.ndarray) -> tuple[int, int]:
    n_rows = n_pixels = 0
    for down in range(sums.shape[0]):
        for across in range(sums.shape[1]):
            n_rows += sums[down, across, 3]
            n_pixels += sums[down, across, 3] > 0
    return n_rows, n_pixels


@kernel
def _stamp(sums: np.ndarray, places: np.ndarray, cover: np.ndarray, spread: np.ndarray) -> None:
    """Add each pixel's sums to the pixels of a dot. `places` are counted from the dot's top left corner."""
    flat = spread.reshape(-1)
    for down in range(sums.shape[0]):
        for across in range(sums.shape[1]):
            count = np.float32(sums[down, across, 3])
            if count:
                red, green = np.float32(sums[down, across, 0]), np.float32(sums[down, across, 1])
                blue = np.float32(sums[down, across, 2])
                for index in range(len(places)):
                    at, share = np.uint64(4 * (down * spread.shape[1] + across + places[index])), cover[index]
                    flat[at] += red * share
                    flat[at + np.uint64(1)] += green * share
                    flat[at + np.uint64(2)] += blue * share
                    flat[at + np.uint64(3)] += count * share


@kernel
def _shade(spread: np.ndarray, margin: int, gain: np.float32, core: np.ndarray, image: np.ndarray) -> None:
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
                own, pixel = gain * (1 - tint) / count, int(255 * opacity + 0.5)
                for channel in range(3):
                    pixel = pixel << 8 | int(opacity * (line[across, channel] * own + core[channel] * tint))
                image[down, across] = pixel
