"""Knowtator 1 and eHOST, and Knowtator 2. The text is a separate file, which the XML names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from corpus.documents import Answers, Document, Mention
from corpus.files import Source
from corpus.formats.checks import Record
from corpus.formats.standoff import Given, beside, fit, folders_of, whole_text
from corpus.identifiers import looks_like_ids
from corpus.markup import Element, elements, root_name, text_of

ANNOTATOR = "knowtator"
_ROOTS = {"annotations", "knowtator-project"}


def _is_annotations(file: Source) -> bool:
    return file.extension not in (".txt", ".html") and root_name(file) in _ROOTS


def claims(files: Sequence[Source]) -> bool:
    return any(map(_is_annotations, files))


def read(files: Sequence[Source], source: Source) -> Iterator[Record]:
    texts = {PurePosixPath(file.name).name: file for file in files}
    annotated = list(filter(_is_annotations, files))
    # Which files speak of which text, so that each text is finished before the next is read.
    about: defaultdict[str, dict[int, None]] = defaultdict(dict)
    for place, file in enumerate(annotated):
        for element in elements(file, "annotations", "document"):
            about[_text_name(element)][place] = None

    folders, relations = folders_of(annotated), Counter[str]()
    for name, places in about.items():
        text_file = texts.get(name) or beside(source, name)
        text = whole_text(text_file) if text_file else ""
        given: list[Given] = []
        silent: Answers = {}
        for place in places:
            for element in elements(annotated[place], "annotations", "document"):
                if _text_name(element) == name:
                    folder = next(iter(folders[place]), ANNOTATOR)
                    given += (found := _given(element, annotated[place], folder, relations))
                    silent |= {} if found else {folder: []}
        if given:
            # An empty file names nobody, and so is not one more annotator.
            silent.pop(ANNOTATOR, None)
        yield 0, Document(name.removesuffix(".txt"), text, {}, silent | fit(given, text, name))
    if relations.total():
        source.note(f"{relations.total():,} relation(s) were not read.")


def _text_name(element: Element) -> str:
    name = element.get("textSource") or element.get("text-file") or f"{element.get('id')}.txt"
    return PurePosixPath(name.replace("\\", "/")).name


def _given(element: Element, file: Source, default: str, relations: Counter[str]) -> list[Given]:
    classes = {found.get("id"): found for found in element.iterfind("classMention")}
    slots = {found.get("id"): found for found in element if str(found.tag).endswith("SlotMention")}
    relations["slots"] += len(element.findall("complexSlotMention")) + len(element.findall("graph-space/triple"))
    annotations = element.findall("annotation")
    names = [found.get("annotator") or text_of(found, "annotator") for found in annotations]
    # Knowtator leaves the annotator off some annotations.
    if len(stated := set(filter(None, names))) == 1:
        [default] = stated

    given = []
    for annotation, name in zip(annotations, names, strict=True):
        pieces, line = annotation.findall("span"), annotation.sourceline or 0
        try:
            spans = tuple((int(span.get("start", "")), int(span.get("end", ""))) for span in pieces)
        except ValueError:
            raise file.error("a span needs a start and an end that are whole numbers.", line) from None
        words = annotation.findtext("spannedText") or " ".join(span.text or "" for span in pieces)
        described = classes.get(_attribute(annotation, "mention", "id"), annotation)
        kind = _attribute(described, "mentionClass", "id") or _attribute(annotation, "class", "id")
        kind = re.sub(r"^https?://.*/([A-Za-z]+)_(\w+)$", r"\1:\2", kind)
        attributes = {
            _attribute(slot, "mentionSlot", "id"): value
            for slot in (slots.get(found.get("id")) for found in described.iterfind("hasSlotMention"))
            if slot is not None and slot.tag != "complexSlotMention"
            if (value := "|".join(filter(None, (part.get("value") for part in slot))))
        }
        label, concepts = ("", (kind,)) if looks_like_ids(kind) else (kind, ())
        mention = Mention(words.replace(" ... ", " ") if len(spans) > 1 else words, spans, label, concepts, attributes)
        if mention.spans or mention.text or mention.concepts:
            given.append((name or default, file, line, mention))
        else:
            file.note("this annotation has no span, text or concept, and was left out.", line)
    return given


def _attribute(element: Element, child: str, name: str) -> str:
    found = element.find(child)
    return "" if found is None else found.get(name, "")
