"""brat's standoff format: a .txt and an .ann for each document, and a folder for each annotator."""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from urllib.parse import quote, unquote

from msgspec.structs import replace

from corpus.documents import Answers, Document, Mention
from corpus.errors import InputError, excerpt
from corpus.files import Source, blocks_of
from corpus.formats.checks import WITHOUT_A_SPAN, Record
from corpus.formats.standoff import beside, fit, folders_of, split_among, whole_text
from corpus.identifiers import looks_like_ids, split_ids

ANNOTATOR = "brat"
# brat needs a type for every mention, and a database for every id.
_NO_LABEL, _NO_SOURCE = "Concept", "Id"
_ENTITY = re.compile(r"(.+?) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)")
_ABOUT = re.compile(r"(.+?) ([TE]\d+)(?: (.*))?")
_BREAKS = str.maketrans(dict.fromkeys("\t\r\n\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029", " "))


def claims(files: Sequence[Source]) -> bool:
    return any(file.extension == ".ann" for file in files)


def read(files: Sequence[Source], source: Source) -> Iterator[Record]:
    texts = {_stem(file): file for file in files if file.extension == ".txt"}
    by_name = {PurePosixPath(stem).name: file for stem, file in texts.items()}
    annotated = [file for file in files if file.extension == ".ann"]
    copies = defaultdict(list)
    for file, folders in zip(annotated, folders_of(annotated), strict=True):
        meta, others = split_among(folders)
        annotator, *below = others or [ANNOTATOR]
        name = PurePosixPath(_stem(file)).name
        text_file = texts.get(_stem(file)) or by_name.get(name) or beside(file, f"{name}.txt")
        copies[unquote("/".join([*below, name]))].append((unquote(annotator), file, text_file, meta))

    skipped: Counter[str] = Counter()
    for key, versions in copies.items():
        text_file = next(filter(None, (version[2] for version in versions)), None)
        text = whole_text(text_file) if text_file else ""
        for _, _, other, _ in versions:
            if other and text_file and other is not text_file and whole_text(other) != text:
                raise other.error(f"it differs from {text_file.name}, so their annotations cannot be compared.")
        given = [(name, file, line, m) for name, file, _, _ in versions for line, m in _mentions(file, skipped)]
        answers: Answers = {name: [] for name, *_ in versions} | fit(given, text, text_file.name if text_file else "")
        yield 0, Document(key, text, versions[0][3], answers)
    stems = {PurePosixPath(_stem(file)).name for file in annotated}
    for name in sorted(by_name.keys() - stems):
        if name.lower() not in ("readme", "source", "license"):
            yield 0, Document(unquote(name), whole_text(by_name[name]))
    for kind, count in skipped.items():
        source.note(f"{count:,} {kind} were not read.")


def _stem(file: Source) -> str:
    return re.sub(r"\.(ann|txt)(\.gz)?$", "", file.name, flags=re.IGNORECASE)


def _mentions(file: Source, skipped: Counter[str]) -> Iterable[tuple[int, Mention]]:
    found: dict[str, tuple[int, Mention]] = {}
    # A line may refer to an id that is defined later.
    remarks = []
    for number, line in enumerate(file.lines(), 1):
        key, body, words = [*line.rstrip("\r\n").split("\t", 2), "", ""][:3]
        if key.startswith("T") and (entity := _ENTITY.fullmatch(body.strip())):
            spans = tuple((int(start), int(end)) for start, end in map(str.split, entity[2].split(";")))
            label = "" if entity[1] == _NO_LABEL else entity[1]
            found[key if key not in found else f"{key} {number}"] = (
                number,
                Mention(words if len(words) == sum(b - a + 1 for a, b in spans) - 1 else words.rstrip(), spans, label),
            )
        elif key.startswith(("A", "M", "N", "#")) and (about := _ABOUT.fullmatch(body.strip())):
            remarks.append((key[0], *about.groups(), words.strip()))
        elif key.startswith(("R", "E", "*", "#", "A")) and body:
            skipped["relation(s), event(s) and remark(s) on them"] += 1
        elif line.strip():
            raise file.error(f"{excerpt(line.strip())} is not a brat annotation. Its parts are joined by tabs.", number)

    for kind, name, target, value, words in remarks:
        if target not in found:
            skipped["relation(s), event(s) and remark(s) on them"] += 1
            continue
        number, mention = found[target]
        if kind == "N":
            database, _, concept = (value or "").partition(":")
            concepts = (concept if ":" in concept or database == _NO_SOURCE else value,)
            mention = replace(mention, concepts=(*mention.concepts, *filter(None, concepts)))
        elif kind == "#" and looks_like_ids(words):
            mention = replace(mention, concepts=(*mention.concepts, *split_ids(words)))
        else:
            stated = {"note": words} if kind == "#" else {name: value or True}
            mention = replace(mention, attributes=mention.attributes | stated)
        found[target] = number, mention
    return found.values()


def write(documents: Iterable[Document], left_out: Counter[str]) -> Iterator[bytes]:
    """A zip."""
    taken: set[str] = set()
    with TemporaryFile() as packed:
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for document in documents:
                left_out["groups, splits and other details of items"] += bool(document.meta.keys() - {"title_length"})
                name = _file_name(document.id)
                if name.casefold() in taken or len(name) > 240:
                    raise InputError(
                        f"The id {excerpt(document.id)} cannot be a file's own name. Write another format."
                    )
                taken.add(name.casefold())
                for annotator, mentions in (document.annotations or {"": []}).items():
                    stem = f"{_file_name(annotator)}/{name}" if annotator else name
                    if document.text:
                        archive.writestr(f"{stem}.txt", document.text)
                    if annotator:
                        archive.writestr(f"{stem}.ann", "".join(_lines(mentions, left_out)))
        packed.seek(0)
        yield from blocks_of(packed)


def _file_name(name: str) -> str:
    return re.sub(r"^\.|\.$", "%2E", quote(name, safe=" "))


def _word(text: str, left_out: Counter[str]) -> str:
    word, replaced = re.subn(r"\s+", "_", text)
    left_out["spaces in labels, ids and attributes (written as _)"] += bool(replaced)
    return word


def _lines(mentions: list[Mention], left_out: Counter[str]) -> Iterator[str]:
    numbers: Counter[str] = Counter()

    def line(kind: str, *cells: str) -> str:
        numbers[kind] += 1
        return "\t".join([f"{kind}{numbers[kind]}", *(cell.translate(_BREAKS) for cell in cells)]) + "\n"

    for mention in mentions:
        if not mention.spans:
            left_out[WITHOUT_A_SPAN] += 1
            continue
        left_out["scores and votes"] += mention.score is not None or mention.votes is not None
        spans = ";".join(f"{start} {end}" for start, end in mention.spans)
        yield line("T", f"{_word(mention.label, left_out) or _NO_LABEL} {spans}", mention.text)
        target = f"T{numbers['T']}"
        for concept, name in zip_longest(mention.concepts, mention.names, fillvalue=""):
            reference = concept if concept.count(":") == 1 else f"{_NO_SOURCE}:{concept}"
            yield line("N", f"Reference {target} {_word(reference, left_out)}", name or mention.text)
        for name, value in mention.attributes.items():
            if name == "note":
                yield line("#", f"AnnotatorNotes {target}", str(value))
            elif value is not False:
                stated = "" if value is True else f" {_word(str(value), left_out)}"
                yield line("A", f"{_word(name, left_out)} {target}{stated}")
