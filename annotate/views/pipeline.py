"""The state of each step of a study, and the one that comes next."""

from dataclasses import dataclass

from django.db.models import Count, Q, Sum

from annotate.models import Study
from annotate.rendering.figures import counted
from annotate.views.pages import STEPS


@dataclass(frozen=True)
class Step:
    route: str
    title: str
    done: bool
    state: str
    # The label of the step's button, if it is the next thing to do.
    action: str = ""


def cleaning_totals(study: Study) -> dict[str, int]:
    """Identical proposals count as one."""
    proposals = study.open_changes.filter(doubtful_lines__gt=0)
    return {"proposals": proposals.count(), "unconfirmed": study.unconfirmed_corrections.count()}


def consensus_totals(study: Study) -> dict[str, int]:
    sums = {field: Sum(field, default=0) for field in ("cleaning_changes", "gold_mentions", "open_disputes")}
    totals = study.fresh_consensus.aggregate(
        items=Count("pk"),
        alone=Count("pk", filter=Q(voters=1)),
        short=Count("pk", filter=Q(voters__lt=study.current_round.overlap or 0)),
        split=Count("pk", filter=Q(voters=2, open_disputes__gt=0)),
        flagged=Sum("flagged_decisions", default=0),
        **{f"total_{field}": total for field, total in sums.items()},
    )
    return {name.removeprefix("total_"): total for name, total in totals.items()} | cleaning_totals(study)


def pipeline(study: Study) -> list[Step]:
    totals = consensus_totals(study)
    annotators = study.members.exclude(annotator_number=None)
    joined = annotators.count()
    voting = sum(member.answers.exclude(submitted=None).exists() for member in annotators.filter(exclusion_reason=""))
    release = study.latest_release
    run = study.latest_run
    current = release is not None and (release.study_version == study.version or bool(release.summary.imported_from))
    counting = "Votes are being counted." if study.stale_consensus.exists() else ""
    answered = bool(totals["items"] or counting)

    people = f"{counted(joined, 'annotator')} joined; {voting:,} submitted and included." if joined else ""
    to_clean = f"; {counted(totals['proposals'], 'proposal')} to review" if totals["proposals"] else ""
    to_clean += f"; {counted(totals['unconfirmed'], 'correction')} to confirm" if totals["unconfirmed"] else ""
    cleaning = f"{counted(totals['cleaning_changes'], 'line')} changed{to_clean}." if answered else ""
    votes = f"{counted(totals['gold_mentions'], 'gold concept')} in {counted(totals['items'], 'item')}."
    disputes = f"{counted(totals['open_disputes'], 'open dispute')}." if answered else "For what annotators differ on."
    frozen = (
        f"Release {release.number} is {'up to date' if current else 'older than the consensus'}." if release else ""
    )
    ran = f"Run {run.number} found {counted(run.mention_count, 'mention')}." if run else ""
    # Whether each step is done, what to say of it, and what to do about it.
    steps = {
        "texts": (study.item_count, f"{counted(study.item_count, 'item')}.", "Add texts"),
        "vocabulary": (study.vocabulary, study.vocabulary.name if study.vocabulary else "Optional.", ""),
        "people": (voting, people or "Nobody has joined yet.", "Follow progress" if joined else "Invite annotators"),
        "cleaning": (
            answered and (current or not to_clean),
            counting or cleaning or "Happens by itself as surveys arrive.",
            "Review the cleaning" if to_clean else "",
        ),
        "consensus": (answered, counting or (votes if answered else "Forms by itself as surveys arrive."), ""),
        "adjudication": (release or (answered and not totals["open_disputes"]), counting or disputes, "Adjudicate"),
        "releases": (current, frozen or "Nothing is frozen yet.", "Freeze a release"),
        "runs": (run, ran or "Optional. Needs a vocabulary.", "Run a recognizer" if study.vocabulary else ""),
        "results": (release, "Ready to read." if release else "Need a release.", "See the results"),
    }
    upcoming = next((route for route, (done, _, action) in steps.items() if action and not done), "results")
    return [
        Step(route, STEPS[route], bool(done), state, action if route == upcoming else "")
        for route, (done, state, action) in steps.items()
    ]
