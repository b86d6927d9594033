// Extract documents again, under their schema or another.

import { api } from "./api.js";
import { applyTo } from "./batches.js";
import { ask, once, toast } from "./dialogs.js";
import { $, count, offer } from "./dom.js";
import { schemaLabel } from "./queue.js";
import { moveOn, openDocument, settle } from "./review.js";
import { draftSchema, editSchema, fetchSchema, schemaChoices } from "./schema-editor.js";

/** Resolves with a sentence on what was done, or with nothing if the reviewer thought better of it. */
export async function extractAgain(documents, schemaName = "") {
  const only = documents.length === 1 && documents[0];
  const reviewed = documents.filter((each) => each.corrected || (each.status === "approved" && !each.approved_unread));
  const choose = async (name) => {
    const kept = only ? `${schemaLabel(only)}, as now` : "Keep each document’s schema";
    if (name !== null) offer($("redo-schema"), [["", kept], ...(await schemaChoices())], name);
  };
  const chosen = async () => {
    if ($("redo-schema").value) return fetchSchema($("redo-schema").value);
    const own = await api("GET", `documents/${only.id}/schema`);
    const saved = await fetchSchema(own.name).catch(() => null);
    return saved?.schema_id === own.schema_id ? saved : own;
  };
  await choose(schemaName);
  $("redo-title").textContent = `Extract ${only ? only.name : count(documents.length, "document")} again`;
  $("redo-tools").hidden = !only;
  $("redo-edit").onclick = once($("redo-edit"), async () => choose(await editSchema(await chosen(), only)));
  $("redo-draft").onclick = once($("redo-draft"), async () => choose(await draftSchema(only)));
  $("redo-loss").hidden = !reviewed.length;
  $("redo-loss").lastChild.textContent = only
    ? "Discard its corrections and approval"
    : `Include the ${reviewed.length} corrected or approved, and discard that work`;
  Object.assign($("redo-discard"), { checked: false, required: reviewed.length === documents.length });
  if ((await ask($("redo-dialog"))) !== "yes") return null;
  const options = { schema_name: $("redo-schema").value || null, discard_corrections: $("redo-discard").checked };
  return applyTo(documents, "extract", options);
}

export async function changeSchema(schemaName) {
  const stored = (await settle()) && openDocument();
  const report = stored && (await extractAgain([stored], schemaName));
  if (!report) return;
  toast(report);
  await moveOn(stored.id);
}

$("change-schema").onclick = () => changeSchema();
