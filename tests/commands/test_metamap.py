import json

import psutil
import pytest

from tests.builders import file_of, read

ACCENTED = " Lu\u0308ng Cancer"


@pytest.fixture
def recognize(goldsmith, tmp_path):
    def run(*texts, options=(), status=0):
        file_of(tmp_path, "in.jsonl", "\n".join(json.dumps({"text": text}) for text in texts))
        result = goldsmith("recognize", "in.jsonl", "--with", "metamap", "--out", "run.jsonl", *options, status=status)
        if status:
            return result.stderr
        return [
            item.meta.get("recognizer_failure") or [(m.text, *m.spans) for m in item.annotations["metamap"]]
            for item in read(tmp_path / "run.jsonl")
        ]

    return run


def test_it_needs_no_vocabulary_and_takes_the_adjustments(recognize, metamap, reference, tmp_path):
    longer = (reference / "samples/metamap/mm2008-format-restrict-MSH.txt").read_text()
    options = ("--threshold", "0.85", "--block", "C0684249", "--traces", "why.jsonl")
    assert recognize(ACCENTED, longer, options=options) == [
        [(ACCENTED[1:], (1, 13))],
        [("secondary", (61, 70)), ("tumor", (86, 91)), ("Secondary", (94, 103))],
    ]
    [phrase] = json.loads((tmp_path / "why.jsonl").read_text().splitlines()[0])["phrases"]
    assert (phrase["span"], len(phrase["candidates"])) == ([1, 13], 9)


def test_a_crash_costs_only_its_own_item(recognize, metamap):
    found = recognize("Lung Cancer", "crash", "癌", "gout", "Lung Cancer", options=["--no-strict", "--term-processing"])
    assert found[1].startswith("MetaMap stopped with status 1: Out of memory with --relaxed_model --term_processing")
    assert found[2] == "it has no letter that MetaMap can read"
    assert "does not fit the item" in found[3]
    assert found[0] == found[4] == [("Lung Cancer", (0, 11))] * 2


def test_a_program_that_hangs_is_ended_with_all_that_it_started(recognize, metamap, monkeypatch, reference):
    monkeypatch.setenv("GOLDSMITH_METAMAP_SECONDS", "3")
    assert recognize("hang", "Lung Cancer")[0] == "MetaMap was stopped after 3 seconds"
    sleeper = ["-c", "import time; time.sleep(600)", str(reference / "samples/metamap")]
    assert not [one for one in psutil.process_iter(["cmdline"]) if (one.info["cmdline"] or [])[1:] == sleeper]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("", "name its program in GOLDSMITH_METAMAP"),
        ("./no-such-metamap", "cannot be started"),
        ("'unclosed", "must be a command line"),
        ("{} --no-tagger", "fails even on “Lung Cancer”. Is its tagger's server running?"),
    ],
)
def test_a_broken_installation_is_named_at_once(recognize, metamap, monkeypatch, command, message):
    monkeypatch.setenv("GOLDSMITH_METAMAP", command.format(metamap))
    assert message in recognize("Lung Cancer", "Lung Cancer", status=1)


@pytest.mark.parametrize("form", ["xml", "mmi"])
def test_its_output_is_scored_against_a_text_that_is_not_ascii(goldsmith, reference, tmp_path, form):
    gold = {"id": "MP:000345", "text": ACCENTED, "annotations": {"g": [{"spans": [[1, 13]], "concepts": ["C0242379"]}]}}
    file_of(tmp_path, "gold.jsonl", json.dumps(gold))
    line = 'MP:000345|MMI|5.18|Lung Cancer|C0242379|[neop]|["Lung Cancer"-tx-1-"Lung Cancer"-noun-0]|TX|0/11|'
    real = reference / "samples/metamap/mm2008-noformat-medline-input.xml"
    output = real if form == "xml" else file_of(tmp_path, "out.mmi", line)
    [system] = goldsmith("score", "gold.jsonl", output, "--json")["systems"]
    assert (system["mention"]["f1"], system["concept"]["recall"], system["misplaced_mentions"]) == (1, 1, 0)


def test_convert_sets_the_traces_aside(goldsmith, reference, tmp_path):
    samples = reference / "samples/metamap"
    goldsmith("convert", samples / "mm2008-format-lung-cancer.xml", "--out", "run.jsonl", "--traces", "why.jsonl")
    assert (read(tmp_path / "run.jsonl")[0].meta, json.loads((tmp_path / "why.jsonl").read_text())["id"]) == ({}, "1")
    refusal = goldsmith("convert", samples / "anaphylaxis.mmi", "--out", "b.jsonl", "--traces", "c.jsonl", status=1)
    assert ("no traces" in refusal.stderr, list(tmp_path.glob("[bc].*"))) == (True, [])


@pytest.mark.parametrize("form", ["xml", "mmi"])
def test_an_item_that_its_input_cannot_hold_is_a_failure_and_no_miss(goldsmith, reference, tmp_path, form):
    texts = {"MP:000345": "Lung Cancer", "2": "肺癌", "3": "рак, 2005", "4": "gout"}
    marks = {"g": [{"spans": [[0, 2]], "concepts": ["C0242379"]}]}
    items = [{"id": key, "text": text, "annotations": marks} for key, text in texts.items()]
    file_of(tmp_path, "gold.jsonl", "\n".join(map(json.dumps, items)))
    assert "Wrote 2 item(s)" in goldsmith("convert", "gold.jsonl", "--out", "input.sldi").stderr
    assert (tmp_path / "input.sldi").read_text() == "MP:000345|Lung Cancer\n4|gout\n"
    line = 'MP:000345|MMI|5.18|Lung Cancer|C0242379|[neop]|["Lung Cancer"-tx-1-"Lung Cancer"-noun-0]|TX|0/11|'
    real = reference / "samples/metamap/mm2008-noformat-medline-input.xml"
    output = real if form == "xml" else file_of(tmp_path, "out.mmi", line)
    [system] = goldsmith("score", "gold.jsonl", output, "--json")["systems"]
    assert (system["failed_items"], system["missing_items"], system["concept"]["recall"]) == (2, 1, 0.5)
