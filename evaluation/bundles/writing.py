import hashlib
import zipfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import msgspec
from msgspec.structs import replace

from corpus.documents import Mention
from corpus.errors import InputError
from corpus.files import blocks_of
from corpus.limits import LINE_CHARACTERS
from corpus.traces import Trace
from evaluation.bundles.manifest import CHECKSUMS, ITEMS, MANIFEST, UNPACKED_BYTES, Manifest, outputs_file, traces_file
from evaluation.material import StudyItem

_encode = msgspec.json.Encoder().encode


def write_bundle(
    file: IO[bytes],
    manifest: Manifest,
    items: Iterable[StudyItem],
    vocabularies: Mapping[str, Path],
    on_packed: Callable[[int], None] = lambda size: None,
) -> None:
    """`vocabularies` has the compiled files by their digests. The same content always gives the same bytes."""
    runs = [run.number for run in manifest.setting.runs]
    with ExitStack() as stack:
        # A zip takes one file at a time, and the items are read only once.
        names = [ITEMS, *map(outputs_file, runs), *map(traces_file, runs)]
        parts: dict[str, IO[bytes]] = {name: stack.enter_context(TemporaryFile()) for name in names}
        for item in items:
            parts[ITEMS].write(_line(replace(item, outputs={}), item))
            for run in runs:
                output = item.outputs.get(run)
                parts[outputs_file(run)].write(_line(output and replace(output, trace=None), item))
                parts[traces_file(run)].write(_line(output and output.trace and _nameless(output.trace), item))
        for named in (named for named in manifest.vocabularies if not named.licensed):
            parts[named.file] = stack.enter_context(vocabularies[named.digest].open("rb"))
        if sum(part.seek(0, 2) for part in parts.values()) > UNPACKED_BYTES:
            raise InputError(f"A bundle holds at most {UNPACKED_BYTES / 1e9:g} GB. Choose fewer runs.")
        with zipfile.ZipFile(file, "w") as archive:
            sums = [_pack(archive, MANIFEST, [msgspec.json.format(_encode(manifest))], on_packed)]
            for name, part in parts.items():
                part.seek(0)
                sums.append(_pack(archive, name, blocks_of(part), on_packed))
            _pack(archive, CHECKSUMS, sums, on_packed)


def _pack(archive: zipfile.ZipFile, name: str, blocks: Iterable[bytes], on_packed: Callable[[int], None]) -> bytes:
    """Return the file's line of the checksums."""
    entry, checksum = zipfile.ZipInfo(name), hashlib.sha256()
    entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
    with archive.open(entry, "w", force_zip64=True) as member:
        for block in blocks:
            member.write(block)
            checksum.update(block)
            on_packed(len(block))
    return f"{checksum.hexdigest()}  {name}\n".encode()


def _line(value: object, item: StudyItem) -> bytes:
    line = _encode(value)
    # Only a mention that was imported with its concepts' names has any, so the slow way is seldom needed.
    if b'"names":' in line:
        line = _encode(_without_names(value))
    if len(line) >= LINE_CHARACTERS:
        raise InputError(f"Item {item.position:,} takes more than {LINE_CHARACTERS:,} bytes, the limit in a bundle.")
    return line + b"\n"


def _without_names(value: Any) -> Any:
    if isinstance(value, Mention):
        return replace(value, names=())
    if isinstance(value, msgspec.Struct):
        return replace(value, **_without_names(msgspec.structs.asdict(value)))
    if isinstance(value, dict):
        return {key: _without_names(inner) for key, inner in value.items()}
    return list(map(_without_names, value)) if isinstance(value, list) else value


def _nameless(trace: Trace) -> Trace:
    """The names that matched are the vocabulary's. MetaMap's are UMLS's, whichever vocabulary the study has."""
    phrases = (replace(one, candidates=tuple(replace(c, name="") for c in one.candidates)) for one in trace.phrases)
    return Trace(tuple(phrases))
