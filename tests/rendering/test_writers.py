import csv
import io
import shutil
import subprocess

import pytest
from lxml import etree, html
from msgspec.structs import replace

from annotate.rendering.blocks import Chart, Figure, Section, Sentence, Series, Table
from annotate.rendering.writers.html import Links, sections_html
from annotate.rendering.writers.latex import escaped, write_latex
from annotate.rendering.writers.marks import Scale
from annotate.rendering.writers.sheet import write_csv
from annotate.rendering.writers.svg import write_svg
from annotate.rendering.writers.terminal import write_text

AWKWARD = [
    "=SUM(A1:A9)",
    "-2+3",
    '@home, "quoted"',
    r"\input{secret} 100% $5 #1 a_b & c^d ~e",
    "[1] *first* (second) <b>|</b> a--b",
    "(a) TNF-α ≥ 5 µg, Ménière’s, 癌 😀",
    "two\n\nlines\x1b[31m\x00",
]
RECALL = Figure("53.6%", 81 / 151, 0.45, 0.62, "45.0–62.0", "found", stressed=True)
UNDEFINED = Figure("–", detail="no gold")
SCORES = Table("scores", "Scores", ["Run", "Recall"], [["Run 1", RECALL], ["Run 2", UNDEFINED]], "Pooled.")
LINKS = Links(lambda tag, about: f"/items/{tag}?{about}", lambda block, extension: f"/{block.name}.{extension}")


def awkward_table():
    rows = [[text, text, Figure(text, detail=text)] for text in AWKWARD] + [["[x]", "(y)", RECALL]]
    return Table("t", AWKWARD[3], AWKWARD[3:6], rows, AWKWARD[6])


def chart(shape, *series, categories=None):
    figures = [[v if isinstance(v, Figure) else Figure(f"{v:.0%}", v) for v in values] for values in series]
    names = categories or [str(n) for n in range(len(series[0]))]
    return Chart("c", "A chart", shape, names, [Series(f"S{n}", points) for n, points in enumerate(figures)])


def drawn(chart, name):
    return etree.fromstring(write_svg(chart).encode()).xpath(f"//*[@overflow]//*[local-name()='{name}']")


def test_csv_has_unrounded_numbers_and_leaves_an_undefined_one_empty():
    assert write_csv(SCORES).splitlines() == [
        "\ufeffRun,Recall,Recall: low,Recall: high,Recall: detail",
        f"Run 1,{81 / 151},0.45,0.62,45.0–62.0",
        "Run 2,,,,no gold",
    ]
    assert write_csv(chart("bars", [-0.25])).splitlines()[1] == "0,-0.25"


def test_users_text_is_never_a_formula():
    rows = list(csv.reader(io.StringIO(write_csv(awkward_table()), newline="")))
    assert [row[0].removeprefix("'") for row in rows[1:-1]] == AWKWARD
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]


def test_users_text_is_never_a_latex_command():
    assert escaped(AWKWARD[3]) == (
        r"\textbackslash{}input\{secret\} 100\% \$5 \#1 a\_b \& c\textasciicircum{}d \textasciitilde{}e"
    )
    assert escaped("a--b é α 癌 ‘x’") == r"a-{}-b \'{e} $\alpha$ {[}U+764C{]} {`}x{'}"
    assert write_latex(awkward_table()).isascii()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="No pdflatex: `apt install texlive-latex-recommended`.")
def test_a_latex_table_compiles(tmp_path):
    long = replace(awkward_table(), rows=awkward_table().rows * 10)
    body = "".join(map(write_latex, [awkward_table(), SCORES, long]))
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx,longtable}"
    (tmp_path / "t.tex").write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "Float too large" not in done.stdout


def test_users_text_is_never_markup_and_nothing_is_styled_inline():
    blocks = [Sentence(AWKWARD), awkward_table(), chart("bars", [0.5] * len(AWKWARD), categories=AWKWARD)]
    page = html.fromstring(sections_html([Section(AWKWARD[4], blocks)], LINKS))
    assert page.xpath("//b | //*[@style] | //style") == []
    assert page.xpath("//h2")[0].text == AWKWARD[4]
    assert AWKWARD[4] in [text.text for text in drawn(blocks[2], "text")]


