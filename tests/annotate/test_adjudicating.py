"""The adjudicator's pages, through their own forms and links."""

import html
import re

import pytest
from django.urls import reverse

from annotate.actions import decisions
from annotate.actions.members import exclude_annotator
from annotate.models import Decision, Release, Role, Study
from annotate.models.schemes import Attribute
from tests.annotate import scenes
from tests.annotate.test_team import GOUT, finish, team


class Desk:
    def __init__(self, member, path="adjudication/"):
        self.client, self.study = scenes.browser_of(member), member.study.get_absolute_url()
        self.open(self.study + path)

    def open(self, url):
        return self._show(self.client.get(url, follow=True))

    def _show(self, response):
        assert response.status_code == 200
        self.html, self.path = response.text, response.request["PATH_INFO"]
        self.text = " ".join(html.unescape(re.sub("<[^>]*>", "", self.html)).split())
        return self

    @property
    def item(self):
        return int(found[1]) if (found := re.search(r"adjudication/(\d+)/$", self.path)) else None

    def press(self, label, **fields):
        """Follow the link, or send the form, whose key or words these are."""
        named = rf'<(a|button)\b([^>]*data-key="{label}"[^>]*>|[^>]*>{label}\b)'
        control = re.search(named, self.html)
        given = {name: html.unescape(value) for name, value in re.findall(r'(\w+)="([^"]*)"', control[2])}
        if control[1] == "a":
            return self.open(given["href"])
        form = self.html[: control.start()].rpartition("<form")[2]
        action = re.match(r'[^>]*action="([^"]*)"', form)
        fields = dict(re.findall(r'type="hidden" name="(lines)" value="([^"]*)"', form)) | fields
        fields = {given["name"]: given["value"]} | fields if "name" in given else fields
        return self._show(self.client.post(html.unescape(action[1]) if action else self.path, fields, follow=True))


def answered(*items, **settings):
    """A span study in which each item is a list of answers."""
    me, annotators = team(len(items[0]), len(items), **settings)
    scenes.add_vocabulary(me)
    for answers in items:
        for annotator, marks in zip(annotators, answers, strict=True):
            finish(annotator, *marks, nothing_here=not marks)
    scenes.work()
    return me


def gold_marks(me):
    rows = Study.objects.get(pk=me.study_id).fresh_consensus
    return [[(mention.text, *mention.concepts) for mention in row.derived.gold] for row in rows]


def linked(concept, **more):
    return GOUT | {"concepts": [concept]} | more


AGREED, MISSED, TIED = [[GOUT], [GOUT]], [[GOUT], []], [[linked("X:3")], [linked("X:4")]]


def test_only_disputed_items_come_and_each_takes_one_key():
    me = answered(*(MISSED if number % 25 == 7 else AGREED for number in range(100)))
    desk, came = Desk(me), []
    while desk.item and len(came) < 10:
        came.append(desk.item)
        desk.press("a")
    assert (came, gold_marks(me)) == ([8, 33, 58, 83], [[("Gout",)]] * 100)
    assert "No dispute is open" in desk.text


def test_the_worst_come_first_and_a_tab_takes_one_kind():
    me = answered([[GOUT]] * 3 + [[]], [[GOUT]] * 2 + [[]] * 2, [[linked("X:3")]] * 3 + [[linked("X:4")]])
    desk = Desk(me)
    assert "All 3 Missed 2 Concept 1" in desk.text
    assert [desk.item, desk.press("s").item, desk.press("s").item, desk.press("s").item] == [2, 1, 3, None]
    assert desk.press("Return to those").item == 2
    assert Desk(me, "adjudication/?queue=concept").item == 3


@pytest.mark.parametrize("other", [linked("X:4"), linked("X:3", attributes={"Negated": True})])
def test_a_span_described_in_two_ways_waits_for_a_pick(other):
    me = answered([[linked("X:3")], [other]], attributes=[Attribute("Negated")])
    desk = Desk(me)
    assert ('data-key="a"' in desk.html, gold_marks(me)) == (False, [[]])
    desk.press(re.search(r"Pick (\d):[^>]*(X:4|Negated)", desk.html)[1], reason="See the guidelines")
    [gold] = me.study.consensus.get().derived.gold
    assert (list(gold.concepts), gold.attributes) == (other["concepts"], other.get("attributes", {}))
    assert "because: See the guidelines" in Desk(me, "adjudication/decisions/").text


