// The comment box. Each edit is a version that names those it was typed over, and the server only ever adds versions.
// So a request may arrive late, twice or out of order, and none can erase text that this page has not shown.

import { say } from "./keys.js";
import { post } from "./requests.js";

const PAUSE_MS = 1000;
const RETRY_MS = 2000;
const box = document.getElementById("comment");
const { storageKey, versions, stored } = box.dataset;
const names = (list) => list.split(" ").filter(Boolean);

// What the next edit is typed over: the versions that the box has shown, less those known to be replaced.
let shown = new Set(names(versions));
let unsaved = null;
let hasFailed = false;
let timer;

// The comment as it now stands, or nothing once the failure has been shown.
async function send(edit, failure = "The comment was not saved.", options = {}) {
  // Percent-encoded, a long comment could pass the 64 KB that a request may hold if it outlives its page.
  const body = new FormData();
  for (const [name, value] of Object.entries({ reviewer: box.form.elements.reviewer.value, ...edit })) body.append(name, value);
  const response = await post(`${box.form.action}/comment`, {}, failure, { body, ...options });
  return response?.json().catch(() => null);
}

// Whether all that has been typed is on disk.
export async function saveComment(failure, options) {
  clearTimeout(timer);
  const edit = unsaved;
  if (!edit) return true;
  shown.add(edit.version);
  const standing = await send(edit, failure, options);
  hasFailed = !standing;
  if (!standing) {
    // A retry would replace the message that a label was not saved, and then hide it.
    clearTimeout(timer);
    if (!failure) timer = setTimeout(saveComment, RETRY_MS);
    return false;
  }
  for (const version of names(edit.typed_over)) shown.delete(version);
  if (unsaved !== edit) return true;
  unsaved = null;
  if (standing.text === edit.comment.trim()) return true;
  // Text must not change under the reviewer's cursor.
  if (document.activeElement !== box) {
    box.value = standing.text;
    shown = new Set(standing.versions);
  }
  say("This chart has a comment from another tab or file too. Both are kept.");
  return true;
}

function edited() {
  unsaved = { comment: box.value, version: crypto.randomUUID(), typed_over: [...shown].join(" ") };
  clearTimeout(timer);
  timer = setTimeout(saveComment, PAUSE_MS);
  sessionStorage.setItem(storageKey, JSON.stringify(unsaved));
}

// The tab keeps its last edit, since a reloaded page may be made before the server has it.
const last = JSON.parse(sessionStorage.getItem(storageKey));
const isMissing = last && !names(stored).includes(last.version);
if (box.value !== box.defaultValue) {
  if (isMissing) send(last);
  edited();
} else if (isMissing) {
  box.value = last.comment;
  shown = new Set(names(last.typed_over));
  unsaved = last;
  saveComment();
} else sessionStorage.removeItem(storageKey);

box.addEventListener("input", edited);
box.addEventListener("blur", () => saveComment());
box.addEventListener("focus", () => box.setSelectionRange(box.value.length, box.value.length));
window.addEventListener("focus", () => saveComment());
window.addEventListener("pagehide", () => saveComment(undefined, { keepalive: true }));
window.addEventListener("beforeunload", (event) => unsaved && hasFailed && event.preventDefault());
