from collections import Counter
from random import Random

import pytest

from corpus.documents import Document, Mention, quote
from corpus.errors import InputError
from corpus.formats.writing import write_documents
from corpus.parts import Part
from corpus.sampling import parse_shares
from corpus.sentences import sentences
from tests.builders import file_of, read


@pytest.mark.parametrize(
    "expected",
    [
        ["It was 1.5 mg (Fig. 2) vs. 3 mg in E. coli.", "p53 rose.", "Why?", "Nobody knows"],
        ["Smith et al. (2003) and J. Doe gave vitamin D.", "The U.S. Army did not."],
        ["A heading", "A text."],
    ],
)
def test_sentences(expected):
    text = "\n\n".join(expected) if expected[0] == "A heading" else " ".join(expected)
    assert [text[start:end] for start, end in sentences(text)] == expected


def test_a_sentence_never_ends_within_a_mention(tmp_path):
    mention = Mention("Hb. Kansas", ((12, 22),))
    write_documents(
        [Document("7", "A title Has Hb. Kansas. Rare.", {"title_length": 7}, {"a": [mention]})], tmp_path / "d.jsonl"
    )
    parts = read(tmp_path / "d.jsonl", part=Part.SENTENCES)
    assert [(d.id, d.text, d.meta["source"]) for d in parts] == [
        ("7.1", "A title", "7"),
        ("7.2", "Has Hb. Kansas.", "7"),
        ("7.3", "Rare.", "7"),
    ]
    assert parts[1].annotations == {"a": [Mention("Hb. Kansas", ((4, 14),))]}


def test_the_sentences_of_a_real_corpus_keep_every_mention_in_place(reference):
    parts = read(reference / "data/ncbi-disease/dev.pubtator.txt", part=Part.SENTENCES)
    assert sum(m.text == quote(d.text, m.spans) for d in parts for m in d.annotations["pubtator"]) == 787


@pytest.mark.parametrize(
    ("part", "texts"),
    [("both", ["Gout It hurts.", "Asthma"]), ("title", ["Gout", "Asthma"]), ("abstract", ["It hurts."])],
)
def test_a_tables_title_and_abstract(tmp_path, part, texts):
    path = file_of(tmp_path, "t.csv", "PMID,Title,Abstract\n1,Gout,It hurts.\n2,Asthma,NA\n")
    assert [d.text for d in read(path, part=Part(part))] == texts


@pytest.fixture
def corpus(tmp_path):
    rows = [f"{number},Title {number},{'ab'[number < 20]}\n" for number in range(100)]
    file_of(tmp_path, "shuffled.csv", "id,text,group\n" + "".join(Random(1).sample(rows, 100)))
    return file_of(tmp_path, "t.csv", "id,text,group\n" + "".join(rows))


def test_a_sample_depends_on_its_seed_and_not_on_the_order_of_the_file(corpus):
    def drawn(path, seed):
        return {d.id: d.meta["split"] for d in read(path, sample=10, split=(5, 0, 5), seed=seed)}

    assert drawn(corpus, 1) == drawn(corpus.with_name("shuffled.csv"), 1) != drawn(corpus, 2)
    assert Counter(drawn(corpus, 1).values()) == {"train": 5, "test": 5}


def test_a_sample_and_a_split_within_groups(corpus):
    documents = read(corpus, sample=20, split=(70, 15, 15), within_groups=True)
    expected = {(group, split): count for group in "ab" for split, count in {"train": 14, "dev": 3, "test": 3}.items()}
    assert Counter((d.meta["group"], d.meta["split"]) for d in documents) == expected


@pytest.mark.parametrize("seed", range(5))
def test_equal_texts_and_the_parts_of_one_source_share_a_split(tmp_path, seed):
    rows = "".join(
        f"{n},Title {n},We saw case {n}. {'It is rare.' if n % 2 else 'IT IS  RARE' if n < 6 else ''}\n"
        for n in range(12)
    )
    parts = read(
        file_of(tmp_path, "t.csv", f"id,title,abstract\n{rows}"), part=Part.SENTENCES, split=(1, 1, 1), seed=seed
    )
    assert len({(d.meta["source"], d.meta["split"]) for d in parts}) == 12
    assert len({d.meta["split"] for d in parts if "rare" in d.text.lower()}) == 1
    assert len({d.meta["split"] for d in parts}) == 3


def test_shares():
    assert [parse_shares(given) for given in ("70/15/15", "80% 20%", ".8, .1, .1")] == [
        (70, 15, 15),
        (80, 0, 20),
        (0.8, 0.1, 0.1),
    ]
    for wrong in ("70", "0/0/0", "a/b/c", "-1/2"):
        with pytest.raises(InputError, match="such as 70/15/15"):
            parse_shares(wrong)
