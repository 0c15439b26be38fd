import pytest

from corpus.errors import InputError
from corpus.files import Source
from tests.builders import VOCABULARY, file_of, vocabulary_of
from vocabulary.loading import build_vocabulary, load_vocabulary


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


def test_a_subset_hides_names_but_still_knows_ids(tmp_path):
    drugs = vocabulary_of(tmp_path, types=["dr*"])
    assert (len(drugs.named("aspirin")), drugs.named("migraine"), drugs.with_id("X:5").name) == (1, (), "Migraine")


def test_an_unknown_type_lists_the_known_ones(tmp_path):
    with pytest.raises(InputError, match="Anatomy, Disease, Drug"):
        vocabulary_of(tmp_path, types=["Gene"])


def test_rows_with_one_id_make_one_concept(tmp_path):
    vocabulary = vocabulary_of(tmp_path, "CUI;Term\nC1;Gout\nC1;Podagra\n")
    assert vocabulary.with_id("C1").names == ("Gout", "Podagra")


def test_the_same_table_gives_the_same_bytes(tmp_path):
    for name, content in {"a": VOCABULARY, "b": VOCABULARY.encode("utf-16")}.items():
        build_vocabulary([Source(file_of(tmp_path, f"{name}.csv", content))], tmp_path / f"{name}.vocab")
    assert (tmp_path / "a.vocab").read_bytes() == (tmp_path / "b.vocab").read_bytes()


def test_a_malformed_table_names_its_line_and_leaves_nothing(tmp_path):
    source = Source(file_of(tmp_path, "v.csv", "id,name\nC1,Gout\nC2,\n"))
    with pytest.raises(InputError, match=r"v\.csv, line 3: “C2” has no name"):
        build_vocabulary([source], tmp_path / "v.vocab")
    assert [path.name for path in tmp_path.iterdir()] == ["v.csv"]


def test_a_compiled_file_that_is_cut_short_is_refused(tmp_path):
    build_vocabulary([Source(file_of(tmp_path, "v.csv", VOCABULARY))], path := tmp_path / "v.vocab")
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match="damaged or cut short"):
        load_vocabulary(Source(path))
