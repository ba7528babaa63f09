"""A large table's fit begins on a sample. The playback must still tell one plain story."""

import time
from dataclasses import replace

import numpy as np
import pytest

from kmeans_gui.workflow.curves import joined
from tests.ui.driving import open_table, run_to_end, wait_until


@pytest.fixture
def large(studio, tmp_path):
    np.save(path := tmp_path / "noise.npy", np.random.default_rng(0).random((60_000, 3)))
    open_table(studio, path)
    studio.session.change_settings(n_clusters=12)
    run_to_end(studio)
    return studio


def test_sampled_steps_say_so_and_every_sentence_fits(large):
    playback, label = large.playback, large.player.sentence
    sentences = [playback.sentence(position) for position in range(len(playback.steps))]
    assert "(on a sample)" in sentences[1]
    assert sum("the sample has done its work" in each for each in sentences) == 1
    assert label.text().endswith("on all rows.")
    assert max(map(len, sentences)) <= 90


def test_the_curve_has_a_gap_between_the_sample_and_all_rows(large):
    curve = large.convergence.curves[large.playback.best]
    x, _ = joined([curve])
    last_sampled = np.flatnonzero(x == curve.x[curve.is_sampled][-1])[-1]
    assert np.isnan(x[last_sampled + 1])
    assert x[last_sampled + 2] == curve.x[~curve.is_sampled][0]


def test_a_live_run_is_followed_back_to_the_start_that_is_finished(large, monkeypatch):
    monkeypatch.setattr("kmeans_gui.ui.playback._LIVE_AFTER_MS", -1)
    first, second = ([replace(step, start=start) for step in large.playback.steps[:4]] for start in (0, 1))

    def cluster(dataset, recipe, token, on_step):
        for step in (*first[:2], *second, *first[2:]):
            on_step(step)
        while True:
            token.check()
            time.sleep(0.01)

    monkeypatch.setattr("kmeans_gui.workflow.clustering.cluster", cluster)
    large.run()
    wait_until(lambda: large.session.frame and large.session.frame.step is first[-1], seconds=10)
    assert large.playback.start == 0
