import json
from itertools import permutations

import pytest
from playwright.sync_api import expect

from tests.browser.bench import Bench
from tests.browser.pages import PHONE, press
from tests.builders import VOCABULARY
from tests.live.people import Guest

TEXTS = ["No migraine after breast and ovarian cancer", "Migraine, aspirin and migraine again", "Nothing of note"]
AWKWARD = "😀 TNF-𝛼 cafe\u0301 gout\r\nasthma\rfever\tcough  rash\u00a0sepsis 👩\u200d⚕️ <b>stroke</b>"


@pytest.fixture
def begin(admin, new_page):
    def begin_work(texts=TEXTS, *, links=False, device=None, **settings):
        lines = "\n".join(json.dumps({"id": str(n), "text": text}) for n, text in enumerate(texts))
        admin.start_study(lines, "texts.jsonl", **{"task": "span"} | settings)
        if links:
            admin.add_vocabulary("v.csv", VOCABULARY.encode())
        page = new_page(**device or {})
        page.goto(admin.invite())
        page.get_by_role("button", name="Begin").press("Enter")
        return Bench(page)

    return begin_work


def test_offsets_are_code_points_into_the_untouched_text_in_whatever_order_they_are_marked(begin):
    bench = begin([AWKWARD])
    words = ["stroke", "TNF-𝛼", "rash\u00a0sepsis", "asthma", "cafe\u0301", "cough", "fever"]
    for each in words:
        bench.drag(each)
    bench.await_saving()
    expected = sorted([AWKWARD.index(each), AWKWARD.index(each) + len(each)] for each in words)
    assert [mark["spans"][0] for mark in bench.stored()] == expected
    bench.page.reload()
    expect(bench.mentions).to_have_text(sorted(words, key=AWKWARD.index))


def test_a_selection_snaps_to_words_unless_alt_is_held(begin):
    bench = begin()
    bench.drag("igrai")
    bench.page.keyboard.down("Alt")
    bench.drag("ovari")
    bench.page.keyboard.up("Alt")
    bench.page.mouse.dblclick(*bench.edges("reast")[0])
    bench.await_saving()
    assert bench.stored_words() == ["migraine", "breast", "ovari"]


def test_a_whole_study_without_a_mouse(begin, admin):
    bench = begin(links=True, labels="Disease\nDrug", attributes="Negated")
    bench.keys("ArrowRight", "ArrowRight", "Enter", "Enter")
    expect(bench.mentions).to_have_text(["migraine · Disease · Migraine"])
    bench.keys("a", "End", "Shift+ArrowLeft", "Enter", "Enter")
    expect(bench.mentions.last).to_contain_text("Ovarian cancer")
    bench.keys("Home", *["ArrowRight"] * 3, "Enter", "Escape", "+", "End", "Enter", "Enter")
    expect(bench.mentions.nth(1)).to_have_text("breast cancer · Disease · Breast cancer")
    bench.keys("Control+Enter")
    expect(bench.text).to_have_text(TEXTS[1])
    bench.keys("Home", "Enter", "Enter")
    expect(bench.mentions).to_have_text(["Migraine · Disease · Migraine"])
    bench.keys("r", "Home", "ArrowRight", "2", "Enter")
    expect(bench.mentions.nth(1)).to_have_text("aspirin · Drug · Aspirin")
    bench.keys("Control+Enter")
    expect(bench.text).to_have_text(TEXTS[2])
    bench.keys("0", "Control+Enter")
    expect(bench.page.locator("#end")).to_contain_text("nothing more for you")

    admin.wait()
    admin.post(f"{admin.study}releases/")
    admin.wait()
    gold = [json.loads(line) for line in admin.get(f"{admin.study}releases/1/gold.jsonl").splitlines()]
    found = [
        [(m["spans"], m["label"], m["concepts"], m.get("attributes")) for m in d["annotations"]["gold"]] for d in gold
    ]
    assert found == [
        [
            ([[3, 11]], "Disease", ["X:5"], {"Negated": True}),
            ([[18, 24], [37, 43]], "Disease", ["X:3"], None),
            ([[29, 43]], "Disease", ["X:4"], None),
        ],
        [
            ([[0, 8]], "Disease", ["X:5"], None),
            ([[10, 17]], "Drug", ["X:6"], None),
            ([[22, 30]], "Disease", ["X:5"], None),
        ],
        [],
    ]


def test_two_taps_and_a_hit_link_a_concept_on_a_phone(begin):
    bench = begin(links=True, device={"viewport": PHONE, "has_touch": True, "is_mobile": True})
    for word in ("varian", "ancer"):
        bench.page.touchscreen.tap(*bench.edges(word)[0])
    bench.page.get_by_role("option", name="Ovarian cancer").tap()
    bench.await_saving()
    assert [(mark["text"], mark["concepts"]) for mark in bench.stored()] == [("ovarian cancer", ["X:4"])]


def test_the_picker_offers_their_earlier_choice_first(begin):
    bench = begin(["MI today", "MI again"], links=True)
    bench.drag("MI")
    options = bench.page.get_by_role("option")
    expect(options.first).to_contain_text("Myocardial infarction")
    options.nth(1).click()
    press(bench.page, "Submit")
    expect(bench.text).to_have_text("MI again")
    bench.drag("MI")
    expect(options.first).to_contain_text("Mitral insufficiency")


