// One row of the queue.

import { confidenceTone, count, h, icon, percent, title } from "./dom.js";

const STATES = { queued: "Waiting", running: "Reading", failed: "Failed" };
const NO_RECORD = { duplicate: "Duplicate", wrong_document_type: "Another type" };

export function entry(summary, schemaLabel) {
  const { id, name, part, error, key_values: keyValues, validation_errors: errors } = summary;
  const problems = errors.filter(({ code }) => !NO_RECORD[code]);
  const pairs = Object.entries(keyValues);
  const [first, ...middle] = pairs.map(([, text]) => text);
  const last = middle.length > 1 && middle.pop();
  const legend = pairs.map(([field, text]) => `${title(field)}: ${text}`).join("\n");
  return h(
    "li",
    { id: `document-${id}`, role: "option", "data-id": id },
    h("input", { type: "checkbox", tabIndex: -1, ariaLabel: `Select ${name}` }),
    h("strong", { title: name }, name),
    badge(summary),
    first && h("small", { className: "values", title: legend }, h("span", {}, first), last && h("span", {}, last)),
    h(
      "small",
      { title: error?.message ?? legend },
      error && h("span", { className: "failing" }, error.message.split(". ")[0]),
      errors.map(({ code }) => NO_RECORD[code] && h("span", { className: "failing" }, NO_RECORD[code])),
      problems.length > 0 && h("span", { className: "failing" }, count(problems.length, "failed check")),
      summary.corrected && h("span", {}, "Corrected"),
      middle.map((text) => h("span", {}, text)),
      part && h("span", { title: part.attachment ?? "" }, `${part.index} of ${part.count}`),
      schemaLabel && h("span", {}, schemaLabel),
    ),
  );
}

function badge({ status, confidence, approved_unread: isUnread }) {
  const made = (tone, hint, ...content) => h("span", { className: `badge ${tone}`, title: hint }, content);
  if (STATES[status]) return made(status, "", STATES[status]);
  if (isUnread) return made("good", "Approved unread", icon("bolt"), "Auto");
  if (status === "approved") return made("good", "Approved", icon("check"));
  return made(confidenceTone(confidence), "Confidence", percent(confidence));
}
