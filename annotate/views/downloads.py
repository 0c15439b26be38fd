from collections import Counter
from collections.abc import Iterable, Iterator

from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from annotate.models import StudyVocabulary
from corpus.documents import Document
from corpus.formats import WRITERS
from vocabulary.naming import with_concept_names

_MEDIA_TYPES = {"jsonl": "application/jsonl", "csv": "text/csv"}
_PIECE_BYTES = 1 << 16


def corpus_download(
    request: HttpRequest, documents: Iterable[Document], vocabulary: StudyVocabulary | None, name: str, extension: str
) -> StreamingHttpResponse:
    # A vocabulary's names may be under a licence, so they go out only when they are asked for.
    if vocabulary and "names" in request.GET:
        documents = (with_concept_names(document, vocabulary.opened) for document in documents)
    if extension not in _MEDIA_TYPES:
        raise Http404
    return StreamingHttpResponse(
        _in_pieces(WRITERS[extension](documents, Counter())),
        content_type=f"{_MEDIA_TYPES[extension]}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"{slugify(name)}.{extension}")},
    )


def _in_pieces(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The server pays for each piece, and a document is a small one."""
    piece = bytearray()
    for chunk in chunks:
        piece += chunk
        if len(piece) >= _PIECE_BYTES:
            yield bytes(piece)
            piece.clear()
    yield bytes(piece)
