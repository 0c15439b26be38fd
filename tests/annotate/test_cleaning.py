import re
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from django.db import IntegrityError, connection, transaction
from django.db.models import F
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotate.actions import cleaning, members
from annotate.actions.derivation import derive, store_derived
from annotate.actions.working import compared
from annotate.models import Correction, Role, Study
from annotate.models.cleaning import short_key
from annotate.views.pipeline import consensus_totals, pipeline
from corpus.errors import InputError
from evaluation.cleaning import Deed
from tests.annotate import scenes
from tests.builders import read

AS_TYPED = [["aspirin", "gout, flu", "migraine"], ["breast cancer", "Gout, flu", "heart attack"], ["asthma"]]


@pytest.fixture
def cora(coordinator):
    scenes.add_texts(coordinator, "Asthma in children")
    scenes.submit(
        scenes.join(coordinator), "the aspirin\ngout, flu\nmigrane", "breast cancer\nGout, flu\nheart attack", "asthma"
    )
    return coordinator


@pytest.fixture
def adi(cora):
    return scenes.join(cora, Role.ADJUDICATOR, scenes.account("adi"))


def study():
    return Study.objects.get()


def gold(member):
    scenes.work()
    return [sorted(phrases, key=str.lower) for phrases in scenes.gold(member)]


def stale():
    return sorted(study().stale_consensus.values_list("position", flat=True))


def group(before):
    return study().change_groups.get(before__iexact=before)


def review(by, before, deed, *wording):
    return cleaning.review_change(by=by, group=group(before), deed=deed, wording=wording)


def edit(by, position, phrase, *wording, everywhere=False):
    item = study().items.get(position=position)
    return cleaning.edit_phrase(by=by, item=item, phrase=phrase, wording=wording, everywhere=everywhere)


def page(member, route, *arguments, post=None, **query):
    client, url = scenes.browser_of(member), reverse(route, args=[member.study_id, *arguments], query=query)
    response = client.get(url) if post is None else client.post(url, post)
    return " ".join(scenes.text_of(response).split())


def listed(member, **query):
    return re.findall(r'<p><span class="typed boxed">(.*?)</span>', page(member, "cleaning", **query))


def test_safe_changes_apply_and_a_proposal_changes_nothing_until_one_verdict_accepts_it_everywhere(cora):
    assert gold(cora) == AS_TYPED
    assert consensus_totals(study())["proposals"] == 1
    accepted = review(cora, "gout, flu", Deed.ACCEPT)
    assert stale() == [1, 2]
    assert gold(cora)[:2] == [["aspirin", "flu", "gout", "migraine"], ["breast cancer", "flu", "Gout", "heart attack"]]
    assert consensus_totals(study())["proposals"] == 0
    cleaning.undo_correction(by=cora, correction=accepted)
    assert gold(cora) == AS_TYPED
    assert consensus_totals(study())["proposals"] == 1


def test_a_safe_change_can_be_refused_or_reworded(cora):
    review(cora, "migrane", Deed.REFUSE)
    review(cora, "the aspirin", Deed.REWORD, " acetylsalicylic   acid", "")
    assert stale() == [1]
    assert gold(cora)[0] == ["acetylsalicylic acid", "gout, flu", "migrane"]


def test_a_verdict_outlives_its_lines_a_switch_and_a_new_vocabulary_and_covers_late_answers(cora):
    review(cora, "gout, flu", Deed.ACCEPT)
    members.exclude_annotator(by=cora, member=study().members.get(annotator_number=1), reason="A trial")
    cleaning.set_cleaning(by=cora, switched_off=["lists"], confirms=False)
    scenes.add_vocabulary(cora)
    assert group("gout, flu").lines == 0
    scenes.submit(scenes.join(cora), "x", "x", "- GOUT, FLU")
    assert gold(cora)[2] == ["GOUT, FLU"]
    cleaning.set_cleaning(by=cora, switched_off=[], confirms=False)
    assert gold(cora)[2] == ["FLU", "GOUT"]
    assert group("gout, flu").lines == 1


