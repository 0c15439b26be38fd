// The list task, one title at a time.

import { complete } from "./completion.js";
import { pickWords } from "./word-picker.js";

export class Editor {
  commands = {};
  keys = {};
  #listening;

  constructor(settings, onEdit) {
    this.box = document.getElementById("box");
    this.box.addEventListener("input", onEdit);
    this.clearOffers = settings.completes ? complete(this.box, settings.concepts_url) : null;
  }

  show(item) {
    const title = document.getElementById("text");
    title.textContent = item.text;
    this.box.value = item.typed;
    this.clearOffers?.();
    this.#listening?.abort();
    pickWords(title, this.box, document.querySelector(".end-phrase"), (this.#listening = new AbortController()).signal);
  }

  get typed() {
    return this.box.value;
  }

  get isEmpty() {
    return !/[\p{L}\p{N}]/u.test(this.box.value);
  }

  describe(typed) {
    return typed;
  }

  focus() {
    this.box.focus();
  }
}
