"""The report and its bundle, from the pages to the command line."""

import hashlib
import io
import json
import os
import re
import subprocess
import sys
import zipfile
from random import Random

import pytest
from click.testing import CliRunner
from django.urls import reverse
from lxml import html

from annotate.actions import jobs, members, rounds
from annotate.actions.cleaning import edit_phrase
from annotate.actions.tuning import freeze_settings
from annotate.actions.vocabularies import add_cluster, add_synonym, mark_licensed
from annotate.demo.studies import add_demo
from annotate.models import Job, Question, Study
from annotate.rendering.analyses import ANALYSES
from corpus.formats.reading import Reading
from corpus.parts import Part
from corpus.pubmed import Search
from evaluation.bundles import reading
from goldsmith.cli import main
from tests.annotate import scenes
from tests.builders import VOCABULARY, file_of, zip_of
from vocabulary.adjustments import Adjustments

# No text or answer has this name, so only the vocabulary can bring it into a bundle.
OWN_NAME = "Podagra quintessentialis"
GOUT = VOCABULARY + f"X:10,{OWN_NAME},gout,,Disease\n"
WORDS = {
    "gout": "X:10",
    "migraine": "X:5",
    "heart attack": "X:1",
    "breast cancer": "X:3",
    "sore toe": "-1",
    "MI": "X:2",
}


def sentences():
    """Forty texts in two splits, marked by three simulated annotators who slip now and then."""
    random = Random(7)
    for number in range(40):
        said = random.sample(sorted(WORDS), 3)
        text = f"Case {number}: {said[0]} with {said[1]}, and no {said[2]}."
        marks = [
            {"text": w, "spans": [[text.index(w), text.index(w) + len(w)]], "label": "Disease", "concepts": [WORDS[w]]}
            | {"names": [OWN_NAME] * (w == "gout")}
            for w in said
        ]
        answers = {name: [m for m in marks if random.random() < 0.8] for name in ("Zofia", "Quentin", "Xavier")}
        meta = {"split": "test" if number % 4 == 0 else "train", "curator": "Zofia"}
        yield json.dumps({"id": f"s{number}", "text": text, "meta": meta, "annotations": answers})


@pytest.fixture
def list_study(coordinator, voters):
    scenes.add_vocabulary(coordinator, GOUT)
    outsider = scenes.submit(scenes.join(coordinator), "a title", "another title")
    members.exclude_annotator(by=coordinator, member=outsider, reason="Zofia only rephrased.")
    scenes.decide(coordinator, "headache", "accept")
    return finished(coordinator)


@pytest.fixture
def span_study():
    me = scenes.new_study(scenes.account("cora"), task="span", labels=["Disease"])
    scenes.add_vocabulary(me, GOUT)
    add_synonym(by=me, concept=me.study.open_vocabulary().with_id("X:10"), name="sore toe")
    scenes.add_texts(me, "\n".join(sentences()), "Zofia.jsonl", becomes="answers")
    return finished(me)


def finished(me):
    scenes.recognize(me)
    scenes.recognize(me, "mapper")
    scenes.freeze(me)
    return me


def get(me, route, **query):
    """As a browser would, it sends the page's form until nothing is left to compute."""
    client, query = scenes.browser_of(me), query or {"run": [1, 2]}
    for _ in range(3):
        client.post(reverse("report", args=[me.study_id], query=query))
        scenes.work()
    response = client.get(reverse(route, args=[me.study_id], query=query))
    return b"".join(response.streaming_content) if response.streaming else response.content


def methods(me):
    return html.fromstring(get(me, "report_page").decode()).get_element_by_id("methods").text_content()


