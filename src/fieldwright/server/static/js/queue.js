// The list of documents, kept in step with the server.

import { api } from "./api.js";
import { $, confidenceTone, count, fill, h, icon, offer, percent, title } from "./dom.js";
import { showProgress } from "./progress.js";

const TABS = { "To review": ["review", "running", "queued"], Approved: ["approved"], Failed: ["failed"] };
const STATES = { queued: "Waiting", running: "Reading", failed: "Failed" };
const NO_RECORD = { duplicate: "Duplicate", wrong_document_type: "Another type" };
const PAGE = 100;
const BUSY_MILLISECONDS = 800;
const IDLE_MILLISECONDS = 5000;

/** It sends `choose` with a document's id, and `update` after each answer from the server. */
export const queue = Object.assign(new EventTarget(), { documents: [], schemas: [], chosen: null });

let tab = "To review";
let offset = 0;
let shown = "";
let latestRequest = 0;
let timer;
let mostPending = 0;

export async function refresh() {
  const thisRequest = ++latestRequest;
  const query = new URLSearchParams([
    ...TABS[tab].map((status) => ["status", status]),
    ["limit", PAGE],
    ["offset", offset],
  ]);
  if ($("queue-schema").value) query.set("schema_id", $("queue-schema").value);
  try {
    const answer = await api("GET", `documents?${query}`);
    if (thisRequest !== latestRequest) return;
    if (offset && !answer.documents.length) return await turn(-1);
    Object.assign(queue, { documents: answer.documents, schemas: answer.schemas });
    render(answer);
    queue.dispatchEvent(new Event("update"));
  } catch (error) {
    showProgress("server", error.message);
  } finally {
    clearTimeout(timer);
    timer = setTimeout(refresh, total(["queued", "running"]) ? BUSY_MILLISECONDS : IDLE_MILLISECONDS);
  }
}

/** The number of documents in these states, of one schema or of all. */
export function total(statuses, schemaId) {
  const uses = queue.schemas.filter((use) => !schemaId || use.schema_id === schemaId);
  return uses.flatMap((use) => statuses.map((status) => use.counts[status])).reduce((sum, each) => sum + each, 0);
}

/** The schemas in the store as options of a select, each with its number of approved documents. */
export function approvedBySchema() {
  return queue.schemas.map((use) => [use.schema_id, `${title(use.schema_name)} (${use.counts.approved} approved)`]);
}

export function mark(id) {
  queue.chosen = id;
  $("documents").setAttribute("aria-activedescendant", `document-${id}`);
  for (const item of $("documents").children) item.ariaSelected = item.id === `document-${id}`;
}

/** The id of the document that is `distance` places from the chosen one. */
export function neighbour(distance) {
  return queue.documents[queue.documents.findIndex((each) => each.id === queue.chosen) + distance]?.id;
}

export function step(distance) {
  const id = neighbour(distance);
  if (id) choose(id);
}

export function showWaiting() {
  $("queue-schema").value = "";
  return showTab("To review");
}

function showTab(name) {
  [tab, offset] = [name, 0];
  return refresh();
}

function turn(pages) {
  offset = Math.max(0, offset + pages * PAGE);
  return refresh();
}

function choose(id) {
  $(`document-${id}`).scrollIntoView({ block: "nearest" });
  queue.dispatchEvent(new CustomEvent("choose", { detail: id }));
}

function render(answer) {
  showProgress("server", null);
  const state = JSON.stringify([tab, offset, answer]);
  if (state === shown) return;
  shown = state;
  const schemas = queue.schemas.map((use) => [use.schema_id, title(use.schema_name)]);
  offer($("queue-schema"), [["", "All schemas"], ...schemas]);
  for (const button of $("tabs").children) {
    button.ariaPressed = button.name === tab;
    button.lastChild.textContent = total(TABS[button.name], $("queue-schema").value).toLocaleString("en");
  }
  fill($("documents"), queue.documents.map(entry));
  mark(queue.chosen);
  $("queue-empty").hidden = queue.documents.length > 0;
  renderPager(answer.total);
  renderProgress();
}

function renderPager(matching) {
  $("queue-pager").hidden = matching <= PAGE;
  $("queue-range").textContent = `${offset + 1}–${offset + queue.documents.length} of ${matching}`;
  $("queue-back").disabled = offset === 0;
  $("queue-on").disabled = offset + PAGE >= matching;
}

function renderProgress() {
  const pending = total(["queued", "running"]);
  mostPending = pending && Math.max(mostPending, pending);
  showProgress("extraction", pending && `Extracting ${count(pending, "document")}`, 1 - pending / mostPending);
}

function entry(summary) {
  const { id, name, status, confidence, part, validation_errors: errors } = summary;
  const problems = errors.filter(({ code }) => !NO_RECORD[code]);
  const badge = STATES[status]
    ? h("span", { className: `badge ${status}` }, STATES[status])
    : h("span", { className: `badge ${confidenceTone(confidence)}`, title: "Confidence" }, percent(confidence));
  return h(
    "li",
    { id: `document-${id}`, role: "option", onclick: () => choose(id) },
    h("strong", { title: name }, name),
    status === "approved" ? h("span", { className: "badge good", ariaLabel: "Approved" }, icon("check")) : badge,
    h(
      "small",
      {},
      h("span", {}, title(summary.schema_name)),
      part && h("span", { title: part.attachment ?? "" }, `${part.index} of ${part.count}`),
      errors.map(({ code }) => NO_RECORD[code] && h("span", { className: "failing" }, NO_RECORD[code])),
      summary.corrected && h("span", {}, "Corrected"),
      problems.length > 0 && h("span", { className: "failing" }, count(problems.length, "failed check")),
    ),
  );
}

fill(
  $("tabs"),
  Object.keys(TABS).map((name) => h("button", { name, onclick: () => showTab(name) }, name, h("b"))),
);
$("queue-schema").onchange = () => showTab(tab);
$("queue-back").onclick = () => turn(-1);
$("queue-on").onclick = () => turn(1);
$("documents").onkeydown = (event) => {
  const distance = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!distance || event.altKey) return;
  event.preventDefault();
  step(distance);
};
