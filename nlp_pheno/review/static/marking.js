// Marking a mention as misread. From M until a choice or Esc, no key is a label.

import { isShortcut, requireQuiet, say } from "./keys.js";
import { noteLoaded, showNote } from "./panes.js";
import { post } from "./requests.js";

const [chart, note, marked] = ["chart", "note", "marked"].map((id) => document.getElementById(id));
const marks = JSON.parse(chart.dataset.marks);
// What undo takes back, the latest last. Each is a mark with the status that it had `before`.
const changes = marks.filter((mark) => mark.recent).map((mark) => ({ ...mark, before: mark.readAs }));
const inWords = (status) => (status === "none" ? "other sense" : status);

let isChoosing = false;
let lastChoice = null;
let work = Promise.resolve();

// Keys may come before the note has, so their actions wait for it, in order.
const whenLoaded = (action) => (work = work.then(noteLoaded).then(action));
const openMention = () => note.querySelector("details[open]");

function showMarks() {
  for (const { note: number, at, status, readAs } of marks) {
    for (const element of chart.querySelectorAll(`[data-note="${number}"] mark[data-at="${at}"]`)) {
      if (status === readAs) delete element.dataset.marked;
      else element.dataset.marked = inWords(status);
    }
  }
  const last = changes.at(-1);
  marked.hidden = !last;
  if (last) marked.firstElementChild.textContent = `Marked “${last.words}” as ${inWords(last.status)}`;
}

async function store(mark) {
  requireQuiet();
  const { note, at, term, status } = mark;
  if (!(await showNote("misread", { note, at, term, status }, "The mark was not saved."))) return false;
  marks.push(mark);
  return true;
}

async function choose(button) {
  const { before, ...place } = button.form.dataset;
  const mark = { ...place, note: note.dataset.note, status: button.value };
  if (await store(mark)) changes.push({ ...mark, before });
  showMarks();
}

function openNext() {
  const next = openMention()?.nextElementSibling ?? note.querySelector("details");
  if (!next) say("There is no reading to mark here. Esc goes back to labelling.");
  for (const each of note.querySelectorAll("details")) each.open = each === next;
}

function stopChoosing() {
  isChoosing = false;
  whenLoaded(() => openMention()?.removeAttribute("open"));
}

note.addEventListener("submit", (event) => {
  event.preventDefault();
  isChoosing = false;
  whenLoaded(() => choose(event.submitter));
});

marked.querySelector("button").addEventListener("click", () => whenLoaded(async () => {
  const last = changes.at(-1);
  if (last && (await store({ ...last, status: last.before }))) {
    changes.pop();
    say(`Took back the mark on “${last.words}”.`);
  }
  showMarks();
}));

document.getElementById("outdated")?.addEventListener("click", async ({ target }) => {
  if (!target.matches("button")) return;
  const failure = "The mark was not taken back.";
  if (await post(`${chart.dataset.address}/unmark`, { span: target.value }, failure)) target.parentElement.remove();
});

document.addEventListener("keydown", (event) => {
  if (!isShortcut(event) || (event.key.length > 1 && event.key !== "Escape")) return;
  const key = event.key.toLowerCase();
  const repeatsChoice = key === lastChoice;
  lastChoice = null;
  if (key === "m") {
    isChoosing = true;
    whenLoaded(openNext);
  } else if (repeatsChoice) {
    say(`${key} was your mark, so it is not taken as a label. Press it again to label the chart.`);
    requireQuiet();
  } else if (!isChoosing && !openMention()) return;
  else if (/^\d$/.test(key)) {
    lastChoice = key;
    requireQuiet();
    whenLoaded(() => {
      const button = openMention()?.querySelectorAll("button")[key - 1];
      return button ? choose(button) : say(`${key} came after M, so it is not a label. Nothing was marked.`);
    });
    stopChoosing();
  } else {
    stopChoosing();
    if ("jk ".includes(key)) return;
  }
  event.preventDefault();
}, true);

chart.addEventListener("filled", showMarks);
showMarks();
