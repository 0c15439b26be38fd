from collections.abc import Callable, Iterable
from dataclasses import dataclass

from django.utils.safestring import SafeString

from annotate.rendering.blocks import Chart, Figure, Section, Sentence, Table
from annotate.rendering.writers.cells import numeric_columns, text_of, with_detail
from annotate.rendering.writers.elements import element, joined
from annotate.rendering.writers.files import files_of
from annotate.rendering.writers.svg import chart_html

_TONES = {"warning": "notice warning"}


@dataclass(frozen=True)
class Links:
    # The address of a tag's items, given words that say which figure opened them.
    # None in the report, which is also for paper, and so folds nothing.
    items: Callable[[str, str], str] | None
    # The address of a table's or a chart's file, given the extension.
    file: Callable[[Table | Chart, str], str]


def sections_html(sections: Iterable[Section], links: Links | None = None, heading: str = "h2") -> SafeString:
    return joined(
        element(
            "section",
            element(heading, section.title) if section.title else "",
            *(_block(block, links) for block in section.blocks),
        )
        for section in sections
    )


def _block(block: Sentence | Table | Chart, links: Links | None) -> SafeString:
    if isinstance(block, Sentence):
        about = "".join(map(text_of, block.parts))
        parts = (_in_sentence(part, about, links) for part in block.parts)
        return element("p", *parts, class_=_TONES.get(block.tone, block.tone))
    if isinstance(block, Chart):
        return element(
            "figure", _caption(block, links), chart_html(block, links.items if links else None), class_="chart"
        )
    note = [element("p", block.note, class_="help")] if block.note else []
    table = element("figure", _caption(block, links), _table(block, links), *note, class_="figures")
    return (
        element("details", element("summary", block.caption), table, class_="folded")
        if block.folded and links and links.items
        else table
    )


def _caption(block: Table | Chart, links: Links | None) -> SafeString:
    files = [
        element(
            "a",
            file.title,
            href=links.file(block, extension),
            download=None if links.items else f"{block.name}.{extension}",
            aria_label=f"{file.title}: {block.caption}",
        )
        for extension, file in files_of(block).items()
        if links
    ]
    return element("figcaption", element("span", block.caption), element("span", *files, class_="files"))


def _figure(figure: Figure, about: str, links: Links | None) -> str:
    text = element("strong", figure.text) if figure.stressed else figure.text
    return element("a", text, href=links.items(figure.opens, about)) if links and links.items and figure.opens else text


def _in_sentence(part: str | Figure, about: str, links: Links | None) -> str:
    if isinstance(part, str):
        return part
    detail = with_detail(part).removeprefix(part.text)
    return joined([_figure(part, about, links), element("span", detail, class_="detail") if detail else ""])


def _table(table: Table, links: Links | None) -> SafeString:
    kinds = ["number" * numeric for numeric in numeric_columns(table)]
    headings = (
        element("th", name, scope="col", class_=kind) if name else element("td")
        for name, kind in zip(table.columns, kinds, strict=True)
    )

    def cell(row: list[str | Figure], place: int) -> SafeString:
        given = row[place]
        content = [given] if isinstance(given, str) else []
        if isinstance(given, Figure):
            about = " · ".join(filter(None, [table.caption, text_of(row[0]), table.columns[place] * bool(place)]))
            content = [_figure(given, about, links), " ", element("small", given.detail) if given.detail else ""]
        return element("td", *content, class_=kinds[place]) if place else element("th", *content, scope="row")

    rows = (element("tr", *(cell(row, place) for place in range(len(row)))) for row in table.rows)
    written = element("table", element("thead", element("tr", *headings)), element("tbody", *rows))
    # It may scroll sideways, and so must take the keyboard's focus.
    return element("div", written, class_="table", role="group", aria_label=table.caption, tabindex=0)
