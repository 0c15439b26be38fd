// The concept picker. It remembers, in this browser, what this annotator chose for the same words.

import { searcher } from "../concept-search.js";
import { withStorage } from "../autosave.js";

export const NOT_IN_VOCABULARY = { id: "-1", name: "Not in the vocabulary" };

export class Picker {
  #hits = [];
  #active = 0;
  #loading = Promise.resolve();

  constructor(root, url, scope, onPick, onClose) {
    this.input = root.querySelector("input");
    this.list = root.querySelector("ul");
    Object.assign(this, { search: searcher(url), scope, onPick, onClose });
    this.input.addEventListener("input", () => this.#find());
    this.input.addEventListener("keydown", (event) => this.#key(event));
    this.list.addEventListener("click", (event) => {
      const option = event.target.closest("[role=option]");
      if (option) this.#pick(this.#hits[[...this.list.children].indexOf(option)], event.shiftKey);
    });
  }

  open(words, takeFocus) {
    this.words = words.toLowerCase();
    this.input.value = words;
    if (takeFocus) this.input.select();
    if (takeFocus) this.input.focus({ preventScroll: true });
    this.#find();
  }

  close() {
    this.input.value = "";
    this.search(null);
    this.#show([]);
  }

  #find() {
    const query = this.input.value;
    let earlier = "";
    if (query.toLowerCase() === this.words) withStorage((storage) => (earlier = storage.getItem(this.#memory) ?? ""));
    this.#show([]);
    this.#loading = this.search(query, earlier).then((hits) => {
      if (hits === null) return;
      if (hits === undefined) return this.#show([], "The vocabulary cannot be reached. Type to try again.");
      this.#show(earlier === NOT_IN_VOCABULARY.id ? [NOT_IN_VOCABULARY, ...hits] : [...hits, NOT_IN_VOCABULARY]);
    });
  }

  get #memory() {
    return `choice ${this.scope} ${this.words}`;
  }

  #show(hits, problem = "") {
    this.#hits = hits;
    this.list.hidden = !hits.length && !problem;
    this.input.setAttribute("aria-expanded", hits.length > 0);
    this.list.replaceChildren(problem, ...hits.map((hit, number) => {
      const option = Object.assign(document.createElement("li"), { id: `hit-${number}`, role: "option", textContent: hit.name });
      const details = hit.types && [hit.id, hit.matched !== hit.name && `“${hit.matched}”`, hit.types.join(", "), hit.definition];
      if (details) option.append(Object.assign(document.createElement("small"), { textContent: details.filter(Boolean).join(" · ") }));
      return option;
    }));
    this.#activate(0);
  }

  #activate(number) {
    this.#active = (number + this.#hits.length) % this.#hits.length;
    [...this.list.children].forEach((option, place) => option.setAttribute("aria-selected", place === this.#active));
    const option = this.list.children[this.#active];
    this.input.setAttribute("aria-activedescendant", option?.id ?? "");
    option?.scrollIntoView({ block: "nearest" });
  }

  async #key(event) {
    if (event.ctrlKey || event.metaKey || !["ArrowDown", "ArrowUp", "Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Escape") return this.onClose();
    // A quick hand presses Enter before the list has come.
    await this.#loading;
    if (event.key !== "Enter") this.#activate(this.#active + (event.key === "ArrowDown" ? 1 : -1));
    else if (this.#hits.length) this.#pick(this.#hits[this.#active], event.shiftKey);
  }

  #pick(hit, keepOpen) {
    withStorage((storage) => storage.setItem(this.#memory, hit.id));
    this.onPick(hit);
    if (!keepOpen) this.onClose();
  }
}
