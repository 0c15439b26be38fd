"""The report: one HTML page that needs nothing else, from the pages and from the command line alike."""

import hashlib
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
from django.utils.safestring import SafeString
from msgspec.structs import replace

from annotate.rendering.analyses import ANALYSES
from annotate.rendering.blocks import Chart, Figure, Section, Sentence, Table
from annotate.rendering.figures import day
from annotate.rendering.methods import methods_section
from annotate.rendering.writers.cells import as_table
from annotate.rendering.writers.elements import element, joined
from annotate.rendering.writers.files import files_of
from annotate.rendering.writers.html import Links, sections_html
from evaluation.design import Design

_SHEETS = ("base", "study", "results", "report")


@cache
def stylesheet() -> str:
    # A wheel keeps the static files inside the app, and a checkout at its top.
    folder = next(path for up in Path(__file__).parents[1:3] if (path := up / "static" / "css").is_dir())
    return "".join((folder / f"{name}.css").read_text(encoding="utf-8") for name in _SHEETS)


def figures_digest(sections: Iterable[Section]) -> str:
    """Of every figure as it is printed. It holds no names, and a machine's last binary digit does not change it."""
    digest = hashlib.sha256()
    for figure in _figures(sections):
        digest.update(msgspec.json.encode([figure.text, figure.detail]))
    return digest.hexdigest()


def _figures(sections: Iterable[Section]) -> Iterator[Figure]:
    for block in (block for section in sections for block in section.blocks):
        rows = [block.parts] if isinstance(block, Sentence) else as_table(block).rows
        yield from (cell for row in rows for cell in row if isinstance(cell, Figure))


def _embedded(block: Table | Chart, extension: str) -> str:
    file = files_of(block)[extension]
    return f"data:{file.media_type};base64,{b64encode(file.write(block).encode()).decode()}"


def _with_blocks(sections: Iterable[Section], *, folded: bool) -> list[Section]:
    """The tables that a page keeps closed go to the appendix."""
    kept = (
        replace(one, blocks=[block for block in one.blocks if (isinstance(block, Table) and block.folded) == folded])
        for one in sections
    )
    return [one for one in kept if one.blocks]


def _under(analysis: str, section: str) -> str:
    return section if section.startswith(analysis) else f"{analysis} · {section}"


def write_report(design: Design, results: Mapping[str, Any], remarks: Sequence[Sentence] = ()) -> str:
    """`results` has each analysis' result by its name."""
    parts = {"methods": ("Methods", [methods_section(design)])}
    appendix = []
    for name, result in results.items():
        title, sections = ANALYSES[name].title, ANALYSES[name].sections(result)
        parts[name] = (title, _with_blocks(sections, folded=False))
        appendix += [replace(one, title=_under(title, one.title)) for one in _with_blocks(sections, folded=True)]
    if appendix:
        parts["appendix"] = ("Appendix", appendix)
    contents = (element("a", title, href=f"#{name}") for name, (title, _) in parts.items())
    runs = (f"run {run.number} ({run.recognizer})" for run in design.runs)
    header = element(
        "header",
        element("h1", design.study),
        element("p", ", ".join([f"Release {design.release} of {day(design.frozen_on)}", *runs]), class_="muted"),
        element("nav", *contents, class_="tabs", aria_label="Contents"),
    )
    body = (_part(name, title, sections) for name, (title, sections) in parts.items())
    record = _part("record", "This report", [Section("", [*remarks, *_record(design)])])
    head = element(
        "head",
        SafeString('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'),
        SafeString('<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">'),
        element("title", f"{design.study}: release {design.release}"),
        element("style", SafeString(stylesheet())),
    )
    main = element("main", header, *body, record, class_="report")
    return f"<!doctype html>\n{element('html', joined([head, element('body', main)]), lang='en')}\n"


def _part(name: str, title: str, sections: Iterable[Section]) -> SafeString:
    titled = (replace(one, title="") if one.title == title else one for one in sections)
    return element(
        "div", element("h2", title), sections_html(titled, Links(None, _embedded), "h3"), id=name, class_="results"
    )


def _record(design: Design) -> Iterator[Sentence]:
    yield Sentence(
        [
            f"Computed by Goldsmith {version('goldsmith')}. Resampling is seeded, so “goldsmith report” gives the same "
            f"digits from the study’s bundle. The SHA-256 of the release’s gold is {design.checksum}."
        ]
    )
    used = filter(None, [design.vocabulary, *(run.vocabulary for run in design.runs)])
    credits = dict.fromkeys(origin.credit for facts in used for origin in facts.origins if origin.credit)
    yield from (Sentence([credit]) for credit in credits)
