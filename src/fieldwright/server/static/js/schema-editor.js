// Write a schema in a form or as code, with a preview of its fields.

import { api } from "./api.js";
import { applyTo, matching } from "./batches.js";
import { ask, confirmed, once, toast } from "./dialogs.js";
import { $, count, fill, h, remark, title } from "./dom.js";
import { stringify } from "./json.js";
import { refresh, total } from "./queue.js";
import { fieldRows, typeName } from "./schema-fields.js";

const TYPING_MILLISECONDS = 400;
const MOST_SAMPLES = 3;

/** The schema as it was opened, and the document to try it on. */
let original, sample;
/** The form, or null while the code is shown. */
let form;
let isChanged;
let latestPreview = 0;
let timer;

export const fetchSchema = (name) => api("GET", `schemas/${encodeURIComponent(name)}`);

/** Every schema as an option of a select. */
export async function schemaChoices() {
  return (await api("GET", "schemas")).available_schemas.map((name) => [name, title(name)]);
}

/** Resolves with the name that it was saved under, or null. One that is not a saved schema is copied. */
export async function editSchema(shown, document, isDraft = false) {
  [original, sample, isChanged] = [shown, document, false];
  const waiting = shown.version ? total(["review"], shown.schema_id) : 0;
  $("schema-editor-title").textContent = shown.version ? "Edit schema" : "New schema";
  $("schema-title").value = shown.version ? shown.name : "";
  $("schema-try").hidden = !document;
  $("schema-redo").checked = false;
  $("schema-redo-label").hidden = !waiting;
  $("schema-redo-label").lastChild.textContent = `Extract its ${count(waiting, "unreviewed document")} again`;
  fill($("schema-errors"));
  fill($("schema-preview"));
  showForm(shown.schema ?? { type: "object" });
  preview(isDraft);
  return (await ask($("schema-editor"))) || null;
}

export async function draftSchema(document) {
  return editSchema(await api("POST", `documents/${document.id}/draft-schema`), document, true);
}

/** A JSON Schema from the form, the code as it is, or nothing while there is no field. */
function written() {
  if (!form) return $("schema-text").value.trim();
  const json = form.read();
  return Object.keys(json.properties).length || json.$ref || json.allOf || json.additionalProperties ? json : "";
}

async function asJson() {
  const schema = written();
  return schema && !form ? (await api("POST", "schema-preview", { schema })).schema : schema;
}

function showForm(json) {
  form = json && fieldRows(json);
  fill($("schema-fields"), form?.elements);
  $("schema-as-form").ariaPressed = $("schema-text").hidden = Boolean(form);
  $("schema-as-text").ariaPressed = $("schema-fields").hidden = !form;
}

async function preview(isTried = false) {
  const turn = ++latestPreview;
  clearTimeout(timer);
  let content;
  try {
    const schema = written();
    const answer = schema && (await api("POST", "schema-preview", { schema, document: isTried ? sample.id : null }));
    content = answer
      ? outline(answer.outline, answer.data && [answer.data])
      : h("small", {}, "Its fields appear here.");
  } catch (error) {
    content = remark("bad", error.message);
  }
  if (turn === latestPreview) fill($("schema-preview"), content);
}

/** With `records`, each field also has its first few values in them. */
function outline(fields, records) {
  const item = (field) => {
    const { children } = field.item ?? field;
    const values = records?.flatMap((record) => record?.[field.name] ?? []);
    const listed = values?.slice(0, MOST_SAMPLES).join(" · ") + (values?.length > MOST_SAMPLES ? " …" : "");
    const found = values && h("p", { className: values.length ? "" : "absent" }, values.length ? listed : "Not found");
    return h(
      "li",
      {},
      title(field.name),
      h("small", {}, typeName(field)),
      children.length ? outline(children, values) : found,
    );
  };
  return h("ul", {}, fields.map(item));
}

async function save() {
  const [json, name] = [await asJson(), $("schema-title").value.trim()];
  if (!json) throw new Error("Add at least one field.");
  const { version, schema_id: id } = original;
  const body = { name, schema: { ...json, title: name } };
  if (version) await api("PUT", `schemas/${encodeURIComponent(original.name)}`, { ...body, version });
  else await api("POST", "schemas", body);
  $("schema-editor").close(name);
  if ($("schema-redo").checked) {
    const own = (await matching({ status: "review", schema_id: id })).filter((each) => each.schema_name === name);
    toast(await applyTo(own, "extract", { schema_name: name }));
  }
  await refresh();
}

async function cancel(event) {
  event.preventDefault();
  if (!isChanged || (await confirmed("Discard your changes?", "The schema is not saved.", "Discard")))
    $("schema-editor").close();
}

function reporting(action) {
  return async () => {
    fill($("schema-errors"));
    await action().catch((error) =>
      $("schema-editor").open ? fill($("schema-errors"), remark("bad", error.message)) : toast(error.message),
    );
  };
}

$("schema-editor").oninput = ({ target }) => {
  isChanged = true;
  if (!target.closest("#schema-fields, #schema-text")) return;
  clearTimeout(timer);
  timer = setTimeout(preview, TYPING_MILLISECONDS);
};
$("schema-as-form").onclick = reporting(async () => form || showForm((await asJson()) || { type: "object" }));
$("schema-as-text").onclick = reporting(async () => {
  if (!form) return;
  $("schema-text").value = written() && stringify(written(), 2);
  showForm(null);
});
$("schema-try").onclick = once($("schema-try"), () => preview(true));
$("schema-editor").onsubmit = once($("schema-save"), reporting(save));
$("schema-editor").oncancel = $("schema-cancel").onclick = cancel;
// Enter in a row would otherwise save a schema that is half written.
$("schema-fields").onkeydown = (event) => {
  if (event.key !== "Enter" || !event.target.matches("input") || event.isComposing) return;
  event.preventDefault();
  const row = event.target.closest("li");
  if (row.nextSibling) row.nextSibling.firstChild.focus();
  else row.parentNode.nextSibling.click();
};
