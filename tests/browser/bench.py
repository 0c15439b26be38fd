"""Working at the span workbench as a person does, and reading back what the server holds."""

import json

from playwright.sync_api import expect

_EDGES = """([start, end]) => {
  const box = (unit) => {
    const range = new Range();
    range.setStart(document.getElementById("text").firstChild, unit);
    range.setEnd(range.startContainer, unit + 1);
    return range.getClientRects()[0];
  };
  const [first, last] = [box(start), box(end - 1)];
  return [[first.left + 1, first.top + first.height / 2], [last.right - 1, last.top + last.height / 2]];
}"""


class Bench:
    def __init__(self, page):
        self.page = page
        self.text = page.locator("#text")
        self.status = page.locator("#save-status")
        self.mentions = page.locator("#mentions li")
        expect(self.text).not_to_be_empty()

    def edges(self, words):
        """Where on the screen these words begin and end."""
        before = self.text.text_content().partition(words)[0]
        return self.page.evaluate(_EDGES, [len(part.encode("utf-16-le")) // 2 for part in (before, before + words)])

    def drag(self, words):
        start, end = self.edges(words)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def await_saving(self):
        expect(self.status).to_have_text("Saved, not yet submitted")

    def stored(self, position=1):
        url = self.page.url.replace("/surveys/", "/api/surveys/") + f"answers/{position}/"
        return [json.loads(line) for line in self.page.request.get(url).json()["typed"].splitlines()]

    def stored_words(self, position=1):
        return [mark["text"] for mark in self.stored(position)]
