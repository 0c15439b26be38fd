import pytest

from corpus.traces import Fate
from recognizers import make_recognizer
from tests.builders import read
from vocabulary.loading import compiled_path
from vocabulary.lookup import Vocabulary

both = pytest.mark.parametrize("name", ["dictionary", "mapper"])


def candidates(recognizer, text):
    return [candidate for phrase in recognizer.trace(text).phrases for candidate in phrase.candidates]


def test_the_dictionary_gives_the_name_its_distance_and_the_names_that_lost(clinic):
    found = candidates(make_recognizer("dictionary", clinic), "renal disease; breast cancer")
    assert [(c.name, c.reasons["distance"], c.fate) for c in found] == [
        ("Kidney disease", 2, Fate.CHOSEN),
        ("Breast cancer", 0, Fate.CHOSEN),
        ("Cancer", 0, Fate.OUTRANKED),
    ]


@both
@pytest.mark.parametrize(
    ("text", "concept", "fate", "note"),
    [
        ("MS-DOS", "sclerosis", Fate.SET_ASIDE, "part of a code"),
        ("non-hypertensive", "pressure", Fate.SET_ASIDE, "after “non”"),
        ("Mass spectrometry (MS)", "sclerosis", Fate.SET_ASIDE, "defines MS as “Mass spectrometry”"),
        ("We waited. " * 30 + "MS", "sclerosis", Fate.SET_ASIDE, "must define a short acronym"),
        ("MI. Mitral regurgitation", "infarct", Fate.OUTRANKED, "ambiguous"),
        ("Breast cancer (BC)", "breast", Fate.CHOSEN, "defines BC as “Breast cancer”"),
    ],
)
def test_a_rule_about_the_whole_text_explains_itself(clinic, name, text, concept, fate, note):
    last = [c for c in candidates(make_recognizer(name, clinic), text) if c.concept == concept][-1]
    assert (last.fate, note in last.note) == (fate, True)


@both
def test_on_real_abstracts_the_chosen_candidates_are_the_mentions(reference, name):
    recognizer = make_recognizer(name, Vocabulary(compiled_path(reference / "data/vocabularies/medic-2012.tsv.gz")))
    for item in read(reference / "data/ncbi-disease/train.pubtator.txt")[:100]:
        chosen = [c for c in candidates(recognizer, item.text) if c.fate is Fate.CHOSEN]
        links = [(mention, concept) for mention in recognizer.recognize(item.text) for concept in mention.concepts]
        assert all(any(c.concept == concept and c.lies_in(m) for c in chosen) for m, concept in links)
        assert all(any(c.concept == concept and c.lies_in(m) for m, concept in links) for c in chosen)
