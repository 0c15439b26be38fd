import pytest

from corpus.documents import Mention
from corpus.errors import InputError
from recognizers import make_recognizer
from tests.builders import vocabulary_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Breast cancers and cancer", [("Breast cancers", "X:3"), ("cancer", "X:9")]),
        ("😀 𝛼\r\nheart-attack", [("heart-attack", "X:1")]),
        ("ALL in all children", [("ALL", "X:8")]),
        ("Pain in the breast. Cancer was found", [("Cancer", "X:9")]),
        ("MI, or mitral regurgitation", [("MI", "X:2"), ("mitral regurgitation", "X:2")]),
        ("Anticancer drugs", []),
        ("5-MI, MI-462 and Mis", []),
        ("Leukaemia, or acute lymphoblastic leukaemia", [("acute lymphoblastic leukaemia", "X:8")]),
        ("", []),
    ],
)
def test_the_longest_name_is_found_at_its_exact_place(vocabulary, text, expected):
    mentions = make_recognizer("dictionary", vocabulary).recognize(text)
    assert [(text[slice(*mention.spans[0])], *mention.concepts) for mention in mentions] == expected


def test_an_ambiguous_name_has_a_lower_score(vocabulary):
    assert [mention.score for mention in make_recognizer("dictionary", vocabulary).recognize("MI; aspirin")] == [0.5, 1]


def test_an_unknown_recognizer_lists_the_known_ones(vocabulary):
    with pytest.raises(InputError, match="Choose from: dictionary"):
        make_recognizer("oracle", vocabulary)


def found(vocabulary, text):
    return [(mention.text, *mention.concepts) for mention in make_recognizer("dictionary", vocabulary).recognize(text)]


@pytest.mark.parametrize(
    ("text", "concept", "score"),
    [
        ("renal disorders", "kidney", 4 / 8),
        ("breast carcinoma", "breast", 4 / 6),
        ("hypertensive", "pressure", 4 / 7),
        ("nephropathy", "kidney", 4 / 9),
        ("Tay-Sachs", "eponym", 4 / 7),
        ("cancer of the colon", "colon", 1),
    ],
)
def test_a_name_is_found_in_other_words_and_scores_less_the_more_they_differ(clinic, text, concept, score):
    assert make_recognizer("dictionary", clinic).recognize(text) == [
        Mention(text, ((0, len(text)),), concepts=(concept,), score=score)
    ]


def test_a_synonym_alone_is_not_enough(clinic):
    assert found(clinic, "a malignancy") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("breast and ovarian cancer", [("breast and ovarian cancer", "breast", "ovary")]),
        ("breast and/or ovarian cancer", [("breast and/or ovarian cancer", "breast", "ovary")]),
        ("breast/ovarian cancer", [("breast/ovarian cancer", "breast", "ovary")]),
        ("colon, breast, and ovarian cancers", [("colon, breast, and ovarian cancers", "colon", "breast", "ovary")]),
        ("in the breast, ovarian cancer", [("ovarian cancer", "ovary")]),
        ("age and ovarian cancer", [("ovarian cancer", "ovary")]),
        ("migraine and tension headache", [("migraine", "migraine"), ("tension headache", "tension")]),
    ],
)
def test_words_that_share_a_head_are_one_mention_of_several_concepts(clinic, text, expected):
    assert found(clinic, text) == expected


def test_a_mention_takes_in_its_subtype_but_not_its_severity(clinic):
    assert found(clinic, "X-linked recessive kidney disease type II; severe migraine disorder") == [
        ("X-linked recessive kidney disease type II", "kidney"),
        ("migraine disorder", "migraine"),
    ]


def test_a_definition_may_interrupt_a_name(clinic):
    assert found(clinic, "Tay-Sachs (TS) disease. TS is rare.") == [
        ("Tay-Sachs (TS) disease", "eponym"),
        ("TS", "eponym"),
    ]


def test_an_enzyme_is_not_its_deficiency(clinic):
    assert found(clinic, "Hexosaminidase (HEX) deficiency lowers HEX.") == [
        ("Hexosaminidase (HEX) deficiency", "enzyme")
    ]


def test_forgetting_states_changes_no_result(clinic, monkeypatch):
    monkeypatch.setattr("recognizers.dictionary.automaton._MOST_STEPS", 0)
    dictionary = make_recognizer("dictionary", clinic)
    assert [dictionary.recognize("renal disease")[0].concepts for _ in range(2)] == [("kidney",), ("kidney",)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hepatitis A, B, and C", [("hepatitis A, B, and C", "a", "b", "c")]),
        ("hepatitis B or C infection", [("hepatitis B or C", "b", "c")]),
        ("hepatitis A, B cells", [("hepatitis A", "a")]),
        ("hepatitis A and B cell lymphoma", [("hepatitis A", "a"), ("B cell lymphoma", "lymphoma")]),
        ("cancers of the lung and liver", [("cancers of the lung and liver", "lung", "liver")]),
        ("Alzheimer's in twins, Alzheimer's paper", [("Alzheimer's", "eponym")]),
    ],
)
def test_the_first_words_may_be_shared_or_the_last_left_out(tmp_path, text, expected):
    names = (
        "a,Hepatitis A\nb,Hepatitis B\nc,Hepatitis C\nlymphoma,B-cell lymphoma\nlung,Lung cancer\nliver,Liver cancer"
    )
    assert found(vocabulary_of(tmp_path, f"id,name\n{names}\neponym,Alzheimer disease"), text) == expected
