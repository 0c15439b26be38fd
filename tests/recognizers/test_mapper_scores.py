"""The scores are those that NLM's MetaMap gives for the same links."""

from itertools import combinations
from random import Random

import pytest

from recognizers.mapper.candidates import Candidate
from recognizers.mapper.mappings import best_groups, best_mappings, conflict
from recognizers.mapper.scoring import Link, Shape, score_candidate, score_mapping

ONE, TWO, THREE = Shape(1, 0), Shape(2, 1), Shape(3, 2)
FOUR_COMPOSITE, FIVE_COMPOSITE = Shape(4, 0, any_order=True), Shape(5, 0, any_order=True)


def links(distances):
    """From each linked word's place in the phrase to its distance."""
    return tuple(Link(place, n, n + 1, distance) for n, (place, distance) in enumerate(distances.items()))


@pytest.mark.parametrize(
    ("shape", "place", "scores"),
    [
        (ONE, 0, {0: 1000, 2: 944, 5: 907}),
        (TWO, 1, {0: 861, 1: 827, 4: 777, 5: 768, 7: 755}),
        (TWO, 0, {0: 694, 1: 661, 2: 638, 4: 611, 7: 588}),
        (THREE, 2, {0: 827}),
        (THREE, 0, {0: 660}),
        (FOUR_COMPOSITE, 0, {0: 770, 1: 737}),
        (FIVE_COMPOSITE, 0, {0: 760}),
        (FIVE_COMPOSITE, 2, {0: 593, 1: 560, 3: 521}),
    ],
)
def test_one_word_scores_by_its_place_and_its_distance(shape, place, scores):
    assert {distance: score_candidate(shape, links({place: distance})).value for distance in scores} == scores


def test_two_words_score_together():
    assert [score_candidate(THREE, links(pair)).value for pair in ({0: 0, 1: 0}, {1: 2, 2: 1})] == [734, 856]


@pytest.mark.parametrize(
    ("shape", "members", "score"),
    [
        (TWO, [{0: 0}, {1: 0}], 888),
        (THREE, [{0: 0, 1: 0}, {2: 0}], 901),
        (THREE, [{0: 0}, {1: 2, 2: 1}], 871),
        (FIVE_COMPOSITE, [{0: 0}, {2: 0}, {4: 3}], 663),
    ],
)
def test_a_mapping_scores_as_its_names_joined(shape, members, score):
    assert score_mapping(shape, list(map(links, members))).value == score


def test_candidates_conflict_if_they_share_a_word_or_cross():
    assert [conflict((0, 2), other) for other in [(2,), (1, 3), (1,), (3,)]] == [True, True, False, False]


@pytest.mark.parametrize("seed", range(30))
def test_the_bounded_search_agrees_with_trying_everything_on_a_short_phrase(seed):
    random, shape = Random(seed), Shape(5, 4)
    places = {tuple(sorted(random.sample(range(5), random.randint(1, 3)))) for _ in range(10)}
    linked = [links({place: random.choice([0, 0, 2, 3]) for place in own}) for own in sorted(places)]
    candidates = [Candidate("id", "name", own, score_candidate(shape, own)) for own in linked]
    possible = [
        set(members)
        for size in range(1, 6)
        for members in combinations(candidates, size)
        if not any(conflict(a.places, b.places) for a, b in combinations(members, 2))
    ]
    whole = [members for members in possible if not any(members < other for other in possible)]
    best = max(score_mapping(shape, [member.links for member in members]).value for members in whole)
    assert best_mappings(shape, best_groups(candidates, longest_match=False))[0].score == best
