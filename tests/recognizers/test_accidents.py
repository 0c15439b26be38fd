import pytest

from recognizers import make_recognizer
from tests.builders import MEDICINE, vocabulary_of

_NAMES = """renal,"Hypertension, Renal",,Disease
failure,Renal failure,,Disease
headache,Headache,,Disease
migraine,Migraine,"Headache, Migraine",Disease
diabetes,"Diabetes, Type 2",,Disease
hand,"Hand, Foot and Mouth Disease",,Disease
b,Hepatitis B,,Disease
c,Hepatitis C,,Disease
e,Hepatitis E,,Disease
vitamin,Vitamin A,,Disease
"""


@pytest.fixture(scope="module")
def recognizer(tmp_path_factory):
    return make_recognizer("dictionary", vocabulary_of(tmp_path_factory.mktemp("names"), MEDICINE + _NAMES))


def concepts(recognizer, text):
    return " ".join(concept for mention in recognizer.recognize(text) for concept in mention.concepts)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They had hypertension, renal failure and gout.", "pressure failure gout"),
        ("hypertension, renal stones", "pressure"),
        ("hypertension, renal or other stones", "pressure"),
        ("hypertension, renal, biliary or other stones", "pressure"),
        ("They had gout, headache, migraine.", "gout headache migraine"),
        ("Headache, Migraine", "migraine"),
        ("Hypertension, Renal; gout", "renal gout"),
        ("hypertension, renal in rats", "renal"),
        ("diabetes, type 2, and gout", "diabetes gout"),
        ("a hand, foot and mouth disease outbreak", "hand"),
    ],
)
def test_the_items_of_a_list_make_no_inverted_name(recognizer, text, expected):
    assert concepts(recognizer, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("take a vitamin a day", ""),
        ("is hepatitis a risk", ""),
        ("In Peru we gave rats with hepatitis a drug.", ""),
        ("hepatitis a vaccine", "hepatitis"),
        ("Hepatitis a vaccine AND child", "hepatitis"),
        ("Take vitamin A daily", "vitamin"),
    ],
)
def test_an_article_is_not_the_letter_of_a_name(recognizer, text, expected):
    assert concepts(recognizer, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hepatitis B and a rash", "b"),
        ("hepatitis B and C-reactive protein", "b"),
        ("hepatitis B or E. coli", "b"),
        ("hepatitis b and a", "b hepatitis"),
        ("hepatitis B and C-infected men", "b c"),
        ("Hepatitis B or C. Both are common.", "b c"),
    ],
)
def test_a_letter_that_belongs_to_the_next_word_is_not_coordinated(recognizer, text, expected):
    assert concepts(recognizer, text) == expected
