"""Reading a user's file, and writing one whole or not at all."""

import gzip
import io
import os
import secrets
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import IO, cast

from corpus.errors import InputError
from corpus.limits import LINE_CHARACTERS

_BLOCK = 1 << 16
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_NOTES_KEPT = 50


@dataclass
class Source:
    """A file being read, gzipped or not, with notes on whatever the reading left out."""

    path: Path
    name: str = ""
    notes: list[str] = field(default_factory=list)
    further_notes: int = 0

    def __post_init__(self) -> None:
        self.name = self.name or self.path.name

    @property
    def extension(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(self._place(cause, line))

    def note(self, remark: str, line: int | None = None) -> None:
        if len(self.notes) < _NOTES_KEPT:
            self.notes.append(self._place(remark, line))
        else:
            self.further_notes += 1

    def all_notes(self) -> list[str]:
        rest = [f"{self.name}: and {self.further_notes:,} more notes."] if self.further_notes else []
        return self.notes + rest

    def _place(self, message: str, line: int | None) -> str:
        unit = "row" if self.is_workbook else "line"
        return f"{self.name}, {unit} {line}: {message}" if line else f"{self.name}: {message}"

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self.path.open("rb") as file:
            try:
                yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if file.peek(2).startswith(b"\x1f\x8b") else file
            except (EOFError, gzip.BadGzipFile, zlib.error):
                raise InputError(f"{self.name}: the compressed file is damaged or cut short.") from None

    @cached_property
    def is_workbook(self) -> bool:
        with self.open() as file:
            return file.read(4) == b"PK\x03\x04"

    def refuse_above(self, limit: int) -> None:
        """Refuse a file that unpacks to more than `limit` bytes, without keeping any of them."""
        with self.open() as file:
            too_large = file.seek(limit) == limit and bool(file.read(1))
            if not too_large and zipfile.is_zipfile(file):
                too_large = sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > limit
        if too_large:
            raise self.error(f"it unpacks to more than {limit / 1e9:g} GB, the limit for an upload.")

    @cached_property
    def _encoding(self) -> str:
        import chardet

        with self.open() as file:
            # A block of plain ASCII reads the same in any encoding, so it is no evidence.
            blocks = iter(partial(file.read, _BLOCK), b"")
            sample = next((block + file.read(8) for block in blocks if not block.isascii() or b"\0" in block), b"")
        encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"]
        if not encoding:
            raise self.error("this is not a text file. Save it as CSV, XLSX or plain text.")
        return encoding

    def lines(self) -> Iterator[str]:
        """Each line with its ending."""
        with self.open() as file, io.TextIOWrapper(file, self._encoding, newline="") as text:
            try:
                for number, line in enumerate(iter(partial(text.readline, LINE_CHARACTERS), ""), 1):
                    if len(line) == LINE_CHARACTERS:
                        raise self.error(f"a line may hold at most {LINE_CHARACTERS:,} characters.", number)
                    yield line
            except UnicodeError:
                raise self.error(f"it begins as {self._encoding} but goes on otherwise. Save it as UTF-8.") from None


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write beside `path`, and move the result into place only once it is whole."""
    if not path.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist.")
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
