"""A whole study on the titles of NCBI Disease dev, against the real server and worker."""

import csv
import json

from playwright.sync_api import expect

from tests.browser import title_study
from tests.browser.pages import PHONE, create_first_admin, press
from tests.live.people import Guest

WELCOME = {"question-0": "Physician", "consent": "on"}


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path().read_text(encoding="utf-8-sig").splitlines()


def only_answers(lines):
    return [next(iter(json.loads(line)["annotations"].values())) for line in lines]


def test_a_title_study_from_the_first_admin_to_the_download(site, new_page, reference):
    corpus = reference / "data/ncbi-disease/dev.pubtator.txt"
    vocabulary = reference / "data/vocabularies/medic-2012.tsv.gz"
    titles, medic = title_study.read_titles(corpus), title_study.Medic(vocabulary)
    answers = title_study.simulate(titles)
    site.serve()
    page = new_page()
    create_first_admin(page, site)

    # 1. The study and its texts
    press(page, "New study")
    page.get_by_label("Name of the study").fill("NCBI titles")
    page.get_by_label("Consent text").fill("Your answers will be published without your name.")
    press(page, "Create study")
    page.get_by_label("Or choose files").set_input_files(corpus)
    press(page, "Preview")
    page.get_by_label("Take").select_option("Title only")
    expect(page.locator("td .text").first).to_have_text(titles[0][0])
    press(page, "Import 100 items")
    expect(page.get_by_text("The study has 100 items.")).to_be_visible()

    # 2. One annotator types untidily on a phone. Five more send their answers, and so does one who misunderstands.
    press(page, "Next: annotators")
    press(page, "Make link")
    link = page.get_by_label("Invitation link").input_value()
    phone = new_page(viewport=PHONE)
    phone.goto(link)
    phone.get_by_label("Clinical background").select_option("Nurse")
    phone.get_by_label("I have read").check()
    press(phone, "Begin")
    expect(phone.locator("#answered")).to_have_text("0 of 100 answered")
    for box, concepts in zip(phone.locator("textarea").all(), answers[0], strict=True):
        box.fill("\n".join(f"the  {concept}," for concept in concepts))
    press(phone, "Submit")
    expect(phone.get_by_role("heading", name="Thank you")).to_be_visible()
    for lists in answers[1:]:
        Guest(site, link, WELCOME).submit(*map("\n".join, lists))
    Guest(site, link, WELCOME).submit(*(f"a paper about {title}" for title, _ in titles))

    # 3. Progress, and an exclusion
    page.reload()
    expect(page.locator(".people .badge")).to_have_text(["Submitted"] * 7)
    page.get_by_label("Exclude Annotator 7").click()
    page.get_by_label("Reason for excluding Annotator 7").fill("Rephrased the titles")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Excluded: Rephrased the titles")).to_be_visible()

    # 6. The vocabulary comes before the freeze, so that synonyms vote together.
    press(page, "Vocabulary")
    page.get_by_label("Vocabulary files").set_input_files(vocabulary)
    press(page, "Upload vocabulary")
    expect(page.get_by_text("11,915 concepts with")).to_be_visible()
    press(page, "Recognizers")
    press(page, "Run the dictionary on 100 items")
    press(page, "Run 1: dictionary")
    run = only_answers(downloaded(page, "Output as JSON Lines"))

    # 4. Cleaning
    press(page, "Cleaning")
    press(page, "Edit and merge")
    expect(page.locator("#item-1 li:has(.boxed) strong")).to_have_count(len(answers[0][0]))

    # 5. Consensus, adjudication and a release
    press(page, "Next: consensus")
    sizes = title_study.gold_sizes(answers, medic)
    expect(page.locator("#totals")).to_contain_text(f"The gold has {sum(sizes)} concepts in 100 items.")
    press(page, "All items")
    disputed = int(page.locator("section:has(li.out):has(.gold)").first.get_attribute("id").removeprefix("item-"))
    page.locator(f"#item-{disputed} a").click()
    page.get_by_text("Add a mention that nobody gave").click()
    page.locator("#add").get_by_label("Words").fill("copper")
    press(page, "Add to the gold")
    expect(page.get_by_role("status")).to_contain_text("You added “copper”")
    for row, verdict in (("li.out", "Accept"), ("li:has(.gold):not(:has(.good))", "Reject")):
        link = page.locator(f".votes {row} a").first
        words = link.inner_text()
        link.click()
        expect(page.locator("#question")).to_contain_text(words)
        page.get_by_role("button", name=verdict).click()
        expect(page.get_by_role("status")).to_contain_text(f"You {verdict.lower()}ed")
    page.locator(".votes").get_by_role("link", name="copper", exact=True).click()
    expect(page.locator("#question")).to_contain_text("copper")
    page.keyboard.press("e")
    page.locator("#edit").get_by_label("Words").fill("copper transport")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("You changed “copper” to “copper transport”")
    sizes[disputed - 1] += 1
    press(page, "Next: release")
    press(page, "Freeze a release")

    # 8. The downloads
    gold = [[mention["text"] for mention in answer] for answer in only_answers(downloaded(page, "Gold as JSON Lines"))]
    assert list(map(len, gold)) == sizes
    assert "copper transport" in gold[disputed - 1]
    rows = list(csv.DictReader(downloaded(page, "Gold as CSV")))
    assert [row["mention"] for row in rows if row["mention"]] == [phrase for phrases in gold for phrase in phrases]

    # 7. The results
    press(page, "Results")
    means = page.get_by_role("group", name="Means over items").locator("tbody tr")
    expect(means).to_have_count(6)
    shown = {
        row.locator("th").inner_text(): row.locator("td a, td:nth-child(2) small").all_inner_texts()
        for row in means.all()
    }
    assert shown == title_study.score_table(gold, run, answers, medic)
    assert len(downloaded(page, "CSV: Run 1: dictionary: recall by item")) == 1 + 100
    press(page, "Agreement")
    expect(page.locator(".lead a").first).to_have_text(f"{title_study.agreement(answers, medic):.1%}")
