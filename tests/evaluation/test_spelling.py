import pytest

from corpus.documents import Mention
from evaluation.cleaning import Cleaner
from tests.builders import vocabulary_of
from vocabulary.loading import compiled_path
from vocabulary.lookup import Vocabulary


def spelled(typed, text="A title", vocabulary=None):
    """What the first step makes of it, and whether by itself."""
    step = next(Cleaner(vocabulary).clean(text, {"a": [Mention(typed)]}).steps, None)
    return step and (*step.after, step.applied)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("migrane", "migraine"),
        ("Migrain", "Migraine"),
        ("asprin", "aspirin"),
        ("hypertention", "hypertension"),
        ("myocardial infraction", "myocardial infarction"),
        ("VOMITTING", "VOMITING"),
        ("diarhea", "diarrhea"),
        ("ophtalmic artritis", "ophthalmic arthritis"),
    ],
)
def test_a_slip_is_mended_from_the_items_own_words(typed, meant):
    assert spelled(typed, f"On {meant.lower()}") == (meant, True)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("diabetis", "diabetes"), ("infaction", "infarction"), ("sumetryptan", "sumatriptan"), ("anaemia", "anemia")],
)
def test_a_less_certain_slip_is_proposed(typed, meant):
    assert spelled(typed, f"On {meant}") == (meant, False)


DIFFERENT = """
    hypotension/hypertension hypoglycemia/hyperglycemia macrocytic/microcytic dysphagia/dysphasia ileum/ilium
    abduction/adduction afferent/efferent lactase/lactose sulfate/sulfite arteritis/arthritis myosarcoma/myxosarcoma
    thoracotomy/thoracostomy diethyl/dimethyl osteoblast/osteoclast intercostal/intracostal anemia/anemic
    homocystine/homocysteine peroral/perioral BRCA1/BRCA2 tumors/tumor esotropia/exotropia
""".split()
CLOSE = """
    perineal/peroneal trial/trail casual/causal dystocia/dystonia benzyl/benzoyl inotropic/ionotropic
    pseudophakia/pseudoaphakia colonoscopes/colonoscopies Berger/Buerger stain/statin prednisone/prednisolone
""".split()


@pytest.mark.parametrize("pair", DIFFERENT + CLOSE)
def test_one_real_term_never_becomes_another_even_with_no_vocabulary_to_say_so(pair):
    for typed, other in (pair.split("/"), pair.split("/")[::-1]):
        assert spelled(typed, f"On {other}") in ({None} if pair in DIFFERENT else {None, (other, False)})


def test_a_word_of_the_item_or_of_the_vocabulary_is_never_touched(tmp_path):
    vocabulary = vocabulary_of(
        tmp_path, "id,name,types\nX:1,Galium aparine,Plant\nX:2,Gout,Disease\n", types=("Disease",)
    )
    assert spelled("galium", "On gallium") == ("gallium", True)
    assert spelled("galium", "On gallium", vocabulary) is None
    assert spelled("galium", "On gallium in galium") is None


def test_the_vocabulary_comes_after_the_item_and_only_for_a_whole_name(vocabulary):
    assert spelled("myocardial infarctoin", vocabulary=vocabulary) == ("myocardial infarction", True)
    assert spelled("migrane", vocabulary=vocabulary) == ("migraine", False)
    assert spelled("ovarian cancar", vocabulary=vocabulary) == ("ovarian cancer", False)
    assert spelled("ovarian cancar", "On cancan", vocabulary) == ("ovarian cancan", False)
    assert spelled("skin cancar", vocabulary=vocabulary) is None


def test_a_doubt_about_one_word_does_not_hold_up_another():
    steps = Cleaner(None).clean("Aspirin and diabetes", {"a": [Mention("asprin in diabetis")]}).steps
    assert [(*s.after, s.applied) for s in steps] == [("aspirin in diabetis", True), ("aspirin in diabetes", False)]


def test_no_name_of_one_real_vocabulary_is_changed_by_the_names_of_another(reference):
    medic, doid = (
        Vocabulary(compiled_path(reference / "data/vocabularies" / name))
        for name in ("medic-2012.tsv.gz", "doid.obo.gz")
    )
    names = [Mention(name) for number in range(doid.header.concepts) for name in doid.base.file.concept(number).names]
    steps = [step for step in Cleaner(medic).clean("", {"a": names}).steps if step.rule == "spelling" and step.applied]
    into_another = [
        s
        for s in steps
        if doid.named(s.after[0]) and not set(map(str, doid.named(s.after[0]))) & set(map(str, doid.named(s.before)))
    ]
    assert len(names) > 20_000
    assert into_another == []
