"""What sets groups of rows apart, in the file's units."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kmeans_gui.analysis.distributions import Boxes, boxes
from kmeans_gui.analysis.profiles import Profiles, describe, profiles
from kmeans_gui.progress import Token
from kmeans_gui.tables.prepare import Encoding, Prepared
from kmeans_gui.workflow.scales import rounded


@dataclass(frozen=True, eq=False)
class Portrait:
    """`profiles` is in the matrix's units; `means` (k, d) and `overall` (d,) are in the file's."""

    encoding: Encoding
    profiles: Profiles
    descriptions: tuple[str, ...]
    means: np.ndarray
    overall: np.ndarray

    @cached_property
    def is_share(self) -> np.ndarray:
        return self.encoding.is_share

    @cached_property
    def _precision(self) -> np.ndarray:
        return self.profiles.overall_std * self.encoding.spread / 30

    def text(self, value: float, feature: int) -> str:
        """A value of one feature, to a thirtieth of its spread or finer."""
        if self.is_share[feature] and not np.isnan(value):
            return f"{value:z.0%}"
        return rounded(value, self._precision[feature])

    def features(self, containing: str = "", most: int | None = None) -> list[int]:
        """The matrix columns with `containing` in their name, best separating first."""
        names, wanted = self.encoding.names, containing.strip().casefold()
        return [each for each in self.profiles.ranking.tolist() if wanted in names[each].casefold()][:most]


def portray(prepared: Prepared, codes: np.ndarray, k: int, token: Token | None = None) -> Portrait:
    encoding, found = prepared.encoding, profiles(prepared.matrix, codes, k, token)
    descriptions = describe(found, encoding.names, encoding.is_share, token)
    return Portrait(
        encoding, found, descriptions, encoding.to_units(found.means), encoding.to_units(found.overall_mean)
    )


def feature_boxes(
    prepared: Prepared, codes: np.ndarray, k: int, features: Iterable[int], token: Token | None = None
) -> Iterator[tuple[int, Boxes]]:
    """Each feature with its box in every group, in the file's units."""
    for feature in features:
        found = boxes(prepared.matrix[:, feature], codes, k, token)
        spread, offset = prepared.encoding.spread[feature], prepared.encoding.offset[feature]
        yield feature, Boxes(**{name: values * spread + offset for name, values in vars(found).items()})
