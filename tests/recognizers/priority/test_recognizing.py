from dataclasses import replace

import pytest

from corpus.documents import Document
from corpus.errors import InputError
from corpus.traces import Fate
from recognizers.priority import THRESHOLD
from recognizers.priority.calibration import Calibration
from recognizers.priority.recognizer import Priority
from recognizers.priority.training import train
from recognizers.trained import OtherVocabularyWarning
from tests.builders import MEDICINE, file_of, vocabulary_of


def found(recognizer, text):
    return [(mention.text, *mention.concepts) for mention in recognizer.recognize(text)]


@pytest.mark.parametrize(
    ("text", "published", "more"),
    [
        ("Liver cancers, hepatitis A", [("Liver cancers", "liver-cancer"), ("hepatitis A", "hepatitis")], []),
        ("a stromal tumour", [("stromal tumour", "gist")], []),
        ("gout in MS", [], [("gout", "gout"), ("MS", "sclerosis")]),
        ("head and neck cancer", [], [("head and neck cancer", "neck")]),
        ("Liver injury (LI): LI", [("Liver injury", "liver-injury")], [("LI", "liver-injury")] * 2),
        ("50 ms; liver, cancer", [], []),
    ],
)
def test_the_extended_model_finds_what_the_published_one_cannot(diseases, model, text, published, more):
    assert found(Priority(diseases, model, as_published=True), text) == published
    assert found(Priority(diseases, model), text) == published + more


@pytest.mark.parametrize("query", ["Rouse MS, Lund K", "Shock NW[au]", "Shock[Journal]", "liver AND cancer"])
def test_authors_field_tags_and_operators_make_no_disease(diseases, model, query):
    assert found(Priority(diseases, model), query) == []


def test_a_mention_has_the_pma_of_its_words_however_low_and_however_ambiguous(model, tmp_path):
    vocabulary = vocabulary_of(tmp_path, MEDICINE + "other,Liver cancer,,Disease\n", types=("Disease",))
    with pytest.warns(OtherVocabularyWarning, match="a different vocabulary,"):
        recognizer = Priority(vocabulary, model, as_published=True)
    scores = [mention.score for mention in recognizer.recognize("liver cancer, shock")]
    assert scores == [model.judge(["liver", "cancer"]).pma, model.judge(["shock"]).pma]


def test_a_long_form_that_only_its_short_form_reveals_is_judged_too(diseases, model):
    mentions = Priority(diseases, model).recognize("Multiple cerebral sclerosis (MS) recur. MS is rare.")
    assert len(mentions) == 3
    assert {mention.score for mention in mentions} == {model.judge(["multiple", "cerebral", "sclerosis"]).pma}


def test_a_mined_phrase_is_linked_by_the_mapper_or_else_set_aside(diseases):
    texts = [Document(str(n), f"{n}: Renal failure, blood flow; renal failure, blood flow.") for n in range(3)]
    recognizer = Priority(diseases, train(diseases, corpora=[("texts", texts)]))
    assert found(recognizer, "Renal failure and blood flow") == [("Renal failure", "kidney-failure")]
    linked, unlinked = (phrase.candidates[0] for phrase in recognizer.trace("Renal failure and blood flow").phrases)
    assert (linked.fate, unlinked.fate) == (Fate.CHOSEN, Fate.SET_ASIDE)
    assert "(R′)" in linked.note
    assert "no concept" in unlinked.note


def test_a_trace_gives_the_figures_behind_the_score(diseases, model):
    [phrase] = Priority(diseases, model).trace("In liver cancer").phrases
    [candidate], judged = phrase.candidates, model.judge(["liver", "cancer"])
    assert (phrase.span, phrase.head, candidate.name, candidate.score) == ((3, 15), (9, 15), "liver cancer", judged.pma)
    assert candidate.reasons == {
        "prob": judged.prob,
        "qual": judged.qual,
        "mahalanobis": judged.mahalanobis,
        "mapper": 1,
    }
    assert f"“cancer” p {judged.p[1]:.2f}, q {judged.q[1]:.2f}" in candidate.note


def test_a_phrase_is_judged_in_any_form_but_needs_a_word(model):
    assert model.judge(["Liver", "Cancers"]) == model.judge("liver cancer") == model.judge(["liver", "cancer"])
    for nothing in ([], [""], " - "):
        with pytest.raises(InputError, match="no word"):
            model.judge(nothing)


def test_the_command_warns_of_another_subset_or_overlay(goldsmith, tmp_path):
    file_of(tmp_path, "medicine.csv", MEDICINE)
    file_of(tmp_path, "texts.txt", "liver cancer")
    for name in ("podagra", "gouty arthritis"):
        file_of(tmp_path, f"{name}.csv", f"id,synonyms\ngout,{name}\n")
    own = ("--vocab", "medicine.csv", "--types", "Disease", "--overlay", "podagra.csv")
    goldsmith("train", "priority", *own, "--out", "model")

    def said(*options):
        return goldsmith("recognize", "texts.txt", "--with", "model", *options, "--out", "run.jsonl").stderr

    assert "Warning" not in said(*own)
    assert "Warning: the model was trained with a different overlay," in said(*own[:-1], "gouty arthritis.csv")
    assert "a different subset and overlay," in said(*own[:2])


def test_the_extended_model_keeps_a_name_of_the_class_that_it_doubts(diseases, model):
    doubting = replace(model, calibration=Calibration([0], [0.1]))
    assert Priority(diseases, doubting, as_published=True).recognize("shock")[0].score == 0.1
    assert Priority(diseases, doubting).recognize("shock")[0].score == THRESHOLD
    [candidate] = Priority(diseases, doubting).trace("shock").phrases[0].candidates
    assert (candidate.score, "Its PMA is 0.10" in candidate.note) == (THRESHOLD, True)
