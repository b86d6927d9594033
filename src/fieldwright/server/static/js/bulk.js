// Select documents in the queue, and approve, extract again or delete them together.

import { applyTo, matching } from "./batches.js";
import { confirmDeletion, confirmed, once, toast } from "./dialogs.js";
import { $, count } from "./dom.js";
import { filter, queue, refresh } from "./queue.js";
import { extractAgain } from "./redo.js";
import { moveOn, settle } from "./review.js";

/** By id, each as it was last seen. */
const selected = new Map();
let lastTicked;

function select(documents, isSelected) {
  for (const each of documents) selected[isSelected ? "set" : "delete"](each.id, each);
  render();
}

function clear() {
  selected.clear();
  render();
}

function tick(id, isRange) {
  const ids = queue.documents.map((each) => each.id);
  if (!ids.includes(id)) return;
  const ends = [id, isRange && ids.includes(lastTicked) ? lastTicked : id].map((each) => ids.indexOf(each));
  lastTicked = id;
  select(queue.documents.slice(Math.min(...ends), Math.max(...ends) + 1), !selected.has(id));
}

function render() {
  const shown = queue.documents.filter(({ id }) => selected.has(id));
  for (const each of shown) selected.set(each.id, each);
  for (const item of $("documents").children) item.querySelector("input").checked = selected.has(item.dataset.id);
  $("select-page").checked = shown.length > 0 && shown.length === queue.documents.length;
  $("select-page").indeterminate = selected.size > 0 && !$("select-page").checked;
  $("bulk").hidden = !selected.size;
  $("bulk-count").textContent = `${selected.size.toLocaleString("en")} selected`;
  $("select-matching").hidden = selected.size >= queue.matching;
  $("select-matching").textContent = `Select all ${queue.matching.toLocaleString("en")}`;
  $("bulk-approve").hidden = ![...selected.values()].some(({ status }) => status === "review");
}

async function approve(documents) {
  const waiting = documents.filter(({ status }) => status === "review");
  const doubtful = waiting.filter((each) => each.validation_errors.length).length;
  const warning = doubtful ? `Failed checks, duplicates or other types among them: ${doubtful}. ` : "";
  const question = `Approve ${count(waiting.length, "document")}?`;
  const consequence = `${warning}Their values are exported and learned from as they stand.`;
  return (await confirmed(question, consequence, "Approve all", "strong")) && applyTo(documents, "approve");
}

async function remove(documents) {
  const question = `Delete ${count(documents.length, "document")}?`;
  const consequence = "The files, their text and their corrections are removed.";
  return (await confirmDeletion(question, consequence)) && applyTo(documents, "delete");
}

/** `action` resolves with what it did, or with nothing if the reviewer thought better of it. */
async function run(action) {
  if (!(await settle())) return;
  await refresh();
  const report = await action([...selected.values()]);
  if (!report) return;
  const hadChosen = selected.has(queue.chosen);
  clear();
  toast(report);
  await (hadChosen ? moveOn(undefined) : refresh());
}

queue.addEventListener("update", render);
queue.addEventListener("filter", clear);
$("documents").addEventListener("click", ({ target, shiftKey }) => {
  if (target.matches("input")) tick(target.closest("li").dataset.id, shiftKey);
});
$("documents").addEventListener("keydown", (event) => {
  if (event.key !== " " || event.target !== $("documents")) return;
  event.preventDefault();
  tick(queue.chosen, event.shiftKey);
});
$("select-page").onchange = (event) => (event.target.checked ? select(queue.documents, true) : clear());
$("select-none").onclick = clear;
$("select-matching").onclick = once($("bulk"), async () => {
  const asked = `${filter()}`;
  const found = await matching(filter());
  if (asked === `${filter()}`) select(found, true);
});
$("bulk-approve").onclick = once($("bulk"), () => run(approve));
$("bulk-extract").onclick = once($("bulk"), () => run(extractAgain));
$("bulk-delete").onclick = once($("bulk"), () => run(remove));
