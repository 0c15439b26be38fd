"""Invented files, in the shapes that other tools write."""

import json

import pytest

from corpus.archives import refuse_above
from corpus.documents import Document, Mention
from corpus.errors import InputError
from corpus.files import Source
from corpus.formats.reading import read_documents
from tests.builders import file_of, linked, listed, read, zip_of

TEXT = "😀 TNF-α or TNF-α and gout"
SECOND = Mention("TNF-α", ((11, 16),))


def bioc(offset, length, passage=0):
    return f"""<collection><document><id>1</id><passage><offset>{passage}</offset><text>{TEXT}</text><annotation>
    <infon key="annotator">ann, bob</infon><infon key="identifier">GENE:</infon>
    <location offset="{offset}" length="{length}"/><text>TNF-α</text></annotation></passage></document></collection>"""


@pytest.mark.parametrize("place", [(11, 5), (15, 6), (211, 5, 200)], ids=["characters", "bytes", "from the passage"])
def test_bioc_offsets_in_either_convention_give_the_same_span(tmp_path, place):
    assert read(file_of(tmp_path, "b.xml", bioc(*place))) == [
        Document("1", TEXT, {}, {"ann": [SECOND], "bob": [SECOND]})
    ]


def test_a_span_that_fits_no_convention_is_reported(tmp_path):
    source = Source(file_of(tmp_path, "b.xml", bioc(13, 5)))
    assert next(read_documents(source)).annotations["ann"] == listed("TNF-α")
    assert "kept without its span" in source.notes.kept[0]


def test_label_studio_offsets_in_browser_units_and_its_skipped_tasks(tmp_path):
    region = {"start": 12, "end": 17, "text": "TNF-α"}
    results = [
        {"id": "r", "type": "labels", "to_name": "body", "value": region | {"labels": ["Gene"]}},
        {"id": "r", "type": "textarea", "from_name": "id", "value": region | {"text": ["NCBI:7124"]}},
        {"id": "r", "type": "choices", "from_name": "negated", "value": region | {"choices": ["yes"]}},
    ]
    annotations = [
        {"completed_by": {"id": 3, "email": "ann@example.org"}, "result": results},
        {"completed_by": 4, "result": [], "was_cancelled": True},
        {"completed_by": 5, "result": []},
    ]
    tasks = [{"id": 9, "data": {"body": TEXT, "notes": "x" * 99}, "annotations": annotations}]
    expected = Mention("TNF-α", SECOND.spans, "Gene", ("NCBI:7124",), {"negated": "yes"})
    path = file_of(tmp_path, "export.json", json.dumps(tasks, indent=1).encode("utf-16"))
    assert read(path) == [Document("9", TEXT, {}, {"user 3": [expected], "user 5": []})]


def test_label_studios_short_export(tmp_path):
    span = {"start": 0, "end": 4, "text": "Gout", "labels": ["Disease"]}
    rows = [{"id": 1, "text": "Gout", "annotator": n, "annotation_id": n, "label": [span][: n - 1]} for n in (1, 2)]
    [document] = read(file_of(tmp_path, "export.json", json.dumps(rows)))
    assert document.annotations == {"user 1": [], "user 2": [Mention("Gout", ((0, 4),), "Disease")]}


def test_a_doccano_zip_has_a_file_for_each_annotator(tmp_path):
    files = {
        "ann.jsonl": '{"id": 1, "text": "Gout", "label": [[0, 4, "D"]]}',
        "bob.jsonl": '{"id": 1, "text": "Gout", "label": []}',
    }
    [document] = read(file_of(tmp_path, "export.zip", zip_of(files)))
    assert document.annotations == {"ann": [Mention("Gout", ((0, 4),), "D")], "bob": []}


@pytest.mark.parametrize("offsets", ["6 10", "5 9"], ids=["CR counted", "CR not counted"])
def test_brat_with_windows_line_endings(tmp_path, offsets):
    files = {
        "train/d.txt": "Pain\r\nGout",
        "train/d.ann": f"T1\tDisease {offsets}\tGout\r\n",
        "dev/e.txt": "x",
        "dev/e.ann": "",
    }
    _, document = read(file_of(tmp_path, "brat.zip", zip_of(files)))
    assert document == Document(
        "d", "Pain\r\nGout", {"split": "train"}, {"brat": [Mention("Gout", ((6, 10),), "Disease")]}
    )