def files_in(bundle):
    with zipfile.ZipFile(io.BytesIO(bundle)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def report(folder, bundle, *options):
    arguments = ["report", file_of(folder, "b.zip", bundle), "--out", folder / "r.html", *options]
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def with_new_checksums(files):
    sums = "".join(f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in files.items())
    return zip_of(files | {"SHA256SUMS": sums})


@pytest.mark.parametrize("licensed", [False, True], ids=["open", "licensed"])
@pytest.mark.parametrize("study", ["list_study", "span_study"])
def test_the_command_recomputes_every_analysis_to_the_same_digits(request, tmp_path, study, licensed):
    me = request.getfixturevalue(study)
    mark_licensed(by=me, licensed=licensed)
    file_of(tmp_path, "b.zip", get(me, "download_bundle"))
    vocab = ["--vocab", file_of(tmp_path, "v.csv", GOUT)] * licensed
    # In another process, sets have another order, and there is no database.
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("DJANGO", "DATABASE"))}
    command = [sys.executable, "-m", "goldsmith", "report", tmp_path / "b.zip", "--out", tmp_path / "r.html", "--json"]
    done = subprocess.run([*command, *vocab], capture_output=True, text=True, env=environment)
    assert "every figure equals" in done.stderr
    stored = {one.analysis: json.loads(one.content) for one in me.study.results.filter(runs__in=["", "1,2"])}
    assert json.loads(done.stdout)["results"] == stored
    assert stored.keys() == ANALYSES.keys()
    ours, theirs = html.fromstring(get(me, "report_page").decode()), html.parse(tmp_path / "r.html").getroot()
    for name in (*ANALYSES, "appendix"):
        assert html.tostring(theirs.get_element_by_id(name)) == html.tostring(ours.get_element_by_id(name))


@pytest.mark.parametrize("study", ["list_study", "span_study"])
def test_a_bundle_holds_no_persons_name_and_no_licensed_name(request, study):
    me = request.getfixturevalue(study)
    assert any(name.startswith("vocabularies/") for name in files_in(get(me, "download_bundle")))
    mark_licensed(by=me, licensed=True)
    everything = b"".join(files_in(get(me, "download_bundle")).values()).decode().lower()
    secrets = ("zofia", "quentin", "cora", "example.org", OWN_NAME.lower(), "mitral", "acetylsalicylic")
    assert [secret for secret in secrets if secret in everything] == []
    assert "annotator 1" in everything


def test_a_background_that_points_to_one_person_is_withheld(coordinator, voters):
    Study.objects.update(questions=[Question("Trade", ["Nurse", "Vet"]), Question("Specialty")])
    voters += [scenes.submit(scenes.join(coordinator), "gout", "gout") for _ in range(2)]
    for voter, trade in zip(voters, ["Nurse", "Nurse", "Nurse", "Vet", "Pharmacist"], strict=True):
        voter.background = {"Trade": trade, "Specialty": f"Ward {voter.pk}"}
        voter.save()
    scenes.freeze(coordinator)
    assert "To the question “Trade” they gave Nurse (3) and another answer or none (2)." in methods(coordinator)
    assert not re.search(b"Vet|Ward", b"".join(files_in(get(coordinator, "download_bundle")).values()))


def test_a_missing_or_wrong_vocabulary_is_explained(list_study, tmp_path):
    mark_licensed(by=list_study, licensed=True)
    bundle = get(list_study, "download_bundle")
    assert "It is licensed, so the bundle does not include it. Name your own copy" in report(tmp_path, bundle).stderr
    wrong = report(tmp_path, bundle, "--vocab", file_of(tmp_path, "v.csv", VOCABULARY))
    assert wrong.exit_code == 1
    assert re.search(r"v.csv \(9 concepts .* is not the study’s vocabulary.* used v \(10 concepts", wrong.stderr)
    assert not (tmp_path / "r.html").exists()


