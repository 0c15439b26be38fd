from collections.abc import Sequence

from msgspec.structs import replace

from corpus.documents import Document, Mention
from corpus.seen import Seen
from evaluation.material import Output


def exposed(output: Output, item: Document, gold: Sequence[Mention], seen: Seen) -> Output:
    """The output, with what its model had seen of this item and of its gold."""
    return replace(output, trained_on=seen.knows_by(item), seen_gold=seen.places_in(gold, item.text))
