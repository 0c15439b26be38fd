// Getting every edit to the server. A draft stays in the browser's storage until the server has it.

const PAUSE_MS = 400;
const RETRY_MS = 2000;
const TIMEOUT_MS = 15_000;
// Browsers refuse a larger request that is to outlive its page.
const KEEPALIVE_CHARACTERS = 10_000;

// Names this open page, so that the server can tell its late requests from another tab's edits.
const writer = crypto.getRandomValues(new Uint32Array(4)).join("").slice(0, 40);

/**
 * One answer. `state` is "saved", "saving", "offline", "signed out", "refused" or "conflict".
 * `onChange` is called whenever it changes, with the server's text if the page should show that instead.
 */
export class Autosave {
  state = "saved";
  // The reason for "refused", or the server's revision for "conflict".
  detail = null;
  #draft = null;
  #sequence = 0;
  #activeMs = 0;
  #timer;
  #sending = null;
  #how;
  #reply;

  constructor(scope, url, revision, onChange) {
    Object.assign(this, { scope, url, revision, onChange });
  }

  /** Take up what earlier pages left unsent, and return it. */
  restore(drafts) {
    if (!drafts.length) return null;
    const [first] = drafts;
    if (drafts.length === 1) {
      this.#draft = first;
      this.#set("saving");
      this.flush();
    } else {
      this.revision = Math.min(...drafts.map((draft) => draft.base));
      this.edit({ ...first, typed: joinLines(...drafts.map((draft) => draft.typed)), nothing_here: false }, 0);
      drafts.forEach((draft) => this.#forget(draft));
    }
    return this.#draft;
  }

  /** What the server does not have yet. */
  get draft() {
    return this.#draft;
  }

  edit(answer, activeMs) {
    const earlier = this.#draft;
    this.#activeMs += activeMs;
    this.#draft = {
      ...answer,
      url: this.url,
      typed: storable(answer.typed),
      note: storable(answer.note ?? ""),
      base: earlier?.base ?? this.revision,
      writer,
      sequence: ++this.#sequence,
      active_ms: this.#activeMs,
    };
    withStorage((storage) => storage.setItem(this.#key(this.#draft), JSON.stringify(this.#draft)));
    if (earlier && earlier.writer !== writer) this.#forget(earlier);
    if (this.state === "conflict") return;
    if (this.state === "saved" || this.state === "refused") this.#set("saving");
    // Not reset by the next key, so that someone who never pauses is saved too.
    this.#timer ??= setTimeout(() => this.flush(), PAUSE_MS);
  }

  /** Settle a conflict, with this as the answer. */
  resolve(answer) {
    this.revision = this.#draft.base = this.detail.revision;
    this.#set("saving");
    this.edit(answer, 0);
  }

  /** Send now. Resolves when nothing more can be done for the moment. */
  flush() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return (this.#sending ??= this.#sendAll().finally(() => (this.#sending = null)));
  }

  /** Save, and submit or skip, in one request. Gives the server's reply, or nothing if it has to be asked again. */
  async finish(answer, activeMs, how) {
    this.edit(answer, activeMs);
    this.#how = how;
    this.#reply = null;
    await this.flush();
    this.#how = undefined;
    return this.#reply;
  }

  /** The page is closing, and cannot wait for a request that is already under way. */
  sendLastWords() {
    if (this.#draft && this.state !== "conflict") put(this.#draft);
  }

  async #sendAll() {
    while (this.#draft && this.state !== "conflict") {
      const draft = this.#draft;
      const { status, body } = await put({ ...draft, finish: this.#how });
      const isLatest = draft === this.#draft;
      if (status === 200) {
        if (body.next) this.#reply = body;
        this.#accept(draft, body, isLatest);
      } else if (status === 409) {
        this.#set("conflict", body);
      } else if (status === 400 || status === 413) {
        if (isLatest) return this.#set("refused", body?.detail ?? "This answer cannot be saved.");
      } else {
        this.#timer ??= setTimeout(() => this.flush(), RETRY_MS);
        return this.#set(status === 403 ? "signed out" : "offline");
      }
    }
  }

  #accept(draft, saved, isLatest) {
    if (isLatest) {
      this.revision = saved.revision;
      this.#draft = null;
      this.#forget(draft);
      // The texts differ if this draft had already been saved, and then improved on.
      this.#set("saved", null, saved.typed === draft.typed ? null : saved);
    } else if (saved.typed === draft.typed) {
      this.revision = this.#draft.base = saved.revision;
    }
  }

  #set(state, detail = null, replacement = null) {
    Object.assign(this, { state, detail });
    this.onChange(replacement);
  }

  #key(draft) {
    return `${this.scope} ${this.url} ${draft.writer}`;
  }

  #forget(draft) {
    // Another tab may have written a later draft under the same key.
    withStorage((storage) => {
      if (JSON.parse(storage.getItem(this.#key(draft)))?.sequence <= draft.sequence) storage.removeItem(this.#key(draft));
    });
  }
}

/** The unsent drafts of a survey, by the address of their answer. */
export function storedDrafts(scope) {
  const drafts = new Map();
  withStorage((storage) => {
    for (const key of Object.keys(storage).filter((key) => key.startsWith(`${scope} `))) {
      const draft = JSON.parse(storage.getItem(key));
      drafts.set(draft.url, [...(drafts.get(draft.url) ?? []), draft]);
    }
  });
  return drafts;
}

export function joinLines(...texts) {
  return [...new Set(texts.flatMap((text) => text.split("\n")).filter((line) => line.trim()))].join("\n");
}

function storable(text) {
  return (text.toWellFormed?.() ?? text).replaceAll("\0", "");
}

export function csrfToken() {
  // Read each time: signing in again, in another tab, changes it.
  return document.cookie.match(/(?:^|; )goldsmith_csrf=([^;]*)/)?.[1] ?? "";
}

async function put(draft) {
  try {
    const response = await fetch(draft.url, {
      method: "PUT",
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      body: JSON.stringify(draft),
      keepalive: draft.typed.length < KEEPALIVE_CHARACTERS,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    // A hospital's sign-in portal answers 200 with a page. That is no acknowledgement, and fails to parse.
    return { status: response.status, body: await response.json() };
  } catch {
    return { status: 0 };
  }
}

export function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // Storage may be full or forbidden. The draft then lives as long as the page, which warns before closing.
  }
}
