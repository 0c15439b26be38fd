"""A study's own concepts, synonyms and clusters."""

from collections.abc import Iterator

from django import forms
from django.contrib import messages
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from annotate.access import needs_role
from annotate.actions import vocabularies
from annotate.models import Member, Role
from annotate.views.forms import Form
from annotate.views.pages import showing_refusals, study_page
from annotate.views.vocabulary.browsing import concept_or_404, vocabulary_or_404
from annotate.views.vocabulary.choosing import CodesField
from corpus.limits import CONCEPT_CHARACTERS
from corpus.words import has_words
from recognizers.dictionary import Dictionary
from vocabulary.clusters import propose_clusters
from vocabulary.lookup import Vocabulary
from vocabulary.overlays import write_overlay

# Proposals are made within the request, so they look only this far.
_ITEMS_EXAMINED = 1000
_CHARACTERS_EXAMINED = 2000
_PROPOSALS_SHOWN = 30


def _check_name(name: str) -> None:
    if not has_words(name) or len(name) > CONCEPT_CHARACTERS or "|" in name:
        raise forms.ValidationError(f"A name needs a word, at most {CONCEPT_CHARACTERS:,} characters, and no “|”.")


class NameForm(Form):
    name = forms.CharField(validators=[_check_name])


class ConceptForm(NameForm):
    optional = ("synonyms", "definition")

    synonyms = forms.CharField(
        help_text="One a line.", required=False, max_length=20_000, widget=forms.Textarea({"rows": 2})
    )
    definition = forms.CharField(required=False, max_length=5000)

    def clean_synonyms(self) -> list[str]:
        synonyms = [line.strip() for line in self.cleaned_data["synonyms"].splitlines() if line.strip()]
        for synonym in synonyms:
            _check_name(synonym)
        return synonyms


class ClusterForm(Form):
    ids = CodesField(label="Ids of a new cluster", help_text="Two or more, parted by spaces.", max_length=5000)


@needs_role(Role.COORDINATOR)
def additions(request: HttpRequest, me: Member) -> HttpResponse:
    current, form = vocabulary_or_404(me), ConceptForm.of(request)
    if form.is_valid():
        with form.showing_refusals():
            given = form.cleaned_data
            vocabularies.add_concept(by=me, names=[given["name"], *given["synonyms"]], definition=given["definition"])
            return redirect("additions", me.study_id)
    added = [(concept, current.opened.with_id(concept.id)) for concept in current.overlay.concepts]
    return study_page(request, me, "vocabulary/additions.html", "vocabulary", form=form, added=added)


@require_POST
@needs_role(Role.COORDINATOR)
def synonym(request: HttpRequest, me: Member) -> HttpResponse:
    concept, form = concept_or_404(request, me), NameForm.of(request)
    if form.is_valid():
        with showing_refusals(request):
            vocabularies.add_synonym(by=me, concept=concept, name=form.cleaned_data["name"])
    else:
        messages.error(request, str(form.errors["name"][0]))
    return redirect(reverse("concept", args=[me.study_id], query={"id": concept.id}))


@needs_role(Role.COORDINATOR)
def clusters(request: HttpRequest, me: Member) -> HttpResponse:
    current, form = vocabulary_or_404(me), ClusterForm.of(request, initial={"ids": request.GET.get("id", "")})
    if form.is_valid():
        with form.showing_refusals():
            vocabularies.add_cluster(by=me, ids=form.cleaned_data["ids"])
            return redirect("clusters", me.study_id)
    vocabulary = current.opened
    proposals = propose_clusters(_phrases_in_use(me, vocabulary), vocabulary)
    context = {
        "form": form,
        "clusters": [[(i, vocabulary.with_id(i)) for i in cluster] for cluster in current.overlay.clusters],
        "proposals": proposals[:_PROPOSALS_SHOWN],
        "further": max(len(proposals) - _PROPOSALS_SHOWN, 0),
        "examined": _ITEMS_EXAMINED if me.study.item_count > _ITEMS_EXAMINED else None,
    }
    return study_page(request, me, "vocabulary/clusters.html", "vocabulary", **context)


def _phrases_in_use(me: Member, vocabulary: Vocabulary) -> Iterator[str]:
    dictionary = Dictionary(vocabulary)
    for text in me.study.items.values_list(Left("text", _CHARACTERS_EXAMINED), flat=True)[:_ITEMS_EXAMINED]:
        yield from (mention.text for mention in dictionary.recognize(text))
    # Someone who has not seen the answers yet is not shown them here.
    for row in me.study.fresh_consensus[:_ITEMS_EXAMINED] if me.unblinded_at else ():
        yield from (mention.text for answer in row.derived.cleaned.values() for mention in answer)


@require_POST
@needs_role(Role.COORDINATOR)
def remove(request: HttpRequest, me: Member, kind: str, place: int) -> HttpResponse:
    current = vocabulary_or_404(me)
    overlay, page = current.overlay, "clusters" if kind == "cluster" else "additions"
    with showing_refusals(request):
        # A place in the list means something only in the list that the page showed.
        if request.POST.get("seen") != str(current.pk):
            messages.error(request, "The list had changed, so nothing was removed. Try again.")
        elif kind == "cluster" and place < len(overlay.clusters):
            vocabularies.remove_cluster(by=me, cluster=overlay.clusters[place])
        elif kind == "name" and place < len(overlay.concepts):
            vocabularies.remove_addition(by=me, added=overlay.concepts[place])
    return redirect(page, me.study_id)


@require_safe
@needs_role(Role.COORDINATOR)
def overlay_table(request: HttpRequest, me: Member) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="overlay.csv"'}
    return HttpResponse(write_overlay(vocabulary_or_404(me).overlay), "text/csv; charset=utf-8", headers=headers)
