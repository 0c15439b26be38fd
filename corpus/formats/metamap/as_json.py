"""What `--JSONf` and `--JSONn` write."""

import re
from collections.abc import Iterator

from corpus.files import Source
from corpus.formats.checks import Record
from corpus.formats.metamap.model import Output, document_of
from corpus.json_streams import records

# On standard output, MetaMap's own command line comes first.
_START = re.compile(r'^\s*\{\s*"AllDocuments"\s*:', re.MULTILINE)


class _WithoutBanner(Source):
    def blocks(self) -> Iterator[str]:
        blocks = super().blocks()
        first = next(blocks)
        yield first[found.start() :] if (found := _START.search(first)) else first
        yield from blocks


def claims(source: Source) -> bool:
    return bool(_START.search("".join(source.opening(10))))


def read(source: Source) -> Iterator[Record]:
    for output in records(_WithoutBanner(source.path, source.name), "AllDocuments.item.Document", Output):
        yield 0, document_of(output, source)
