"""HTML and SVG as trees of elements, so that users' text can never become markup."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, tostring

Child = Element | str | None


def tag(name: str, /, *children: Child, **attributes: str | float) -> Element:
    """`class_` gives class, and `stroke_width` stroke-width. Children that are None are left out."""
    element = Element(name, {key.rstrip("_").replace("_", "-"): _value(v) for key, v in attributes.items()})
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + child
        elif child:
            element.text = (element.text or "") + child
    return element


def table(
    header: Sequence[Child], rows: Iterable[Sequence[Child]], text_columns: Sequence[int] = (0,)
) -> Element:
    """Columns hold numbers, set to the right, unless they are `text_columns`. A cell may be a ready `td`."""

    def line(kind: str, cells: Sequence[Child]) -> Element:
        return tag(
            "tr",
            *(
                cell
                if isinstance(cell, Element) and cell.tag == kind
                else tag(kind, cell, **({"class_": "text"} if index in text_columns else {}))
                for index, cell in enumerate(cells)
            ),
        )

    body = tag("tbody", *(line("td", row) for row in rows))
    return tag("div", tag("table", tag("thead", line("th", header)), body), class_="table")


def note(text: str) -> Element:
    return tag("p", text, class_="note")


def document(page: Element) -> str:
    return "<!DOCTYPE html>\n" + tostring(page, encoding="unicode", method="html") + "\n"


def _value(value: str | float) -> str:
    """Numbers are places on a picture, where a tenth of a pixel is enough."""
    return value if isinstance(value, str) else f"{round(value, 1):g}"
