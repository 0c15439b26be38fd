from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec

from corpus.documents import Document
from corpus.files import Source
from corpus.formats.bioc.model import COLLECTION, Article
from corpus.formats.bioc.reading import documents
from corpus.formats.bioc.writing import article_of
from corpus.formats.checks import Record
from corpus.json_streams import records, shape_of


def _path_to_articles(source: Source) -> str | None:
    """They may be in a collection, under "PubTator3", in a list, or one on each line."""
    paths = (path.rpartition(".") for path, kind in shape_of(source).items() if kind == "array")
    return next((above for above, _, key in paths if key == "passages" and not above.startswith("meta")), None)


def claims(source: Source) -> bool:
    return _path_to_articles(source) is not None


def read(source: Source) -> Iterator[Record]:
    return documents(((0, article) for article in records(source, _path_to_articles(source) or "", Article)), source)


def write(corpus: Iterable[Document], left_out: Counter[str]) -> Iterator[bytes]:
    yield msgspec.json.encode(COLLECTION)[:-1] + b',"documents":['
    for number, document in enumerate(corpus):
        yield (b",\n" if number else b"\n") + msgspec.json.encode(article_of(document))
    yield b"\n]}\n"