def test_a_mark_is_edited_and_another_added_in_pieces():
    me = answered([[GOUT | {"label": "Drug"}], []], labels=["Disease", "Drug"], attributes=[Attribute("Negated")])
    desk = Desk(me, "adjudication/1/")
    edit = {"edit-words": "gout in", "edit-label": "Disease", "edit-concepts": ["X:3", "X:4"], "edit-attribute_0": "on"}
    desk.press("Save as gold", **edit)
    desk.press("Add to the gold", **{"add-words": "gout … patient", "add-label": "Drug", "add-concepts": "-1"})
    edited, added = me.study.consensus.get().derived.gold
    assert (edited.text, edited.concepts, edited.attributes) == ("Gout in", ("X:3", "X:4"), {"Negated": True})
    assert (edited.label, added.label) == ("Disease", "Drug")
    assert (added.spans, added.concepts) == (((0, 4), (8, 15)), ("-1",))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"add-words": "asthma"}, "The text has no “asthma”"),
        ({"add-words": "gout"}, "no unmarked “gout”"),
        ({"add-words": "gout", "add-near": 0}, "among this item's mentions already"),
        ({"add-words": "patient", "add-concepts": "X:99"}, "has no id “X:99”"),
        ({"add-words": "patient", "add-concepts": ["X:3", "-1"]}, "Tick either"),
        ({"add-words": "pat\0ient"}, "Null characters"),
    ],
)
def test_a_refused_addition_says_why_and_keeps_what_was_typed(fields, message):
    desk = Desk(answered(MISSED)).press("Add to the gold", **fields, **{"add-reason": "Plainly there"})
    assert (message in desk.text, 'value="Plainly there"' in desk.html, Decision.objects.count()) == (True, True, 0)


def test_a_decision_is_applied_to_the_like_disputes_that_were_ticked_and_undone_together():
    me = answered(TIED, TIED, [[linked("X:3")], [linked("X:5")]], TIED[::-1], TIED)
    desk = Desk(me).press("2")
    assert "See 3 like disputes" in desk.text
    offered = re.findall(r'name="dispute" value="([^"]+)"', desk.press("l").html)
    desk.press("enter", dispute=offered[:2])
    picked = [("Gout", "X:4")]
    assert (gold_marks(me), "in 2 places" in desk.text) == ([picked, picked, [], picked, []], True)
    desk.press("z")
    assert gold_marks(me) == [picked, [], [], [], []]
    assert desk.press("z").item == 1
    assert gold_marks(me) == [[]] * 5


def test_a_like_dispute_that_someone_decided_meanwhile_is_left_as_they_decided():
    me = answered(MISSED, MISSED)
    desk = Desk(me).press("a").press("l")
    scenes.decide(scenes.join(me, Role.ADJUDICATOR, scenes.account("adi")), "Gout", "reject", 2)
    desk.press("enter", dispute=re.findall(r'name="dispute" value="([^"]+)"', desk.html))
    assert (gold_marks(me), "1 dispute changed while you looked" in desk.text) == ([[("Gout",)], []], True)


def test_two_adjudicators_get_different_items_and_never_overwrite_each_other():
    me = answered(MISSED, MISSED)
    first, second = Desk(me), Desk(scenes.join(me, Role.ADJUDICATOR, scenes.account("adi")))
    assert (first.item, second.item) == (1, 2)
    assert "ada has this item open too" in second.open(f"{second.study}adjudication/1/").text
    first.press("a")
    second.press("r")
    assert "while you looked" in second.text
    assert "ada accepted “Gout”" in second.text
    assert gold_marks(me)[0] == [("Gout",)]


def test_a_decision_made_between_another_being_read_and_written_wins(monkeypatch):
    me = answered(MISSED)
    other, desk, commit = scenes.join(me, Role.ADJUDICATOR, scenes.account("adi")), Desk(me), decisions._commit

    def overtaken(*arguments):
        monkeypatch.setattr(decisions, "_commit", commit)
        scenes.decide(other, "Gout", "reject")
        return commit(*arguments)

    monkeypatch.setattr(decisions, "_commit", overtaken)
    assert "while you looked" in desk.press("a").text
    assert [decision.made_by for decision in Decision.objects.all()] == [other]


def test_decisions_outlive_a_late_annotator_a_new_rule_and_an_exclusion(coordinator, voters, guest, visit):
    scenes.decide(coordinator, "headache", "accept")
    scenes.decide(coordinator, "aspirin", "reject")
    desk = Desk(coordinator, "adjudication/1/?words=migraine")
    desk.press("Save as gold", **{"edit-words": "acute migraine"}).press("Add to the gold", **{"add-words": "therapy"})
    scenes.submit(guest, "Headaches\naspirin", "cancer")
    visit("rule", post={"rule": "all"})
    exclude_annotator(by=coordinator, member=voters[2], reason="Late")
    scenes.work()
    desk = Desk(coordinator, "adjudication/?queue=changed")
    assert "Votes changed 2" in desk.text
    assert desk.press("a").press("a").item is None
    assert sorted(scenes.gold(coordinator)[0]) == ["Headaches", "acute migraine", "therapy"]