def test_a_damaged_bundle_is_refused_with_its_cause(list_study, tmp_path, monkeypatch):
    bundle = get(list_study, "download_bundle")
    files = files_in(bundle)

    def changed(name, old, new):
        assert old in files[name]
        return files | {name: files[name].replace(old, new, 1)}

    causes = {
        b"id,text\n": "this is not a bundle",
        bundle[:-40]: "the zip is damaged or cut short",
        bundle[:100] + bytes(20) + bundle[120:]: "manifest.json cannot be unpacked",
        zip_of({"a.txt": "a"}): "this zip is not a bundle",
        zip_of({name: files[name] for name in files if name != "runs/2.jsonl"}): "it lacks “runs/2.jsonl”",
        zip_of(changed("items.jsonl", b"aspirin", b"heparin")): "items.jsonl does not match its checksum",
        zip_of(changed("manifest.json", b"half", b"any")): "manifest.json does not match its checksum",
        with_new_checksums(changed("manifest.json", b'"version": 1', b'"version": 9')): "version 9, and this Goldsmith",
        with_new_checksums(changed("items.jsonl", b'"position":2', b'"position":1')): "item 1 is out of order",
        with_new_checksums(changed("items.jsonl", b'"position":2', b'"position":"b"')): "items.jsonl, line 2",
        with_new_checksums(files | {"items.jsonl": b""}): "it has 0 of 2 items",
    }
    for content, cause in causes.items():
        refused = report(tmp_path, content)
        assert (refused.exit_code, cause in refused.stderr) == (1, True), refused.stderr
    monkeypatch.setattr(reading, "UNPACKED_BYTES", 1000)
    assert "the limit for a bundle" in report(tmp_path, bundle).stderr
    assert not (tmp_path / "r.html").exists()


def test_a_bundle_may_be_zipped_again_and_other_figures_are_pointed_out(list_study, tmp_path):
    files = files_in(get(list_study, "download_bundle"))
    assert "every figure equals" in report(tmp_path, zip_of({f"pilot/{name}": files[name] for name in files})).stderr
    files["items.jsonl"] = files["items.jsonl"].replace(b"for migraine", b"for migraine in men")
    assert "The figures of corpus" in report(tmp_path, with_new_checksums(files)).stderr
    assert "differ from those on the study’s pages" in (tmp_path / "r.html").read_text()


def test_the_report_needs_nothing_outside_itself(list_study):
    page = html.fromstring(get(list_study, "report_page").decode())
    assert {link.partition(":")[0] for link in page.xpath("//@href | //@src") if not link.startswith("#")} == {"data"}
    assert page.xpath("//script | //details") == []
    assert len(ids := page.xpath("//@id")) == len(set(ids))


def test_the_methods_say_what_was_done(coordinator, voters):
    scenes.add_vocabulary(coordinator)
    edit_phrase(by=coordinator, item=coordinator.study.items[0], phrase="headache", wording=["pain"], everywhere=False)
    scenes.decide(coordinator, "pain", "accept")
    late = scenes.submit(scenes.join(coordinator), "gout", "gout")
    members.exclude_annotator(by=coordinator, member=late, reason="Off the topic.")
    said = methods(finished(coordinator))
    for sentence in (
        "Three annotators listed the concepts in the texts.",
        "One further annotator was excluded (“Off the topic”), and did not vote.",
        "There was one round, in which each text was offered to every annotator. Each text has 3 answers.",
        "The answers were given under version 1 of the written guidelines.",
        "Cleaning changed 2 of the 11 typed lines.",
        "A person reviewed or edited 1 line. A concept entered the consensus if at least half of the annotators who",
        "One adjudicator decided on 1 concept (1 accepted).",
        "The vocabulary was “v” (9 concepts).",
        "(strict model off; top-ranked only on; longest match off).",
    ):
        assert sentence in said
    assert not re.search("simulated|PubMed|confirmed|practice|imported", said)


def test_the_methods_claim_nothing_of_answers_or_gold_that_were_made_elsewhere(span_study):
    said = methods(span_study)
    assert "There was one round, in which the answers were imported from files." in said
    assert not re.search("guidelines|showed no annotator|Cleaning|adjudicator", said)
    scenes.add_texts(span_study, "\n".join(sentences()), "g.jsonl", Reading(annotator="Zofia"), becomes="release")
    said = methods(span_study)
    assert "The gold was imported on" in said
    assert not re.search("annotator|consensus|round", said)


