"""What every form shares."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, Self

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest

from corpus.errors import InputError


class Renderer(TemplatesSetting):
    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"


class Form(forms.Form):
    # The fields whose labels say that they may be left empty.
    optional: Collection[str] = ()

    @classmethod
    def of(cls, request: HttpRequest, **options: Any) -> Self:
        """Bound to the request if it is a POST."""
        return cls(request.POST, request.FILES, **options) if request.method == "POST" else cls(**options)

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.add_error(None, str(error))


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = _FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return list(filter(None, (clean_one(file, initial) for file in data or [None])))
