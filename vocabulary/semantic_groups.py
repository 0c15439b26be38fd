"""The UMLS semantic groups of McCray, Burgun and Bodenreider (2001), as the NLM keeps them."""

# Each group's abbreviation, its name, and the numbers of its semantic types.
_GROUPS = [
    ("ACTI", "Activities & Behaviors", [*range(51, 58), 64, 66]),
    ("ANAT", "Anatomy", [17, 18, *range(21, 27), 29, 30, 31]),
    ("CHEM", "Chemicals & Drugs", [103, 104, *range(109, 128), 129, 130, 131, 192, 195, 196, 197, 200]),
    ("CONC", "Concepts & Ideas", [*range(77, 83), 89, 102, 169, 170, 171, 185]),
    ("DEVI", "Devices", [74, 75, 203]),
    ("DISO", "Disorders", [19, 20, 33, 37, *range(46, 51), 184, 190, 191]),
    ("GENE", "Genes & Molecular Sequences", [28, *range(85, 89)]),
    ("GEOG", "Geographic Areas", [83]),
    ("LIVB", "Living Beings", [*range(1, 17), *range(96, 102), 194, 204]),
    ("OBJC", "Objects", [71, 72, 73, 167, 168]),
    ("OCCU", "Occupations", [90, 91]),
    ("ORGA", "Organizations", [*range(92, 96)]),
    ("PHEN", "Phenomena", [34, 38, *range(67, 71)]),
    ("PHYS", "Physiology", [32, *range(39, 46), 201]),
    ("PROC", "Procedures", [*range(58, 64), 65]),
]

# The ranges also take in types that older releases had, such as T110, Steroid.
GROUPS = {name: frozenset(f"T{number:03}" for number in numbers) for _, name, numbers in _GROUPS}
ABBREVIATIONS = {abbreviation: name for abbreviation, name, _ in _GROUPS}
