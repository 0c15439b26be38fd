// An answer's mentions and their history. A mention is never changed in place, so a step of history is just a list.

const STEPS_KEPT = 200;

const startOf = (mark) => mark.spans[0][0];
export const endOf = (mark) => mark.spans.at(-1)[1];
export const attributesOf = (mark) => Object.entries(mark.attributes).map(([name, value]) => (value === true ? name : `${name}: ${value}`));
const identity = (mark) => `${mark.spans} ${mark.label}`;

export class Marks {
  #past = [];
  #future = [];

  constructor(text, typed) {
    this.text = text;
    this.selected = null;
    this.#set(typed.split("\n").filter(Boolean).map((line) => this.#decode(line)));
  }

  #decode(line) {
    const { spans, label = "", concepts = [], attributes = {} } = JSON.parse(line);
    return { spans: spans.map((span) => span.map((point) => this.text.toUnits(point))), label, concepts, attributes };
  }

  encode() {
    const points = (spans) => spans.map((span) => span.map((unit) => this.text.toPoints(unit)));
    return this.all.map((mark) => JSON.stringify({ ...mark, text: this.text.quote(mark.spans), spans: points(mark.spans) })).join("\n");
  }

  /** Two marks of the same words and label become one, with the concepts of both. */
  #set(marks) {
    const distinct = new Map();
    for (const mark of marks) {
      const same = distinct.get(identity(mark));
      const concepts = same && [...new Set([...same.concepts, ...mark.concepts])];
      distinct.set(identity(mark), same ? { ...same, concepts, attributes: { ...mark.attributes, ...same.attributes } } : mark);
    }
    this.all = [...distinct.values()].sort((a, b) => startOf(a) - startOf(b) || endOf(b) - endOf(a));
    this.selected = this.selected && distinct.get(identity(this.selected));
  }

  change(marks, selected) {
    this.#past = [...this.#past.slice(-STEPS_KEPT), [this.all, this.selected]];
    this.#future = [];
    this.selected = selected;
    this.#set(marks);
  }

  add(spans, label) {
    const mark = { spans, label, concepts: [], attributes: {} };
    this.change([...this.all, mark], mark);
  }

  update(fields) {
    const mark = { ...this.selected, ...fields };
    this.change([mark, ...this.all.filter((other) => other !== this.selected)], mark);
  }

  addPiece(piece) {
    const spans = [];
    for (const [start, end] of [...this.selected.spans, piece].sort((a, b) => a[0] - b[0])) {
      const last = spans.at(-1);
      if (last && (start <= last[1] || !this.text.value.slice(last[1], start).trim())) last[1] = Math.max(last[1], end);
      else spans.push([start, end]);
    }
    this.update({ spans });
  }

  /** Not within a longer mark of the same label: "cancer" is not marked again in "breast cancer". */
  repeat() {
    const { selected, all } = this;
    const isCovered = ([start, end]) => all.some((mark) => mark.label === selected.label && startOf(mark) <= start && end <= endOf(mark) && endOf(mark) - startOf(mark) > end - start);
    const places = selected.spans.length > 1 ? [] : this.text.occurrences(selected.spans[0]).filter((span) => !isCovered(span));
    this.change([...all, ...places.map((span) => ({ ...selected, spans: [span] }))], selected);
    return this.all.length - all.length;
  }

  travel(backwards) {
    const [from, to] = backwards ? [this.#past, this.#future] : [this.#future, this.#past];
    if (!from.length) return;
    to.push([this.all, this.selected]);
    [this.all, this.selected] = from.pop();
  }
}
