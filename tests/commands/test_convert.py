from datetime import UTC, datetime

import pytest

from tests.builders import VOCABULARY, file_of, read
from tests.mock_server import Reply

SEARCH = ("convert", "--search", "migraine", "--out", "found.jsonl")


def test_the_first_titles_for_each_term(goldsmith, pubmed, tmp_path):
    said = goldsmith(
        *SEARCH, "--search", "EKG", "--first", 2, "--without", "letter,editorial", "--part", "title"
    ).stderr
    found = read(tmp_path / "found.jsonl")
    assert [(d.text, d.meta["group"]) for d in found] == [
        ("Title 30", "migraine"), ("Title 20", "migraine"), ("Title 50", "EKG"), ("Title 40", "EKG")
    ]  # fmt: skip
    query = '(migraine) NOT ("letter"[pt] OR "editorial"[pt])'
    assert found[0].meta == {"group": "migraine", "query": query, "retrieved": datetime.now(UTC).date().isoformat()}
    assert (pubmed.forms[0]["sort"], pubmed.forms[0]["api_key"]) == ("pub_date", "our-key")
    assert "disclaimer" in said
    assert "an earlier term found were passed over" in said


def test_a_list_of_pmids_says_which_are_unknown(goldsmith, pubmed, tmp_path):
    file_of(tmp_path, "pmids.txt", "PMID\n7, https://pubmed.ncbi.nlm.nih.gov/5/\nPMID: 999\n7")
    assert "no record for the PMID 999" in goldsmith("convert", "--pmids", "pmids.txt", "--out", "found.csv").stderr
    assert [document.id for document in read(tmp_path / "found.csv")] == ["7", "5"]


def test_being_told_to_slow_down_is_waited_out(goldsmith, pubmed):
    answer, refusals = pubmed.replies["/esearch.fcgi"], [Reply(b'{"error":"API rate limit exceeded"}', 429)] * 2
    pubmed.replies["/esearch.fcgi"] = lambda form: refusals.pop() if refusals else answer(form)
    assert "Wrote 3 item(s)" in goldsmith(*SEARCH).stderr


@pytest.mark.parametrize(
    ("tool", "reply", "message"),
    [
        ("esearch", b"<eSearchResult><ERROR>Search Backend failed</ERROR></eSearchResult>", "Search Backend failed"),
        ("esearch", Reply(status=429), "answered 429"),
        ("esearch", Reply(status=400), "answered 400"),
        ("esearch", "esearch8.xml", "PubMed does not know “abcXYZ”"),
        ("efetch", "pubmed3.html", "a web page instead of its records"),
        ("efetch", b"<eFetchResult><ERROR>Empty id list</ERROR></eFetchResult>", "Empty id list"),
        ("efetch", b"<PubmedArticleSet><PubmedArticle>", "cut short"),
    ],
)
def test_an_error_reply_is_never_taken_for_no_hits(goldsmith, pubmed, reference, tmp_path, tool, reply, message):
    is_sample = isinstance(reply, str)
    pubmed.replies[f"/{tool}.fcgi"] = (
        (reference / "samples/eutils-replies" / reply).read_bytes() if is_sample else reply
    )
    said = goldsmith(*SEARCH, status=1).stderr
    assert (message in said, "our-key" in said, list(tmp_path.iterdir())) == (True, False, [])


def test_a_real_search_reply(goldsmith, pubmed, reference):
    pubmed.replies["/esearch.fcgi"] = (reference / "samples/eutils-replies/esearch1.xml").read_bytes()
    assert "migraine: 20 of 63 hit(s)" in goldsmith(*SEARCH, status=1).stderr


def test_one_annotator_of_a_brat_folder_as_pubtator(goldsmith, reference, tmp_path):
    folder = reference / "data/multi-annotator/eco-collectf"
    assert "PubTator holds one annotator" in goldsmith("convert", folder, "--out", "o.txt", status=1).stderr
    goldsmith("convert", folder, "--annotator", "D1", "--sample", 4, "--out", "o.txt")
    assert len(read(tmp_path / "o.txt")) == 4


def test_gold_without_spans_or_texts_is_scored_with_its_clusters(goldsmith, tmp_path):
    file_of(tmp_path, "v.csv", VOCABULARY)
    file_of(tmp_path, "texts.csv", "id,text\ns1,Breast cancer and migraine\n")
    file_of(tmp_path, "gold.csv", "item,concept,cluster\ns1,X:9,a\ns1,X:3,a\ns1,X:6,\n")
    goldsmith("recognize", "texts.csv", "--with", "dictionary", "--vocab", "v.csv", "--out", "run.xml")
    concept = goldsmith("score", "gold.csv", "run.xml", "--vocab", "v.csv", "--json")["systems"][0]["concept"]
    assert (concept["recall"], concept["precision"]) == (0.5, 0.5)
