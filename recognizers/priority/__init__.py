"""The Priority Model of Tanabe and Wilbur (2006), as Névéol, Kim, Wilbur and Lu (2009) used it to find diseases.

`training.train` makes a model, and `recognizer.Priority` uses one. Both need numpy, so neither is imported here.
"""

from pathlib import Path

from recognizers.interface import Method, Recognizer, Switch
from recognizers.trained import kind_of
from vocabulary.lookup import Vocabulary

KIND = "priority"
# The paper's best, on both of its corpora.
THRESHOLD = 0.3


def _make(vocabulary: Vocabulary, model: Path, *, as_published: bool) -> Recognizer:
    from recognizers.priority.model import PriorityModel
    from recognizers.priority.recognizer import Priority

    return Priority(vocabulary, PriorityModel.load(model), as_published=as_published)


METHOD = Method(
    _make,
    "Finds the names of one class of concept, and gives each the probability that such words are of that class. "
    "It is trained on a vocabulary, and needs no annotations.",
    switches=(
        Switch(
            "as_published",
            "As published",
            "Only names of five characters or more, between marks and stop words, as in the 2009 paper’s results.",
        ),
    ),
    threshold=THRESHOLD,
    claims_model=lambda path: kind_of(path) == KIND,
)