def test_an_edit_reaches_one_item_or_exactly_those_with_the_phrase(cora):
    edit(cora, 1, "gout, flu", "gout")
    assert stale() == [1]
    assert gold(cora) == [["aspirin", "gout", "migraine"], *AS_TYPED[1:]]
    edit(cora, 2, "Gout, flu", everywhere=True)
    assert stale() == [1, 2]
    assert gold(cora) == [["aspirin", "gout", "migraine"], ["breast cancer", "heart attack"], ["asthma"]]


def test_an_edit_can_be_edited_again_before_any_worker_has_run(cora):
    edit(cora, 3, "asthma", "wheeze", everywhere=True)
    edit(cora, 3, "wheeze", "cough", "asthma", everywhere=True)
    assert gold(cora)[2] == ["asthma", "cough"]


def test_merged_phrasings_vote_together_and_what_was_typed_stays(cora):
    scenes.submit(scenes.join(cora), "x", "MIs", "x")
    assert gold(cora)[1] == []
    assert edit(cora, 2, "MIs", "heart attack").deed == Deed.MERGE
    assert gold(cora)[1] == ["heart attack"]
    assert study().consensus.get(position=2).derived.typed["Annotator 2"][0].text == "MIs"


def test_a_result_computed_before_a_correction_is_not_stored_after_it(cora):
    scenes.type_answer(late := scenes.join(cora), 3, "gout, flu")
    for position in (1, 2):
        scenes.type_answer(late, position, "x")
    scenes.submit_survey(annotator=late)
    rows = list((before := study()).stale_consensus.select_related("item"))
    results = derive(before, rows)
    # Item 3 is not yet known to have this change.
    review(cora, "gout, flu", Deed.ACCEPT)
    store_derived(before, rows, results)
    assert stale() == [1, 2, 3]
    scenes.work()
    assert [m.text for m in study().consensus.get(position=3).derived.cleaned["Annotator 2"]] == ["gout", "flu"]


@pytest.mark.parametrize("seed", range(3))
def test_after_any_run_of_deeds_what_is_stored_is_what_cleaning_afresh_gives(cora, adi, seed):
    random = Random(seed)
    lines = ["gout", "flu", "the gout", "gout, flu", "- gout, the flu", "migrane.", "asthma and flu care", "none"]
    for _ in range(2):
        scenes.submit(scenes.join(cora), *("\n".join(random.sample(lines, 3)) for _ in range(3)))
    cleaning.set_cleaning(by=cora, switched_off=[], confirms=seed == 0)
    revisits = [cleaning.confirm_correction] * 2 + [cleaning.undo_correction, cleaning.restore_correction]
    for _ in range(40):
        by, wording = random.choice([cora, adi]), random.sample(lines[:3], random.randrange(3))
        with suppress(InputError):
            if (chance := random.random()) < 0.3:
                chosen = random.choice(study().change_groups.order_by("key"))
                cleaning.review_change(by=by, group=chosen, deed=random.choice(list(Deed)[:3]), wording=wording)
            elif chance < 0.6 or not Correction.objects.exists():
                edit(by, random.randint(1, 3), random.choice(lines), *wording, everywhere=random.random() < 0.5)
            else:
                random.choice(revisits)(by=by, correction=random.choice(Correction.objects.order_by("pk")))
        if random.random() < 0.6:
            scenes.work()
            rows = list(study().consensus.select_related("item"))
            assert [row.derived for row in rows] == derive(study(), rows)
            steps = [step for row in rows for line in row.derived.cleaning_lines for step in line.steps if step.rule]
            counted = Counter({group.key: group.lines for group in study().change_groups.all()})
            assert counted == Counter(short_key(step.key) for step in steps)
    assert Correction.objects.count() > 5


def test_of_two_cleaners_on_one_change_the_second_is_shown_the_first_ones_word(cora, adi):
    review(cora, "gout, flu", Deed.ACCEPT)
    reply = page(adi, "review_change", group("gout, flu").pk, post={"deed": "refuse"})
    assert "decided meanwhile" in reply
    assert 'Accepted</span> <span class="muted">by cora' in reply
    edit(cora, 3, "asthma", "wheeze")
    reply = page(adi, "edit_phrase", 3, post={"phrase": "asthma", "wording": "cough"})
    assert "changed meanwhile" in reply
    assert gold(cora)[2] == ["wheeze"]


