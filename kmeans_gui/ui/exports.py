"""Everything that takes the result out of the window: files and the clipboard.

The workflow modules are imported on use, so that the window appears before they have loaded.
"""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from kmeans_gui.errors import StudioError
from kmeans_gui.files import refuse_overwriting
from kmeans_gui.ui import dialogs
from kmeans_gui.ui.jobs import Job, Task
from kmeans_gui.ui.playback import Playback
from kmeans_gui.ui.session import Session
from kmeans_gui.ui.tabs import Tabs
from kmeans_gui.workflow.extras import EXTRAS
from kmeans_gui.workflow.result import Result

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
            self._write(path, lambda job: export_labels(result, path, extras, labels_only, job))

    def centers(self) -> None:
        from kmeans_gui.workflow.outputs import export_centers

        result = self._result
        if path := self._ask("Export centres", "-centres.csv", TABLE_FORMATS):
            self._write(path, lambda job: export_centers(result, path, job))

    def report(self) -> None:
        result = self._result

        def work(job: Job) -> str:
            from kmeans_gui.workflow.clustering import scored
            from kmeans_gui.workflow.report.page import write_report

            assert path
            write_report(scored(result, job), path, job)
            return f"Wrote the report to {path}."

        if path := self._ask("Export report", "-report.html", {"Web page": ".html"}):
            self._write(path, work)

    def picture(self) -> None:
        from kmeans_gui.ui.figures import FORMATS, figure_writer

        def work(_: Job) -> str:
            write()
            return f"Wrote the picture to {path}."

        ending, figure = f"-{self._tabs.title.lower().replace(' ', '-')}.png", self._figure()
        if figure and (path := self._ask("Export picture", ending, FORMATS)):
            write = figure_writer(figure, path)
            self._write(path, work)

    def animation(self) -> None:
        from kmeans_gui.ui.animation import save_animation

        if path := self._ask("Export animation", ".gif", {"Animated GIF": ".gif"}):
            view = self._tabs.view if self._tabs.view.plays else self._tabs.open("Scatter")
            save_animation(view, self._playback, path, self._window)

    def copy_picture(self) -> None:
        from kmeans_gui.ui.figures import copy_figure

        if figure := self._figure():
            copy_figure(figure)
            self._session.said.emit("Copied the picture.")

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
        self._copy("the command that gives this result", lambda _: command_line(result, project))

    def _figure(self) -> QWidget | None:
        figure = self._tabs.view.figure()
        if figure is None:
            self._session.jobs.failed.emit(
                f"The {self._tabs.title} tab shows no plot now. Switch to one that does."
            )
        return figure

    def _ask(self, title: str, ending: str, formats: dict[str, str]) -> Path | None:
        return ask_target(self._window, self._session, title, ending, formats)

    def _write(self, path: Path, work: Callable[[Job], str]) -> None:
        task = Task(work, self._session.said.emit, label=f"Writing {path.name}", must_finish=True)
        self._session.jobs.submit(path, task, supersede=False)

    def _copy(self, what: str, work: Callable[[Job], str]) -> None:
        def put(text: str) -> None:
            QApplication.clipboard().setText(text)
            self._session.said.emit(f"Copied {what}.")

        self._session.jobs.submit("copy", Task(work, put, label="Copying"))
