from playwright.sync_api import expect

from tests.browser.pages import sign_in_as
from tests.live.people import Admin, Guest


def test_a_second_decision_before_the_first_reply_is_kept(site, new_page):
    site.serve()
    admin = Admin(site)
    study = admin.start_study("Gout and asthma")
    Guest(site, admin.invite()).submit("gout\nasthma")
    admin.wait()
    sign_in_as(page := new_page(), admin)
    page.goto(f"{study}consensus/")
    held = []
    page.route("**/decide/", lambda route: held.append(route))
    page.get_by_label("Reject gout").click()
    page.get_by_label("Reject asthma").click()
    page.wait_for_timeout(200)
    for number, request in enumerate(held, 1):
        request.continue_()
        expect(page.get_by_text("Rejected by an adjudicator")).to_have_count(number)
    expect(page.locator("#totals")).to_contain_text("The gold has 0 concepts")
