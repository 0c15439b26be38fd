// What htmx leaves to the page: telling of a failed request, and keeping the keyboard's place.

import "./copy.js";

const failure = document.getElementById("request-failed");

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  failure.hidden = detail.successful;
  failure.textContent = detail.xhr.status
    ? "That did not work. Reload the page, and try again."
    : "The server cannot be reached, so nothing was changed.";
});

// A decision replaces all that is in its card, and the button that had the focus goes with it.
let focusedRow;

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const rows = [...detail.target.querySelectorAll(".votes > li")];
  focusedRow = { card: detail.target.id, index: rows.findIndex((row) => row.contains(document.activeElement)) };
});

document.addEventListener("htmx:afterSettle", () => {
  if (!(focusedRow?.index >= 0)) return;
  const card = document.getElementById(focusedRow.card);
  const row = card.querySelectorAll(".votes > li")[focusedRow.index];
  (row?.querySelector("button") ?? card.querySelector(".add [name=subject]")).focus({ preventScroll: true });
  focusedRow = undefined;
});

// htmx's out-of-band swap is lost when an earlier reply has already replaced the button.
document.addEventListener("htmx:afterSwap", ({ target }) => {
  const totals = target.querySelector("[data-totals]");
  if (totals) document.getElementById("totals").replaceChildren(...totals.childNodes);
});

// "toggle" does not bubble.
document.addEventListener("toggle", ({ target }) => {
  if (target.open && target.matches(".reveal")) target.querySelector("input:not([type=hidden])").focus();
}, true);

document.querySelector(".steps [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-tick-all]")) return;
  const boxes = [...target.closest("fieldset").querySelectorAll("[type=checkbox]")];
  const tick = !boxes.every((box) => box.checked);
  boxes.forEach((box) => (box.checked = tick));
});
