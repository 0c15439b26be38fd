"""Annotators' backgrounds, as far as they can be told without pointing to one person."""

from collections import defaultdict

FEWEST_ALIKE = 2


def shared_backgrounds(backgrounds: dict[str, dict[str, str]], questions: list[str]) -> dict[str, dict[str, str]]:
    """From each annotator's answers by question, to each question's answers by annotator.

    All that is told of an annotator, with all that is left untold, holds for another too. Earlier questions come first.
    A question whose answers are all withheld is kept without any, so that the results can say why it has no figures.
    """
    alike = [sorted(backgrounds)]
    shared = {}
    for question in questions:
        given = {name: " ".join(own.get(question, "").split()) for name, own in sorted(backgrounds.items())}
        spelling = {value.casefold(): value for value in sorted(given.values(), reverse=True)}
        parts = [_split({name: spelling[given[name].casefold()] for name in people}) for people in alike]
        alike = [people for part in parts for people in part.values()]
        if any(given.values()):
            shared[question] = {name: value for part in parts for value, own in part.items() if value for name in own}
    return shared


def _split(answers: dict[str, str]) -> dict[str, list[str]]:
    """By answer. Those whose answer is withheld are under "", where one alone would stand out as much as anywhere."""
    parts = defaultdict(list)
    for name, value in answers.items():
        parts[value].append(name)
    untold = parts.pop("", [])
    for value in sorted(parts, key=lambda value: (len(parts[value]), value)):
        if len(parts[value]) < FEWEST_ALIKE or 0 < len(untold) < FEWEST_ALIKE:
            untold += parts.pop(value)
    return {**parts, "": untold} if untold else dict(parts)
