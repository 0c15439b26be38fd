from playwright.sync_api import expect

from tests.browser.pages import press, sign_in_as
from tests.live.people import Guest


def test_the_report_is_prepared_without_a_click_and_works_by_itself(admin, new_page, tmp_path):
    admin.start_study("Aspirin for migraine\nGout in men")
    Guest(admin.site, admin.invite()).submit("aspirin\nmigraine", "gout")
    admin.post(f"{admin.study}releases/")
    admin.wait()
    sign_in_as(page := new_page(), admin)
    page.goto(f"{admin.study}report/")
    with page.expect_download() as saved:
        press(page, "Download it")
    saved.value.save_as(tmp_path / "report.html")
    press(page, "Open the report")
    expect(page.locator("main")).to_have_css("max-width", "928px")

    offline = new_page(offline=True)
    offline.goto((tmp_path / "report.html").as_uri())
    with offline.expect_download() as table:
        offline.get_by_label("CSV: The corpus").click()
    assert table.value.path().read_text().splitlines()[1].startswith("All,2,2,6,3.0,")
