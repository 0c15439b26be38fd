// Drawing marks as tints and labelled bars, in lanes beneath the words. Only what is in view is drawn.

import { attributesOf, endOf } from "./marks.js";
import { firstWhere } from "./text.js";

const LANE_PX = 16;
const MOST_LANES = 8;
const TAG_FONT = "600 10.5px/12px system-ui, sans-serif";
const TAG_PADDING_PX = 7;
const WIDEST_TAG_PX = 200;
// Less than the text's usual letter, so that a tag is given room enough.
const LETTER_PX = 7;

const captionOf = (mark) => [mark.concepts.length && "✓", mark.label, ...attributesOf(mark)].filter(Boolean).join(" ");
const tagOf = (mark, span) => (span === mark.spans[0] ? captionOf(mark) : `… ${captionOf(mark)}`);
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: TAG_FONT });
const widths = new Map([["", 0]]);

/** The tag of a mark's last piece is shown whole, even where it is wider than its words. */
function tagWidth(mark) {
  const tag = tagOf(mark, mark.spans.at(-1));
  if (!widths.has(tag)) widths.set(tag, Math.min(Math.ceil(ruler.measureText(tag).width) + TAG_PADDING_PX, WIDEST_TAG_PX));
  return widths.get(tag);
}

export class Drawing {
  marks = null;
  // The words that the keyboard or a first tap has taken.
  cursor = null;
  #lanes = new Map();

  constructor(element, layer, colourOf) {
    Object.assign(this, { element, layer, colourOf, sheet: element.parentElement });
    layer.style.font = TAG_FONT;
    this.sheet.addEventListener("scroll", () => this.draw(), { passive: true });
    new ResizeObserver(() => this.draw()).observe(element);
  }

  show(marks) {
    // One text node, set as text, so that its offsets are the item's own.
    this.element.replaceChildren((this.node = new Text(marks.text.value)));
    Object.assign(this, { marks, cursor: null });
    this.sheet.scrollTop = 0;
  }

  rectangles([start, end]) {
    const range = new Range();
    range.setStart(this.node, start);
    range.setEnd(this.node, end);
    return [...range.getClientRects()].filter((box) => box.height);
  }

  /** The character under a point, or the one at the end of its line. */
  unitAt(x, y) {
    const { length } = this.node;
    const box = (unit) => this.rectangles([unit, Math.min(unit + 1, length)])[0] ?? this.rectangles([Math.max(unit - 1, 0), unit])[0];
    const leading = parseFloat(getComputedStyle(this.element).lineHeight) / 2;
    return Math.min(length - 1, firstWhere(length, (unit) => {
      const found = box(unit);
      const middle = found && (found.top + found.bottom) / 2;
      return !found || middle - leading > y || (middle + leading > y && found.right > x);
    }));
  }

  reveal(span) {
    const [box] = this.rectangles(span);
    const view = this.sheet.getBoundingClientRect();
    if (box && (box.top < view.top || box.bottom + LANE_PX > view.bottom)) this.sheet.scrollTop += box.top - view.top - view.height / 3;
  }

  /** Call this after the marks change. A shorter mark lies nearer to its words. */
  arrange() {
    const ends = [];
    this.#lanes = new Map();
    for (const mark of this.marks.all.toSorted((a, b) => endOf(a) - endOf(b) || b.spans[0][0] - a.spans[0][0])) {
      const free = ends.findIndex((end) => end <= mark.spans[0][0]);
      const lane = free < 0 ? ends.length : free;
      ends[lane] = Math.max(endOf(mark), mark.spans.at(-1)[0] + Math.ceil(tagWidth(mark) / LETTER_PX));
      this.#lanes.set(mark, lane % MOST_LANES);
    }
    this.element.style.setProperty("--lanes", Math.min(Math.max(ends.length, 1), MOST_LANES));
    this.draw();
  }

  draw() {
    if (!this.marks || !this.sheet.offsetParent) return;
    const view = this.sheet.getBoundingClientRect();
    const origin = this.layer.getBoundingClientRect();
    const right = view.left + this.sheet.clientWidth;
    const first = this.unitAt(0, view.top - MOST_LANES * LANE_PX);
    const last = this.unitAt(Infinity, view.bottom + LANE_PX) + 1;
    const shapes = [];
    const shape = (className, box, top, height) => {
      const element = Object.assign(document.createElement("div"), { className });
      Object.assign(element.style, { left: `${box.left - origin.left}px`, top: `${top - origin.top}px`, width: `${box.width}px`, height });
      shapes.push(element);
      return element;
    };
    for (const mark of this.marks.all) {
      const colour = `colour-${this.colourOf(mark.label)}`;
      const state = (mark.spans.length > 1 ? " piece" : "") + (mark === this.marks.selected ? " selected" : "");
      for (const span of mark.spans.filter(([start, end]) => start < last && end > first)) {
        const boxes = this.rectangles([Math.max(span[0], first), Math.min(span[1], last)]).filter((box) => box.width);
        for (const box of boxes) {
          shape(`tint ${colour}`, box, box.top, `${box.height}px`);
          const width = Math.max(box.width, span === mark.spans.at(-1) && box === boxes[0] ? tagWidth(mark) : 0);
          const left = width > box.width ? Math.min(box.left, right - width) : box.left;
          const bar = shape(`bar ${colour}${state}`, { left, width }, box.bottom + this.#lanes.get(mark) * LANE_PX, "");
          Object.assign(bar, { mark, title: captionOf(mark), textContent: tagOf(mark, span) });
          bar.style.setProperty("--words-left", `${box.left - left}px`);
          bar.style.setProperty("--words-width", `${box.width}px`);
        }
      }
    }
    for (const box of this.cursor ? this.rectangles(this.cursor) : []) shape("cursor", box, box.top, `${box.height}px`);
    this.layer.replaceChildren(...shapes);
  }
}
