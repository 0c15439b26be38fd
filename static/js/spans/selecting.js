// Taking words by mouse, touch or keyboard. Each way ends in `onTake(span)`.

export class Selecting {
  // The words at which the cursor began and now ends, or null.
  #anchor = null;
  #head = 0;
  #tapped = false;

  constructor(drawing, onTake, onMove) {
    Object.assign(this, { drawing, onTake, onMove });
    const { element } = drawing;
    element.addEventListener("mousedown", (event) => {
      // Two taps on a word already take it, so the browser's own double-click must not take it again.
      if (event.detail > 1) event.preventDefault();
      // A drag may end outside the text.
      if (event.button === 0) document.addEventListener("mouseup", (end) => this.#released(end), { once: true });
    });
  }

  get #text() {
    return this.drawing.marks.text;
  }

  get isActive() {
    return this.#anchor !== null;
  }

  reset(unit = 0) {
    this.#head = Math.min(this.#text.wordFrom(unit), this.#text.words.length - 1);
    this.#anchor = this.drawing.cursor = null;
    this.#tapped = false;
  }

  /** The browser's own selection, as far as it lies in the text. */
  get selection() {
    const { node } = this.drawing;
    const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
    if (!range || range.collapsed || !node || !range.intersectsNode(node)) return null;
    return [range.startContainer === node ? range.startOffset : 0, range.endContainer === node ? range.endOffset : node.length];
  }

  take(exact = false) {
    const span = this.selection ? this.#text.snap(this.selection, exact) : this.drawing.cursor;
    getSelection().removeAllRanges();
    if (!span) return false;
    this.reset(span[1] - 1);
    this.onTake(span);
    return true;
  }

  #released(event) {
    if (this.selection) return this.take(event.altKey);
    const unit = this.drawing.unitAt(event.clientX, event.clientY);
    const word = this.#text.wordFrom(unit);
    if (!(this.#text.words[word]?.[0] <= unit)) {
      this.reset(unit);
      return this.onMove();
    }
    const isSecond = this.#tapped;
    this.#place(word, isSecond);
    this.#tapped = true;
    if (isSecond) this.take();
  }

  #place(word, extend) {
    const { words } = this.#text;
    if (!words.length) return;
    this.#head = Math.max(0, Math.min(word, words.length - 1));
    if (!extend || this.#anchor === null) this.#anchor = this.#head;
    const [first, last] = [this.#anchor, this.#head].sort((a, b) => a - b);
    this.drawing.cursor = this.#text.snap([words[first][0], words[last][1]]);
    this.drawing.reveal(words[this.#head]);
    this.onMove();
  }

  /** The first press of an arrow only shows the cursor. */
  move(steps, extend) {
    if (!this.isActive && extend) this.#place(this.#head, false);
    this.#place(this.#head + (this.isActive || !Number.isFinite(steps) ? steps : 0), extend);
  }

  moveLines(lines, extend) {
    const [box] = this.#text.words.length ? this.drawing.rectangles(this.#text.words[this.#head]) : [];
    if (!box) return;
    const height = parseFloat(getComputedStyle(this.drawing.element).lineHeight);
    this.#place(this.#text.wordFrom(this.drawing.unitAt(box.left + 1, box.top + box.height / 2 + lines * height)), extend);
  }
}
