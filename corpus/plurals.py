"""The singular of an English or medical Latin noun.

A word that is not a noun may come out wrong ("does" gives "doe"). That is harmless, because
the result is only ever compared with other results and never shown.
"""

import re

_IRREGULAR = {
    "apices": "apex", "appendices": "appendix", "atria": "atrium", "calves": "calf", "cervices": "cervix",
    "children": "child", "cilia": "cilium", "corpora": "corpus", "cortices": "cortex", "crises": "crisis",
    "criteria": "criterion", "diverticula": "diverticulum", "feet": "foot", "foramina": "foramen",
    "ganglia": "ganglion", "genera": "genus", "halves": "half", "indices": "index", "irides": "iris",
    "lenses": "lens", "lice": "louse", "lives": "life", "matrices": "matrix", "men": "man",
    "meninges": "meninx", "mice": "mouse", "midwives": "midwife", "mitochondria": "mitochondrion",
    "ova": "ovum", "pancreases": "pancreas", "pelves": "pelvis", "phalanges": "phalanx",
    "phenomena": "phenomenon", "septa": "septum", "sera": "serum", "spectra": "spectrum",
    "teeth": "tooth", "testes": "testis", "varices": "varix", "viscera": "viscus", "wives": "wife",
    "women": "woman", "biases": "bias", "gases": "gas", "mosquitoes": "mosquito", "echoes": "echo",
    "stomachs": "stomach", "menses": "menses", "emboli": "embolus", "foci": "focus", "loci": "locus",
}  # fmt: skip

# These only look plural. Without its "s" each would be another word, or would collide with one.
_INVARIABLE = frozenset(
    """
    aids ards bias caries diabetes facies herpes lens mers news pancreas rabies sars scabies series sids species
    """.split()
)

_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(ss|us|sis|itis|[nrtvx]is)$", r"\1"),
        (r"(calorie|movie|zombie|^[dlpt]ie)s$", r"\1"),
        (r"ies$", "y"),
        (r"(ache|niche|psyche)s$", r"\1"),
        (r"(ss|x|ch|sh|zz)es$", r"\1"),
        (r"(stas|ias|ectas|lys|phys|es)es$", r"\1is"),
        (r"((?:^|over|mega|micro)dose|^[hnpr]ose|pose|glucose|hexose|cellulose)s$", r"\1"),
        (r"oses$", "osis"),
        (r"([ao]use|^f?use|(?:ab|mis|over|re|dis|diff|ref|exc)use)s$", r"\1"),
        (r"uses$", "us"),
        (r"s$", ""),
        (r"(?<=..)ae$", "a"),
        (r"omata$", "oma"),
        (r"(bacteri|clostridi)a$", r"\1um"),
        (r"zoa$", "zoon"),
        (r"(alveol|bacill|bronch|calcul|cocc|embol|fung|glomerul|menisc)i$", r"\1us"),
        (
            r"(na?ev|nucle|stimul|thromb|uter|vill)i$",
            r"\1us",
        ),
    )
]


def singular(word: str) -> str:
    """Take a lower-case word. One of three letters or fewer is more often an acronym ("als") than a plural."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) <= 3 or word[-1] not in "saei" or word in _INVARIABLE:
        return word
    for pattern, replacement in _RULES:
        if pattern.search(word):
            return pattern.sub(replacement, word)
    return word
