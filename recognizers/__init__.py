"""Text in, mentions out. A new recognizer is a module here and a line in `RECOGNIZERS`."""

import os
from collections.abc import Mapping
from pathlib import Path

from corpus.errors import InputError, choose
from recognizers import metamap, priority
from recognizers.dictionary import Dictionary
from recognizers.interface import Method, Recognizer, Switch
from recognizers.mapper import Mapper
from recognizers.plugins import plugged_in
from vocabulary.lookup import Vocabulary

RECOGNIZERS = {
    "dictionary": Method(
        Dictionary,
        "Takes the longest name at each place in the text, in any word form. It follows abbreviations and "
        "coordination, and has the best boundaries.",
    ),
    "mapper": Method(
        Mapper,
        "Cuts the text into phrases and scores each phrase’s candidates, by MetaMap’s method. It finds names with "
        "gaps. It is not NLM’s program.",
        switches=(
            Switch("strict", "Strict model", "Leave out names that are themselves several phrases."),
            Switch("top_ranked_only", "Top-ranked only", "Take only each phrase’s best mapping.", default=True),
            Switch("longest_match", "Longest match", "Drop a candidate when another has all its words and more."),
        ),
    ),
    "priority": priority.METHOD,
    "metamap": metamap.METHOD,
}


def methods() -> dict[str, Method]:
    """Ours, and those that installed packages add."""
    return RECOGNIZERS | {name: method for name, method in plugged_in().items() if name not in RECOGNIZERS}


def offered() -> dict[str, Method]:
    """Without the programs that are not installed."""
    return {name: method for name, method in methods().items() if not method.program or os.environ.get(method.program)}


def method_named(name: str) -> Method:
    return RECOGNIZERS.get(name.lower()) or choose(methods(), name, "recognizer")


def recognizer_of(model: Path) -> str:
    """The name of the recognizer that a model's file is for."""
    for name, method in RECOGNIZERS.items():
        if method.claims_model and method.claims_model(model):
            return name
    raise InputError(f"{model.name} is not a model. `goldsmith train` writes one.")


def all_options(name: str, chosen: Mapping[str, bool]) -> dict[str, bool]:
    """With the defaults filled in, so that a run records everything that it was made with."""
    defaults = {switch.name: switch.default for switch in method_named(name).switches}
    for option in chosen.keys() - defaults.keys():
        raise InputError(f"The {name} recognizer has no option {option!r}. It has: {', '.join(defaults) or 'none'}.")
    return defaults | dict(chosen)


def make_recognizer(
    name: str, vocabulary: Vocabulary | None, options: Mapping[str, bool] = {}, model: Path | None = None
) -> Recognizer:
    method = method_named(name)
    if vocabulary is None and not method.program:
        raise InputError(f"The {name} recognizer needs a vocabulary. Name one with --vocab.")
    if method.claims_model and not model:
        raise InputError(f"The {name} recognizer needs a model. Train one with `goldsmith train`, and name its file.")
    return method.make(vocabulary, *([model] if model else []), **all_options(name, options))
