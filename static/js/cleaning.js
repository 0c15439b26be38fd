// Reviewing by keyboard. A key presses the button of the current row that names it, so both do the same.

const list = document.getElementById("review");
// The rows decided here, the latest last, and for each the request that is still on its way.
let decided = [];
const replies = new WeakMap();

const rowOf = (element) => element?.closest("#review > li:not(.more)");
const buttonOf = (row, key) => row?.querySelector(`[data-key="${key}"]`);
const forget = (row) => (decided = decided.filter((other) => other !== row));

function moveTo(row) {
  if (!row || row.matches(".more")) return;
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
  // The next rows are fetched before they are needed.
  if (row.matches(":nth-last-child(-n + 8)")) list.querySelector(".more button")?.click();
}

async function undo(current) {
  const row = buttonOf(current, "u") ? current : decided.pop();
  if (!row) return;
  forget(row);
  moveTo(row);
  await replies.get(row);
  // A refused verdict shows somebody else's, which this key was not meant for.
  if (row === current || !row.querySelector("[role=alert]")) buttonOf(row, "u")?.click();
}

list?.addEventListener("keydown", (event) => {
  const row = rowOf(event.target);
  if (!row || event.target.matches("textarea") || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  if (key === "j" || key === "arrowdown") moveTo(row.nextElementSibling);
  else if (key === "k" || key === "arrowup") moveTo(row.previousElementSibling);
  // A key that is held down must not decide rows that nobody has read.
  else if (event.repeat) return;
  else if (key === "u") undo(row);
  else if (["a", "r", "e"].includes(key)) buttonOf(row, key)?.click();
  else return;
  event.preventDefault();
});

list?.addEventListener("htmx:beforeRequest", ({ detail }) => {
  const row = rowOf(detail.elt);
  if (!row) return;
  replies.set(row, new Promise((resolve) => detail.xhr.addEventListener("loadend", resolve)));
  const isUndo = detail.requestConfig.triggeringEvent.submitter?.dataset.key === "u";
  if (!isUndo) decided.push(row);
  const next = row.nextElementSibling;
  moveTo(isUndo || !next || next.matches(".more") ? row : next);
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!target.matches(".wording textarea") || event.isComposing) return;
  if (key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    target.form.requestSubmit();
  } else if (key === "Escape") {
    target.closest("details").open = false;
    (rowOf(target) ?? target.closest("details").firstElementChild).focus();
  }
});

document.addEventListener("click", (event) => {
  if (!event.target.matches(".wording:not([open]) > summary")) return;
  // At once, so that the next key goes into the box and decides nothing.
  event.preventDefault();
  event.target.parentElement.open = true;
  const box = event.target.parentElement.querySelector("textarea");
  box.focus();
  box.setSelectionRange(box.value.length, box.value.length);
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  const state = target.querySelector(":scope > [data-state]");
  if (!state) return;
  document.getElementById("cleaning-state").replaceChildren(...state.childNodes);
  // What had the focus was replaced.
  if (document.activeElement === document.body) target.focus({ preventScroll: true });
  const refusal = target.querySelector("[role=alert]");
  refusal?.scrollIntoView({ block: "nearest" });
  if (refusal) forget(target);
});

list?.firstElementChild.focus({ preventScroll: true });
