import bz2
import gzip
import lzma

import pytest

from corpus.errors import InputError
from corpus.files import Source
from tests.builders import RRF, file_of, vocabulary_of, zip_of
from vocabulary.concepts import Concept, Origin
from vocabulary.loading import build_vocabulary, compiled_path
from vocabulary.lookup import Vocabulary
from vocabulary.reading import Selection

OBO = r"""format-version: 1.2
data-version: x/releases/2026-03-01/x.obo
ontology: x
default-namespace: disease
property_value: dc:title "An invented ontology" xsd:string

[Term]
id: X:1
name: gout \! acute {source="A"} ! a comment
alt_id: X:11
def: "A \"hot\" joint.\nOften the toe." [PMID:1]
synonym: "podagra" EXACT []
synonym: "arthritis" BROAD []
synonym: "toe pain" []
is_a: X:2 {source="A"} ! joint disease

[Term]
id: X:2
name: 2-{[amino]} joint disease

[Term]
id: X:3
name: obsolete podagra
is_obsolete: true
replaced_by: X:11

[Term]
id: X:4
name: obsolete humours
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""
GOUT = Concept("C1", ("Gout", 'Podagra, "classic"'), ("T047",), ("MSH",), ("C2",), (), "An arthritis.")
MESH = """<?xml version="1.0"?><!DOCTYPE DescriptorRecordSet [{}]><DescriptorRecordSet>
<DescriptorRecord><DescriptorUI>D1</DescriptorUI><DescriptorName><String>{}</String></DescriptorName>
</DescriptorRecord></DescriptorRecordSet>"""


def full_release():
    names = RRF["MRCONSO.RRF"].encode()
    first = {"2026AA/META/MRCONSO.RRF.aa.gz": gzip.compress(names[:70]), "2026AA/META/MRXW_ENG.RRF.gz": b"unread"}
    first["2026AA/META/MRCONSO.RRF.ab.gz"] = gzip.compress(names[70:])
    second = {
        f"2026AA/META/{name}.gz": gzip.compress(rows.encode()) for name, rows in RRF.items() if "CONSO" not in name
    }
    return zip_of(
        {"full/2026aa-1-meta.nlm": zip_of(first), "full/2026aa-2-meta.nlm": zip_of(second), "README.txt": "Hi"}
    )


@pytest.mark.parametrize("form", ["folder", "files", "zip", "full release", "unsorted"])
def test_umls_in_each_form(tmp_path, form):
    (folder := tmp_path / "META").mkdir()
    rows = RRF["MRCONSO.RRF"].splitlines(keepends=True)
    content = RRF | {"MRCONSO.RRF": "".join(rows[:2] + rows[3:] + rows[2:3])} if form == "unsorted" else RRF
    files = [file_of(folder, name, text) for name, text in content.items()]
    zipped = full_release() if form == "full release" else zip_of({f"2026AA/META/{n}": text for n, text in RRF.items()})
    paths = {"folder": [folder], "files": files[::-1], "unsorted": files}.get(form) or [
        file_of(tmp_path, "u.zip", zipped)
    ]
    header = build_vocabulary(map(Source, paths), tmp_path / "out")

    umls = Vocabulary(tmp_path / "out")
    assert (header.concepts, header.names, header.retired, header.origins[0].licensed) == (4, 5, 3, True)
    assert header.origins[0].version == ("2026AA" if form in ("zip", "full release") else "")
    assert umls.with_id("C1") == umls.with_id("C7") == GOUT
    assert (umls.with_id("C9").retired, umls.type_names(GOUT)) == (True, ["Disease or Syndrome"])


@pytest.mark.parametrize(
    ("selection", "concepts", "names"),
    [
        (Selection(("spa",)), 1, ("Gota",)),
        (Selection(("all",)), 4, ("Gout", "Gota", 'Podagra, "classic"')),
        (Selection(sources=("msh",), suppressed=True), 2, (*GOUT.names, "Gout NOS")),
    ],
)
def test_a_choice_of_umls_names(tmp_path, selection, concepts, names):
    header = build_vocabulary([Source(file_of(tmp_path, "u.zip", zip_of(RRF)))], tmp_path / "out", selection)
    assert (header.concepts, Vocabulary(tmp_path / "out").with_id("C1").names) == (concepts, names)


def test_a_source_that_umls_lacks_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"no source MESH\. It has: MSH, MSHSPA, NCI"):
        build_vocabulary(
            [Source(file_of(tmp_path, "u.zip", zip_of(RRF)))], tmp_path / "o", Selection(sources=("MeSH",))
        )


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress, lambda text: zip_of({"x": text})])
def test_obo(tmp_path, pack):
    ontology = vocabulary_of(tmp_path, pack(OBO.encode()), "download")
    loose = (("arthritis", "broad"), ("toe pain", "related"))
    gout = Concept(
        "X:1",
        ("gout ! acute", "podagra"),
        ("disease",),
        ("X",),
        ("X:2",),
        ("X:11",),
        'A "hot" joint. Often the toe.',
        loose,
    )
    assert ontology.with_id("X:1") == ontology.with_id("X:3") == gout
    assert (ontology.with_id("X:2").name, ontology.with_id("X:4").retired) == ("2-{[amino]} joint disease", True)
    assert ontology.named("arthritis") == ontology.named("obsolete humours") == ()
    assert ontology.header.origins == [Origin("X", "2026-03-01", "An invented ontology")]


def test_several_sources_make_one_vocabulary(tmp_path):
    table = "Code,Term\nX:1,Rich man&apos;s disease\nX:4,Humours\nY:1,Asthma\n"
    paths = [file_of(tmp_path, "x.obo", OBO), file_of(tmp_path, "ours.csv", table)]
    header = build_vocabulary(map(Source, paths), tmp_path / "out")
    merged = Vocabulary(tmp_path / "out")
    assert (header.sources, header.concepts) == (["X", "ours"], 4)
    assert merged.with_id("X:1").names == ("gout ! acute", "podagra", "Rich man's disease")
    assert merged.with_id("X:4").names == ("Humours",)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.csv", "id,name\nC1,Gout\nC2,\n", "v.csv, line 3: “C2” has no name"),
        ("v.csv", "id,name\n", "holds no concepts"),
        ("v.txt", "Gout\nAsthma\n", "nor a table whose header has “id” and “name”"),
        ("x.obo", OBO.replace("id: X:2\n", ""), r"x.obo, line 17: a \[Term\] needs one id"),
        ("x.obo", OBO.replace('"podagra"', "podagra"), "x.obo, line 12: .* quotation marks"),
        ("x.obo", OBO + "stray words", "x.obo, line 35: “stray words” is not of the form"),
        ("x.obo.gz", gzip.compress(OBO.encode())[:-20], "damaged or cut short"),
        ("x.obo.bz2", bz2.compress(OBO.encode())[:-20], "damaged or cut short"),
        ("MRCONSO.RRF", RRF["MRCONSO.RRF"][:-20], "MRCONSO.RRF, line 7: this row has 1[0-9] columns"),
        ("MRSTY.RRF", RRF["MRSTY.RRF"], "MRCONSO.RRF. Give that file too"),
        ("u.zip", zip_of(RRF)[:-30], "the zip is damaged"),
        ("u.zip", zip_of({"a.pdf": "a", "b.pdf": "b"}), "holds no RRF"),
        ("d.xml", MESH.format("", "Gout")[:-25], "d.xml, line 3: the XML is damaged or cut short"),
        ("d.xml", MESH.format("", ""), "d.xml, line 2: this record has no DescriptorName"),
        ("d.xml", MESH.format('<!ENTITY e SYSTEM "d.xml">', "&e;"), "loads no XML entity"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_source_names_its_place_and_leaves_nothing(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        build_vocabulary([Source(file_of(tmp_path, name, content))], tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(
    ("path", "live", "retired"),
    [
        ("data/vocabularies/doid.obo.gz", 13_982 - 2_481, 2_481),
        ("data/vocabularies/hp.obo.gz", 19_484 - 450, 450),
        ("data/vocabularies/medic-2012.tsv.gz", 11_915, 0),
        ("samples/obo/brenda-subset.obo", 1, 1),
        ("samples/obo/cio.obo", 44, 0),
        ("samples/obo/go.obo", 2, 0),
        ("samples/obo/hp.obo", 2, 0),
        ("samples/obo/taxrank.obo", 61, 0),
        ("samples/obo/uo.obo", 378, 0),
        ("samples/mesh-xml", 43 + 19 + 1, 0),
        ("samples/umls-rrf/invented", 8, 0),
        ("samples/umls-rrf/lexevs-air", 633, 0),
        ("samples/umls-rrf/scispacy", 2, 0),
    ],
)
def test_a_real_source_gives_its_published_counts(reference, path, live, retired):
    header = Vocabulary(compiled_path(reference / path)).header
    assert (header.concepts, header.retired) == (live, retired)


def test_real_mesh_records(reference):
    mesh = Vocabulary(compiled_path(reference / "samples/mesh-xml"))
    [calcimycin], [aeron] = mesh.named("A23187"), mesh.named("Aeron")
    assert (calcimycin.id, calcimycin.types, calcimycin.definition[:14]) == ("MESH:D000001", ("D03",), "An ionophorous")
    assert (aeron.types, aeron.parents[0], mesh.header.names) == (("D",), "MESH:D001286", 308 + 70 + 1)


def test_mesh_parents_come_from_the_tree_numbers(tmp_path):
    record = "<DescriptorRecord><DescriptorUI>{}</DescriptorUI><DescriptorName><String>{}</String></DescriptorName>"
    record += "<TreeNumberList><TreeNumber>{}</TreeNumber></TreeNumberList></DescriptorRecord>"
    records = record.format("D2", "Gout", "C05.550") + record.format("D1", "Joint Diseases", "C05")
    mesh = vocabulary_of(tmp_path, f"<DescriptorRecordSet>{records}</DescriptorRecordSet>", "desc2026.xml")
    gout = mesh.with_id("D2")
    assert (gout.parents, mesh.type_names(gout), mesh.header.origins[0].version) == (
        ("MESH:D1",),
        ["Joint Diseases"],
        "2026",
    )


def test_real_medic(reference):
    medic = Vocabulary(compiled_path(reference / "data/vocabularies/CTD_diseases.tsv.gz"))
    found = medic.with_id("DOID:0060395")
    assert (found.id, found.parents[0], medic.type_names(found)[0]) == (
        "MESH:C579849",
        "MESH:D002872",
        "Nervous System Diseases",
    )
    assert medic.header.origins[0].version == "6 Jun 2017"


def test_bioportals_table(tmp_path):
    table = "Class ID,Preferred Label,Synonyms,Obsolete,CUI\nhttp://example.org/1,Acne,pimples,false,C9\n"
    vocabulary = vocabulary_of(tmp_path, table + "http://example.org/2,Spots,,true,\n")
    assert [(c.id, c.name) for c in vocabulary.named("pimples")] == [("http://example.org/1", "Acne")]
    assert (vocabulary.named("spots"), vocabulary.with_id("http://example.org/2").retired) == ((), True)
