"""Any action at any moment: no crash, no stale picture, no leaked thread. WALK_ACTIONS=5000 makes it long."""

import gc
import os
import random
import threading

import numpy as np
import psutil
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QListWidget,
    QPushButton,
    QWidget,
)
from shiboken6 import isValid

from kmeans_gui.tables.samples import GENERATED, REAL
from kmeans_gui.ui import dialogs
from kmeans_gui.ui.jobs import _Worker
from kmeans_gui.ui.session import Change
from kmeans_gui.ui.tabs import VIEWS
from tests.ui.driving import open_table, settle, wait_until

N_ACTIONS = int(os.environ.get("WALK_ACTIONS", 250))
SEEDS = [int(seed) for seed in os.environ.get("WALK_SEEDS", "1 2").split()]
NOT_FOR_A_WALK = {"Quit", "Add to the application menu"}


KEYS = [
    getattr(Qt.Key, f"Key_{name}")
    for name in ["Up", "Down", "Left", "Right", "Return", "Space", "Backspace", "Plus", "Minus", "0"]
]


class Walker:
    def __init__(self, window, folder, seed):
        self.window, self.folder, self.random = window, folder, random.Random(seed)
        rng = np.random.default_rng(seed)
        np.save(folder / "slow.npy", rng.random((25_000, 3)))
        np.save(folder / "wide.npy", rng.random((40, 50)))
        (folder / "one.csv").write_text("<b>x</b>\n0\n2\n\n10\nNA\n12\n")
        (folder / "ragged.csv").write_text("a,b\n1,2\n3,4,5,6\n7,8\n")
        self.reached = set()
        self.sources = [*REAL, *GENERATED, *sorted(folder.glob("*.*")), *[folder / "out.kmeans"] * 4]

    def act(self):
        moves = {self.open: 2, self.run: 6, self.command: 6, self.pick: 8, self.press: 6, self.adjust: 5}
        moves |= {self.switch: 6, self.scrub: 4, self.gesture: 12, self.wait: 5}
        moves |= {self.tick: 2, self.type: 4}
        self.random.choices(list(moves), list(moves.values()))[0]()
        QApplication.processEvents()
        self.reached.add(self.window.tabs.title)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        for dialog in self.window.findChildren(QDialog):
            if dialog.isVisible() and self.random.random() < (0.5 if dialog.isModal() else 0.1):
                dialog.reject()

    def open(self):
        self.window.opener.open(self.random.choice(self.sources))

    def run(self):
        self.window.menus.actions[self.random.choice(["Run", "Run", "Run", "Stop", "Save project"])].trigger()

    def command(self):
        self.window.menus.actions[
            self.random.choice(sorted({*self.window.menus.actions} - NOT_FOR_A_WALK))
        ].trigger()

    def usable(self, kind, within):
        return [each for each in within.findChildren(kind) if each.isVisible() and each.isEnabled()]

    def tick(self):
        """An entry of a view's Show or Columns menu."""
        if menus := [each.menu() for each in self.usable(QPushButton, self.window) if each.menu()]:
            menu = self.random.choice(menus)
            menu.aboutToShow.emit()
            if (columns := menu.findChild(QListWidget)) and columns.count():
                item = columns.item(self.random.randrange(columns.count()))
                item.setCheckState(self.random.choice([Qt.CheckState.Checked, Qt.CheckState.Unchecked]))
            else:
                self.random.choice(menu.actions()).trigger()

    def type(self):
        if fields := self.usable(QWidget, self.window):
            field = self.random.choice(
                [each for each in fields if each.focusPolicy() != Qt.FocusPolicy.NoFocus]
            )
            if not isinstance(
                field, QAbstractButton | QComboBox
            ):  # They could open a menu, which would wait.
                for key in self.random.choices(KEYS, k=3):
                    if isValid(field):
                        QTest.keyClick(field, key)

    def pick(self):
        if boxes := [box for box in self.usable(QComboBox, self.window) if box.count()]:
            box = self.random.choice(boxes)
            box.setCurrentIndex(self.random.randrange(box.count()))
            box.activated.emit(box.currentIndex())

    def press(self):
        buttons = self.usable(QAbstractButton, self.window)
        buttons = [each for each in buttons if each.accessibleName() != "Close the panel"]
        if buttons := [each for each in buttons if not (hasattr(each, "menu") and each.menu())]:
            self.random.choice(buttons).click()

    def adjust(self):
        window, columns = self.window, self.window.data.model
        match self.random.randrange(3):
            case 0:
                window.parameters.clusters.setValue(self.random.choice([1, 2, 3, 4, 7, 30]))
            case 1:
                columns.toggle(columns.index(self.random.randrange(columns.rowCount()), 0))
            case 2 if window.session.result:
                window.session.revise(
                    window.session.result.renamed(0, self.random.choice(["", "<i>&x", "y" * 90]))
                )

    def switch(self):
        self.window.show_view(self.random.choice([*VIEWS, "Scatter", "Scatter"]))

    def scrub(self):
        slider = self.window.player.slider
        slider.setValue(self.random.randint(0, slider.maximum()))

    def gesture(self):
        view, left = self.window.tabs.view, Qt.MouseButton.LeftButton
        places = [
            QPoint(self.random.randrange(view.width()), self.random.randrange(50, view.height()))
            for _ in "ab"
        ]
        target = view.childAt(places[0])
        if not target or isinstance(target, QComboBox | QAbstractButton):
            return
        start, end = (target.mapFrom(view, place) for place in places)
        keys = self.random.choice([Qt.KeyboardModifier.NoModifier] * 2 + [Qt.KeyboardModifier.ShiftModifier])
        QTest.mouseMove(target, start)
        match self.random.choice(["click", "click", "double", "right", "drag", "wheel"]):
            case "click":
                QTest.mouseClick(target, left, keys, start)
            case "double":
                QTest.mouseDClick(target, left, keys, start)
                QTest.mouseRelease(target, left, keys, start)
            case "right":
                QTest.mouseClick(target, Qt.MouseButton.RightButton, keys, start)
            case "drag":
                QTest.mousePress(target, left, keys, start)
                QTest.mouseMove(target, end)
                QTest.mouseRelease(target, left, keys, end)
            case "wheel":
                turn = QPoint(0, self.random.choice([-600, 120, 2400]))
                wheel = QWheelEvent(
                    start,
                    start,
                    QPoint(),
                    turn,
                    Qt.MouseButton.NoButton,
                    keys,
                    Qt.ScrollPhase.NoScrollPhase,
                    False,
                )
                QApplication.sendEvent(target, wheel)

    def wait(self):
        QTest.qWait(self.random.choice([1, 10, 60]))