def test_annotators_copies_of_a_brat_text_must_be_the_same(tmp_path):
    files = {"a/d.txt": "Gout", "a/d.ann": "", "b/d.txt": "Gouts", "b/d.ann": ""}
    with pytest.raises(InputError, match=r"b/d\.txt: it differs from"):
        read(file_of(tmp_path, "brat.zip", zip_of(files)))


def test_each_text_file_of_a_zip_is_an_item_and_nothing_is_unpacked(tmp_path):
    files = {
        "x/../../a.txt": "One\nitem",
        "x/b.txt": "Two".encode("utf-16"),
        "__MACOSX/._b.txt": "junk",
        "x/README": "Hi",
    }
    assert [d.text for d in read(file_of(tmp_path, "texts.zip", zip_of(files)))] == ["One\nitem", "Two"]
    assert [path.name for path in tmp_path.parent.rglob("a.txt")] == []


def test_the_size_limit_counts_what_is_packed_twice(tmp_path):
    with pytest.raises(InputError, match="unpacks to more than"):
        refuse_above(Source(file_of(tmp_path, "a.zip", zip_of({"b.zip": zip_of({"c.txt": "x" * 10_000})}))), 5000)


def test_xml_loads_no_entity(tmp_path):
    secret = file_of(tmp_path, "secret.txt", "secret")
    document = bioc(11, 5).replace(TEXT, "&e;")
    with pytest.raises(InputError, match="loads no XML entity"):
        read(file_of(tmp_path, "b.xml", f'<!DOCTYPE collection [<!ENTITY e SYSTEM "{secret.as_uri()}">]>{document}'))


SHEETS = {
    "Google Forms": "Timestamp,Email Address,What is your specialty?,1. Gout in older men,2. Is asthma inherited?\n"
    'noon,a@example.org,ICU,"gout\nmen",asthma\nlate,b@example.org,GP,gout,\n',
    "Qualtrics": "StartDate,IPAddress,Q1,Q2_1,Q2_2\n"
    "Start Date,IP Address,Specialty,List the concepts - Gout in older men,"
    'List the concepts - Is asthma inherited?\n"{""ImportId"":1}","{""ImportId"":2}",checked,,\n'
    'noon,192.0.2.1,ICU,"gout\r\nmen",asthma\nlate,192.0.2.2,GP,gout,\n',
    "SurveyMonkey": "Collector ID;Gout in older men;Is asthma inherited?\n;Response;Open-Ended Response\n"
    '1;"gout\nmen";asthma\n1;gout;\n',
}


@pytest.mark.parametrize("tool", SHEETS)
def test_a_surveys_sheet_gives_titles_and_answers_and_nothing_about_the_people(tmp_path, tool):
    documents = read(file_of(tmp_path, "results.csv", SHEETS[tool]))
    first, second = documents[0].annotations
    assert documents == [
        Document("1", "Gout in older men", {}, {first: listed("gout", "men"), second: listed("gout")}),
        Document("2", "Is asthma inherited?", {}, {first: listed("asthma")}),
    ]


def answers_in(path):
    return {document.text: list(document.annotations.values()) for document in read(path)}


def test_the_boxes_of_one_question_make_one_answer(tmp_path):
    sheet = "Respondent ID,Collector ID,Acne in young men,,Rash after a fever,,\n,,Box 1,Box 2,Box 1,Box 2,Box 3\n"
    assert answers_in(file_of(tmp_path, "s.csv", sheet + "501,9,acne,men,,rash,fever\n")) == {
        "Acne in young men": [listed("acne", "men")],
        "Rash after a fever": [listed("rash", "fever")],
    }


def test_boxes_that_are_labelled_with_titles_are_items(tmp_path):
    sheet = "Collector ID,List the concepts,\n,Acne in young men,Rash after a fever\n9,acne,rash\n"
    assert answers_in(file_of(tmp_path, "s.csv", sheet)) == {
        "Acne in young men": [listed("acne")],
        "Rash after a fever": [listed("rash")],
    }


@pytest.mark.parametrize(
    "states", [("IP Address,True", "Survey Preview,True", "IP Address,False"), ("0,1", "1,1", "0,0")]
)
def test_previews_and_unfinished_responses_are_left_out(tmp_path, states):
    rows = "".join(f"{state},R_{number},acne\n" for number, state in enumerate(states))
    source = Source(file_of(tmp_path, "s.csv", f"Status,Finished,ResponseId,Acne in young men\n{rows}"))
    assert [list(document.annotations) for document in read_documents(source)] == [["R_0"]]
    assert source.notes.kept[1:] == [
        "s.csv, line 3: this response is a preview, a test or spam, and was left out.",
        "s.csv, line 4: this response was not finished, and was left out.",
    ]


