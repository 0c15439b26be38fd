import pytest

from corpus.errors import InputError
from corpus.files import Source
from evaluation.agreement import measure_agreement
from evaluation.consensus import consensus_of, rule_named
from evaluation.scores import Scorer
from recognizers import make_recognizer
from tests.builders import file_of, item, linked, listed, vocabulary_of
from vocabulary.clusters import check_clusters, propose_clusters
from vocabulary.concepts import Concept
from vocabulary.overlays import Overlay, read_overlay, write_overlay
from vocabulary.search import search

OVERLAY = Overlay((Concept("X:91", ("", "coronary")), Concept("L1", ("=Brain fog", "fog"))), (("X:9", "X:3"),))


@pytest.fixture
def extended(tmp_path):
    return vocabulary_of(tmp_path, overlay=OVERLAY)


def test_local_names_are_recognized_and_searched_beside_the_vocabularys(extended):
    mentions = make_recognizer("dictionary", extended).recognize("Brain fog after a coronary or a heart attack")
    assert [mention.concepts[0] for mention in mentions] == ["L1", "X:1", "X:1"]
    assert [(hit.id, hit.name) for hit in search(extended, "coron")] == [("X:1", "Myocardial infarction")]
    assert [hit.id for hit in search(extended, "br")] == ["L1", "X:3"]
    assert [concept.id for concept in extended.named("MI")] == ["X:1", "X:2"]


def test_a_cluster_votes_together_and_keeps_the_member_most_given(extended):
    document = item(["breast cancer"], ["breast neoplasms"], ["cancer"])
    [gold] = consensus_of(document, rule_named("all"), extended).annotations["consensus"]
    assert (gold.concepts, gold.votes) == (("X:3",), 3)
    assert measure_agreement([document], extended)["phrase"].pairwise_f1.value == 1


def test_any_member_matches_a_cluster_once(extended):
    found = [linked("cancer", "X:9"), linked("breast cancer", "X:3")]
    for gold, level in (([linked("", "X:3")], "concept"), (listed("breast cancer"), "exact")):
        tally = Scorer(extended).add(gold, found, None).tallies[level]
        assert (tally.gold, tally.found, tally.f1) == (1, 1, 1)


@pytest.mark.parametrize(
    ("clusters", "message"),
    [
        ([["X:1", "X:2"], ["X:91", "X:3"]], "clusters never chain"),
        ([["X:1", "X:91"]], "at least two concepts"),
        ([["X:1", "X:404"]], "no concept 'X:404'"),
    ],
)
def test_a_bad_cluster_is_refused(vocabulary, clusters, message):
    with pytest.raises(InputError, match=message):
        check_clusters(clusters, vocabulary)


def test_clusters_are_proposed_from_shared_names_only(vocabulary):
    [proposal] = propose_clusters(["MI", "aspirin", "mi", "MI"], vocabulary)
    assert (proposal.name, proposal.uses, [concept.id for concept in proposal.concepts]) == ("MI", 3, ["X:1", "X:2"])


def test_an_overlay_survives_its_table_and_holds_no_formula(tmp_path):
    assert b"'=Brain fog" in (table := write_overlay(OVERLAY))
    assert read_overlay(Source(file_of(tmp_path, "overlay.csv", table))) == OVERLAY
