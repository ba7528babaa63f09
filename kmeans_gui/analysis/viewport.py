"""The part of a plane that a rectangle of the screen shows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kmeans_gui.plurals import grouping

Pixel = tuple[float, float]
Range = tuple[float, float]

_SUFFIXES = {6: "M", 9: "bn"}


@dataclass(frozen=True)
class Viewport:
    """The ranges `x` and `y` fill a rectangle of pixels. Pixels count downwards, and y upwards."""

    x: Range
    y: Range
    left: float
    top: float
    width: float
    height: float

    @property
    def scale(self) -> np.ndarray:
        """Pixels to a unit of x and of y."""
        return np.array([self.width / (self.x[1] - self.x[0]), self.height / (self.y[0] - self.y[1])])

    @property
    def corners(self) -> np.ndarray:
        """The pixels at the top left and the bottom right."""
        return np.array([[self.left, self.top], [self.left + self.width, self.top + self.height]])

    def device_size(self, pixel_ratio: float) -> tuple[int, int]:
        return max(1, round(self.width * pixel_ratio)), max(1, round(self.height * pixel_ratio))

    def to_pixels(self, places: np.ndarray) -> np.ndarray:
        """(m, 2) places as (m, 2) pixels."""
        return (places - (self.x[0], self.y[1])) * self.scale + (self.left, self.top)

    def from_pixels(self, pixels: np.ndarray) -> np.ndarray:
        return (pixels - (self.left, self.top)) / self.scale + (self.x[0], self.y[1])

    def holds(self, pixel: Pixel) -> bool:
        return 0 <= pixel[0] - self.left <= self.width and 0 <= pixel[1] - self.top <= self.height

    def shows(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return (x >= self.x[0]) & (x <= self.x[1]) & (y >= self.y[0]) & (y <= self.y[1])

    def between(self, corners: np.ndarray) -> Self:
        """The same rectangle, filled by what now lies between two pixels."""
        x, y = np.sort(self.from_pixels(corners), axis=0).T.tolist()
        return replace(self, x=tuple(x), y=tuple(y))

    def dragged(self, one: Pixel, other: Pixel) -> Self:
        return self.between(self.corners + one - other)

    def zoomed(self, pixel: Pixel, factors: tuple[float, float]) -> Self:
        """Enlarged around a pixel, but never past what the numbers can tell apart."""
        zoomed = self.between((self.corners - pixel) / factors + pixel)
        return zoomed if is_drawable(zoomed.x) and is_drawable(zoomed.y) else self

    def in_proportion(self, units: np.ndarray) -> Self:
        """Widened so that `units[0]` of x and `units[1]` of y are equally long on the screen."""
        lengths, middle = np.abs(self.scale) * units, self.corners.mean(axis=0)
        return self.between((self.corners - middle) * lengths / lengths.min() + middle)


def is_drawable(span: Range) -> bool:
    """Whether it runs upwards, and far enough for the numbers to tell its pixels apart."""
    low, high = span
    return max(abs(low), abs(high), 1e-280) * 1e-13 < high - low < 1e300


def padded(low: float, high: float, share: float = 0.05) -> Range:
    room = (high - low) * share
    return float(low - room), float(high + room)


def ticks(span: Range, most: int) -> dict[float, str]:
    """At most `most` round values to label an axis with, each with just enough digits."""
    low, high = span
    unit = 10 ** np.floor(np.log10((high - low) / max(most, 1)))
    for step in unit * np.array([1, 2, 5, 10, 20, 50]):
        values = (np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0).tolist()
        if len(values) <= most:
            break
    last_digit = int(np.floor(np.log10(step * 1.01)))
    first_digit = int(np.log10(max(abs(low), abs(high))) // 1)
    power = first_digit // 3 * 3
    if power in _SUFFIXES and last_digit >= power - 2:
        decimals = max(0, power - last_digit)
        return {
            value: f"{value / 10**power:.{decimals}f}{_SUFFIXES[power]}" if value else "0" for value in values
        }
    if first_digit > -5 and last_digit < 7:
        return {value: f"{value:{grouping(10**first_digit)}.{max(0, -last_digit)}f}" for value in values}
    return {value: f"{value:.{max(1, first_digit - last_digit + 1)}g}" for value in values}
