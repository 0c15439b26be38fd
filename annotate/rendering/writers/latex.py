"""A table for LaTeX, with booktabs. It is plain ASCII, so that it needs no particular engine or font."""

import re
import textwrap
import unicodedata

from annotate.rendering.blocks import Chart, Figure, Table
from annotate.rendering.writers.cells import as_table, numeric_columns, text_of
from annotate.rendering.writers.elements import one_line

_GREEK = dict(
    zip(
        "αβγδεζηθικλμµνξπρςστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu mu nu xi pi rho varsigma sigma tau upsilon "
        "phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split(),
        strict=True,
    )
)
_MATHS = _GREEK | {"±": "pm", "×": "times", "≤": "leq", "≥": "geq", "→": "rightarrow", "·": "cdot", "≈": "approx"}
_WRITTEN = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{sign: f"$\\{name}$" for sign, name in _MATHS.items()},
    # After a line break these would be read as its options.
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "{''}",
    "…": r"\dots{}",
    "−": "$-$",
    "–": "{--}",
    "—": "{---}",
    "‘": "{`}",
    "’": "{'}",
    "“": "{``}",
    "”": "{''}",
    "\xa0": "~",
    "†": r"\dag{}",
    "ß": r"\ss{}",
    "æ": r"\ae{}",
    "Æ": r"\AE{}",
    "œ": r"\oe{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "ł": r"\l{}",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030c\u0327", "`'^~=u.\"rvc", strict=True))
_WIDEST_PLAIN = 24
_CHARACTERS_ON_A_LINE, _LINES_ON_A_PAGE = 70, 36
_SHRUNK_IF_TOO_WIDE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def escaped(text: str) -> str:
    written = "".join(map(_character, unicodedata.normalize("NFC", one_line(text))))
    # Two hyphens or two apostrophes would be set as one other sign.
    return re.sub(r"(?<!\{)(?<!\{-)([-',])(?=\1)", r"\1{}", written)


def _character(character: str) -> str:
    if character in _WRITTEN or character.isascii():
        return _WRITTEN.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFKD", character))
    if letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    plain = unicodedata.normalize("NFKC", character)
    # pdfLaTeX would stop at a character that its fonts lack, so its code point stands for it.
    return "".join(map(_character, plain)) if plain != character else f"{{[}}U+{ord(character):04X}{{]}}"


def write_latex(block: Table | Chart) -> str:
    table = as_table(block)
    numeric = numeric_columns(table)
    columns, height = _layout(table, numeric)
    has_details = any(isinstance(cell, Figure) and cell.detail for row in table.rows for cell in row)
    row_end = r" \\ \addlinespace[3pt]" if has_details else r" \\"
    caption = rf"\caption{{{escaped(table.caption)}}}"
    head = [r"\toprule", " & ".join(map(_heading, table.columns, numeric)) + r" \\", r"\midrule"]
    body = [*(" & ".join(map(_cell, row, numeric)) + row_end for row in table.rows), r"\bottomrule"]
    note = [rf"\par\smallskip\noindent\parbox{{\linewidth}}{{\footnotesize {escaped(table.note)}}}"] * bool(table.note)
    if height > _LINES_ON_A_PAGE:
        opening = [r"% Needs \usepackage{booktabs,longtable}", r"{\footnotesize\setlength{\tabcolsep}{3pt}"]
        opening += [rf"\begin{{longtable}}{{{columns}}}", rf"{caption} \\", *head, r"\endfirsthead", *head, r"\endhead"]
        closing = [r"\end{longtable}}", *note]
    else:
        opening = [
            r"% Needs \usepackage{booktabs,graphicx}",
            r"\begin{table}",
            r"\centering\small",
            caption,
            r"\medskip",
        ]
        opening += [_SHRUNK_IF_TOO_WIDE, rf"\begin{{tabular}}{{{columns}}}", *head]
        closing = [r"\end{tabular}}", *note, r"\end{table}"]
    return "\n".join([*opening, *body, *closing, ""])


def _layout(table: Table, numeric: list[bool]) -> tuple[str, int]:
    """The columns' specification, in which long words are wrapped, and about how many lines the rows will take."""
    lengths = [[len(text_of(cell)) for cell in row] + [0] * len(numeric) for row in table.rows]
    wraps = [not number and any(row[at] > _WIDEST_PLAIN for row in lengths) for at, number in enumerate(numeric)]
    share = max((0.92 - 0.12 * wraps.count(False)) / max(sum(wraps), 1), 0.15)
    columns = "".join(
        f"p{{{share:.2f}\\linewidth}}" if wrap else "lr"[number] for number, wrap in zip(numeric, wraps, strict=True)
    )
    wrapped = (max((row[at] for at, wrap in enumerate(wraps) if wrap), default=0) for row in lengths)
    details = (any(isinstance(cell, Figure) and cell.detail for cell in row) for row in table.rows)
    heights = (
        max(1 + int(length / (share * _CHARACTERS_ON_A_LINE)), 1 + more)
        for length, more in zip(wrapped, details, strict=True)
    )
    return columns, sum(heights)


def _stacked(lines: list[str], position: str, flush_right: bool) -> str:
    if len(lines) == 1:
        return lines[0]
    body = r" \\ ".join(lines)
    return rf"\begin{{tabular}}[{position}]{{@{{}}{'lr'[flush_right]}@{{}}}}{body}\end{{tabular}}"


def _heading(name: str, flush_right: bool) -> str:
    return _stacked(
        [escaped(line) for line in textwrap.wrap(name, 12, break_long_words=False) or [""]], "b", flush_right
    )


def _cell(cell: str | Figure, flush_right: bool) -> str:
    if isinstance(cell, str):
        # A rule before it would take a bracket for its own.
        return "{}" * cell.startswith("(") + escaped(cell)
    text = rf"\textbf{{{escaped(cell.text)}}}" if cell.stressed else escaped(cell.text)
    details = [rf"{{\scriptsize {escaped(line)}}}" for line in textwrap.wrap(cell.detail, 24)]
    return _stacked([text, *details], "t", flush_right)
