// The span task: what each button and key does to the marks, and the panel of the selected one.

import { Drawing } from "./drawing.js";
import { Marks, attributesOf, endOf } from "./marks.js";
import { NOT_IN_VOCABULARY, Picker } from "./picker.js";
import { Selecting } from "./selecting.js";
import { ItemText, firstWhere } from "./text.js";

const LISTED = 60;
const byId = (id) => document.getElementById(id);
const button = (textContent, properties) => Object.assign(document.createElement("button"), { textContent, ...properties });

export class Editor {
  #label = 0;
  // What the next words do to the selected mark: "redraw", "addPiece" or nothing.
  #mode = null;
  #names = new Map([[NOT_IN_VOCABULARY.id, NOT_IN_VOCABULARY.name]]);

  constructor(settings, onEdit) {
    Object.assign(this, { labels: settings.labels, onEdit });
    this.drawing = new Drawing(byId("text"), byId("marks"), (label) => this.#colourOf(label));
    this.selecting = new Selecting(this.drawing, (span) => this.#taken(span), () => this.#moved());
    if (settings.links) this.picker = new Picker(byId("picker"), settings.concepts_url, settings.scope, (hit) => this.#link(hit), () => this.#closePicker());
    byId("marks").addEventListener("click", ({ target }) => target.mark && this.#select(target.mark));
    this.attributes = [...byId("editor").querySelectorAll("[data-attribute]")];
    for (const control of this.attributes) control.addEventListener("change", () => this.#setAttributes());
    // A long press on a touch screen selects, and no event says that it has ended.
    document.addEventListener("selectionchange", () => {
      document.querySelector("[data-do=markSelection]").hidden = !(matchMedia("(pointer: coarse)").matches && this.selecting.selection);
    });
  }

  #withMark = (change) => (...given) => this.marks.selected && (change(...given), this.#edited());

  commands = {
    label: (number) => this.#chooseLabel(Number(number)),
    markSelection: () => this.selecting.take(),
    undo: () => (this.marks.travel(true), this.#edited()),
    redo: () => (this.marks.travel(false), this.#edited()),
    remove: this.#withMark(() => this.marks.change(this.marks.all.filter((mark) => mark !== this.marks.selected), null)),
    repeat: this.#withMark(() => (byId("spoken").textContent = `Marked in ${this.marks.repeat()} more places`)),
    redraw: () => this.#toggleMode("redraw"),
    addPiece: () => this.#toggleMode("addPiece"),
    help: () => byId("keys").showModal(),
  };

  keys = {
    ArrowRight: (event) => this.selecting.move(1, event.shiftKey),
    ArrowLeft: (event) => this.selecting.move(-1, event.shiftKey),
    ArrowDown: (event) => this.selecting.moveLines(1, event.shiftKey),
    ArrowUp: (event) => this.selecting.moveLines(-1, event.shiftKey),
    Home: (event) => this.selecting.move(-Infinity, event.shiftKey),
    End: (event) => this.selecting.move(Infinity, event.shiftKey),
    Enter: (event) => this.selecting.take(event.altKey),
    Escape: () => (this.selecting.reset(this.drawing.cursor?.[0]), this.#select(null)),
    Delete: this.commands.remove,
    Backspace: this.commands.remove,
    "Ctrl+z": (event) => (event.shiftKey ? this.commands.redo() : this.commands.undo()),
    "Ctrl+y": this.commands.redo,
    n: () => this.#step(1),
    p: () => this.#step(-1),
    c: () => this.marks.selected && this.picker?.open(this.#quote(this.marks.selected), true),
    r: this.commands.repeat,
    w: this.commands.redraw,
    "+": this.commands.addPiece,
    "?": this.commands.help,
    ",": this.#withMark((event) => this.#nudge(1, -1, event.altKey)),
    ".": this.#withMark((event) => this.#nudge(1, 1, event.altKey)),
    "<": this.#withMark((event) => this.#nudge(0, -1, event.altKey)),
    ">": this.#withMark((event) => this.#nudge(0, 1, event.altKey)),
    ...Object.fromEntries([..."123456789"].map((key, number) => [key, () => this.#chooseLabel(number)])),
    ...Object.fromEntries([..."asdf"].map((key, number) => [key, () => this.#cycleAttribute(this.attributes[number])])),
  };

  show(item) {
    this.marks = new Marks(new ItemText(item.text), item.typed);
    for (const [id, name] of Object.entries(item.names ?? {})) this.#names.set(id, name);
    this.drawing.show(this.marks);
    this.selecting.reset();
    this.#mode = null;
    this.#render();
  }

  get typed() {
    return this.marks.encode();
  }

  get isEmpty() {
    return !this.marks.all.length;
  }

  describe(typed) {
    return new Marks(this.marks.text, typed).all.map((mark) => this.#caption(mark)).join("\n");
  }

  focus() {
    byId("text").focus({ preventScroll: true });
  }

  #colourOf(label) {
    return Math.max(this.labels.indexOf(label), 0) % 8;
  }

  #quote(mark) {
    return this.marks.text.quote(mark.spans);
  }

  #caption(mark) {
    const details = [mark.label, ...mark.concepts.map((id) => this.#names.get(id) ?? id), ...attributesOf(mark)];
    return [this.#quote(mark).slice(0, 200), ...details].filter(Boolean).join(" · ");
  }

  #moved() {
    if (this.drawing.cursor) byId("spoken").textContent = this.marks.text.quote([this.drawing.cursor]).slice(-200);
    this.drawing.draw();
  }

  #taken(span) {
    const mode = this.marks.selected && this.#mode;
    this.#mode = null;
    if (mode === "redraw") this.marks.update({ spans: [span] });
    else if (mode === "addPiece") this.marks.addPiece(span);
    else this.marks.add([span], this.labels[this.#label] ?? "");
    this.#edited();
    // On a phone the keyboard would hide the hits.
    if (!this.marks.selected.concepts.length) this.picker?.open(this.#quote(this.marks.selected), matchMedia("(pointer: fine)").matches);
  }

  #chooseLabel(number) {
    if (number >= Math.max(this.labels.length, 1)) return;
    this.#label = number;
    if (this.selecting.take()) return;
    if (!this.marks.selected) return this.#render();
    this.marks.update({ label: this.labels[number] ?? "" });
    this.#edited();
  }

  #toggleMode(mode) {
    this.#mode = this.marks.selected && this.#mode !== mode ? mode : null;
    this.#closePicker();
    this.#render();
  }

  /** Move the start (side 0) or the end (side 1) by a word, or with `exact` by a character. */
  #nudge(side, direction, exact) {
    const { text, selected } = this.marks;
    const spans = selected.spans.map((span) => [...span]);
    const span = spans.at(-side);
    const beyond = (n) => text.words[n][side] > span[side] - (direction < 0);
    const word = text.words[firstWhere(text.words.length, beyond) - (direction < 0)];
    span[side] = exact ? text.toUnits(text.toPoints(span[side]) + direction) : word?.[side];
    if (span[0] >= 0 && span[0] < span[1] && span[1] <= text.value.length) this.marks.update({ spans });
  }

  #step(direction) {
    const { all, selected } = this.marks;
    if (all.length) this.#select(all.at(selected ? (all.indexOf(selected) + direction) % all.length : direction > 0 ? 0 : -1));
  }

  #select(mark) {
    this.marks.selected = mark;
    this.#mode = null;
    if (mark) this.#label = Math.max(this.labels.indexOf(mark.label), 0);
    if (mark) this.selecting.reset(endOf(mark) - 1);
    if (mark) this.drawing.reveal(mark.spans[0]);
    if (mark) byId("spoken").textContent = this.#caption(mark);
    this.#closePicker();
    this.#render();
  }

  #link({ id, name }) {
    if (!this.marks.selected) return;
    this.#names.set(id, name);
    // "Not in the vocabulary" and a concept rule each other out.
    const others = this.marks.selected.concepts.filter((other) => ![id, other].includes(NOT_IN_VOCABULARY.id) && other !== id);
    this.marks.update({ concepts: [...others, id] });
    this.#edited();
  }

  #closePicker() {
    this.picker?.close();
    this.focus();
  }

  #cycleAttribute(control) {
    if (!control || !this.marks.selected) return;
    if (control.options) control.selectedIndex = (control.selectedIndex + 1) % control.options.length;
    else control.checked = !control.checked;
    this.#setAttributes();
  }

  #setAttributes() {
    const values = this.attributes.map((control) => [control.dataset.attribute, control.options ? control.value : control.checked]);
    this.marks.update({ attributes: Object.fromEntries(values.filter(([, value]) => value)) });
    this.#edited();
  }

  #edited() {
    this.#render();
    this.onEdit();
  }

  #render() {
    const { all, selected } = this.marks;
    const hadFocus = byId("item").contains(document.activeElement);
    this.drawing.arrange();
    document.querySelectorAll("[data-do=label]").forEach((label, number) => (label.ariaPressed = number === this.#label));
    for (const mode of ["redraw", "addPiece"]) document.querySelector(`[data-do=${mode}]`).ariaPressed = this.#mode === mode;
    // Of very many, those around the selected one. The rest are reached in the text, or with N and P.
    const from = Math.max(all.indexOf(selected) - LISTED / 2, 0);
    byId("mentions").replaceChildren(...all.slice(from, from + LISTED).map((mark) => {
      const row = document.createElement("li");
      row.append(button(this.#caption(mark), { className: `label colour-${this.#colourOf(mark.label)}`, ariaPressed: mark === selected, onclick: () => this.#select(mark) }));
      return row;
    }));
    byId("editor").hidden = !selected;
    if (selected) this.#renderSelected(selected);
    else this.picker?.close();
    if (hadFocus && !document.activeElement.offsetParent) this.focus();
  }

  #renderSelected(mark) {
    byId("editor").querySelector("h2").textContent = this.#quote(mark).slice(0, 300);
    byId("concepts").replaceChildren(...mark.concepts.map((id) => {
      const name = this.#names.get(id) ?? id;
      const onclick = this.#withMark(() => this.marks.update({ concepts: mark.concepts.filter((other) => other !== id) }));
      return button(`${name} ×`, { ariaLabel: `Unlink ${name}`, title: id, onclick });
    }));
    for (const control of this.attributes) {
      const value = mark.attributes[control.dataset.attribute];
      if (control.options) control.value = value ?? "";
      else control.checked = Boolean(value);
    }
  }
}
