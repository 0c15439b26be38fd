from collections.abc import Collection, Sequence
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.access import needs_role
from annotate.actions.vocabularies import choose_subset
from annotate.models import Member, Role, StudyVocabulary
from annotate.views.forms import Form
from annotate.views.pages import study_page
from annotate.views.vocabulary.browsing import vocabulary_or_404
from annotate.views.vocabulary.choosing import CodesField
from vocabulary.compiled.layout import Header
from vocabulary.semantic_groups import GROUPS
from vocabulary.subsets import Subset, chosen_types

_MESH_TREES = {"A": "Anatomy", "B": "Organisms", "C": "Diseases", "D": "Chemicals and drugs", "E": "Techniques"}


class SubsetForm(Form):
    optional: Collection[str] = ("branches",)

    types = forms.MultipleChoiceField(required=False)
    sources = forms.MultipleChoiceField(required=False)
    branches = CodesField(
        help_text="The ids of concepts, each taken with all that is below it.", max_length=5000, required=False
    )

    def __init__(self, *data: Any, current: StudyVocabulary, branches: Sequence[str] = (), **options: Any) -> None:
        """It starts from the study's subset, and any further branches."""
        super().__init__(*data, **options)
        self.header, chosen = current.opened.header, current.subset
        self.groups = _grouped_types(self.header)
        for name, values in (("types", self.header.types), ("sources", self.header.sources)):
            self.fields[name] = forms.MultipleChoiceField(choices=[(value, value) for value in values], required=False)
        self.initial = {
            "types": sorted(chosen_types(self.header, chosen.types)) if chosen.types else [],
            "sources": list(chosen.sources),
            "branches": " ".join(dict.fromkeys([*chosen.branches, *branches])),
        }

    @property
    def subset(self) -> Subset:
        return Subset(*(tuple(self.cleaned_data[part]) for part in ("types", "sources", "branches")))


def _grouped_types(header: Header) -> dict[str, dict[str, str]]:
    """UMLS types by their semantic group, and MeSH's by their tree."""
    groups: dict[str, dict[str, str]] = {}
    for code, name in header.types.items():
        tree = _MESH_TREES.get(code[0]) if len(code) <= 3 and (code[1:].isdigit() or not code[1:]) else None
        group = next((group for group, codes in GROUPS.items() if code in codes), tree or "")
        groups.setdefault(group, {})[code] = f"{name} ({code})" if name else code
    return {
        group or ("Others" if len(groups) > 1 else "Types"): groups[group]
        for group in sorted(groups, key=lambda g: g or "~")
    }


@needs_role(Role.COORDINATOR)
def subset(request: HttpRequest, me: Member) -> HttpResponse:
    form = SubsetForm.of(request, current=vocabulary_or_404(me), branches=request.GET.getlist("branch"))
    if form.is_valid():
        with form.showing_refusals():
            choose_subset(by=me, subset=form.subset)
            return redirect("vocabulary", me.study_id)
    return study_page(request, me, "vocabulary/subset.html", "vocabulary", form=form)
