"""The manual's Python examples, run as they stand on the real vocabularies."""

import re
from pathlib import Path

import pytest

from corpus.errors import InputError
from recognizers.priority import THRESHOLD
from tests.builders import MEDICINE, file_of
from vocabulary.loading import compiled_path, open_vocabulary


@pytest.fixture
def run(reference, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("medic-2012", "mesh-2024"):
        Path(f"{name[:-5]}.tsv.gz").symlink_to(reference / f"data/vocabularies/{name}.tsv.gz")

    def examples(page):
        names = {}
        for code in re.findall(
            r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs" / page).read_text(), re.DOTALL
        ):
            exec(code, names)
        return names

    return examples


def test_the_recognizers_page(run, capsys):
    assert [mention.text for mention in run("recognizers.md")["found"]] == ["Asthma", "migraine"]
    assert capsys.readouterr().out.startswith("Breast and ovarian cancer ((0, 25),)")


def test_the_priority_models_page(run):
    passing = [mention.text for mention in run("priority-model.md")["found"] if mention.score >= THRESHOLD]
    assert passing == ["Heart failure", "HF"]


def test_a_vocabulary_opens_from_a_string_whether_compiled_or_not(tmp_path):
    source = file_of(tmp_path, "medicine.csv", MEDICINE)
    assert [open_vocabulary(str(path)).named("gout")[0].id for path in (source, compiled_path(source))] == ["gout"] * 2
    with pytest.raises(InputError, match="There is no file"):
        open_vocabulary(tmp_path / "absent.csv")
