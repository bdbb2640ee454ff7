// The label and its comment. The page moves on only when the server has said that they are on disk.

import { CHANGED_MEANWHILE, post } from "./requests.js";

const [form, conflict, skip] = ["label", "conflict", "skip"].map((id) => document.getElementById(id));
const { comment, reviewer, replaces } = form.elements;

// The tab keeps the text, and when the server confirmed it, so that it outlives a reload at that very moment.
const typed = `${form.action} ${reviewer.value}`;
let stored = comment.value;
let storing = Promise.resolve();

async function sendComment(options) {
  const text = comment.value;
  const values = { reviewer: reviewer.value, comment: text };
  if (text !== stored && !(await post(`${form.action}/comment`, values, "The comment was not saved.", options))) return false;
  stored = text;
  if (comment.value === text) sessionStorage.setItem(typed, JSON.stringify({ text, confirmed: Date.now() }));
  return true;
}

// One request at a time, so that an earlier wording cannot overtake a later one.
function keepComment() {
  sessionStorage.setItem(typed, JSON.stringify({ text: comment.value }));
  return (storing = storing.then(() => sendComment()));
}

async function save(label) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  await keepComment();
  const response = await post(form.action, [...new FormData(form), ["label", label]], "The label was not saved.");
  if (response && response.status !== CHANGED_MEANWHILE) return location.assign(form.dataset.onward);
  form.ariaBusy = null;
  if (!response) return;
  conflict.innerHTML = await response.text();
  conflict.showModal();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  save(event.submitter.value);
});

conflict.addEventListener("submit", async (event) => {
  const { label, entry, earlier, credit } = event.submitter.dataset;
  if (!label) return keepComment().then(() => location.reload());
  if (!comment.value.includes(earlier)) comment.value = `${credit}${earlier}\n${comment.value}`.trim();
  replaces.value = entry;
  save(label);
});

skip.addEventListener("click", async (event) => {
  event.preventDefault();
  if (await keepComment()) location.assign(skip.href);
});

comment.addEventListener("input", keepComment);
comment.addEventListener("focus", () => comment.setSelectionRange(comment.value.length, comment.value.length));
window.addEventListener("pagehide", () => sendComment({ keepalive: true }));

// This page may have been made before the server had that text.
const kept = JSON.parse(sessionStorage.getItem(typed));
sessionStorage.removeItem(typed);
if (kept && !(kept.confirmed < performance.timeOrigin)) {
  comment.value = kept.text;
  keepComment();
}
