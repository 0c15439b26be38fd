"""Arriving by a link."""

from typing import Any

from django import forms
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from annotate.access import account_of, guest_ids, remember_guest
from annotate.actions.accounts import create_account
from annotate.actions.members import join_study
from annotate.models import Invitation, Member, Role, Study
from annotate.views.accounts import AccountForm
from annotate.views.forms import Form


class WelcomeForm(Form):
    """The study's background questions and consent. Without a study, it asks nothing."""

    def __init__(self, *data: Any, study: Study | None) -> None:
        super().__init__(*data)
        self._questions = {f"question-{n}": question for n, question in enumerate(study.questions if study else [])}
        self.optional = [name for name, question in self._questions.items() if not question.required]
        for name, question in self._questions.items():
            options: dict[str, Any] = {"label": question.label, "required": question.required}
            choices = [("", "Choose…"), *((choice, choice) for choice in question.choices)]
            self.fields[name] = (
                forms.ChoiceField(choices=choices, **options)
                if question.choices
                else forms.CharField(max_length=200, **options)
            )
        if study and study.consent:
            self.fields["consent"] = forms.BooleanField(label="I have read the consent text, and agree to take part")

    def background(self) -> dict[str, str]:
        return {
            question.label: answer for name, question in self._questions.items() if (answer := self.cleaned_data[name])
        }


def join(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST uses the link up, because mail scanners open every link that they see."""
    invitation = get_object_or_404(Invitation.objects.select_related("study"), token=token)
    study, user = invitation.study, account_of(request)
    annotates = invitation.role == Role.ANNOTATOR
    earlier = study.members.filter(pk__in=guest_ids(request)).first() if invitation.for_guests else None
    context: dict[str, object] = {"study": study, "invitation": invitation, "earlier": earlier}
    if invitation.ended or (annotates and study.current_round.closed_at):
        context["ended"] = f"This link {invitation.ended}." if invitation.ended else "This survey is closed."
        return render(request, "survey/link_ended.html", context, status=410)

    form = WelcomeForm.of(request, study=study if annotates else None)
    account = None if invitation.for_guests or user else AccountForm.of(request)
    if form.is_valid() and (account is None or account.is_valid()):
        with (account or form).showing_refusals():
            if account:
                login(request, user := create_account(**account.cleaned_data))
            member = join_study(invitation=invitation, user=user, background=form.background())
            if invitation.for_guests:
                remember_guest(request, member)
            return redirect("survey", member.pk) if annotates else redirect(study)
    return render(request, "survey/join.html", context | {"form": form, "account": account, "annotates": annotates})


@require_safe
def resume(request: HttpRequest, token: str) -> HttpResponse:
    guest = get_object_or_404(Member, token=token, user=None, imported_as="")
    remember_guest(request, guest)
    return redirect("survey", guest.pk)
