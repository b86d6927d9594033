// Choose words on the sheet, with the pointer or the keyboard.

import { $ } from "./dom.js";
import { runs } from "./layout.js";
import { select, touching, turn, view } from "./viewer.js";

/** It sends `pick` with the words' text and spans, and `leave` when the keyboard goes back to the form. */
export const picker = new EventTarget();

/** Where in the text a selection starts, which may be on another sheet than its cursor. */
let anchor;
let cursor = null;
let dragging = false;

export function anchorAt(offset) {
  anchor = offset;
}

/** Move the keyboard to the sheet, at the first word of these spans. */
export function pickByKeyboard(spans) {
  $("sheet").focus({ preventScroll: true });
  moveTo(touching(spans)[0] ?? view.words[0], false);
}

const rectangle = (word) => word.element.getBoundingClientRect();
const holdsAnchor = (sheet) => sheet.start <= anchor && anchor < sheet.end;
const wordAt = (event) => view.words[event.target.dataset.index];

function moveTo(word, extend) {
  if (!word) return;
  cursor = word;
  if (!extend || !view.sheets.some(holdsAnchor)) anchor = word.start;
  select(selected().words);
  $("picked-words").textContent = picked().text;
  if (!dragging) word.element.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** From the anchor to the cursor in reading order, without the cells of other columns that lie between. */
function selected() {
  const [from, to] = ordered(view.sheets.findIndex(holdsAnchor), view.sheets.indexOf(view.sheet));
  const all = view.sheets.slice(from, to + 1).flatMap((sheet) => view.layout.words(sheet));
  const start = all.find((word) => word.end > anchor) ?? cursor;
  const [first, last] = ordered(all.indexOf(start), all.indexOf(cursor));
  const between = all.slice(first, last + 1);
  // Only the sheet on show has elements to measure.
  const edges = (word) => (word.box ? { left: word.box[0], right: word.box[2] } : rectangle(word));
  if (from < to && !cursor.box) return { words: between, all };
  const ends = all.filter((word) => word.cell === start.cell || word.cell === cursor.cell).map(edges);
  const [left, right] = [Math.min(...ends.map((end) => end.left)), Math.max(...ends.map((end) => end.right))];
  const inColumn = between.filter((word) => edges(word).right > left && edges(word).left < right);
  const cells = new Set(inColumn.map((word) => word.cell));
  return { words: between.filter((word) => cells.has(word.cell)), all };
}

function ordered(one, other) {
  return [Math.min(one, other), Math.max(one, other)];
}

function picked() {
  const { words, all } = selected();
  const spans = runs(new Set(words), all).map((run) => [run[0].start, run.at(-1).end]);
  return { spans, text: spans.map((span) => view.layout.slice(...span)).join("\n") };
}

function finish() {
  if (view.words.includes(cursor)) picker.dispatchEvent(new CustomEvent("pick", { detail: picked() }));
  leave();
}

function leave() {
  select([]);
  picker.dispatchEvent(new Event("leave"));
}

/** The nearest word above (-1) or below (1) the cursor. */
function vertical(direction) {
  const from = rectangle(cursor);
  let [nearest, least] = [null, Infinity];
  for (const word of view.words) {
    const to = rectangle(word);
    const rise = (direction * (to.top + to.bottom - from.top - from.bottom)) / 2;
    const distance =
      rise + Math.max(0, to.left - from.right, from.left - to.right) + Math.abs(to.left - from.left) / 100;
    if (rise > from.height / 2 && distance < least) [nearest, least] = [word, distance];
  }
  return nearest;
}

async function turnPage(distance, extend) {
  await turn(distance);
  moveTo(view.words[0], extend);
}

$("sheet").onkeydown = (event) => {
  const beside = (distance) => view.words[view.words.indexOf(cursor) + distance];
  const action = {
    ArrowLeft: () => moveTo(beside(-1), event.shiftKey),
    ArrowRight: () => moveTo(beside(1), event.shiftKey),
    ArrowUp: () => moveTo(vertical(-1), event.shiftKey),
    ArrowDown: () => moveTo(vertical(1), event.shiftKey),
    PageUp: () => turnPage(-1, event.shiftKey),
    PageDown: () => turnPage(1, event.shiftKey),
    Enter: finish,
    Escape: leave,
  }[event.key];
  if (!action || !cursor || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
};

// The field keeps the focus while its words are clicked.
$("sheet").onmousedown = (event) => event.preventDefault();
$("sheet").onpointerdown = (event) => {
  dragging = event.button === 0 && Boolean(wordAt(event));
  if (dragging) moveTo(wordAt(event), event.shiftKey);
};
$("sheet").onpointerover = (event) => dragging && moveTo(wordAt(event), true);
document.onpointerup = () => {
  if (dragging) finish();
  dragging = false;
};
document.onpointercancel = () => {
  if (dragging) leave();
  dragging = false;
};
