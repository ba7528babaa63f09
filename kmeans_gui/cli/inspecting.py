"""`kmeans-cli inspect`: how a table was read, and the role proposed for each column."""

from dataclasses import asdict
from typing import Any

from kmeans_gui.cli.inputs import Given, open_table
from kmeans_gui.cli.printing import aligned, as_json, paragraphs
from kmeans_gui.cli.waiting import Answer, Progress
from kmeans_gui.plurals import count
from kmeans_gui.tables.roles import Proposal, propose
from kmeans_gui.tables.table import Table
from kmeans_gui.workflow.column_roles import roles_of
from kmeans_gui.workflow.command import import_options, shell_line
from kmeans_gui.workflow.wording import number


def inspect_file(given: Given, progress: Progress) -> Answer:
    table = open_table(given, progress)
    columns = _columns(table, propose(table))
    if not given["as_json"]:
        return Answer(_text(table, columns))
    facts = {"options": asdict(table.options), "sheets": table.sheets, "notes": table.notes}
    return Answer(as_json({"rows": table.n_rows, "columns": columns, **facts}))


def _columns(table: Table, proposal: Proposal) -> list[dict[str, Any]]:
    roles = roles_of(proposal.selection)
    return [
        {
            "name": column.name,
            "role": roles[column.name],
            "reason": proposal.reasons[column.name],
            "missing": column.missing,
            "unreadable": column.unreadable,
            "mean": column.mean,
        }
        for column in table.columns
    ]


def _text(table: Table, columns: list[dict[str, Any]]) -> str:
    rows = [
        (
            column["name"],
            column["role"],
            f"{column['missing']:,}" if column["missing"] else "",
            "" if column["mean"] is None else number(column["mean"]),
            column["reason"],
        )
        for column in columns
    ]
    options = shell_line(import_options(table.options))
    return paragraphs(
        [
            f"{table.name}: {count(table.n_rows, 'row')}, {count(len(columns), 'column')}",
            options and f"Read with {options}",
            f"Sheets: {', '.join(table.sheets)}" if len(table.sheets) > 1 else "",
            *table.notes,
        ],
        aligned([("Column", "Role", "Missing", "Mean", "Reason"), *rows], text_columns=(0, 1, 4)),
    )
