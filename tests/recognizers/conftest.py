import pytest

from tests.builders import vocabulary_of

_CLINIC = """id,name,synonyms
breast,Breast cancer,
ovary,Ovarian cancer,
colon,Colon cancer,
cancer,Cancer,
infarct,Myocardial infarction,MI
mitral,Mitral regurgitation,MI
kidney,Kidney disease,
pressure,Hypertension,
eponym,Tay-Sachs disease,
disease,Disease,
dystrophy,Myotonic dystrophy,
enzyme,Hexosaminidase deficiency,HEX|HEX1
sclerosis,Multiple sclerosis,MS
lung,Chronic obstructive pulmonary disease,COPD
migraine,Migraine,
headache,Migraine headache,
tension,Tension headache,
epilepsy,"Epilepsy, Myoclonic, Juvenile",
"""


@pytest.fixture
def clinic(tmp_path):
    return vocabulary_of(tmp_path, _CLINIC, "clinic.csv")
