"""What several browser tests do."""

from tests.live.people import ADMIN

DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 375, "height": 740}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).first.click()


def create_first_admin(page, site):
    page.goto(site.first_admin_link)
    page.get_by_label("Your name").fill(ADMIN["name"])
    page.get_by_label("E-mail address").fill(ADMIN["email"])
    page.get_by_label("Password").fill(ADMIN["password"])
    press(page, "Create account")


def sign_in_as(page, person):
    cookies = person.session.cookies.items()
    page.context.add_cookies([{"name": name, "value": value, "url": person.site.url} for name, value in cookies])
