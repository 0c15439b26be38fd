"""Assignment, rounds, practice, guidelines and the progress page."""

import json
from collections import Counter
from dataclasses import replace
from itertools import combinations, count

import msgspec
import pytest
from django.urls import reverse
from django.utils import timezone

from annotate.actions import members, studies
from annotate.actions.answers import Save
from annotate.actions.rounds import Plan, open_feedback, set_practice, start_round
from annotate.actions.working import finish_item, take_turn
from annotate.models import Answer, Member, Round
from annotate.models.rounds import ABANDONED_AFTER
from annotate.models.schemes import Attribute
from corpus.errors import InputError
from tests.annotate.scenes import account, add_texts, add_vocabulary, browser_of, freeze, join, new_study, text_of, work

pytestmark = pytest.mark.django_db
GOUT = {"text": "Gout", "spans": [[0, 4]]}
_numbers = count(1)


def team(size, items, plan=None, **settings):
    me = new_study(account("ada"), **{"task": "span", "allows_nothing": True} | settings)
    add_texts(me, "\n".join(f"Gout in patient {number}" for number in range(items)))
    if plan:
        start_round(by=me, plan=plan)
    return me, [join(me) for _ in range(size)]


def fresh(member):
    return Member.objects.get(pk=member.pk)


def turn_of(annotator):
    return take_turn(annotator=fresh(annotator))


def finish(annotator, *marks, item=None, skip=False, **options):
    save = Save(
        "\n".join(msgspec.json.encode(mark).decode() for mark in marks),
        writer="page",
        sequence=next(_numbers),
        **options,
    )
    item = item or turn_of(annotator).answer.item
    return finish_item(annotator=fresh(annotator), item=item, save=save, skip=skip)


def work_through(*annotators):
    """They take turns until nothing is left. Return each one's positions, in order."""
    served = [[] for _ in annotators]
    while waiting := [
        (a, s, turn.answer) for a, s in zip(annotators, served, strict=True) if (turn := turn_of(a)).answer
    ]:
        for annotator, positions, answer in waiting:
            finish(annotator, GOUT, item=answer.item)
            positions.append(answer.item.position)
    return served


def page(member, path):
    return text_of(browser_of(member).get(f"/studies/{member.study_id}/{path}"))


def test_each_item_goes_to_two_and_the_pairs_are_balanced():
    _, annotators = team(4, 120, Plan(overlap=2))
    served = work_through(*annotators)
    assert Counter(p for positions in served for p in positions) == dict.fromkeys(range(1, 121), 2)
    shared = [len(set(a) & set(b)) for a, b in combinations(served, 2)]
    assert max(shared) - min(shared) <= 4


def test_a_share_is_doubled():
    _, annotators = team(3, 50, Plan(overlap=1, doubled=20))
    answers = Counter(p for positions in work_through(*annotators) for p in positions)
    assert Counter(answers.values()) == {1: 40, 2: 10}


def test_everyone_gets_every_item_in_an_order_of_their_own():
    _, annotators = team(2, 20, Plan(shuffled=True))
    first, second = work_through(*annotators)
    assert sorted(first) == sorted(second) == list(range(1, 21))
    assert len({tuple(first), tuple(second), tuple(sorted(first))}) == 3


@pytest.mark.parametrize("how", ["abandoned", "skipped", "excluded"])
def test_an_item_returns_to_the_pool(how):
    me, (first, second) = team(2, 1, Plan(overlap=1))
    assert turn_of(first).answer.item.position == 1
    assert turn_of(second).answer is None
    if how == "abandoned":
        Answer.objects.update(touched_at=timezone.now() - ABANDONED_AFTER)
    elif how == "skipped":
        assert finish(first, skip=True).turn.answer is None
    else:
        finish(first, GOUT)
        members.exclude_annotator(by=me, member=first, reason="Another task")
    assert work_through(second) == [[1]]


