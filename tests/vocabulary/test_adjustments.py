import pytest

from corpus.documents import Mention
from vocabulary.adjustments import Adjuster, Adjustments


def test_a_score_at_the_threshold_passes_and_so_does_no_score():
    mentions = [Mention("a", score=0.3), Mention("b", score=0.299), Mention("c")]
    assert [mention.text for mention in Adjuster(Adjustments(0.3), None).passing(mentions)] == ["a", "c"]


def test_a_coordinated_mention_keeps_the_concepts_that_pass(vocabulary):
    both = Mention("breast and ovarian cancer", concepts=("X:3", "X:4"))
    adjuster = Adjuster(Adjustments(blocked=("X:3",)), vocabulary)
    assert [mention.concepts for mention in adjuster.passing([both])] == [("X:4",)]
    assert [adjuster.objection(both, concept) for concept in both.concepts] == ["a blocked concept", ""]


def test_ids_are_the_same_with_or_without_a_prefix():
    adjuster = Adjuster(Adjustments(blocked_pairs=(("Tumours", "D009369"),)), None)
    mentions = [Mention(text, concepts=("MESH:D009369",)) for text in ("tumor", "neoplasm")]
    assert adjuster.passing(mentions) == mentions[1:]


def test_types_cannot_judge_what_the_vocabulary_lacks(vocabulary):
    mentions = [Mention("a", concepts=("X:6",)), Mention("b", concepts=("C0000001",)), Mention("c")]
    assert Adjuster(Adjustments(types=("-Drug",)), vocabulary).passing(mentions) == mentions[1:]


@pytest.mark.parametrize(
    ("text", "name", "is_blocked"),
    [
        ("Breast and ovarian cancer", "ovarian cancer", True),
        ("Breast and/or ovarian cancers", "breast cancer", True),
        ("lung, colon, and breast cancer", "colon cancer", True),
        ("breast-ovarian cancer", "breast cancer", True),
        ("hepatitis B or C", "hepatitis C", True),
        ("cancer of the breast and ovary", "cancer of the ovary", True),
        ("Breast and ovarian cancer", "cancer", False),
        ("Breast and ovarian cancer", "ovarian carcinoma", False),
    ],
)
def test_a_blocked_pair_reaches_into_a_coordination(text, name, is_blocked):
    adjuster, both = Adjuster(Adjustments(blocked_pairs=((name, "2"),)), None), Mention(text, concepts=("1", "2"))
    assert adjuster.passing([both])[0].concepts == (("1",) if is_blocked else ("1", "2"))
    assert bool(adjuster.objection(both, "2")) == is_blocked


def test_one_name_with_a_conjunction_is_no_coordination():
    mentions = [Mention("head and neck cancer", concepts=("1",))]
    assert Adjuster(Adjustments(blocked_pairs=(("neck cancer", "1"),)), None).passing(mentions) == mentions
