// One item at a time: saving it, submitting it, and moving between items. The task's own editor does the rest.

import { claimActiveTime } from "./active-time.js";
import { Autosave, storedDrafts } from "./autosave.js";
import { TROUBLES, conflictNotice, refusalNotice } from "./conflicts.js";

const LOOK_FOR_MORE_MS = 15_000;

const byId = (id) => document.getElementById(id);
const control = (name) => document.querySelector(`[data-do=${name}]`);
const settings = JSON.parse(byId("start").textContent);
const { Editor } = await import(settings.task === "span" ? "./spans/editor.js" : "./listing.js");
const editor = new Editor(settings, edited);
const [nothing, unsure, note] = ["nothing", "unsure", "note"].map(byId);

// What the server last said is next, and what is shown. They differ after "Back".
let turn, item, save;
let isBusy = false;
let complaint = null;
// One for each item, so that a save that is still under way carries on after a move.
const saves = new Map();

const urlOf = (position) => `${settings.answers_url}${position}/`;
const answer = () => ({ typed: editor.typed, nothing_here: Boolean(nothing?.checked), unsure: unsure.checked, note: note.value, round: settings.round });

function saveFor(url, revision) {
  if (!saves.has(url)) {
    saves.set(url, new Autosave(settings.scope, url, revision, (replacement) => {
      if (replacement && save?.url === url) fill(replacement);
      render();
    }));
  }
  return saves.get(url);
}

function fill({ typed, nothing_here, unsure: isUnsure, note: words }) {
  editor.show({ ...item, typed });
  if (nothing) nothing.checked = nothing_here;
  unsure.checked = Boolean(isUnsure);
  note.value = words ?? "";
}

function show(next) {
  item = next;
  complaint = null;
  byId("feedback").hidden = byId("more").hidden = true;
  byId("item").hidden = byId("finishing").hidden = !item;
  byId("end").hidden = Boolean(item);
  save = item && saveFor(urlOf(item.position), item.revision);
  if (item) {
    if (!save.draft) save.revision = item.revision;
    fill(save.draft ?? item);
    editor.focus();
  } else {
    const failed = turn.failed_with !== null;
    byId("end").querySelector("h2").textContent = failed ? "Thank you for trying" : "Thank you";
    byId("end").querySelector("p").textContent = failed
      ? `Your practice score of ${Math.floor(100 * turn.failed_with)}% is below what this study asks for. Its coordinator can still let you go on.`
      : "There is nothing more for you in this round. You can go back and change an answer until it closes.";
    byId("end").focus();
  }
  render();
}

function edited() {
  if (nothing && !editor.isEmpty) nothing.checked = false;
  complaint = null;
  item.state = "open";
  save.edit(answer(), claimActiveTime());
  render();
}

let shownProblem;
function render() {
  const states = new Set([...saves.values()].map(({ state }) => state));
  const trouble = Object.keys(TROUBLES).find((state) => states.has(state));
  const settled = { submitted: "Submitted", skipped: "Skipped" }[item?.state] ?? (item?.revision || save?.revision ? "Saved, not yet submitted" : "All changes saved");
  const message = trouble ? TROUBLES[trouble] + (save?.state === trouble ? "" : " It is an earlier item.") : states.has("saving") ? "Saving…" : settled;
  if (byId("save-status").textContent !== message) byId("save-status").textContent = message;
  byId("save-status").classList.toggle("trouble", Boolean(trouble));
  byId("count").textContent = turn.practice ? `Practice ${turn.done + 1} of ${settings.practice}` : `${turn.done}${settings.total ? ` of ${settings.total}` : ""} done`;
  byId("new-guidelines").hidden = turn.guideline === settings.turn.guideline;
  control("forward").hidden = item?.position === turn.item?.position;
  control("back").hidden = turn.practice;
  control("skip").hidden = turn.practice || Boolean(item?.votes);
  if (nothing && item) nothing.disabled = !editor.isEmpty;

  const problem = save?.detail ?? complaint;
  if (problem === shownProblem) return;
  shownProblem = problem;
  const keep = (chosen) => (fill(chosen), save.resolve(answer()), editor.focus());
  const notice = typeof problem === "string" ? refusalNotice(problem) : problem && conflictNotice(problem, editor.describe(problem.typed), answer, keep);
  byId("trouble").replaceChildren(notice || "");
}

