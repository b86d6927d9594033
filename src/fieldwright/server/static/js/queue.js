// The list of documents, kept in step with the server.

import { api } from "./api.js";
import { $, count, fill, h, offer, title } from "./dom.js";
import { entry } from "./entries.js";
import { showProgress } from "./progress.js";

const TABS = { "To review": ["review", "running", "queued"], Approved: ["approved"], Failed: ["failed"] };
const VIEW_KEY = "fieldwright-view";
const PAGE = 100;
const BUSY_MILLISECONDS = 800;
const IDLE_MILLISECONDS = 5000;
const TYPING_MILLISECONDS = 200;

/** It sends `choose` with a document's id, `update` after each answer from the server, and `filter` when that changes. */
export const queue = Object.assign(new EventTarget(), { documents: [], matching: 0, schemas: [], chosen: null });

/** What is listed, which a reload keeps. */
const view = { tab: "To review", schema: "", search: "", sort: "priority", offset: 0 };
/** The id of the first document of the next page. */
let beyond;
/** Where the chosen document stood, so that moving on starts from there even if a correction has moved it. */
let place = null;
let shown = "";
let latestRequest = 0;
let latestLoad;
let timer;
let typingTimer;
let mostPending = 0;

/** Resolves once the list is as new as this call, even if a later call has overtaken it. */
export function refresh() {
  return (latestLoad = load(++latestRequest));
}

async function load(thisRequest) {
  const query = new URLSearchParams([...filter(), ["sort", view.sort], ["limit", PAGE + 1], ["offset", view.offset]]);
  clearTimeout(timer);
  try {
    const answer = await api("GET", `documents?${query}`);
    if (thisRequest !== latestRequest) return await latestLoad;
    if (view.schema && !answer.schemas.some((use) => use.schema_id === view.schema)) return await show({ schema: "" });
    if (view.offset && !answer.documents.length) return await turn(answer.total > PAGE ? -1 : -Infinity);
    Object.assign(queue, {
      documents: answer.documents.slice(0, PAGE),
      matching: answer.total,
      schemas: answer.schemas,
    });
    beyond = answer.documents[PAGE]?.id;
    render(answer);
    queue.dispatchEvent(new Event("update"));
  } catch (error) {
    showProgress("server", error.message);
  } finally {
    const pause = total(["queued", "running"]) ? BUSY_MILLISECONDS : IDLE_MILLISECONDS;
    if (thisRequest === latestRequest) timer = setTimeout(refresh, pause);
  }
}

/** The query for what is listed, on all its pages. */
export function filter() {
  const pairs = [
    ...TABS[view.tab].map((status) => ["status", status]),
    ["schema_id", view.schema],
    ["search", view.search],
  ];
  return pairs.filter(([, value]) => value);
}

/** The number of documents in these states, of one schema or of all. */
export function total(statuses, schemaId) {
  const uses = queue.schemas.filter((use) => !schemaId || use.schema_id === schemaId);
  return sum(uses.flatMap((use) => statuses.map((status) => use.counts[status])));
}

/** The schemas in the store as options of a select. */
export function schemaOptions() {
  return queue.schemas.map((use) => [use.schema_id, title(use.label)]);
}

/** What to call a document's schema. Several names may share one id, and several ids one name. */
export function schemaLabel({ schema_id: id, schema_name: name }) {
  return title(queue.schemas.find((use) => use.schema_id === id && use.schema_name === name)?.label ?? name);
}

export function approvedBySchema() {
  return schemaOptions().map(([id, label]) => [id, `${label} (${total(["approved"], id)} approved)`]);
}

export function mark(id) {
  if (id !== queue.chosen) {
    place = null;
    $(`document-${id}`)?.scrollIntoView({ block: "nearest" });
  }
  queue.chosen = id;
  const index = queue.documents.findIndex((each) => each.id === id);
  const isFailing = queue.documents[index]?.validation_errors.some(({ code }) => code !== "duplicate");
  if (index >= 0 && (place?.isFailing ?? isFailing) === isFailing) place = { index, isFailing };
  $("documents").setAttribute("aria-activedescendant", `document-${id}`);
  for (const item of $("documents").children) item.ariaSelected = item.dataset.id === id;
}

