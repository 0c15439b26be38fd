"""Just enough about English medical words to tell two concepts from one with a shared word.

Every word is in its `corpus.words.word_form`: lower case and singular.
"""

import re

AND = re.compile(r" (?:and|&) ", re.IGNORECASE)
# A longer part of a line is more likely a clause than a concept.
MOST_WORDS = 5
# Expressions whose "and" is part of one name.
FIXED_PAIRS = frozenset(
    tuple(pair.split("+"))
    for pair in """
    head+neck foot+mouth hand+foot nose+throat sign+symptom obstetric+gynecology obstetric+gynaecology food+drug
    accident+emergency dilation+curettage dilatation+curettage incision+drainage labor+delivery labour+delivery
    history+physical hematoxylin+eosin haematoxylin+eosin lip+palate wear+tear pin+needle oral+maxillofacial
    research+development trial+error control+prevention health+human
    """.split()
)

PREPOSITIONS = frozenset("of in for with without to on by from after before during between among versus vs".split())

# A number or a letter after one of these picks a kind: "type 2".
NUMBERED = frozenset("type stage grade class phase group".split())

_BODY_PARTS = frozenset(
    """
    ankle anus arm artery back bladder blood bone bowel brain breast cervix chest colon ear elbow endometrium
    esophagus eye face foot gallbladder gut hair hand head heart hip intestine joint kidney knee larynx leg limb
    lip liver lung marrow mouth muscle nail neck nerve nose oesophagus ovary pancreas pelvis prostate rectum
    retina shoulder skin spine spleen stomach tendon testis throat thyroid tissue tongue tract uterus vein wrist
    """.split()
)
_ADJECTIVES = frozenset(
    """
    acute adult benign child early female high inner large late left long low lower major male malignant mild minor
    moderate outer persistent recurrent right severe short small transient upper
    """.split()
)
_ADJECTIVE_ENDING = re.compile(r"...(?:al|[ai]c|[ao]ry|ous|ive|ian|lar|ed|ile|oid)$|-$")
_NOUNS_LIKE_ADJECTIVES = frozenset(
    "survival withdrawal trial hospital steroid corticosteroid opioid antibiotic diuretic contraceptive".split()
)

# Nouns that say little alone, and so are often shared: "iron and folate deficiency".
SHARED_HEADS = frozenset(
    """
    abscess cancer carcinoma cyst damage deficiency disease disorder dysfunction failure fracture function infection
    injury insufficiency lesion malignancy metastasis neoplasm pain pressure replacement surgery toxicity transplant
    transplantation tumor tumour ulcer
    """.split()
)
# Nouns that apply to whatever stands before them, however complete: "asthma and COPD management".
TOPIC_HEADS = frozenset(
    """
    care control detection diagnosis education exacerbation gene incidence level management mutation outcome patient
    prevalence prevention prognosis prophylaxis rate receptor risk score screening symptom therapy treatment use
    """.split()
)

_COMPLETE = SHARED_HEADS | frozenset(
    """
    aids angina anxiety arrest aspirin asthma attack aura blocker copd cough death depression diabetes diarrhea
    diarrhoea dizziness ecg edema eeg ekg epilepsy fatigue fever flu gout headache hemorrhage heparin hiv
    hypertension hypotension infarction inflammation influenza inhibitor insulin fibrillation lupus migraine mri
    nausea obesity pregnancy seizure sepsis shock smoking stroke syncope syndrome vertigo vomiting warfarin
    """.split()
)
# Conditions that clinicians abbreviate. Other acronyms are as often a part or an agent: "LV and renal failure".
_COMPLETE |= frozenset(
    """
    acs adhd af aki ami ards cad chd chf ckd cva cvd dka dm dvt esrd gerd htn ibd ibs ihd mi ocd osa pe ptsd pvd ra
    sle stemi t2dm tb tia uti vte
    """.split()
)
_COMPLETE_ENDING = re.compile(
    r"..(?:itis|[oa]sis|oma|pathy|ia|ism|pnea|pnoea|[eo][cs]?tomy|plasty|scopy|graphy|gram"
    r"|olol|pril|sartan|statin|triptan|dipine|azole|mycin|cillin|mab|nib|formin|profen)$"
)


def is_modifier(word: str) -> bool:
    """Whether the word, beside "and", is probably waiting for a noun: "breast", "acute", "renal"."""
    if word in _BODY_PARTS or word in _ADJECTIVES:
        return True
    return bool(_ADJECTIVE_ENDING.search(word)) and word not in _NOUNS_LIKE_ADJECTIVES


def ends_a_concept(word: str) -> bool:
    """Whether a phrase that ends in the word names a condition, drug or procedure."""
    return word in _COMPLETE or bool(_COMPLETE_ENDING.search(word))


def is_designator(word: str) -> bool:
    """A letter or number that picks one of a series, as in "hepatitis B" or "type II"."""
    return bool(re.fullmatch(r"[a-z]\d*|\d+[a-z]?|[ivx]{1,4}", word))
