"""A folder or zip of files in any formats. A plain text file in one is a single item."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from corpus.documents import Document
from corpus.files import Source
from corpus.formats.checks import UNNAMED, Record, gathered
from corpus.formats.standoff import folders_of, split_among, whole_text

_NOT_DATA = {"readme", "license", "licence", "copying", "source"}
_NOT_TEXT = {".pdf", ".png", ".jpg", ".docx", ".doc", ".html", ".md", ".dtd", ".key", ".conf", ".py"}


def data_files(files: Sequence[Source], source: Source) -> list[Source]:
    kept = [
        f for f in files if f.extension not in _NOT_TEXT and f.file_name.partition(".")[0] not in _NOT_DATA and f.start
    ]
    if others := [file.base_name for file in files if file not in kept]:
        source.note(f"{len(others):,} file(s) were not read: {', '.join(others[:10])}{', …' * (len(others) > 10)}.")
    if not kept:
        raise source.error("it holds no file that Goldsmith can read.")
    return kept


def read_folder(
    files: Sequence[Source], source: Source, read_file: Callable[[Source], Iterator[Record] | None]
) -> Iterator[Record]:
    """`read_file` gives None for plain text. Files that hold the same items are different annotators' work."""
    places = list(zip(files, folders_of(files), strict=True))
    uses: Counter[str] = Counter()
    for file in files:
        uses.update({document.id for _, document in read_file(Source(file.path, file.name)) or () if document.id})
    are_annotators = any(count > 1 for count in uses.values())

    def records() -> Iterator[Record]:
        for file, folders in places:
            file, stem = Source(file.path, file.name, source.notes), PurePosixPath(file.name).name.partition(".")[0]
            meta, below = split_among(folders)
            found = read_file(file)
            if found is None:
                key = "/".join([*below, PurePosixPath(file.name).stem])
                yield 0, Document(key, whole_text(file), meta | ({"group": below[-1]} if below else {}))
            for _, document in found or ():
                answers = document.annotations.items()
                named = {
                    "/".join([*below, stem]) if are_annotators and name in UNNAMED else name: given
                    for name, given in answers
                }
                yield 0, replace(document, meta=meta | document.meta, annotations=named)

    return gathered(records(), source, by_text=False) if are_annotators else records()
