"""A prepared query must give what the same query gives when Django writes it afresh."""

import pytest
from django.db.models import F

from annotate.models import Answer, Item, Revision, Stint, Study
from annotate.models.prepared import insert, prepared, prepared_update, update
from annotate.models.rounds import Cursor
from tests.annotate.scenes import account, add_texts, join, new_study, type_answer

pytestmark = pytest.mark.django_db


@pytest.fixture
def annotator():
    me = new_study(account("ada"))
    add_texts(me, "Gout\nAsthma\nMigraine")
    return join(me)


def fields_of(row):
    return row and [getattr(row, field.attname) for field in row._meta.concrete_fields]


def test_each_argument_reaches_its_own_places(annotator):
    def query(positions, study, but):
        return Item.objects.exclude(position=but).filter(study=study, position__in=positions).order_by("position")

    items, study = prepared(query), annotator.study_id
    asked = [([1, 2, 3], study, 2), ([2], study, 1), ([3, 1, 2], study, 3), ([1], study + 1, 2)]
    found = [[item.text for item in items(*arguments)] for arguments in asked]
    assert found == [["Gout", "Migraine"], ["Asthma"], ["Gout", "Asthma"], []]


def test_joined_rows_come_with_their_values_decoded(annotator, django_assert_num_queries):
    type_answer(annotator, 1, "gout")
    answers = prepared(lambda who: Answer.objects.filter(annotator=who).select_related("latest", "submitted"))
    with django_assert_num_queries(1):
        [answer] = answers(annotator.pk)
        found = [fields_of(row) for row in (answer, answer.latest, answer.submitted)]
    assert found == [fields_of(Answer.objects.get()), fields_of(Revision.objects.get()), None]


def test_only_the_named_fields_of_the_one_row_are_written(annotator):
    stint = insert(Stint(round=annotator.study.current_round, annotator=annotator, partners={7: 1}))
    assert fields_of(Stint.objects.get()) == fields_of(stint)
    stint.cursor, stint.done = Cursor(1, 0, 3), 5
    update(stint, "cursor", "seen_at")
    assert Stint.objects.values_list("cursor", "done", "seen_at").get() == (Cursor(1, 0, 3), 0, stint.seen_at)


def test_a_prepared_update_says_whether_it_found_its_row(annotator):
    add_two, before = prepared_update(Study, version=F("version") + 2), Study.objects.get()
    assert [add_two(before.pk), add_two(before.pk + 1)] == [True, False]
    assert Study.objects.get().version == before.version + 2
