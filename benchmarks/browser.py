"""The workbench, in the Chromium on the PATH."""

import shutil
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.tools import Figures
from tests.live.people import Admin, Guest

_NOTE_WHEN_USABLE = """new MutationObserver(() => {
  if (document.getElementById("text")?.firstChild) window.usable ??= performance.now();
}).observe(document, { childList: true, subtree: true })"""
_BYTES = """performance.getEntriesByType("resource").filter(({ name }) => /\\.(js|css)$/.test(name))
  .reduce((sum, { decodedBodySize }) => sum + decodedBodySize, 0)"""
_MARK_A_WORD = """() => {
  const press = (key) => text.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const start = performance.now();
  ["ArrowRight", "ArrowRight", "Enter"].forEach(press);
  document.body.getBoundingClientRect();
  return performance.now() - start;
}"""


def _opened(browser: Browser, guest: Guest) -> Page:
    page = browser.new_page()
    cookies = guest.session.cookies.items()
    page.context.add_cookies([{"name": name, "value": value or "", "url": guest.site.url} for name, value in cookies])
    page.add_init_script(_NOTE_WHEN_USABLE)
    page.goto(guest.site.url + guest.survey)
    page.locator("#text").wait_for()
    return page


def workbench_in_browser(admin: Admin, guest: Guest) -> Figures:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        pages = [_opened(browser, guest) for _ in range(5)]
        yield "Script and style of the workbench", f"{pages[0].evaluate(_BYTES) / 1000:.0f} KB"
        yield "The workbench usable, empty cache", f"{median(page.evaluate('usable') for page in pages) / 1000:.2f} s"

        admin.start_study((("gout " + "filler " * 13 + "end ") * 1000).strip(), task="span")
        page = _opened(browser, Guest(admin.site, admin.invite()))
        for key in ("Home", "Enter", "r"):
            page.keyboard.press(key)
        spent = median(page.evaluate(_MARK_A_WORD) for _ in range(20))
        yield "Move and mark, among 1,000 mentions in 100,000 characters", f"{spent:.0f} ms"
