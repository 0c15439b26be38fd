"""Other words that a vocabulary may use for a word, each with MetaMap's distance.

The rules overgenerate. A variant counts only where it continues one of the vocabulary's names, which is the check.
"""

from functools import lru_cache

from corpus.words import name_form, name_key
from recognizers.english import CLOSED_CLASS

INFLECTION, SYNONYM, EXPANSION, DERIVATION = 1, 2, 2, 3

# Each part of a name key, with its distance, nearest first.
Variants = tuple[tuple[str, int], ...]

# Within a group, the earlier word is tried first.
_SYNONYM_GROUPS = """
    disease disorder; injury damage; neoplasm tumor cancer malignancy; cancer carcinoma;
    abnormality anomaly malformation defect; insufficiency failure; hemorrhage bleeding;
    hereditary familial inherited; 1 i; 2 ii; 3 iii; 4 iv;
    kidney renal; liver hepatic; heart cardiac; heart myocardial; lung pulmonary; brain cerebral; stomach gastric;
    skin cutaneous; eye ocular; bone osseous; mouth oral; nose nasal; muscle muscular; vision visual;
    nervous-system neurologic neurological; breast mammary; colon colonic; ovary ovarian; prostate prostatic;
    pancreas pancreatic; uterus uterine; artery arterial; vein venous; intestine intestinal bowel;
    urinary-bladder bladder; cognition cognitive; mental psychiatric; esophagus esophageal; retina retinal
"""
_SYNONYMS: dict[str, list[str]] = {}
for _group in _SYNONYM_GROUPS.split(";"):
    for _word in _group.split():
        _SYNONYMS.setdefault(name_form(_word), []).extend(name_key(other).strip() for other in _group.split())
# Where the vocabulary lacks the narrow word, the broad one is still true. The reverse is not.
_NARROWER = {
    "disease": "damage defect dysfunction toxicity",
    "disorder": "deficit disturbance dysfunction impairment",
    "hereditary": "dominant genetic recessive",
}
for _broad, _words in _NARROWER.items():
    for _word in _words.split():
        _SYNONYMS.setdefault(_word, []).append(_broad)

# An adjective's ending, and those of the nouns that it may come from.
_NOUN_ENDINGS = {
    "sive": ("sion",), "otic": ("osis",), "ptic": ("psy",), "etic": ("etes", "esis", "esia"), "itic": ("itis",),
    "ic": ("ia", "y", "icity", "e", "ism"), "ient": ("iency",), "atous": ("a",),
    "ical": ("ic",), "ogic": ("ogical",),
}  # fmt: skip
_SHORTEST_STEM = 4

# Greek compounds: "nephropathy" is "kidney disease".
_ORGANS = {
    "nephro": "kidney", "hepato": "liver", "neuro": "nervous system", "cardio": "heart", "oto": "ear",
    "vasculo": "vascular", "entero": "intestinal", "gastro": "stomach", "pneumo": "lung", "dermato": "skin",
}  # fmt: skip
_HARMS = ("pathy", "toxicity", "toxic")
_COMPOUNDS = {root + harm: f"{organ} disease" for root, organ in _ORGANS.items() for harm in _HARMS}


def closeness(distance: int) -> float:
    """MetaMap's variation value of one link: 1 for the word itself."""
    return 4 / (distance + 4)


def distance_of(score: float) -> int:
    return round(4 / score - 4)


@lru_cache(maxsize=1 << 16)
def variants_of(form: str) -> Variants:
    """The form itself comes first."""
    distances = {form: 0}
    if form not in CLOSED_CLASS or form == "i":
        for synonym in _SYNONYMS.get(form, ()):
            distances.setdefault(synonym, SYNONYM)
        for noun in _nouns_of(form):
            distances.setdefault(noun, DERIVATION)
        if form in _COMPOUNDS:
            distances[_COMPOUNDS[form]] = DERIVATION + SYNONYM
    return tuple((variant + " ", distance) for variant, distance in distances.items())


@lru_cache(maxsize=1 << 16)
def chained_variants_of(form: str) -> Variants:
    """Also the variants of those variants, and a noun's adjectives. Distances add along the way."""
    distances = {adjective + " ": DERIVATION for adjective in _adjectives_of(form)}
    for variant, so_far in variants_of(form):
        for further, distance in variants_of(variant.strip()):
            distances[further] = min(so_far + distance, distances.get(further, so_far + distance))
    return tuple(sorted(distances.items(), key=lambda entry: entry[1]))


_ADJECTIVE_ENDINGS = tuple(_NOUN_ENDINGS)


def _nouns_of(form: str) -> list[str]:
    if not form.endswith(_ADJECTIVE_ENDINGS):
        return []
    return [
        stem + ending
        for suffix, endings in _NOUN_ENDINGS.items()
        if (stem := form.removesuffix(suffix)) != form and len(stem) >= _SHORTEST_STEM
        for ending in endings
    ]


def _adjectives_of(form: str) -> list[str]:
    return [
        stem + suffix
        for suffix, endings in _NOUN_ENDINGS.items()
        for ending in endings
        if (stem := form.removesuffix(ending)) != form and len(stem) >= _SHORTEST_STEM
    ]
