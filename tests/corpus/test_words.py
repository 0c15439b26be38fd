import pytest

from corpus.identifiers import linked_ids, parse_id
from corpus.words import name_key, phrase_key
from tests.builders import linked


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Beta-Blockers", "beta  blocker"),
        ("trigeminal ganglia", "Trigeminal Ganglion"),
        ("5-HT1B", "5HT1B"),
        ("beta blockers", "betablocker"),
        ("metastases", "metastasis"),
        ("diagnoses", "diagnosis"),
        ("headaches", "headache"),
        ("arteries", "artery"),
        ("viruses", "virus"),
        ("doses", "dose"),
        ("abscesses", "abscess"),
        ("vertebrae", "vertebra"),
        ("children", "child"),
        ("hearing aids", "hearing aid"),
        ("Crohn’s disease", "crohn's disease"),
        ("Me\u0301nie\u0300re", "Ménière"),
    ],
)
def test_case_spacing_and_number_do_not_make_another_phrase(first, second):
    assert phrase_key(first) == phrase_key(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("AIDS", "aid"),
        ("ER+", "ER-"),
        ("ALS", "AL"),
        ("type 1 2", "type 12"),
        ("hypotension", "hypertension"),
        ("<5 mg", ">5 mg"),
    ],
)
def test_phrases_that_mean_other_things_stay_apart(first, second):
    assert phrase_key(first) != phrase_key(second)


def test_a_name_is_found_without_its_accents_or_punctuation():
    assert name_key("Ménière's (disease)") == name_key("meniere diseases") == "meniere disease "


def test_joined_ids_are_separate_concepts_and_minus_one_is_none():
    assert linked_ids(linked("x", "D1| D2+OMIM:3", "-1", "not in the vocabulary")) == ["D1", "D2", "OMIM:3"]


def test_a_source_has_one_spelling():
    assert parse_id("msh:d001") == parse_id("MESH: D001") == ("MESH", "D001")