def test_where_a_second_person_must_confirm_nothing_changes_until_they_do(cora, adi):
    cleaning.set_cleaning(by=cora, switched_off=[], confirms=True)
    made = [review(cora, "migrane", Deed.REFUSE), edit(cora, 3, "asthma", "wheeze", everywhere=True)]
    assert gold(cora) == AS_TYPED
    assert (listed(cora, show="waiting"), listed(adi, show="waiting")) == ([], ["migrane", "asthma"])
    assert "1 unreviewed proposal and 2 unconfirmed corrections will not be applied" in page(cora, "releases")
    [step] = [step for step in pipeline(study()) if step.action]
    assert step.state == "2 lines changed; 1 proposal to review; 2 corrections to confirm."
    with pytest.raises(InputError, match="waiting to be confirmed"):
        edit(adi, 3, "asthma", "cough")

    assert "Nobody confirms their own" in page(cora, "revisit_correction", made[0].pk, post={"step": "confirm"})
    with pytest.raises(IntegrityError), transaction.atomic():
        Correction.objects.update(confirmed_by=F("made_by"))
    for correction in made:
        cleaning.confirm_correction(by=adi, correction=correction)
    assert gold(cora) == [["aspirin", "gout, flu", "migrane"], AS_TYPED[1], ["wheeze"]]
    cleaning.withdraw_confirmation(by=adi, correction=made[1])
    assert gold(cora)[2] == ["asthma"]
    cleaning.set_cleaning(by=cora, switched_off=[], confirms=False)
    assert gold(cora)[2] == ["wheeze"]


def test_what_was_sent_back_can_be_restored_unless_it_was_decided_anew(cora, adi):
    accepted = review(cora, "gout, flu", Deed.ACCEPT)
    assert "Restore" in page(adi, "revisit_correction", accepted.pk, post={"step": "undo"})
    cleaning.restore_correction(by=adi, correction=accepted)
    assert "flu" in gold(cora)[0]
    cleaning.undo_correction(by=adi, correction=accepted)
    review(adi, "gout, flu", Deed.REFUSE)
    assert "decided meanwhile" in page(cora, "revisit_correction", accepted.pk, post={"step": "restore"})
    assert gold(cora) == AS_TYPED


def test_a_release_freezes_the_rules_and_the_people_behind_each_phrase(cora, adi):
    cleaning.set_cleaning(by=cora, switched_off=["and", "bullets"], confirms=True)
    cleaning.confirm_correction(by=adi, correction=review(cora, "the aspirin", Deed.ACCEPT))
    cleaning.confirm_correction(by=cora, correction=(edited := edit(adi, 1, "aspirin", "ASA", everywhere=True)))
    release = scenes.freeze(cora)
    cleaning.undo_correction(by=cora, correction=edited)
    scenes.work()
    assert release.summary.cleaning_rules == [
        "punctuation",
        "nothing",
        "determiners",
        "definitions",
        "spelling",
        "lists",
    ]
    change = release.rows.get(position=1).derived.changes[0]
    said = re.sub(r"<.*?>", "", render_to_string("parts/cleaning_steps.html", {"change": change}))
    assert (change.typed, change.cleaned) == ("the aspirin", ["ASA"])
    assert " ".join(said.split()) == (
        "Determiners: accepted by cora, confirmed by adi. Edited by adi throughout the study, confirmed by cora."
    )


def test_feedback_judges_an_answer_as_it_voted(cora):
    edit(cora, 3, "asthma", "childhood asthma")
    frozen = scenes.freeze(cora).rows.get(position=3)
    answer = frozen.item.answers.get()
    found = compared(answer.annotator, answer, frozen.derived.gold, frozen.derived)
    assert ([mention.text for mention in found.agreed], found.missed, found.extra) == (["childhood asthma"], [], [])


