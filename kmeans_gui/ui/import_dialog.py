"""The dialog in which the user overrules how a file is read, and sees the effect at once."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSignalBlocker, Slot
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFrame,
    QGridLayout,
    QLabel,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from kmeans_gui.errors import StudioError
from kmeans_gui.plurals import count
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.ui.jobs import Job, Task
from kmeans_gui.ui.lists.entries import Entry, Heading
from kmeans_gui.ui.lists.listing import Listing
from kmeans_gui.ui.session import Session
from kmeans_gui.ui.widgets import Choice, Notice, Text, described

if TYPE_CHECKING:
    from kmeans_gui.tables.reading import Preview

# Option: its label, its tooltip, and the names of its values.
_CHOICES: dict[str, tuple[str, str, dict[Any, str]]] = {
    "separator": (
        "Separator",
        "What stands between the cells of a row. With the wrong one, a whole row lands in one column.",
        {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"},
    ),
    "decimal": (
        "Decimal mark",
        "Whether one and a half is written 1.5 or 1,5. The other mark may then group thousands.",
        {".": "Point", ",": "Comma"},
    ),
    "encoding": (
        "Encoding",
        "How letters are stored. Try another if accents or other scripts look garbled.",
        {
            "utf-8": "UTF-8",
            "utf-16": "UTF-16",
            "windows-1252": "Western",
            "cp1250": "Central European",
            "cp1251": "Cyrillic",
            "cp1253": "Greek",
            "cp1254": "Turkish",
            "mac_roman": "Mac Western",
            "cp932": "Japanese",
            "gb18030": "Chinese, simplified",
            "cp950": "Chinese, traditional",
            "cp949": "Korean",
        },
    ),
    "header": (
        "First row",
        "Whether the table's first row names the columns, or is already data.",
        {True: "Names", False: "Data"},
    ),
    "sheet": ("Sheet", "The sheet of the workbook that holds the table.", {}),
}
_AUTOMATIC = "Automatic"
_LONGEST_TEXT = 300


class ImportDialog(QDialog):
    """After it is accepted, `options` holds the user's choices; what was left automatic is None."""

    def __init__(
        self, session: Session, source: Path | str, options: ReadOptions, problem: str, parent: QWidget | None
    ) -> None:
        super().__init__(parent)
        self._jobs, self._source, self.options = session.jobs, source, options
        # A problem far down the file is not in the preview, so it stands while the options that met it do.
        self._refused = options, problem
        self.setWindowTitle(f"Import {source.name if isinstance(source, Path) else 'the pasted cells'}")
        self.resize(760, 520)
        self.problem, self.summary = Notice(), Text(muted=True)
        self.preview = Listing("Preview", "The first rows, as these options read them.")
        self.preview.show_row_numbers(99)
        self.preview.setFrameShape(QFrame.Shape.StyledPanel)
        self.preview.setSelectionMode(Listing.SelectionMode.NoSelection)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        accept = self.buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.addLayout(self._build_controls())
        for widget in (self.problem, self.preview, self.summary, self.buttons):
            column.addWidget(widget)
        accept.setDefault(True)  # Only once it is in the dialog, or Enter would cancel.
        self._offer(ReadOptions(), ())
        self.problem.say(problem)
        self._read()

    def _build_controls(self) -> QGridLayout:
        self.choices = {option: Choice(label, tip) for option, (label, tip, _) in _CHOICES.items()}
        for choice in self.choices.values():
            choice.activated.connect(self._change)
        self.skip_rows = described(
            QSpinBox(minimum=-1, maximum=1_000_000),
            "Rows to skip",
            "How many lines, such as titles and comments, come before the table.",
        )
        self.skip_rows.setValue(-1 if self.options.skip_rows is None else self.options.skip_rows)
        self.skip_rows.valueChanged.connect(self._change)
        grid = QGridLayout()
        *others, sheet = self.choices.values()
        self._labels = {}
        for place, control in enumerate((*others, self.skip_rows, sheet)):
            label = self._labels[control] = QLabel(control.accessibleName())
            label.setBuddy(control)
            grid.addWidget(label, place // 3 * 2, place % 3)
            grid.addWidget(control, place // 3 * 2 + 1, place % 3)
            grid.setColumnStretch(place % 3, 1)
        return grid

    def done(self, outcome: int) -> None:
        self._jobs.drop(self)
        super().done(outcome)

    @Slot()
    def _change(self) -> None:
        chosen: dict[str, Any] = {option: choice.value for option, choice in self.choices.items()}
        skipped = self.skip_rows.value()
        self.options = replace(self.options, **chosen, skip_rows=None if skipped < 0 else skipped)
        self._read()

    def _read(self) -> None:
        source, options = self._source, self.options

        def work(job: Job) -> Preview:
            from kmeans_gui.tables.reading import preview

            return preview(source, options)

        self.summary.setText("Reading…")
        self._jobs.submit(self, Task(work, self._show, self._show_nothing))

    def _show(self, found: Preview) -> None:
        def entry(row: int, column: int) -> Entry:
            cells = found.rows[row]
            return Entry(cells[column][:_LONGEST_TEXT] if column < len(cells) else "")

        refused_options, refusal = self._refused
        self.problem.say(found.problem or (refusal if self.options == refused_options else ""))
        self.preview.entries.show(_headings(found), len(found.rows), entry)
        self.preview.updateGeometries()
        self.preview.fit_columns(
            600 if len(found.names) == 1 else 220,
        )
        self.summary.setText(f"{count(len(found.names), 'column')}; showing {count(len(found.rows), 'row')}.")
        self._offer(found.options, found.sheets)

    def _show_nothing(self, problem: StudioError) -> None:
        self.problem.say(str(problem))
        self.preview.entries.clear()
        self.summary.clear()

    def _offer(self, used: ReadOptions, sheets: tuple[str, ...]) -> None:
        """Fill the lists, saying what the automatic choices came to."""
        for option, choice in self.choices.items():
            names = {sheet: sheet for sheet in sheets} if option == "sheet" else _CHOICES[option][2]
            chosen, found = getattr(self.options, option), getattr(used, option)
            is_found = chosen is None and found is not None
            own = {} if chosen is None or chosen in names else {chosen: str(chosen)}
            choice.offer(
                {None: f"{_AUTOMATIC}: {names.get(found, found)}" if is_found else _AUTOMATIC} | names | own
            )
            choice.show_value(chosen)
        for option, applies in (("sheet", bool(sheets)), ("separator", not sheets), ("encoding", not sheets)):
            self.choices[option].setEnabled(applies)
            self._labels[self.choices[option]].setEnabled(applies)
        is_found = self.options.skip_rows is None and used.skip_rows is not None
        with QSignalBlocker(self.skip_rows):
            self.skip_rows.setSpecialValueText(f"{_AUTOMATIC}: {used.skip_rows}" if is_found else _AUTOMATIC)


def _headings(found: Preview) -> list[Heading]:
    """Saying which columns read as numbers shows whether the decimal mark is right."""
    names = [name[:_LONGEST_TEXT] for name in found.names]
    if not found.numeric:
        return [Heading(name) for name in names]
    return [
        Heading(name, is_number=is_number, note="numbers" if is_number else "text", is_key=is_number)
        for name, is_number in zip(names, found.numeric, strict=True)
    ]