def test_a_repeated_submission_counts_once_and_serves_the_same_next_item():
    _, (annotator,) = team(1, 3)
    item, save = turn_of(annotator).answer.item, Save(json.dumps(GOUT), writer="page", sequence=1)
    turns = [finish_item(annotator=fresh(annotator), item=item, save=save, skip=False).turn for _ in range(2)]
    assert [(turn.done, turn.answer.item.position) for turn in turns] == [(1, 2), (1, 2)]


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"spans": [[1, 5]]}, "not at its place"),
        ({"spans": []}, "not at its place"),
        ({"label": "Drug"}, "no label"),
        ({"attributes": {"Negated": True}}, "attribute that the study lacks"),
    ],
)
def test_a_mark_that_does_not_fit_is_refused(wrong, message):
    _, (annotator,) = team(1, 1)
    with pytest.raises(InputError, match=message):
        finish(annotator, GOUT | wrong)


def test_a_later_round_replaces_a_vote_but_not_in_agreement_once_the_gold_was_shown():
    me, (first, second, third) = team(3, 2)
    patient = {"text": "patient", "spans": [[8, 15]]}
    for annotator, marks in ((first, [GOUT]), (second, [GOUT]), (third, [GOUT, patient])):
        finish(annotator, *marks)
    work()
    item, pilot = me.study.items.get(position=1), me.study.current_round
    with pytest.raises(InputError, match="Close the round first"):
        open_feedback(by=me, past=pilot, release=None)
    feedback = f"/surveys/{third.pk}/feedback/1/"
    start_round(by=fresh(me), plan=Plan(Round.Scope.CHOSEN, [item.pk]))
    assert browser_of(third).get(feedback).status_code == 404
    pilot.refresh_from_db()
    with pytest.raises(InputError, match="freeze a release first"):
        open_feedback(by=me, past=pilot, release=None)
    finish(first, {"text": "in", "spans": [[5, 7]]}, GOUT)
    work()
    open_feedback(by=fresh(me), past=pilot, release=freeze(fresh(me)))
    assert work_through(third) == [[1]]
    work()
    studies.choose_rule(by=fresh(me), rule="any")
    work()
    assert browser_of(third).get(feedback).context["rows"] == [
        (item, {"agreed": ["Gout"], "missed": [], "extra": ["patient"]})
    ]
    derived = fresh(me).study.fresh_consensus.get().derived
    assert [outcome.candidate.mention.text for outcome in derived.outcomes] == ["Gout", "in"]
    independent = [[mention.text for mention in answer] for answer in derived.independent.values()]
    assert independent == [["in", "Gout"], ["Gout"], ["Gout", "patient"]]


def test_practice_gives_feedback_and_holds_back_someone_below_the_score():
    me, (expert, good, poor) = team(3, 2)
    finish(expert, GOUT)
    work()
    set_practice(by=me, release=freeze(me), items=[me.study.items.get(position=1)], qualifying_score=80)
    passed = finish(good, GOUT)
    assert ([m.text for m in passed.feedback.agreed], passed.turn.answer.item.position) == (["Gout"], 2)
    failed = finish(poor, GOUT, {"text": "in", "spans": [[5, 7]]})
    assert ([m.text for m in failed.feedback.extra], failed.turn.answer) == (["in"], None)
    assert failed.turn.failed_with == pytest.approx(2 / 3)
    with pytest.raises(InputError):
        finish(poor, GOUT, item=me.study.items.get(position=2))
    work()
    assert fresh(me).study.fresh_consensus.get().voters == 1
    members.qualify(by=me, member=poor)
    assert work_through(poor) == [[2]]


def test_an_answer_records_the_guidelines_in_force_and_they_cannot_carry_script():
    me, (annotator,) = team(1, 2)
    first = finish(annotator, GOUT).revision
    text = "**Longest** <script>alert(1)</script> [a](javascript:alert(1))"
    studies.change_study(by=me, settings=studies.Settings("Pilot", text, allows_nothing=True))
    assert (first.guideline, finish(annotator, GOUT).revision.guideline) == (1, 2)
    shown = text_of(browser_of(annotator).get(f"/surveys/{annotator.pk}/"))
    assert "<strong>Longest</strong> &lt;script&gt;" in shown
    assert 'href="javascript' not in shown


