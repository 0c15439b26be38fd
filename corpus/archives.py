"""The files in a folder or a zip. They are read where they lie, so nothing is ever written."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from corpus.files import Openable, Source, blocks_of

# The full UMLS release cuts its largest files into MRCONSO.RRF.aa.gz, MRCONSO.RRF.ab.gz and so on.
_PIECE = re.compile(r"(?<=\.RRF)\.[a-z]{2}(?=(\.gz)?$)", re.IGNORECASE)
# It also keeps them in zips within its zip. Deeper nesting is only ever a trap.
_DEEPEST = 2


def unpacked(source: Source, depth: int = 0) -> list[Source]:
    """The source's files in the order of their names, or the source itself. Their notes are kept with its own."""
    files: dict[str, Openable]
    if isinstance(source.path, Path) and source.path.is_dir():
        files = {path.relative_to(source.path).as_posix(): path for path in source.path.rglob("*") if path.is_file()}
    elif source.is_zip and not source.is_workbook and depth < _DEEPEST:
        try:
            archive = zipfile.ZipFile(source.path if isinstance(source.path, Path) else source.path.open("rb"))
        except zipfile.BadZipFile:
            raise source.error("the zip is damaged or cut short.") from None
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise source.error("the zip has a password. Unpack it first.")
        files = {info.filename: _Member(archive, info) for info in archive.infolist() if not info.is_dir()}
    else:
        return [source]

    pieces = defaultdict(list)
    for name in sorted(files):
        if not any(
            part.startswith((".", "__MACOSX")) and part not in (".", "..") for part in PurePosixPath(name).parts
        ):
            pieces[_PIECE.sub("", name)].append(files[name])
    found = []
    for name, parts in pieces.items():
        inner = Source(parts[0] if len(parts) == 1 else _Joined(parts), f"{source.name}/{name}", source.notes)
        found += unpacked(inner, depth + 1) if inner.extension in {".zip", ".nlm"} else [inner]
    return found


def refuse_above(source: Source, limit: int) -> None:
    """Refuse what unpacks to more than `limit` bytes, without keeping any of them."""
    left = limit
    for inner in unpacked(source):
        with inner.open() as file:
            if inner.is_zip and zipfile.is_zipfile(file):
                left -= sum(member.file_size for member in zipfile.ZipFile(file).infolist())
            else:
                while left >= 0 and (block := file.read(1 << 20)):
                    left -= len(block)
        if left < 0:
            raise source.error(f"it unpacks to more than {limit / 1e9:g} GB, the limit for an upload.")


@dataclass(frozen=True)
class _Member:
    archive: zipfile.ZipFile
    info: zipfile.ZipInfo

    def open(self, mode: str, /) -> IO[bytes]:
        return self.archive.open(self.info)


@dataclass(frozen=True)
class _Joined:
    pieces: Sequence[Openable]

    def open(self, mode: str, /) -> IO[bytes]:
        return cast(IO[bytes], io.BufferedReader(_Stream(self._blocks())))

    def _blocks(self) -> Iterator[bytes]:
        for piece in self.pieces:
            with piece.open("rb") as file:
                yield from blocks_of(file)


class _Stream(io.RawIOBase):
    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks, self._rest = iter(blocks), b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._rest or next(self._blocks, b"")
        size = min(len(block), len(buffer))
        buffer[:size], self._rest = block[:size], block[size:]
        return size
