"""What a release freezes for agreement, and the tab that shows it."""

import html
import re

import pytest
from django.urls import reverse

from annotate.actions import members
from annotate.actions.answers import submit_survey
from annotate.actions.rounds import Plan, open_feedback, start_round
from annotate.models import Member
from annotate.models.material import Choice, material_of, setting_of
from annotate.models.studies import Question
from evaluation.agreement import measure
from evaluation.material import Tags
from tests.annotate import scenes

pytestmark = pytest.mark.django_db


def fresh(member):
    return Member.objects.get(pk=member.pk)


def study_of(size, **settings):
    me = scenes.new_study(scenes.account("ada"), **settings)
    scenes.add_texts(me, "Aspirin for migraine")
    return me, [scenes.join(me) for _ in range(size)]


def answer(annotators, *answers):
    for annotator, typed in zip(annotators, answers, strict=True):
        scenes.submit(fresh(annotator), typed)


def breakdowns(me):
    choice = Choice(scenes.freeze(fresh(me)))
    result = measure(material_of(choice, setting_of(choice)), Tags())
    return {
        b.by: {part.name: part.pairwise_f1["phrase"].value for part in b.parts} for b in result.breakdowns if b.parts
    }


def test_agreement_is_given_before_and_after_cleaning_and_exclusions():
    me, annotators = study_of(3)
    answer(annotators, "aspirin\nmigraine", "the aspirin.\nmigraine", "migraine.")
    members.exclude_annotator(by=fresh(me), member=annotators[2], reason="Too quick")
    assert breakdowns(me) == {
        "stage": {
            "Before cleaning and exclusions": pytest.approx(1 / 6),
            "Before cleaning": 1 / 2,
            "Before exclusions": pytest.approx(7 / 9),
            "After cleaning and exclusions": 1,
        }
    }


def test_a_plain_item_is_frozen_without_a_second_copy_of_its_answers():
    me, annotators = study_of(2)
    answer(annotators, "aspirin", "the aspirin")
    assert list(scenes.freeze(fresh(me)).rows.values_list("round", "history")) == [(1, None)]


@pytest.fixture
def second_round():
    """Two annotators have given one of two concepts alike, and can now open the first round's feedback."""
    me, annotators = study_of(2)
    answer(annotators, "aspirin", "migraine")
    release, first = scenes.freeze(fresh(me)), me.study.current_round
    start_round(by=fresh(me), plan=Plan())
    first.refresh_from_db()
    return me, annotators, lambda: open_feedback(by=fresh(me), past=first, release=release)


def test_an_answer_changed_after_feedback_counts_as_it_was_last_submitted_before(second_round):
    me, annotators, show_gold = second_round
    answer(annotators, "aspirin\nmigraine", "aspirin\nheadache")
    scenes.type_answer(fresh(annotators[1]), 1, "a draft")
    show_gold()
    scenes.type_answer(fresh(annotators[1]), 1, "asp")
    answer(annotators[1:], "aspirin\nmigraine")
    assert breakdowns(me) == {
        "stage": {"After cleaning and exclusions": 1 / 2, "With the answers given after feedback": 1},
        "round": {"Round 1": 0, "Round 2": 1 / 2, "Round 2, after feedback": 1},
    }


def test_a_draft_from_before_feedback_is_no_answer_unless_it_is_submitted_as_it_stands(second_round):
    me, annotators, show_gold = second_round
    for annotator in annotators:
        scenes.type_answer(fresh(annotator), 1, "headache")
    show_gold()
    submit_survey(annotator=fresh(annotators[0]))
    answer(annotators, "aspirin", "aspirin")
    independent = fresh(me).study.fresh_consensus.get().derived.independent
    assert [[mention.text for mention in given] for given in independent.values()] == [["headache"], ["migraine"]]


def test_a_release_keeps_only_the_backgrounds_that_point_to_no_one_person():
    me, annotators = study_of(6, questions=[Question("Role"), Question("Hospital")])
    for number, role in enumerate(["Nurse", "nurse", "Physician", "Physician", "Hand surgeon", ""]):
        Member.objects.filter(pk=annotators[number].pk).update(background={"Role": role, "Hospital": f"St {number}"})
    answer(annotators, "aspirin", "aspirin", "migraine", "headache", "aspirin", "aspirin")
    assert breakdowns(me) == {"background": {"Nurse": 1, "Physician": 0, "Across backgrounds": 0}}
    roles = {f"Annotator {n}": role for n, role in enumerate(["Nurse", "Nurse", "Physician", "Physician"], 1)}
    assert me.study.releases.get().summary.backgrounds == {"Role": roles, "Hospital": {}}


def test_the_tab_leads_with_one_figure_which_opens_the_items_that_differ():
    me, annotators = study_of(2)
    scenes.add_texts(me, "Gout in sailors")
    for annotator, typed in zip(annotators, ("aspirin", "migraine"), strict=True):
        scenes.submit(fresh(annotator), typed, "gout")
    scenes.freeze(fresh(me))
    client = scenes.browser_of(me)
    page = client.get(reverse("analysis", args=[me.study_id, "agreement"])).text
    assert "2 annotators agree with a mean pairwise F1 of" in page
    items = client.get(html.unescape(re.search(r'<a href="([^"]+)"[^>]*>50.0%</a>', page)[1])).text
    assert ("Aspirin for" in items, "sailors" in items) == (True, False)
