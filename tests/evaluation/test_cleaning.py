import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.errors import InputError
from evaluation.cleaning import RULES, Change, Cleaner, Correction, Deed, Step, edit_key
from tests.builders import linked, listed


def line(typed, text="A title", vocabulary=None, off=(), corrections=None):
    """The cleaned phrases, and what is proposed for them."""
    cleaned = Cleaner(vocabulary, off).clean(text, {"a": listed(typed)}, corrections)
    proposed = [step.after for step in cleaned.steps if not step.applied and not step.correction]
    return [mention.text for mention in cleaned.answers["a"]], proposed


@pytest.mark.parametrize(
    ("rule", "text", "typed", "expected"),
    [
        ("determiners", "Sumatriptan: a pilot study", "a pilot study", ["pilot study"]),
        ("determiners", "Sumatriptan: a pilot study", "the pilot study", ["pilot study"]),
        ("definitions", "Gout in Spain, 1990-2000", "Spain as target location", ["Spain"]),
        ("definitions", "Gout in Spain, 1990-2000", "1990-2000 as target decade", ["1990-2000"]),
        ("definitions", "Gout in Spain, 1990–2000", "1990-2000 as target decade", ["1990-2000"]),
        ("and", "Migraine and heart arrest", "Migraine and Heart Arrest", ["Migraine", "Heart Arrest"]),
        ("and", "Breast and Ovarian Cancer", "Breast and Ovarian Cancer", ["Breast Cancer", "Ovarian Cancer"]),
        # The paper names these two rules without an example.
        ("spelling", "Aspirin for migraine", "migrane", ["migraine"]),
        ("punctuation", "Aspirin for migraine", " migraine  ..", ["migraine"]),
    ],
)
def test_the_examples_of_the_2003_paper_each_by_a_rule_that_can_be_switched_off(rule, text, typed, expected):
    assert line(typed, text) == (expected, [])
    assert line(typed, text, off=[rule]) == ([typed], [])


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
        ("MI and heart failure", ["MI", "heart failure"]),
        ("1. gout 2. asthma 3. flu", ["gout", "asthma", "flu"]),
        ("a) vitamin D b) calcium c) zinc", ["vitamin D", "calcium", "zinc"]),
        ("* hypertension * hypotension", ["hypertension", "hypotension"]),
        ("aspirin\tmigraine headache", ["aspirin", "migraine headache"]),
        ("haemophilus (type b) vaccine", ["haemophilus (type b) vaccine"]),
        ("• gout • asthma", ["gout", "asthma"]),
        ("\uf0b7\tgout", ["gout"]),
        ("GOUT, ASTHMA, AND FLU", ["GOUT", "ASTHMA", "FLU"]),
        ("CKD (chronic kidney disease)", ["chronic kidney disease"]),
        ("hepatitis B and C", ["hepatitis B", "hepatitis C"]),
        ("head and neck cancer and obesity", ["head and neck cancer", "obesity"]),
    ],
)
def test_the_mechanical_rules(typed, expected):
    assert line(typed)[0] == expected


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
        "disease, Graves'",
        "LV and renal failure",
        "short trunk and extremities",
        "RNA, transfer, Asp",
        "decrease in weight, height, and pulse",
        "diabetes type 2. insulin",
        "10 - 20 mg",
        "2- and 3-hydroxy acids",
        "those with asthma",
        "A V dissociation",
    ],
)
def test_a_whole_concept_is_left_whole(vocabulary, with_vocabulary, phrase):
    assert line(phrase, "A title", vocabulary if with_vocabulary else None)[0] == [phrase]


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
        assert all("cancer" in part.lower() for part in line(phrase, phrase, known)[0])


@pytest.mark.parametrize(
    ("text", "typed", "proposed"),
    [
        ("A title", "gout, asthma", ["gout", "asthma"]),
        ("A title", "gout / asthma", ["gout", "asthma"]),
        ("A title", "asthma and COPD management", ["asthma management", "COPD management"]),
        ("A title", "diagnosis and treatment of migraine", ["diagnosis of migraine", "treatment of migraine"]),
        ("A title", "liver disease and failure", ["liver disease", "liver failure"]),
        ("Gout in Spanish men", "Spain as target location", ["Spain"]),
        ("Aspirin in prophylaxis", "aspirin as prophylaxis", ["aspirin"]),
        ("Diabetes in men", "diabetes (type 2)", ["diabetes"]),
        ("Diabetes in men", "diabetes (gestational)", ["diabetes"]),
        ("Fever in men", "fever - not present", ["fever"]),
        ("Headache in men", "headache (migraine)", ["headache"]),
    ],
)
def test_a_doubtful_change_is_only_proposed(text, typed, proposed):
    assert line(typed, text) == ([typed], [proposed])


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("Migraine headache in men", "headache, migraine"),
        ("Acute myeloid leukemia", "leukemia, myeloid, acute"),
        ("Aspirin as prophylaxis", "aspirin as prophylaxis"),
        ("Drugs in men", "drugs such as aspirin"),
        ("Gout in men", "gout as well as asthma"),
        ("Lipoprotein in men", "lipoprotein (a)"),
    ],
)
def test_nothing_is_proposed_against_the_text(text, typed):
    assert line(typed, text) == ([typed], [])