def test_a_label_in_use_cannot_be_removed():
    me, (annotator,) = team(1, 1, labels=["Disease", "Drug"])
    finish(annotator, GOUT | {"label": "Disease"})
    settings = studies.Settings("Pilot", "List.", allows_nothing=True, labels=["Drug"])
    with pytest.raises(InputError, match="Disease"):
        studies.change_study(by=me, settings=settings)
    studies.change_study(by=me, settings=replace(settings, labels=["Drug", "Disease", "Gene"]))
    assert fresh(me).study.labels == ["Drug", "Disease", "Gene"]


def test_someone_who_marks_without_linking_does_not_dispute_the_concept():
    me, (first, second) = team(2, 1)
    add_vocabulary(me)
    members.set_linking(by=me, member=second, links=False)
    finish(first, GOUT | {"concepts": ["X:3"]})
    finish(second, GOUT)
    work()
    row = fresh(me).study.fresh_consensus.get()
    assert ([mention.concepts for mention in row.derived.gold], row.open_disputes) == ([("X:3",)], 0)


def test_the_progress_page_gives_the_time_still_needed_and_open_notes():
    me, (annotator,) = team(1, 122)
    finish(annotator, GOUT, active_ms=30_000, note="Is <b>this</b> right?")
    finish(annotator, GOUT, active_ms=90_000)
    response = browser_of(me).get(f"/studies/{me.study_id}/progress/")
    assert [response.context[name] for name in ("done", "left", "needed_ms")] == [2, 120, 7_200_000]
    assert "Is &lt;b&gt;this&lt;/b&gt; right?" in text_of(response)
    browser_of(me).post(reverse("resolve_note", args=[me.study_id, response.context["notes"][0].pk]))
    assert "right?" not in page(me, "progress/")


@pytest.mark.parametrize(
    ("links", "given", "score"),
    [
        (True, {"concepts": ["X:91"], "attributes": {"Negated": True}}, 1),
        (True, {"concepts": ["X:1"]}, 0),
        (True, {"attributes": {"Negated": True}}, 0),
        (False, {"attributes": {"Negated": True}}, 1),
    ],
)
def test_practice_asks_for_attributes_and_from_those_who_link_for_concepts(links, given, score):
    me, (expert, learner) = team(2, 2, attributes=[Attribute("Negated")])
    add_vocabulary(me)
    finish(expert, GOUT | {"concepts": ["X:1"], "attributes": {"Negated": True}})
    work()
    set_practice(by=me, release=freeze(me), items=[me.study.items.get(position=1)], qualifying_score=0)
    members.set_linking(by=me, member=learner, links=links)
    finish(learner, GOUT | given)
    assert fresh(learner).practice_score == score


def test_what_only_an_excluded_annotator_answered_is_unanswered_and_a_round_is_never_empty():
    me, (first, second) = team(2, 2)
    work_through(first)
    finish(second, GOUT)
    with pytest.raises(InputError, match="would be empty"):
        start_round(by=fresh(me), plan=Plan(Round.Scope.UNANSWERED))
    assert fresh(me).study.current_round.closed_at is None
    members.exclude_annotator(by=me, member=first, reason="Another task")
    assert start_round(by=fresh(me), plan=Plan(Round.Scope.UNANSWERED)).size == 1
    assert work_through(second) == [[2]]


def test_a_submitted_vote_cannot_be_skipped_away():
    me, (annotator,) = team(1, 2)
    finish(annotator, GOUT)
    with pytest.raises(InputError, match="cannot be skipped"):
        finish(annotator, GOUT, item=me.study.items.get(position=1), skip=True)


def test_asking_for_more_takes_nothing_from_the_pool():
    me, (first, second) = team(2, 1, Plan(overlap=1))

    def waiting():
        return browser_of(first).get(reverse("waiting_items", args=[first.pk])).json()["waiting"]

    finish(first, GOUT)
    assert not waiting()
    add_texts(me, "Gout again")
    assert waiting()
    assert turn_of(second).answer.item.text == "Gout again"
    assert not waiting()
    add_texts(me, "Gout once more")
    studies.set_round_closed(by=me, closed=True)
    assert not waiting()
