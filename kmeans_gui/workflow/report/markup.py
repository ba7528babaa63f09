"""HTML and SVG as trees of elements, so that users' text can never become markup."""

import re
from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element, tostring

Child = Element | str | None

# Characters that HTML forbids, and those with which a name could reverse the sentence around it.
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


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


def bullets(sentences: Iterable[str]) -> Iterator[Element]:
    """A list of the sentences that are not empty, if there are any."""
    if items := [tag("li", sentence) for sentence in sentences if sentence]:
        yield tag("ul", *items)


def note(text: str) -> Element:
    return tag("p", text, class_="note")


def document(page: Element) -> str:
    html = _CONTROLS.sub("", tostring(page, encoding="unicode", method="html"))
    return f"<!DOCTYPE html>\n{html}\n"


def _value(value: str | float) -> str:
    """Numbers are places on a picture, where a tenth of a pixel is enough."""
    return value if isinstance(value, str) else f"{round(value, 1):g}"
