// Add files or pasted text. Each file is a row with its state, and they are sent one at a time.

import { request } from "./api.js";
import { toast } from "./dialogs.js";
import { $, count, fill, h, iconButton, offer, remark } from "./dom.js";
import { chosenFiles, droppedFiles } from "./dropping.js";
import { showProgress } from "./progress.js";
import { refresh, showAll } from "./queue.js";
import { editSchema, schemaChoices } from "./schema-editor.js";

const SCHEMA_KEY = "fieldwright-schema";
const NAME_LENGTH = 48;
const FAILS_EVERY_DOCUMENT = ["unknown_schema", "unreachable", "store_unavailable", "disk_full"];
const STATES = {
  ready: ["Ready", "queued"],
  sending: ["Uploading", "running"],
  added: ["Added", "good"],
  duplicate: ["Duplicate", "unsure"],
  failed: ["Not added", "bad"],
};

/** Each is `{ name, state, row }` with a `file` or a `text`, and has a `stop` while it is sent. */
let uploads = [];
/** Whether files are being sent, those that are added meanwhile too. */
let isRunning = false;

export const isUploading = () => isRunning;
const inState = (...states) => uploads.filter((upload) => states.includes(upload.state));

export async function openIntake() {
  if ($("intake").open) return;
  $("intake").showModal();
  if (!isRunning) await offerSchemas(localStorage.getItem(SCHEMA_KEY));
}

async function offerSchemas(wanted) {
  const choices = await schemaChoices();
  offer($("intake-schema"), choices, choices.some(([name]) => name === wanted) ? wanted : "invoice");
  render();
}

function add(found) {
  const mark = ({ name, file }) => [name, file?.size, file?.lastModified].join();
  const listed = new Set(inState("ready", "sending").map(mark));
  for (const each of found.filter((each) => !listed.has(mark(each)))) {
    uploads.push(Object.assign(each, { row: $("uploads").appendChild(h("li")) }));
    setState(each, "ready");
  }
  fill($("intake-errors"), !found.length && remark("unsure", "That folder holds no files."));
  render();
}

function remove(upload) {
  upload.stop?.abort();
  upload.row.remove();
  uploads = uploads.filter((each) => each !== upload);
  render();
}

function setState(upload, state, message) {
  const [label, tone] = STATES[state];
  const force = () => {
    setState(Object.assign(upload, { isForced: true }), "ready");
    return submit([]);
  };
  upload.state = state;
  fill(
    upload.row,
    h("div", {}, h("strong", { title: upload.name }, upload.name), message && h("small", { className: tone }, message)),
    state === "duplicate" && h("button", { type: "button", onclick: force }, "Add anyway"),
    h("span", { className: `badge ${tone}` }, label),
    state !== "added" && iconButton("close", `Remove ${upload.name}`, () => remove(upload)),
  );
}

function render() {
  const [added, left] = [inState("added").length, inState("ready", "sending").length];
  const isDone = uploads.length > 0 && !left && !inState("failed").length && !$("pasted").value;
  $("intake-count").textContent = !uploads.length
    ? ""
    : added
      ? `${added} of ${uploads.length} added`
      : count(uploads.length, "file");
  $("pasted-label").hidden = uploads.length > 0 && !$("pasted").value;
  $("intake-hide").hidden = !isRunning;
  $("intake-cancel").textContent = !left && added ? "Close" : "Cancel";
  $("intake-submit").hidden = isDone;
  $("intake-submit").textContent = !left && inState("failed").length ? "Try again" : "Extract";
  $("intake-submit").disabled = isRunning || !$("intake-schema").value;
  $("intake-schema").disabled = $("intake-new-schema").disabled = isRunning;
  showProgress("upload", isRunning && left && `Uploading, ${count(left, "file")} left`, 1 - left / uploads.length);
}

async function submit(retried) {
  for (const upload of retried) setState(upload, "ready");
  if (isRunning) return;
  isRunning = true;
  localStorage.setItem(SCHEMA_KEY, $("intake-schema").value);
  fill($("intake-errors"));
  render();
  try {
    for (let next; (next = inState("ready")[0]);) await send(next);
  } catch (error) {
    fill($("intake-errors"), remark("bad", error.message));
  }
  isRunning = false;
  render();
  const [isWatched, left] = [$("intake").open, inState("ready", "failed", "duplicate").length];
  if (!left) close();
  else if (!isWatched) toast(`${count(left, "file")} could not be added. Open Add documents to see why.`);
  await (isWatched ? showAll("To review") : refresh());
}

function addPasted() {
  const text = $("pasted").value;
  if (!text.trim()) return;
  const [firstLine] = text.trim().split(/\n|\s{2}/, 1);
  $("pasted").value = "";
  add([{ name: Array.from(firstLine).slice(0, NAME_LENGTH).join(""), text }]);
}

async function send(upload) {
  const { signal } = (upload.stop = new AbortController());
  setState(upload, "sending");
  upload.row.scrollIntoView({ block: "nearest" });
  render();
  try {
    await request("POST", `documents?once=${!upload.isForced}`, await bodyOf(upload), signal);
    setState(upload, "added");
    if (inState("added").length === 1) refresh();
  } catch (error) {
    if (signal.aborted) return;
    const isFatal = FAILS_EVERY_DOCUMENT.includes(error.code);
    setState(upload, error.code === "duplicate_file" ? "duplicate" : "failed", !isFatal && error.message);
    if (isFatal) throw error;
  }
}

async function bodyOf({ name, text, file }) {
  const schema = $("intake-schema").value;
  if (text) return { name, text, schema_name: schema };
  try {
    // `fetch` would blame the network for a file that has gone.
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new Error("It cannot be read, or has changed since it was chosen. Choose it again.");
  }
  const form = new FormData();
  form.set("file", file, name);
  form.set("schema_name", schema);
  form.set("password", $("intake-password").value);
  return form;
}

function close() {
  for (const upload of uploads) upload.stop?.abort();
  uploads = [];
  $("pasted").value = $("intake-password").value = "";
  fill($("uploads"));
  fill($("intake-errors"));
  $("intake").close();
  render();
}

render();
$("open-intake").onclick = openIntake;
$("files").onchange = $("folder").onchange = ({ target }) => {
  add(chosenFiles(target.files));
  target.value = "";
};
$("intake-new-schema").onclick = async () => offerSchemas((await editSchema({})) ?? $("intake-schema").value);
$("intake-cancel").onclick = () => {
  if (isRunning) toast(`Stopped. ${count(inState("added").length, "file")} had been added.`);
  close();
};
// Escape during an upload only hides it. A file chooser that is dismissed sends this event too.
$("intake").oncancel = ({ target }) => void (target === $("intake") && !isRunning && close());
$("intake").onsubmit = (event) => {
  event.preventDefault();
  addPasted();
  if (uploads.length) submit(inState("failed"));
  else fill($("intake-errors"), remark("bad", "Choose a file, or paste some text."));
};

document.ondragover = (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
};
document.ondrop = async (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  add(await droppedFiles(event.dataTransfer));
  await openIntake();
};
