"""A table for LaTeX. It needs booktabs and graphicx, and compiles with pdfLaTeX, XeLaTeX and LuaLaTeX."""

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
_WIDEST_PLAIN = 40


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
    # Words that would run off the page are wrapped.
    wraps = [
        any(len(text_of(cell)) > _WIDEST_PLAIN for row in table.rows for cell in row[place : place + 1])
        for place in range(len(numeric))
    ]
    width = f"p{{{0.5 / max(sum(wraps), 1):.2f}\\linewidth}}"
    columns = "".join(width if wrap else "lr"[number] for number, wrap in zip(numeric, wraps, strict=True))
    has_details = any(isinstance(cell, Figure) and cell.detail for row in table.rows for cell in row)
    row_end = r" \\ \addlinespace[3pt]" if has_details else r" \\"
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}",
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{escaped(table.caption)}}}",
        r"\medskip",
        # It shrinks only if it is wider than the page.
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        " & ".join(map(_heading, table.columns, numeric)) + r" \\",
        r"\midrule",
        *(" & ".join(map(_cell, row, numeric)) + row_end for row in table.rows),
        r"\bottomrule",
        r"\end{tabular}}",
        *[rf"\par\smallskip\parbox{{\linewidth}}{{\footnotesize {escaped(table.note)}}}"] * bool(table.note),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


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
