import gzip
import io

import pytest
from openpyxl import Workbook

from corpus.archives import refuse_above
from corpus.documents import Document, Mention
from corpus.errors import InputError
from corpus.files import Source
from corpus.formats.reading import Reading, read_documents
from corpus.formats.writing import write_documents
from corpus.parts import Part
from tests.builders import file_of, linked, read, vocabulary_of

ROWS = [
    ["id", "text", "group"],
    ["11", "Ménière’s disease, revisited", "ear"],
    ["12", "NA", "ear"],
    ["13", '=5" needles; a "lone quote', "needles"],
]
CLEAN = 'id,text,group\n11,"Ménière’s disease, revisited",ear\n12,NA,ear\n13,"=5"" needles; a ""lone quote",needles\n'
SEMICOLONS = (
    'id;text;group\n11;Ménière’s disease, revisited;ear\n12;NA;ear\n13;"=5"" needles; a ""lone quote";needles\n'
)


def workbook(rows):
    book = Workbook()
    for row in rows:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    for cell in (cell for row in book.active for cell in row if cell.data_type == "f"):
        cell.data_type = "s"
    book.save(saved := io.BytesIO())
    return saved.getvalue()


SAVED = {
    "clean.csv": CLEAN,
    "marked.csv": CLEAN.encode("utf-8-sig"),
    "wide.csv": CLEAN.encode("utf-16"),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac.csv": CLEAN.replace("\n", "\r"),
    "semicolons.csv": SEMICOLONS,
    "hinted.csv": f"sep=;\n{SEMICOLONS}",
    "titled.csv": f"Titles for the pilot,,\n,,\n{CLEAN},,\n\n",
    "capitals.CSV": CLEAN.replace("id,text,group", "PMID, Title ,Search Term"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "unquoted.tsv": "".join("\t".join(row) + "\n" for row in ROWS),
    "pasted": "".join("\t".join(row) + "\n" for row in ROWS),
    "book.xlsx": workbook(ROWS),
    "titled.xlsx": workbook([["Titles for the pilot"], [], *ROWS]),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, name):
    documents = read(file_of(tmp_path, name, SAVED[name]))
    assert [[document.id, document.text, document.meta["group"]] for document in documents] == ROWS[1:]


def test_columns_can_be_chosen_by_name_or_number(tmp_path):
    path = file_of(tmp_path, "t.csv", "Title,Abstract,Fold\nShort,Long,TEST\n")
    [document] = read(path, columns={"text": "abstract", "split": "3"})
    assert (document.id, document.text, document.meta) == ("1", "Long", {"split": "test"})


def test_a_table_without_a_header_keeps_its_first_row(tmp_path):
    path = file_of(tmp_path, "t.csv", "7,Asthma\n8,Gout\n")
    assert [(d.id, d.text) for d in read(path, columns={"id": "1", "text": "2"})] == [("7", "Asthma"), ("8", "Gout")]


def test_plain_lines_keep_their_commas_and_quotes(tmp_path):
    path = file_of(tmp_path, "t.txt", 'Headache, migraine\n\n"Aura, with\n  Gout, acute  \n')
    assert [d.text for d in read(path)] == ["Headache, migraine", '"Aura, with', "Gout, acute"]


def test_what_is_left_out_is_noted(tmp_path):
    source = Source(file_of(tmp_path, "t.csv", "id,text\n1,Gout\n2,\n1,Gout\n"))
    assert [document.id for document in read_documents(source)] == ["1"]
    assert list(source.notes) == [
        "t.csv, line 3: this row has no text, and was left out.",
        "t.csv, line 4: item 1 is in the file twice, and was read once.",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "", "t.csv: it is empty."),
        ("t.csv", "id,text\n", "it holds no texts"),
        ("t.csv", "id,text\n1,Headache, migraine\n", "line 2: this row has 3 cells but the table has 2 columns"),
        ("t.csv", 'id,text\n1,"Gout\n2,Asthma\n', "line 2: a quotation mark"),
        ("t.csv", "id,text\n1,Gout\n1,Asthma\n", "line 3: the id “1” was already used"),
        ("t.csv", "id,colour\n1,red\n", "not clear which column holds the text"),
        ("t.csv.gz", gzip.compress(b"id,text\n1,Gout\n")[:-9], "damaged or cut short"),
        ("t.xlsx", workbook(ROWS)[:200], "not an XLSX workbook"),
        ("t.pdf", b"%PDF-1.4\n" + bytes(range(256)) * 20, "not a text file"),
        ("t.txt", "x" * 1_000_001, "at most 1,000,000 characters"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_names_its_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(file_of(tmp_path, name, content))


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path):
    source = Source(file_of(tmp_path, "t.gz", gzip.compress(b"a" * 1001)))
    refuse_above(source, 1001)
    with pytest.raises(InputError, match="unpacks to more than"):
        refuse_above(source, 1000)


def mentions_of(documents):
    return [mention for document in documents for answer in document.annotations.values() for mention in answer]


@pytest.mark.parametrize("header", ["item,concept_id", "item,code", "item,id", "item,cui", "item,concept,cluster"])
def test_a_column_of_ids_holds_ids_of_any_shape(tmp_path, header):
    ids = ["J45", "J45.9", "RID77", "HP_0000007", "493.90", "718-7", "http://example.org/obo/A_4"]
    source = Source(file_of(tmp_path, "t.csv", header + "".join(f"\ns1,{concept}" for concept in ids)))
    [document] = read_documents(source)
    assert (document.id, mentions_of([document])) == ("s1", [linked("", concept) for concept in ids])
    assert list(source.notes) == []


def test_the_vocabulary_tells_an_id_from_a_name(tmp_path):
    vocabulary = vocabulary_of(tmp_path, "id,name\nJ45,Asthma\nV1,B12\n")
    source = Source(file_of(tmp_path, "t.csv", "item,concept\n1,J45\n1,B12\n1,493.90\n"))
    found = mentions_of(read_documents(source, is_id=vocabulary.with_id))
    assert found == [linked("", "J45"), Mention("B12"), linked("", "493.90")]
    assert "values such as “B12” were read as names" in source.notes.kept[0]


def test_a_name_in_a_cluster_is_reported(tmp_path):
    source = Source(file_of(tmp_path, "t.csv", "item,concept,cluster\n1,J45,a\n1,asthma,a\n"))
    assert [mention.text for mention in mentions_of(read_documents(source))] == ["", "asthma"]
    assert list(source.notes) == ["t.csv, line 3: “asthma” is not a concept's id, so it joins no cluster."]


@pytest.mark.parametrize(
    "table",
    [
        'id,text,start,end,concept\n1," Acne flares ",1,5,X:1\n',
        "id,text,start,end,concept\n1, Acne flares ,1,5,X:1\n",
        "id\ttext\tstart\tend\tconcept\n1\t Acne flares \t1\t5\tX:1\n",
        'id, text, start, end, concept\n1, " Acne flares ", 1, 5, X:1\n',
    ],
)
def test_a_text_with_offsets_stays_untouched(tmp_path, table):
    [document] = read(file_of(tmp_path, "t.csv", table))
    assert (document.text, mentions_of([document])[0].text) == (" Acne flares ", "Acne")


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.xlsx", "t.xml", "t.json"])
def test_outer_space_and_odd_ids_survive_a_round_trip(tmp_path, name):
    mentions = [Mention("acne ", ((6, 11),), concepts=("MESH:D1", "Y+2", "Z")), linked("", "J45")]
    documents = [Document("1", " Mild acne ", {}, {"a": mentions})]
    write_documents(documents, tmp_path / name)
    assert read(tmp_path / name) == documents


def test_a_row_that_does_not_fit_is_kept_without_its_span(tmp_path):
    source = Source(file_of(tmp_path, "t.csv", "id,text,mention,start,end\n1,Acne,Acne,0,4\n1,Acne,rash,2,9\n"))
    assert mentions_of(read_documents(source)) == [Mention("Acne", ((0, 4),)), Mention("rash")]
    assert "line 3: the span 2–9 does not lie within" in source.notes.kept[0]


def test_taking_a_title_whose_end_is_unknown_is_reported(tmp_path):
    source = Source(file_of(tmp_path, "t.csv", "id,text\n1,Acne. It is common.\n"))
    assert [document.text for document in read_documents(source, Reading(Part.TITLE))] == ["Acne. It is common."]
    assert "1 record(s) have no abstract or do not say where their title ends" in source.notes.kept[0]


def test_numbers_are_read_as_r_and_pandas_write_them(tmp_path):
    table = "id,text,mention,start,end,score\n1,Gout in men,Gout,0.0,4.0,NA\n1,Gout in men,NA,NA,NaN,0.5\n"
    [document] = read(file_of(tmp_path, "t.csv", table))
    assert document.annotations == {"table": [Mention("Gout", ((0, 4),)), Mention("NA", score=0.5)]}


def test_a_cell_that_is_no_number_is_named(tmp_path):
    with pytest.raises(InputError, match=r"line 2: the end must be a whole number, and not “4\.5”"):
        read(file_of(tmp_path, "t.csv", "id,text,mention,start,end\n1,Gout in men,Gout,0,4.5\n"))