@pytest.mark.parametrize(
    "typed", ["EKG (a test of the heart)", "EKG = heart test", "EKG, i.e. heart test", "EKG: a heart test"]
)
def test_a_definition_that_the_text_lacks_is_dropped(typed):
    assert line(typed, "The EKG in athletes") == (["EKG"], [])


def test_of_a_name_and_its_abbreviation_the_texts_own_stays():
    assert line("MI (myocardial infarction)", "Aspirin after MI") == (["MI"], [])


PIECES = [*"aA.,;-()'\"&+/:•1 \t", "the ", " and ", " as ", "gout", "renal ", "cancer", "migrane", "2. ", "none"]
LINES = st.lists(st.sampled_from(PIECES), min_size=1).map("".join)


@given(LINES)
def test_cleaning_ends_in_tidy_phrases_that_need_no_more(typed):
    for phrase in line(typed, "Gout and migraine")[0]:
        assert phrase == phrase.strip() != ""
        assert line(phrase, "Gout and migraine")[0] == [phrase]


@settings(max_examples=500)
@given(LINES, st.sets(st.sampled_from(list(RULES))))
def test_whichever_rules_are_on_none_leaves_an_empty_phrase(vocabulary, typed, off):
    cleaned, proposed = line(typed, "Gout and migraine", vocabulary, off)
    assert all(map(all, [cleaned, *proposed]))


def test_an_unknown_rule_is_refused_with_the_names_of_the_rules():
    with pytest.raises(InputError, match="Choose from: bullets, punctuation"):
        Cleaner(None, ["spell"])


def test_each_change_keeps_what_was_typed_and_its_steps():
    given = {"a": listed("the gout.", "asthma", "gout, flu"), "b": [linked("the gout", "X:1")]}
    answers, [change], [held] = Cleaner(None).clean("A title", given)
    assert answers == {"a": listed("gout", "asthma", "gout, flu"), "b": [linked("the gout", "X:1")]}
    steps = [Step("punctuation", "the gout.", ["the gout"], True), Step("determiners", "the gout", ["gout"], True)]
    assert change == Change("a", "the gout.", ["gout"], steps)
    assert change.rules == ["punctuation", "determiners"]
    assert (held.cleaned, held.rules) == (["gout, flu"], [])


def verdict(rule, before, after, deed, own=(), **options):
    return {Step(rule, before, after, False).key: [Correction(1, deed, list(own), "Cora", **options)]}


def test_an_accepted_proposal_is_cleaned_further_whatever_its_case():
    accepted = verdict("lists", "gout, the flu", ["gout", "the flu"], Deed.ACCEPT)
    assert line("Gout, the flu.", corrections=accepted) == (["Gout", "flu"], [])


def test_a_refused_rule_does_not_come_back_after_another_has_worked():
    refused = verdict("punctuation", "the gout.", ["the gout"], Deed.REFUSE)
    assert line("the gout.", corrections=refused) == (["gout."], [])


def test_no_rule_changes_a_cleaners_wording():
    reworded = verdict("lists", "gout, flu", ["gout", "flu"], Deed.REWORD, ["the gout"])
    assert line("gout, flu", corrections=reworded) == (["the gout"], [])


@pytest.mark.parametrize("deed", [Deed.ACCEPT, Deed.REFUSE, Deed.REWORD])
def test_a_verdict_that_waits_changes_nothing(deed):
    waiting = verdict("lists", "gout, flu", ["gout", "flu"], deed, ["x"], waiting=True)
    waiting |= verdict("determiners", "the flu", ["flu"], deed, ["x"], waiting=True)
    assert [line(typed, corrections=waiting)[0] for typed in ("gout, flu", "the flu")] == [["gout, flu"], ["flu"]]


def test_edits_apply_in_the_order_in_which_they_were_made_and_so_never_loop():
    edits = {
        edit_key("gout"): [Correction(1, Deed.MERGE, ["podagra"], "Cora")],
        edit_key("podagra"): [Correction(2, Deed.EDIT, ["gout", "toe"], "Cora")],
    }
    assert [line(typed, corrections=edits)[0] for typed in ("the Gouts", "podagra")] == [["gout", "toe"]] * 2
