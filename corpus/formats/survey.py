"""A survey tool's sheet: a row for each respondent, and a column for each title. A cell has a concept on each line."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from hashlib import blake2b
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
# Microsoft Forms, LimeSurvey and REDCap number each form's responses from 1 in these.
_SERIALS = ("id", "responseid", "recordid")
# What Qualtrics, SurveyMonkey, Google Forms, Microsoft Forms, LimeSurvey and REDCap add. Some of it names the person.
_BOOKKEEPING = re.compile(
    r"id|timestamp|(start|end|recorded|completion|lastmodified)(date|time)|date(submitted|started|lastaction)|status"
    r"|progress|durationinseconds|finished|(recipient)?(first|last|user|your|full)?name|(recipient|your)?email(address)?"
    r"|ipaddress|external(data)?reference|location(lat|long)itude|distributionchannel|userlanguage|collectorid"
    r"|customdata\d*|lastpage|startlanguage|seed|responsetype|complete|totalpoints|score"
)
# A title may address its reader too, so "you" alone does not make a question personal.
_ABOUT_THE_PERSON = re.compile(
    r"\bI (have|agree|consent)\b"
    r"|\byour (\w+ ){0,2}(name|initials|e-?mail|address|phone|age|sex|gender|background|speciali?ty|profession|role|job"
    r"|occupation|position|degree|education|training|experience|expertise|field|institution|affiliation|department"
    r"|country|language|comments?|feedback|consent)\b"
    r"|\byou (\w+ ){0,2}(work(ed|ing)?|practi[cs](e|ed|ing)|graduated?|trained|agree|consent|participate|based)\b"
    r"|^(how old are you|are you an? \w+( \w+)?\W*$)|\bdescribes you\b|\byears\b.*\b(do|have) you\b"
    r"|\b(any|other|further|additional) (comments?|remarks?|feedback|suggestions?)\b|^(is there )?anything else\b"
    r"|^(clinical )?(background|speciali?ty|profession|role|consent|comments?|remarks?|feedback|notes?|age|sex|gender)"
    r"\W*$",
    re.IGNORECASE,
)
_SECOND_HEADERS = re.compile(r'\{"ImportId"|(Open-Ended )?Response$')
# Qualtrics writes a response's status in words or as a number.
_TRIALS = re.compile(r"(offline )?(survey )?preview( spam)?|survey test|(imported )?spam|1|2|8|9|12|17", re.IGNORECASE)


@dataclass(frozen=True)
class Survey:
    keys: list[str]
    headings: list[str]
    rows: Iterator[Row]
    respondent: int | None
    # The columns that look like titles.
    titles: list[int]
    # For a question with several text boxes, the columns of those after the first.
    boxes: dict[int, list[int]]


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
    boxes: dict[int, list[int]] = {}
    if top and _names_the_boxes(top[0], keys):
        headings, boxes = _with_boxes(headings, top.pop(0))
        keys += [""] * (len(headings) - len(keys))
    rows = (row for row in chain(top, sheet.rows) if not _is_second_header(row))
    asked = [column for column, key in enumerate(keys) if headings[column] and not _is_bookkeeping(key)]
    if table.TEXT_NAMES.intersection(keys) or not any(len(headings[column].split()) > 2 for column in asked):
        return None
    respondent = next((keys.index(name) for name in (*_RESPONDENT, "id") if name in keys), None)
    headings = _without_prompt(headings, asked)
    titles = [column for column in asked if not _ABOUT_THE_PERSON.search(headings[column])]
    return Survey(keys, headings, rows, respondent, titles, boxes)


def _is_second_header(row: Row) -> bool:
    # Someone may have filled in a column of their own beside Qualtrics' codes.
    has_codes = any(cell.startswith('{"ImportId"') for cell in row.cells)
    return has_codes or all(_SECOND_HEADERS.match(cell) for cell in row.cells if cell)


def _names_the_boxes(row: Row, keys: list[str]) -> bool:
    """SurveyMonkey's second header, which unlike a response has nothing in the bookkeeping columns."""
    if any(row.cell(column) for column, key in enumerate(keys) if _is_bookkeeping(key)):
        return False
    under_a_blank = any(cell and not "".join(keys[column : column + 1]) for column, cell in enumerate(row.cells))
    return "collectorid" in keys or under_a_blank or any(map(_SECOND_HEADERS.match, row.cells))


def _with_boxes(given: list[str], labels: Row) -> tuple[list[str], dict[int, list[int]]]:
    """A question is named only above its first box."""
    headings = given + [""] * (len(labels.cells) - len(given))
    boxes: dict[int, list[int]] = {}
    first = 0
    for column, heading in enumerate(headings):
        if heading:
            first = column
        elif labels.cell(column):
            boxes.setdefault(first, []).append(column)
    for first, others in list(boxes.items()):
        wordings = {re.sub(r"\d+", "", labels.cell(column)) for column in (first, *others)}
        # Under one prompt, each box may be labelled with a title of its own.
        is_titled = len(wordings) > len(others) and 2 * sum(len(w.split()) > 2 for w in wordings) > len(wordings)
        if is_titled and not _ABOUT_THE_PERSON.search(headings[first]):
            for column in (first, *boxes.pop(first)):
                headings[column] = labels.cell(column)
    return headings, boxes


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
    named = {column for column, heading in enumerate(survey.headings) if heading}.union(*survey.boxes.values())
    unnamed: set[int] = set()
    for name, row in _respondents(survey, source):
        unnamed.update(column for column, cell in enumerate(row.cells) if cell and column not in named)
        for column, given in answers.items():
            cells = map(row.cell, (column, *survey.boxes.get(column, ())))
            if lines := [line.strip() for cell in cells for line in cell.splitlines() if line.strip()]:
                given[name] = list(map(Mention, lines))
    if unread_numbers := [str(column + 1) for column in sorted(unnamed - answers.keys())]:
        source.note(f"these columns have no heading, and were not read: {', '.join(unread_numbers)}.")
    for column, given in answers.items():
        yield 0, Document("", survey.headings[column], {}, given)


def _respondents(survey: Survey, source: Source) -> Iterator[tuple[str, Row]]:
    seen: Counter[str] = Counter()
    is_numbered = survey.respondent is not None and survey.keys[survey.respondent] in _SERIALS
    for row in survey.rows:
        if cause := _why_left_out(dict(zip(survey.keys, row.cells, strict=False))):
            source.note(f"this response {cause}, and was left out.", row.line)
            continue
        name = row.cell(survey.respondent)
        if name and seen[name]:
            raise source.error(f"{name} has two rows. Keep the one that counts.", row.line)
        seen[name] += 1
        if not name or (is_numbered and re.fullmatch(r"\d{1,6}", name)):
            name = _made_up_name(row, survey.headings)
            seen[name] += 1
            name += f"-{seen[name]}" * (seen[name] > 1)
        yield name, row


def _why_left_out(cells: dict[str, str]) -> str:
    if "finished" in cells and _TRIALS.fullmatch(cells.get("status") or cells.get("responsetype", "")):
        return "is a preview, a test or spam"
    return "was not finished" if cells.get("finished", "").lower() in ("false", "0") else ""


def _made_up_name(row: Row, headings: list[str]) -> str:
    """A row's number would be someone else's in another sheet. Its content is its own, also in a later export."""
    content = sorted((heading, cell.split()) for heading, cell in zip(headings, row.cells, strict=False) if cell)
    return f"respondent {blake2b(json.dumps(content).encode(), digest_size=5).hexdigest()}"
