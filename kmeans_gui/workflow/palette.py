"""One colour and one symbol a group, the same in the window and in reports."""

# Okabe and Ito's colours, then Paul Tol's; all are told apart with colour blindness, on white and on black.
_COLOURS = (
    "#1f83c4", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9",
    "#999933", "#8866cc", "#b0335f", "#44aa99", "#a0754e",
)  # fmt: skip
# pyqtgraph's codes. Seven symbols against eleven colours give 77 different pairs.
_SYMBOLS = ("o", "s", "t1", "d", "t", "p", "star")
UNGROUPED = "#8c939d"


def colour(group: int) -> str:
    return _COLOURS[group % len(_COLOURS)] if group >= 0 else UNGROUPED


def symbol(group: int) -> str:
    return _SYMBOLS[group % len(_SYMBOLS)] if group >= 0 else _SYMBOLS[0]
