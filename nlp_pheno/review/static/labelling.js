// The label. The page moves on only when the server has said that it and the comment are on disk.

import { saveComment } from "./comment.js";
import { CHANGED_MEANWHILE, post } from "./requests.js";

const [form, conflict, skip] = ["label", "conflict", "skip"].map((id) => document.getElementById(id));
const FAILURE = "The label was not saved.";

async function save(label) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const response = (await saveComment(FAILURE)) && (await post(form.action, [...new FormData(form), ["label", label]], FAILURE));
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

conflict.addEventListener("submit", (event) => {
  const { label, entry } = event.submitter.dataset;
  if (!label) return location.reload();
  form.elements.replaces.value = entry;
  save(label);
});

skip.addEventListener("click", async (event) => {
  event.preventDefault();
  if (await saveComment()) location.assign(skip.href);
});
