// The timeline, the search and the note. All markup comes from the server, which has escaped it.

import { isInItems, showItem, showMore, stepItem, toggleItems } from "./items.js";
import { isBox, isShortcut, restartWait } from "./keys.js";
import { post } from "./requests.js";

const [chart, timeline, found, note, search, everything] = [
  "chart", "timeline", "found", "note", "search", "everything",
].map((id) => document.getElementById(id));
// How far J and K move a list that has no passages, in pixels.
const LINES = 80;
const box = search.elements.words;

let current = null;
let beforeSearch = null;
let searched = "";
let loading = Promise.resolve();
const latest = new Map();

// Fills a pane, unless a later request for it has overtaken this one. Returns whether the server answered.
async function fill(pane, action, values, failure) {
  const ticket = Symbol();
  latest.set(pane, ticket);
  const all = { version: chart.dataset.version, words: searched, ...values };
  const html = await (await post(`${chart.dataset.address}/${action}`, all, failure))?.text();
  if (html !== undefined && latest.get(pane) === ticket) {
    pane.innerHTML = html;
    pane.dispatchEvent(new CustomEvent("filled", { bubbles: true, detail: values }));
  }
  return html !== undefined;
}

export const noteLoaded = () => loading;
export const showNote = (action, values, failure) => (loading = fill(note, action, values, failure));

function choose(stop) {
  if (!stop) return;
  current?.removeAttribute("aria-current");
  current = stop;
  stop.setAttribute("aria-current", "true");
  stop.scrollIntoView({ block: "nearest" });
  const { at = -1, until = -1 } = stop.dataset;
  showNote("note", { note: stop.dataset.note, at, until }, "The note cannot be opened.");
}

function nextQuote() {
  const all = [...chart.querySelectorAll("#quotes a")];
  const next = all[(all.indexOf(document.activeElement) + 1) % all.length];
  next?.focus();
  next?.click();
}

function stops() {
  const all = [...(found.hidden ? timeline : found).querySelectorAll(".stop")];
  const folded = everything.checked ? "details:not([open])" : "details:not([open]), .quiet";
  return all.filter((stop) => stop === current || !stop.closest(folded));
}

function step(by) {
  if (isInItems()) return stepItem(by);
  const all = stops();
  if (!all.length) return scroll(by, LINES);
  const next = all[all.includes(current) ? all.indexOf(current) + by : 0];
  choose(next);
  // In the search box the reviewer may type on, and those keys must stay there.
  if (document.activeElement !== box) next?.focus({ preventScroll: true });
}

// Scrolls the drugs and labs if the keys are there, or else the note. With no note, the lists scroll one after the other.
function scroll(by, pixels) {
  const [text, items] = [note.querySelector(".scroll"), chart.querySelector("#items .scroll")];
  const lists = [found.hidden ? timeline : found, items].filter(Boolean);
  const panes = isInItems() ? [items] : text && !pixels ? [text] : by > 0 ? lists : lists.reverse();
  const hasRoom = (pane) => (by > 0 ? pane.scrollHeight - pane.clientHeight - pane.scrollTop : pane.scrollTop) >= 1;
  const pane = panes.find(hasRoom);
  pane?.scrollBy(0, by * (pixels ?? pane.clientHeight * 0.8));
}

function endSearch() {
  latest.delete(found);
  box.value = searched = "";
  if (found.hidden) return;
  found.hidden = true;
  timeline.hidden = false;
  choose(beforeSearch);
}

function showEverything() {
  timeline.classList.toggle("everything", everything.checked);
  current?.scrollIntoView({ block: "nearest" });
}

function goToDay(date) {
  endSearch();
  // An encounter may have nothing on its own day.
  const days = [...timeline.querySelectorAll(".day")];
  const day = days.find((each) => each.id >= `day-${date}`) ?? days.at(-1);
  if (!day) return;
  if (day.matches(".quiet") && !everything.checked) everything.click();
  choose(day.querySelector(".passage") ?? day.querySelector(".stop"));
  day.scrollIntoView({ block: "start" });
}

chart.addEventListener("click", (event) => {
  const [stop, link, more] = [".stop", ".overview a, #items a, #quotes a", ".more"].map((kind) => event.target.closest(kind));
  if (stop || link) event.preventDefault();
  const id = link?.getAttribute("href").slice(1);
  if (stop) choose(stop);
  else if (more) showMore(more, found.contains(more) ? searched : "");
  else if (id?.startsWith("day-")) goToDay(id.slice("day-".length));
  else if (id) showItem(id);
});

note.addEventListener("filled", ({ detail }) => {
  note.dataset.note = detail.note;
  const mark = note.querySelector(`mark[data-at="${detail.at}"]`);
  mark?.classList.add("here");
  mark?.scrollIntoView({ block: "center" });
});

found.addEventListener("filled", () => {
  if (found.hidden) beforeSearch = current;
  found.hidden = false;
  timeline.hidden = true;
  found.scrollTop = 0;
  // With nothing found, the note is shown again without the last search's marks.
  choose(stops()[0] ?? beforeSearch);
});

everything.addEventListener("change", showEverything);
box.addEventListener("input", () => box.value || endSearch());

search.addEventListener("submit", (event) => {
  event.preventDefault();
  const words = box.value.trim();
  box.select();
  if (!words) endSearch();
  else if (words === searched && !found.hidden) step(1);
  else {
    searched = words;
    fill(found, "search", {}, "The search failed.");
  }
});

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const arrow = { arrowdown: 1, arrowup: -1 }[key];
  if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
  if (key === "escape") {
    if (isBox(event.target) || isInItems()) event.target.blur();
    if (!event.target.matches("textarea")) endSearch();
  } else if (arrow && event.target === box) step(arrow);
  else if (!isShortcut(event)) return;
  else if (arrow || key === "j" || key === "k") step(arrow ?? (key === "j" ? 1 : -1));
  else if (key === "d") toggleItems();
  else if (key === "q") nextQuote();
  else if (key === " " && !event.target.matches("button, summary:not(#items *), input")) scroll(event.shiftKey ? -1 : 1);
  else return;
  event.preventDefault();
});

showEverything();
choose(timeline.querySelector(".passage:has(mark.affirmed:not(.related))") ?? timeline.querySelector(".passage") ?? stops()[0]);
loading.then(restartWait);
