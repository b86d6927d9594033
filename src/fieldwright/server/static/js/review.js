// Which document is open, and moving on from it.

import { api, request } from "./api.js";
import { confirmDeletion, toast } from "./dialogs.js";
import { $, fill, h, icon } from "./dom.js";
import { Editor } from "./editor.js";
import { openIntake } from "./intake.js";
import { Layout } from "./layout.js";
import { pickByKeyboard, picker } from "./picking.js";
import { mark, neighbour, queue, refresh, total } from "./queue.js";
import { evidence } from "./record.js";
import { requeue } from "./requeue.js";
import { showDocument } from "./viewer.js";

let editor = null;
/** The version of the chosen document that is on show, or null while it loads. */
let shownVersion = null;
let shownNotice = null;

export const hasUnsavedWork = () => Boolean(editor?.hasUnsavedWork);

export async function approve() {
  const approving = editor;
  const next = neighbour(1) ?? neighbour(-1);
  if (!approving || !(await approving.setStatus("approved")) || approving !== editor) return;
  await moveOn(next);
}

export function startPicking() {
  if (editor?.form.active) pickByKeyboard(evidence(editor.form.active));
}

async function choose(id) {
  if (editor && !(await editor.settle()))
    return toast("An edit is not saved. Try again, or drop it, before you go on.");
  await open(id);
}

async function moveOn(next) {
  await refresh();
  await open(next);
}

async function open(id) {
  const keepFocus = document.activeElement === $("documents");
  [editor, shownVersion] = [null, null];
  mark(id ?? null);
  if (!id) return showIdle();
  $("review").inert = true;
  try {
    const stored = await api("GET", `documents/${id}`);
    const layout = stored.result && new Layout(await (await request("GET", `documents/${id}/layout`)).json());
    if (queue.chosen !== id) return;
    shownVersion = stored.version;
    if (layout) await showRecord(stored, layout, keepFocus);
    else showUnextracted(stored);
  } catch (error) {
    if (queue.chosen !== id) return;
    showNotice(
      "alert",
      "The document cannot be opened",
      error.message,
      action("Try again", () => open(id)),
    );
  }
}

async function showRecord(stored, layout, keepFocus) {
  $("document-name").textContent = stored.name;
  await showDocument(stored.id, layout).catch(reportError);
  if (queue.chosen !== stored.id) return;
  editor = new Editor(stored, () => open(stored.id));
  $("notice").hidden = true;
  $("review").hidden = $("review").inert = false;
  editor.form.begin(!keepFocus && !document.querySelector("dialog[open]"));
}

function showUnextracted({ id, name, version, error }) {
  const remove = h("button", { onclick: () => discard(id, name) }, "Delete");
  if (!error) return showNotice("upload", name, "This document is waiting to be extracted.", remove);
  const retry = async () => {
    await api("PATCH", `documents/${id}`, { version, status: "queued" });
    await moveOn(neighbour(1));
  };
  const retryAll = async () => {
    await requeue({ status: "failed" });
    await moveOn(undefined);
  };
  const all = total(["failed"]) > 1 && h("button", { onclick: retryAll }, "Extract all failed again");
  showNotice("alert", name, error.message, remove, all, action("Extract again", retry));
}

function showIdle() {
  const add = action("Add documents", openIntake);
  if (!queue.schemas.length) {
    showNotice("upload", "Drop documents here", "Their fields are extracted, and the doubtful ones come first.", add);
  } else if (total(["queued", "running"])) {
    showNotice("upload", "Extracting", "The first document opens as soon as it is ready.");
  } else if (total(["review"])) {
    showNotice("left", "Choose a document", "The least confident are at the top of the queue.");
  } else {
    showNotice("check", "Nothing left to review", "Export the approved records, learn from them, or add more.", add);
  }
}

function action(label, onclick) {
  return h("button", { className: "strong", onclick }, label);
}

function showNotice(symbol, heading, text, ...buttons) {
  // Building the same notice again would take the focus from its buttons.
  const notice = [queue.chosen, shownVersion, heading, text].join();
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
  await moveOn(next);
}

async function extractAnyway() {
  const { id, version } = editor.stored;
  await api("PATCH", `documents/${id}`, { version, status: "queued", check_type: false });
  await moveOn(id);
}

/** Open the first document that is ready, and follow one that is being extracted. */
function follow() {
  if (!queue.chosen) return open(queue.documents.find((each) => each.status === "review")?.id);
  const listed = queue.documents.find((each) => each.id === queue.chosen);
  if (editor) {
    const extractedAgain = listed?.version > editor.stored.version && !listed.corrected && !editor.stored.corrected;
    if (extractedAgain && !editor.hasUnsavedWork && !$("review").contains(document.activeElement)) open(queue.chosen);
  } else if (shownVersion && listed?.version !== shownVersion && !$("notice").hidden) {
    open(queue.chosen);
  }
}

queue.addEventListener("choose", (event) => choose(event.detail));
queue.addEventListener("update", follow);
picker.addEventListener("pick", (event) => editor?.pick(event.detail));
picker.addEventListener("leave", () => editor?.form.focus());
$("approve").onclick = approve;
$("extract-anyway").onclick = extractAnyway;
$("reopen").onclick = () => editor.setStatus("review");
$("delete").onclick = () => discard(editor.stored.id, editor.stored.name);
$("documents").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  editor?.form.focus();
});