def test_a_title_may_address_its_reader(tmp_path):
    titles = ["Is your heart at risk?", "What you should know about acne"]
    personal = ["Any comments?", "What is your current role?", "How long have you been practising?", "How old are you?"]
    sheet = ",".join(["Timestamp", *titles, *personal]) + "\nnoon" + ",x" * 6
    assert list(answers_in(file_of(tmp_path, "s.csv", sheet))) == titles


def test_a_table_of_item_concept_and_cluster_in_any_order(tmp_path):
    table = "Item,Concept,Cluster\ns1,C0235974,1\ns2,C0018099,\ns1,C0346647,1\ns3,,\ns2,type 2 diabetes,\n"
    clustered = [Mention(concepts=(cui,), attributes={"cluster": "1"}) for cui in ("C0235974", "C0346647")]
    assert {d.id: d.annotations["table"] for d in read(file_of(tmp_path, "gold.csv", table))} == {
        "s1": clustered,
        "s2": [linked("", "C0018099"), Mention("type 2 diabetes")],
        "s3": [],
    }


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('q1|"Smith J"[Author] | gout\nq2|NA\n', [("q1", '"Smith J"[Author] | gout'), ("q2", "NA")]),
        ('# Exported\nq1,"gout, acute"\nq2,diet\n', [("q1", "gout, acute"), ("q2", "diet")]),
        ("5,10-methylene\n1,25-dihydroxyvitamin D\n", [("1", "5,10-methylene"), ("2", "1,25-dihydroxyvitamin D")]),
        ("u7|10|gout\nu7|55|gout diet\n", [("1", "gout"), ("2", "gout diet")]),
        ("q1\tgout, acute\nq2\t=diet\n", [("q1", "gout, acute"), ("q2", "=diet")]),
        ("<i>E. coli</i> in gout\n[Gout in men].\n", [("1", "<i>E. coli</i> in gout"), ("2", "[Gout in men].")]),
        ("[Gout in men].\nAsthma\n", [("1", "[Gout in men]."), ("2", "Asthma")]),
    ],
)
def test_query_logs_and_titles_that_look_like_markup(tmp_path, content, expected):
    assert [(d.id, d.text) for d in read(file_of(tmp_path, "log.txt", content))] == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("b.xml", bioc(11, 5)[:-20], "line 3: the XML is damaged or cut short"),
        ("b.xml", bioc("x", 5), "is not a number"),
        ("b.json", '{"documents": [{"passages": [{"offset": 0, "text": "Gout"}]}, {"pass', "cut short after record 1"),
        ("d.jsonl", '{"text": "Gout", "label": [[0, "x", "D"]]}', "record 1 is not as this format should be"),
        ("d.ann", "T1 Disease 0 4 Gout\n", "line 1: .* joined by tabs"),
        ("c.conll", "Gout B-Disease\nhurts\n", "line 2: “hurts” does not end in a tag"),
        ("p.xml", "<html><body>Hi</body></html>", "<html> is none of the formats"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_file_names_its_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(file_of(tmp_path, name, content))


@pytest.mark.parametrize("spans", [[[3, 7], [11, 15]], [[3, 7]], [[2, 6], [10, 14]]])
def test_spans_without_words_take_the_convention_that_fits(tmp_path, spans):
    record = {"text": "😀 acne or rash", "label": [[*span, "D"] for span in spans]}
    [document] = read(file_of(tmp_path, "d.jsonl", json.dumps(record)))
    assert [mention.text for mention in document.annotations["doccano"]] == ["acne", "rash"][: len(spans)]


def test_label_studios_table(tmp_path):
    spans = '"[{""start"": 1, ""end"": 5, ""text"": ""Acne"", ""labels"": [""Disease""]}]"'
    table = f"annotation_id,annotator,id,label,lead_time,text\n1,4,9,{spans},2.5, Acne\n2,5,9,,1.5, Acne\n"
    assert read(file_of(tmp_path, "export.csv", table)) == [
        Document("9", " Acne", {}, {"user 4": [Mention("Acne", ((1, 5),), "Disease")], "user 5": []})
    ]


def test_a_note_spells_a_files_name_as_it_is(tmp_path):
    source = Source(file_of(tmp_path, "t.zip", zip_of({"a.txt": "Acne", "Guide.PDF": "x"})))
    list(read_documents(source))
    assert list(source.notes) == ["t.zip: 1 file(s) were not read: Guide.PDF."]
