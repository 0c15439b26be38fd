"""From the names found in a text to its mentions: what only the text as a whole can settle."""

import re
from collections.abc import Iterator
from itertools import compress, count, pairwise
from typing import NamedTuple

from corpus.documents import Mention, Span, quote
from corpus.words import name_key
from recognizers.abbreviations import Definition
from recognizers.english import CLOSED_CLASS, EMPTY_HEADS, GENERAL_WORDS, looks_like_a_product
from recognizers.names import Names, is_acronym
from recognizers.queries import LONGEST_QUERY
from recognizers.words import Words

_CODE_BEFORE = re.compile(r"\d-[A-Z]")
_CODE_AFTER = re.compile(r"[A-Z][-_](?:\d|[A-Z]{2})")
_SHORTEST_TRUSTED_ACRONYM = 4
_PLAIN_WORDS = CLOSED_CLASS | {"all"}


class Match(NamedTuple):
    first: int
    after: int
    # For each thing that the words name, the concepts that it may be, likeliest first. Coordination names several.
    readings: tuple[tuple[str, ...], ...]
    score: float = 1.0
    # Words inside it that are no part of it.
    skipped: tuple[int, ...] = ()
    # The name key behind each reading, for the dictionary's trace.
    keys: tuple[str, ...] = ()

    def spans(self, words: Words) -> tuple[Span, ...]:
        if not self.skipped:
            return (words.span(self.first, self.after),)
        edges = pairwise((self.first - 1, *self.skipped, self.after))
        return tuple(words.span(before + 1, after) for before, after in edges if before + 1 < after)


def leftmost_longest(matches: list[Match]) -> list[Match]:
    """Of equals, the one that is listed first."""
    kept: list[Match] = []
    for match in sorted(matches, key=lambda match: (match.first, -match.after)):
        if not kept or match.first >= kept[-1].after:
            kept.append(match)
    return kept


def with_abbreviations(words: Words, matches: list[Match], defined: list[Definition], names: Names) -> list[Match]:
    """A short form means what its long form does, and nothing if that is not in the vocabulary."""
    if not defined:
        return matches
    ending_at = {match.after: match for match in reversed(matches)}
    meanings: dict[str, Match | None] = {}
    long_forms = []
    for definition in defined:
        meaning = _meaning(words, definition, ending_at, names)
        if meaning and meaning != ending_at.get(meaning.after):
            long_forms.append(meaning)
        short_form = definition.short_form.removesuffix("s")
        meanings[short_form] = meanings.get(short_form) or meaning
    uses = dict(_uses(words, meanings))
    short_forms = [Match(*place, meaning.readings, meaning.score) for place, meaning in uses.items() if meaning]
    others = [match for match in matches if (match.first, match.after) not in uses]
    # Matches that the recognizer itself let overlap stay. Only what is added here competes for its words.
    longest = set(leftmost_longest(long_forms + short_forms + others))
    added = [match for match in dict.fromkeys(long_forms + short_forms) if match in longest]
    taken = {place for match in added for place in range(match.first, match.after)}
    return sorted(added + [match for match in others if match.first not in taken])


def _meaning(words: Words, definition: Definition, ending_at: dict[int, Match], names: Names) -> Match | None:
    # "Tay-Sachs (TS) disease" defines the disease, but "hexosaminidase (HEX) deficiency" only the enzyme.
    around = ending_at.get(definition.after + 2)
    if around and around.first < definition.after:
        return around if words.forms[definition.after + 1] in EMPTY_HEADS else None
    match = ending_at.get(definition.after)
    # A disease is often filed under the symbol of its gene, or named after its enzyme.
    if looks_like_a_product(words.forms[definition.after - 1]) and (not match or match.first < definition.first):
        return None
    match = match or _by_shared_words(words, definition, names)
    if match and definition.first < match.first and _is_one_phrase(words, definition):
        return match._replace(first=definition.first, skipped=())
    return match


def _is_one_phrase(words: Words, definition: Definition) -> bool:
    inner = range(definition.first + 1, definition.after)
    return all(map(words.is_joined, inner)) and CLOSED_CLASS.isdisjoint(
        words.forms[definition.first : definition.after]
    )


def _by_shared_words(words: Words, definition: Definition, names: Names) -> Match | None:
    """The vocabulary may know the short form, and the long form in other words."""
    short_form, first, after = definition
    telling = set(words.forms[first:after]) - CLOSED_CLASS - GENERAL_WORDS
    for concept_id in names.concepts(name_key(short_form), short_form):
        concept = names.vocabulary.with_id(concept_id)
        if concept and 2 * len(telling.intersection(name_key(" ".join(concept.names)).split())) > len(telling):
            return Match(first, after, ((concept_id,),))
    return None


