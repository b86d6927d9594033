// How one value is shown: its control, its confidence, and the notes and choices under it.

import { confidenceTone, h, icon, percent, remark } from "./dom.js";
import { isCorrected, spansOf } from "./record.js";

const YES_OR_NO = [true, false];

export function choicesOf(field) {
  return field.choices.length ? field.choices : field.type === "boolean" ? YES_OR_NO : null;
}

export function buildControl(field) {
  const options = choicesOf(field)?.map((choice, value) => h("option", { value }, written(field, choice)));
  if (options) return h("select", {}, h("option", { value: "" }, "—"), options);
  return h("textarea", { rows: 1, placeholder: "—", spellcheck: false });
}

/** What a leaf's control holds for its value. */
export function controlValue({ field, value }) {
  return value === null ? "" : choicesOf(field) ? `${choicesOf(field).indexOf(value)}` : written(field, value);
}

export function toneOf(leaf) {
  return isCorrected(leaf) ? "corrected" : leaf.found ? confidenceTone(leaf.found.confidence) : "absent";
}

export function hint(leaf) {
  if (isCorrected(leaf)) return `Extracted: ${written(leaf.field, leaf.original)}`;
  return leaf.found ? `${percent(leaf.found.confidence)} confident` : "";
}

/** The confidence of an extracted value, or the way back to it. */
export function badge(leaf, label, edits, isLocked) {
  if (!isCorrected(leaf)) {
    return leaf.found && h("span", { className: `badge ${toneOf(leaf)}` }, percent(leaf.found.confidence));
  }
  if (isLocked) return h("span", { className: "badge corrected", title: hint(leaf) }, "Edited");
  const undo = choice("badge corrected", () => edits.set(leaf, leaf.original), icon("undo"), h("span", {}, "Undo"));
  return Object.assign(undo, { title: hint(leaf), ariaLabel: `Undo ${label}`, tabIndex: -1 });
}

export function chooseAlternative(leaf, alternative, edits) {
  edits.set(leaf, alternative.value, alternative.evidence.length ? spansOf(alternative) : null);
}

/** The runners-up, each on a key. `preview` takes the spans of the one under the pointer. */
export function alternatives(leaf, edits, preview) {
  const buttons = leaf.alternatives?.map((each, index) => {
    const value = written(leaf.field, each.value);
    const parts = [h("kbd", { ariaHidden: "true" }, `Alt ${index + 1}`), h("span", {}, value)];
    return Object.assign(
      choice("", () => chooseAlternative(leaf, each, edits), parts),
      {
        title: `${value} (${percent(each.confidence)} confident)`,
        ariaPressed: each.value === leaf.value,
        ariaKeyShortcuts: `Alt+${index + 1}`,
        tabIndex: -1,
        onpointerenter: () => preview(spansOf(each)),
        onpointerleave: () => preview(null),
      },
    );
  });
  return buttons && h("div", { className: "alternatives", role: "group", ariaLabel: "Other readings" }, "or", buttons);
}

export function refusal(leaf, message, edits) {
  const note = remark("bad", `Not saved. ${message}`);
  const discard = choice("", () => edits.discard(leaf), "Discard", h("kbd", { ariaHidden: "true" }, "Esc"));
  note.append(h("div", { className: "ways" }, discard));
  return note;
}

export function conflict(leaf, mine, edits) {
  const note = remark("unsure", `Someone else has ${leaf.removed ? "removed this row" : "changed this value too"}.`);
  const side = (name, value, onclick) => choice("", onclick, h("small", {}, name), " ", h("span", {}, value));
  const ways = [
    side("Keep theirs", leaf.removed ? "no row" : written(leaf.field, leaf.value), () => edits.discard(leaf)),
    side("Use mine", written(leaf.field, mine.value), () => edits.insist(leaf)),
  ];
  note.append(h("div", { className: "ways sides" }, ways));
  return Object.assign(note, { role: "alert" });
}

/** A button that leaves the keyboard in the form's fields when it is clicked. */
function choice(className, onclick, ...children) {
  return h("button", { className, onclick, onmousedown: (event) => event.preventDefault() }, children);
}

function written(field, value) {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  const inCents = field.kind === "amount" && typeof value === "number" && Number(value.toFixed(2)) === value;
  return inCents ? value.toFixed(2) : `${value ?? "nothing"}`;
}
