"""Which rules a study cleans by, and whether a second person confirms."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.access import needs_role
from annotate.actions.cleaning import set_cleaning
from annotate.models import Member, Role, Study
from annotate.views.forms import Form
from annotate.views.pages import study_page
from annotate.views.pipeline import cleaning_totals
from evaluation.cleaning import RULES


class RulesForm(Form):
    confirms = forms.BooleanField(
        required=False,
        label="A second person confirms the cleaning",
        help_text="Each verdict and edit then changes nothing until another coordinator or adjudicator confirms it. "
        "That includes those already made. Safe changes still apply by themselves.",
    )

    def __init__(self, *data: Any, study: Study) -> None:
        super().__init__(*data)
        self.initial = {name: name not in study.cleaning_off for name in RULES} | {"confirms": study.confirms_cleaning}
        for name, rule in RULES.items():
            self.fields[name] = forms.BooleanField(required=False, label=rule.title, help_text=rule.example)


@needs_role(Role.COORDINATOR)
def rules(request: HttpRequest, me: Member) -> HttpResponse:
    form = RulesForm.of(request, study=me.study)
    if form.is_valid():
        off = [name for name in RULES if not form.cleaned_data[name]]
        set_cleaning(by=me, switched_off=off, confirms=form.cleaned_data["confirms"])
        return redirect("cleaning", me.study_id)
    context = {"form": form, "show": "rules", "totals": cleaning_totals(me.study)}
    return study_page(request, me, "cleaning/rules.html", "cleaning", **context)
