"""What a study adds to its vocabulary: concepts, synonyms, and clusters of concepts that count as one."""

import csv
import io
from collections import defaultdict

from msgspec import Struct

from corpus.files import Source
from corpus.sheets import guard, unguard
from vocabulary.concepts import Concept
from vocabulary.sources.table import COLUMNS, concept_of, read_rows


class Overlay(Struct, frozen=True, omit_defaults=True):
    # One with an id of the vocabulary adds its names to that concept. Any other is a local concept.
    concepts: tuple[Concept, ...] = ()
    clusters: tuple[tuple[str, ...], ...] = ()


NOTHING_ADDED = Overlay()


def read_overlay(source: Source) -> Overlay:
    """A vocabulary table in which the name is optional. Rows with the same `cluster` make one."""
    concepts = []
    clusters: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for line, guarded in read_rows(source, COLUMNS | {"cluster": ("cluster", "clusterid")}, needed=("id",)):
        cells = {field: unguard(cell) for field, cell in guarded.items()}
        if cells["name"] or cells["synonyms"]:
            concepts.append(concept_of(cells))
        elif not cells["cluster"]:
            raise source.error(f"{cells['id']} needs a name, synonyms or a cluster.", line)
        if cells["cluster"]:
            clusters[cells["cluster"].casefold()][cells["id"]] = None
    return Overlay(tuple(concepts), tuple(map(tuple, clusters.values())))


def write_overlay(overlay: Overlay) -> bytes:
    rows = [["id", "name", "synonyms", "definition", "cluster"]]
    rows += [[c.id, c.names[0], "|".join(c.names[1:]), c.definition, ""] for c in overlay.concepts]
    rows += [[member, "", "", "", str(n)] for n, cluster in enumerate(overlay.clusters, 1) for member in cluster]
    csv.writer(table := io.StringIO()).writerows(map(guard, row) for row in rows)
    return table.getvalue().encode("utf-8-sig")
