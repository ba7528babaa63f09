import numpy as np
import pytest
from sklearn.datasets import load_iris

from kmeans_gui.core.engine import fit
from kmeans_gui.core.settings import METRICS, Settings
from kmeans_gui.workflow.replay import make_frame

IRIS = load_iris().data


def replayed(metric):
    fitted = fit(IRIS, Settings(3, metric, init="random", n_init=1, seed=1))
    start, frames = fitted.starts[fitted.best], [None]
    for position in range(len(start.steps)):
        frames.append(make_frame(IRIS, start.steps[: position + 1], start.numbers, None, frames[-1]))
    return fitted, frames[1:]


@pytest.mark.parametrize("metric", METRICS)
def test_each_frame_measures_from_its_own_centres_in_the_final_order(metric):
    fitted, frames = replayed(metric)
    assigns = [frame for frame in frames if frame.step.kind == "assign"]
    assert len(assigns) > 2
    assert all(np.array_equal(frame.model.predict(IRIS), frame.labels) for frame in assigns)
    assert frames[-1].model.transform(IRIS) == pytest.approx(fitted.model.transform(IRIS))
    assert np.array_equal(frames[-1].labels, fitted.labels)


def test_an_update_step_relabels_nothing():
    _, frames = replayed("euclidean")
    assert frames[2].step.kind == "update"
    assert frames[2].labels is frames[1].labels
