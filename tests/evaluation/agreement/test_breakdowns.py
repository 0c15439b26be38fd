from collections import Counter

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotate.rendering.analyses.agreement import sections
from annotate.rendering.blocks import Chart, Figure, Sentence
from annotate.rendering.writers.terminal import write_text
from corpus.documents import Document, Mention
from evaluation.agreement import AgreementResult, measure
from evaluation.agreement.backgrounds import shared_backgrounds
from evaluation.material import Material, Setting, StudyItem, Tags
from tests.builders import item, linked
from tests.panels import measures_of, simulated


def measured(documents, vocabulary=None, groups="", **setting):
    items = [
        StudyItem(n + 1, d.id, d.text, {"group": groups[n % len(groups)]} if groups else {}, cleaned=d.annotations)
        for n, d in enumerate(documents)
    ]
    return measure(Material(Setting(**setting), lambda: iter(items), vocabulary, {}), tags := Tags()), tags


def parts(result, by):
    return {part.name: part for breakdown in result.breakdowns if breakdown.by == by for part in breakdown.parts}


def keeping(documents, wanted):
    for d in documents:
        answers = {name: [m for m in answer if wanted(m)] for name, answer in d.annotations.items()}
        yield msgspec.structs.replace(d, annotations=answers)


def test_a_label_or_a_group_has_the_figures_that_it_would_have_alone():
    documents = list(simulated(40, 1))
    result, _ = measured(documents, groups="xy")
    alone = {
        ("label", "Drug"): keeping(documents, lambda mention: mention.label == "Drug"),
        ("group", "y"): documents[1::2],
    }
    for (by, name), some in alone.items():
        part, (own, _) = parts(result, by)[name], measured(some)
        assert part.alpha == own.overlap.alpha_nominal
        for level in ("phrase", "span", "overlap", "linked", "concept"):
            ours, theirs = part.pairwise_f1[level], own.levels[level].pairwise_f1
            assert (ours.value, ours.low, ours.units) == (theirs.value, theirs.low, theirs.units)


def test_a_span_marked_twice_matches_under_the_label_that_both_gave():
    drug, gene = (Mention("A", ((0, 1),), label) for label in ("Drug", "Gene"))
    result, _ = measured([item([drug, gene], [gene])])
    assert {name: part.pairwise_f1["span"].value for name, part in parts(result, "label").items()} == {
        "Gene": 1,
        "Drug": 0,
    }


def test_a_phrase_has_the_type_of_its_link_or_else_of_the_concept_that_it_names(vocabulary):
    result, _ = measured([item(["heart attack", "aspirin", "cancer"], [linked("MI", "X:91"), "aspirin"])], vocabulary)
    assert {name: p.pairwise_f1["phrase"].units for name, p in parts(result, "semantic type").items()} == {
        "Disease": 3,
        "Drug": 2,
    }


def test_only_the_largest_groups_are_listed():
    result, _ = measured(simulated(35, 1), groups=[*map(str, range(33)), "32", "32"])
    [groups] = (breakdown for breakdown in result.breakdowns if breakdown.by == "group")
    assert (groups.parts[0].name, len(groups.parts), groups.left_out) == ("32", 30, 3)


@pytest.mark.parametrize(("annotators", "each"), [(4, 2), (30, 3)])
def test_every_figure_opens_items_and_the_stored_result_reads_back(annotators, each):
    backgrounds = {"Role": {"a0": "Nurse", "a1": "Nurse", "a2": "Physician", "a3": "Physician"}}
    documents = simulated(30, 1, annotators=annotators, each=each)
    result, tags = measured(documents, groups="xy", backgrounds=backgrounds)
    assert msgspec.json.decode(msgspec.json.encode(result), type=AgreementResult) == result
    cells = []
    for block in (block for section in sections(result) for block in section.blocks):
        if isinstance(block, Chart):
            cells += [point for series in block.series for point in series.points]
        else:
            cells += block.parts if isinstance(block, Sentence) else [cell for row in block.rows for cell in row]
    figures = [cell for cell in cells if isinstance(cell, Figure) and cell.value]
    assert len(figures) > 100
    assert [figure for figure in figures if figure.opens not in tags.positions] == []
    assert len(tags.positions["overlap-differ"]) == result.overlap.differing_items


def test_a_list_leads_with_phrases_and_marks_with_overlap():
    assert [measured(documents)[0].lead for documents in ([item(["gout"], [])], simulated(3, 1))] == [
        "phrase",
        "overlap",
    ]


def test_two_answers_that_together_point_to_one_person_are_not_both_told():
    given = dict(zip("abcd", [("Nurse", "1"), ("Nurse", "9"), ("Physician", "1"), ("Physician", "9")], strict=True))
    backgrounds = {name: dict(zip(("Role", "Years"), own, strict=True)) for name, own in given.items()}
    shared = shared_backgrounds(backgrounds, ["Role", "Years", "Unanswered"])
    assert {question: len(told) for question, told in shared.items()} == {"Role": 4, "Years": 0}


def test_a_background_that_is_wholly_withheld_says_why():
    roles = {name: {"Role": role} for name, role in zip("abc", ["Nurse", "Nurse", "Doctor"], strict=True)}
    result, _ = measured([item("x", "x", "y")], backgrounds=shared_backgrounds(roles, ["Role"]))
    text = " ".join(write_text(sections(result)).split())
    assert "its answers would point to one person" in text
    assert "Nurse" not in text


@given(
    st.lists(st.dictionaries(st.sampled_from("QRS"), st.sampled_from(["x", "y", "z", " "])), min_size=2, max_size=14)
)
def test_whatever_is_told_or_untold_of_one_annotator_holds_for_another(answers):
    shared = shared_backgrounds({str(n): own for n, own in enumerate(answers)}, list("QRS"))
    profiles = Counter(tuple(told.get(str(n)) for told in shared.values()) for n in range(len(answers)))
    assert min(profiles.values()) >= 2
    assert all(answers[int(name)][question] == value for question in shared for name, value in shared[question].items())


_SPANS = st.sampled_from([(), ((0, 1),), ((1, 2),), ((0, 6),), ((0, 1), (2, 6)), ((2, 6),)])
_CONCEPTS = st.sampled_from([(), ("-1",), ("X:1",), ("X:1|X:2",)])
_MENTIONS = st.builds(Mention, st.sampled_from(["", "gout", "."]), _SPANS, st.sampled_from(["", "P", "Q"]), _CONCEPTS)
_ANSWERS = st.dictionaries(st.sampled_from("abc"), st.lists(_MENTIONS, max_size=3))


@pytest.mark.filterwarnings("error")
@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(["a gout", "( ... )", ""]), _ANSWERS), max_size=4))
def test_however_little_is_given_a_figure_lies_in_its_interval_or_says_why_it_is_undefined(items):
    documents = [Document(str(n), text, {}, answers) for n, (text, answers) in enumerate(items)]
    result, _ = measured(documents, groups="xy", backgrounds={"Role": {"a": "Nurse", "b": "Nurse", "c": "Physician"}})
    figures = [figure for level in result.levels.values() for figure in measures_of(level).values()]
    figures += [f for by in result.breakdowns for part in by.parts for f in (part.alpha, *part.pairwise_f1.values())]
    for figure in figures:
        assert (figure.value is None) == bool(figure.undefined)
        assert figure.low is None or figure.low <= figure.value <= figure.high <= 1
    assert write_text(sections(result))
