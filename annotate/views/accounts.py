from allauth.account.adapter import DefaultAccountAdapter
from django import forms
from django.contrib.auth import login, password_validation
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare

from annotate.actions.accounts import create_account, first_admin_token
from annotate.views.forms import Form


class InvitationOnly(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False


class AccountForm(Form):
    name = forms.CharField(label="Your name", max_length=200, widget=forms.TextInput({"autocomplete": "name"}))
    email = forms.EmailField(label="E-mail address", max_length=254, widget=forms.EmailInput({"autocomplete": "email"}))
    password = forms.CharField(
        help_text="At least 10 characters.",
        strip=False,
        validators=[password_validation.validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    expected = first_admin_token()
    if not expected or not constant_time_compare(token, expected):
        raise Http404
    form = AccountForm.of(request)
    if form.is_valid():
        with form.showing_refusals():
            login(request, create_account(**form.cleaned_data, is_admin=True))
            return redirect("home")
    return render(request, "account/first_admin.html", {"form": form})
