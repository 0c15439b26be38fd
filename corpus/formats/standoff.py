"""What brat and Knowtator share: annotations in one file, and their text in another."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from corpus.documents import Answers, Mention
from corpus.files import Source
from corpus.formats.checks import SPLIT_NAMES
from corpus.offsets import placed

# An annotator, the file and line of a mention that they gave, and the mention.
Given = tuple[str, Source, int, Mention]


def folders_of(files: Sequence[Source]) -> list[tuple[str, ...]]:
    """The folders of each file, below those that they all share."""
    paths = [PurePosixPath(file.name).parent.parts for file in files]
    shared = 0
    while paths and all(len(path) > shared and path[shared] == paths[0][shared] for path in paths):
        shared += 1
    return [path[shared:] for path in paths]


def split_among(folders: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """A folder such as "train" names a split. Return that detail, and the other folders."""
    splits = [name for name in folders if name.lower() in SPLIT_NAMES]
    return {"split": splits[-1]} if splits else {}, [name for name in folders if name not in splits]


def beside(source: Source, name: str) -> Source | None:
    """The file of this name in the same folder, for a source that was given by itself."""
    path = source.path.parent / PurePosixPath(name.replace("\\", "/")).name if isinstance(source.path, Path) else None
    # A stored upload has another name than it came with, and its neighbours are other people's.
    is_own_folder = isinstance(source.path, Path) and source.path.name == source.name
    return Source(path, notes=source.notes) if path and is_own_folder and path.is_file() else None


def whole_text(source: Source) -> str:
    """Untouched, because a CR counts as a character."""
    return "".join(source.blocks())


def fit(given: Sequence[Given], text: str, text_name: str) -> Answers:
    answers: Answers = {}
    by_annotator: dict[str, list[Given]] = {}
    for entry in given:
        by_annotator.setdefault(entry[0], []).append(entry)
    for name, entries in by_annotator.items():
        problems: dict[int, str] = {}
        answers[name] = placed([entry[3] for entry in entries], text, lambda why, place: problems.update({place: why}))  # noqa: B023
        if len(problems) >= 5 and 2 * len(problems) > len(entries):
            _, file, line, _ = entries[min(problems)]
            cause = f"{len(problems):,} of {len(entries):,} spans do not fit {text_name}, which may be another version."
            raise file.error(f"{cause} Give the text that was annotated, or the annotations without any text.", line)
        for place, problem in problems.items():
            entries[place][1].note(problem, entries[place][2])
    return answers
