"""Every page, empty and full, on a phone and a desktop. Set GOLDSMITH_SCREENSHOTS to a folder to keep pictures."""

import os
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.bench import Bench
from tests.browser.pages import DESKTOP, PHONE, press, sign_in_as
from tests.builders import VOCABULARY
from tests.live.people import Admin

STEPS = [
    "",
    "texts/",
    "vocabulary/",
    "people/",
    "rounds/",
    "progress/",
    "cleaning/",
    "cleaning/items/",
    "cleaning/rules/",
    "consensus/",
    "adjudication/",
    "adjudication/consistency/",
    "adjudication/decisions/",
    "releases/",
    "runs/",
    "results/",
    "results/corpus/",
    "results/agreement/",
    "results/tuning/",
    "exports/",
    "history/",
    "settings/",
]
SHEET = (
    b"Timestamp,Your specialty,Gout in older men,Asthma in young children\nnoon,ICU,gout,asthma\nlate,GP,men,child\n"
)
ABSTRACT = "Aspirin did not prevent migraine in women with breast and ovarian cancer, nor a heart attack afterwards."
NEWER = b"id,name,alt_ids\nDEMO:001,Migraine,DEMO:002\n"
RULES = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]}


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")], ids=["desktop", "phone"])
def test_no_page_has_an_accessibility_fault_or_spills_sideways(site, new_page, viewport, scheme):
    site.serve("--demo")
    page = new_page(viewport=viewport, color_scheme=scheme)
    faults = []

    def look(name, url=None):
        if url:
            page.goto(url if url.startswith("http") else site.url + url)
        page.wait_for_load_state()
        for violation in Axe().run(page, options=RULES).response["violations"]:
            faults.append((name, violation["id"], violation["nodes"][0]["html"]))
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((name, "wider than the window"))
        if folder := os.environ.get("GOLDSMITH_SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{viewport['width']}-{name.replace('/', '')}.png", full_page=True)

    look("first-admin", site.first_admin_link)
    look("missing", "/nowhere/")
    look("sign-in", "/accounts/sign-in/")
    look("not-yours", "/surveys/1/")
    look("welcome", "/")
    press(page, "Answer the demo survey")
    look("join")
    page.get_by_label("Clinical background").select_option("Nurse")
    page.get_by_label("I have read").check()
    press(page, "Begin")
    page.locator(".word").first.click()
    press(page, "Submit")
    look("survey")
    for box in page.locator("textarea").all():
        box.fill("migraine")
    press(page, "Submit")
    page.wait_for_url("**/thanks/")
    look("thanks")

    sign_in_as(page, admin := Admin(site))
    look("home", "/")
    look("password", "/accounts/password/")
    look("new-study", "/studies/new/")
    page.get_by_label("Name of the study").fill("An empty study")
    press(page, "Create study")
    empty = page.url.removesuffix("texts/")
    for step in STEPS:
        look(f"empty-{step}", empty + step)
        look(f"full-{step}", f"/studies/2/{step}")
    look("preview", admin.post(f"{empty}texts/", {"pasted": "PMID\tTitle\n1\tGout in men\n1\tGout in men\n2\tAsthma"}))
    look("bad-preview", admin.post(f"{empty}texts/", file=("t.csv", b"id,text\n1,Gout, acute\n")))
    for name in ("?q=migr", "concept/?id=DEMO:001", "subset/", "names/", "clusters/", "add/"):
        look(f"vocabulary-{name.strip('?').split('?')[0]}", f"/studies/2/vocabulary/{name}")
    page.get_by_label("Vocabulary files").set_input_files({"name": "v.csv", "mimeType": "text/csv", "buffer": NEWER})
    press(page, "Upload vocabulary")
    press(page, "See what would change, and decide")
    look("vocabulary-move")
    look("pubmed", f"{empty}texts/pubmed/")
    look("survey-preview", admin.post(f"{empty}texts/", file=("answers.csv", SHEET)))
    page.goto(f"{site.url}/studies/2/exports/")
    page.get_by_label("Format").select_option("PubTator")
    press(page, "Make the file")
    page.get_by_text("cannot hold mentions without a span").wait_for()
    look("export")
    look("empty-rule", f"{empty}consensus/rule/")
    look("rule-uncompared", "/studies/2/consensus/rule/")
    press(page, "Compare the rules")
    page.get_by_text("What each rule would give").wait_for()
    look("rule")
    page.locator("#rules a").first.click()
    look("rule-items")
    page.goto(f"{site.url}/studies/2/results/corpus/")
    press(page, "24 items")
    look("result-items")
    for name in ("people/", "failures/", "failures/resort/"):
        look(f"results-{name}", f"/studies/2/results/{name}")
    press(page, "Report")
    page.get_by_text("Open the report").wait_for()
    look("report-tab")
    press(page, "Open the report")
    look("report")
    look("run", "/studies/2/runs/1/")
    look("run-item", "/studies/2/runs/1/items/1/")
    look("run-adjust", "/studies/2/runs/1/adjust/")
    page.goto(f"{site.url}/studies/2/runs/new/?with=mapper")
    page.get_by_label("Any sentence").fill("Chronic migraine (CM) in women with breast and ovarian cancer")
    press(page, "Find concepts")
    page.locator(".candidates").first.wait_for()
    look("run-settings")
    look("train", "/studies/2/models/new/")
    page.get_by_label("Disorder", exact=True).check()
    page.get_by_label("Use the study’s own texts").check()
    press(page, "Train")
    page.get_by_role("link", name="Model 1: priority").wait_for()
    look("models")
    press(page, "Model 1: priority")
    look("model")
    page.goto(f"{site.url}/studies/2/people/")
    press(page, "Annotator 5")
    look("annotator")

    admin.start_study(ABSTRACT, task="span", labels="Disease\nDrug", attributes="Negated\nCertainty: possible, certain")
    admin.add_vocabulary("v.csv", VOCABULARY.encode())
    for marked in (["migraine", "breast and ovarian cancer", "ovarian cancer"], ["Aspirin", "ovarian cancer"]):
        page.context.clear_cookies()
        page.goto(admin.invite())
        press(page, "Begin")
        bench = Bench(page)
        for words in marked:
            bench.drag(words)
            page.get_by_role("option").first.wait_for()
            if words == "Aspirin":
                look("workbench-picker")
            bench.keys("Enter")
            expect(bench.text).to_be_focused()
            bench.keys("2" if "Aspirin" in marked else "a")
        look(f"workbench-{len(marked)}")
        press(page, "Submit")
        page.locator("#end").wait_for()
    look("workbench-end")
    survey, cookies = page.url, page.context.cookies()
    sign_in_as(page, admin)
    admin.wait()
    look("span-consensus", f"{admin.study}consensus/")
    look("span-desk", f"{admin.study}adjudication/?queue=label")
    page.keyboard.press("e")
    page.get_by_text("Each annotator’s whole answer").click()
    look("span-desk-editing")
    page.goto(f"{site.url}/studies/2/adjudication/?queue=boundary")
    page.keyboard.press("1")
    page.get_by_role("status").wait_for()
    look("desk-decided")
    look("alike", page.locator(".last form").get_attribute("action").replace("undo", "alike"))
    # Other titles have this word too, where it is no gold.
    page.goto(f"{site.url}/studies/2/adjudication/1/?words=in")
    press(page, "Add to the gold")
    page.get_by_text("You added").wait_for()
    press(page, "Consistency")
    press(page, "Check the gold")
    page.get_by_text("in more than one way").wait_for()
    look("consistency")
    page.goto(f"{site.url}/studies/2/releases/")
    press(page, "Freeze a release")
    press(page, "Compare with")
    page.get_by_text("that both have").wait_for()
    look("comparison")
    look("release", "/studies/2/releases/2/")
    look("released-item", "/studies/2/releases/2/items/1/")
    look("span-progress", f"{admin.study}progress/")
    admin.post(f"{admin.study}rounds/", {"items": "all", "assignment": "all"})
    admin.post(f"{admin.study}releases/")
    admin.wait()
    admin.wait("analyses")
    look("span-results", f"{admin.study}results/")
    admin.post(f"{admin.study}rounds/1/feedback/")
    look("span-rounds", f"{admin.study}rounds/")
    page.context.add_cookies(cookies)
    look("feedback", f"{survey}feedback/1/")
    assert faults == []
