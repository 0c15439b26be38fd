import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.copies import ascii_copy, attached
from corpus.documents import Document, Mention
from corpus.errors import InputError
from corpus.traces import trace_in
from tests.builders import file_of, read


def found(document):
    return [(mention.text, mention.spans, *mention.concepts) for mention in document.annotations["metamap"]]


@pytest.mark.parametrize(
    ("name", "items", "mentions", "concepts", "has_text"),
    [
        ("metamap/mm2008-format-lung-cancer.xml", 1, 2, 2, True),
        ("metamap/mm2008-noformat-medline-input.xml", 1, 2, 2, True),
        ("metamap/mm2008-format-restrict-MSH.xml", 1, 5, 4, True),
        ("metamap/mm2008-fielded.mmi", 1, 12, 11, False),
        ("metamap/mm2020-spinal-tap.mmi", 1, 10, 10, False),
        ("metamap/mm2016-position-forms.mmi", 5, 10, 7, False),
        ("metamap/anaphylaxis.mmi", 1, 14, 3, False),
        ("metamap-lite/negated.json", 1, 2, 1, True),
        # It was run on the text with CRLF.
        ("metamap-lite/pancreatitis.json", 1, 88, 70, True),
        ("metamap-lite/pancreatitis.mmi", 1, 88, 70, True),
    ],
)
def test_real_output_gives_its_counts(reference, name, items, mentions, concepts, has_text):
    documents = read(reference / "samples" / name)
    links = [link for document in documents for link in found(document)]
    assert (len(documents), len(links), len({link[2] for link in links})) == (items, mentions, concepts)
    assert (all(spans for _, spans, _ in links), bool(documents[0].text), documents[0].meta) == (True, has_text, {})


def test_offsets_leave_out_the_medline_header(reference):
    [document] = read(reference / "samples/metamap/mm2008-noformat-medline-input.xml")
    assert (document.id, document.text, found(document)[0][1]) == ("MP:000345", "Lung Cancer", ((0, 11),))


def test_the_phrases_and_losing_candidates_are_a_trace(reference):
    [document] = read(reference / "samples/metamap/mm2008-format-restrict-MSH.xml", with_traces=True)
    phrases = trace_in(document).phrases
    assert (len(phrases), document.text[slice(*phrases[1].head)], phrases[1].mapping_score) == (6, "pneumonia", 0.827)
    assert [(one.name, one.fate) for one in phrases[1].candidates] == [("Pneumonia", "chosen"), ("Lung", "outranked")]


def test_each_form_of_an_mmi_position(reference):
    spans = {
        d.id: [link[1] for link in found(d)] for d in read(reference / "samples/metamap/mm2016-position-forms.mmi")
    }
    assert spans["3124119710"] == [((136, 143),), ((228, 234),)]
    assert spans["5538822"] == [((7059, 7064), (7073, 7078))]
    assert spans["5099124"] == [((1351, 1359),), ((1437, 1445),)]
    assert spans["23074497"] == [((4061, 4071), (4075, 4086)), ((4166, 4176), (4180, 4191))]


def test_lites_two_formats_agree_and_a_negation_is_kept(reference):
    folder = reference / "samples/metamap-lite"
    assert found(read(folder / "pancreatitis.json")[0]) == found(read(folder / "pancreatitis.mmi")[0])
    assert [m.attributes for m in read(folder / "negated.json")[0].annotations["metamap"]] == [{}, {"negated": True}]


@pytest.mark.parametrize("name", ["fever.json", "fever.mmi"])
def test_output_for_another_version_of_the_text_is_refused(reference, name):
    with pytest.raises(InputError, match=r"437 of 458 spans do not fit fever\.txt"):
        read(reference / "samples/metamap-lite" / name)


def test_a_folder_pairs_each_output_with_its_text(tmp_path):
    file_of(tmp_path, "gout.txt", "Bad gout")
    file_of(tmp_path, "gout.mmi", '00000000.tx|MMI|3.2|A|B gout|C1|[dsyn]|"Gout"-text-0-"gout"-NN-1|text|4/4|\n')
    file_of(tmp_path, "none.txt", "Nothing")
    file_of(tmp_path, "none.mmi", "")
    first, second = read(tmp_path)
    assert first.annotations == {"metamap": [Mention("gout", ((4, 8),), "", ("C1",), {"negated": True}, 0.0032)]}
    assert (second.id, second.annotations) == ("none", {"metamap": []})


def candidate(concept, score, *positions, negated="0"):
    places = [{"StartPos": str(start), "Length": str(length)} for start, length in positions]
    named = {"CandidateScore": str(-score), "CandidateCUI": concept, "CandidateMatched": f"Name of {concept}"}
    return named | {"ConceptPIs": places, "Negated": negated}


def phrase(text, start, *mappings):
    scored = [{"MappingScore": str(-score), "MappingCandidates": members} for score, *members in mappings]
    return {"PhraseText": text, "PhraseStartPos": str(start), "Candidates": [], "Mappings": scored}


