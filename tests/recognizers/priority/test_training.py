import pytest

from corpus.documents import Document, Mention
from corpus.errors import InputError
from recognizers.priority import model as model_module
from recognizers.priority.model import PriorityModel
from recognizers.priority.recognizer import Priority
from recognizers.priority.reports import Doubt, Negatives
from recognizers.priority.training import train
from recognizers.trained import MAGIC
from tests.builders import MEDICINE, vocabulary_of
from vocabulary.concepts import Concept
from vocabulary.overlays import Overlay

ONLY_DISEASES = "".join(line for line in MEDICINE.splitlines(True) if "Protein" not in line)


def annotated(text, *phrases, concept="liver-cancer"):
    spans = [((text.index(phrase), text.index(phrase) + len(phrase)),) for phrase in phrases]
    return Document(text, text, {}, {"a": [Mention("", span, concepts=(concept,)) for span in spans]})


def test_the_subset_is_the_class_and_the_rest_are_the_negatives(model):
    report = model.report
    assert (report.names, report.short_names, report.other_names, report.negatives) == (42, 2, 41, Negatives.REST)
    assert model.judge(["thyroid", "cancer"]).pma > 0.8 > 0.3 > model.judge(["cancer", "kinase"]).pma


def test_any_class_can_be_learned(tmp_path):
    proteins = vocabulary_of(tmp_path, MEDICINE, types=("Protein",))
    found = Priority(proteins, train(proteins)).recognize("Liver kinase in liver cancer")
    assert [(mention.concepts, mention.score > 0.5) for mention in found] == [(("liver-kinase",), True)]


def test_a_wider_vocabulary_gives_its_other_concepts_even_under_other_ids(tmp_path):
    renumbered = "id,name,synonyms,types\n" + "".join(f"X{line}" for line in MEDICINE.splitlines(True)[1:])
    wider = vocabulary_of(tmp_path, renumbered.replace("Liver cancer,", "Liver cancer,hepatoma"), "wider.csv")
    model = train(vocabulary_of(tmp_path, ONLY_DISEASES), negatives=wider)
    assert (model.report.other_names, model.report.negatives) == (41, Negatives.VOCABULARY)
    assert model.trained_on.negatives.digest == wider.header.digest


def test_an_overlay_adds_to_the_class(tmp_path):
    overlay = Overlay((Concept("local", ("Brain fog",)), Concept("hsp", ("", "chaperone"))))
    model = train(vocabulary_of(tmp_path, MEDICINE, overlay=overlay, types=("Disease",)))
    assert {"brain fog ", "chaperone ", "heat shock protein "} <= set(model.phrases.names)
    assert model.trained_on.vocabulary.additions == 2


def test_without_other_concepts_the_negatives_are_the_texts_other_phrases(tmp_path):
    texts = [Document("1", "Older women with liver cancer, in clinical trials of new drugs")] * 2
    model = train(vocabulary_of(tmp_path, ONLY_DISEASES), corpora=[("texts", texts)])
    assert (model.report.other_names, model.report.negatives) == (3, Negatives.TEXT)
    assert [(used.name, used.items, used.annotated_items) for used in model.trained_on.corpora] == [("texts", 1, 0)]


def test_with_no_negatives_it_says_what_would_do(tmp_path):
    vocabulary = vocabulary_of(tmp_path, ONLY_DISEASES)
    with pytest.raises(InputError, match=r"--negatives.*--types.*--corpus"):
        train(vocabulary)
    with pytest.raises(InputError, match="only 0 name"):
        train(vocabulary, negatives=vocabulary)


def test_the_frequent_names_say_why_they_are_in_doubt_and_can_be_dropped(diseases, model):
    shock = model.report.frequent[0]
    assert (shock.name, shock.other_names, shock.doubts, shock.dropped) == (
        "Shock",
        4,
        (Doubt.OUTSIDE, Doubt.PART),
        False,
    )
    texts = [Document(str(n), f"{n}: Heat shock, and again heat shock.") for n in range(3)]
    reviewed = train(diseases, corpora=[("texts", texts)], verdicts={"shocks": True})
    assert (reviewed.report.frequent[0].texts, reviewed.report.frequent[0].dropped) == (3, True)
    assert list(reviewed.phrases.repeated) == ["heat shock "]
    assert Priority(diseases, reviewed).recognize("Shock, and heat shock") == []
    with pytest.raises(InputError, match="“chock” cannot be dropped"):
        train(diseases, verdicts={"chock": True})


def test_a_corpus_adds_the_names_that_it_marks_and_drops_those_that_it_passes_over(diseases):
    corpus = [annotated(f"{n}. Hepatic cancer, with a shock.", "Hepatic cancer") for n in range(2)]
    # Marks of another class say nothing about this one.
    corpus += [annotated(f"{n}. Gout and a chaperone.", "chaperone", concept="hsp") for n in range(2)]
    model = train(diseases, corpora=[("gold", corpus)])
    found = Priority(diseases, model).recognize("hepatic cancer, shock, gout, chaperone")
    assert [mention.concepts for mention in found] == [("liver-cancer",), ("gout",)]
    assert model.trained_on.corpora[0].annotated_items == 2
    assert "shock " in train(diseases, corpora=[("gold", corpus)], verdicts={"Shock": False}).phrases.names


def test_the_same_inputs_give_the_same_file_which_gives_the_same_scores(diseases, model, tmp_path):
    model.save(tmp_path / "a")
    train(diseases).save(tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    loaded = PriorityModel.load(tmp_path / "a")
    assert loaded.judge(["liver", "unheardof"]) == model.judge(["liver", "unheardof"])
    assert (loaded.trained_on, loaded.report) == (model.trained_on, model.report)


def test_a_file_that_is_changed_or_cut_anywhere_is_refused(model, tmp_path):
    model.save(path := tmp_path / "model")
    whole = path.read_bytes()
    for place in [*range(len(MAGIC), 80), *range(80, len(whole), 499), len(whole) - 1]:
        for content in (whole[:place], whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]):
            path.write_bytes(content)
            with pytest.raises(InputError, match="damaged or cut short"):
                PriorityModel.load(path)


def test_a_model_of_another_format_says_so(model, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(model_module, "FORMAT_VERSION", 99)
        model.save(tmp_path / "model")
    with pytest.raises(InputError, match="has format 99"):
        PriorityModel.load(tmp_path / "model")
