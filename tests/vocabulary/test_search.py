from random import Random

import pytest

from tests.builders import vocabulary_of
from vocabulary.loading import compiled_path
from vocabulary.lookup import Vocabulary
from vocabulary.search import Hit, search

TABLE = """id\tname\tsynonyms\ttypes\tdefinition
D1\tAlzheimer's Disease\tDementia, Alzheimer Type|Alzheimer Dementia\tDisease\tA dementia.
D2\tEarly-onset Alzheimer disease
D3\tMs\tD4 title
D4\tMultiple Sclerosis\tMS
D5\tBrain Tumor
D6\tOesophageal haemorrhage
D7\tTNF-α
D8\tbeta-Thalassemia
D9\tCoronary Arteries
D10\tAnemia
D11\tMénière disease
D12\tAnomia
"""


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return vocabulary_of(tmp_path_factory.mktemp("search"), TABLE, "t.tsv")


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("d4", "D4 D3"),
        ("MS", "D4 D3"),
        ("ms", "D3 D4"),
        ("alzh dis", "D1 D2"),
        ("disease, alzheimers", "D1 D2"),
        ("type dementia alz", "D1"),
        ("brain tumours", "D5"),
        ("tumour of the brain", "D5"),
        ("hemorrhage esoph", "D6"),
        ("oesoph haem", "D6"),
        ("tnf alpha", "D7"),
        ("TNFα", "D7"),
        ("β thal", "D8"),
        ("artery", "D9"),
        ("arterie", "D9"),
        ("meniere", "D11"),
        ("anemia", "D10 D12"),
        ("alzhiemer", "D1 D2"),
        ("multple scler", "D4"),
        ("multiple sclerosus", "D4"),
        ("multple sclerosus", ""),
        ("brain sclerosis", ""),
        ("", ""),
        ("%\0*(", ""),
        ("x " * 5000, ""),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_what_is_found_and_in_what_order(table, query, ids):
    assert [hit.id for hit in search(table, query)] == ids.split()


def test_a_concept_is_one_row_with_the_name_that_matched(table):
    assert search(table, "dement") == [
        Hit("D1", "Alzheimer's Disease", "Alzheimer Dementia", ["Disease"], "A dementia.")
    ]


def test_prefixes_find_what_reading_every_name_finds(tmp_path):
    random = Random(1)
    names = [["".join(random.choices("bcd", k=3)) for _ in range(random.randint(1, 4))] for _ in range(6000)]
    vocabulary = vocabulary_of(tmp_path, "id,name\n" + "".join(f"N{n},{' '.join(w)}\n" for n, w in enumerate(names)))
    for query in ("b", "bc d", "ddd bb c"):
        expected = {f"N{n}" for n, w in enumerate(names) if all(any(x.startswith(q) for x in w) for q in query.split())}
        assert {hit.id for hit in search(vocabulary, query, 6000)} == expected != set()


def test_every_sampled_mesh_name_and_id_comes_first(reference):
    mesh = Vocabulary(compiled_path(reference / "data/vocabularies/mesh-2024.tsv.gz"))
    for concept in map(mesh.base.file.concept, range(0, mesh.header.concepts, 97)):
        assert search(mesh, concept.name)[0].id == search(mesh, concept.id[5:])[0].id == concept.id
