import pytest
from marisa_trie import Trie
from scipy.stats import chi2_contingency

from corpus.words import name_key
from recognizers.priority import finding
from recognizers.priority.finding import Rule
from recognizers.priority.mining import Miner
from recognizers.priority.model import PhraseSets
from recognizers.priority.segments import maximal_segments
from recognizers.words import Words

SETS = PhraseSets(
    *(
        Trie(map(name_key, phrases.split("|")))
        for phrases in (
            "breast cancer|cancer|cancer pain|gout|cancer of the lung",
            "renal damage|blood pressure",
            "aspirin",
            "white coat|coat effect|renal damage",
        )
    )
)


def quoted(words, found):
    return [(words.quote(one.places.start, one.places.stop), one.rule) for one in found]


def mined(texts):
    miner = Miner()
    for words in map(Words, texts):
        miner.add(words.forms, list(maximal_segments(words)))
    return miner


def test_segments_end_at_marks_and_stop_words():
    words = Words("The role of Tay-Sachs genes, hepatitis A (HA) and a rash")
    segments = [words.quote(segment.start, segment.stop) for segment in maximal_segments(words)]
    assert segments == ["role", "Tay-Sachs genes", "hepatitis A", "HA", "rash"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("breast cancer pain", [("breast cancer", Rule.NAME)]),
        ("renal damage cancer", [("cancer", Rule.NAME)]),
        ("aspirin renal damage", [("renal damage", Rule.REPEATED)]),
        ("aspirin white coat effect", []),
        ("strong white coat effect size", [("white coat effect", Rule.CHAIN)]),
        ("white, coat", []),
        ("cancer and renal damage", [("cancer", Rule.NAME), ("renal damage", Rule.REPEATED)]),
    ],
)
def test_each_segment_takes_the_first_rule_of_figure_1_that_applies(text, found):
    words = Words(text)
    assert quoted(words, finding.extended(words, SETS, bool)) == found


def test_as_published_finds_no_short_name_no_stop_word_and_nothing_mined():
    words = Words("gout, cancer of the lung, renal damage")
    assert quoted(words, finding.as_published(words, SETS)) == [("cancer", Rule.NAME)]
    assert [text for text, _ in quoted(words, finding.extended(words, SETS, bool))] == words.text.split(", ")


def test_a_phrase_is_mined_when_three_records_each_repeat_it():
    twice = "Acute renal damage in rats. Acute renal damage in rats."
    once, rare = "White coat effect.", "Blood pressure and blood pressure."
    found = mined([f"{twice} {once}"] * 3 + [rare] * 2).repeated_phrases()
    assert sorted(found) == ["acute renal ", "acute renal damage ", "renal damage "]


@pytest.mark.parametrize("others", [11_000, 14_000])
def test_a_pair_is_mined_when_its_chi_square_reaches_ten_thousand(others):
    texts = ["white coat"] * 8 + ["white cell"] * 2 + ["rare once"] + [f"x{n} y{n}" for n in range(others - 1)]
    chi_square = chi2_contingency([[8, 2], [0, others]], correction=False).statistic
    assert (chi_square >= 10_000) == (others == 14_000)
    assert mined(texts).pairs() == ["white coat "] * (others == 14_000)