def test_reopening_returns_to_the_rule_is_on_record_and_can_be_undone(coordinator, voters):
    scenes.decide(coordinator, "migraine", "reject")
    desk = Desk(coordinator, "adjudication/1/?words=migraine").press("o")
    assert (scenes.gold(coordinator)[0], "Is “migraine” gold?" in desk.text) == (["aspirin", "migraine"], True)
    desk.press("z")
    assert scenes.gold(coordinator)[0] == ["aspirin"]
    assert "reopened “migraine” in item 1 Undone by cora" in Desk(coordinator, "adjudication/decisions/").text


def test_a_pick_rejects_only_what_was_on_offer(coordinator):
    for typed in ("breast cancer\novarian cancer", "breast cancer\novarian cancer", "cancer"):
        scenes.submit(scenes.join(coordinator), "aspirin", typed)
    desk = Desk(coordinator, "adjudication/2/?words=breast+cancer").press("2")
    assert "You picked “cancer” instead of “breast cancer” in item 2" in desk.text
    assert scenes.gold(coordinator)[1] == ["ovarian cancer", "cancer"]


def test_an_edit_without_words_is_refused(coordinator, voters):
    assert "at least one word" in Desk(coordinator).press("Save as gold", **{"edit-words": "?"}).text
    assert not Decision.objects.exists()


def test_hidden_names_are_nowhere_in_the_page(coordinator, voters):
    desk = Desk(coordinator, "adjudication/1/?words=aspirin")
    assert "Annotator 2 typed the aspirin., cleaned to “aspirin”" in desk.text
    assert not re.search(r"Annotators? \d", desk.press("h").html)
    assert not re.search(r"Annotators? \d", Desk(coordinator, "adjudication/2/").html)


def test_an_items_discussion_has_its_comments_and_the_annotators_notes():
    me, (first, second) = team(2, 2)
    finish(first, GOUT, note="Is <gout> meant?")
    finish(second, nothing_here=True, unsure=True)
    desk = Desk(me, "adjudication/1/").press("Post", text="<b>Yes</b>, it is.")
    assert all(said in desk.text for said in ("Is <gout> meant?", "Unsure", "<b>Yes</b>, it is."))
    assert "Item 1" in Desk(me, "consensus/?show=discussed").text
    assert "Yes" not in scenes.browser_of(first).get(reverse("survey", args=[first.pk])).text


def test_the_consistency_check_leads_to_the_place_and_says_when_it_is_out_of_date():
    me = answered(AGREED, [[], []], [[linked("X:3")]] * 2)
    desk = Desk(me, "adjudication/consistency/").press("Check the gold")
    scenes.work()
    assert "Gold 1 item: 1 Gold Breast cancer X:3 1 item: 3 Not gold 1 item: 2" in desk.open(desk.path).text
    assert 'name="add-words" value="Gout"' in desk.press("2").html
    desk.press("Add to the gold", **{"add-words": "Gout", "add-near": 0})
    assert "has changed since this check" in Desk(me, "adjudication/consistency/").text


def test_a_released_mention_traces_back_whatever_happens_later(coordinator, voters, visit):
    scenes.decide(coordinator, "headache", "accept", reason="Implied by the title")
    assert "disputes are open" in visit("releases")
    scenes.freeze(coordinator)
    Desk(coordinator).press("z")
    exclude_annotator(by=coordinator, member=voters[1], reason="Late")
    traced = Desk(coordinator, "releases/1/items/1/").text
    assert "Annotator 2 typed the aspirin., cleaned to “aspirin”" in traced
    assert "cora accepted “headache”, because: Implied by the title" in traced


def test_two_releases_are_compared_by_gold_and_settings(coordinator, voters, visit):
    scenes.freeze(coordinator)
    scenes.decide(coordinator, "headache", "accept")
    scenes.decide(coordinator, "aspirin", "reject")
    exclude_annotator(by=coordinator, member=scenes.join(coordinator), reason="A trial")
    scenes.freeze(coordinator)
    visit("compare", 2, post={"with": 1})
    compared = Desk(coordinator, "releases/1/compare/?with=2").text
    assert "changed in 1 of the 2 items that both have: 1 mention added, 1 removed and 0 changed" in compared
    assert "Added “headache” Removed “aspirin”" in compared
    assert "Annotator 4 excluded: A trial" in compared
    assert [release.summary.decided for release in Release.objects.order_by("number")] == [0, 2]


def test_the_history_has_one_line_for_a_sitting_and_quotes_no_answer(coordinator, voters, visit):
    scenes.decide(coordinator, "headache", "accept")
    scenes.decide(coordinator, "aspirin", "reject")
    history = visit("history")
    assert (history.count("cora adjudicated"), "headache" in history) == (1, False)
