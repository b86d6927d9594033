// The page picture or the text, with marks over the words that values came from.

import { request } from "./api.js";
import { $, fill, h } from "./dom.js";
import { runs } from "./layout.js";

const marks = h("div", { className: "marks" });

/** What is on show. Each word has its `element`. */
export const view = { layout: null, sheets: [], sheet: null, words: [] };

let documentId;
let preferred = [];
let sheets = [];
let index = -1;
let cited = [];
let evidence = [];
let selection = new Set();

export function showDocument(id, layout) {
  [documentId, view.layout, cited, evidence] = [id, layout, [], []];
  $("split").hidden = layout.pageNumbers.length < 2;
  $("views").hidden = !layout.pages.length;
  return showSheets(layout.pages.length ? layout.pages : layout.parts);
}

/** Mark every value lightly and the chosen one strongly. Both are lists of [start, end]. */
export function highlight(all, chosen) {
  if (`${all};${chosen}` === `${cited};${evidence}`) return;
  [cited, evidence] = [all, chosen];
  draw();
}

/** Turn and scroll to the chosen value. */
export async function showEvidence() {
  if (!evidence.length) return;
  // The body of an e-mail has no page, though its attachments do.
  const wanted = holder(preferred) < 0 ? view.layout.parts : preferred;
  if (!touching(evidence).length) await showSheet(wanted, holder(wanted));
  marks.querySelector(".evidence")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

export function select(words) {
  selection = new Set(words);
  draw();
}

export async function turn(distance) {
  if (sheets[index + distance]) await showSheet(sheets, index + distance);
}

export function touching(spans) {
  const first = view.words[0]?.start;
  const near = spans.filter(([start, end]) => end > first && start < view.words.at(-1).end);
  return view.words.filter((word) => near.some(([start, end]) => word.start < end && start < word.end));
}

function holder(among) {
  return among.findIndex((sheet) => sheet.start <= evidence[0]?.[0] && evidence[0][0] < sheet.end);
}

function showSheets(among) {
  preferred = among;
  return showSheet(among, Math.max(0, holder(among)));
}

async function showSheet(among, at) {
  if ((among === sheets && at === index) || !among[at]) return;
  [sheets, index] = [among, at];
  const sheet = sheets[index];
  renderControls(sheet);
  Object.assign(view, { sheets, sheet, words: [] });
  $("sheet").ariaBusy = "true";
  const picture = sheet.page && (await fetchPicture(documentId, sheet.page).catch((error) => error));
  if (sheet !== sheets[index]) return;
  if (picture instanceof Error) {
    await showSheets(view.layout.parts);
    throw picture;
  }
  view.words = view.layout.words(sheet);
  selection = new Set();
  $("sheet").className = picture ? "picture" : "text";
  fill($("sheet"), picture ? [picture, view.words.map(boxedWord)] : flowedWords(sheet), marks);
  $("sheet").ariaBusy = "false";
  $("canvas").scrollTop = 0;
  draw();
}

function renderControls(sheet) {
  $("sheet-pager").hidden = sheets.length < 2;
  $("sheet-label").textContent = sheet.page
    ? `Page ${sheet.page} of ${sheets.at(-1).page}`
    : `Part ${index + 1} of ${sheets.length}`;
  $("sheet-back").disabled = index === 0;
  $("sheet-on").disabled = index === sheets.length - 1;
  $("view-page").ariaPressed = Boolean(sheet.page);
  $("view-text").ariaPressed = !sheet.page;
}

export async function fetchPicture(id, page) {
  // An image element cannot send the key.
  const blob = await (await request("GET", `documents/${id}/pages/${page}`)).blob();
  const picture = h("img", { src: URL.createObjectURL(blob), alt: `Page ${page}`, draggable: false });
  await picture.decode();
  URL.revokeObjectURL(picture.src);
  return picture;
}

function wordElement(word, at) {
  word.element = h("span", { className: "word", "data-index": at }, view.layout.slice(word.start, word.end));
  return word.element;
}

function boxedWord(word, at) {
  place(wordElement(word, at), word.box);
  return word.element;
}

function flowedWords(sheet) {
  const gapBefore = (at) => view.layout.slice(view.words[at - 1]?.end ?? sheet.start, view.words[at].start);
  return view.words.map((word, at) => [gapBefore(at), wordElement(word, at)]);
}

function place(element, [left, top, right, bottom]) {
  element.style.inset = [top, 1 - right, 1 - bottom, left].map((edge) => `${100 * edge}%`).join(" ");
  return element;
}

function draw() {
  const frame = $("sheet").getBoundingClientRect();
  const layers = { cited: new Set(touching(cited)), evidence: new Set(touching(evidence)), selection };
  layers.cited = layers.cited.difference(layers.evidence);
  const drawn = Object.entries(layers).map(([className, words]) =>
    runs(words, view.words)
      .flatMap(lineBoxes)
      .map(([left, top, right, bottom]) => {
        const [x, y] = [(edge) => (edge - frame.left) / frame.width, (edge) => (edge - frame.top) / frame.height];
        return place(h("mark", { className }), [x(left), y(top), x(right), y(bottom)]);
      }),
  );
  fill(marks, drawn);
}

/** One box on the screen for each line of a run, which may wrap in the text view. */
function lineBoxes(run) {
  const boxes = [];
  for (const { left, top, right, bottom } of run.map((word) => word.element.getBoundingClientRect())) {
    const last = boxes.at(-1);
    if (!last || top >= last[3]) boxes.push([left, top, right, bottom]);
    else
      boxes[boxes.length - 1] = [
        Math.min(last[0], left),
        Math.min(last[1], top),
        Math.max(last[2], right),
        Math.max(last[3], bottom),
      ];
  }
  return boxes;
}

new ResizeObserver(draw).observe($("sheet"));
$("sheet-back").onclick = () => turn(-1);
$("sheet-on").onclick = () => turn(1);
$("view-page").onclick = () => showSheets(view.layout.pages);
$("view-text").onclick = () => showSheets(view.layout.parts);
$("zoom").onclick = () => {
  $("zoom").ariaPressed = $("canvas").classList.toggle("zoomed");
  marks.querySelector(".evidence")?.scrollIntoView({ block: "center", inline: "center" });
};
$("divider").onpointerdown = (event) => {
  event.preventDefault();
  $("divider").setPointerCapture(event.pointerId);
};
$("divider").onpointermove = ({ pointerId, clientX }) => {
  if (!$("divider").hasPointerCapture(pointerId)) return;
  $("review").style.setProperty("--record-width", `${innerWidth - clientX}px`);
};