def test_undo_redo_boundaries_skip_and_going_back(begin, admin):
    bench = begin()
    bench.drag("ovarian")
    bench.keys(".", "<", "Control+z", "Control+z", "Control+y")
    expect(bench.mentions).to_have_text(["ovarian cancer"])
    bench.page.get_by_label("A note to the coordinator").fill("Is this one concept?")
    press(bench.page, "Submit")
    expect(bench.text).to_have_text(TEXTS[1])
    press(bench.page, "Skip")
    expect(bench.text).to_have_text(TEXTS[2])
    press(bench.page, "Back")
    expect(bench.status).to_have_text("Skipped")
    press(bench.page, "Back")
    expect(bench.mentions).to_have_text(["ovarian cancer"])
    bench.drag("migraine")
    expect(bench.page.get_by_role("button", name="Skip")).to_be_hidden()
    press(bench.page, "Forward")
    expect(bench.text).to_have_text(TEXTS[1])
    press(bench.page, "Back")
    expect(bench.status).to_have_text("Submitted")
    assert bench.stored_words() == ["migraine", "ovarian cancer"]
    assert "Is this one concept?" in admin.get(f"{admin.study}progress/")


def test_a_second_tab_does_not_overwrite_the_first(begin):
    bench = begin()
    other = bench.page.context.new_page()
    other.goto(bench.page.url)
    second = Bench(other)
    bench.drag("migraine")
    bench.await_saving()
    second.drag("breast")
    press(other, "Keep both")
    second.await_saving()
    assert bench.stored_words() == ["migraine", "breast"]


def test_marks_made_without_a_connection_survive_closing_the_page(begin):
    bench = begin()
    context, url = bench.page.context, bench.page.url
    context.set_offline(True)
    bench.drag("migraine")
    expect(bench.mentions).to_have_count(1)
    press(bench.page, "Submit")
    expect(bench.status).to_have_class("trouble")
    expect(bench.text).to_have_text(TEXTS[0])
    bench.page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(url)
    bench = Bench(page)
    bench.await_saving()
    assert bench.stored_words() == ["migraine"]


def test_an_item_of_100_000_characters_with_1_000_mentions_draws_only_what_is_in_view(begin):
    text = ("gout " + "filler " * 13 + "end ") * 1000
    bench = begin([text[:-1] + "."])
    bench.keys("Home", "Enter", "r", "End", "Enter")
    bench.await_saving()
    assert [mark["spans"][0][0] for mark in bench.stored()] == [*range(0, 100_000, 100), 99_996]
    assert 0 < bench.page.locator("#marks .bar").count() < 60


def test_a_thousand_real_queries_are_each_served_once_and_shown_as_they_are(begin, admin, reference):
    lines = (reference / "data/unlabelled/pubmed-queries.txt").read_text().splitlines()
    queries = list(dict.fromkeys(line.partition("|")[2] for line in lines))
    bench = begin(queries)
    for query in queries[:25]:
        bench.page.wait_for_function("query => document.getElementById('text').textContent === query", arg=query)
        bench.keys("Home", "Shift+End", "Enter", "Control+Enter")
    expect(bench.page.locator("#count")).to_contain_text("25 of")
    assert all(bench.stored_words(n)[0] in query for n, query in enumerate(queries[:25], 1))
    assert [item["text"] for item in Guest(admin.site, admin.invite()).mark_first_words()] == queries


def test_titles_one_at_a_time_with_completion(begin):
    bench = begin(links=True, task="list", one_at_a_time="on", completes="on")
    bench.page.keyboard.type("ovar")
    press(bench.page, "Ovarian cancer")
    press(bench.page, "Submit")
    expect(bench.text).to_have_text(TEXTS[1])
    press(bench.page, "Back")
    expect(bench.page.locator("#box")).to_have_value("Ovarian cancer\n")


def test_someone_who_has_finished_is_told_of_new_items(begin, admin):
    bench = begin(["Nothing of note"])
    bench.page.clock.install()
    bench.page.reload()
    expect(bench.text).to_be_focused()
    bench.keys("0", "Control+Enter")
    expect(bench.page.locator("#end")).to_be_visible()
    admin.post(admin.post(f"{admin.study}texts/", file=("more.txt", b"Gout in men")))
    admin.wait()
    bench.page.clock.fast_forward(15_000)
    bench.page.get_by_role("link", name="Carry on").click()
    expect(bench.text).to_have_text("Gout in men")


@pytest.mark.parametrize("device", [{}, {"viewport": PHONE}], ids=["desktop", "phone"])
def test_the_tags_of_short_words_are_whole_and_apart(begin, device):
    bench = begin(["MS or MI in a man on ASA at 9 am, by CT or US"], labels="Disease or syndrome", device=device)
    for word in ("MS", "MI", "ASA", "9", "CT", "US"):
        bench.drag(word)
    expect(bench.mentions).to_have_count(6)
    tags = bench.page.locator("#marks .bar").evaluate_all(
        "tags => tags.map(tag => ({ ...tag.getBoundingClientRect().toJSON(), cut: tag.scrollWidth - tag.clientWidth }))"
    )
    assert [tag["cut"] for tag in tags] == [0] * 6
    assert not [
        (a, b) for a, b in permutations(tags, 2) if a["top"] == b["top"] and a["left"] <= b["left"] < a["right"]
    ]
    assert bench.page.locator(".sheet").evaluate("sheet => sheet.scrollWidth - sheet.clientWidth") == 0
