// Download the approved records.

import { download } from "./api.js";
import { once } from "./dialogs.js";
import { $, fill, h, offer, remark } from "./dom.js";
import { approvedBySchema, total } from "./queue.js";

const FORMATS = {
  xlsx: ["Excel", "For spreadsheets"],
  json: ["JSON", "For programs"],
  csv: ["CSV", "One flat table"],
  xml: ["XML", "For accounting systems"],
  yaml: ["YAML", "Easy to read"],
  toml: ["TOML", "Without empty fields"],
  cases: ["Ground truth", "For eval and learn"],
};

async function save(format) {
  const query = new URLSearchParams({ format });
  if ($("export-schema").value) query.set("schema_id", $("export-schema").value);
  try {
    const { name, headers } = await download(`export?${query}`);
    const losses = JSON.parse(headers.get("X-Format-Losses") ?? "[]");
    fill(
      $("export-remarks"),
      remark("good", `Saved ${name}.`),
      losses.map(({ message }) => remark("unsure", message)),
    );
  } catch (error) {
    fill($("export-remarks"), remark("bad", error.message));
  }
}

fill(
  $("export-formats"),
  Object.entries(FORMATS).map(([format, [name, use]]) => {
    const button = h("button", {}, h("strong", {}, name), h("small", {}, use));
    return Object.assign(button, { onclick: once(button, () => save(format)) });
  }),
);
$("open-export").onclick = () => {
  offer($("export-schema"), [["", `All schemas (${total(["approved"])} approved)`], ...approvedBySchema()]);
  fill($("export-remarks"));
  $("export").showModal();
};
