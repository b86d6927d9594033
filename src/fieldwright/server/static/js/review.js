// Which document is open, and moving on from it.

import { api, request } from "./api.js";
import { applyTo, matching } from "./batches.js";
import { confirmDeletion, once, toast } from "./dialogs.js";
import { $, count, fill, h, icon, remark } from "./dom.js";
import { Editor } from "./editor.js";
import { openIntake } from "./intake.js";
import { Layout } from "./layout.js";
import { pickByKeyboard, picker } from "./picking.js";
import { mark, neighbour, queue, refresh, showAll, total } from "./queue.js";
import { evidence } from "./record.js";
import { merge, split } from "./regrouping.js";
import { showDocument } from "./viewer.js";

const QUIET_MILLISECONDS = 300;

const LOCKS = ["locked_document", "wrong_password"];

let editor = null;
/** When a key last approved a document, or was typed into a form that could not take it. */
let lastStrayKey = -Infinity;
/** The version of the chosen document that is on show, or null while it loads. */
let shownVersion = null;
let unextracted = null;
let shownNotice = null;
let latestOpening = 0;
let wasButton = false;

export const hasUnsavedWork = () => Boolean(editor && !editor.edits.isSaved);

/** Whether every edit to the open document is saved, once that has been tried. */
export const settle = async () => !editor || (await editor.settle());

/** The document on show, if it is a record or one that failed. */
export const openDocument = () => editor?.stored ?? unextracted;

export async function approve() {
  const approving = editor;
  const next = neighbour(1) ?? neighbour(-1);
  if (!approving || !(await approving.approve()) || approving !== editor) return;
  await moveOn(next);
}

export function startPicking() {
  if (editor?.form.active) pickByKeyboard(evidence(editor.form.active));
}

async function choose(id) {
  if (!(await settle())) return showAddress(queue.chosen);
  await open(id);
}

/** Each document has an address, which Back and a reload return to. */
function showAddress(id) {
  if (location.hash.slice(1) === (id ?? "")) return;
  history[location.hash ? "pushState" : "replaceState"](null, "", id ? `#${id}` : location.href.split("#")[0]);
}

