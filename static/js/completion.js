// Offering the vocabulary's names for the line being typed. Nothing changes unless one is chosen.

import { searcher } from "./concept-search.js";

export function complete(box, url) {
  const search = searcher(url);
  const offers = Object.assign(document.createElement("div"), { className: "buttons offers", role: "group", ariaLabel: "Names in the vocabulary" });
  box.after(offers);

  box.addEventListener("input", async () => {
    const start = box.value.slice(0, box.selectionStart).lastIndexOf("\n") + 1;
    const [line] = box.value.slice(start).split("\n", 1);
    offers.replaceChildren();
    const hits = await search(line.trim().length > 2 ? line : null);
    offers.append(...(hits ?? []).slice(0, 5).map((hit) => {
      const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent: hit.matched, title: hit.name });
      button.addEventListener("click", () => {
        box.setRangeText(`${hit.matched}\n`, start, Math.min(start + line.length + 1, box.value.length), "end");
        box.focus();
        box.dispatchEvent(new Event("input", { bubbles: true }));
      });
      return button;
    }));
  });
  return () => (search(null), offers.replaceChildren());
}
