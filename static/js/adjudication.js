// The adjudicator's keys. Each presses the control that names it, so the page works without them too.

const desk = () => document.getElementById("desk");
const isTyping = (element) => element.matches("textarea, select, input:not([type=checkbox])");

// Keys pressed while the last is on its way. They are for the item that was in view, and no other.
let held = null;
// The sections that were opened stay open from item to item.
const opened = new Set();
let wantsFirstHit = false;
const drafts = new Map();

function press(key) {
  const control = desk().querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (control) isTyping(control) ? control.focus() : control.click();
  return Boolean(control);
}

function returnToDispute() {
  (document.getElementById("in-hand") ?? desk()).focus({ preventScroll: true });
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (!desk()?.contains(target) || event.altKey) return;
  const key = event.key.toLowerCase();
  if (key === "enter" && (event.ctrlKey || event.metaKey) && target.closest(".editor form, .remark")) {
    event.preventDefault();
    return target.form.querySelector("button").click();
  }
  if (event.ctrlKey || event.metaKey) return;
  if ((key === "escape" && target.closest(".editor, .remark")) || (["escape", "enter"].includes(key) && target.name === "reason")) {
    target.closest("details")?.removeAttribute("open");
    return returnToDispute();
  }
  if (key === "enter" && target.type === "search") {
    event.preventDefault();
    // The hits in view may be for fewer letters than were typed.
    wantsFirstHit = true;
    return target.dispatchEvent(new Event("input"));
  }
  if (isTyping(target) || target.closest(".editor form") || event.repeat || (key === "enter" && target.matches("a, button, summary"))) return;
  if (held && key.length === 1) held.keys.push(key);
  else if (!press(key)) return;
  event.preventDefault();
});

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (detail.boosted) held ??= { item: desk().dataset.item, keys: [] };
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (!detail.successful) held = null;
});

// Late hits must not replace those that are being ticked.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.matches(".ticks:focus-within")) detail.shouldSwap = false;
});

document.addEventListener("htmx:afterSettle", ({ detail }) => {
  if (!detail.boosted) {
    if (wantsFirstHit) detail.target.querySelector("[type=checkbox]:not(:checked)")?.focus();
    wantsFirstHit = false;
    return;
  }
  arrive();
  // After a refusal, the keys were pressed for something that did not happen.
  const keys = held?.item === desk().dataset.item && !document.querySelector("main .notice.error:not([hidden])") ? held.keys : [];
  held = null;
  // htmx would drop a request that began before this one has ended.
  detail.xhr.addEventListener("loadend", () => {
    while (keys.length && !held) press(keys.shift());
    held?.keys.push(...keys);
  });
});

function arrive() {
  desk().querySelectorAll("[data-remembered]").forEach((section) => (section.open = opened.has(section.dataset.remembered)));
  const comment = desk().querySelector("[data-draft]");
  if (comment) comment.value ||= drafts.get(comment.dataset.draft) ?? "";
  const passage = document.getElementById("passage");
  if (passage) passage.scrollTop = passage.querySelector(".in-hand").offsetTop - passage.clientHeight / 2;
  const editing = desk().querySelector("details[open] [name$=words]");
  if (editing) return editing.focus();
  returnToDispute();
  document.getElementById("in-hand")?.querySelector("form")?.scrollIntoView({ block: "nearest" });
  if (desk().getBoundingClientRect().top < 0) desk().scrollIntoView();
}

document.addEventListener("input", ({ target }) => {
  if (target.dataset.draft) drafts.set(target.dataset.draft, target.value);
  // Words that are typed are no longer those that were selected.
  if (target.name.endsWith("-words")) target.form.querySelector("[name$=near]").value = "";
});

// "toggle" does not bubble.
document.addEventListener("toggle", ({ target }) => {
  const { remembered } = target.dataset;
  if (remembered) target.open ? opened.add(remembered) : opened.delete(remembered);
  else if (target.open && target.matches(".editor")) {
    target.querySelector("[name$=reason]").value ||= desk().querySelector("[name=reason]")?.value ?? "";
    target.querySelector("[name$=words]").focus();
  }
}, true);

// Words selected in the text go to the mention being edited or, failing that, make a new one.
document.addEventListener("pointerup", ({ target }) => {
  const passage = document.getElementById("passage");
  const selection = getSelection();
  if (!passage?.contains(target) || selection.isCollapsed) return;
  const range = selection.getRangeAt(0);
  const words = range.toString();
  if (!passage.contains(range.commonAncestorContainer) || !words.trim()) return;
  const before = new Range();
  before.setStart(passage, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const editor = desk().querySelector("#edit[open]") ?? document.getElementById("add");
  // The server counts code points.
  editor.querySelector("[name$=near]").value = Number(passage.dataset.start) + [...before.toString()].length + words.search(/\S/);
  editor.querySelector("[name$=words]").value = words.trim().replace(/\s+/g, " ");
  editor.open = true;
  const search = editor.querySelector("[type=search]");
  if (search && editor.id === "add") {
    search.value = words.trim();
    search.dispatchEvent(new Event("input"));
  }
});

if (desk()) arrive();
