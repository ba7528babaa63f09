"""The part of a report that tells what was clustered, and what was left out."""

from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from kmeans_gui.plurals import count
from kmeans_gui.tables.prepare import Prepared
from kmeans_gui.tables.roles import propose
from kmeans_gui.tables.table import Column
from kmeans_gui.workflow.column_roles import roles_of
from kmeans_gui.workflow.report.markup import bullets, table, tag

_MOST_NAMED = 60
_ROLES = {"feature": "Clustered", "reference": "Reference", "unused": "Left out"}


def data(prepared: Prepared) -> Iterator[Element]:
    source = prepared.table
    sheet = f", sheet {source.options.sheet}," if source.options.sheet else ""
    size = f"{count(source.n_rows, 'row')} and {count(len(source.columns), 'column')}"
    yield tag("p", f"{source.name}{sheet} has {size}.")
    yield from bullets([*source.notes, *prepared.notes, prepared.scale_reason])
    groups = _by_role_and_reason(prepared)
    rows = (
        [title, reason, _named(columns)]
        for role, title in _ROLES.items()
        for reason, columns in groups[role].items()
    )
    yield tag("div", table(["Role", "Why", "Columns"], rows, (0, 1, 2)), class_="roles")


def _by_role_and_reason(prepared: Prepared) -> dict[str, dict[str, list[Column]]]:
    proposal = propose(prepared.table)
    roles, proposed = roles_of(prepared.selection), roles_of(proposal.selection)
    groups: dict[str, dict[str, list[Column]]] = {role: defaultdict(list) for role in _ROLES}
    for column in prepared.table.columns:
        role = roles[column.name]
        reason = proposal.reasons[column.name] if role == proposed[column.name] else "by choice"
        groups[role][reason].append(column)
    return groups


def _named(columns: list[Column]) -> str:
    names = ", ".join(
        f"{column.name} ({column.missing:,} missing)" if column.missing else column.name
        for column in columns[:_MOST_NAMED]
    )
    return f"{names}, and {len(columns) - _MOST_NAMED:,} more" if len(columns) > _MOST_NAMED else names
