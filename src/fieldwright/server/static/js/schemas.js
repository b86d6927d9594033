// The list of schemas.

import { request } from "./api.js";
import { confirmDeletion, once } from "./dialogs.js";
import { $, fill, h, iconButton, title } from "./dom.js";
import { changeSchema } from "./redo.js";
import { openDocument } from "./review.js";
import { draftSchema, editSchema, fetchSchema, schemaChoices } from "./schema-editor.js";

async function render() {
  const schemas = [];
  for (const [name] of await schemaChoices()) schemas.push(await fetchSchema(name));
  fill($("schema-list"), schemas.toSorted((one, other) => !one.version - !other.version).map(entry));
  $("draft-schema").hidden = !openDocument();
}

function entry({ name, schema, version }) {
  const verb = version ? "Edit" : "Copy";
  const edit = async () => (await editSchema(await fetchSchema(name), openDocument())) && render();
  const remove = async () => {
    if (!(await confirmDeletion(`Delete the schema ${name}?`, "Its documents and their data stay."))) return;
    await request("DELETE", `schemas/${encodeURIComponent(name)}`);
    await render();
  };
  const fields = Object.keys(schema.properties ?? {}).map(title);
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("strong", {}, title(name)),
      h("small", {}, fields.slice(0, 3).join(", "), fields.length > 3 && ` and ${fields.length - 3} more`),
    ),
    version && iconButton("bin", `Delete ${title(name)}`, remove),
    h("button", { ariaLabel: `${verb} ${title(name)}`, onclick: edit }, verb),
  );
}

$("open-schemas").onclick = async () => {
  await render();
  $("schemas").showModal();
};
$("new-schema").onclick = async () => (await editSchema({}, openDocument())) && render();
$("draft-schema").onclick = once($("draft-schema"), async () => {
  const name = await draftSchema(openDocument());
  if (!name) return;
  $("schemas").close();
  await changeSchema(name);
});
