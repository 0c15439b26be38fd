import pytest

from corpus.errors import InputError
from corpus.files import Source
from tests.builders import RRF, VOCABULARY, file_of, vocabulary_of, zip_of
from vocabulary import hierarchy
from vocabulary.loading import build_vocabulary
from vocabulary.lookup import Vocabulary
from vocabulary.search import search

NAMES = ["Gout", "Arthritis", "Swollen toe", "Colchicine"]


@pytest.mark.parametrize(
    ("phrase", "ids"),
    [("Heart Attacks", ["X:1"]), ("breast neoplasm", ["X:3"]), ("MI", ["X:1", "X:2"]), ("heart", [])],
)
def test_a_name_is_found_in_any_case_number_or_inversion(vocabulary, phrase, ids):
    assert [concept.id for concept in vocabulary.named(phrase)] == ids


@pytest.mark.parametrize(("given", "found"), [("x:1", "X:1"), ("2", "X:2"), ("X:91", "X:1"), ("Y:2", None)])
def test_an_id_is_found_with_or_without_its_source_and_as_an_alternate(vocabulary, given, found):
    concept = vocabulary.with_id(given)
    assert (concept and concept.id) == found


def test_a_bare_number_that_two_sources_use_is_neither(tmp_path):
    assert vocabulary_of(tmp_path, "id,name\nOMIM:14,Gout\nDOID:14,Asthma\n").with_id("14") is None


@pytest.mark.parametrize(
    ("subset", "expected"),
    [
        ({"types": ("Disorders",)}, NAMES[:3]),
        ({"types": ("diso, -Findings",)}, NAMES[:2]),
        ({"types": ("-T047",)}, NAMES[2:]),
        ({"types": ("Amino Acid, Peptide, or Protein", "t03*")}, NAMES[2:]),
        ({"sources": ("nci",)}, NAMES[1:3]),
        ({"branches": ("C7",)}, NAMES[:3]),
        ({"branches": ("C1",), "sources": ("MSH",)}, NAMES[:1]),
    ],
)
def test_a_subset_narrows_names_and_searches_but_still_knows_every_id(tmp_path, subset, expected):
    narrowed = vocabulary_of(tmp_path, zip_of(RRF), "umls.zip", **subset)
    assert [name for name in NAMES if narrowed.named(name)] == expected
    assert [name for name in NAMES if search(narrowed, name[:4])] == expected
    assert [name for number, name in enumerate(NAMES, 1) if search(narrowed, f"C{number}")] == expected
    assert [narrowed.with_id(f"C{number}").name for number in range(1, 5)] == NAMES


@pytest.mark.parametrize(
    ("subset", "message"),
    [
        ({"types": ("Gene",)}, "Its types are: Anatomy, Disease, Drug"),
        ({"sources": ("NCI",)}, "Its sources are: vocabulary"),
        ({"branches": ("X:99",)}, "no concept 'X:99'"),
        ({"types": ("Drug",), "branches": ("X:1",)}, "No concept of the vocabulary is in all"),
    ],
)
def test_a_subset_that_does_not_fit_is_refused(tmp_path, subset, message):
    with pytest.raises(InputError, match=message):
        vocabulary_of(tmp_path, **subset)


def test_browsing_starts_from_what_has_no_parent_in_use(tmp_path):
    table = "id,name,types,parents\nX:1,Thing,Top,\nX:2,Disease,D,1\nX:3,Gout,D,X:2\nX:4,Stray,D,Y:9\n"
    for subset, tops in (({}, [("Thing", 1), ("Stray", 0)]), ({"types": ("D",)}, [("Disease", 1), ("Stray", 0)])):
        vocabulary = vocabulary_of(tmp_path, table, **subset)
        assert [(c.name, n) for c, n in hierarchy.numbered(vocabulary, hierarchy.tops(vocabulary))] == tops


def test_the_same_concepts_give_the_same_bytes(tmp_path):
    for name, content in {"a": VOCABULARY, "b": VOCABULARY.encode("utf-16")}.items():
        build_vocabulary([Source(file_of(tmp_path, "v.csv", content))], tmp_path / name)
    build_vocabulary([Source(tmp_path / "a")], tmp_path / "c")
    assert len({(tmp_path / name).read_bytes() for name in "abc"}) == 1


def test_a_compiled_file_that_is_cut_short_is_refused(tmp_path):
    build_vocabulary([Source(file_of(tmp_path, "v.csv", VOCABULARY))], path := tmp_path / "v.vocab")
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match="damaged or cut short"):
        Vocabulary(path)
