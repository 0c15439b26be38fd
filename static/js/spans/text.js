// An item's words and offsets. Browsers count UTF-16 units; the server counts code points, so convert here only.

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*|\p{Extended_Pictographic}[\p{M}\p{Emoji_Modifier}]*(?:\u200d\p{Extended_Pictographic}\p{M}*)*/gu;

/** The first index at which `test` holds, given that it holds from there on. */
export function firstWhere(length, test) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class ItemText {
  constructor(value) {
    this.value = value;
    this.words = [...value.matchAll(WORD)].map(({ index, 0: word }) => [index, index + word.length]);
    // Where each character of two units begins.
    this.wide = [...value.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map(({ index }) => index);
  }

  toPoints(unit) {
    return unit - firstWhere(this.wide.length, (n) => this.wide[n] >= unit);
  }

  toUnits(point) {
    return point + firstWhere(this.wide.length, (n) => this.wide[n] - n >= point);
  }

  quote(spans) {
    return spans.map(([start, end]) => this.value.slice(start, end)).join(" ");
  }

  /** The number of the word at or after this place. */
  wordFrom(unit) {
    return firstWhere(this.words.length, (n) => this.words[n][1] > unit);
  }

  /** Whole words and no white space at the ends; with `exact`, only whole characters. Null if nothing is left. */
  snap([start, end], exact) {
    if (exact) {
      const splits = (unit) => /[\udc00-\udfff]/.test(this.value[unit] ?? "");
      return start < end ? [start - splits(start), end + splits(end)] : null;
    }
    const first = this.wordFrom(start);
    const last = firstWhere(this.words.length, (n) => this.words[n][0] >= end) - 1;
    if (first > last) return null;
    // A sign or a bracket that belongs to the words stays: "CD4+", "t(9;22)".
    let [from, to] = [this.words[first][0], this.words[last][1]];
    const count = (mark) => this.value.slice(from, to).split(mark).length;
    while (this.value[to] === "+" || (this.value[to] === ")" && count("(") > count(")"))) to++;
    if (this.value[from - 1] === "(" && count("(") < count(")")) from--;
    return [from, to];
  }

  /** Every place where the same words stand by themselves. Case counts only in a short acronym. */
  occurrences([start, end]) {
    const words = this.value.slice(start, end);
    const pattern = words.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
    const isAcronym = words.length <= 5 && words === words.toUpperCase();
    const found = this.value.matchAll(new RegExp(`(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`, isAcronym ? "gu" : "giu"));
    return [...found].map(({ index, 0: same }) => [index, index + same.length]);
  }
}