def _uses(words: Words, meanings: dict[str, Match | None]) -> Iterator[tuple[tuple[int, int], Match | None]]:
    spellings = {short_form + ending: meaning for short_form, meaning in meanings.items() for ending in ("", "s")}
    lengths: dict[str, set[int]] = {}
    for spelling in spellings:
        lengths.setdefault(spelling.partition("-")[0], set()).add(spelling.count("-") + 1)
    for first in compress(count(), map(lengths.__contains__, words.written)):
        for after in sorted((first + length for length in lengths[words.written[first]]), reverse=True):
            if after <= len(words.written) and (spelling := words.quote(first, after)) in spellings:
                yield (first, after), spellings[spelling]
                break


def mentions_of(text: str, words: Words, matches: list[Match], defined: list[Definition]) -> list[Mention]:
    """Mentions quote `text`, since the words may come from a copy with blanks."""
    if len(text) > LONGEST_QUERY:
        matches = _without_stray_acronyms(words, matches, defined)
    if text.isupper():
        matches = [match for match in matches if not _is_a_shouted_word(words, match.first, match.after)]
    certain = {concepts[0] for match in matches for concepts in match.readings if len(concepts) == 1}
    mentions = []
    for match in matches:
        spans = match.spans(words)
        if _is_part_of_a_code(text, spans[0][0], spans[-1][1]) or _is_ruled_out(words, match.first):
            continue
        chosen, score = [], match.score
        for concepts in match.readings:
            # Of an ambiguous name's concepts, take one that the text also names plainly.
            likeliest = [concept for concept in concepts if concept in certain] or concepts
            score /= len(likeliest)
            if likeliest[0] not in chosen:
                chosen.append(likeliest[0])
        mentions.append(Mention(quote(text, spans), spans, concepts=tuple(chosen), score=score))
    return mentions


def objection(text: str, words: Words, first: int, after: int) -> str:
    """Which rule of `mentions_of` removed a name at these words, or "" if none can have."""
    if _is_part_of_a_code(text, *words.span(first, after)):
        return "These letters are part of a code."
    if _is_ruled_out(words, first):
        return "It comes straight after “non”."
    if _is_a_shouted_word(words, first, after):
        return "The whole text is in capitals, so this is an ordinary word."
    if len(text) > LONGEST_QUERY and _is_doubtful(words.quote(first, after).removesuffix("s")):
        return "A text of this length must define a short acronym, or name its concept in full."
    return ""


def _without_stray_acronyms(words: Words, matches: list[Match], defined: list[Definition]) -> list[Match]:
    """A few capitals mean many things, so the text must define them or name their concept in full."""
    short_forms = {definition.short_form.removesuffix("s") for definition in defined}
    phrases = ((match, words.quote(match.first, match.after).removesuffix("s")) for match in matches)
    undefined = {match: phrase for match, phrase in phrases if _is_doubtful(phrase) and phrase not in short_forms}
    if not undefined:
        return matches
    named = {
        concept for match in matches if match not in undefined for reading in match.readings for concept in reading
    }
    # With a number, it is usually the gene and not the disease.
    stray = {
        match for match, phrase in undefined.items() if not phrase.isalpha() or named.isdisjoint(match.readings[0])
    }
    return [match for match in matches if match not in stray]


def _is_doubtful(phrase: str) -> bool:
    return is_acronym(phrase) and (len(phrase) < _SHORTEST_TRUSTED_ACRONYM or not phrase.isalpha())


def _is_a_shouted_word(words: Words, first: int, after: int) -> bool:
    """Where everything is in capitals, "AS" and "ALL" are only words."""
    return after - first == 1 and words.forms[first] in _PLAIN_WORDS and len(words.forms) > 1 and words.text.isupper()


def _is_ruled_out(words: Words, first: int) -> bool:
    """A "non-epileptic" attack is no epilepsy."""
    return words.forms[first - 1] == "non" and words.is_joined(first)


def _is_part_of_a_code(text: str, start: int, end: int) -> bool:
    """The letters of "5-HT", "MK-462" and "GM-CSF" are no acronyms of their own."""
    return end - start <= 3 and bool(_CODE_BEFORE.match(text, max(start - 2, 0)) or _CODE_AFTER.match(text, end - 1))
