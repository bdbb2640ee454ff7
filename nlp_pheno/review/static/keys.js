// A control with `data-key` is worked by that key, unless the reviewer is typing.
// One with `data-commits` changes something, so its key counts only when it stands alone among the keystrokes.
// One with `data-waits` also takes no key or click until the page has been on screen for a moment.

const ON_SCREEN_MS = 900;
// A key that another follows sooner than this was the start of a word.
const TYPING_MS = 350;
const QUIET_MS = 1000;

const hint = document.getElementById("hint");
let readyAt = Infinity;
let quietAt = 0;
let pending = null;
let readyTimer;

export const isBox = (element) => element.matches("textarea, select, input:not([type=checkbox])");

export const isShortcut = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || isBox(event.target)) &&
  !document.querySelector("dialog[open]");

export function say(words) {
  hint.textContent = words;
  hint.hidden = !words;
}

// No key commits anything until the keyboard has been still.
export function requireQuiet() {
  quietAt = performance.now() + QUIET_MS;
}

export function restartWait() {
  const show = (waits) => document.querySelectorAll("[data-waits]").forEach((each) => (each.ariaDisabled = waits));
  clearTimeout(readyTimer);
  show("true");
  readyAt = document.hidden ? Infinity : performance.now() + ON_SCREEN_MS;
  if (!document.hidden) readyTimer = setTimeout(show, ON_SCREEN_MS, "false");
}

function isEarly(control, event) {
  if (!("waits" in control.dataset) || event.timeStamp >= readyAt) return false;
  say(`${control.dataset.waits} Press again if you mean it.`);
  restartWait();
  return true;
}

function endPending() {
  clearTimeout(pending.timer);
  pending.control.classList.remove("pending");
  pending = null;
}

function commit(control, event) {
  if (event.timeStamp < quietAt) {
    say(`${event.key.toUpperCase()} came straight after other keys, so it did nothing. Press it again if you mean it.`);
    requireQuiet();
  } else if (!isEarly(control, event)) {
    say("");
    control.classList.add("pending");
    const timer = setTimeout(() => {
      endPending();
      control.click();
    }, TYPING_MS);
    pending = { control, key: event.key, timer };
  }
}

function controlFor(event) {
  const controls = document.querySelectorAll(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  return [...controls].find((each) => !each.closest("[hidden]"));
}

// Before every other listener, since any key calls off the one that is pending, and any character may be typing.
window.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    quietAt = 0;
    say("");
  }
  if (isShortcut(event) && event.key.length === 1 && !controlFor(event)?.matches("[data-commits]")) requireQuiet();
  if (!pending || (event.key.length > 1 && event.key !== "Escape")) return;
  event.preventDefault();
  if (event.key === pending.key) return;
  say(`${pending.key.toUpperCase()} did nothing, since another key followed at once. C opens the comment box.`);
  endPending();
  if (event.key !== "Escape") requireQuiet();
}, true);

window.addEventListener("keydown", (event) => {
  // A key that is held down must not label one chart after another.
  if (!isShortcut(event) || event.repeat || event.key.length > 1) return;
  const control = controlFor(event);
  if (!control) return;
  event.preventDefault();
  if ("commits" in control.dataset) commit(control, event);
  else if (isBox(control)) control.focus();
  else control.click();
});

window.addEventListener("click", (event) => {
  if (!event.isTrusted) return;
  if (pending) endPending();
  const control = event.target.closest("[data-waits]");
  if (control && isEarly(control, event)) event.preventDefault();
}, true);

// A new search replaces the old one.
window.addEventListener("focusin", (event) => event.target.type === "search" && event.target.select());
// The Back button must not bring back a page as it was before a label was given.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
document.addEventListener("visibilitychange", restartWait);
restartWait();
