// Time at work: the gaps between one action and the next, while the page is in view.

// A longer gap is a break, and counts for nothing.
const LONGEST_GAP_MS = 60_000;

let lastAction = performance.now();
let unclaimed = 0;

function act() {
  const now = performance.now();
  if (lastAction !== null && now - lastAction <= LONGEST_GAP_MS) unclaimed += now - lastAction;
  lastAction = document.hidden ? null : now;
}

for (const type of ["keydown", "pointerdown", "scroll", "visibilitychange"]) {
  document.addEventListener(type, act, { passive: true });
}

/** The active milliseconds since the last call. Reading a title is thus charged to the answer that follows. */
export function claimActiveTime() {
  act();
  const claimed = Math.round(unclaimed);
  unclaimed = 0;
  return claimed;
}
