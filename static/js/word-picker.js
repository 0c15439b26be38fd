// Adding a title's words to its box. Words picked in a row make one concept.

const WORD = /([\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:[-‐'’./][\p{L}\p{N}][\p{L}\p{N}\p{M}]*)*\+*)/u;

/** `signal` ends it, before the same elements are used for another title. */
export function pickWords(title, box, endButton, signal) {
  // Gaps are at the even places, and words at the odd ones.
  const pieces = title.textContent.split(WORD);
  const nodes = pieces.map((piece, place) =>
    place % 2 ? Object.assign(document.createElement("span"), { className: "word", textContent: piece }) : new Text(piece),
  );
  title.replaceChildren();
  nodes.forEach((node) => title.append(node));

  // The concept being built: its first and last word, and what the box held before it.
  let phrase = null;
  endButton.hidden = true;

  function show(next) {
    title.querySelectorAll(".picked").forEach((word) => word.classList.remove("picked"));
    phrase = next;
    endButton.hidden = !phrase;
    for (let place = phrase?.first; place <= phrase?.last; place += 2) nodes[place].classList.add("picked");
  }

  function write(first, last, before) {
    const words = pieces.slice(first, last + 1).join("").replace(/\s+/g, " ");
    box.value = before + (words && `${words}\n`);
    box.dispatchEvent(new Event("input", { bubbles: true }));
    show(words ? { first, last, before } : null);
  }

  function begin(first, last) {
    write(first, last, box.value.trim() ? `${box.value.trimEnd()}\n` : "");
  }

  function pick(place) {
    if (!phrase) return begin(place, place);
    const { first, last, before } = phrase;
    // Picking the last word again takes it back. A comma or colon ends a concept.
    if (place === last) write(first, last - 2, before);
    else if (place === last + 2 && !pieces[last + 1].trim()) write(first, place, before);
    else if (place === first - 2 && !pieces[first - 1].trim()) write(place, last, before);
    else begin(place, place);
  }

  title.addEventListener("click", (event) => {
    const selection = getSelection();
    const dragged = !selection.isCollapsed && event.detail < 2 && title.contains(selection.anchorNode);
    if (dragged) {
      const places = nodes.flatMap((node, place) => (place % 2 && isSelected(node, selection) ? [place] : []));
      if (places.length) {
        begin(places[0], places.at(-1));
        show(null);
      }
    } else if (event.target.matches(".word") && !(event.detail > 1 && nodes[phrase?.last] === event.target)) {
      pick(nodes.indexOf(event.target));
    }
  }, { signal });
  box.addEventListener("input", () => show(null), { signal });
  endButton.addEventListener("click", () => show(null), { signal });
}

function isSelected(word, selection) {
  const range = selection.getRangeAt(0);
  const touchesOnly =
    (range.endContainer === word.firstChild && range.endOffset === 0) ||
    (range.startContainer === word.firstChild && range.startOffset === word.firstChild.length);
  return range.intersectsNode(word) && !touchesOnly;
}
