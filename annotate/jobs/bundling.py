import secrets
from importlib.metadata import version
from pathlib import Path

from django.core.files.storage import default_storage
from django.utils import timezone

from annotate.actions.reports import ReportStanding, report_standing
from annotate.jobs.attempts import Attempt
from annotate.jobs.describing import design_of
from annotate.models import StoredBundle, StoredVocabulary, StudyVocabulary
from annotate.models.material import Choice, material_of
from annotate.rendering.analyses import ANALYSES
from annotate.rendering.report import figures_digest
from corpus.errors import InputError
from corpus.files import replacing
from evaluation.bundles.manifest import FORMAT, FORMAT_VERSION, Manifest, VocabularyUse
from evaluation.bundles.vocabularies import named
from evaluation.bundles.writing import write_bundle
from evaluation.design import Design


def make_bundle(attempt: Attempt) -> None:
    bundle = StoredBundle.objects.select_related("release__study", "release__vocabulary").get(job=attempt.job)
    choice = Choice.numbered(bundle.release, bundle.runs)
    standing = report_standing(choice)
    if standing.results_key != bundle.results:
        raise InputError("A choice that the results depend on changed meanwhile.")
    bundle.design = design = design_of(attempt, choice, standing.setting)
    traced = any(ANALYSES[name].needs_traces for name in standing.analyses)
    material = material_of(choice, standing.setting, traced=traced, advance=attempt.advance)
    stored = {used.opened.header.digest: used.stored for used in choice.vocabularies}
    files = {digest: Path(one.file.path) for digest, one in stored.items()}
    bundle.file.name = f"bundles/{secrets.token_hex(16)}.zip"
    path = Path(default_storage.path(bundle.file.name))
    path.parent.mkdir(parents=True, exist_ok=True)
    attempt.expect(design.items, "items packed")
    try:
        with replacing(path) as file:
            write_bundle(file, _manifest(choice, design, standing, stored), material.items(), files)
        bundle.size, bundle.finished_at = path.stat().st_size, timezone.now()
        with attempt.finishing():
            bundle.save()
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def _use(used: StudyVocabulary | None) -> VocabularyUse | None:
    return VocabularyUse(used.opened.header.digest, used.subset, used.overlay) if used else None


def _manifest(
    choice: Choice, design: Design, standing: ReportStanding, stored: dict[str, StoredVocabulary]
) -> Manifest:
    licensed = choice.licensed_files
    return Manifest(
        format=FORMAT,
        version=FORMAT_VERSION,
        goldsmith=version("goldsmith"),
        design=design.for_publishing(),
        setting=standing.setting,
        vocabularies=[named(one.name, one.open(), licensed=one.file.name in licensed) for one in stored.values()],
        release_vocabulary=_use(choice.release.vocabulary),
        run_vocabularies={run.number or 0: _use(run.vocabulary) for run in choice.runs},
        figures={name: figures_digest(ANALYSES[name].sections(one)) for name, one in standing.results().items()},
    )
