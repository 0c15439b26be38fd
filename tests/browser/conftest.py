import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.pages import DESKTOP
from tests.live.people import Admin
from tests.live.site import new_site

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_QUIET = "gpu quic background-networking component-update sync".split()

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def chromium():
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    if not path:
        pytest.skip("No Chromium on the PATH. Install it: `apt install chromium`, or `brew install chromium`.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[f"--disable-{name}" for name in _QUIET])


@pytest.fixture
def new_page(chromium):
    """Open a page in a browser of its own. A script error or a breach of the content policy fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(context := chromium.new_context(**{"viewport": DESKTOP} | options))
        context.on("weberror", lambda error: errors.append(str(error.error)))
        context.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def site(chromium, tmp_path):
    with new_site(tmp_path) as site:
        yield site


@pytest.fixture(scope="module")
def admin(chromium, tmp_path_factory):
    """Of one site that a module's tests share."""
    with new_site(tmp_path_factory.mktemp("site")) as site:
        site.serve()
        yield Admin(site)
