"""Everything that takes the result out of the window: files and the clipboard.

The workflow modules are imported on use, so that the window appears before they have loaded.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QWidget

from kmeans_gui.errors import StudioError
from kmeans_gui.files import refuse_overwriting
from kmeans_gui.ui import dialogs
from kmeans_gui.ui.jobs import Job, Task
from kmeans_gui.ui.paced import Paced, Work
from kmeans_gui.ui.playback import Playback
from kmeans_gui.ui.session import Session
from kmeans_gui.ui.tabs import Tabs
from kmeans_gui.workflow.extras import EXTRAS
from kmeans_gui.workflow.result import Result

if TYPE_CHECKING:
    from kmeans_gui.ui.figures import Figure

TABLE_FORMATS = {"Comma-separated text": ".csv", "Excel workbook": ".xlsx", "Parquet": ".parquet"}


def ask_target(
    parent: QWidget, session: Session, title: str, ending: str, formats: dict[str, str]
) -> Path | None:
    """Where to write something made from the open table: anywhere but over that table's file."""
    assert session.table
    path = dialogs.ask_save_path(parent, title, f"{Path(session.table.name).stem}{ending}", formats)
    try:
        if path:
            refuse_overwriting(path, session.table.source)
    except StudioError as problem:
        session.jobs.failed.emit(str(problem))
        return None
    return path


class Exports:
    def __init__(self, window: QWidget, playback: Playback, tabs: Tabs) -> None:
        self._window, self._playback, self._tabs = window, playback, tabs
        self._session = playback.session
        self.extras: set[str] = set()

    @property
    def _result(self) -> Result:
        assert self._session.result
        return self._session.result

    def toggle_extra(self, extra: str) -> None:
        self.extras ^= {extra}

    def labels(self, labels_only: bool = False) -> None:
        from kmeans_gui.workflow.outputs import export_labels

        result, extras = self._result, tuple(extra for extra in EXTRAS if extra in self.extras)
        if path := self._ask(
            "Export labels", "-labels.csv" if labels_only else "-clusters.csv", TABLE_FORMATS
        ):
            self._session.write(path, lambda job: export_labels(result, path, extras, labels_only, job))

    def centers(self) -> None:
        from kmeans_gui.workflow.outputs import export_centers

        result = self._result
        if path := self._ask("Export centres", "-centres.csv", TABLE_FORMATS):
            self._session.write(path, lambda job: export_centers(result, path, job))

    def report(self) -> None:
        result = self._result

        def work(job: Job) -> str:
            from kmeans_gui.workflow.report.page import write_report

            assert path
            write_report(result, path, job)
            return f"Wrote the report to {path}."

        if path := self._ask("Export report", "-report.html", {"Web page": ".html"}):
            self._session.write(path, work)

    def picture(self) -> None:
        from kmeans_gui.ui.figures import FORMATS

        ending = f"-{self._tabs.title.lower().replace(' ', '-')}.png"
        if self._plot() and (path := self._ask("Export picture", ending, FORMATS)):
            self._draw(path.suffix, lambda figure: self._session.write(path, lambda _: figure.write(path)))

    def animation(self) -> None:
        from kmeans_gui.ui.animation import save_animation

        if path := self._ask("Export animation", ".gif", {"Animated GIF": ".gif"}):
            view = self._tabs.view if self._tabs.view.plays else self._tabs.open("Scatter")
            save_animation(view, self._playback, path, self._window)

    def copy_picture(self) -> None:
        def put(figure: Figure) -> None:
            assert figure.image
            QApplication.clipboard().setImage(figure.image)
            self._session.said.emit("Copied the picture.")

        self._draw(".png", put)

    def copy_labels(self) -> None:
        from kmeans_gui.workflow.outputs import labels_text

        result = self._result
        self._copy("the table with its labels", lambda job: labels_text(result, job))

    def copy_centers(self) -> None:
        from kmeans_gui.workflow.outputs import centers_text

        result = self._result
        self._copy("the centres", lambda _: centers_text(result))

    def copy_command(self, project: Path | None) -> None:
        from kmeans_gui.workflow.command import command_line

        result = self._result
        self._copy("the command that gives this result", lambda job: command_line(result, project, job))

    def _plot(self) -> QWidget | None:
        plot = self._tabs.view.figure()
        if plot is None:
            self._session.jobs.failed.emit(
                f"The {self._tabs.title} tab shows no plot now. Switch to one that does."
            )
        return plot

    def _draw(self, suffix: str, use: Callable[[Figure], None]) -> None:
        from kmeans_gui.ui.figures import Figure

        session = self._session

        def work(plot: QWidget) -> Work:
            figure, subject = Figure(plot, suffix), (session.result, session.shown, plot.size())
            with closing(figure.paint()) as painting:
                for share in painting:
                    yield share
                    if subject != (session.result, session.shown, plot.size()):
                        session.jobs.failed.emit("The plot changed while it was being drawn. Try again.")
                        return
            use(figure)

        try:
            if plot := self._plot():
                Paced("Picture", "Drawing the picture…", work(plot), self._window).start()
        except StudioError as problem:
            session.jobs.failed.emit(str(problem))

    def _ask(self, title: str, ending: str, formats: dict[str, str]) -> Path | None:
        return ask_target(self._window, self._session, title, ending, formats)

    def _copy(self, what: str, work: Callable[[Job], str]) -> None:
        def put(text: str) -> None:
            QApplication.clipboard().setText(text)
            self._session.said.emit(f"Copied {what}.")

        self._session.jobs.submit("copy", Task(work, put, label="Copying"))
