"""The teaching sets. Each is the same every time."""

from collections.abc import Sequence

import numpy as np

Columns = dict[str, np.ndarray | Sequence[str]]


def blobs() -> Columns:
    random = np.random.default_rng(1)
    return _labelled(
        [random.normal(centre, 0.8, (100, 2)) for centre in ((2, 2), (3, 8), (8, 3), (9, 9))], random
    )


def uneven() -> Columns:
    random = np.random.default_rng(2)
    groups = (((4, 5), 1.5, 500), ((10.5, 6.5), 0.35, 40), ((10.5, 3.5), 0.35, 40))
    return _labelled([random.normal(centre, spread, (size, 2)) for centre, spread, size in groups], random)


def stretched() -> Columns:
    random = np.random.default_rng(3)
    slant = np.array([[0.8, 0.6], [-0.6, 0.8]])
    # Staggered, so that the per-cluster distances recover the groups from the Euclidean result.
    centres = (-2, -2.5), (0, 0), (2, 2.5)
    return _labelled([random.normal(centre, (2, 0.25), (150, 2)) @ slant + 6 for centre in centres], random)


def rings() -> Columns:
    random = np.random.default_rng(4)
    groups = []
    for radius, size in ((1.5, 150), (4.5, 350)):
        angles = random.uniform(0, 2 * np.pi, size)
        groups.append(
            random.normal(radius, 0.25, (size, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
        )
    return _labelled(groups, random)


def noise() -> Columns:
    x, y = np.random.default_rng(5).uniform(0, 10, (2, 500)).round(2)
    return {"x": x, "y": y}


def four_points() -> Columns:
    return {"x": np.array([1, 3, 4, 6]), "y": np.array([2, 2, 5, 5])}


def _labelled(groups: list[np.ndarray], random: np.random.Generator) -> Columns:
    classes = np.repeat(list("ABCD"[: len(groups)]), [len(group) for group in groups])
    order = random.permutation(len(classes))
    x, y = np.concatenate(groups)[order].round(2).T
    return {"x": x, "y": y, "class": classes[order].tolist()}
