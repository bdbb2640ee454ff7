// The pane of drugs and labs, and the rows that it and a search fetch.

import { post } from "./requests.js";

const [chart, items] = ["chart", "items"].map((id) => document.getElementById(id));

export const isInItems = () => Boolean(items?.contains(document.activeElement));

function goTo(summary) {
  summary?.focus({ preventScroll: true });
  summary?.scrollIntoView({ block: "nearest" });
}

// To the next or the previous drug or test.
export function stepItem(by) {
  const all = [...items.querySelectorAll("summary")];
  const at = all.indexOf(document.activeElement.closest(".item")?.firstElementChild);
  goTo(all[at < 0 ? 0 : at + by]);
}

// Into the pane, at the first drug or test that is in view, or out of it.
export function toggleItems() {
  if (isInItems()) return document.activeElement.blur();
  const top = items?.querySelector(".scroll").getBoundingClientRect().top;
  goTo([...(items?.querySelectorAll("summary") ?? [])].find((each) => each.getBoundingClientRect().top >= top));
}

export function showItem(id) {
  const place = document.getElementById(id);
  if (place.matches("details")) place.open = true;
  place.scrollIntoView({ block: "start" });
}

export async function showMore(button, words) {
  button.disabled = true;
  const values = { version: chart.dataset.version, words, ...button.dataset };
  const response = await post(`${chart.dataset.address}/rows`, values, "The rows cannot be fetched.");
  button.disabled = false;
  if (!response) return;
  const body = button.closest("tbody");
  const hadFocus = isInItems() || document.activeElement === document.body;
  body.insertAdjacentHTML("beforeend", await response.text());
  button.closest("tr").remove();
  if (hadFocus) (body.querySelector(".more") ?? body.closest(".item").firstElementChild).focus({ preventScroll: true });
}
