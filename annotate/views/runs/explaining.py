"""Why a recognizer found what it did, in an item of a run or in any sentence."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from annotate.access import needs_role
from annotate.models import Member, Role, Run
from annotate.rendering.explanations import links_of, shown_phrases
from annotate.rendering.marks import marked_text
from annotate.views.pages import study_page
from corpus.errors import InputError
from corpus.traces import Trace
from recognizers.interface import Outcome, failed
from recognizers.outcomes import outcomes

# The recognizer works within the request, so these bound its time.
LONGEST_TRIAL = 5_000
_LONGEST_EXPLAINED = 20_000


def trial(run: Run, sentence: str) -> dict[str, object]:
    if not sentence.strip():
        return {"problems": ["Type a sentence first."]}
    if len(sentence) > LONGEST_TRIAL:
        return {"problems": [f"Try at most {LONGEST_TRIAL:,} characters at a time."]}
    outcome = _traced(run, sentence)
    return _explanation(run, sentence, outcome, outcome.trace)


def _traced(run: Run, text: str) -> Outcome:
    try:
        return next(outcomes(run.make_recognizer(), [text], traced=True))
    except InputError as error:
        return failed(str(error))


def _explanation(run: Run, text: str, outcome: Outcome, trace: Trace | None) -> dict[str, object]:
    adjuster, vocabulary = run.make_adjuster(), run.open_vocabulary()
    links = links_of(outcome.mentions, adjuster, vocabulary)
    phrases = shown_phrases(text, trace, links, vocabulary) if trace else []
    return {
        "failure": outcome.failure,
        "marked": marked_text(text, adjuster.passing(outcome.mentions)),
        "links": links,
        "phrases": [phrase for phrase in phrases if phrase.candidates],
        "bare_phrases": [phrase.words for phrase in phrases if not phrase.candidates],
    }


@require_POST
@needs_role(Role.COORDINATOR)
def try_sentence(request: HttpRequest, me: Member, number: int) -> HttpResponse:
    run = get_object_or_404(me.study.runs, number=number)
    if not run.can_be_tried:
        raise Http404
    context = trial(run, request.POST.get("sentence", ""))
    return render(request, "runs/trial.html#result", {"study": me.study, **context})


@require_safe
@needs_role(Role.COORDINATOR)
def item(request: HttpRequest, me: Member, number: int, position: int) -> HttpResponse:
    run = get_object_or_404(me.study.runs, number=number)
    row = get_object_or_404(run.rows.select_related("item"), position=position)
    text, trace, caveat = row.item.text, row.outcome.trace, ""
    if len(text) > _LONGEST_EXPLAINED:
        trace, caveat = None, f"Phrases and candidates are shown for items of up to {_LONGEST_EXPLAINED:,} characters."
    elif not trace and not run.can_be_tried:
        caveat = "This output came without phrases and candidates, and cannot be made again here."
    elif not trace and not row.failure:
        again = _traced(run, text)
        trace = again.trace
        if again.failure:
            caveat = f"The recognizer cannot explain itself: {again.failure}."
        elif again.mentions != row.outcome.mentions:
            caveat = "The recognizer has changed since this run. The phrases below show what it does now."
    context = _explanation(run, text, row.outcome, trace)
    return study_page(request, me, "runs/item.html", "runs", run=run, item=row.item, caveat=caveat, **context)