def test_the_history_tells_the_deeds_and_quotes_no_answer(cora, adi):
    earlier = study().events.count()
    page(cora, "cleaning_rules", post=dict.fromkeys(set(cleaning.RULES) - {"and"} | {"confirms"}, "on"))
    cleaning.confirm_correction(by=adi, correction=review(cora, "gout, flu", Deed.ACCEPT))
    cleaning.undo_correction(by=cora, correction=edit(adi, 3, "asthma", "wheeze"))
    assert [event.deed for event in study().events.order_by("pk")[earlier:]] == [
        "switched off the cleaning rule “and”",
        "required a second person in cleaning",
        "accepted a change to 2 lines by the rule “lists”",
        "confirmed cora’s verdict on a change by the rule “lists”",
        "edited a phrase in item 3",
        "undid adi’s edit of a phrase",
    ]


def test_changes_come_most_frequent_first_and_no_verdict_makes_the_next_page_skip_one(cora):
    many = [f"the <b>{number}x" for number in range(40)]
    scenes.submit(scenes.join(cora), "\n".join(many), many[33], "x")
    first = listed(cora, show="applied")
    assert (len(first), first[0]) == (25, "the &lt;b&gt;33x")
    more = dict(re.findall(r"(lines|after)=(\d+)", page(cora, "cleaning", show="applied")))
    review(cora, many[33], Deed.ACCEPT)
    assert len({*first, *listed(cora, show="applied", **more)}) == 42


def test_the_pages_ask_no_more_as_they_fill(cora):
    def queries():
        with CaptureQueriesContext(connection) as asked:
            for query in ({"show": "applied"}, {"show": "decided"}):
                page(cora, "cleaning", **query)
            page(cora, "cleaned_items")
        return len(asked)

    edit(cora, 3, "asthma", "wheeze")
    scenes.work()
    queries()
    few = queries()
    scenes.submit(scenes.join(cora), *["\n".join(f"the {number}x" for number in range(9))] * 3)
    for number in range(4):
        review(cora, f"the {number}x", Deed.ACCEPT)
        edit(cora, 2, f"{number}x", f"{number}y")
    scenes.work()
    assert queries() == few


def test_items_are_found_by_a_change_or_a_phrase(cora):
    def found(**query):
        return re.findall(r'id="item-(\d+)"', page(cora, "cleaned_items", **query))

    assert found(change=group("gout, flu").key) == ["1", "2"]
    assert (found(phrase="Heart Attacks"), found(phrase="heart"), found(**{"from": 2})) == (["2"], [], ["2", "3"])
    assert found(change="\0", phrase="\0", **{"from": "9" * 30}) == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("wording", "message"),
    [
        ("...", "at least one word"),
        ("x" * 1001, "at most 1,000 characters"),
        ("\n".join(f"x{number}" for number in range(51)), "at most 50"),
        ("a\0", "cannot be read"),
        ("asthma", "change nothing"),
    ],
    ids=range(5),
)
def test_a_bad_wording_is_refused_with_its_reason(cora, wording, message):
    assert message in page(cora, "edit_phrase", 3, post={"phrase": "asthma", "wording": wording})
    assert not Correction.objects.exists()


def test_the_command_line_gives_the_gold_that_the_pages_do(cora, goldsmith, tmp_path):
    cleaning.set_cleaning(by=cora, switched_off=["determiners"], confirms=False)
    expected = gold(cora)
    (tmp_path / "typed.jsonl").write_bytes(scenes.export(cora, "typed").file.read())
    said = goldsmith("consensus", "typed.jsonl", "--skip-cleaning", "determiners", "--out", "gold.jsonl").stderr
    written = [next(iter(item.annotations.values())) for item in read(tmp_path / "gold.jsonl")]
    assert [sorted((mention.text for mention in answer), key=str.lower) for answer in written] == expected
    assert "cleaning changed 1 line(s), and 2 doubtful change(s) were left unapplied" in said
    assert "Choose from: bullets" in goldsmith("agree", "typed.jsonl", "--skip-cleaning", "spell", status=1).stderr
