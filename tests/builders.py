"""Small values for tests."""

from corpus.documents import Document, Mention
from corpus.files import Source
from corpus.formats import Reading, read_documents
from vocabulary.loading import load_vocabulary

VOCABULARY = """id,name,synonyms,alt_ids,types
X:1,Myocardial infarction,heart attack|MI,X:91|OLD:1,Disease
X:2,Mitral insufficiency,MI|mitral regurgitation,,Disease
X:3,Breast cancer,"Neoplasms, Breast",,Disease
X:4,Ovarian cancer,,,Disease
X:5,Migraine,,,Disease
X:6,Aspirin,acetylsalicylic acid,,Drug
X:7,Trigeminal ganglion,,,Anatomy
X:8,Acute lymphoblastic leukemia,ALL,,Disease
X:9,Cancer,,,Disease
"""


def file_of(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def vocabulary_of(folder, table=VOCABULARY, types=()):
    return load_vocabulary(Source(file_of(folder, "vocabulary.csv", table)), types)


def read(path, **choices):
    return list(read_documents(Source(path), Reading(**choices)))


def listed(*phrases):
    return [Mention(phrase) for phrase in phrases]


def linked(text, *concepts):
    return Mention(text, concepts=concepts)


def marked(start, end, *concepts):
    return Mention("x" * (end - start), ((start, end),), concepts=concepts)


def item(*answers, id="1", text="A title"):
    """Each answer is a list of phrases or of mentions, by the annotators a, b, c and so on."""
    given = [[Mention(m) if isinstance(m, str) else m for m in answer] for answer in answers]
    return Document(id, text, {}, dict(zip("abcdefgh", given, strict=False)))
