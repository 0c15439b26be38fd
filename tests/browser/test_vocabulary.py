import gzip

from playwright.sync_api import expect

from tests.browser.pages import press, sign_in_as
from tests.live.people import Admin


def test_download_search_browse_and_narrow(site, new_page, publisher, reference):
    publisher.replies["/doid.obo"] = gzip.decompress((reference / "data/vocabularies/doid.obo.gz").read_bytes())
    site.environment["GOLDSMITH_VOCABULARY_MIRROR"] = publisher.url
    site.serve()
    admin = Admin(site)
    sign_in_as(page := new_page(), admin)
    page.goto(f"{admin.start_study('Gout')}vocabulary/")
    expect(page.get_by_text("In the public domain (CC0 1.0).")).to_be_visible()
    assert publisher.asked == []

    press(page, "Accept and download Disease Ontology")
    expect(page.get_by_role("heading", name="DOID 2024-01-31")).to_be_visible()
    page.get_by_label("Search").press_sequentially("dis alzh")
    expect(page.locator(".hits a").first).to_have_text("Alzheimer's disease")
    page.locator(".hits a").first.click()
    press(page, "tauopathy")
    press(page, "Use this branch")
    press(page, "Use this subset")
    expect(page.locator(".concepts a")).to_have_text(["tauopathy"])
    page.get_by_label("Search").fill("gout")
    expect(page.get_by_text("No concept of the subset matches")).to_be_visible()
