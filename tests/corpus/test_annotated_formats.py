import csv

import pytest

from corpus.documents import Document, Mention
from corpus.errors import InputError
from corpus.files import Source
from corpus.formats.reading import read_documents
from corpus.formats.writing import write_documents
from corpus.parts import Part
from tests.builders import file_of, item, read

PUBTATOR = "7|t|Gout in 𝛼 men\n7|a|Asthma too.\n7\t0\t4\tGout\tDisease\tD1|D2\n7\t14\t20\tAsthma\tDisease\t-1\n\n"


def test_a_spreadsheet_is_given_no_formula(tmp_path):
    write_documents([item(["@SUM(1)", "-1+1"], id="+1", text="=1+1")], path := tmp_path / "out.csv")
    rows = csv.DictReader(path.open(encoding="utf-8-sig"))
    assert [(row["id"], row["text"], row["mention"]) for row in rows] == [
        ("'+1", "'=1+1", "'@SUM(1)"),
        ("'+1", "'=1+1", "'-1+1"),
    ]


def test_pubtator_offsets_run_over_the_title_and_the_abstract(tmp_path):
    [document] = read(file_of(tmp_path, "in.txt", PUBTATOR))
    assert document.text == "Gout in 𝛼 men Asthma too."
    assert document.annotations["pubtator"] == [
        Mention("Gout", ((0, 4),), "Disease", ("D1", "D2")),
        Mention("Asthma", ((14, 20),), "Disease", ("-1",)),
    ]
    write_documents([document], tmp_path / "out.pubtator")
    assert (tmp_path / "out.pubtator").read_text() == PUBTATOR


def test_taking_the_abstract_moves_its_spans(tmp_path):
    [document] = read(file_of(tmp_path, "in.txt", PUBTATOR), part=Part.ABSTRACT)
    assert (document.text, [m.spans for m in document.annotations["pubtator"]]) == ("Asthma too.", [((0, 6),)])


def test_a_span_that_does_not_fit_its_quote_is_reported_and_never_shifted(tmp_path):
    source = Source(file_of(tmp_path, "in.txt", PUBTATOR.replace("14\t20", "13\t19")))
    [document] = read_documents(source)
    assert document.annotations["pubtator"][1] == Mention("Asthma", (), "Disease", ("-1",))
    assert source.notes.kept[0].startswith("in.txt, line 4: the text at 13–19 is “ Asthm”, not “Asthma”")


def test_a_format_says_what_it_cannot_hold(tmp_path):
    assert write_documents([item(["gout"])], tmp_path / "out.pubtator") == {"mentions without a span": 1}


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = file_of(tmp_path, "out.pubtator", "before")
    with pytest.raises(InputError, match="one annotator"):
        write_documents([item(["gout"]), item(["gout"], ["gout"], id="2")], path)
    assert {found.name: found.read_text() for found in tmp_path.iterdir()} == {"out.pubtator": "before"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"id": 2, "text": "Gout"', "line 2: each line must be one JSON document"),
        ('{"id": 2}', "missing required field `text`"),
        ('{"id": 2, "text": "Gout", "annotations": {"a": [{"spans": [[0, 9]]}]}}', "does not lie within the text"),
        ('{"id": 2, "text": "Gout", "annotations": {"a": [{"spans": [[0, 2]], "text": "ut"}]}}', "“Go”, not “ut”"),
    ],
)
def test_a_bad_json_line_is_named(tmp_path, line, message):
    with pytest.raises(InputError, match=message):
        read(file_of(tmp_path, "in.jsonl", f'{{"id": 1, "text": "Fine"}}\n{line}\n'))


def test_json_from_other_programs_is_understood(tmp_path):
    line = '{"id": 2, "text": "Gout", "meta": {"split": " Training."}, "annotations": {"a": [{"spans": [["0", 4.0]]}]}}'
    expected = Document("2", "Gout", {"split": "train"}, {"a": [Mention("Gout", ((0, 4),))]})
    assert read(file_of(tmp_path, "in.jsonl", line)) == [expected]
