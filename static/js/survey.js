// The list survey: each box with its autosave, the bar that sums them up, and submitting.

import { claimActiveTime } from "./active-time.js";
import { Autosave, csrfToken, storedDrafts } from "./autosave.js";
import { complete } from "./completion.js";
import { TROUBLES, conflictNotice, refusalNotice } from "./conflicts.js";
import { pickWords } from "./word-picker.js";

const list = document.querySelector(".titles");
const bar = document.querySelector(".survey-bar");
const status = document.getElementById("save-status");
const scope = list.dataset.draftScope;
let changed = "changed" in bar.dataset;
let showMissing = new URLSearchParams(location.search).has("missing");

class Title {
  constructor(card) {
    this.card = card;
    this.box = card.querySelector("textarea");
    this.nothing = card.querySelector("[type=checkbox]");
    this.save = new Autosave(scope, card.dataset.url, Number(card.dataset.revision), (saved) => {
      if (saved) this.fill(saved);
      this.render();
      renderBar();
    });
    pickWords(card.querySelector(".item-text"), this.box, card.querySelector(".end-phrase"));
    if (list.dataset.conceptsUrl) complete(this.box, list.dataset.conceptsUrl);
    card.addEventListener("input", () => this.edited());
    this.box.addEventListener("blur", () => this.save.flush());
  }

  get answer() {
    return { typed: this.box.value, nothing_here: Boolean(this.nothing?.checked), round: Number(list.dataset.round) };
  }

  get hasWords() {
    return /[\p{L}\p{N}]/u.test(this.box.value);
  }

  get isAnswered() {
    return this.hasWords || Boolean(this.nothing?.checked);
  }

  fill({ typed, nothing_here }) {
    this.box.value = typed;
    if (this.nothing) this.nothing.checked = nothing_here;
  }

  edited() {
    if (this.nothing && this.hasWords) this.nothing.checked = false;
    changed = true;
    this.save.edit(this.answer, claimActiveTime());
    this.render();
    renderBar();
  }

  render() {
    const { state, detail } = this.save;
    const missing = showMissing && !this.isAnswered;
    const label = state === "saved" ? this.isAnswered && "✓ Saved" : state === "saving" ? "Saving…" : "Not saved";
    this.card.querySelector(".save-state").textContent = label || "";
    this.card.classList.toggle("missing", missing);
    this.box.setAttribute("aria-invalid", missing || state === "refused");
    this.card.querySelector(".one-each").hidden = !/[,;] +\p{L}/u.test(this.box.value);
    if (this.nothing) this.nothing.disabled = this.hasWords;
    const needed = `This title needs at least one concept${this.nothing ? ", or “Nothing here”" : ""}.`;
    this.tell(detail ?? (missing ? needed : null));
  }

  tell(problem) {
    if (problem === this.problem) return;
    this.problem = problem;
    this.card.querySelector(".notice")?.remove();
    if (typeof problem === "string") {
      this.box.after(refusalNotice(problem));
    } else if (problem) {
      const keep = (chosen) => (this.fill(chosen), this.save.resolve(this.answer), this.box.focus());
      this.box.after(conflictNotice(problem, problem.typed, () => this.answer, keep));
    }
  }
}

const titles = [...list.children].map((card) => new Title(card));
const saves = titles.map((title) => title.save);

function renderBar() {
  const answered = Number(list.dataset.answeredElsewhere) + titles.filter((title) => title.isAnswered).length;
  document.getElementById("answered").textContent = `${answered} of ${list.dataset.total} answered`;
  const states = new Set(saves.map((save) => save.state));
  const trouble = Object.keys(TROUBLES).find((state) => states.has(state));
  const submitted = changed ? "Saved. Submit again for your changes to count." : "Submitted. You can still change your answers.";
  let message = states.has("saving") ? "Saving…" : "submitted" in bar.dataset ? submitted : "All changes saved";
  if (trouble) {
    const isHere = titles.some((title) => title.save.state === trouble);
    message = TROUBLES[trouble] + (isHere ? "" : " It is on another page of this survey.");
  }
  if (status.textContent !== message) status.textContent = message;
  status.classList.toggle("trouble", Boolean(trouble));
}

for (const [url, drafts] of storedDrafts(scope)) {
  const title = titles.find((title) => title.save.url === url);
  // A draft from another page of the survey is sent too.
  const save = title?.save ?? new Autosave(scope, url, 0, renderBar);
  if (!title) saves.push(save);
  const draft = save.restore(drafts);
  title?.fill(draft);
  changed = true;
}

for (const title of titles) {
  // On a slow connection someone may have typed before this script arrived.
  if (title.save.state === "saved" && title.box.value !== title.box.defaultValue) title.edited();
  title.render();
}
renderBar();
if (showMissing) goTo(titles.find((title) => !title.isAnswered));

function goTo(title) {
  title?.card.scrollIntoView({ block: "center" });
  title?.box.focus({ preventScroll: true });
}

bar.addEventListener("submit", async (event) => {
  event.preventDefault();
  showMissing = true;
  titles.forEach((title) => title.render());
  await Promise.all(saves.map((save) => save.flush()));
  const obstacle = titles.find((title) => !title.isAnswered || title.save.detail);
  if (obstacle) return goTo(obstacle);
  if (saves.some((save) => save.state !== "saved")) return;
  bar.elements.csrfmiddlewaretoken.value = csrfToken();
  bar.submit();
});

addEventListener("online", () => saves.forEach((save) => save.flush()));
document.addEventListener("visibilitychange", () => document.hidden && saves.forEach((save) => save.sendLastWords()));
addEventListener("beforeunload", (event) => {
  if (saves.some((save) => save.state in TROUBLES)) event.preventDefault();
});
