"""What a release says of itself, in words."""

from pathlib import PurePath

from annotate.models import Release, StudyVocabulary
from annotate.models.releases import ReleaseSummary
from annotate.rendering.figures import counted, percent
from annotate.rendering.words import rule_name
from evaluation.cleaning.rules import RULES
from evaluation.consensus.reliability.fits import Fit


def facts_of(release: Release) -> dict[str, str]:
    summary = release.summary
    gold = [f"{counted(summary.gold_mentions, 'concept')} in {counted(summary.items, 'item')}"]
    if summary.unanswered_items:
        gold.append(f"{counted(summary.unanswered_items, 'unanswered item')} left out")
    if summary.items_with_one_voter:
        gold.append(f"{counted(summary.items_with_one_voter, 'item')} from one annotator only")
    facts = {"Gold": "; ".join(gold)}
    if summary.imported_from:
        facts["Imported from"] = summary.imported_from
    else:
        exclusions = (f"{name} excluded: {reason}" for name, reason in summary.exclusions.items())
        attributes = (f"{a.name} ({', '.join(a.choices)})" if a.choices else a.name for a in summary.attributes)
        facts |= {
            "Annotators": "\n".join([f"{len(summary.annotators):,} included", *exclusions]),
            "Guidelines": f"Version {summary.guideline}",
            "Labels": ", ".join(summary.labels),
            "Attributes": ", ".join(attributes),
            "Cleaning": _cleaning(summary),
            "Rule": f"Given by {rule_name(summary.rule)}",
            "Reliability": _reliability(summary.fit) if summary.fit else "",
            "Adjudication": f"{summary.decided:,} decided; {counted(summary.open_disputes, 'dispute')} left open",
        }
    facts["Vocabulary"] = _vocabulary(release.vocabulary) if release.vocabulary else "None"
    return {name: value for name, value in facts.items() if value}


def _cleaning(summary: ReleaseSummary) -> str:
    off = [rule.title.lower() for name, rule in RULES.items() if name not in summary.cleaning_rules]
    rules = f"Every rule but {', '.join(off)}" if off else "Every rule"
    confirmed = "; confirmed by a second person" * summary.confirms_cleaning
    return (rules if summary.cleaning_rules else "No rule") + confirmed


def _reliability(fit: Fit) -> str:
    ranked = [f"{name} {percent(trust.f1)}" for name, trust in fit.ranking()]
    shown = ranked if len(ranked) <= 8 else [*ranked[:4], "…", *ranked[-4:]]
    return f"Estimated F1: {', '.join(shown)}" if ranked else ""


def _vocabulary(used: StudyVocabulary) -> str:
    subset, overlay = used.subset, used.overlay
    lines = [f"{used.stored.name} ({PurePath(used.stored.file.name).name[:12]})"]
    if subset:
        lines.append(f"Subset: {', '.join((*subset.types, *subset.sources, *subset.branches))}")
    if overlay.concepts or overlay.clusters:
        names = sum(len(concept.names) for concept in overlay.concepts)
        lines.append(f"With {counted(names, 'added name')} and {counted(len(overlay.clusters), 'cluster')}")
    return "\n".join(lines)


def differing_facts(older: Release, newer: Release) -> list[tuple[str, str, str]]:
    before, after = facts_of(older), facts_of(newer)
    both = ((name, before.get(name, "–"), after.get(name, "–")) for name in before | after)
    return [(name, was, now) for name, was, now in both if was != now]
