import pytest

from corpus.errors import InputError
from recognizers import make_recognizer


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
