"""Real files of each format, against the counts that come with them."""

import shutil

import pytest

from corpus.documents import quote
from corpus.errors import InputError
from corpus.files import Source
from corpus.formats.reading import read_documents
from evaluation.agreement import measure_agreement
from tests.builders import read

# Documents, mentions, and how many of those have one span and several.
ANNOTATED = {
    "bioc-json/pubtator3.37026113_240614.json": (1, 33, 33, 0),
    "bioc-json/CRAFT-example.json": (1, 40, 36, 4),
    "bioc-json/elliptic-coordination.json": (1, 9, 7, 2),
    "bioc-json/everything-sentence.json": (1, 1, 0, 0),
    "bioc-json/abbr.json": (10, 18, 18, 0),
    # Its count of four leaves out the annotation of a whole document.
    "bioc-json/everything.json": (2, 5, 5, 0),
    "bioc-xml/teamtat-11773052_v0.xml": (1, 23, 23, 0),
    "bioc-xml/teamtat-3757249_v0.xml": (1, 557, 557, 0),
    "bioc-xml/CRAFT-example.xml": (1, 40, 36, 4),
    "bioc-xml/elliptic-coordination.xml": (1, 9, 7, 2),
    "bioc-xml/everything-sentence.xml": (1, 1, 0, 0),
    "bioc-xml/cdr-sample1.xml": (2, 22, 20, 2),
    "bioc-xml/abbr.xml": (10, 18, 18, 0),
    "brat/ncbi-PMID-10429004.ann": (1, 23, 23, 0),
    "brat/edsnlp-doc-1.ann": (1, 12, 11, 1),
    "brat": (5, 23 + 35 + 7 + 14 + 12, 90, 1),
    "conll/bconv-NCBIdevset.conll": (9, 74, 74, 0),
    "conll/elliptic-coordination.conll": (1, 9, 9, 0),
    "conll/labeling.trailing.conll": (1, 2, 2, 0),
    "conll/doccano-conll2003.conll": (2, 11, 11, 0),
    "doccano/relation-import.jsonl": (1, 4, 4, 0),
    "doccano/example_overlapping.jsonl": (1, 2, 2, 0),
    "doccano/legacy-annotations.jsonl": (2, 16, 16, 0),
    "doccano/legacy-labels.jsonl": (2, 11, 11, 0),
    "knowtator/craft/GO_BP.11532192.txt.knowtator.xml": (1, 24, 24, 0),
    "knowtator/craft/CL.11532192.txt.knowtator.xml": (1, 6, 5, 1),
    "knowtator/craft/GO_MF.11532192.txt.knowtator.xml": (1, 0, 0, 0),
    "knowtator/craft/MONDO.knowtator2.xml": (1, 79, 79, 0),
    "knowtator/ehost": (1, 4, 4, 0),
    "label-studio/frontend-named-entity.json": (1, 1, 1, 0),
    "label-studio/chart-review-sublabels.json": (2, 11, 0, 0),
    "pubtator/bconv-NCBIdevset-example.txt": (9, 74, 74, 0),
    "pubtator/cdr-sample1.txt": (2, 18, 18, 0),
    "pubtator/BC5CDR-example.txt": (1, 6, 6, 0),
    "pubtator/pubtator3.37026113_240614.pubtator": (1, 33, 33, 0),
    "pubtator/med_mentions.txt": (3, 115, 115, 0),
    "pubtator/tmVar.Normalization.txt": (158, 674, 674, 0),
}
# Records, and those with an abstract.
TEXTS = {
    "medline/pubmed_result1.txt": (1, 1),
    "medline/pubmed_result2.txt": (4, 4),
    "medline/single.nbib": (1, 1),
    # One of its five AB lines is empty.
    "medline/pmc_medlars.txt": (5, 4),
    "medline/eric_nbib.nbib": (1, 1),
    "pubmed-csv": (10 + 6 + 1, 0),
    "pubmed-xml": (15, 14),
    "ris/endnote.ris": (10, 8),
    "ris/zotero.ris": (10, 8),
    "ris/cochrane_refman.ris": (3, 3),
    "ris/eric_ovid.ris": (10, 10),
    "ris/example_multiline.ris": (3, 3),
    "../data/unlabelled/pubmed-queries.txt": (1000, 0),
}


@pytest.mark.parametrize("name", ANNOTATED)
def test_annotated_samples(reference, name):
    documents = read(reference / "samples" / name)
    found = [(d.text, mention) for d in documents for answer in d.annotations.values() for mention in answer]
    pieces = [len(mention.spans) for _, mention in found]
    assert (len(documents), len(found), pieces.count(1), sum(count > 1 for count in pieces)) == ANNOTATED[name]
    assert all(mention.text == quote(text, mention.spans) for text, mention in found if text and mention.spans)


@pytest.mark.parametrize("name", TEXTS)
def test_bibliographic_samples(reference, name):
    documents = read(reference / "samples" / name)
    assert (len(documents), sum("title_length" in document.meta for document in documents)) == TEXTS[name]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("label-studio/sdk-csv_test.json", "no text spans"),
        ("ris/example_bom.ris", "it holds no texts"),
        ("knowtator-iaa", "13 of 13 spans do not fit 11319941.txt"),
        ("eutils-replies/pubmed3.html", "<html> is none of the formats"),
    ],
)
def test_a_sample_that_cannot_be_read_says_why(reference, name, message):
    with pytest.raises(InputError, match=message):
        read(reference / "samples" / name)


def test_one_article_is_the_same_in_bioc_and_pubtator(reference):
    [first] = read(reference / "samples/bioc-json/pubtator3.37026113_240614.json")
    [second] = read(reference / "samples/pubtator/pubtator3.37026113_240614.pubtator")
    assert first.text == second.text
    assert [(m.spans, m.label) for m in first.annotations["bioc"]] == [
        (m.spans, m.label) for m in second.annotations["pubtator"]
    ]


def test_a_structured_abstract_keeps_its_labels_and_its_marked_up_words(reference):
    [record] = read(reference / "samples/pubmed-xml/biopython-pubmed4.xml")
    title = record.text[: record.meta["title_length"]]
    assert (record.id, " TERT " in title, record.text[len(title) :][:12]) == ("27797938", True, " OBJECTIVE: ")


def test_relations_are_counted_in_the_notes(reference):
    source = Source(reference / "samples/bioc-xml/cdr-sample1.xml")
    list(read_documents(source))
    assert list(source.notes) == ["cdr-sample1.xml: 4 relation(s) were not read."]


def test_each_brat_folder_is_an_annotator(reference):
    documents = read(reference / "data/multi-annotator/eco-collectf")
    assert (len(documents), {tuple(d.annotations) for d in documents}) == (30, {("A1", "A2", "D1", "M2")})
    first = next(d for d in documents if d.id == "results_18304349_s").annotations["A2"][0]
    assert (first.concepts, first.attributes["Category"]) == (("ECO:0000181",), "BioProc")


def test_knowtator_xml_alone_gives_knowtators_own_agreement(reference, tmp_path):
    for path in (reference / "samples/knowtator-iaa").glob("*.xml"):
        shutil.copy(path, tmp_path)
    levels = measure_agreement(read(tmp_path), None)
    assert [(pair.matches, pair.mentions) for level in ("span", "linked") for pair in levels[level].pairs] == [
        (192, 456),
        (175, 456),
    ]
