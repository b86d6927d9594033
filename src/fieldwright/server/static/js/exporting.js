// Download the approved records.

import { request } from "./api.js";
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
const REVOKE_MILLISECONDS = 60_000;

async function download(format) {
  const query = new URLSearchParams({ format });
  if ($("export-schema").value) query.set("schema_id", $("export-schema").value);
  try {
    const response = await request("GET", `export?${query}`);
    const name = response.headers.get("Content-Disposition").split('"')[1];
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), REVOKE_MILLISECONDS);
    const losses = JSON.parse(response.headers.get("X-Format-Losses") ?? "[]");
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
  Object.entries(FORMATS).map(([format, [name, use]]) =>
    h("button", { onclick: () => download(format) }, h("strong", {}, name), h("small", {}, use)),
  ),
);
$("open-export").onclick = () => {
  offer($("export-schema"), [["", `All schemas (${total(["approved"])} approved)`], ...approvedBySchema()]);
  fill($("export-remarks"));
  $("export").showModal();
};
