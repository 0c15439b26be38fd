"""The `goldsmith` command."""

from typing import Any

import click

from corpus.errors import InputError
from goldsmith.commands import (
    agreeing,
    converting,
    corpora,
    recognizing,
    reporting,
    scoring,
    servers,
    training,
    vocabularies,
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}.") from None


@click.group(
    cls=_Commands,
    commands=[
        servers.serve,
        servers.worker,
        vocabularies.vocab,
        converting.convert,
        corpora.consensus,
        training.train,
        recognizing.recognize,
        agreeing.agree,
        scoring.score,
        reporting.report,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="goldsmith")
def main() -> None:
    """Biomedical concept annotation studies, from the first text to the scores."""
