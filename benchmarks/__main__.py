import importlib
import os
import platform
import tempfile
from pathlib import Path

import click

SUITES = ("web", "formats", "cleaning", "recognizers", "priority", "statistics", "agreement", "scoring", "vocabularies")
ON_REQUEST = ("reviewing", "adjudication", "million", "report")


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice([*SUITES, *ON_REQUEST]))
def main(suites: tuple[str, ...]) -> None:
    """Measure the named suites, or the usual ones. With DATABASE_URL and BROKER_URL, the site uses those servers."""
    click.echo(f"Python {platform.python_version()} on {os.cpu_count()} cores")
    for suite in suites or SUITES:
        click.echo(f"\n{suite}")
        with tempfile.TemporaryDirectory(prefix="goldsmith-benchmark-") as folder:
            os.environ["GOLDSMITH_CACHE"] = folder
            for work, figure in importlib.import_module(f"benchmarks.{suite}").measure(Path(folder)):
                click.echo(f"  {work:<68}{figure}")


if __name__ == "__main__":
    main()
