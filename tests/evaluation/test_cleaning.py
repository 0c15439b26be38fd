import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.cleaning import Change, clean_answers, clean_phrase
from tests.builders import item, linked, listed


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("  migraine ,", ["migraine"]),
        ("beta   blockers.", ["beta blockers"]),
        ("- aura", ["aura"]),
        ("2. aura", ["aura"]),
        ('"tension headache"', ["tension headache"]),
        ("(EKG", ["EKG"]),
        ("...", []),
        ("N/A", []),
        ("none.", []),
        ("3.type 2 diabetes", ["type 2 diabetes"]),
        ("(1) migraine", ["migraine"]),
        ("1- migraine", ["migraine"]),
        ("a) migraine", ["migraine"]),
        ("a beta blocker", ["beta blocker"]),
        ("chronic kidney disease (CKD)", ["chronic kidney disease"]),
        ("gout; renal failure;asthma", ["gout", "renal failure", "asthma"]),
        ("sumatriptan, migraine with aura, nausea", ["sumatriptan", "migraine with aura", "nausea"]),
        ("nausea, vomiting and diarrhoea", ["nausea", "vomiting", "diarrhoea"]),
        ("breast cancer, heart failure", ["breast cancer", "heart failure"]),
        ("type 1 and type 2 diabetes", ["type 1 diabetes", "type 2 diabetes"]),
        ("the trigeminal nerve", ["trigeminal nerve"]),
        ("A pilot study", ["pilot study"]),
        ("an EKG", ["EKG"]),
        ("Migraine and Heart Arrest", ["Migraine", "Heart Arrest"]),
        ("nausea and vomiting", ["nausea", "vomiting"]),
        ("the diabetes and the obesity.", ["diabetes", "obesity"]),
        ("breast and ovarian cancer", ["breast cancer", "ovarian cancer"]),
        ("hepatitis B and C", ["hepatitis B", "hepatitis C"]),
        ("head and neck cancer and obesity", ["head and neck cancer", "obesity"]),
    ],
)
def test_the_mechanical_rules(typed, expected):
    assert clean_phrase(typed, "A title", None)[0] == expected


@pytest.mark.parametrize("with_vocabulary", [False, True])
@pytest.mark.parametrize(
    "phrase",
    [
        "vitamin A",
        "a-fib",
        "a fib",
        "A antigen",
        "AN patients",
        "head and neck cancer",
        "head and neck",
        "signs and symptoms",
        "hand, foot and mouth disease",
        "asthma and COPD management",
        "diagnosis and treatment of migraine",
        "liver disease and failure",
        "headache, migraine",
        "leukemia, myeloid, acute",
        "diabetes mellitus, type 2",
        "brain, breast and prostate cancer",
        "iron, folate and zinc deficiency",
        "sumatriptan and rizatriptan efficacy",
        "t(9;22)",
        "1,25-dihydroxyvitamin D",
        "5-HT",
        "A beta 42",
        "hepatitis (HBV)",
        "CD4+",
        "ER-",
        "5'",
        "U.S.",
        "<5 mg",
        "1.5 T MRI",
        "lipoprotein (a)",
        "Graves' disease",
    ],
)
def test_a_whole_concept_is_left_whole(vocabulary, with_vocabulary, phrase):
    assert clean_phrase(phrase, "A title", vocabulary if with_vocabulary else None) == ([phrase], [])


@pytest.mark.parametrize(
    "phrase",
    [
        "breast and ovarian cancer",
        "Breast and Ovarian Cancers",
        "hereditary breast and ovarian cancer",
        "breast and ovarian cancer susceptibility",
        "breast and colon and ovarian cancer",
        "breast and/or ovarian cancer",
        "breast & ovarian cancer syndrome",
    ],
)
def test_a_shared_noun_is_never_lost(vocabulary, phrase):
    for known in (None, vocabulary):
        assert all("cancer" in part.lower() for part in clean_phrase(phrase, phrase, known)[0])


@given(st.lists(st.sampled_from([*"aA.,;-()'\"&+ \t", "the ", " and ", "gout", "renal ", "cancer", "1"])).map("".join))
def test_cleaning_ends_in_tidy_phrases_that_need_no_more(typed):
    for phrase in clean_phrase(typed, "", None)[0]:
        assert phrase == phrase.strip() != ""
        assert clean_phrase(phrase, "", None) == ([phrase], [])


def test_each_change_keeps_what_was_typed_and_names_its_rules():
    answers, changes = clean_answers(item(["the gout.", "asthma"], [linked("the gout", "X:1")]), None)
    assert answers == {"a": listed("gout", "asthma"), "b": [linked("the gout", "X:1")]}
    assert changes == [Change("a", "the gout.", ["gout"], ["spaces and punctuation", "determiner"])]
