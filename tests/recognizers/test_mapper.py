import pytest

from corpus.documents import Mention
from corpus.traces import Fate
from recognizers.mapper import Mapper
from tests.builders import vocabulary_of


def scored(mentions):
    return [(mention.text, *mention.concepts, mention.score) for mention in mentions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The drug clearly reduced severe pain.", [("drug", "drug"), ("reduced severe pain", "pain")]),
        ("Pain worsened in adults", [("Pain", "Pain"), ("adults", "adults")]),
        ("Hepatitis A and diabetes type 2", [("Hepatitis A", "Hepatitis"), ("diabetes type 2", "diabetes")]),
        ("Pain in the back of the leg in men", [("Pain in the back of the leg", "Pain"), ("men", "men")]),
    ],
)
def test_a_text_is_cut_into_phrases_with_heads(clinic, text, expected):
    phrases = Mapper(clinic).trace(text).phrases
    assert [(text[slice(*phrase.span)], text[slice(*phrase.head)]) for phrase in phrases] == expected


def test_the_textbook_phrase_gets_its_scores(tmp_path):
    mapper = Mapper(vocabulary_of(tmp_path, "id,name\n1,Complications\n2,Ocular\n3,Eye\n4,Complication\n"))
    [phrase] = mapper.trace("ocular complications").phrases
    assert [(candidate.name, candidate.score, candidate.fate) for candidate in phrase.candidates] == [
        ("Complications", 0.861, Fate.CHOSEN),
        ("Complication", 0.827, Fate.OUTRANKED),
        ("Ocular", 0.694, Fate.CHOSEN),
        ("Eye", 0.638, Fate.OUTRANKED),
    ]
    assert phrase.mapping_score == 0.888


def test_a_trace_keeps_the_losing_candidate_and_its_reasons(clinic):
    [phrase] = Mapper(clinic).trace("breast cancer").phrases
    loser = phrase.candidates[1]
    assert (loser.concept, loser.spans, loser.fate) == ("cancer", ((7, 13),), Fate.NOT_IN_BEST_MAPPING)
    assert loser.reasons == {"centrality": 1, "variation": 1, "coverage": 2.5 / 3, "cohesiveness": 0.75}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("breast cancer", [("breast cancer", "breast", 1)]),
        ("migraines", [("migraines", "migraine", 0.966)]),
        ("renal disease", [("renal disease", "kidney", 0.972)]),
        ("hypertensive", [("hypertensive", "pressure", 0.928)]),
        ("cancer of the colon", [("cancer of the colon", "colon", 0.708)]),
        ("breast and ovarian cancer", [("breast cancer", "breast", 1), ("ovarian cancer", "ovary", 1)]),
        ("women with breast or colon cancer", [("breast cancer", "breast", 1), ("colon cancer", "colon", 1)]),
    ],
)
def test_a_mention_has_the_score_of_its_candidate(clinic, text, expected):
    assert scored(Mapper(clinic).recognize(text)) == expected


def test_a_name_with_a_gap_is_a_mention_with_two_spans(clinic):
    assert Mapper(clinic).recognize("breast ductal cancer") == [
        Mention("breast cancer", ((0, 6), (14, 20)), concepts=("breast",), score=0.913)
    ]


def test_a_short_form_stands_for_its_long_form_inside_a_name(clinic):
    mentions = Mapper(clinic).recognize("Hexosaminidase (HA) was low. HA deficiency")
    assert scored(mentions) == [("HA deficiency", "enzyme", 0.972)]


def test_lower_ranked_candidates_are_mentions_on_request(clinic):
    assert scored(Mapper(clinic, top_ranked_only=False).recognize("breast cancer")) == [
        ("breast cancer", "breast", 1),
        ("cancer", "cancer", 0.861),
    ]


def test_longest_match_drops_a_candidate_inside_another(clinic):
    mapper = Mapper(clinic, top_ranked_only=False, longest_match=True)
    assert scored(mapper.recognize("breast cancer")) == [("breast cancer", "breast", 1)]


def test_the_strict_model_leaves_out_names_of_several_phrases(clinic):
    text = "epilepsy myoclonic juvenile"
    assert scored(Mapper(clinic).recognize(text)) == [(text, "epilepsy", 1)]
    assert Mapper(clinic, strict=True).recognize(text) == []


def test_a_given_phrase_is_linked_whole_and_best_first(clinic):
    mapper = Mapper(clinic)
    assert scored(mapper.link("hypertensive migraine")) == [
        ("migraine", "migraine", 0.861),
        ("hypertensive", "pressure", 0.623),
    ]
    assert [mention.concepts for mention in mapper.link("Cancer, colon")] == [("colon",)]
    assert [mapper.link(phrase) for phrase in ("", "of the", "weather")] == [[], [], []]


def test_an_endless_phrase_is_cut_into_pieces(clinic):
    text = "colon cancer " * 60
    assert [len(text[slice(*phrase.span)].split()) for phrase in Mapper(clinic).trace(text).phrases] == [12] * 10


def test_names_that_differ_in_function_words_give_one_mention(tmp_path):
    names = "id,name,synonyms\n1,Breast cancer,Cancer of breast|Cancer of the breast"
    mapper = Mapper(vocabulary_of(tmp_path, names), top_ranked_only=False)
    text = "cancer of the breast"
    assert scored(mapper.recognize(text)) == scored(mapper.link(text)) == [(text, "1", 1)]


@pytest.mark.parametrize(
    "name", ["2,4-dinitrophenol", "1,2-dichloroethane", "N,N-dimethylamine", "2',3'-dideoxyinosine", "benzo(a)pyrene"]
)
def test_the_marks_inside_a_chemical_name_do_not_end_a_phrase(tmp_path, name):
    vocabulary = vocabulary_of(tmp_path, f'id,name\n1,"{name}"\n2,Dinitrophenol\n3,Pyrene')
    assert scored(Mapper(vocabulary).recognize(f"On day 2, {name} was given")) == [(name, "1", 1)]