function addressed() {
  return location.hash.match(/^#([\da-f-]{36})$/)?.[1];
}

export async function moveOn(next) {
  await refresh();
  await open(next ?? firstReady());
}

function firstReady() {
  return queue.documents.find((each) => each.status === "review")?.id;
}

async function open(id) {
  const keepFocus = document.activeElement === $("documents");
  editor?.edits.close();
  [editor, shownVersion, unextracted] = [null, null, null];
  const turn = ++latestOpening;
  mark(id ?? null);
  showAddress(id);
  if (!id) return showIdle();
  $("review").inert = true;
  try {
    const stored = await api("GET", `documents/${id}`);
    const layout = stored.result && new Layout(await (await request("GET", `documents/${id}/layout`)).json());
    if (turn !== latestOpening) return;
    shownVersion = stored.version;
    if (layout) await showRecord(stored, layout, keepFocus, turn);
    else showUnextracted(stored);
  } catch (error) {
    if (turn !== latestOpening) return;
    if (error.code === "not_found") return showDeleted();
    showNotice(
      "alert",
      "The document cannot be opened",
      error.message,
      action("Try again", () => open(id)),
    );
  }
}

async function showRecord(stored, layout, keepFocus, turn) {
  $("document-name").textContent = stored.name;
  await showDocument(stored.id, layout).catch(reportError);
  // Keys that were meant for the last document must not land in this one.
  while (performance.now() - lastStrayKey < QUIET_MILLISECONDS) await new Promise(requestAnimationFrame);
  if (turn !== latestOpening) return;
  editor = new Editor(stored);
  editor.edits.addEventListener("saved", refresh);
  editor.edits.addEventListener("outdated", () => open(stored.id));
  $("notice").hidden = true;
  $("review").hidden = $("review").inert = false;
  editor.form.begin(!keepFocus && !document.querySelector("dialog[open], #search:focus"));
}

function showUnextracted(stored) {
  const { id, name, version, error } = (unextracted = stored);
  const remove = h("button", { onclick: () => discard(id, name) }, "Delete");
  if (!error) return showNotice("upload", name, "This document opens as soon as it is extracted.", remove);
  const retry = async (more) => {
    await api("PATCH", `documents/${id}`, { version, status: "queued", ...more });
    await moveOn(id);
  };
  if (LOCKS.includes(error.code)) {
    const text = "This PDF is locked. It is kept unlocked once you give its password, which is not stored.";
    return showNotice("lock", name, text, passwordForm(retry), remove);
  }
  const retryAll = async () => {
    await applyTo(await matching({ status: "failed" }), "extract");
    await moveOn(undefined);
  };
  const all = total(["failed"]) > 1 && h("button", { onclick: retryAll }, "Extract all failed again");
  showNotice(
    "alert",
    name,
    error.message,
    remove,
    all,
    action("Extract again", () => retry()),
  );
}

function passwordForm(retry) {
  const input = h("input", {
    type: "password",
    required: true,
    autocomplete: "off",
    placeholder: "Password",
    ariaLabel: "PDF password",
  });
  const unlock = action("Unlock", null);
  const refusal = h("output", { role: "alert" });
  const refuse = ({ message }) => {
    fill(refusal, remark("bad", message));
    input.select();
  };
  return h(
    "form",
    { onsubmit: once(unlock, () => retry({ password: input.value }).catch(refuse)) },
    input,
    unlock,
    refusal,
  );
}

function showDeleted() {
  const next = h("button", { onclick: () => moveOn(undefined) }, "Go on");
  showNotice("bin", "This document is gone", "It was deleted, or merged into another.", next);
}

function showIdle() {
  const add = action("Add documents", openIntake);
  if (!queue.schemas.length) {
    showNotice("upload", "Drop documents here", "Their fields are extracted, and the doubtful ones come first.", add);
  } else if (total(["queued", "running"])) {
    showNotice("upload", "Extracting", "The first document opens as soon as it is ready.");
  } else if (total(["review"])) {
    showNotice("left", "Choose a document", "Pick one from the queue.");
  } else if (total(["failed"])) {
    const heading = `${count(total(["failed"]), "document")} could not be read`;
    showNotice("alert", heading, "No other document is waiting for review.", action("See why", showFailed));
  } else {
    showNotice("check", "Nothing left to review", "Export the approved records, learn from them, or add more.", add);
  }
}

async function showFailed() {
  await showAll("Failed");
  await open(queue.documents[0]?.id);
}

function action(label, onclick) {
  return h("button", { className: "strong", onclick }, label);
}

function showNotice(symbol, heading, text, ...buttons) {
  // Building the same notice again would take the focus from its buttons.
  const notice = [queue.chosen, shownVersion, heading, text].join();
  $("review").inert = false;
  if (notice === shownNotice && !$("notice").hidden) return;
  shownNotice = notice;
  fill($("notice"), icon(symbol), h("h2", {}, heading), h("p", {}, text), h("div", {}, buttons));
  $("notice").hidden = false;
  $("review").hidden = true;
}

async function discard(id, name) {
  if (!(await confirmDeletion(`Delete ${name}?`, "The file, its text and its corrections are removed."))) return;
  const next = neighbour(1) ?? neighbour(-1);
  await request("DELETE", `documents/${id}`);
  editor?.edits.forget();
  await moveOn(next);
}

async function extractAnyway() {
  const { id, version } = editor.stored;
  await api("PATCH", `documents/${id}`, { version, status: "queued", check_type: false });
  await moveOn(id);
}

async function regroup(how) {
  const id = (await editor.settle()) && (await how(editor.stored));
  if (id) await moveOn(id);
}

/** Open the first document that is ready, and follow what happens to the open one elsewhere. */
function follow() {
  if (!queue.chosen) return open(addressed() ?? firstReady());
  const listed = queue.documents.find((each) => each.id === queue.chosen);
  if (editor) {
    // The queue says when the server cannot be reached.
    if (!listed || listed.version > editor.stored.version) editor.edits.load().catch(() => {});
  } else if (shownVersion && listed?.version !== shownVersion && !$("notice").hidden && !$("review").inert) {
    open(queue.chosen);
  }
}

/** The browser's own undo comes first in a field that is being typed in. */
function press(event) {
  const { key, ctrlKey, metaKey, shiftKey, repeat, target } = event;
  const isCommand = ctrlKey || metaKey;
  // A held key must not press the button that it has just reached.
  if (repeat && key === "Enter" && target.matches("button")) event.preventDefault();
  const isElsewhere = target.closest("dialog, input, textarea") && !$("review").contains(target);
  if (isElsewhere) return;
  const isStray = isCommand ? key === "Enter" : key.length === 1 && (!editor || editor.isLocked);
  if (isStray) lastStrayKey = performance.now();
  const direction = isCommand && { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
  if (!direction || !editor || editor.edits.drafts.has(editor.form.active?.id)) return;
  event.preventDefault();
  editor.step(direction);
}

/** The second click of a double one lands on whatever has taken the first one's place, such as the next row. */
function dropSecondClick(event) {
  if (event.detail < 2) wasButton = Boolean(event.target.closest("#form button, .record footer button"));
  if (event.detail < 2 || !wasButton) return;
  event.preventDefault();
  event.stopPropagation();
}

for (const type of ["mousedown", "click"]) $("review").addEventListener(type, dropSecondClick, { capture: true });
addEventListener("keydown", press);
addEventListener("focus", () => refresh());
addEventListener("hashchange", () => addressed() !== queue.chosen && choose(addressed()));
queue.addEventListener("choose", (event) => choose(event.detail));
queue.addEventListener("update", follow);
picker.addEventListener("pick", (event) => editor?.pick(event.detail));
picker.addEventListener("leave", () => editor?.form.focus());
$("approve").onclick = approve;
$("undo").onclick = () => editor.step("undo");
$("redo").onclick = () => editor.step("redo");
$("split").onclick = () => regroup(split);
$("merge").onclick = () => regroup(merge);
$("extract-anyway").onclick = extractAnyway;
$("reopen").onclick = () => editor.reopen();
$("delete").onclick = () => discard(editor.stored.id, editor.stored.name);
$("documents").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  editor?.form.focus();
});