def test_a_figure_opens_its_items_and_says_which_it_was():
    page = html.fromstring(sections_html([Section("Scores", [SCORES])], LINKS))
    assert page.xpath("//td/a/@href") == ["/items/found?Scores · Run 1 · Recall"]
    assert page.xpath("//figcaption//@href") == ["/scores.csv", "/scores.tex"]


def test_bars_are_as_long_as_their_values_and_whiskers_as_their_intervals():
    bars = chart("bars", [RECALL, UNDEFINED, 1.0])
    assert [bar.get("width") for bar in drawn(bars, "rect")] == ["53.64%", "100.00%"]
    assert ("45.00%", "62.00%") in [(line.get("x1"), line.get("x2")) for line in drawn(bars, "line")]


def test_a_negative_bar_runs_left_from_zero():
    [bar, _] = drawn(chart("bars", [-0.5, 0.5]), "rect")
    assert (bar.get("x"), bar.get("width")) == ("0.00%", "33.33%")


@pytest.mark.parametrize("count", [1, 40])
def test_stacked_parts_differ_in_more_than_colour(count):
    fills = [part.get("fill") for part in drawn(chart("stacked", *[[0.25] * count] * 3), "rect")]
    assert len({fill for fill in fills if fill.startswith("url")}) == 2


def test_a_curve_has_a_gap_where_it_is_undefined():
    curve = chart("curves", [0.1, 0.2, UNDEFINED, 0.9])
    assert len([line for line in drawn(curve, "line") if not line.get("class")]) == 1


@pytest.mark.parametrize("shape", ["bars", "stacked", "curves"])
@pytest.mark.parametrize("values", [[], [UNDEFINED], [0.0], [0.0, 0.0], [3000.0, 1.0]])
def test_any_values_can_be_drawn(shape, values):
    root = etree.fromstring(write_svg(chart(shape, values)).encode())
    assert not [value for value in root.xpath("//@width | //@height") if not float(value.rstrip("%")) >= 0]


def test_an_axis_has_round_ticks():
    assert [text for _, text in Scale.covering([0.07, 0.22], True).ticks] == ["0%", "5%", "10%", "15%", "20%", "25%"]
    assert [text for _, text in Scale.covering([-0.1, 0.73], False).ticks] == ["-0.5", "0", "0.5", "1"]


def test_the_terminal_gets_aligned_columns_and_no_control_characters():
    assert write_text([Section("Scores", [Sentence(["Recall is ", RECALL, "."]), SCORES])]).splitlines() == [
        "Scores",
        "======",
        "",
        "Recall is 53.6% (45.0–62.0).",
        "",
        "Scores",
        "  Run                Recall",
        "  -----   -----------------",
        "  Run 1   53.6% (45.0–62.0)",
        "  Run 2         – (no gold)",
        "",
        "  Pooled.",
    ]
    assert "\x1b" not in write_text([Section("", [awkward_table()])])


def test_a_table_that_is_too_wide_for_the_terminal_goes_on_below():
    wide = Table("t", "Wide", ["Run", *"abcdef"], [["Run 1", *[RECALL] * 6]])
    lines = write_text([Section("Scores", [wide])], 80).splitlines()
    assert max(map(len, lines)) <= 80
    assert sum(line.count(RECALL.text) for line in lines if line.startswith("  Run 1")) == 6


def test_each_part_of_a_wide_table_has_the_columns_that_tell_its_rows_apart():
    rows = [[level, "same", run, *[RECALL] * 6] for level in ("Exact", "Partial") for run in ("Run 1", "Run 2")]
    text = write_text([Section("Scores", [Table("t", "Wide", ["Level", "Settings", "Run", *"abcdef"], rows)])], 80)
    lines = [line for line in text.splitlines() if RECALL.text in line]
    assert len(lines) > 4
    assert all("Run " in line and line.split()[0] in ("Exact", "Partial") for line in lines)
    assert text.count("same") == 4
