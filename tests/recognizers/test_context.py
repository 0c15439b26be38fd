"""What every recognizer takes from the text as a whole."""

import pytest

from recognizers import make_recognizer

ABSTRACT = "We followed them for a year. " * 11


@pytest.fixture(params=["dictionary", "mapper"])
def found(request, clinic):
    recognizer = make_recognizer(request.param, clinic)
    return lambda text: [(mention.text, *mention.concepts) for mention in recognizer.recognize(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("BCs: breast cancer (BC)", [("BCs", "breast"), ("breast cancer", "breast"), ("BC", "breast")]),
        ("Colon cancer (C-C)", [("Colon cancer", "colon"), ("C-C", "colon")]),
        ("Myotonic dystrophy (DM)", [("Myotonic dystrophy", "dystrophy"), ("DM", "dystrophy")]),
        ("Chronic migraine (CM)", [("Chronic migraine", "migraine"), ("CM", "migraine")]),
        ("Mass spectrometry (MS), and MS again", []),
        ("Migraine (UK)", [("Migraine", "migraine")]),
    ],
)
def test_a_short_form_means_what_the_text_says_it_does(found, text, expected):
    assert found(text) == expected


def test_a_definition_holds_only_in_its_own_text(found):
    found("Breast cancer (BC)")
    assert found("BC") == []


def test_a_short_acronym_is_trusted_in_a_title_but_not_in_an_abstract(found):
    assert found("MS in twins") == [("MS", "sclerosis")]
    assert found(ABSTRACT + "MS, HEX1 or COPD") == [("COPD", "lung")]


def test_an_abstract_vouches_for_an_acronym_by_naming_its_concept(found):
    assert found(ABSTRACT + "MI. Mitral regurgitation.") == [("MI", "mitral"), ("Mitral regurgitation", "mitral")]


@pytest.mark.parametrize("text", ["The disease", "non-hypertensive", "MS-DOS", "MS_0123", "", " .", "(AB)", "of"])
def test_general_words_denials_and_codes_name_nothing(found, text):
    assert found(text) == []


@pytest.mark.parametrize(
    "query",
    [
        '"Okafor MS"[Author]',
        "Migraine J[au]",
        "Cancer[jour]",
        "Okafor MS, Lund K",
        "MS Okafor",
        "breast AND disease",
        "Cancer. 2004 Jan;35(1):123",
    ],
)
def test_authors_and_journals_are_not_concepts(found, query):
    assert found(query) == []


def test_the_subject_of_a_query_is_still_found(found):
    assert found("Okafor MS[au] AND migraine[MeSH Terms] AND Relapsing MS") == [
        ("migraine", "migraine"),
        ("MS", "sclerosis"),
    ]


@pytest.mark.parametrize(
    "text", ["Migraine, MS and age", "Migraine MS", "Prior MS.", "After MS and falls", "MS Patients", "MS Prevention"]
)
def test_an_ordinary_word_beside_an_acronym_is_no_surname(found, text):
    assert ("MS", "sclerosis") in found(text)


def test_a_title_before_its_citation_is_still_read(found):
    assert found("Migraine in twins. Cancer 2004;35:123") == [("Migraine", "migraine")]


def test_an_acronym_that_can_be_no_word_may_be_in_lower_case(found):
    assert found("copd, ms and hex") == [("copd", "lung")]


@pytest.mark.parametrize("name", ["dictionary", "mapper"])
def test_in_a_text_of_capitals_all_is_only_a_word(vocabulary, name):
    recognize = make_recognizer(name, vocabulary).recognize
    assert [[m.text for m in recognize(text)] for text in ("MI IN ALL PATIENTS", "ALL")] == [["MI"], ["ALL"]]


@pytest.mark.parametrize(
    "rest",
    [
        "2005[dp]",
        "2003:2005 [dp]",
        "review[pt]",
        "randomized controlled trial[pt]",
        "english[la]",
        "smith[au]",
        "Smith J[au]",
        "Wu[au]",
        "li x[au]",
        "cancer ms [au]",
        "van der Cancer, M.S.[au]",
        "Cancer MS Jr[Author]",
        "MS Okafor[au]",
        "Cancer Mary[fau]",
        "Breast Cancer Res[ta]",
    ],
)
def test_a_tag_takes_only_its_own_term(found, rest):
    assert found(f"colon cancer {rest}") == [("colon cancer", "colon")]
