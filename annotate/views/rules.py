"""Choosing the rule that turns votes into gold, after seeing what each would do."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from annotate.access import needs_role
from annotate.actions.jobs import start_comparing
from annotate.actions.studies import choose_rule
from annotate.models import Member, Role, RuleComparison, StoredFit, Study
from annotate.rendering.alternatives import annotator_rows, largest_gold, rule_rows, threshold_bars
from annotate.rendering.words import RULE_NAMES, rule_name
from annotate.views.forms import Form
from annotate.views.jobs import activity_of
from annotate.views.pages import showing_refusals, study_page
from evaluation.alternatives import Alternatives, ItemGold
from evaluation.consensus import rule_named


class RuleForm(Form):
    def __init__(self, *data: Any, study: Study, compared: list[str]) -> None:
        super().__init__(*data)
        self.initial = {"rule": study.rule}
        choices = {rule: rule_name(rule) for rule in (*RULE_NAMES, *compared, study.rule)}
        self.fields["rule"] = forms.ChoiceField(label="A concept is gold when given by", choices=list(choices.items()))


@require_http_methods(["GET", "HEAD", "POST"])
@needs_role(Role.COORDINATOR)
def rule(request: HttpRequest, me: Member) -> HttpResponse:
    activity = activity_of(me.study, "rule")
    comparison = RuleComparison.objects.filter(study=me.study).first()
    form = RuleForm.of(request, study=me.study, compared=list(comparison.alternatives.rules) if comparison else [])
    if form.is_valid():
        choose_rule(by=me, rule=form.cleaned_data["rule"])
        return redirect("consensus", me.study_id)
    context: dict[str, Any] = {"activity": activity, "form": form, "has_votes": me.study.fresh_consensus.exists()}
    if me.must_stay_blind:
        context["blind"] = True
    elif comparison and comparison.alternatives.items:
        context |= {"comparison": comparison, **_figures(request, me.study, comparison.alternatives)}
    return study_page(request, me, "study/rule.html", "consensus", **context)


def _figures(request: HttpRequest, study: Study, alternatives: Alternatives) -> dict[str, Any]:
    fit = StoredFit.of(study.pk)
    rules, annotators = rule_rows(alternatives), annotator_rows(alternatives, fit)
    page = Paginator(annotators, 25).get_page(request.GET.get("page"))
    members = {member.pseudonym: member.pk for member in study.members.exclude(annotator_number=None)}
    return {
        "alternatives": alternatives,
        "rules": rules,
        "bars": threshold_bars(rules),
        "today": alternatives.gold / largest_gold(alternatives),
        "unit": fit.unit,
        "page": page,
        "annotators": [(row, members.get(row.name)) for row in page],
        "weightiest": max(annotators, key=lambda row: row.shift.gained + row.shift.lost),
    }


@require_POST
@needs_role(Role.COORDINATOR)
def compare_rules(request: HttpRequest, me: Member) -> HttpResponse:
    with showing_refusals(request):
        start_comparing(by=me)
    return HttpResponseClientRefresh() if request.headers.get("HX-Request") else redirect("rule", me.study_id)


@require_safe
@needs_role(Role.COORDINATOR, reveals_answers=True)
def rule_items(request: HttpRequest, me: Member) -> HttpResponse:
    """The items behind a row of the comparison, with what each gains and loses as the study is now."""
    study = me.study
    comparison = get_object_or_404(RuleComparison, study=study)
    left_out, other = request.GET.get("without", ""), request.GET.get("rule", "half")
    shift = comparison.alternatives.without.get(left_out) if left_out else comparison.alternatives.rules.get(other)
    if shift is None:
        raise Http404
    page = Paginator(shift.examples, 25).get_page(request.GET.get("page"))
    fit, changes = StoredFit.of(study.pk), []
    for row in study.fresh_consensus.filter(position__in=list(page)).select_related("item"):
        document = row.item.as_document(row.derived.cleaned)
        gold = ItemGold(document, row.derived.rulings, rule_named(study.rule, fit), study.open_vocabulary())
        changes.append((row, *(gold.without(left_out) if left_out else gold.under(rule_named(other, fit)))))
    context = {"comparison": comparison, "shift": shift, "page": page, "changes": changes}
    return study_page(request, me, "study/rule_items.html", "consensus", left_out=left_out, other=other, **context)
