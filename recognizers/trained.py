"""A trained recognizer as a file: a magic line, a line of JSON, a MessagePack body, and the SHA-256 of all three.

It holds only numbers and text, so reading one runs no code.
"""

import hashlib
import warnings
from pathlib import Path
from typing import Protocol, TypeVar

import msgspec
from msgspec import Struct

from corpus.errors import InputError, excerpt
from corpus.files import replacing
from corpus.seen import Seen
from vocabulary.concepts import Origin
from vocabulary.lookup import Vocabulary
from vocabulary.subsets import Subset

MAGIC = b"GOLDSMITH MODEL\n"
_CHECKSUM_BYTES = 32
_LONGEST_HEADER = 1 << 24

Body = TypeVar("Body")


class Progress(Protocol):
    """Where training says how far it is."""

    def expect(self, total: int | None, unit: str) -> None: ...

    def advance(self, steps: int = 1) -> None: ...


class _Unwatched:
    def expect(self, total: int | None, unit: str) -> None:
        pass

    def advance(self, steps: int = 1) -> None:
        pass


UNWATCHED: Progress = _Unwatched()


class OtherVocabularyWarning(UserWarning):
    """A model is used with a vocabulary that it was not trained on."""


class VocabularyUsed(Struct, frozen=True):
    digest: str
    origins: list[Origin]
    subset: Subset
    # Concepts that an overlay added or gave names to.
    additions: int
    overlay_digest: str = ""

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> "VocabularyUsed":
        additions = sum(layer.file.header.concepts for layer in vocabulary.layers[:-1])
        overlay = "".join(layer.file.header.digest for layer in vocabulary.layers[:-1])
        return cls(vocabulary.header.digest, vocabulary.header.origins, vocabulary.subset, additions, overlay)

    def warn_unless_it_is(self, vocabulary: Vocabulary) -> None:
        given = self.of(vocabulary)
        differs = {
            "vocabulary": given.digest != self.digest,
            "subset": given.subset != self.subset,
            "overlay": given.overlay_digest != self.overlay_digest,
        }
        if parts := " and ".join(filter(differs.__getitem__, differs)):
            message = f"the model was trained with a different {parts}, and knows only the names that it had then."
            warnings.warn(message, OtherVocabularyWarning, stacklevel=3)


class CorpusUsed(Struct, frozen=True):
    name: str
    items: int
    # Those whose mentions were learned from. The rest served as plain text.
    annotated_items: int
    digest: str


class TrainedOn(Struct, frozen=True):
    vocabulary: VocabularyUsed
    negatives: VocabularyUsed | None = None
    corpora: list[CorpusUsed] = []
    label: str = ""


class _Format(Struct, frozen=True):
    """What every version of the header begins with."""

    kind: str
    version: int


class Header(_Format, frozen=True):
    trained_on: TrainedOn


def write_model(path: Path, header: Header, body: object) -> None:
    checksum = hashlib.sha256()
    with replacing(path) as file:
        for part in (MAGIC, msgspec.json.encode(header), b"\n", msgspec.msgpack.encode(body)):
            checksum.update(part)
            file.write(part)
        file.write(checksum.digest())


def damaged(path: Path) -> InputError:
    return InputError(f"{path.name}: the model is damaged or cut short. Copy it again, or train it again.")


def kind_of(path: Path) -> str | None:
    """Which recognizer a file is for, without reading all of it. None if it is no model."""
    found = _format_of(path)
    return found[0].kind if found else None


def _format_of(path: Path) -> tuple[_Format, bytes] | None:
    with path.open("rb") as file:
        if file.read(len(MAGIC)) != MAGIC:
            return None
        line = file.readline(_LONGEST_HEADER)
    try:
        return msgspec.json.decode(line, type=_Format), line
    except (msgspec.DecodeError, UnicodeError):
        raise damaged(path) from None


class _AnyBody(Struct, frozen=True):
    """What the body of every kind of model has."""

    seen: Seen = Seen()


def seen_by(path: Path) -> Seen:
    """The texts and mentions that a model learned from. Of a plug-in's own kind of file, nothing is known."""
    found = _format_of(path)
    return read_model(path, found[0].kind, found[0].version, _AnyBody)[1].seen if found else Seen()


def read_model(path: Path, kind: str, version: int, shape: type[Body]) -> tuple[Header, Body]:
    if not (start := _format_of(path)):
        raise InputError(f"{path.name} is not a model. `goldsmith train` writes one.")
    found, line = start
    content = memoryview(path.read_bytes())
    if hashlib.sha256(content[:-_CHECKSUM_BYTES]).digest() != content[-_CHECKSUM_BYTES:]:
        raise damaged(path)
    if found.kind != kind:
        raise InputError(f"{path.name}: this model is of the kind {excerpt(found.kind)}, not {excerpt(kind)}.")
    if found.version != version:
        raise InputError(
            f"{path.name}: the model has format {found.version}, and this Goldsmith reads {version}. Train it again."
        )
    try:
        body = content[len(MAGIC) + len(line) : -_CHECKSUM_BYTES]
        return msgspec.json.decode(line, type=Header), msgspec.msgpack.decode(body, type=shape)
    except (msgspec.DecodeError, UnicodeError):
        raise damaged(path) from None
