// The chart page. All markup comes from the server, which has escaped it.

import { isBox, isShortcut } from "./keys.js";

const [chart, timeline, found, note, search, everything, label, error] = [
  "chart", "timeline", "found", "note", "search", "everything", "label", "error",
].map((id) => document.getElementById(id));

let current = null;
let searched = "";
const latest = new Map();

// The response, or null once the error has been shown.
async function post(address, values, failure) {
  let reason = "The server does not answer. Start it again, and open the address that it prints.";
  try {
    const response = await fetch(address, { method: "POST", body: new URLSearchParams(values), redirect: "manual" });
    if (response.ok || response.type === "opaqueredirect") {
      // That a label was not saved stays in view until it is.
      if (error.dataset.failure === failure) error.hidden = true;
      return response;
    }
    reason = await response.text();
  } catch {
    // The first reason stands.
  }
  error.dataset.failure = failure;
  error.textContent = `${failure} ${reason}`;
  error.hidden = false;
  return null;
}

// Fills a pane, unless a later request for it has overtaken this one.
async function fill(pane, action, values, failure) {
  const ticket = Symbol();
  latest.set(pane, ticket);
  const all = { version: chart.dataset.version, words: searched, ...values };
  const html = await (await post(`${chart.dataset.address}/${action}`, all, failure))?.text();
  if (html === undefined || latest.get(pane) !== ticket) return false;
  pane.innerHTML = html;
  return true;
}

async function showNote(action, values, failure) {
  const place = { note: current.dataset.note, at: current.dataset.at ?? -1 };
  if (!(await fill(note, action, { ...place, ...values }, failure))) return;
  const mark = note.querySelector(`mark[data-at="${place.at}"]`);
  mark?.classList.add("here");
  mark?.scrollIntoView({ block: "center" });
}

function choose(stop) {
  if (!stop) return;
  current?.removeAttribute("aria-current");
  current = stop;
  stop.setAttribute("aria-current", "true");
  stop.scrollIntoView({ block: "nearest" });
  showNote("note", {}, "The note cannot be opened.");
}

function stops() {
  const all = [...(found.hidden ? timeline : found).querySelectorAll(".stop")];
  const folded = everything.checked ? "details:not([open])" : "details:not([open]), .quiet";
  return all.filter((stop) => stop === current || !stop.closest(folded));
}

function step(by) {
  const all = stops();
  const next = all[all.includes(current) ? all.indexOf(current) + by : 0];
  choose(next);
  next?.focus({ preventScroll: true });
}

function endSearch() {
  latest.delete(found);
  search.elements.words.value = searched = "";
  if (found.hidden) return;
  found.hidden = true;
  timeline.hidden = false;
  choose(timeline.querySelector(".passage") ?? stops()[0]);
}

function showEverything() {
  timeline.classList.toggle("everything", everything.checked);
  current?.scrollIntoView({ block: "nearest" });
}

function goToDay(date) {
  endSearch();
  const day = document.getElementById(`day-${date}`);
  if (day.matches(".quiet") && !everything.checked) everything.click();
  choose(day.querySelector(".passage") ?? day.querySelector(".stop"));
  day.scrollIntoView({ block: "start" });
}

chart.addEventListener("click", (event) => {
  const stop = event.target.closest(".stop");
  if (stop) {
    event.preventDefault();
    choose(stop);
  } else if (event.target.dataset.day) goToDay(event.target.dataset.day);
});

everything.addEventListener("change", showEverything);
search.elements.words.addEventListener("input", (event) => event.target.value || endSearch());

search.addEventListener("submit", async (event) => {
  event.preventDefault();
  searched = search.elements.words.value.trim();
  if (!searched) return endSearch();
  if (!(await fill(found, "search", {}, "The search failed."))) return;
  found.hidden = false;
  timeline.hidden = true;
  found.scrollTop = 0;
  // With nothing found the reviewer is likely to type on, and a digit must not become a label.
  if (stops().length) step(0);
  else search.elements.words.select();
});

note.addEventListener("submit", (event) => {
  event.preventDefault();
  showNote("misread", Object.fromEntries(new FormData(event.target, event.submitter)), "The mark was not saved.");
});

// The page moves on only when the server has said that the label is on disk.
label.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (label.ariaBusy) return;
  label.ariaBusy = "true";
  const saved = await post(label.action, new FormData(label, event.submitter), "The label was not saved.");
  if (saved) location.assign(label.dataset.onward);
  else label.ariaBusy = null;
});

function openNextMention(open) {
  const next = open ? open.nextElementSibling : note.querySelector("details");
  for (const each of note.querySelectorAll("details")) each.open = each === next;
}

document.addEventListener("keydown", (event) => {
  const misread = note.querySelector("details[open]");
  const key = event.key.toLowerCase();
  if (key === "escape") {
    if (event.target.matches("textarea")) event.target.blur();
    else if (misread) misread.open = false;
    else {
      if (isBox(event.target)) event.target.blur();
      endSearch();
    }
  } else if (key === "enter" && event.target.matches("textarea") && !event.shiftKey) event.target.blur();
  else if (!isShortcut(event)) return;
  else if (misread && /^\d$/.test(key)) misread.querySelectorAll("button")[key - 1]?.click();
  else if (key === "m") openNextMention(misread);
  else if (key === "j" || key === "arrowdown") step(1);
  else if (key === "k" || key === "arrowup") step(-1);
  else if (key === " " && !event.target.matches("button, summary, input")) {
    const text = note.querySelector(".scroll");
    text?.scrollBy(0, text.clientHeight * (event.shiftKey ? -0.8 : 0.8));
  } else return;
  event.preventDefault();
});

showEverything();
choose(timeline.querySelector(".passage:has(mark.affirmed:not(.related))") ?? timeline.querySelector(".passage") ?? stops()[0]);
