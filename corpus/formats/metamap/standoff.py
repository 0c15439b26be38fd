"""The outputs that do not repeat their text: MMI lines, and MetaMap Lite's JSON. It may lie beside them as ID.txt."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import PureWindowsPath

from msgspec.structs import replace

from corpus.documents import Document
from corpus.files import Source
from corpus.formats.checks import Record, gathered
from corpus.formats.metamap import lite_json, mmi
from corpus.formats.metamap.model import ANNOTATOR, NO_ID
from corpus.formats.standoff import beside, fit, whole_text

_Read = Callable[[Source], Iterator[Record]]
_OF_OUTPUTS = (".mmi", ".json", ".out")


def claims(files: Sequence[Source]) -> bool:
    return any(map(_reader, files if len(files) == 1 else (file for file in files if file.extension in _OF_OUTPUTS)))


def _reader(file: Source) -> _Read | None:
    # Any file may come here, so its bytes must give some sign before it is read as text.
    start = b"" if file.is_zip else file.start.replace(b"\0", b"")
    if b"evlist" in start and lite_json.claims(file):
        return lite_json.read
    return (
        mmi.read if any(kind in start for kind in (b"|MMI|", b"|MM|", b"|AA|", b"|UA|")) and mmi.claims(file) else None
    )


def read(files: Sequence[Source], source: Source) -> Iterator[Record]:
    texts = {file.base_name: file for file in files if file.extension == ".txt" and len(files) > 1}
    for file in (file for file in files if file.extension in _OF_OUTPUTS or len(files) == 1):
        if reader := _reader(file):
            found = gathered(reader(file), file)
        elif file.start.strip() in (b"", b"[]"):
            found = iter([(0, Document("", "", {}, {"": []}))])
        else:
            raise file.error("it is among MetaMap's output files, and is neither MMI lines nor MetaMap Lite's JSON.")
        for line, document in found:
            key, *names = _id_and_text_names(document.id, file)
            own = (texts.pop(name, None) or beside(file, name) for name in names if name != file.base_name)
            yield line, _with_text(replace(document, id=key), file, line, next(filter(None, own), None))
    if texts:
        source.note(f"{len(texts):,} text file(s) have no output, and were not read: {', '.join(list(texts)[:10])}.")


def _id_and_text_names(given: str, file: Source) -> tuple[str, ...]:
    """The given id may be a real one, the path of the input file, or a filler."""
    stem = file.base_name.partition(".")[0]
    if not NO_ID.fullmatch(given):
        return given, f"{given}.txt"
    key = PureWindowsPath(given).stem if given.endswith(".txt") and given.strip("0") != ".txt" else stem
    return key, f"{key}.txt", f"{stem}.txt"


def _with_text(document: Document, file: Source, line: int, text_file: Source | None) -> Document:
    unique = {(mention.spans, mention.concepts): mention for mention in document.annotations[""]}
    mentions = [unique[key] for key in sorted(unique)]
    if not text_file:
        return replace(document, annotations={ANNOTATOR: mentions})
    text = whole_text(text_file)
    answers = fit([(ANNOTATOR, file, line, mention) for mention in mentions], text, text_file.base_name)
    return Document(document.id, text, {}, answers or {ANNOTATOR: []})
