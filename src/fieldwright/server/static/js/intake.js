// Add files or pasted text, under a named schema or one that is written on the spot.

import { api } from "./api.js";
import { $, count, fill, offer, remark, title } from "./dom.js";
import { showProgress } from "./progress.js";
import { refresh, showWaiting } from "./queue.js";

const OWN_SCHEMA = "";
const NAME_LENGTH = 48;
const FAILS_EVERY_DOCUMENT = ["invalid_schema", "unknown_schema", "unreachable", "store_unavailable"];
let files = [];

export async function openIntake() {
  if (!$("intake-schema").length) {
    const names = (await api("GET", "schemas")).available_schemas;
    offer($("intake-schema"), [...names.map((name) => [name, title(name)]), [OWN_SCHEMA, "Write my own…"]], "invoice");
  }
  fill($("intake-errors"));
  $("intake").showModal();
}

function setFiles(chosen) {
  files = [...chosen];
  const names = files.length === 1 ? files[0].name : count(files.length, "file");
  $("chosen-files").textContent = files.length ? names : "Drop files here, or browse";
}

async function submit() {
  const name = $("intake-schema").value;
  const schema = name === OWN_SCHEMA ? { schema: $("own-schema").value } : { schema_name: name };
  const text = $("pasted").value;
  if (!files.length && !text.trim()) return ["Choose a file, or paste some text."];
  if (name === OWN_SCHEMA && !schema.schema.trim()) return ["Write the fields to extract, or choose a schema."];
  const errors = [...(await addText(text, schema)), ...(await addFiles(schema))];
  await showWaiting();
  return [...new Set(errors)];
}

async function addText(text, schema) {
  if (!text.trim()) return [];
  const name = Array.from(text.trim().split(/\n|\s{2}/, 1)[0])
    .slice(0, NAME_LENGTH)
    .join("");
  try {
    await api("POST", "documents", { text, name, ...schema });
  } catch (error) {
    return [error.message];
  }
  $("pasted").value = "";
  return [];
}

/** The files that could not be added stay chosen, to be tried again. */
async function addFiles(schema) {
  const [all, left, errors] = [files, new Set(files), []];
  for (const [index, file] of all.entries()) {
    showProgress("upload", `Uploading ${index + 1} of ${all.length}`, index / all.length);
    const form = new FormData();
    for (const [name, value] of Object.entries({ file, ...schema })) form.set(name, value);
    try {
      await api("POST", "documents", form);
      left.delete(file);
      if (index === 0) refresh();
    } catch (error) {
      const fatal = FAILS_EVERY_DOCUMENT.includes(error.code);
      errors.push(fatal ? error.message : `${file.name}: ${error.message}`);
      if (fatal) break;
    }
  }
  showProgress("upload", null);
  setFiles(left);
  return errors;
}

export const isUploading = () => $("intake-submit").disabled;

setFiles([]);
$("open-intake").onclick = openIntake;
$("files").onchange = (event) => {
  setFiles(event.target.files);
  event.target.value = "";
};
$("intake-schema").onchange = (event) => ($("own-schema-label").hidden = event.target.value !== OWN_SCHEMA);
$("intake").onsubmit = async (event) => {
  event.preventDefault();
  $("intake-submit").disabled = true;
  const errors = await submit();
  $("intake-submit").disabled = false;
  fill(
    $("intake-errors"),
    errors.map((message) => remark("bad", message)),
  );
  if (errors.length) $("intake").showModal();
  else $("intake").close();
};

document.ondragover = (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
};
document.ondrop = (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  if (isUploading()) return;
  setFiles([...files, ...event.dataTransfer.files]);
  openIntake();
};
