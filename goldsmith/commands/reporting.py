from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from corpus.files import Notes, replacing
from goldsmith.commands.inputs import EXISTING_FILE, EXISTING_PATH, print_notes, with_progress
from goldsmith.commands.outputs import json_option, out_option, print_json
from goldsmith.commands.vocabulary_options import show_progress
from vocabulary.loading import compiled_path

if TYPE_CHECKING:
    from evaluation.bundles.reading import Bundle


@click.command()
@click.argument("path", metavar="BUNDLE", type=EXISTING_FILE)
@out_option("The report, as one HTML page.")
@click.option("--vocab", type=EXISTING_PATH, multiple=True, help="A licensed vocabulary that the bundle names.")
@json_option
def report(path: Path, out: Path, vocab: tuple[Path, ...], as_json: bool) -> None:
    """Recompute every figure of a study from its bundle, and write the report."""
    from annotate.rendering.analyses import ANALYSES
    from annotate.rendering.blocks import Sentence
    from annotate.rendering.report import figures_digest, write_report
    from evaluation.bundles.reading import opened_bundle

    with opened_bundle(path) as bundle:
        manifest, results = bundle.manifest, _recomputed(bundle, vocab)
    digests = {name: figures_digest(ANALYSES[name].sections(result)) for name, result in results.items()}
    differing = [name for name, digest in manifest.figures.items() if digests.get(name) != digest]
    verdict = "The bundle’s checksums are right, and every figure equals the one on the study’s pages."
    if differing:
        verdict = (
            f"The figures of {', '.join(differing)} differ from those on the study’s pages, "
            f"which Goldsmith {manifest.goldsmith} computed."
        )
    with replacing(out) as file:
        file.write(write_report(manifest.design, results, [Sentence([verdict], "warning" * bool(differing))]).encode())
    click.echo(f"{'Note: ' * bool(differing)}{verdict}\nWrote the report to {out}.", err=True)
    if as_json:
        print_json({"design": manifest.design, "results": results, "differing": differing})


def _recomputed(bundle: "Bundle", vocab: tuple[Path, ...]) -> dict[str, Any]:
    from annotate.rendering.analyses import ANALYSES
    from evaluation.bundles.vocabularies import open_vocabularies
    from evaluation.material import Material, StudyItem, Tags
    from evaluation.splits import on_equal_terms

    setting, notes = bundle.manifest.setting, Notes()
    given = {path.name: compiled_path(path, notes, show_progress) for path in vocab}
    print_notes(notes)

    def items(name: str) -> Iterator[StudyItem]:
        analysis = ANALYSES[name]
        read = bundle.items(with_outputs=analysis.reads_runs, traced=analysis.needs_traces)
        return iter(with_progress(read, analysis.title, "items", bundle.manifest.design.items))

    results = {}
    with TemporaryDirectory() as folder:
        vocabularies = open_vocabularies(bundle, given, Path(folder))
        for name, analysis in ANALYSES.items():
            if setting.runs or not analysis.needs_runs:
                material = Material(analysis.part_of(setting), partial(items, name), *vocabularies)
                results[name] = analysis.measure(on_equal_terms(material), Tags())
    return results