/** The id of the document after (1) or before (-1) the chosen one. */
export function neighbour(direction) {
  const others = [...queue.documents.map(({ id }) => id), beyond].filter((id) => id !== queue.chosen);
  return others[(place?.index ?? 0) + Math.min(0, direction)];
}

export async function step(direction) {
  let id = neighbour(direction);
  if (id && id === beyond) await turn(1);
  else if (!id && direction < 0 && view.offset) id = await turn(-1).then(() => queue.documents.at(-1)?.id);
  if (id) choose(id);
}

/** A tab without any filter. */
export function showAll(tab) {
  $("search").value = "";
  return show({ tab, schema: "", search: "" });
}

function show(changes) {
  const before = `${filter()}`;
  Object.assign(view, { offset: 0 }, changes);
  sessionStorage.setItem(VIEW_KEY, JSON.stringify(view));
  place = null;
  $("documents").scrollTop = 0;
  if (`${filter()}` !== before) queue.dispatchEvent(new Event("filter"));
  return refresh();
}

const turn = (pages) => show({ offset: Math.max(0, view.offset + pages * PAGE) });
const search = () => show({ search: $("search").value.trim() });
const sum = (numbers) => numbers.reduce((sum, each) => sum + each, 0);

function choose(id) {
  queue.dispatchEvent(new CustomEvent("choose", { detail: id }));
}

function render(answer) {
  showProgress("server", null);
  const state = JSON.stringify([view, answer]);
  if (state === shown) return mark(queue.chosen);
  shown = state;
  offer($("queue-schema"), [["", "All schemas"], ...schemaOptions()], view.schema);
  for (const button of $("tabs").children) {
    button.ariaPressed = button.name === view.tab;
    button.lastChild.textContent = sum(TABS[button.name].map((status) => answer.counts[status])).toLocaleString("en");
  }
  const isMixed = queue.schemas.length > 1 && !view.schema;
  fill(
    $("documents"),
    queue.documents.map((each) => entry(each, isMixed && schemaLabel(each))),
  );
  mark(queue.chosen);
  const elsewhere = sum(Object.values(answer.counts)) ? "in this tab" : "";
  $("queue-empty").hidden = queue.documents.length > 0;
  $("queue-empty").textContent = view.search ? `Nothing ${elsewhere} matches “${view.search}”.` : "No documents here.";
  renderPager();
  renderProgress();
}

function renderPager() {
  const [first, last, all] = [view.offset + 1, view.offset + queue.documents.length, queue.matching].map((number) =>
    number.toLocaleString("en"),
  );
  $("queue-pager").hidden = queue.matching <= PAGE;
  $("queue-range").textContent = `${first}–${last} of ${all}`;
  $("queue-back").disabled = view.offset === 0;
  $("queue-on").disabled = !beyond;
}

function renderProgress() {
  const pending = total(["queued", "running"]);
  mostPending = pending && Math.max(mostPending, pending);
  showProgress("extraction", pending && `Extracting ${count(pending, "document")}`, 1 - pending / mostPending);
}

Object.assign(view, JSON.parse(sessionStorage.getItem(VIEW_KEY)));
fill(
  $("tabs"),
  Object.keys(TABS).map((tab) => h("button", { name: tab, onclick: () => show({ tab }) }, tab, h("b"))),
);
$("queue-sort").value = view.sort;
$("queue-sort").onchange = (event) => show({ sort: event.target.value });
$("queue-schema").onchange = (event) => show({ schema: event.target.value });
$("queue-back").onclick = () => turn(-1);
$("queue-on").onclick = () => turn(1);
$("search").value = view.search;
$("search").oninput = () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(search, TYPING_MILLISECONDS);
};
$("search").onkeydown = async (event) => {
  if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.isComposing) return;
  clearTimeout(typingTimer);
  await search();
  if (!queue.documents.length) return;
  $("documents").focus();
  choose(queue.documents[0].id);
};
$("documents").onclick = ({ target }) => {
  if (target.closest("li") && !target.matches("input")) choose(target.closest("li").dataset.id);
};
$("documents").onkeydown = (event) => {
  const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!direction || event.altKey) return;
  event.preventDefault();
  step(direction);
};
