import shutil

from playwright.sync_api import expect

from tests.browser.pages import create_first_admin, press
from tests.builders import read


def new_study(site, new_page):
    site.serve()
    create_first_admin(page := new_page(), site)
    press(page, "New study")
    page.get_by_label("Name of the study").fill("Brought in")
    press(page, "Create study")
    return page


def test_a_pubmed_search_is_one_form(site, new_page, pubmed):
    site.environment["GOLDSMITH_PUBMED_URL"] = pubmed.url
    page = new_study(site, new_page)
    press(page, "Search PubMed instead")
    page.get_by_label("Search terms").fill("migraine\nEKG")
    page.get_by_label("Records for each term").fill("2")
    page.get_by_label("Letter").check()
    press(page, "Search")
    press(page, "Preview the records")
    page.get_by_text("Sample or split").click()
    page.get_by_label("Train/dev/test").fill("50/50")
    page.keyboard.press("Tab")
    expect(page.get_by_role("cell", name="train")).to_have_count(2)
    press(page, "Import 4 items")
    expect(page.locator("td.text")).to_have_text(["Title 30", "Title 20", "Title 50", "Title 40"])
    expect(page.get_by_text('(EKG) NOT ("letter"[pt]): 2 of 3 hits')).to_be_visible()


def test_four_curators_brat_folders_become_gold_in_bioc(site, new_page, reference, tmp_path, goldsmith):
    folder = reference / "data/multi-annotator/eco-collectf"
    page = new_study(site, new_page)
    page.get_by_label("Or choose files").set_input_files(shutil.make_archive(tmp_path / "eco", "zip", folder))
    press(page, "Preview")
    expect(page.get_by_text("30 new items, and 774 mentions by 4 annotators")).to_be_visible()
    press(page, "Import")
    expect(page.get_by_text("The study has 30 items.")).to_be_visible()
    press(page, "Releases")
    press(page, "Freeze a release")
    press(page, "Other formats, and the answers")
    page.get_by_label("Format").select_option("BioC XML")
    press(page, "Make the file")
    with page.expect_download() as download:
        press(page, "Download")

    goldsmith("consensus", folder, "--out", "gold.jsonl")
    assert [d.annotations["gold"] for d in read(download.value.path())] == [
        sorted(d.annotations["consensus"], key=lambda mention: not mention.spans) for d in read(tmp_path / "gold.jsonl")
    ]
    press(page, "Results")
    press(page, "Agreement")
    agreement = goldsmith("agree", folder, "--json")["overlap"]["pairwise_f1"]["value"]
    expect(page.locator(".lead a").first).to_have_text(f"{agreement:.1%}")
