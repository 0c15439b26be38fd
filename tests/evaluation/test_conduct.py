import pytest

from evaluation.conduct import warning_signs
from tests.builders import listed

TITLE = "Aspirin prevents a second heart attack in elderly smokers"


@pytest.mark.parametrize(
    ("phrases", "sign"),
    [
        (["aspirin", "heart attack", "smoking"], None),
        (["acetylsalicylic acid", "myocardial infarction"], None),
        (["Second heart attacks in elderly smokers are prevented by aspirin"], "rephrase"),
        (["aspirin", "platelets", "gastric bleeding"], "not in the text"),
    ],
)
def test_only_another_task_is_flagged(phrases, sign, vocabulary):
    signs = warning_signs([(TITLE, listed(*phrases))] * 5, vocabulary)
    assert [sign in found for found in signs] == ([True] if sign else [])


def test_a_few_answers_are_no_evidence():
    assert warning_signs([(TITLE, listed("platelets"))] * 4, None) == []