def assert_nothing_is_stale(window):
    session, playback = window.session, window.playback
    for dialog in window.findChildren(QDialog):
        dialog.reject()
    window.controller.stop()
    settle(window)
    playback.seek(playback.position)
    settle(window)
    assert not session.is_running
    assert session.dataset is None or session.dataset.prepared.selection == session.selection
    assert all(run.prepared.table is session.table and run.scores for run in session.runs)
    assert window.result.out_of_date.isVisible() == session.is_out_of_date
    assert (session.frame is None) == (session.result is None)
    if session.frame:
        step = playback.steps[playback.position]
        slots = step.labels(session.shown.prepared.matrix)
        assert session.frame.step is step
        assert (
            slots is None or (session.fit.starts[playback.start].numbers[slots] == session.frame.labels).all()
        )
    if window.tabs.view.plays and (figure := window.tabs.view.figure()):
        before = figure.grab().toImage()
        session.changed.emit(Change.GROUPS & ~Change.DATA | Change.THEME | Change.SELECTED | Change.NEW_ROWS)
        settle(window)
        assert figure.grab().toImage() == before


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_walk_leaves_the_window_sound(studio, tmp_path, monkeypatch, seed):
    def somewhere(parent, title, name, formats):
        return tmp_path / f"out{walker.random.choice(list(formats.values()))}"

    monkeypatch.setattr(dialogs, "ask_save_path", somewhere)
    monkeypatch.setattr(dialogs, "ask_open_path", lambda *_: REAL[0].path)
    threads = set(threading.enumerate())
    walker = Walker(studio, tmp_path, seed)
    open_table(studio, REAL[0])
    megabytes = []
    for number in range(1, N_ACTIONS + 1):
        walker.act()
        if number % 50 == 0:
            assert_nothing_is_stale(studio)
        if number % 500 == 0:
            gc.collect()
            megabytes.append(psutil.Process().memory_info().rss // 2**20)
            print(f"{number} actions: {megabytes[-1]} MB, {len(QApplication.allWidgets())} widgets")

    # The first half loads the views and the kernels, and fills the caches.
    assert all(later < 1.2 * megabytes[len(megabytes) // 2] for later in megabytes[len(megabytes) // 2 + 1 :])
    assert walker.reached == set(VIEWS)
    studio.menus.actions["Run"].trigger()
    studio.close()
    wait_until(studio.isHidden)  # It waits for files that are being written.
    assert studio.session.jobs.is_idle
    assert not [
        each for each in gc.get_objects() if type(each) is _Worker and isValid(each) and each.isRunning()
    ]
    # Python keeps a dummy entry for every QThread that it has seen, ended or not.
    names = [each.name for each in set(threading.enumerate()) - threads]
    assert [name for name in names if not name.startswith(("kmeans-pool", "Dummy"))] == []