def test_the_methods_give_the_searches_the_rounds_and_their_plans(pubmed):
    me = scenes.new_study(scenes.account("cora"))
    jobs.start_fetching(by=me, search=Search(("migraine", "EKG")))
    scenes.work()
    jobs.start_import(by=me, upload=me.study.uploads.get(), reading=Reading(Part.TITLE, split=(0.6, 0, 0.4)))
    scenes.work()
    me.study.refresh_from_db()
    first = scenes.submit(scenes.join(me), *["gout"] * 5)
    rounds.start_round(by=me, plan=rounds.Plan(shuffled=True))
    scenes.submit(first, *["migraine"] * 5)
    scenes.freeze(me)
    said = methods(me)
    assert "They were taken from titles of PubMed records on " in said
    assert "assigned to train, dev and test at random, 60:0:40 (seed 1)." in said
    assert "In round 2 (5 voting answers), each text was offered to every annotator, in random order." in said
    assert re.search(r"The PubMed searches.*migraine.*EKG", said)


def test_test_results_stay_out_of_the_bundle_until_the_settings_are_frozen(span_study, tmp_path):
    assert files_in(get(span_study, "download_bundle"))["runs/1.jsonl"].splitlines().count(b"null") == 10
    assert "no run is scored on the test split" in methods(span_study)
    freeze_settings(by=span_study, chosen={span_study.study.latest_run: {"": Adjustments(0.9, blocked=("X:5",))}})
    bundle = get(span_study, "download_bundle")
    assert b"null" not in files_in(bundle)["runs/1.jsonl"].splitlines()
    assert "every figure equals" in report(tmp_path, bundle).stderr
    assert "its frozen settings were a score threshold of 0.9 and 1 blocked concept." in methods(span_study)


def test_the_methods_say_how_the_runs_were_tuned_and_what_came_after(span_study):
    assert not re.search("cluster|tuned", methods(span_study))
    add_cluster(by=span_study, ids=["X:1", "X:2"])
    freeze_settings(by=span_study, chosen={span_study.study.latest_run: {"": Adjustments(types=("Disease",))}})
    said = methods(span_study)
    assert "Every run is also scored with 1 concept cluster approved after the release" in said
    assert "to the type “Disease”. They were chosen among settings that were tuned on the train split alone." in said
    assert "was made after" not in said
    scenes.freeze(span_study)
    said = methods(span_study)
    assert "Release 2 was made after test results were first shown" in said
    assert "with 1 added name and 1 concept cluster." in said
    assert not re.search("also scored|Its vocabulary", said)


def test_the_methods_name_types_and_admit_tuning_without_a_split(coordinator, voters):
    table = "DiseaseName,DiseaseID,TreeNumbers\nNeoplasms,MESH:D1,C04\nMigraine,MESH:D2,C10.228\n"
    scenes.add_vocabulary(coordinator, table)
    run = finished(coordinator).study.latest_run
    freeze_settings(by=coordinator, chosen={run: {"": Adjustments(types=("C*", "-C04"))}})
    said = methods(coordinator)
    assert "to the type “C*” except the type “Neoplasms” (C04). They were tuned on all the texts" in said


def test_the_methods_admit_proposals_that_nobody_settled(coordinator, voters):
    scenes.add_vocabulary(coordinator)
    scenes.submit(scenes.join(coordinator), "headache / migraine", "gout")
    assert "On 1 line, a doubtful proposal was left unsettled" in methods(finished(coordinator))


def test_the_methods_of_a_release_do_not_change_with_the_study(list_study):
    before = methods(list_study)
    scenes.submit(scenes.join(list_study), "gout", "gout")
    Study.objects.update(rule="all", cleaning_off=["spelling"], guideline_number=2)
    list_study.study.bundles.all().delete()
    assert methods(list_study) == before


def test_the_demos_annotators_are_called_simulated():
    add_demo()
    me = members.admit_admin(study=Study.objects.latest("pk"), admin=scenes.account("ada", is_admin=True))
    assert "Six simulated annotators listed" in methods(me)


def test_only_a_fresh_bundle_is_given_out_and_it_is_made_once(list_study):
    first = get(list_study, "download_bundle")
    assert get(list_study, "download_bundle") == first
    assert Job.objects.filter(kind=Job.Kind.BUNDLE).count() == 1
    mark_licensed(by=list_study, licensed=True)
    address = reverse("download_bundle", args=[list_study.study_id], query={"run": [1, 2]})
    assert "data-send-at-once" in scenes.browser_of(list_study).get(address, follow=True).text
