import bioc
import bioc.biocjson
import bioc.biocxml
import bioc.brat
import bioc.pubtator
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from msgspec.structs import replace
from openpyxl import load_workbook

from corpus.documents import Document, Mention, quote
from corpus.errors import InputError
from corpus.formats.writing import without_text, write_documents
from tests.builders import item, read

AWKWARD = st.text("ab =+-@'\",;\t\r\n|<&/.𝛼😀é\u0301\u00a0", max_size=12).map(lambda text: f"{text}z")
PLAIN = st.text("ab ,.-𝛼é", max_size=20).map(lambda text: f"a{text}z")
CONCEPTS = st.sampled_from([(), ("D1",), ("D1", "OMIM:2")])
ATTRIBUTES = st.sampled_from([{}, {"negated": True}, {"certainty": "low"}])

RICH = Document(
    "17",
    "TNF-α in breast and ovarian cancer. It matters.",
    {"title_length": 35},
    {
        "a1": [
            Mention("TNF-α", ((0, 5),), "Gene", ("NCBI:7124",)),
            Mention("breast cancer", ((9, 15), (28, 34)), "Disease", ("MESH:D001943", "OMIM:114480")),
            Mention("ovarian cancer", ((20, 34),), "Disease", ("MESH:D010051",), {"negated": True}),
            Mention("matters", ((39, 46),), "Other"),
        ]
    },
)


@st.composite
def documents(draw, *, listed=True):
    """With nested, overlapping and discontinuous spans."""
    text = draw(AWKWARD)
    cuts = st.lists(st.integers(0, len(text)), min_size=2, max_size=4, unique=True).map(sorted)
    spans = cuts.map(lambda cut: tuple(zip(cut[::2], cut[1::2], strict=False)))
    marked = st.builds(lambda s, c, a: Mention(quote(text, s), s, "Disease", c, a), spans, CONCEPTS, ATTRIBUTES)
    mentions = st.lists(marked | st.builds(Mention, AWKWARD, votes=st.just(2)) if listed else marked, max_size=3)
    answers = draw(st.dictionaries(st.sampled_from(["x", "Smith, J"]), mentions, min_size=0 if listed else 2))
    return Document(draw(AWKWARD), text, {"split": "dev"} if listed else {}, answers)


@pytest.mark.parametrize("name", ["o.jsonl", "o.jsonl.gz", "o.csv", "o.tsv", "o.xlsx", "o.xml", "o.json"])
@given(document=documents())
def test_a_round_trip_changes_nothing(tmp_path_factory, name, document):
    path = tmp_path_factory.getbasetemp() / name
    assert write_documents([document], path) == {}
    assert read(path) == [document]


@given(document=documents(listed=False))
def test_brat_keeps_every_annotators_spans(tmp_path_factory, document):
    assert write_documents([document], path := tmp_path_factory.getbasetemp() / "o.zip") == {}
    assert read(path) == [document]


@pytest.mark.parametrize("name", ["pubtator", "conll"])
@given(text=PLAIN, data=st.data())
def test_one_annotators_flat_spans_survive(tmp_path_factory, name, text, data):
    edges = [edge for edge in range(len(text) + 1) if " " not in text[max(edge - 1, 0) : edge + 1]]
    cuts = sorted(data.draw(st.sets(st.sampled_from(edges))))
    mentions = [Mention(text[a:b], ((a, b),), "Disease") for a, b in zip(cuts[::2], cuts[1::2], strict=False)]
    document = Document("7", text, {}, {name: mentions})
    assert write_documents([document], path := tmp_path_factory.getbasetemp() / f"o.{name}") == {}
    assert read(path) == [document]


@pytest.mark.parametrize("name", ["o.jsonl", "o.csv", "o.xml", "o.json", "o.zip"])
def test_a_corpus_without_its_texts_keeps_its_spans(tmp_path, name):
    write_documents([without_text(RICH)], tmp_path / name)
    [document] = read(tmp_path / name)
    assert (document.text, *document.annotations.values()) == ("", RICH.annotations["a1"])


def test_conll_says_what_it_leaves_out(tmp_path):
    assert write_documents([RICH], tmp_path / "o.conll") == {
        "mentions that overlap another": 1,
        "gaps within discontinuous mentions": 1,
        "concept ids, scores, votes and attributes": 2,
    }


def test_the_bioc_package_reads_what_we_write(tmp_path):
    for name in ("o.xml", "o.json", "o.pubtator"):
        write_documents([RICH], tmp_path / name)
    write_documents([RICH], tmp_path / "brat", "brat")
    for module, name in ((bioc.biocxml, "o.xml"), (bioc.biocjson, "o.json")):
        with (tmp_path / name).open(encoding="utf-8") as file:
            title, abstract = module.load(file).documents[0].passages
        assert [(a.text, a.total_span.offset) for a in title.annotations + abstract.annotations] == [
            (mention.text, mention.spans[0][0]) for mention in RICH.annotations["a1"]
        ]
        assert (abstract.offset, abstract.text) == (36, "It matters.")
    [pubtator] = bioc.pubtator.loads((tmp_path / "o.pubtator").read_text())
    assert [(a.start, a.end, a.id) for a in pubtator.annotations][:2] == [
        (0, 5, "NCBI:7124"),
        (9, 34, "MESH:D001943|OMIM:114480"),
    ]
    standoff = bioc.brat.loads((tmp_path / "brat/a1/17.txt").read_text(), (tmp_path / "brat/a1/17.ann").read_text())
    assert [(e.type, e.text) for e in standoff.entities] == [(m.label, m.text) for m in RICH.annotations["a1"]]


def test_our_bioc_is_valid(tmp_path, reference):
    write_documents([RICH, item(["gout"], [], text="Form\x0cfeed")], tmp_path / "o.xml")
    etree.DTD(reference / "samples/bioc-xml/BioC.dtd").assertValid(etree.parse(tmp_path / "o.xml"))
    assert read(tmp_path / "o.xml")[0] == RICH


def test_a_workbook_holds_only_text(tmp_path):
    write_documents([item(["=1+1"], id="007", text="http://example.org")], tmp_path / "o.xlsx")
    cells = [cell for cell in load_workbook(tmp_path / "o.xlsx").active[2] if cell.value]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        (v, "s") for v in ("007", "http://example.org", "a", "=1+1")
    ]


def test_a_text_too_long_for_a_workbook_is_refused_and_not_cut(tmp_path):
    with pytest.raises(InputError, match="32,767 characters"):
        write_documents([item([], text="x" * 40_000)], tmp_path / "o.xlsx")


def test_an_id_cannot_lead_out_of_the_brat_folder(tmp_path):
    (tmp_path / "within").mkdir()
    write_documents([replace(RICH, id="../../x", annotations={"..": []})], tmp_path / "within/brat", "brat")
    assert {path.relative_to(tmp_path).parts[:2] for path in tmp_path.rglob("*.*")} == {("within", "brat")}