/** While a request decides what is shown next, an edit would be made to an item that is about to go. */
async function exclusively(work) {
  if (isBusy) return;
  isBusy = byId("item").inert = true;
  try {
    const then = await work();
    byId("item").inert = false;
    then ? then() : (render(), item && editor.focus());
  } finally {
    isBusy = byId("item").inert = false;
  }
}

function finish(how) {
  if (!item || !byId("feedback").hidden) return;
  if (how === "submit" && editor.isEmpty && !nothing?.checked) {
    complaint = `Give at least one concept${nothing ? ", or choose “Nothing here”" : ""}.`;
    return render();
  }
  exclusively(async () => {
    const reply = await save.finish(answer(), claimActiveTime(), how);
    if (!reply) return null;
    [turn, item.state] = [reply.next, how === "submit" ? "submitted" : "skipped"];
    return () => (reply.feedback ? showFeedback(reply.feedback) : show(turn.item));
  });
}

function showFeedback(sides) {
  for (const row of byId("feedback").querySelectorAll("[data-side]")) row.lastElementChild.textContent = sides[row.dataset.side].join("; ") || "nothing";
  byId("item").hidden = byId("finishing").hidden = true;
  byId("feedback").hidden = false;
  control("carryOn").focus();
  render();
}

function step(direction) {
  exclusively(async () => {
    await save?.flush();
    // A change to a submitted answer would not count if it were only saved.
    if (item?.votes && item.state === "open") {
      const reply = await save.finish(answer(), claimActiveTime(), "submit");
      if (!reply) return null;
      [turn, item.state] = [reply.next, "submitted"];
    }
    const response = await fetch(`${urlOf(item?.position ?? 0)}?step=${direction}`).catch(() => null);
    if (response?.status === 404) return direction === "forward" ? () => (turn.item ? location.reload() : show(null)) : null;
    if (!response?.ok) return void (complaint = "That item cannot be fetched now. Check the connection, and try again.");
    const found = await response.json();
    return () => show(found);
  });
}

/** Items may be added, or return to the pool, after someone has finished. */
async function lookForMore() {
  if (byId("end").hidden || document.hidden) return;
  const reply = await fetch(settings.waiting_url).then((response) => response.json()).catch(() => null);
  if (!reply?.waiting || byId("end").hidden) return;
  byId("end").hidden = true;
  byId("more").hidden = false;
  byId("more").focus();
}

const toggle = (box) => box && !box.disabled && box.click();
const commands = {
  ...editor.commands,
  submit: () => finish("submit"),
  skip: () => control("skip").hidden || finish("skip"),
  back: () => turn.practice || step("back"),
  forward: () => control("forward").hidden || step("forward"),
  carryOn: () => show(turn.item),
};
const keys = { ...editor.keys, 0: () => toggle(nothing), u: () => toggle(unsure), m: () => note.focus(), x: commands.skip, "[": commands.back, "]": commands.forward };

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-do]");
  if (!button) return;
  // The keys go on working after a click.
  if (byId("item").contains(button) && button.dataset.do !== "markSelection") editor.focus();
  commands[button.dataset.do](button.value);
});

document.addEventListener("keydown", (event) => {
  const name = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + (event.key.length === 1 ? event.key.toLowerCase() : event.key);
  // Single keys act only in the text, so they never take a screen reader's or a field's own.
  const isInText = event.target === byId("text") || (event.target === byId("end") && name === "[");
  const act = name === "Ctrl+Enter" ? commands.submit : name === "Escape" && event.target === note ? () => editor.focus() : isInText && keys[name];
  if (!act || isBusy) return;
  event.preventDefault();
  act(event);
});

for (const field of [nothing, unsure, note]) field?.addEventListener("input", edited);
addEventListener("online", () => saves.forEach((each) => each.flush()));
document.addEventListener("visibilitychange", () => document.hidden && saves.forEach((each) => each.sendLastWords()));
document.addEventListener("visibilitychange", lookForMore);
setInterval(lookForMore, LOOK_FOR_MORE_MS);
addEventListener("beforeunload", (event) => [...saves.values()].some(({ state }) => state in TROUBLES) && event.preventDefault());

turn = settings.turn;
for (const [url, drafts] of storedDrafts(settings.scope)) saveFor(url, 0).restore(drafts);
show(turn.item);
