import json
import os
import shlex
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings as hypothesis

from goldsmith.cli import main
from recognizers.plugins import plugged_in
from tests.builders import vocabulary_of
from tests.mock_server import imitate_pubmed, mock_server

hypothesis.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has everything that a test may need, so a skip there means that something went unchecked."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def reference():
    """The folder of real corpora and samples, which is not part of the project."""
    folder = Path(os.environ.get("GOLDSMITH_REFERENCE_DATA", Path(__file__).parents[2] / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip(f"No real corpora in {folder}. Name their folder in GOLDSMITH_REFERENCE_DATA.")
    return folder.resolve()


@pytest.fixture(scope="session")
def vocabulary(tmp_path_factory):
    return vocabulary_of(tmp_path_factory.mktemp("vocabulary"))


@pytest.fixture
def goldsmith(tmp_path, monkeypatch):
    """Run a command in an empty folder. With --json, return what it printed; otherwise the result."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in arguments and not status else result

    return run


@pytest.fixture
def publisher(monkeypatch):
    with mock_server() as server:
        monkeypatch.setenv("GOLDSMITH_VOCABULARY_MIRROR", server.url)
        yield server


@pytest.fixture
def pubmed(monkeypatch):
    with mock_server() as server:
        imitate_pubmed(server, {"migraine": [30, 20, 10], "EKG": [20, 50, 40]})
        monkeypatch.setenv("GOLDSMITH_PUBMED_URL", server.url)
        monkeypatch.setenv("NCBI_API_KEY", "our-key")
        monkeypatch.setattr("corpus.pubmed._RETRY_SECONDS", (0, 0))
        yield server


@pytest.fixture
def plug_in(tmp_path_factory, monkeypatch):
    """Lay a module out as pip installs it, with these entry points, and let Python find it."""

    def install(module, source, entry_points):
        folder = tmp_path_factory.mktemp("site-packages")
        (folder / f"{module}.py").write_text(source)
        (details := folder / f"{module}-1.0.dist-info").mkdir()
        (details / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1.0\n")
        lines = [f"{name} = {value}" for name, value in entry_points.items()]
        (details / "entry_points.txt").write_text("\n".join(["[goldsmith.recognizers]", *lines]))
        monkeypatch.syspath_prepend(folder)
        monkeypatch.delitem(sys.modules, module, raising=False)
        plugged_in.cache_clear()

    yield install
    plugged_in.cache_clear()


@pytest.fixture
def brittle(plug_in):
    """A recognizer called "brittle": the dictionary, except that it fails on any text with "aspirin"."""
    source = """
from recognizers.dictionary import Dictionary

class Brittle(Dictionary):
    def recognize(self, text):
        if "aspirin" in text.lower():
            raise ValueError("no <b>drugs</b>")
        return super().recognize(text)
"""
    plug_in("brittle", source, {"brittle": "brittle:Brittle"})


@pytest.fixture
def metamap(reference, monkeypatch):
    """Install the stand-in for MetaMap, and give its command."""
    stand_in = Path(__file__).with_name("metamap_stand_in.py")
    command = shlex.join([sys.executable, str(stand_in), str(reference / "samples/metamap")])
    monkeypatch.setenv("GOLDSMITH_METAMAP", command)
    return command
