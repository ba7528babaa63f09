import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from kmeans_gui.ui import theme
from kmeans_gui.workflow.pace import PACES
from tests.ui.driving import choose, run_to_end, settle, wait_until


def test_a_quick_fit_plays_from_its_seeding_and_ends_on_the_result(iris_studio):
    session, kinds = iris_studio.session, []
    choose(iris_studio.player.speed, "Fast")
    session.changed.connect(lambda _: kinds.append(session.frame.step.kind) if session.frame else None)
    iris_studio.run()
    wait_until(lambda: session.frame is not None and session.frame.is_result)
    assert list(dict.fromkeys(kinds))[:3] == ["seed", "assign", "update"]
    assert not iris_studio.playback.is_playing
    assert session.frame.labels is session.fit.labels


@pytest.mark.parametrize("n_steps", [1, 12, 19, 500])
def test_a_playback_begins_slowly_enough_to_follow_and_ends_in_time(n_steps):
    pace = PACES["Normal"]
    seconds = np.diff(pace.schedule(n_steps))
    assert seconds.sum() <= pace.most_seconds
    assert seconds[:6].min() > pace.step_seconds / 2
    assert seconds.min() > 0


def test_instant_speed_shows_the_result_at_once(iris_studio):
    choose(iris_studio.player.speed, "Instant")
    iris_studio.run()
    wait_until(lambda: iris_studio.session.result)
    assert iris_studio.session.frame.is_result


def test_every_frame_agrees_with_its_step_forwards_and_backwards(iris_studio):
    choose(iris_studio.parameters.start, "Random rows")
    run_to_end(iris_studio)
    playback, session = iris_studio.playback, iris_studio.session
    for start, steps in list(playback.histories.items())[:3]:
        playback.choose(start, 0)
        for position in (*range(1, len(steps)), *range(len(steps) - 1, 0, -1)):
            iris_studio.player.slider.setMaximum(len(steps) - 1)
            playback.seek(position)
            settle(iris_studio)
            frame = session.frame
            assert frame.step is steps[position]
            assert (
                np.bincount(frame.labels, minlength=3)[session.fit.starts[start].numbers] == frame.step.sizes
            ).all()
            if frame.earlier_labels is not None:
                assert (frame.labels != frame.earlier_labels).sum() == frame.step.moved
            assert iris_studio.player.sentence.text().count(playback.sentence(position)) == 1


def test_the_keyboard_steps_and_plays(iris_studio, qtbot):
    playback = iris_studio.playback
    qtbot.keyClick(iris_studio, Qt.Key.Key_Right)  # Before any run, this starts one step by step.
    settle(iris_studio)
    assert (playback.position, playback.is_playing) == (1, False)
    qtbot.keyClick(iris_studio, Qt.Key.Key_Right)
    qtbot.keyClick(iris_studio, Qt.Key.Key_Right)
    qtbot.keyClick(iris_studio, Qt.Key.Key_Left)
    assert playback.position == 2
    qtbot.keyClick(iris_studio.player.slider, Qt.Key.Key_Space)
    assert playback.is_playing


def test_clicking_a_curve_replays_that_start(iris_studio, qtbot):
    choose(iris_studio.parameters.start, "Random rows")
    run_to_end(iris_studio)
    chart = iris_studio.convergence
    highest = max(chart.curves, key=lambda start: chart.curves[start].y[1])
    curve = chart.curves[highest]
    place = chart.canvas.mapFromScene(chart.plot.vb.mapViewToScene(QPointF(curve.x[1], curve.y[1])))
    qtbot.mouseClick(chart.canvas.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert (iris_studio.playback.start, iris_studio.playback.is_playing) == (highest, True)


def test_the_step_log_and_the_slider_follow_each_other(iris_studio):
    run_to_end(iris_studio)
    iris_studio.docks.all["Steps"].raise_()
    iris_studio.player.slider.setValue(2)
    settle(iris_studio)
    log = iris_studio.steps.list
    assert log.currentIndex().data().startswith("3. Update: each centre moves")
    log.setCurrentIndex(log.model().index(1))
    settle(iris_studio)
    assert iris_studio.player.slider.value() == 1


def test_the_curve_of_a_single_start_fills_the_chart(iris_studio):
    choose(iris_studio.parameters.start, "Round-robin")
    run_to_end(iris_studio)
    chart = iris_studio.convergence
    assert chart.plot.vb.height() > chart.canvas.height() / 2


def test_the_arrows_step_as_soon_as_a_table_is_open(iris_studio, qtbot):
    for _ in range(2):
        qtbot.keyClick(iris_studio.focusWidget(), Qt.Key.Key_Right)
        settle(iris_studio)
    assert (iris_studio.tabs.title, iris_studio.playback.position) == ("Scatter", 2)


def test_the_dot_on_the_convergence_chart_follows_the_slider(iris_studio):
    run_to_end(iris_studio)
    chart = iris_studio.convergence
    curve = chart.curves[iris_studio.playback.start]

    def is_dotted(position):
        place = chart.plot.vb.mapViewToScene(QPointF(curve.x[position], curve.y[position]))
        pixel = chart.canvas.grab().toImage().pixelColor(chart.canvas.mapFromScene(place))
        return pixel.name() == theme.current().text

    assert [is_dotted(1), is_dotted(-1)] == [False, True]
    iris_studio.player.slider.setValue(1)
    settle(iris_studio)
    assert [is_dotted(1), is_dotted(-1)] == [True, False]
