"""A survey tool's sheet: a row for each respondent, and a column for each title. A cell has a concept on each line."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from corpus.documents import Answers, Document, Mention
from corpus.files import Source
from corpus.formats import table
from corpus.formats.checks import Record
from corpus.sheets import Row, column_name, read_sheet

_RESPONDENT = (
    "responseid",
    "respondentid",
    "respondent",
    "participantid",
    "participant",
    "annotator",
    "recordid",
    "rater",
)
# What Qualtrics, SurveyMonkey, Google Forms, Microsoft Forms, LimeSurvey and REDCap add. Some of it names the person.
_BOOKKEEPING = re.compile(
    r"id|timestamp|(start|end|recorded|completion|lastmodified)(date|time)|date(submitted|started|lastaction)|status"
    r"|progress|durationinseconds|finished|(recipient)?(first|last|user|your|full)?name|(recipient|your)?email(address)?"
    r"|ipaddress|external(data)?reference|location(lat|long)itude|distributionchannel|userlanguage|collectorid"
    r"|customdata\d*|lastpage|startlanguage|seed|responsetype|complete|totalpoints|score"
)
_ABOUT_THE_PERSON = re.compile(
    r"\b(you|your|I (have|agree|consent))\b"
    r"|^(clinical )?(background|special[i]?ty|profession|role|consent|comments?|remarks?|notes?|age|sex|gender)\W*$",
    re.IGNORECASE,
)
_SECOND_HEADERS = re.compile(r'\{"ImportId"|(Open-Ended )?Response$')


@dataclass(frozen=True)
class Survey:
    headings: list[str]
    rows: Iterator[Row]
    respondent: int | None
    # The columns that look like titles.
    titles: list[int]


def _is_bookkeeping(name: str) -> bool:
    return name in _RESPONDENT or bool(_BOOKKEEPING.fullmatch(name))


def open_survey(source: Source) -> Survey | None:
    sheet = read_sheet(source, _is_bookkeeping)
    if sheet.header is None:
        return None
    keys, headings = [column_name(cell) for cell in sheet.header.cells], sheet.header.cells
    top = list(islice(sheet.rows, 2))
    # Qualtrics has its questions' codes in the first row, and their words in the second.
    if top and sum(map(_is_bookkeeping, map(column_name, top[0].cells))) >= max(sum(map(_is_bookkeeping, keys)) / 2, 1):
        headings = [top[0].cell(column) or heading for column, heading in enumerate(headings)]
        del top[0]
    rows = (row for row in chain(top, sheet.rows) if not all(_SECOND_HEADERS.match(cell) for cell in row.cells if cell))
    asked = [column for column, key in enumerate(keys) if headings[column] and not _is_bookkeeping(key)]
    if table.TEXT_NAMES.intersection(keys) or not any(len(headings[column].split()) > 2 for column in asked):
        return None
    respondent = next((keys.index(name) for name in (*_RESPONDENT, "id") if name in keys), None)
    headings = _without_prompt(headings, asked)
    return Survey(headings, rows, respondent, [c for c in asked if not _ABOUT_THE_PERSON.search(headings[c])])


def _without_prompt(headings: list[str], asked: list[int]) -> list[str]:
    """Both "Q3. List the concepts - Gout in men" and "List the concepts [Gout in men]" are about "Gout in men"."""
    bare = [re.sub(r"^(?:Q|Title )?\d{1,3}[.):]\s+", "", " ".join(heading.split())) for heading in headings]
    prompts = Counter(found[0] for column in asked if (found := re.match(r".+? (?:- |\[)", bare[column])))
    for prompt, uses in prompts.items():
        if uses > 1 and 2 * uses > len(asked):
            bare = [
                h.removeprefix(prompt).removesuffix("]" * prompt.endswith("[")) if h.startswith(prompt) else h
                for h in bare
            ]
    return bare


def claims(source: Source) -> bool:
    return table.is_tabular(source) and open_survey(Source(source.path, source.name)) is not None


def read(source: Source, titles: Collection[int] = ()) -> Iterator[Record]:
    """`titles` are the columns to take, numbered from 1. An empty cell is no answer."""
    survey = open_survey(source)
    if survey is None:
        raise source.error("it has no column for each title.")
    if any(not 1 <= number <= len(survey.headings) for number in titles):
        raise source.error(f"it has only {len(survey.headings)} columns.")
    answers: dict[int, Answers] = {column: {} for column in [number - 1 for number in titles] or survey.titles}
    if unread := [heading for column, heading in enumerate(survey.headings) if heading and column not in answers]:
        source.note(f"these columns are not titles, and were not read: {'; '.join(unread)}.")
    names = set()
    for number, row in enumerate(survey.rows, 1):
        name = row.cell(survey.respondent) or f"respondent {number}"
        if name in names:
            raise source.error(f"{name} has two rows. Keep the one that counts.", row.line)
        names.add(name)
        for column, given in answers.items():
            if cell := row.cell(column):
                given[name] = [Mention(line.strip()) for line in cell.splitlines() if line.strip()]
    for column, given in answers.items():
        yield 0, Document("", survey.headings[column], {}, given)
