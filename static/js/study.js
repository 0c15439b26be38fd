// What htmx leaves to the page: telling of a failed request, and keeping the keyboard's place.

import "./copy.js";

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const failure = document.getElementById("request-failed");
  failure.hidden = detail.successful;
  failure.textContent = detail.xhr.status
    ? "That did not work. Reload the page, and try again."
    : "The server cannot be reached, so nothing was changed.";
});

// "toggle" does not bubble.
document.addEventListener("toggle", ({ target }) => {
  if (target.open && target.matches(".reveal")) target.querySelector("input:not([type=hidden])").focus();
}, true);

document.querySelector(".steps [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-tick-all]")) return;
  const boxes = [...target.closest("fieldset").querySelectorAll("[type=checkbox]:enabled")];
  const tick = !boxes.every((box) => box.checked);
  boxes.forEach((box) => (box.checked = tick));
});

document.querySelector("[data-send-at-once]")?.requestSubmit();
