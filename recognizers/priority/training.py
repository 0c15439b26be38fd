"""From vocabularies, and any texts, to a Priority Model."""

from collections.abc import Mapping

import numpy as np
from marisa_trie import Trie

from recognizers.priority.calibration import Calibration, Classifier
from recognizers.priority.examples import Examples
from recognizers.priority.fitting import STEPS, fit
from recognizers.priority.model import PriorityModel
from recognizers.priority.reports import Report
from recognizers.priority.sets import Corpora, Sets
from recognizers.priority.validation import FOLDS, cross_validate, spelling_of
from recognizers.trained import UNWATCHED, Progress, TrainedOn, VocabularyUsed
from vocabulary.lookup import Vocabulary


def train(
    vocabulary: Vocabulary,
    *,
    negatives: Vocabulary | None = None,
    corpora: Corpora = (),
    label: str = "",
    verdicts: Mapping[str, bool] = {},
    progress: Progress = UNWATCHED,
) -> PriorityModel:
    """The class is the vocabulary's subset. Each corpus has a name, and holds only the mentions with `label`, if any.

    `verdicts` say whether to drop each reviewed name, and overrule a corpus's marks.
    """
    sets = Sets(vocabulary, negatives, corpora, label, verdicts, progress)

    progress.expect((2 * FOLDS + 1) * STEPS, "steps of training")
    examples = Examples(sets.inside, sets.outside)
    by_name = cross_validate(examples, np.arange(len(examples.inside)), progress.advance)
    by_concept = cross_validate(examples, examples.concepts, progress.advance).figures
    fitted = fit(list(examples.blocks(np.ones_like(examples.inside))), len(examples.words), progress.advance)

    # On names that the model has seen, the scores would promise more than they keep.
    classifier = Classifier.of(by_name.vectors, examples.inside)
    calibration = Calibration.of(classifier.score(by_name.vectors), examples.inside)

    phrases, tokens = sets.phrases(), Trie(examples.words)
    in_the_tries_order = np.argsort(list(map(tokens.key_id, examples.words)))
    report = Report(
        names=len(sets.inside),
        other_names=len(sets.outside),
        repeated_phrases=len(phrases.repeated),
        pairs=len(phrases.pairs),
        short_names=len(phrases.names) - len(sets.inside),
        learned_names=len(sets.learned),
        tokens=len(tokens),
        negatives=sets.negatives,
        by_name=by_name.figures,
        by_concept=by_concept,
        frequent=list(sets.frequent_names()),
    )
    return PriorityModel(
        TrainedOn(
            VocabularyUsed.of(vocabulary), VocabularyUsed.of(negatives) if negatives else None, sets.corpora, label
        ),
        report,
        phrases,
        tokens,
        np.column_stack([fitted.p, fitted.q]).astype(np.float32)[in_the_tries_order],
        spelling_of(examples, fitted),
        by_name.unknown_q,
        classifier,
        calibration,
        sets.seen,
    )