# In the names of MetaMap 2016: a MEDLINE record whose abstract is wrapped, with tied and lower mappings.
OUTPUT = {
    "CmdLine": {"Command": "metamap16"},
    "Utterances": [
        {
            "PMID": "77",
            "UttText": "No lung or skin cancer.",
            "UttStartPos": "15",
            "Phrases": [
                phrase(
                    "No lung or skin cancer.",
                    15,
                    (900, candidate("C1", 800, (18, 4), (31, 6), negated="1")),
                    (900, candidate("C1", 800, (18, 4), (31, 6), negated="1"), candidate("C2", 700, (26, 4), (31, 6))),
                    (600, candidate("C3", 600, (31, 6))),
                )
            ],
        },
        {
            "PMID": "77",
            "UttText": "We saw gout.",
            "UttStartPos": "45",
            "Phrases": [phrase("We saw", 45), phrase("gout.", 58, (1000, candidate("C4", 1000, (58, 4))))],
        },
    ],
}
_MEMBERS = {"MappingCandidates": "Candidate"}


def as_xml(name, value):
    if isinstance(value, dict):
        value = "".join(as_xml(key, inner) for key, inner in value.items())
    elif isinstance(value, list):
        value = "".join(as_xml(_MEMBERS.get(name, name[:-1]), member) for member in value)
    return f"<{name}>{value}</{name}>\n"


BANNER = "/opt/public_mm/bin/SKRrun.16 metamap16.BINARY.Linux --lexicon db\n"
HEADER = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE MMOs PUBLIC "-//NLM//DTD MetaMap" "v5.dtd">\n'
XML = f"{HEADER}<MMOs>\n{as_xml('MMO', OUTPUT)}</MMOs>\n"
JSON = json.dumps({"AllDocuments": [{"Document": OUTPUT}]}, indent=2)


@pytest.mark.parametrize("content", [XML, BANNER + XML, JSON, BANNER + JSON])
def test_current_xml_and_json_give_the_best_mappings_once(tmp_path, content):
    [document] = read(file_of(tmp_path, "input.txt.out", content))
    assert (document.id, document.text) == ("77", "No lung or skin cancer. We saw gout.")
    assert found(document) == [
        ("lung cancer", ((3, 7), (16, 22)), "C1"),
        ("skin cancer", ((11, 22),), "C2"),
        ("gout", ((31, 35),), "C4"),
    ]
    assert [(m.score, m.attributes) for m in document.annotations["metamap"][:2]] == [
        (0.8, {"negated": True}),
        (0.7, {}),
    ]


def test_a_file_may_hold_an_xml_document_for_each_text(tmp_path):
    content = "".join(XML.replace(">77<", f">{number}<") for number in range(1, 301))
    assert [document.id for document in read(file_of(tmp_path, "out.xml", content))] == [*map(str, range(1, 301))]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (XML[:-8], "cut short"),
        (XML[:700] + XML, "cut short"),
        (XML.replace("We saw", "&secret;"), "damaged"),
        (XML.replace("-800", "high"), "not as MetaMap writes it"),
        (JSON[:-30], "cut short"),
        (
            '1|MMI|3.2|Gout|C1|[dsyn]|["Gout"-tx-1-"gout"-noun-0]|TX|4/4|\n1|MMI|3.2|Go',
            "line 2: .* not a whole MMI line",
        ),
    ],
)
def test_damaged_output_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(file_of(tmp_path, "output", content))


TEXT = " 😀 TNF-α in\r\nSjo\u0308gren’s café | Β cells"


def test_the_input_is_one_line_of_ascii(goldsmith, tmp_path):
    file_of(tmp_path, "in.jsonl", json.dumps({"id": "7", "text": TEXT}))
    goldsmith("convert", "in.jsonl", "--out", "in.sldi")
    assert (tmp_path / "in.sldi").read_text() == "7|TNF-alpha in  Sjogren's cafe / beta cells\n"
    file_of(tmp_path, "in.jsonl", json.dumps({"id": "7|8", "text": TEXT}))
    assert "would not come back" in goldsmith("convert", "in.jsonl", "--out", "in.sldi", status=1).stderr


@pytest.mark.parametrize("repeats_the_text", [True, False])
def test_what_was_found_in_the_ascii_copy_is_moved_onto_the_text(repeats_the_text):
    copy = ascii_copy(TEXT)[0]
    mentions = [
        Mention(words, ((at := copy.index(words), at + len(words)),)) for words in ("TNF-alpha", "Sjogren", "cafe")
    ]
    moved = attached(Document("7", copy * repeats_the_text, {}, {"metamap": mentions}), TEXT, pytest.fail)
    assert [TEXT[slice(*m.spans[0])] for m in moved.annotations["metamap"]] == ["TNF-α", "Sjo\u0308gren", "café"]


@given(st.text(), st.data())
def test_a_span_of_any_copy_leads_back_to_the_characters_that_made_it(text, data):
    copy, back = ascii_copy(text)
    assert (copy.isascii(), copy.isprintable(), "|" in copy) == (True, True, False)
    if copy:
        at = data.draw(st.integers(0, len(copy) - 1))
        assert copy[at] in ascii_copy("x" + text[slice(*back((at, at + 1)))])[0][1:]
