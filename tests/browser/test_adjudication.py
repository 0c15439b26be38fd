import json

from playwright.sync_api import expect

from tests.browser.pages import sign_in_as
from tests.builders import VOCABULARY
from tests.live.people import Guest

TEXT = "😀 𝛼 Migraine,  a heart attack\r\nand then another heart attack"


def mark(text, words, *concepts):
    return {"text": words, "spans": [[text.index(words), text.index(words) + len(words)]], "concepts": concepts}


def desk_of(admin, new_page, *items):
    """Each item is a text and two annotators' marks."""
    lines = (
        json.dumps({"id": str(number), "text": text, "annotations": {"a": first, "b": second}})
        for number, (text, first, second) in enumerate(items, 1)
    )
    admin.start_study("\n".join(lines), "answers.jsonl", {"becomes": "answers"}, task="span")
    admin.add_vocabulary("v.csv", VOCABULARY.encode())
    sign_in_as(page := new_page(), admin)
    page.goto(f"{admin.study}adjudication/")
    return page


def gold_of(admin):
    admin.post(f"{admin.study}releases/")
    admin.wait()
    lines = admin.get(f"{admin.study}releases/1/gold.jsonl").splitlines()
    return [[(m["spans"], m.get("concepts")) for m in json.loads(line)["annotations"]["gold"]] for line in lines]


def after(page, *keys, shows):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("#desk")).to_contain_text(shows)
    expect(page.locator(".htmx-settling")).to_have_count(0)


def test_a_study_is_adjudicated_without_a_mouse(admin, new_page):
    tied = [(text, [mark(text, "MI", "X:1")], [mark(text, "MI", "X:2")]) for text in ("MI", "An MI", "Old MI")]
    page = desk_of(admin, new_page, *tied, ("Bad migraine", [mark("Bad migraine", "Bad")], []))
    page.keyboard.press("w")
    page.keyboard.type("A rule of ours")
    after(page, "Enter", "2", shows="See 2 like disputes")
    after(page, "z", shows="Item 1")
    after(page, "1", shows="See 2 like disputes")
    after(page, "l", shows="Decide 2 like disputes")
    after(page, "Enter", shows="Is “Bad” gold?")
    page.keyboard.press("c")
    page.keyboard.type("Too short")
    after(page, "Control+Enter", shows="Ada Admin, ")
    page.keyboard.press("e")
    expect(page.locator("#edit").get_by_label("Words")).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.type("migraine")
    page.keyboard.press("Tab")
    page.keyboard.type("migr")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Migraine X:5")).to_be_focused()
    after(page, "Space", "Control+Enter", shows="No dispute is open")
    assert gold_of(admin) == [
        [([[0, 2]], ["X:1"])],
        [([[3, 5]], ["X:1"])],
        [([[4, 6]], ["X:1"])],
        [([[4, 12]], ["X:5"])],
    ]


def test_quick_keys_wait_for_the_reply_and_never_decide_an_item_unseen(admin, new_page):
    both = [mark("Gout, asthma", "Gout"), mark("Gout, asthma", "asthma")]
    page = desk_of(admin, new_page, ("Gout, asthma", both, []), ("Acne", [mark("Acne", "Acne")], []))
    held = []
    page.route("**/decide/*", lambda route: held.append(route), times=1)
    for key in "raa":
        page.keyboard.press(key)
    page.wait_for_timeout(200)
    held[0].continue_()
    after(page, shows="Is “Acne” gold?")
    assert gold_of(admin) == [[([[6, 12]], None)], []]


def test_words_selected_after_wide_characters_and_a_line_break_are_added_at_their_place(admin, new_page):
    page = desk_of(admin, new_page, (TEXT, [mark(TEXT, "Migraine")], []))
    box = page.evaluate("""() => {
      const node = document.getElementById("passage").lastChild, range = new Range();
      range.setStart(node, node.length - "heart attack".length);
      range.setEnd(node, node.length);
      return range.getBoundingClientRect().toJSON();
    }""")
    page.mouse.move(box["left"] + 1, box["top"] + 8)
    page.mouse.down()
    page.mouse.move(box["right"] - 1, box["top"] + 8, steps=2)
    page.mouse.up()
    page.get_by_label("Myocardial infarction").check()
    after(page, "Control+Enter", shows="You added “heart attack”")
    assert gold_of(admin) == [[([[len(TEXT) - 12, len(TEXT)]], ["X:1"])]]


def test_an_unsent_comment_outlasts_a_decision_and_a_lost_connection_is_told(admin, new_page):
    admin.start_study("Gout and asthma")
    for typed in ("gout\nasthma", "acne"):
        Guest(admin.site, admin.invite()).submit(typed)
    sign_in_as(page := new_page(), admin)
    page.goto(f"{admin.study}adjudication/1/")
    page.get_by_label("Comment").fill("Half a thought")
    after(page, "Escape", "r", shows="You rejected")
    expect(page.get_by_label("Comment")).to_have_value("Half a thought")
    page.context.set_offline(True)
    page.keyboard.press("a")
    expect(page.get_by_role("alert")).to_contain_text("nothing was changed")
    page.context.set_offline(False)
    after(page, "a", shows="You accepted")
