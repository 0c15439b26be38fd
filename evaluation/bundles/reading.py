"""Opening a bundle. Nothing in it is used until every checksum has been verified."""

import hashlib
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from corpus.errors import InputError, excerpt
from corpus.files import blocks_of
from corpus.limits import ITEM_CHARACTERS, LINE_CHARACTERS
from corpus.traces import Trace
from evaluation.bundles.manifest import (
    CHECKSUMS,
    FORMAT,
    FORMAT_VERSION,
    ITEMS,
    MANIFEST,
    UNPACKED_BYTES,
    Manifest,
    Versioned,
    outputs_file,
    traces_file,
)
from evaluation.material import Output, StudyItem

_CHECKSUM_LINE = re.compile(rb"^([0-9a-f]{64}) [ *](\S+)\r?$", re.MULTILINE)
_LAST_POSITION = (1 << 32) - 1


@contextmanager
def opened_bundle(path: Path) -> Iterator["Bundle"]:
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        with path.open("rb") as file:
            is_zip = file.read(2) == b"PK"
        cause = "the zip is damaged or cut short" if is_zip else "this is not a bundle, which is a zip"
        raise InputError(f"{path.name}: {cause}. Download it from the study’s Report page.") from None
    with archive:
        yield Bundle(archive, path.name)


class Bundle:
    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self._archive, self._name = archive, name
        entries = archive.infolist()
        if sum(entry.file_size for entry in entries) > UNPACKED_BYTES:
            raise self._error(f"it unpacks to more than {UNPACKED_BYTES / 1e9:g} GB, the limit for a bundle.")
        # Other methods can unpack without bound in one step.
        if any(e.flag_bits & 1 or e.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for e in entries):
            raise self._error("it has a password, or another compression than Deflate. Zip its files again.")
        # A browser may unpack a download, and its owner then zips the folder.
        found = [name for name in archive.namelist() if name.rpartition("/")[2] == MANIFEST]
        if len(found) != 1:
            raise self._error(f"this zip is not a bundle, which has one {MANIFEST}.")
        self._folder = found[0].removesuffix(MANIFEST)
        self._sums = {
            file.decode("latin-1"): sum.decode() for sum, file in _CHECKSUM_LINE.findall(self._whole(CHECKSUMS))
        }
        self.manifest = self._read_manifest()
        runs = [run.number for run in self.manifest.setting.runs]
        included = (named.file for named in self.manifest.vocabularies if not named.licensed)
        for file in (ITEMS, *map(outputs_file, runs), *map(traces_file, runs), *included):
            self._verify(file)

    def _error(self, cause: str) -> InputError:
        return InputError(f"{self._name}: {cause}")

    def _damaged(self, cause: str) -> InputError:
        return self._error(f"{cause}. The bundle is damaged, or has been changed.")

    @contextmanager
    def _open(self, file: str) -> Iterator[Any]:
        try:
            entry = self._archive.getinfo(self._folder + file)
        except KeyError:
            raise self._damaged(f"it lacks {excerpt(file, 100)}") from None
        try:
            with self._archive.open(entry) as member:
                yield member
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, UnicodeError):
            raise self._damaged(f"{file} cannot be unpacked") from None

    def _whole(self, file: str) -> bytes:
        with self._open(file) as member:
            content: bytes = member.read(LINE_CHARACTERS)
        if len(content) == LINE_CHARACTERS:
            raise self._error(f"{file} may hold at most {LINE_CHARACTERS:,} bytes.")
        return content

    def _verify(self, file: str) -> None:
        checksum, unbroken = hashlib.sha256(), 0
        with self._open(file) as member:
            for block in blocks_of(member):
                checksum.update(block)
                unbroken = 0 if b"\n" in block else unbroken + len(block)
                if unbroken > LINE_CHARACTERS and file.endswith(".jsonl"):
                    raise self._error(f"a line of {file} may hold at most {LINE_CHARACTERS:,} bytes.")
        if checksum.hexdigest() != self._sums.get(file):
            raise self._damaged(f"{file} does not match its checksum")

    def _read_manifest(self) -> Manifest:
        content = self._whole(MANIFEST)
        self._verify(MANIFEST)
        try:
            versioned = msgspec.json.decode(content, type=Versioned)
            if (versioned.format, versioned.version) != (FORMAT, FORMAT_VERSION):
                raise self._error(
                    f"its format is {excerpt(versioned.format)}, version {versioned.version}, and this Goldsmith reads "
                    f"version {FORMAT_VERSION}. Install the version of Goldsmith that its {MANIFEST} names."
                )
            return msgspec.json.decode(content, type=Manifest)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise self._damaged(f"{MANIFEST}: {error}") from None

    def extract(self, file: str, path: Path) -> None:
        with self._archive.open(self._folder + file) as member, path.open("wb") as copy:
            shutil.copyfileobj(member, copy)

    def items(self, *, with_outputs: bool = True, traced: bool = False) -> Iterator[StudyItem]:
        runs = [run.number for run in self.manifest.setting.runs if with_outputs]
        outputs = {run: self._values(outputs_file(run), Output | None) for run in runs}
        traces = {run: self._values(traces_file(run), Trace | None) for run in runs if traced}
        count = last = 0
        for item in self._values(ITEMS, StudyItem):
            if runs:
                item = replace(item, outputs=dict(self._next_outputs(outputs, traces)))
            if not last < item.position <= _LAST_POSITION or not _is_sound(item):
                raise self._damaged(f"item {item.position} is out of order, too long, or has a span outside its text")
            count, last = count + 1, item.position
            yield item
        if count != self.manifest.design.items:
            raise self._damaged(f"it has {count:,} of {self.manifest.design.items:,} items")

    def _next_outputs(
        self, outputs: Mapping[int, Iterator[Any]], traces: Mapping[int, Iterator[Any]]
    ) -> Iterator[tuple[int, Output]]:
        for run, lines in outputs.items():
            output, trace = next(lines, ...), next(traces[run], ...) if traces else None
            if output is ... or trace is ...:
                raise self._damaged(f"run {run} has fewer lines than there are items")
            if output:
                yield run, replace(output, trace=trace) if trace else output

    def _values(self, file: str, shape: Any) -> Iterator[Any]:
        decode = msgspec.json.Decoder(shape).decode
        with self._open(file) as member:
            for number, line in enumerate(iter(partial(member.readline, 2 * LINE_CHARACTERS), b""), 1):
                try:
                    yield decode(line)
                except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
                    raise self._damaged(f"{file}, line {number:,}: {error}") from None


def _is_sound(item: StudyItem) -> bool:
    length = len(item.text)
    lists = [item.gold, *item.cleaned.values(), *(output.mentions for output in item.outputs.values())]
    spans = chain.from_iterable([mention.spans for mentions in lists for mention in mentions])
    return length <= ITEM_CHARACTERS and all(0 <= start <= end <= length for start, end in spans)
