"""Finds the table among a file's first rows: below titles and comments, with or without a header."""

import re
from dataclasses import dataclass, field

from kmeans_gui.plurals import count
from kmeans_gui.tables.grid import Declared
from kmeans_gui.tables.head import Head, Row, fill
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.wording import quoted_row

HEAD_ROWS = 300

_ORANGE_TYPES = re.compile(r"|[cdst]|continuous|discrete|string|time|text|\S+( \S+)+")
_ORANGE_FLAGS = re.compile(r"[cmiw]|class|meta|ignore|weight|\S+=\S*")
_ORANGE_PREFIX = re.compile(r"(?=[^#])([cmi]?)([CDST]?)#(?=[^\W\d])")


@dataclass(frozen=True)
class Layout:
    names: Row  # one for each column; empty where the file gives none
    header: int | None  # the row that holds them
    start: int  # the first row of data
    notes: tuple[str, ...] = ()
    declared: dict[int, Declared] = field(default_factory=dict)

    @property
    def skip_rows(self) -> int:
        return self.start if self.header is None else self.header


def find_layout(rows: list[Row], options: ReadOptions) -> Layout:
    """The layout has no names if there is nothing after the skipped rows."""
    filled = [index for index in range(options.skip_rows or 0, len(rows)) if fill(rows[index])]
    if not filled:
        return Layout([], None, len(rows))
    head = Head(rows, filled, options.separator)
    header, start = _overruled(head, options)
    if header is None:
        return Layout([""] * head.width, None, start, _notes(head, start, start))
    names = head.names(header)
    if (declared := _orange_declarations(rows[header + 1 : header + 3])) is not None:
        return Layout(names, header, header + 3, _notes(head, header, header), declared)
    return Layout(names, header, start, _notes(head, header, start), _orange_prefixes(names))


def _overruled(head: Head, options: ReadOptions) -> tuple[int | None, int]:
    """The header row and the first row of data, as found or as the user has them."""
    header, start = head.header_and_start()
    top = head.filled[0] if options.skip_rows is not None else start if header is None else header
    has_header = (header == top or head.is_names(top)) if options.header is None else options.header
    if not has_header:
        return None, top
    return top, start if header == top else top + 1


def _notes(head: Head, top: int, start: int) -> tuple[str, ...]:
    groups = {
        "above the table": [index for index in head.filled if index < top],
        "under the header": [index for index in head.filled if top < index < start],
    }
    return tuple(
        f"Skipped {count(len(group), 'row')} {where}, from line {group[0] + 1}: "
        f"{quoted_row(head.rows[group[0]])}."
        for where, group in groups.items()
        if group
    )


def _orange_declarations(rows: list[Row]) -> dict[int, Declared] | None:
    """What Orange's two rows under the names, of types and of flags, say. None if they are not such rows."""
    if len(rows) < 2:
        return None
    types = [cell.strip() for cell in rows[0]]
    flags = [cell.split() for cell in rows[1]]
    # A categorical column may list its values in place of a type.
    if not (
        any(kind and " " not in kind for kind in types)
        and all(_ORANGE_TYPES.fullmatch(kind) for kind in types)
        and all(_ORANGE_FLAGS.fullmatch(flag) for cell in flags for flag in cell)
    ):
        return None
    return _declared(types, flags)


def _orange_prefixes(names: Row) -> dict[int, Declared]:
    """Orange may also put a flag and a type before each name, as in cD#species."""
    prefixes = [found.groups() if (found := _ORANGE_PREFIX.match(name)) else ("", "") for name in names]
    return _declared([kind.lower() for _, kind in prefixes], [flag.split() for flag, _ in prefixes])


def _declared(types: Row, flags: list[list[str]]) -> dict[int, Declared]:
    declared: dict[int, Declared] = {}
    for index, kind in enumerate(types):
        if kind not in ("", "c", "continuous"):
            declared[index] = "date" if kind in ("t", "time") else "category"
    for index, cell in enumerate(flags):
        if initials := {flag[0] for flag in cell if "=" not in flag}:
            declared[index] = "class" if "c" in initials else "ignored"
    return declared
