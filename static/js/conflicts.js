// Telling of a save that did not go through, and asking which of two versions to keep.

import { joinLines } from "./autosave.js";

// Worst first.
export const TROUBLES = {
  conflict: "An answer was changed elsewhere. Choose which to keep.",
  refused: "An answer could not be saved. See the message under it.",
  "signed out": "Not saved: you are signed out. Sign in or open your private link in another tab, and saving will resume.",
  offline: "Not saved yet: no connection. Your answers are kept here, and will be saved when it returns.",
};

export function refusalNotice(textContent) {
  return Object.assign(document.createElement("p"), { className: "notice error", role: "alert", textContent });
}

/** `mine()` gives the page's version, and `keep` is given the one that was chosen. */
export function conflictNotice(saved, description, mine, keep) {
  const notice = document.getElementById("conflict").content.firstElementChild.cloneNode(true);
  notice.querySelector(".typed").textContent = saved.nothing_here ? "(nothing here)" : description || "(empty)";
  notice.addEventListener("click", ({ target }) => {
    const both = { ...mine(), typed: joinLines(saved.typed, mine().typed), nothing_here: false };
    if (target.matches("button")) keep({ saved, both, mine: mine() }[target.value]);
  });
  return notice;
}
