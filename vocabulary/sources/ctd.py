"""The Comparative Toxicogenomics Database's MEDIC, and its chemicals, which have the same form."""

import re
from collections.abc import Iterator

from corpus.files import Source
from corpus.sheets import column_name
from vocabulary.concepts import Concept, Origin
from vocabulary.reading import Reading
from vocabulary.sources.table import concept_of, read_rows, values

_COLUMNS = {
    "id": ("diseaseid", "chemicalid"),
    "name": ("diseasename", "chemicalname"),
    "synonyms": ("synonyms", "meshsynonyms"),
    "alt_ids": ("altdiseaseids",),
    "types": ("treenumbers",),
    "parents": ("parentids",),
    "definition": ("definition",),
}
_CREDIT = "From the Comparative Toxicogenomics Database (CTD), MDI Biological Laboratory and NC State University."


def _top(source: Source) -> str:
    return "" if source.is_workbook else "".join(source.opening(50))


def claims(source: Source) -> bool:
    cells = set(map(column_name, re.split(r"[\t,;\r\n]", _top(source))))
    return any({f"{kind}name", f"{kind}id"} <= cells for kind in ("disease", "chemical"))


def read(source: Source, reading: Reading) -> Iterator[Concept]:
    top = _top(source)
    name = "CTD chemicals" if "chemicalid" in top.lower() else "MEDIC"
    created = re.search(r"Report created: \w+ (\w+) (\d+) .* (\d{4})", top)
    reading.credit(Origin(name, f"{int(created[2])} {created[1]} {created[3]}" if created else "", _CREDIT))
    # Every such file has a preamble and further columns, which deserve no note.
    for line, cells in read_rows(Source(source.path, source.name), _COLUMNS, needed=("id", "name")):
        if not cells["name"]:
            raise source.error(f"{cells['id']} has no name.", line)
        places = values(cells["types"])
        reading.type_names.update((place, cells["name"]) for place in places if len(place) <= 3)
        tops = "|".join(dict.fromkeys(place[:3] for place in places))
        yield concept_of(cells | {"types": tops, "alt_ids": cells["alt_ids"].replace("DO:DOID:", "DOID:")}, (name,))
