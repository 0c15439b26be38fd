"""Reading a user's file, and writing one whole or not at all."""

import bz2
import gzip
import io
import lzma
import os
import re
import secrets
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, Literal, Protocol, cast

from corpus.errors import InputError
from corpus.limits import LINE_CHARACTERS

_BLOCK = 1 << 16
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_NOTES_KEPT = 50
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}


class Openable(Protocol):
    """A path, or a file within an archive."""

    def open(self, mode: Literal["rb"], /) -> IO[bytes]: ...


@dataclass
class Notes:
    """What a reading left out."""

    kept: list[str] = field(default_factory=list)
    further: int = 0

    def add(self, note: str) -> None:
        if len(self.kept) < _NOTES_KEPT:
            self.kept.append(note)
        else:
            self.further += 1

    def __iter__(self) -> Iterator[str]:
        yield from self.kept
        if self.further:
            yield f"There are {self.further:,} more notes."


@dataclass(eq=False)
class Source:
    """A file being read, compressed or not."""

    path: Openable
    name: str = ""
    notes: Notes = field(default_factory=Notes)
    # Reading clears this if it has to number an item.
    has_ids: bool = True

    def __post_init__(self) -> None:
        if not self.name and isinstance(self.path, Path):
            self.name = self.path.resolve().name if self.path.is_dir() else self.path.name

    @property
    def file_name(self) -> str:
        """In lower case, without its folders or its compression."""
        return re.sub(r".*/|\.(gz|bz2|xz)$", "", self.name.lower())

    @property
    def base_name(self) -> str:
        """As its owner wrote it, without its folders."""
        return self.name.rpartition("/")[2]

    @property
    def extension(self) -> str:
        return Path(self.file_name).suffix

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(self._place(cause, line))

    def note(self, remark: str, line: int | None = None) -> None:
        self.notes.add(self._place(remark, line))

    def _place(self, message: str, line: int | None) -> str:
        if not line:
            return f"{self.name}: {message}"
        return f"{self.name}, {'row' if self.is_workbook else 'line'} {line}: {message}"

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.path.open("rb") as file:
                start = cast(io.BufferedReader, file).peek(10)
                yield next((unpack(file) for magic, unpack in _COMPRESSIONS.items() if re.match(magic, start)), file)
        except (EOFError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, zipfile.BadZipFile):
            raise InputError(f"{self.name}: the compressed file is damaged or cut short.") from None

    @cached_property
    def start(self) -> bytes:
        with self.open() as file:
            return file.read(_BLOCK)

    @property
    def is_zip(self) -> bool:
        return self.start.startswith(b"PK\x03\x04")

    @cached_property
    def is_workbook(self) -> bool:
        if isinstance(self.path, Path) and self.path.is_dir():
            return False
        if not self.is_zip or self.extension in {".xlsx", ".zip", ".nlm"}:
            return self.is_zip and self.extension == ".xlsx"
        with self.open() as file:
            return "xl/workbook.xml" in zipfile.ZipFile(file).namelist()

    def opening(self, lines: int = 5) -> list[str]:
        """The first lines that are not blank, by which a format is recognised."""
        if self._opening:
            return self._opening[:lines]
        raise self.error("it is empty.")

    @cached_property
    def _opening(self) -> list[str]:
        # A whole JSON file may be one line.
        with self._text() as text:
            starts = iter(partial(text.readline, _BLOCK), "")
            return list(islice((line for line in starts if not line.isspace()), 50))

    @cached_property
    def _encoding(self) -> str:
        import chardet

        with self.open() as file:
            # A block of plain ASCII reads the same in any encoding, so it is no evidence.
            blocks = blocks_of(file)
            sample = next((block + file.read(8) for block in blocks if not block.isascii() or b"\0" in block), b"")
        encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"]
        if not encoding:
            raise self.error("this is not a text file. Save it as CSV, XLSX or plain text.")
        return encoding

    @contextmanager
    def _text(self) -> Iterator[IO[str]]:
        with self.open() as file, io.TextIOWrapper(file, self._encoding, newline="") as text:
            try:
                yield text
            except UnicodeError:
                raise self.error(f"it begins as {self._encoding} but goes on otherwise. Save it as UTF-8.") from None

    def lines(self) -> Iterator[str]:
        """Each line with its ending."""
        with self._text() as text:
            for number, line in enumerate(iter(partial(text.readline, LINE_CHARACTERS), ""), 1):
                if len(line) == LINE_CHARACTERS:
                    raise self.error(f"a line may hold at most {LINE_CHARACTERS:,} characters.", number)
                yield line

    def blocks(self) -> Iterator[str]:
        with self._text() as text:
            yield from iter(partial(text.read, _BLOCK), "")


def blocks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, _BLOCK), b"")


def check_writable(path: Path) -> None:
    if not path.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist.")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write beside `path`, and move the result into place only once it is whole."""
    check_writable(path)
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
