"""Small values for tests."""

import io
import zipfile

from corpus.documents import Document, Mention
from corpus.files import Source
from corpus.formats.reading import Reading, read_documents
from vocabulary.loading import compiled_path
from vocabulary.lookup import Vocabulary
from vocabulary.overlays import NOTHING_ADDED
from vocabulary.subsets import Subset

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


def vocabulary_of(folder, content=VOCABULARY, name="vocabulary.csv", overlay=NOTHING_ADDED, **subset):
    return Vocabulary(compiled_path(file_of(folder, name, content)), Subset(**subset), overlay)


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


def zip_of(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def _name_row(cui, name, language="ENG", status="S", source="MSH", suppress="N"):
    return f"{cui}|{language}|{status}|L1|PF|S1|Y|A1||||{source}|PT|1|{name}|0|{suppress}||\n"


# Invented rows in the form of the UMLS. C1 and C2 are each other's parent.
RRF = {
    "MRCONSO.RRF": "".join(
        [
            _name_row("C1", "Gota", "SPA", "P", "MSHSPA"),
            _name_row("C1", 'Podagra, "classic"'),
            _name_row("C1", "Gout", status="P"),
            _name_row("C1", "Gout NOS", suppress="Y"),
            _name_row("C2", "Arthritis", status="P", source="NCI"),
            _name_row("C3", "Swollen toe", status="P", source="NCI"),
            _name_row("C4", "Colchicine", status="P"),
        ]
    ),
    "MRSTY.RRF": "C1|T047|B2|Disease or Syndrome|AT1||\nC2|T047|B2|Disease or Syndrome|AT1||\n"
    "C3|T033|A2|Finding|AT1||\nC4|T116|A1|Amino Acid, Peptide, or Protein|AT1||\n",
    "MRREL.RRF": "".join(
        f"{first}|A1|AUI|{relation}|{second}|A2|AUI||R1||MSH|MSH|||N||\n"
        for first, relation, second in [
            ("C1", "PAR", "C2"),
            ("C1", "CHD", "C3"),
            ("C2", "PAR", "C1"),
            ("C3", "PAR", "C1"),
        ]
    ),
    "MRDEF.RRF": "C1|A1|AT1||MSHSPA|Una artritis.|N||\nC1|A1|AT1||MSH|An arthritis.|N||\n",
    "MRCUI.RRF": "C7|2020AA|SY|||C8|Y|\nC8|2021AA|SY|||C1|Y|\nC9|2020AA|RO|||C2|Y|\nC4|2020AA|SUBX|||||\n",
}


# Enough names for a model to learn that a name's last word tells its class.
_ORGANS = "breast colon kidney liver ovarian prostate retinal stomach thyroid".split()
_HEADS = {"Disease": "cancer failure injury fibrosis", "Protein": "receptor kinase transporter protease"}
MEDICINE = (
    "id,name,synonyms,types\n"
    + "".join(
        f"{organ}-{head},{organ} {head},,{kind}\n"
        for kind, heads in _HEADS.items()
        for head in heads.split()
        for organ in _ORGANS
    )
    + """shock,Shock,,Disease
gout,Gout,,Disease
sclerosis,Multiple sclerosis,MS,Disease
hepatitis,Hepatitis A,,Disease
neck,Head and neck cancer,,Disease
gist,"Tumor, Stromal",,Disease
pressure,Hypertension,,Disease
hsp,Heat shock protein,Shock receptor|Shock kinase|Shock protease,Protein
breast-protein,Breast cancer receptor,Shock,Protein
"""
)
