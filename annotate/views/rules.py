"""Choosing the rule that turns votes into gold."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.access import needs_role
from annotate.actions.studies import choose_rule
from annotate.models import Member, Role
from annotate.rendering.words import RULE_NAMES
from annotate.views.forms import Form
from annotate.views.pages import study_page


class RuleForm(Form):
    rule = forms.ChoiceField(label="A concept is gold when listed by", choices=list(RULE_NAMES.items()))


@needs_role(Role.COORDINATOR)
def rule(request: HttpRequest, me: Member) -> HttpResponse:
    form = RuleForm.of(request, initial={"rule": me.study.rule})
    if form.is_valid():
        choose_rule(by=me, rule=form.cleaned_data["rule"])
        return redirect("consensus", me.study_id)
    return study_page(request, me, "study/rule.html", "consensus", form=form)
