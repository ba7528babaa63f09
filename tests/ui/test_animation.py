import numpy as np
from PIL import Image, ImageSequence

from kmeans_gui.ui.animation import save_animation
from kmeans_gui.ui.paced import Paced
from tests.ui.driving import settle, wait_until
from tests.ui.views.plots import IRIS, pixels, show


def record(studio, path):
    save_animation(studio.tabs.view, studio.playback, path, studio)
    return studio.findChild(Paced)


def test_the_gif_plays_every_step_with_a_caption_and_ends_on_the_result(studio, tmp_path):
    view = show(studio, IRIS, k=3)
    result = pixels(view)
    studio.playback.seek(1)
    record(studio, path := tmp_path / "iris.gif")
    wait_until(path.exists)
    settle(studio)
    with Image.open(path) as gif:
        stills = [
            (np.array(each.convert("RGB"), int), each.info["duration"])
            for each in ImageSequence.Iterator(gif)
        ]
    steps, height = [still for still, milliseconds in stills if milliseconds > 100], len(result)
    assert len(stills) > len(steps) == len(studio.playback.steps)
    assert np.abs(steps[-1][:height] - result).mean() < 1 < np.abs(steps[0][:height] - result).mean()
    assert not np.array_equal(steps[0][height:], steps[1][height:])
    assert studio.playback.position == 1


def test_cancel_writes_nothing_and_puts_the_playback_back(studio, tmp_path):
    show(studio, IRIS, k=3)
    recorder = record(studio, path := tmp_path / "iris.gif")
    wait_until(lambda: studio.playback.position == 1)
    recorder.canceled.emit()
    settle(studio)
    assert not path.exists()
    assert studio.session.frame.is_result


def test_before_a_run_the_user_is_told_why_there_is_no_animation(studio, qtbot, tmp_path):
    show(studio, IRIS)
    with qtbot.waitSignal(studio.session.jobs.failed) as said:
        assert record(studio, tmp_path / "iris.gif") is None
    assert "Finish a run" in said.args[0]
