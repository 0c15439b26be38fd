from collections import Counter
from collections.abc import Iterable, Iterator

from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from annotate.models import Study
from annotate.models.contents import documents_for
from annotate.models.exports import ExportChoices
from corpus.formats.writing import WRITERS

_MEDIA_TYPES = {"jsonl": "application/jsonl", "csv": "text/csv"}
_PIECE_BYTES = 1 << 16


def corpus_download(
    request: HttpRequest, study: Study, content: str, number: int, extension: str
) -> StreamingHttpResponse:
    """The formats that lose nothing come at once, as a stream. The others are exports."""
    if extension not in _MEDIA_TYPES:
        raise Http404
    choices = ExportChoices(content, number, extension, with_names="names" in request.GET)
    name = f"{slugify(f'{study.name} {choices.title}')}.{extension}"
    return download_of(
        WRITERS[extension].write(documents_for(study, choices), Counter()), name, _MEDIA_TYPES[extension]
    )


def download_of(chunks: Iterable[bytes], name: str, media_type: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        _in_pieces(chunks),
        content_type=f"{media_type}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name)},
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
